//! The boxes of one world, and the rounds of a step up to the narrow phase.

use glam::Affine3A;
use slotmap::SlotMap;

use super::boxes::{Hitbox, Hurtbox, Volume};
use super::broad::BroadPhase;
use super::contacts::Contacts;
use super::history::History;
use super::ledger::{Hold, Ledger};
use super::{HitRules, HitboxId, HurtRules, HurtboxId, RigId, Setup, VolumeId};
use crate::geometry::{Motion, OverlapFilter, PoseError, Sweeper};

use crate::timeline::WindowSpans;

/// The boxes of one world. Each carries a label of the caller's, which its events hand back, also
/// after the box is removed. An id that has been removed is ignored.
pub struct Volumes<T> {
    /// Metres. A box that moves farther in one step has teleported, and is not swept.
    pub teleport_distance: f32,
    pub(super) hitboxes: SlotMap<HitboxId, Hitbox<T>>,
    pub(super) hurtboxes: SlotMap<HurtboxId, Hurtbox<T>>,
    pub(super) broad: BroadPhase,
    pub(super) ledger: Ledger,
    pub(super) contacts: Contacts<T>,
    pub(super) history: History,
    pub(super) sweeper: Sweeper,
    /// Hitboxes, and the rigs that they may reach in this step.
    pub(super) near: Vec<(HitboxId, RigId)>,
    pub(super) step: u64,
    added: u64,
}

impl<T> Default for Volumes<T> {
    fn default() -> Self {
        Self {
            teleport_distance: 10.0,
            hitboxes: SlotMap::default(),
            hurtboxes: SlotMap::default(),
            broad: BroadPhase::default(),
            ledger: Ledger::default(),
            contacts: Contacts::default(),
            history: History::default(),
            sweeper: Sweeper::default(),
            near: Vec::new(),
            step: 0,
            added: 0,
        }
    }
}

impl<T> Volumes<T> {
    fn new_volume(&mut self, label: T) -> Volume<T> {
        self.added += 1;
        self.ledger.join(0);
        Volume::new(label, self.added, self.step)
    }

    pub fn add_hitbox(&mut self, label: T, setup: Setup, rules: HitRules) -> HitboxId {
        let volume = self.new_volume(label);
        let id = self.hitboxes.insert(Hitbox {
            volume,
            rules,
            window: WindowSpans::default(),
            stops_at: None,
            stopped: false,
            hold: Hold::None,
            own_swing: self.ledger.fresh_swing(),
            victim_count: 0,
            counted_swing: 0,
            clock: 0.0,
        });
        self.configure_hitbox(id, setup, rules);
        id
    }

    /// A rig lasts until its last hurtbox leaves.
    pub fn add_rig(&mut self) -> RigId {
        self.broad.add()
    }

    /// Puts the hurtbox in `rig`, or in one of its own.
    pub fn add_hurtbox(&mut self, label: T, setup: Setup, rules: HurtRules, rig: Option<RigId>) -> HurtboxId {
        let volume = self.new_volume(label);
        let id = self.hurtboxes.insert(Hurtbox { volume, rules, rig: RigId::default(), slot: 0 });
        self.move_to_rig(id, rig);
        self.configure_hurtbox(id, setup, rules);
        id
    }

    pub fn rig_members(&self, rig: RigId) -> &[HurtboxId] {
        self.broad.rigs.get(rig).map_or(&[], |rig| &rig.members)
    }

    pub fn set_team(&mut self, id: VolumeId, team: i64) {
        if let Some(volume) = self.volume_mut(id) {
            volume.setup.team = team;
        }
    }

    pub fn move_to_rig(&mut self, id: HurtboxId, rig: Option<RigId>) {
        let Some(before) =
            self.hurtboxes.get(id).map(|hurtbox| hurtbox.rig).filter(|before| Some(*before) != rig)
        else {
            return;
        };
        let rig = rig.filter(|rig| self.broad.rigs.contains_key(*rig)).unwrap_or_else(|| self.broad.add());
        self.leave_rig(before, self.hurtboxes[id].slot);
        self.hurtboxes[id].rig = rig;
        self.hurtboxes[id].slot = self.broad.rigs[rig].insert(id);
        self.show_to_rig(id);
        self.note_combatant(id);
    }

    fn leave_rig(&mut self, id: RigId, slot: usize) {
        let Some(rig) = self.broad.rigs.get_mut(id) else { return };
        if let Some(moved) = rig.remove(slot) {
            self.hurtboxes[moved].slot = slot;
            self.show_to_rig(moved);
        } else if rig.members.is_empty() {
            self.broad.remove(id);
        }
    }

    fn show_to_rig(&mut self, id: HurtboxId) {
        let hurtbox = &self.hurtboxes[id];
        self.broad.rigs[hurtbox.rig].set_box(hurtbox.slot, hurtbox.volume.bounds());
        self.broad.include(hurtbox.rig, hurtbox.volume.bounds());
    }

