//! The whole combat state of one world, as a plain value.
//!
//! Each system has its own store, which callers use directly. The calls here are those that need more than
//! one store. [`Simulation::step`] runs a whole tick, for a server; an engine runs the phases one by one,
//! since its handlers may change the scene between them.

mod saved;
mod step;

use glam::Vec3;
use rustc_hash::FxHashSet;
pub use saved::{SavedState, Systems};
use slotmap::SlotMap;
pub use step::{Scene, StepEvent};

use crate::combatants::{CombatantId, Combatants};
use crate::cone::{Attack, ConeSwingId, Cones};
use crate::geometry::Touch;
use crate::lock::{LockId, LockTargeter};
use crate::roster::Roster;
use crate::timeline::{Frame, Mixer, MixerId, MixerReport};
use crate::volumes::{
    Block, DefenceWindow, Event, FireError, Flights, HitRules, HitboxId, ListedWindows, PoolId, Setup,
    ShotAtWall, ShotEvent, Volumes, WallProbe, WindowOwner,
};
use crate::{OneThread, Workers};

#[derive(Clone, Default)]
pub struct Simulation {
    pub combatants: Combatants,
    pub cones: Cones,
    pub volumes: Volumes,
    pub locks: Roster<LockId, LockTargeter>,
    mixers: SlotMap<MixerId, Mixer>,
    /// True from the loading of a state until the next step.
    is_restoring: bool,
}

impl Simulation {
    /// The combatants that a box, a target or a targeter belongs to. Any other can be removed.
    pub fn combatants_in_use(&self) -> FxHashSet<CombatantId> {
        let mut used: FxHashSet<_> =
            self.volumes.combatants().chain(self.combatants.with_targets()).collect();
        used.extend(self.cones.targeters.all_values().map(|targeter| targeter.combatant));
        used.extend(self.locks.all_values().map(|targeter| targeter.combatant));
        used
    }

    /// Its boxes start afresh where they are, and every swing may strike it anew. Marks and its own attacks
    /// are ended by the caller, who has to tell of that.
    pub fn reset_combatant(&mut self, combatant: CombatantId) {
        self.volumes.reset_combatant(combatant);
        for target in self.combatants.targets_of(combatant) {
            self.volumes.defences.reset(WindowOwner::Target(*target));
        }
        for attack in self.cones.swings.all_values_mut().flatten() {
            attack.swing.forget(combatant);
        }
    }

