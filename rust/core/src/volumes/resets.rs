//! What a game says when it moves things by a jump: a blink, a respawn, or a shift of the whole level.

use glam::{Affine3A, Vec3};

use super::settings::{HitboxId, VolumeId, WindowOwner};
use super::store::Volumes;
use super::volume::Status;
use crate::combatants::CombatantId;
use crate::geometry::PoseError;

impl Volumes {
    fn boxes_of(&self, combatant: CombatantId) -> Vec<VolumeId> {
        let is_theirs =
            |id: &VolumeId| self.volume(*id).is_some_and(|volume| volume.wanted.combatant == Some(combatant));
        let mut ids: Vec<_> = self.ids().filter(is_theirs).collect();
        ids.sort_by_key(|id| self.volume(*id).map(|volume| volume.entered_as));
        ids
    }

    /// The fresh hitboxes whose next sweep has no start.
    pub fn unstarted_hitboxes(&self) -> Vec<HitboxId> {
        let mut ids = Vec::new();
        for id in &self.fresh {
            if let VolumeId::Hit(id) = *id
                && self
                    .hitboxes
                    .get(id)
                    .is_some_and(|hitbox| hitbox.volume.state.start_after(self.step).is_none())
            {
                ids.push(id);
            }
        }
        ids
    }

    /// Has the next step sweep the hitbox from `pose`, and its carrier from `carrier_pose`.
    pub fn sweep_from(
        &mut self,
        id: HitboxId,
        pose: &Affine3A,
        carrier_pose: Option<&Affine3A>,
    ) -> Result<(), PoseError> {
        let Some(hitbox) = self.hitboxes.get_mut(id) else { return Ok(()) };
        self.pauses.forget(VolumeId::Hit(id));
        hitbox.state.tracker.forget_legs();
        hitbox.clip_path = None;
        hitbox.volume.state.sweeps_from = self.step;
        if let (Some(carrier), Some(carrier_pose)) = (hitbox.volume.carrier, carrier_pose) {
            self.carriers.place(carrier, carrier_pose, self.step);
        }
        hitbox.volume.place(pose, self.step, None, &self.carriers)
    }

    pub fn reset_sweeps(&mut self, combatant: CombatantId) {
        for id in self.boxes_of(combatant) {
            self.reset_sweep(id);
        }
    }

    /// As if each of its boxes had left the world and come back.
    pub(crate) fn reset_combatant(&mut self, combatant: CombatantId) {
        let (ids, mut statuses) = (self.boxes_of(combatant), Vec::new());
        for &id in &ids {
            statuses.extend(self.volume_mut(id).map(|volume| std::mem::take(&mut volume.wanted)));
            self.apply_settings(id, None);
        }
        self.ledger.forget_victim(combatant);
        self.projectiles.forget_victim(combatant);
        for (id, status) in ids.into_iter().zip(statuses) {
            self.enter_again(id, status);
        }
    }

    fn enter_again(&mut self, id: VolumeId, status: Status) {
        self.entered += 1;
        let order = self.entered;
        if let Some(volume) = self.volume_mut(id) {
            volume.wanted = status;
            volume.entered_as = order;
        }
        self.apply_settings(id, None);
        self.note_if_fresh(id);
        if let VolumeId::Hurt(id) = id {
            self.history.forget(id);
            self.defences.reset(WindowOwner::Hurt(id));
        }
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        let hitboxes = self.hitboxes.values_mut().map(|hitbox| &mut hitbox.volume);
        for volume in hitboxes.chain(self.hurtboxes.values_mut().map(|hurtbox| &mut hurtbox.volume)) {
            volume.state.pose.translation += offset;
        }
        for contact in &mut self.touches.open {
            contact.touch.point += offset;
        }
        self.carriers.shift(offset.into());
        self.pauses.shift(offset);
        self.projectiles.shift(offset);
        self.history.shift(offset.into());
        self.shifted += offset.as_dvec3();
        self.is_broad_phase_stale = true;
        self.has_lost_paths = true;
    }
}
