//! What goes into a step: the frames of mixers, and then poses.

use glam::Affine3A;

use super::carriers::CarrierId;
use super::settings::{ListedWindows, VolumeId, WindowOwner};
use super::store::Volumes;
use crate::geometry::PoseError;
use crate::timeline::{BoxKind, Clip, Frame, MixerId, WindowSpans};

impl Volumes {
    pub(crate) fn follows(&self, mixer: MixerId) -> bool {
        self.followers.get(&mixer).is_some_and(|followers| !followers.is_empty())
            || self.defences.follows(mixer)
    }

    pub(crate) fn forget_mixer(&mut self, mixer: MixerId) {
        if !self.follows(mixer) {
            self.followers.remove(&mixer);
            self.defences.forget_mixer(mixer);
        }
    }

    pub(crate) fn add_frame(&mut self, mixer: MixerId, frame: &Frame, listed: ListedWindows) {
        self.defences.add_frame(mixer, frame, listed);
        for &id in self.followers.get(&mixer).into_iter().flatten() {
            let hitbox = &mut self.hitboxes[id];
            let Some(window) = &hitbox.rules.window else { continue };
            let (name, owner) = ((BoxKind::Hitbox, window.name.as_str()), WindowOwner::Hit(id));
            let windows_of = |clip: &Clip| clip.windows_named(name).chain(listed(owner, clip)).collect();
            hitbox.state.tracker.add_frame(frame, hitbox.rules.holds_window, windows_of);
            if hitbox.volume.state.status.is_paused {
                hitbox.state.tracker.collect(&mut WindowSpans::default());
            }
        }
    }

    /// What the game has not put back since a load counts as a change that it made after that.
    pub(crate) fn end_restoring(&mut self) {
        let mut restoring = std::mem::take(&mut self.restoring);
        restoring.sort_by_key(|id| self.volume(*id).map(|volume| volume.entered_as));
        for id in restoring {
            self.apply_settings(id, None);
        }
        self.defences.end_restoring();
    }

    pub(crate) fn begin_step(&mut self, is_halted: impl Fn(MixerId) -> bool) {
        while let Some(id) = self.fresh.pop() {
            if let Some(volume) = self.volume_mut(id) {
                volume.is_fresh = false;
            }
        }
        self.previewed = 0;
        self.step += 1;
        self.entered_by_last_step = self.entered;
        self.is_broad_phase_stale = false;
        self.has_lost_paths = false;
        self.carriers.begin_step();
        for (mixer, followers) in &self.followers {
            let is_halted = is_halted(*mixer);
            for id in followers {
                self.hitboxes[*id].collect_window(is_halted);
            }
        }
        self.ledger.note_openings(&self.hitboxes);
        self.defences.begin_step(is_halted);
    }

    /// Gives a carrier its pose for this step, before its boxes get theirs.
    pub fn set_carrier_pose(&mut self, id: CarrierId, pose: &Affine3A) {
        self.carriers.place(id, pose, self.step);
    }

    /// Gives a box its pose for this step. A box that gets none sits the step out.
    #[inline]
    pub fn set_pose(&mut self, volume: VolumeId, pose: &Affine3A) -> Result<(), PoseError> {
        match volume {
            VolumeId::Hit(id) => {
                let Some(hitbox) = self.hitboxes.get_mut(id) else { return Ok(()) };
                if hitbox.volume.wanted.is_paused {
                    self.pauses.check(volume, pose);
                }
                hitbox.clip_path = None;
                let longest_sweep = hitbox.rules.swept.then_some(self.teleport_distance);
                hitbox.volume.place(pose, self.step, longest_sweep, &self.carriers)
            }
            VolumeId::Hurt(id) => {
                let Some(hurtbox) = self.hurtboxes.get_mut(id) else { return Ok(()) };
                if hurtbox.volume.wanted.is_paused {
                    self.pauses.check(volume, pose);
                }
                let placed =
                    hurtbox.volume.place(pose, self.step, Some(self.teleport_distance), &self.carriers);
                if let Some(slot) = hurtbox.slot {
                    self.broad.set_box(slot, hurtbox.volume.bounds());
                }
                placed
            }
        }
    }
}
