//! The way that a box had come since the last step when it was paused.
//!
//! A clip moves a blade between two steps, and a pause may begin before the second. The first step after
//! the pause then owes that sweep. It is dropped if the box is moved meanwhile, as one in a pool is.

use glam::{Affine3, Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::settings::VolumeId;
use super::volume::{Volume, VolumeState};

#[derive(Clone, Copy)]
pub(super) struct OwedSweep {
    pub start: Affine3,
    /// Where the box was when the pause began.
    pub paused_at: Affine3,
}

#[derive(Clone, Default)]
pub(super) struct Pauses(FxHashMap<VolumeId, OwedSweep>);

impl Pauses {
    pub fn of(&self, id: VolumeId) -> Option<&OwedSweep> {
        self.0.get(&id)
    }

    pub fn forget(&mut self, id: VolumeId) {
        self.0.remove(&id);
    }

    /// For a box whose settings have just been applied, after `step`. Its state was `before`, and `pose` is where it is.
    pub fn follow(
        &mut self,
        id: VolumeId,
        volume: &mut Volume,
        before: &VolumeState,
        pose: Option<Affine3A>,
        step: u64,
    ) {
        let (status, was_paused) = (volume.state.status, before.status.is_paused);
        let start = before.start_after(step).copied().filter(|_| status.mount == before.status.mount);
        if was_paused && status.is_paused && status.is_on && start.is_some() {
            return;
        }
        let owed = if was_paused { self.0.remove(&id) } else { None };
        let (true, Some(start), Some(pose)) = (status.is_on, start, pose.map(Affine3::from)) else { return };
        if status.is_paused {
            self.0.insert(id, OwedSweep { start, paused_at: pose });
        } else if let Some(owed) = owed.filter(|owed| owed.paused_at == pose) {
            volume.state.pose = owed.start;
            volume.state.sweeps_from = step;
        }
    }

    /// For a paused box's pose in a step.
    pub fn check(&mut self, id: VolumeId, pose: &Affine3A) {
        if self.0.get(&id).is_some_and(|owed| owed.paused_at != Affine3::from(*pose)) {
            self.0.remove(&id);
        }
    }

    pub fn shift(&mut self, offset: Vec3) {
        for owed in self.0.values_mut() {
            owed.start.translation += offset;
            owed.paused_at.translation += offset;
        }
    }
}
