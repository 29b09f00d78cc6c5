//! Saving and loading, for rollback.
//!
//! A saved state has all that a later step depends on, and nothing that the game sets: the game restores
//! its own settings, poses and clips. What has been added since the save starts fresh, and what has been
//! removed is dropped.

use slotmap::SecondaryMap;

use super::Simulation;
use crate::combatants::SavedCombatants;
use crate::cone::SavedCones;
use crate::hash::StateHasher;
use crate::lock::{Lock, LockId};
use crate::roster::SavedRoster;
use crate::timeline::{MixerId, SavedMixer};
use crate::volumes::{SavedDefences, SavedVolumes};

/// A choice of the three systems.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Systems {
    pub cones: bool,
    pub boxes: bool,
    pub locks: bool,
}

impl Systems {
    pub const ALL: Self = Self { cones: true, boxes: true, locks: true };
}

#[derive(Clone)]
pub struct SavedState {
    combatants: SavedCombatants,
    /// These are None for the systems that were left out.
    mixers: Option<SecondaryMap<MixerId, SavedMixer>>,
    defences: Option<SavedDefences>,
    cones: Option<SavedCones>,
    volumes: Option<SavedVolumes>,
    locks: Option<SavedRoster<LockId, Lock>>,
}

impl Simulation {
    pub fn save(&self, systems: Systems) -> SavedState {
        let save_mixers = || self.mixers.iter().map(|(id, mixer)| (id, mixer.save())).collect();
        SavedState {
            combatants: self.combatants.save(),
            mixers: (systems.cones || systems.boxes).then(save_mixers),
            defences: (systems.cones || systems.boxes).then(|| self.volumes.defences.save()),
            cones: systems.cones.then(|| self.cones.save()),
            volumes: systems.boxes.then(|| self.volumes.save()),
            locks: systems.locks.then(|| self.locks.save(|targeter| targeter.lock.clone())),
        }
    }

    /// The state must have been saved from this simulation.
    pub fn load(&mut self, saved: &SavedState) {
        self.combatants.load(&saved.combatants);
        if let Some(cones) = &saved.cones {
            self.cones.load(cones);
        }
        if let Some(volumes) = &saved.volumes {
            self.volumes.load(volumes);
        }
        if let Some(defences) = &saved.defences {
            self.volumes.defences.load(defences);
        }
        if let Some(locks) = &saved.locks {
            self.locks.load(locks, |targeter, lock| {
                targeter.lock =
                    Lock { favourite: targeter.lock.favourite, ..lock.cloned().unwrap_or_default() };
            });
        }
        if let Some(mixers) = &saved.mixers {
            for (id, mixer) in &mut self.mixers {
                mixer.load(mixers.get(id), self.volumes.follows(id) || self.cones.follows(id));
            }
        }
        self.is_restoring = true;
    }
}

impl SavedState {
    pub fn systems(&self) -> Systems {
        Systems { cones: self.cones.is_some(), boxes: self.volumes.is_some(), locks: self.locks.is_some() }
    }

    /// The same on every platform, for worlds that were built in the same order and given the same input.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        let hash_mixer = |hasher: &mut StateHasher, id: MixerId| {
            if let Some(mixer) = self.mixers.as_ref().and_then(|mixers| mixers.get(id)) {
                mixer.hash(hasher);
            }
        };
        if self.cones.is_some()
            || self.locks.is_some()
            || self.defences.as_ref().is_some_and(SavedDefences::has_targets)
        {
            self.combatants.hash_targets(&mut hasher);
        }
        hasher.optional(self.volumes.as_ref(), |hasher, volumes| volumes.hash(hasher, hash_mixer));
        if let Some(defences) = &self.defences {
            defences.hash(&mut hasher, self.volumes.is_some(), hash_mixer);
        }
        self.combatants.hash_teams(&mut hasher);
        hasher.optional(self.cones.as_ref(), |hasher, cones| cones.hash(hasher, hash_mixer));
        hasher.optional(self.locks.as_ref(), |hasher, locks| {
            for (_, lock) in locks.in_order() {
                lock.hash(hasher);
            }
        });
        hasher.finish()
    }
}
