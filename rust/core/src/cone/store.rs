//! The cones of one world: what each targeter last found, and the attack of each swing.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Attack, Findings};
use crate::combatants::CombatantId;
use crate::hash::StateHasher;
use crate::roster::{Roster, SavedRoster};
use crate::timeline::{Frame, MixerId};

slotmap::new_key_type! {
    pub struct ConeTargeterId;
    pub struct ConeSwingId;
}

#[derive(Clone, Default)]
pub struct ConeTargeter {
    pub combatant: CombatantId,
    /// Shared with the saved states that have it.
    pub findings: Arc<Findings>,
}

/// How a scan differs from the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScanChanges {
    pub has_new_primary: bool,
    /// True also if only their order has changed.
    pub has_new_reticles: bool,
}

#[derive(Clone, Default)]
pub struct Cones {
    pub targeters: Roster<ConeTargeterId, ConeTargeter>,
    /// Start an attack with [`crate::Simulation::start_attack`], so that it hears of its clip.
    pub swings: Roster<ConeSwingId, Option<Attack>>,
    /// The swings whose attacks keep pace with each mixer, and some that did until its last frame.
    followers: FxHashMap<MixerId, Vec<ConeSwingId>>,
}

#[derive(Clone)]
pub(crate) struct SavedCones {
    targeters: SavedRoster<ConeTargeterId, Arc<Findings>>,
    swings: SavedRoster<ConeSwingId, Option<Attack>>,
}

impl Cones {
    pub fn record_scan(&mut self, id: ConeTargeterId, findings: Arc<Findings>) -> ScanChanges {
        let Some(targeter) = self.targeters.get_mut(id) else { return ScanChanges::default() };
        let changes = ScanChanges {
            has_new_primary: targeter.findings.primary_combatant() != findings.primary_combatant(),
            has_new_reticles: !targeter.findings.reticle_holders().eq(findings.reticle_holders()),
        };
        targeter.findings = findings;
        changes
    }

    pub fn attack(&self, id: ConeSwingId) -> Option<&Attack> {
        self.swings.get(id)?.as_ref()
    }

    pub(crate) fn start_attack(&mut self, id: ConeSwingId, attack: Attack) -> Option<Attack> {
        self.follow(id, &attack);
        self.swings.get_mut(id)?.replace(attack)
    }

    fn follow(&mut self, id: ConeSwingId, attack: &Attack) {
        let Some(mixer) = attack.mixer() else { return };
        let followers = self.followers.entry(mixer).or_default();
        if !followers.contains(&id) {
            followers.push(id);
        }
    }

    pub(crate) fn follows(&self, mixer: MixerId) -> bool {
        let mut followers = self.followers.get(&mixer).into_iter().flatten();
        followers.any(|id| self.attack(*id).and_then(Attack::mixer) == Some(mixer))
    }

    pub(crate) fn forget_mixer(&mut self, mixer: MixerId) {
        self.followers.remove(&mixer);
    }

    pub(crate) fn add_frame(&mut self, mixer: MixerId, frame: &Frame) {
        let Some(followers) = self.followers.get_mut(&mixer) else { return };
        followers.retain(|id| match self.swings.get_mut(*id) {
            Some(Some(attack)) if attack.mixer() == Some(mixer) => {
                attack.add_frame(frame);
                true
            }
            _ => false,
        });
    }

    pub(crate) fn save(&self) -> SavedCones {
        SavedCones {
            targeters: self.targeters.save(|targeter| targeter.findings.clone()),
            swings: self.swings.save(Clone::clone),
        }
    }

    pub(crate) fn load(&mut self, saved: &SavedCones) {
        self.targeters.load(&saved.targeters, |targeter, findings| {
            targeter.findings = findings.cloned().unwrap_or_default();
        });
        self.swings.load(&saved.swings, |attack, saved| *attack = saved.cloned().flatten());
        for (id, attack) in saved.swings.all() {
            if let Some(attack) = attack {
                self.follow(id, attack);
            }
        }
    }
}

impl SavedCones {
    pub fn hash(&self, hasher: &mut StateHasher, hash_mixer: impl Fn(&mut StateHasher, MixerId)) {
        for (_, findings) in self.targeters.in_order() {
            findings.hash(hasher);
        }
        for (_, attack) in self.swings.in_order() {
            hasher.optional(attack.as_ref(), |hasher, attack| {
                attack.hash(hasher);
                hasher.optional(attack.mixer(), &hash_mixer);
            });
        }
    }
}
