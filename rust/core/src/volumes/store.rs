//! The boxes of one world, and all that changes them between two steps.

use std::hash::BuildHasher;

use glam::{Affine3A, DVec3};
use rustc_hash::{FxBuildHasher, FxHashMap};
use slotmap::SlotMap;

use super::broad::BroadPhase;
use super::carriers::Carriers;
use super::defences::Defences;
use super::fighters::Fighters;
use super::flight::FlightWork;
use super::guard::Guard;
use super::history::History;
use super::hitbox::{HitState, Hitbox, Hold};
use super::ledger::Ledger;
use super::pairs::PairWork;
use super::pauses::Pauses;
use super::projectiles::Projectiles;
use super::settings::{HitRules, HitboxId, HurtRules, HurtboxId, Setup, VolumeId, WindowOwner};
use super::touches::Touches;
use super::volume::{Hurtbox, Status, Volume};
use crate::combatants::{CombatantId, Combatants};
use crate::geometry::{Path, Shape, Sweeper};
use crate::timeline::MixerId;

/// A box keeps its id while it is out of the world, so that a saved state still finds it. An id that has
/// been removed is ignored.
#[derive(Clone)]
pub struct Volumes {
    /// Metres. A box that moves farther in one step has teleported, and is not swept.
    pub teleport_distance: f32,
    /// Seconds of hurtbox poses that are kept for rewound queries.
    pub history_seconds: f64,

    pub carriers: Carriers,
    pub fighters: Fighters,
    pub defences: Defences,
    pub projectiles: Projectiles,
    pub(super) hitboxes: SlotMap<HitboxId, Hitbox>,
    pub(super) hurtboxes: SlotMap<HurtboxId, Hurtbox>,
    pub(super) ledger: Ledger,
    pub(super) touches: Touches,
    pub(super) pauses: Pauses,
    /// The number of the last step.
    pub(super) step: u64,
    /// Seconds that have passed by the last step.
    pub(super) time: f64,
    pub(super) history: History,
    /// The sum of the shifts of the origin. A state holds no history, so a load shifts that back by this.
    pub(super) shifted: DVec3,
    /// The last `order` that was given to a box.
    pub(super) entered: u64,
    /// The same, as the last step began.
    pub(super) entered_by_last_step: u64,

    pub(super) broad: BroadPhase,
    /// True from a load until the broad phase has been told of the loaded poses.
    pub(super) is_broad_phase_stale: bool,
    /// True from a load, or a shift of the origin, until the next step.
    pub(super) has_lost_paths: bool,
    /// The hitboxes whose windows each mixer plays.
    pub(super) followers: FxHashMap<MixerId, Vec<HitboxId>>,
    /// Boxes that no step has seen where they are now.
    pub(super) fresh: Vec<VolumeId>,
    /// How many of those a query has looked at.
    pub(super) previewed: usize,
    /// Boxes whose settings were not those of the state that was last loaded.
    pub(super) restoring: Vec<VolumeId>,
    pub(super) sweeper: Sweeper,
    /// Work space for the paths of a hitbox and a hurtbox.
    pub(super) spare_paths: [Path; 2],
    pub(super) flight_work: FlightWork,
    pub(super) pair_work: PairWork,
}

impl Default for Volumes {
    fn default() -> Self {
        Self {
            teleport_distance: 10.0,
            history_seconds: 0.0,
            hitboxes: SlotMap::default(),
            hurtboxes: SlotMap::default(),
            carriers: Carriers::default(),
            fighters: Fighters::default(),
            defences: Defences::default(),
            projectiles: Projectiles::default(),
            pauses: Pauses::default(),
            ledger: Ledger::default(),
            touches: Touches::default(),
            step: 0,
            time: 0.0,
            history: History::default(),
            shifted: DVec3::ZERO,
            entered: 0,
            entered_by_last_step: 0,
            broad: BroadPhase::default(),
            is_broad_phase_stale: false,
            has_lost_paths: false,
            followers: FxHashMap::default(),
            fresh: Vec::new(),
            previewed: 0,
            restoring: Vec::new(),
            sweeper: Sweeper::default(),
            spare_paths: Default::default(),
            flight_work: FlightWork::default(),
            pair_work: PairWork::default(),
        }
    }
}