    /// Says that the whole level has just moved by `offset`.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.volumes.shift(offset);
        for targeter in self.locks.all_values_mut() {
            targeter.lock.marks.shift(offset);
        }
    }

    pub fn add_mixer(&mut self) -> MixerId {
        self.mixers.insert(Mixer::default())
    }

    /// What follows it finds it halted.
    pub fn remove_mixer(&mut self, id: MixerId) {
        self.mixers.remove(id);
        self.volumes.forget_mixer(id);
        self.cones.forget_mixer(id);
    }

    /// A halted mixer suspends the windows that it plays, and interrupts the attacks that follow it.
    pub fn set_mixer_halted(&mut self, id: MixerId, is_halted: bool) {
        if let Some(mixer) = self.mixers.get_mut(id) {
            mixer.is_halted = is_halted;
        }
    }

    /// For a mixer that runs in drawn frames, several of which may fall in one step. See [`Mixer::is_in_a_drawn_frame`].
    pub fn set_mixer_in_a_drawn_frame(&mut self, id: MixerId, is_in_one: bool) {
        if let Some(mixer) = self.mixers.get_mut(id) {
            mixer.is_in_a_drawn_frame = is_in_one;
        }
    }

    /// Passes on what a mixer has done in a frame, to the hitboxes and attacks that follow it.
    pub fn report_mixer(&mut self, id: MixerId, report: MixerReport, listed: ListedWindows) {
        if let Some(frame) = self.mixers.get_mut(id).and_then(|mixer| mixer.report(report)) {
            self.add_frame(id, &frame, listed);
        }
    }

    fn add_frame(&mut self, id: MixerId, frame: &Frame, listed: ListedWindows) {
        self.volumes.add_frame(id, frame, listed);
        self.cones.add_frame(id, frame);
    }

    fn is_followed(&self, mixer: MixerId) -> bool {
        self.volumes.follows(mixer) || self.cones.follows(mixer)
    }

    fn welcome_follower(&mut self, id: MixerId) {
        if !self.is_followed(id)
            && let Some(mixer) = self.mixers.get_mut(id)
        {
            mixer.forget_plays();
        }
    }

    pub fn add_hitbox(&mut self, setup: Setup, rules: HitRules) -> HitboxId {
        let id = self.volumes.new_hitbox();
        self.configure_hitbox(id, setup, rules);
        id
    }

    /// Changes the hitbox's settings, and puts it in the world if it is not there.
    pub fn configure_hitbox(&mut self, id: HitboxId, setup: Setup, rules: HitRules) {
        if let Some(window) = &rules.window {
            self.welcome_follower(window.mixer);
        }
        self.volumes.configure_hitbox(id, setup, rules);
    }

    /// Gives a hurtbox or a target a window. Give a target None when it leaves the world.
    pub fn set_defence_window(&mut self, owner: WindowOwner, window: Option<DefenceWindow>) {
        if let Some(window) = &window {
            self.welcome_follower(window.mixer);
        }
        self.volumes.defences.set_window(owner, window);
    }

    /// Whether any of its targets is set invulnerable, or is inside its window as of its mixer's latest frame.
    pub fn is_invulnerable(&self, combatant: CombatantId) -> bool {
        self.volumes
            .defences
            .is_invulnerable_now(combatant, &self.combatants, |id| is_halted(&self.mixers, id))
    }

    /// Gives the attack that this one interrupts.
    pub fn start_attack(&mut self, id: ConeSwingId, attack: Attack) -> Option<Attack> {
        if let Some(mixer) = attack.mixer() {
            self.welcome_follower(mixer);
        }
        self.cones.start_attack(id, attack)
    }

    /// Before the first phase after a load. What the game has not put back counts as changed since then,
    /// and a mixer plays from its saved position to its present one.
    pub fn end_restoring(&mut self, listed: ListedWindows) {
        if !std::mem::take(&mut self.is_restoring) {
            return;
        }
        self.combatants.end_restoring();
        self.cones.targeters.end_restoring();
        self.cones.swings.end_restoring();
        self.locks.end_restoring();
        self.volumes.end_restoring();
        let frames: Vec<_> =
            self.mixers.iter_mut().filter_map(|(id, mixer)| Some((id, mixer.catch_up()?))).collect();
        for (id, frame) in frames {
            self.add_frame(id, &frame, listed);
        }
    }

    /// Begins a step of the boxes. See [`crate::volumes`] for what follows.
    pub fn begin_boxes(&mut self, listed: ListedWindows) {
        self.end_restoring(listed);
        self.volumes.begin_step(|id| is_halted(&self.mixers, id));
    }

    /// Gives the walls and rivals that hitboxes meet in a step of `delta` seconds, earliest first, and stops
    /// those that stop there. `walls_of` gives a number for each wall in a span, and the touch, earliest first.
    pub fn meet_obstacles(
        &mut self,
        delta: f64,
        walls_of: impl FnMut(&WallProbe) -> Vec<(u64, Touch)>,
    ) -> Vec<Block> {
        self.volumes.meet_obstacles(delta, &self.combatants, walls_of)
    }

    /// Ends a step of `delta` seconds and adds its events to `events`: first the ends of contacts that
    /// were broken off since the last step, then strikes by time, then stays, then other ends.
    pub fn finish_boxes(&mut self, delta: f64, events: &mut Vec<Event>) {
        self.finish_boxes_with(&OneThread, delta, events);
    }

    /// The same, with the sweeps of a crowd shared among the caller's threads.
    pub fn finish_boxes_with(&mut self, workers: &dyn Workers, delta: f64, events: &mut Vec<Event>) {
        self.volumes.finish_step(workers, delta, &self.combatants, events);
    }

    /// Gives the new shot's id. It keeps the team that its combatant has now.
    pub fn fire(
        &mut self,
        pool: PoolId,
        origin: Vec3,
        velocity: Vec3,
        combatant: Option<CombatantId>,
    ) -> Result<u64, FireError> {
        let combatant = combatant.unwrap_or_default();
        self.volumes.projectiles.fire(
            pool,
            [origin, velocity],
            (combatant, self.combatants.team_of(combatant, 0)),
        )
    }

    /// After [`Self::finish_boxes`]: moves every projectile on by `delta` seconds, and adds what they met to
    /// `events`, earliest first. `walls_of` gives the first wall of each shot that meets one, in their order.
    pub fn fly_projectiles(
        &mut self,
        delta: f64,
        walls_of: impl FnMut(&Flights) -> Vec<ShotAtWall>,
        events: &mut Vec<ShotEvent>,
    ) {
        self.volumes.fly_projectiles(delta, &self.combatants, walls_of, events);
    }

    /// After a step: moves the clock on, and records the hurtboxes in the history. While the whole game
    /// is paused, give None.
    pub fn pass_time(&mut self, delta: Option<f64>) {
        self.volumes.pass_time(delta, &self.combatants);
    }
}

fn is_halted(mixers: &SlotMap<MixerId, Mixer>, id: MixerId) -> bool {
    mixers.get(id).is_none_or(|mixer| mixer.is_halted)
}
