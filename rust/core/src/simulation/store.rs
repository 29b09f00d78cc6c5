//! Each system has its own store, which callers use directly. The calls here are those that need more than one.

use glam::{Affine3A, DVec3, Vec3};
use rustc_hash::FxHashSet;
use slotmap::SlotMap;

use crate::boxes::Boxes;
use crate::combatants::{CombatantId, Combatants, TargetId, TargetKind, TargetSettings};
use crate::cone::{Attack, ConeSwingId, ConeTargeterId, Cones};
use crate::defences::{Defences, RaisedGuard};
use crate::geometry::Sweeper;
use crate::history::History;
use crate::ids::{BoxId, PoolId};
use crate::lock::{LockId, LockTargeter};
use crate::projectiles::{FireError, Owner, Projectiles};
use crate::roster::Roster;
use crate::rules::Referee;
use crate::scene::Scene;
use crate::step::{Step, Telling, Tolerances};
use crate::timeline::{Mixer, MixerId};
use crate::tracks::Tracks;
use crate::windows::{When, WindowOwner, WindowSettings, Windows};

#[derive(Clone, Default)]
pub struct Simulation {
    pub tolerances: Tolerances,
    /// Seconds of hurtbox poses that are kept for rewound queries.
    pub history_seconds: f64,
    /// Seconds more that are kept, so that a state which is loaded finds all the history that it had.
    pub rollback_seconds: f64,
    /// True if the game runs each step itself, as one that rolls back does.
    pub is_stepped_by_hand: bool,
    pub combatants: Combatants,
    /// How the targets have moved.
    pub targets: Tracks<TargetId>,
    pub boxes: Boxes,
    pub projectiles: Projectiles,
    pub cones: Cones,
    pub locks: Roster<LockId, LockTargeter>,
    pub(crate) windows: Windows,
    pub(super) mixers: SlotMap<MixerId, Mixer>,
    pub(crate) history: History,
    /// Seconds that have passed by the last step.
    pub(super) time: f64,
    /// The sum of the shifts of the origin.
    pub(crate) shifted: DVec3,
    /// True from the loading of a state until the next step.
    pub(super) is_restoring: bool,
    /// True once any state has been loaded.
    pub(super) has_loaded: bool,
    pub(super) spare_mixers: Vec<MixerId>,
    /// Where the tick is, while it judges blows.
    pub(super) telling: Option<Telling>,
    /// Those that have been killed meanwhile, and at which event.
    deaths: Vec<(CombatantId, Telling)>,
    pub(crate) sweeper: Sweeper,
}

