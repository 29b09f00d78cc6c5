//! Saving and loading, for rollback.
//!
//! A saved state has all that a later step depends on, and nothing that the game sets: the game restores
//! its own settings, poses and clips. What has been added since the save starts fresh, and what has been
//! removed is dropped.

use glam::DVec3;
use slotmap::SecondaryMap;

use super::store::Simulation;
use crate::boxes::State;
use crate::combatants::{SavedCombatants, TargetId};
use crate::cone::SavedCones;
use crate::hash::StateHasher;
use crate::ids::CarrierId;
use crate::lock::{Lock, LockId};
use crate::projectiles::SavedProjectiles;
use crate::roster::SavedRoster;
use crate::scene::Scene;
use crate::timeline::{Driver, MixerId, SavedMixer};
use crate::tracks::TrackState;
use crate::windows::WindowsState;

/// A choice of the three systems.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Systems {
    pub cones: bool,
    pub boxes: bool,
    pub locks: bool,
}

impl Systems {
    pub const ALL: Self = Self { cones: true, boxes: true, locks: true };

    pub fn overlaps(self, other: Self) -> bool {
        (self.cones && other.cones) || (self.boxes && other.boxes) || (self.locks && other.locks)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            cones: self.cones || other.cones,
            boxes: self.boxes || other.boxes,
            locks: self.locks || other.locks,
        }
    }
}

/// All that a step of the boxes changes.
#[derive(Clone)]
struct SavedBoxes {
    boxes: State,
    carriers: TrackState<CarrierId>,
    targets: TrackState<TargetId>,
    projectiles: SavedProjectiles,
    time: f64,
    shifted: DVec3,
}

#[derive(Clone)]
pub struct SavedState {
    combatants: SavedCombatants,
    /// These are None for the systems that were left out. Cones and boxes both follow clips.
    clips: Option<(SecondaryMap<MixerId, SavedMixer>, WindowsState)>,
    boxes: Option<SavedBoxes>,
    cones: Option<SavedCones>,
    locks: Option<SavedRoster<LockId, Lock>>,
}

impl Simulation {
    /// What scripted mixers have played so far can no longer be undone, just as after a load of this state.
    pub fn save(&mut self, systems: Systems) -> SavedState {
        self.mixers.values_mut().for_each(|mixer| _ = mixer.drop_anchor());
        self.drop_anchors();
        let mixers = || self.mixers.iter().map(|(id, mixer)| (id, mixer.save())).collect();
        SavedState {
            combatants: self.combatants.save(),
            clips: (systems.cones || systems.boxes).then(|| (mixers(), self.windows.state.clone())),
            boxes: systems.boxes.then(|| SavedBoxes {
                boxes: self.boxes.save(),
                carriers: self.boxes.carriers.state.clone(),
                targets: self.targets.state.clone(),
                projectiles: self.projectiles.save(),
                time: self.time,
                shifted: self.shifted,
            }),
            cones: systems.cones.then(|| self.cones.save()),
            locks: systems.locks.then(|| self.locks.save(|targeter| targeter.lock.clone())),
        }
    }

    /// The state must have been saved from this simulation.
    pub fn load(&mut self, saved: &SavedState) {
        self.combatants.load(&saved.combatants);
        if let Some(cones) = &saved.cones {
            self.cones.load(cones);
        }
        if let Some(SavedBoxes { boxes, carriers, targets, projectiles, time, shifted }) = &saved.boxes {
            self.boxes.load(boxes);
            self.boxes.carriers.load(carriers);
            self.targets.load(targets);
            self.projectiles.load(projectiles);
            self.history.drop_after(*time);
            // A state holds no history, so that is shifted back.
            if self.shifted != *shifted {
                self.history.shift((shifted - self.shifted).as_vec3a());
            }
            (self.time, self.shifted) = (*time, *shifted);
        }
        if let Some(locks) = &saved.locks {
            self.locks.load(locks, |targeter, lock| {
                targeter.lock =
                    Lock { favourite: targeter.lock.favourite, ..lock.cloned().unwrap_or_default() };
            });
        }
        if let Some((mixers, windows)) = &saved.clips {
            self.windows.load(windows, saved.boxes.is_some());
            self.drop_anchors();
            for (id, mixer) in &mut self.mixers {
                mixer.load(mixers.get(id), self.is_stepped_by_hand && mixer.driver == Driver::Script);
            }
        }
        self.is_restoring = true;
        self.has_loaded = true;
    }

    /// Before each tick that runs a system which can be loaded. What the game has not put back since a load counts as
    /// changed since then, and a mixer plays from its saved position to its present one.
    pub fn begin_tick(&mut self, scene: &impl Scene) {
        if std::mem::take(&mut self.is_restoring) {
            self.combatants.end_restoring();
            self.cones.targeters.end_restoring();
            self.cones.swings.end_restoring();
            self.locks.end_restoring();
            self.boxes.end_restoring(|id| scene.place_of(id));
            self.windows.end_restoring();
        }
        self.settle_clips(&|owner, clip| scene.listed_windows(owner, clip));
    }
}

impl SavedState {
    pub fn systems(&self) -> Systems {
        Systems { cones: self.cones.is_some(), boxes: self.boxes.is_some(), locks: self.locks.is_some() }
    }

    /// The same on every platform, for worlds that were built in the same order and given the same input.
    pub fn hash(&self) -> u64 {
        let (Self { combatants, clips, boxes, cones, locks }, hasher) = (self, &mut StateHasher::new());
        let hash_mixer = |hasher: &mut StateHasher, id: MixerId| {
            if let Some(mixer) = clips.as_ref().and_then(|(mixers, _)| mixers.get(id)) {
                mixer.hash(hasher);
            }
        };
        let present = combatants.hash_targets(hasher);
        // The time and the shifts are left out, so that peers need not have begun together.
        hasher.optional(
            boxes.as_ref(),
            |hasher, SavedBoxes { boxes, carriers, targets, projectiles, time: _, shifted: _ }| {
                boxes.hash(hasher, carriers);
                present.iter().filter_map(|id| targets.get(*id)).for_each(|track| track.hash(hasher));
                projectiles.hash(hasher);
            },
        );
        if let Some((_, windows)) = clips {
            windows.hash(hasher, boxes.is_some(), hash_mixer);
        }
        combatants.hash_teams(hasher);
        hasher.optional(cones.as_ref(), |hasher, cones| cones.hash(hasher, hash_mixer));
        hasher.optional(locks.as_ref(), |hasher, locks| {
            for (_, lock) in locks.in_order() {
                lock.hash(hasher);
            }
        });
        hasher.finish()
    }
}