impl Volumes {
    /// The box is out of the world until it is configured.
    pub fn new_hitbox(&mut self) -> HitboxId {
        self.hitboxes.insert(Hitbox::default())
    }

    /// The box is out of the world until it is configured.
    pub fn new_hurtbox(&mut self) -> HurtboxId {
        self.hurtboxes.insert(Hurtbox::default())
    }

    pub fn add_hurtbox(&mut self, setup: Setup, rules: HurtRules) -> HurtboxId {
        let id = self.new_hurtbox();
        self.configure_hurtbox(id, setup, rules);
        id
    }

    pub(crate) fn configure_hitbox(&mut self, id: HitboxId, setup: Setup, rules: HitRules) {
        let Some(hitbox) = self.hitboxes.get_mut(id) else { return };
        let status = Status {
            has_own_swing: rules.independent || rules.rehit_seconds > 0.0,
            window: rules
                .window
                .as_ref()
                .map(|window| (window.mixer, FxBuildHasher.hash_one(&window.name) as u32)),
            ..Status::of(&setup)
        };
        hitbox.rules = rules;
        self.change(VolumeId::Hit(id), status, setup);
    }

    /// Changes the hurtbox's settings, and puts it in the world if it is not there.
    pub fn configure_hurtbox(&mut self, id: HurtboxId, setup: Setup, rules: HurtRules) {
        let Some(hurtbox) = self.hurtboxes.get_mut(id) else { return };
        hurtbox.layer = rules.layer;
        hurtbox.priority = rules.priority;
        hurtbox.guard = rules.guard.map(Box::new);
        let is_in_its_rig = hurtbox.slot.is_some_and(|slot| {
            let rig = &self.broad.rigs[slot.rig];
            rig.combatant == setup.combatant && rig.number == rules.rig
        });
        if !is_in_its_rig {
            self.leave_rig(id);
            self.hurtboxes[id].slot = Some(self.broad.insert(id, setup.combatant, rules.rig));
        }
        self.change(VolumeId::Hurt(id), Status::of(&setup), setup);
        self.show_to_rig(id);
    }

    /// Takes the box out of the world. Its contacts end at the next step.
    pub fn withdraw(&mut self, id: VolumeId) {
        self.change(id, Status::default(), Setup::default());
        if let VolumeId::Hurt(id) = id {
            self.leave_rig(id);
            self.history.forget(id);
            self.defences.set_window(WindowOwner::Hurt(id), None);
        }
    }

    /// Withdraws the box for good.
    pub fn remove(&mut self, id: VolumeId) {
        self.withdraw(id);
        self.apply_settings(id, None);
        match id {
            VolumeId::Hit(id) => _ = self.hitboxes.remove(id),
            VolumeId::Hurt(id) => _ = self.hurtboxes.remove(id),
        }
    }

    fn change(&mut self, id: VolumeId, status: Status, setup: Setup) {
        self.entered += 1;
        let order = self.entered;
        let Some(before) = self.volume(id).map(|volume| volume.wanted) else { return };
        if matches!(id, VolumeId::Hurt(_)) {
            self.fighters.move_hurtbox(before.combatant, status.combatant);
        }
        if let Some(origin) = setup.origin {
            self.fighters.set_origin(setup.combatant, origin);
        }
        let Some(volume) = self.volume_mut(id) else { return };
        if !volume.wanted.is_present() {
            volume.entered_as = order;
        }
        volume.shape = setup.shape;
        volume.team = setup.team;
        volume.carrier = setup.carrier;
        self.set_status(id, status, setup.pose);
    }

    /// The same as to configure the box again with only `enabled` changed, and far cheaper.
    pub fn set_enabled(&mut self, id: VolumeId, enabled: bool) {
        let Some(volume) = self.volume(id).filter(|volume| volume.wanted.is_present()) else { return };
        self.set_status(id, Status { is_on: enabled && volume.shape.is_some(), ..volume.wanted }, None);
        if let VolumeId::Hurt(id) = id {
            self.show_to_rig(id);
        }
    }

    fn set_status(&mut self, id: VolumeId, status: Status, pose: Option<Affine3A>) {
        let Some(volume) = self.volume_mut(id) else { return };
        let was_restoring = volume.is_restoring();
        volume.wanted = status;
        // This serves only queries, which see the box where it now stands.
        volume.fit_envelope(None);
        if !was_restoring {
            self.apply_settings(id, pose);
        }
        self.note_if_fresh(id);
    }