impl Simulation {
    pub(crate) fn defences(&self) -> Defences<'_> {
        Defences { combatants: &self.combatants, windows: &self.windows, boxes: &self.boxes }
    }

    /// `target_pose` says where a target stands now.
    pub(crate) fn referee<'a>(
        &'a self,
        target_pose: &'a dyn Fn(TargetId) -> Option<Affine3A>,
    ) -> Referee<'a> {
        let Self { targets, history, tolerances, .. } = self;
        Referee { defences: self.defences(), targets, history, tolerances, target_pose }
    }

    /// The referee never looks at shots, so they can be moved while it judges them.
    pub(crate) fn referee_and_projectiles<'a>(
        &'a mut self,
        target_pose: &'a dyn Fn(TargetId) -> Option<Affine3A>,
    ) -> (Referee<'a>, &'a mut Projectiles) {
        let Self { combatants, windows, boxes, targets, history, tolerances, projectiles, .. } = self;
        let defences = Defences { combatants, windows, boxes };
        (Referee { defences, targets, history, tolerances, target_pose }, projectiles)
    }

    /// Readies the broad phase for the step's blows, if it can have any.
    pub(crate) fn prepare_for_blows(&mut self) {
        if !self.boxes.cache.live.is_empty() || self.projectiles.pools.values().any(|pool| pool.count() > 0) {
            self.boxes.prepare_search();
        }
    }

    /// Seconds that have passed by the last step. History counts in this time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The combatants that a box, a target or a targeter belongs to. Any other can be removed.
    pub fn combatants_in_use(&self) -> FxHashSet<CombatantId> {
        let mut used: FxHashSet<_> = self.combatants.with_targets().collect();
        used.extend(self.boxes.ids().filter_map(|id| self.boxes.combatant_of(id)));
        used.extend(self.cones.targeters.all_values().map(|targeter| targeter.combatant));
        used.extend(self.locks.all_values().map(|targeter| targeter.combatant));
        used
    }

    /// The target is out of the world until it is set.
    pub fn new_target(&mut self) -> TargetId {
        self.combatants.new_target(TargetSettings::new(CombatantId::default()))
    }

    /// Adds a target and puts it in the world.
    pub fn add_target(&mut self, settings: TargetSettings) -> TargetId {
        let id = self.new_target();
        self.set_target(id, Some(settings));
        id
    }

    /// Changes a target. With None it leaves the world, and with settings it comes back.
    pub fn set_target(&mut self, id: TargetId, settings: Option<TargetSettings>) {
        let before = self.combatants.target(id).map(|target| target.combatant);
        let is_restoring = self.combatants.is_restoring(id);
        self.combatants.set_target(id, settings);
        if settings.is_none() {
            WindowOwner::of_target(id).into_iter().for_each(|owner| self.windows.set(owner, None));
        }
        for combatant in before.into_iter().chain(settings.map(|target| target.combatant)) {
            let mut targets =
                self.combatants.targets_of(combatant).iter().filter_map(|id| self.combatants.target(*id));
            let is_enemy = targets.clone().map(|target| target.kind == TargetKind::Enemy).max();
            let is_dead = is_enemy.is_some() && targets.all(|target| !target.is_alive);
            if is_dead && !self.boxes.fighters().is_dead(combatant) {
                self.deaths.extend(self.telling.map(|telling| (combatant, telling)));
            }
            self.boxes.set_life(combatant, is_dead, is_enemy, is_restoring);
        }
    }

    pub fn remove_target(&mut self, id: TargetId) {
        self.set_target(id, None);
        self.combatants.remove_target(id);
    }

    /// Whether any of its targets is set invulnerable, or is inside its window as of its mixer's latest frame.
    pub fn is_invulnerable(&self, combatant: CombatantId) -> bool {
        self.defences().is_invulnerable(combatant, When::Now)
    }

    /// Whether its combatant's i-frames, or its own window, keep blows off the hurtbox now.
    pub fn is_immune(&self, hurtbox: BoxId) -> bool {
        self.boxes.combatant_of(hurtbox).is_some_and(|combatant| self.is_invulnerable(combatant))
            || self.defences().is_shut(hurtbox, When::Now)
    }

    /// The target's guard if that is up now, where the last step left it.
    pub fn guard_of(&self, id: TargetId) -> Option<RaisedGuard> {
        self.defences().guard(id, When::Now, || self.targets.pose_at(id, 1.0))
    }

    /// Gives a box or a target a window, or takes it away. A hitbox with none is always live.
    pub fn set_window(&mut self, owner: WindowOwner, window: Option<WindowSettings>) {
        if let WindowOwner::Hitbox(id) = owner {
            self.boxes.set_windowed(id, window.is_some());
        }
        self.windows.set(owner, window);
    }

    /// Takes the box out of the world, with its window. Its contacts end at the next step.
    pub fn withdraw_box(&mut self, id: BoxId) {
        self.boxes.withdraw(id);
        self.windows.set(WindowOwner::Hitbox(id), None);
        self.windows.set(WindowOwner::Hurtbox(id), None);
    }

    pub fn remove_box(&mut self, id: BoxId) {
        self.withdraw_box(id);
        self.boxes.remove(id);
        self.history.forget(id);
    }

    /// Has the next step sweep the hitbox from `pose`, and its carrier from `carrier_pose`. If it is launched, that
    /// sweep is flight however far it goes.
    pub fn sweep_from(
        &mut self,
        id: BoxId,
        pose: &Affine3A,
        carrier_pose: Option<&Affine3A>,
        is_launched: bool,
    ) {
        self.windows.forget_legs(WindowOwner::Hitbox(id));
        self.boxes.sweep_from(id, pose, carrier_pose, is_launched);
    }

    /// The combatant has jumped, so the next step sweeps none of its boxes and gives it no velocity.
    pub fn reset_sweeps(&mut self, combatant: CombatantId) {
        for id in self.boxes.fighters().boxes_of(combatant) {
            self.boxes.reset_sweep(id);
        }
        self.combatants.targets_of(combatant).iter().for_each(|id| self.targets.forget(*id));
    }

    /// Its boxes start afresh where they are, and every swing may strike it anew. Marks and its own attacks
    /// are ended by the caller, who has to tell of that.
    pub fn reset_combatant(&mut self, combatant: CombatantId) {
        for id in self.boxes.reset_combatant(combatant) {
            self.windows.reset(WindowOwner::Hitbox(id));
            self.windows.reset(WindowOwner::Hurtbox(id));
        }
        for &id in self.combatants.targets_of(combatant) {
            self.targets.forget(id);
            WindowOwner::of_target(id).into_iter().for_each(|owner| self.windows.reset(owner));
        }
        self.projectiles.forget_victim(combatant);
        for attack in self.cones.swings.all_values_mut().flatten() {
            attack.swing.forget(combatant);
        }
    }

    /// Says that the whole level has just moved by `offset`.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.boxes.shift(offset);
        self.targets.shift(offset);
        self.projectiles.shift(offset);
        self.history.shift(offset.into());
        self.shifted += offset.as_dvec3();
        for targeter in self.locks.all_values_mut() {
            targeter.lock.marks.shift(offset);
        }
    }

    /// Gives the new shot's id. It keeps the team that its combatant has now.
    pub fn fire(
        &mut self,
        pool: PoolId,
        origin: Vec3,
        velocity: Vec3,
        combatant: Option<CombatantId>,
    ) -> Result<u64, FireError> {
        self.projectiles.fire(
            pool,
            [origin, velocity],
            Owner::new(&self.combatants, combatant.unwrap_or_default()),
        )
    }

    /// Turns a shot, and with a combatant hands it to that one. Inside the event of the shot's own hit, block, bounce
    /// or clash, it flies on from that contact.
    pub fn redirect(
        &mut self,
        pool: PoolId,
        id: u64,
        velocity: Vec3,
        combatant: Option<CombatantId>,
    ) -> Result<(), FireError> {
        self.projectiles.redirect(
            (pool, id),
            velocity,
            combatant.map(|combatant| Owner::new(&self.combatants, combatant)),
        )
    }

    /// Any attack that the swing had ends.
    pub fn start_attack(&mut self, id: ConeSwingId, attack: Attack) {
        self.cones.replace_attack(id, Some(attack), self.telling);
    }

    /// Ends the swing's attack, and with it the hits of a strike that is being told.
    pub fn interrupt_attack(&mut self, id: ConeSwingId) {
        self.cones.replace_attack(id, None, self.telling);
    }

    /// Says that the targeter has been switched off or removed. From a handler, that ends the strikes that it aims
    /// in this step, but for a trade.
    pub fn disarm(&mut self, id: ConeTargeterId) {
        self.cones.disarmed.extend(self.telling.map(|telling| (id, telling)));
    }

    /// Takes the windows and the poses of a step, moves the clock on, and records the hurtboxes in the history.
    pub(crate) fn read_step(&mut self, scene: &impl Scene, step: &Step) {
        self.windows.begin_step();
        self.targets.begin_step();
        for (id, _) in self.combatants.targets() {
            if let Some(pose) = scene.target_pose(id) {
                self.targets.place(id, &pose, step, self.tolerances.teleport_distance);
            }
        }
        scene.read_poses(&mut self.boxes.begin_step(step, self.tolerances.teleport_distance));
        self.boxes.find_live(step, &self.windows, self.tolerances.arm_length);
        self.boxes.follow_clips(&self.windows, |id, pose, leg, keys| scene.clip_keys(id, pose, leg, keys));
        self.time += if step.is_paused { 0.0 } else { step.delta };
        let defences = Defences { combatants: &self.combatants, windows: &self.windows, boxes: &self.boxes };
        self.history.record(
            &defences,
            &self.targets,
            self.time,
            [self.history_seconds, self.rollback_seconds],
            step.is_paused,
        );
    }

    /// The tick has come to this fraction of its step. `has_boxes` if it steps those.
    #[inline]
    pub(crate) fn reach(&mut self, fraction: f32, step: &Step, has_boxes: bool) {
        let trades_until = fraction + step.fraction_of(self.tolerances.trade_seconds);
        self.telling = Some(Telling { fraction, trades_until, attacker: CombatantId::default() });
        if has_boxes {
            self.boxes.catch_up(fraction);
            self.boxes.telling = self.telling;
        }
    }

    /// The game is about to be told of this attacker's blow.
    pub(crate) fn begin_telling(&mut self, attacker: CombatantId) {
        for telling in [&mut self.telling, &mut self.boxes.telling].into_iter().flatten() {
            telling.attacker = attacker;
        }
    }

    /// No blow is left to judge.
    pub(crate) fn end_telling(&mut self, has_boxes: bool) {
        self.telling = None;
        self.deaths.clear();
        self.cones.forget_ended_attacks();
        if has_boxes {
            self.boxes.end_telling();
        }
    }

    /// The step is over, so the clips that its handlers played are like any others. A step of the cones that a
    /// handler has run leaves them to the step of the boxes, which is still under way.
    pub(crate) fn forget_new_clips(&mut self) {
        if self.boxes.telling.is_none() {
            self.windows.end_step();
        }
    }

    /// Whether a cone's attacker may go on striking. `ended_by` is the event whose handler ended its attack, if one did.
    pub(crate) fn may_strike_on(
        &self,
        attacker: CombatantId,
        mixer: Option<MixerId>,
        ended_by: Option<Telling>,
    ) -> bool {
        let now = self.telling.unwrap_or_default();
        let is_a_trade = |cause: &Telling| cause.attacker != attacker && now.fraction <= cause.trades_until;
        let has_died_in_a_trade =
            || self.deaths.iter().any(|(dead, cause)| *dead == attacker && is_a_trade(cause));
        let left_at = mixer.and_then(|mixer| self.windows.left_at(mixer));
        ended_by.as_ref().is_none_or(is_a_trade)
            && left_at.is_none_or(|left_at| now.fraction - left_at <= now.trades_until - now.fraction)
            && (!self.boxes.fighters().is_dead(attacker) || has_died_in_a_trade())
    }
}
