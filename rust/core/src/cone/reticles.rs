//! Which targets carry a reticle, and when a target is told so.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::weapons::Weapon;
use super::{Technique, bounce_targets};

/// Of targets whose `feet` are sorted near to far, the places of those that get a reticle: as many as
/// the weapon or the technique can strike, and then those that a thrown weapon would bounce to.
pub fn reticle_places(
    weapon: &Weapon,
    technique: &Technique,
    feet: impl ExactSizeIterator<Item = Vec3>,
) -> impl Iterator<Item = usize> {
    let direct = weapon.max_targets.max(technique.count);
    (0..direct.min(feet.len())).chain(bounce_targets(
        feet,
        direct,
        weapon.bounce_targets,
        weapon.bounce_radius,
    ))
}

/// How many targeters have a reticle on each target. A target shows one reticle for them all.
#[derive(Clone, Default)]
pub struct ReticleCounts(FxHashMap<u64, usize>);

impl ReticleCounts {
    /// Returns true if it is the target's first.
    pub fn add(&mut self, target: u64) -> bool {
        let count = self.0.entry(target).or_default();
        *count += 1;
        *count == 1
    }

    /// Returns true if the target then has none.
    pub fn remove(&mut self, target: u64) -> bool {
        match self.0.get_mut(&target) {
            Some(count) if *count > 1 => *count -= 1,
            _ => _ = self.0.remove(&target),
        }
        !self.is_shown(target)
    }

    pub fn is_shown(&self, target: u64) -> bool {
        self.0.contains_key(&target)
    }
}