    /// The side effects of all that differs between the box's state and its settings.
    pub(super) fn apply_settings(&mut self, id: VolumeId, pose: Option<Affine3A>) {
        let Some(before) = self.volume(id).map(|volume| volume.state) else { return };
        match id {
            VolumeId::Hit(id) => self.apply_hitbox_settings(id),
            VolumeId::Hurt(id) => {
                let Some(Hurtbox { volume, .. }) = self.hurtboxes.get_mut(id) else { return };
                self.ledger.transfer(volume.state.status.combatant, volume.wanted.combatant);
                volume.apply_settings(self.step);
            }
        }
        let volume = match id {
            VolumeId::Hit(id) => &mut self.hitboxes[id].volume,
            VolumeId::Hurt(id) => &mut self.hurtboxes[id].volume,
        };
        self.pauses.follow(id, volume, &before, pose, self.step);
    }

    fn apply_hitbox_settings(&mut self, id: HitboxId) {
        let Some(hitbox) = self.hitboxes.get_mut(id) else { return };
        let (before, after) = (hitbox.volume.state.status, hitbox.volume.wanted);
        if before.combatant != after.combatant || before.has_own_swing != after.has_own_swing {
            self.ledger.hold(hitbox, Hold::None);
        }
        self.ledger.transfer(before.combatant, after.combatant);
        if before.is_present() != after.is_present() {
            hitbox.state = HitState { joined_swing: self.ledger.fresh_swing(), ..HitState::default() };
        }
        if !after.is_on || before.mount != after.mount {
            hitbox.state.stopped_by = None;
        }
        if before.window != after.window {
            hitbox.state.tracker = Default::default();
            if let Some(followers) = before.window.and_then(|(mixer, _)| self.followers.get_mut(&mixer)) {
                followers.retain(|follower| *follower != id);
            }
            if let Some((mixer, _)) = after.window {
                self.followers.entry(mixer).or_default().push(id);
            }
        }
        hitbox.volume.apply_settings(self.step);
        self.ledger.hold(hitbox, hitbox.present_hold());
    }

    fn leave_rig(&mut self, id: HurtboxId) {
        let Some(slot) = self.hurtboxes.get_mut(id).and_then(|hurtbox| hurtbox.slot.take()) else { return };
        if let Some(moved) = self.broad.remove(slot) {
            self.hurtboxes[moved].slot = Some(slot);
            self.show_to_rig(moved);
        }
    }

    pub(super) fn show_to_rig(&mut self, id: HurtboxId) {
        if let Some(Hurtbox { volume, slot: Some(slot), .. }) = self.hurtboxes.get(id) {
            self.broad.include(*slot, volume.bounds());
        }
    }

    pub(super) fn note_if_fresh(&mut self, id: VolumeId) {
        let step = self.step;
        let Some(volume) = self.volume_mut(id) else { return };
        let is_listed = volume.is_fresh && !volume.is_previewed;
        if is_listed || !volume.wanted.is_on || volume.state.start_after(step).is_some() {
            return;
        }
        volume.is_fresh = true;
        volume.is_previewed = false;
        self.fresh.push(id);
        // A world that is never stepped never empties the list.
        if self.fresh.len() > 2 * (self.hitboxes.len() + self.hurtboxes.len()) {
            self.fresh =
                self.ids().filter(|id| self.volume(*id).is_some_and(|volume| volume.is_fresh)).collect();
            self.previewed = 0;
        }
    }

    /// The next step will not sweep the box from where it is now.
    pub fn reset_sweep(&mut self, id: VolumeId) {
        let next = self.step + 1;
        if let Some(volume) = self.volume_mut(id) {
            volume.state.sweeps_from = next;
        }
        self.pauses.forget(id);
        self.note_if_fresh(id);
        if let VolumeId::Hit(id) = id {
            self.release_from_obstacle(id);
        }
    }

    /// Lets the hitbox's attacker strike everyone anew.
    pub fn begin_swing(&mut self, id: HitboxId) {
        if let Some(hitbox) = self.hitboxes.get_mut(id) {
            self.ledger.renew(hitbox);
        }
        self.release_from_obstacle(id);
    }