    fn note_combatant(&mut self, id: HurtboxId) {
        let rig = &mut self.broad.rigs[self.hurtboxes[id].rig];
        let mut combatants = rig.members.iter().map(|member| self.hurtboxes[*member].volume.setup.combatant);
        rig.combatant = combatants.next().filter(|first| combatants.all(|other| other == *first));
    }

    pub fn configure_hitbox(&mut self, id: HitboxId, setup: Setup, rules: HitRules) {
        let Some(hitbox) = self.hitboxes.get_mut(id) else { return };
        if setup.combatant != hitbox.volume.setup.combatant
            || rules.has_own_ledger() != hitbox.rules.has_own_ledger()
        {
            self.ledger.hold(hitbox, Hold::None);
        }
        self.ledger.transfer(hitbox.volume.setup.combatant, setup.combatant);
        hitbox.stopped &= setup.enabled;
        hitbox.volume.configure(setup, self.step);
        hitbox.rules = rules;
        self.ledger.hold(hitbox, hitbox.present_hold());
    }

    pub fn configure_hurtbox(&mut self, id: HurtboxId, setup: Setup, rules: HurtRules) {
        let Some(hurtbox) = self.hurtboxes.get_mut(id) else { return };
        let (before, after) = (hurtbox.volume.setup.combatant, setup.combatant);
        self.ledger.transfer(before, after);
        hurtbox.volume.configure(setup, self.step);
        hurtbox.rules = rules;
        self.show_to_rig(id);
        if before != after {
            self.note_combatant(id);
        }
    }

    /// Its contacts end at the next step.
    pub fn remove(&mut self, id: VolumeId) {
        let volume = match id {
            VolumeId::Hit(id) => self.hitboxes.remove(id).map(|mut hitbox| {
                self.ledger.hold(&mut hitbox, Hold::None);
                hitbox.volume
            }),
            VolumeId::Hurt(id) => self.hurtboxes.remove(id).map(|hurtbox| {
                self.leave_rig(hurtbox.rig, hurtbox.slot);
                self.history.forget(id);
                hurtbox.volume
            }),
        };
        if let Some(volume) = volume {
            self.ledger.leave(volume.setup.combatant);
        }
    }

    pub(super) fn volume(&self, id: VolumeId) -> Option<&Volume<T>> {
        match id {
            VolumeId::Hit(id) => self.hitboxes.get(id).map(|hitbox| &hitbox.volume),
            VolumeId::Hurt(id) => self.hurtboxes.get(id).map(|hurtbox| &hurtbox.volume),
        }
    }

    fn volume_mut(&mut self, id: VolumeId) -> Option<&mut Volume<T>> {
        match id {
            VolumeId::Hit(id) => self.hitboxes.get_mut(id).map(|hitbox| &mut hitbox.volume),
            VolumeId::Hurt(id) => self.hurtboxes.get_mut(id).map(|hurtbox| &mut hurtbox.volume),
        }
    }

    /// Whether the box still exists and is enabled.
    pub fn is_enabled(&self, id: VolumeId) -> bool {
        self.volume(id).is_some_and(Volume::is_on)
    }

    /// Whether the hitbox is enabled, inside its window and not stopped by a wall.
    pub fn is_active(&self, id: HitboxId) -> bool {
        self.hitboxes.get(id).is_some_and(Hitbox::is_active)
    }

    /// The box's way through the last step, if it took part.
    pub fn motion(&self, id: VolumeId) -> Option<Motion> {
        self.volume(id).filter(|volume| volume.placed_at == Some(self.step)).map(Volume::motion)
    }

    /// The spans of this step in which the hitbox can strike.
    pub fn live_spans(&self, id: HitboxId) -> impl Iterator<Item = [f32; 2]> {
        self.hitboxes
            .get(id)
            .filter(|hitbox| hitbox.volume.shape_in(self.step).is_some())
            .into_iter()
            .flat_map(Hitbox::spans)
    }

    /// The next step will not sweep the box from where it is now.
    pub fn reset_sweep(&mut self, id: VolumeId) {
        let next = self.step + 1;
        if let Some(volume) = self.volume_mut(id) {
            volume.sweeps_from = next;
        }
        if let VolumeId::Hit(id) = id {
            self.release(id);
        }
    }

    /// Lets the hitbox's attacker strike everyone anew.
    pub fn begin_swing(&mut self, id: HitboxId) {
        if let Some(hitbox) = self.hitboxes.get_mut(id) {
            self.ledger.renew(hitbox);
        }
        self.release(id);
    }

    fn release(&mut self, id: HitboxId) {
        if let Some(hitbox) = self.hitboxes.get_mut(id) {
            hitbox.stopped = false;
            self.ledger.hold(hitbox, hitbox.present_hold());
        }
    }