    fn release_from_obstacle(&mut self, id: HitboxId) {
        if let Some(hitbox) = self.hitboxes.get_mut(id) {
            hitbox.state.stopped_by = None;
            self.ledger.hold(hitbox, hitbox.present_hold());
        }
    }

    pub(super) fn volume(&self, id: VolumeId) -> Option<&Volume> {
        match id {
            VolumeId::Hit(id) => self.hitboxes.get(id).map(|hitbox| &hitbox.volume),
            VolumeId::Hurt(id) => self.hurtboxes.get(id).map(|hurtbox| &hurtbox.volume),
        }
    }

    pub(super) fn volume_mut(&mut self, id: VolumeId) -> Option<&mut Volume> {
        match id {
            VolumeId::Hit(id) => self.hitboxes.get_mut(id).map(|hitbox| &mut hitbox.volume),
            VolumeId::Hurt(id) => self.hurtboxes.get_mut(id).map(|hurtbox| &mut hurtbox.volume),
        }
    }

    /// Every box, whether it is in the world or not.
    pub fn ids(&self) -> impl Iterator<Item = VolumeId> {
        self.hitboxes.keys().map(VolumeId::Hit).chain(self.hurtboxes.keys().map(VolumeId::Hurt))
    }

    pub(crate) fn combatants(&self) -> impl Iterator<Item = CombatantId> {
        self.ids().filter_map(|id| self.volume(id)?.wanted.combatant)
    }

    /// Seconds that have passed by the last step. History counts in this time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The boxes that no step has seen where they are now.
    pub fn fresh(&self) -> &[VolumeId] {
        &self.fresh
    }

    /// Whether the box is in the world, is enabled and has a shape.
    pub fn is_enabled(&self, id: VolumeId) -> bool {
        self.volume(id).is_some_and(|volume| volume.wanted.is_on)
    }

    /// Whether the box has entered the world, or been reset, since the last step began.
    pub fn is_new(&self, id: VolumeId) -> bool {
        self.volume(id).is_some_and(|volume| volume.entered_as > self.entered_by_last_step)
    }

    /// Whether the hitbox is enabled, inside its window and not stopped.
    pub fn is_active(&self, id: HitboxId) -> bool {
        self.hitboxes.get(id).is_some_and(Hitbox::is_active)
    }

    /// The box's own team, or else its combatant's.
    pub fn team_of(&self, id: VolumeId, combatants: &Combatants) -> i64 {
        self.volume(id).map_or(0, |volume| combatants.team_of(volume.combatant(), volume.team))
    }

    /// None while the box is out of the world.
    pub fn combatant_of(&self, id: VolumeId) -> Option<CombatantId> {
        self.volume(id)?.wanted.combatant
    }

    pub fn guard(&self, id: HurtboxId) -> Option<&Guard> {
        self.hurtboxes.get(id)?.guard.as_deref()
    }

    /// The box's shape and its way through the last step, if it had a pose in that.
    pub fn sweep(&self, id: VolumeId) -> Option<(&Shape, Path)> {
        let volume = self.volume(id).filter(|volume| volume.state.placed_at == Some(self.step))?;
        let (shape, mut spare) = (volume.shape.as_ref()?, Path::default());
        let path = match id {
            // A load keeps the last poses, but not the ways that led to them.
            _ if self.has_lost_paths => Path::arc(&volume.pose(), &volume.pose()),
            VolumeId::Hit(id) => self.hitboxes[id].path(shape, &self.carriers, &mut spare).clone(),
            VolumeId::Hurt(_) => {
                volume.trace(shape, &self.carriers, &mut spare);
                spare
            }
        };
        Some((shape, path))
    }

    /// Seconds that the clip which moved the hitbox in the last step took over that.
    pub fn clip_seconds(&self, id: HitboxId) -> f64 {
        self.hitboxes.get(id).map_or(0.0, |hitbox| hitbox.window.legs.iter().map(|leg| leg.seconds).sum())
    }

    /// The spans of the last step in which the hitbox could strike.
    pub fn live_spans(&self, id: HitboxId) -> impl Iterator<Item = [f32; 2]> {
        let hitbox = self.hitboxes.get(id).filter(|hitbox| hitbox.volume.shape_in(self.step).is_some());
        hitbox.into_iter().flat_map(Hitbox::spans)
    }
}