    /// Between steps: shows queries a box that no step has seen. With `sweeps`, the next step
    /// sweeps it from here.
    pub fn introduce(&mut self, id: VolumeId, pose: &Affine3A, sweeps: bool) -> Result<(), PoseError> {
        let step = self.step;
        let Some(volume) = self.volume_mut(id) else { return Ok(()) };
        volume.sweeps_from = step + u64::from(!sweeps);
        volume.place(pose, step, None, 0.0)?;
        if let VolumeId::Hurt(id) = id {
            self.show_to_rig(id);
        }
        Ok(())
    }

    pub fn begin_step(&mut self) {
        self.step += 1;
    }

    /// Gives a box its pose for this step. A box that gets none sits the step out.
    #[inline]
    pub fn set_pose(&mut self, id: VolumeId, pose: &Affine3A) -> Result<(), PoseError> {
        match id {
            VolumeId::Hit(id) => {
                let Some(hitbox) = self.hitboxes.get_mut(id) else { return Ok(()) };
                if !hitbox.rules.swept {
                    hitbox.volume.sweeps_from = self.step;
                }
                hitbox.volume.place(pose, self.step, None, self.teleport_distance)
            }
            VolumeId::Hurt(id) => {
                let Some(hurtbox) = self.hurtboxes.get_mut(id) else { return Ok(()) };
                let (rig, volume) = (&mut self.broad.rigs[hurtbox.rig], &mut hurtbox.volume);
                let missed_a_step = volume.placed_at != Some(self.step.wrapping_sub(1));
                let carry = if missed_a_step { rig.carry(self.step) } else { None };
                let placed = volume.place(pose, self.step, carry, self.teleport_distance);
                rig.set_box(hurtbox.slot, volume.bounds());
                placed
            }
        }
    }

    /// Says when in this step the hitbox's window was open.
    pub fn set_window(&mut self, id: HitboxId, window: &WindowSpans) {
        let Some(hitbox) = self.hitboxes.get_mut(id) else { return };
        hitbox.window.phase = window.phase;
        hitbox.window.spans.clone_from(&window.spans);
        if hitbox.stopped && window.spans.iter().any(|span| span.opens) {
            hitbox.stopped = false;
            hitbox.window.spans.retain(|span| span.opens);
        }
    }

    /// In place of its hurtboxes' poses: all of the rig lies within `reach` of `anchor`'s origin, in
    /// the anchor's own units.
    #[inline]
    pub fn set_anchor(&mut self, rig: RigId, anchor: &Affine3A, reach: f32) -> Result<(), PoseError> {
        PoseError::check(anchor)?;
        self.broad.sleep(rig, anchor, reach, self.step, self.teleport_distance);
        Ok(())
    }

    /// Says that the rig's next anchor is another point of it, this far from the last one.
    pub fn shift_anchor(&mut self, rig: RigId, shift: &Affine3A) {
        if let Some(anchor) = self.broad.rigs.get_mut(rig).and_then(|rig| rig.anchor.as_mut()) {
            anchor.poses[1] *= *shift;
        }
    }

    /// Whether the hurtbox has had its pose for this step.
    #[inline]
    pub fn has_pose(&self, id: HurtboxId) -> bool {
        self.hurtboxes.get(id).is_some_and(|hurtbox| hurtbox.volume.placed_at == Some(self.step))
    }

    /// Where a sleeping rig's anchor was at the last step.
    pub fn anchor(&self, rig: RigId) -> Option<Affine3A> {
        Some(self.broad.rigs.get(rig)?.anchor.as_ref()?.poses[1])
    }

    /// How near anything has come to a sleeping rig's anchor in this step, in the anchor's own units. A
    /// hurtbox that cannot reach that far needs no pose.
    #[inline]
    pub fn approach(&self, rig: RigId) -> f32 {
        self.broad
            .rigs
            .get(rig)
            .and_then(|rig| rig.anchor.as_ref())
            .map_or(f32::MIN, |anchor| anchor.approach)
    }

    /// Pairs hitboxes with rigs, and adds to `wanted` the sleeping rigs whose poses are now needed.
    pub fn find_near(&mut self, wanted: &mut Vec<RigId>) {
        self.broad.bound_waking_rigs(self.step);
        self.near.clear();

        for (id, hitbox) in &self.hitboxes {
            if hitbox.volume.shape_in(self.step).is_some() && hitbox.spans().next().is_some() {
                let (own, envelope) = (Some(hitbox.volume.setup.combatant), &hitbox.volume.envelope);
                self.broad.search(&OverlapFilter::new(envelope.aabb()), |rig_id, rig| {
                    if rig.combatant != own {
                        let (is_awake, has_woken) = rig.wake_if_near(envelope);
                        if is_awake {
                            self.near.push((id, rig_id));
                        }
                        if has_woken {
                            wanted.push(rig_id);
                        }
                    }
                });
            }
        }
    }

    /// A wall stops the hitbox at this fraction of the step, and for the rest of its swing.
    pub fn stop_at(&mut self, id: HitboxId, fraction: f32) {
        if let Some(hitbox) = self.hitboxes.get_mut(id) {
            hitbox.stops_at = Some(fraction);
        }
    }
}
