//! The order of a tick, and who runs each system: the engine's physics tick, or the game's calls of `step`.

use std::cell::Cell;
use std::rc::Rc;

use crate::scene::{Sockets, World};
use crate::{cone, lock, timeline, volumes};

pub const CONES: i64 = 1;
pub const BOXES: i64 = 2;
pub const LOCKS: i64 = 4;
pub const ALL: i64 = CONES | BOXES | LOCKS;

/// How one world is stepped. Its sets of systems are made of the flags above.
pub struct Stepping {
    pub auto_step: Cell<bool>,
    /// The systems that `auto_step` and `step` govern.
    pub stepped: Cell<i64>,
    /// The systems that are in the middle of a step.
    pub running: Cell<i64>,
}

impl Default for Stepping {
    fn default() -> Self {
        Self { auto_step: Cell::new(true), stepped: Cell::new(BOXES), running: Cell::new(0) }
    }
}

impl Stepping {
    fn ticks_by_itself(&self, system: i64) -> bool {
        self.auto_step.get() || self.stepped.get() & system == 0
    }

    fn while_running(&self, systems: i64, work: impl FnOnce()) {
        let outer = self.running.replace(self.running.get() | systems);
        work();
        self.running.set(outer);
    }
}

/// Before any `_physics_process` of a physics tick.
pub fn prepare(world: &World) {
    if world.store::<Stepping>().ticks_by_itself(BOXES) {
        volumes::start_fresh_hitboxes(world);
    }
    lock::run_waiting_commands(world);
}

/// After every `_physics_process` of a physics tick.
pub fn tick(world: &Rc<World>, delta: f64) {
    let stepping = world.store::<Stepping>();
    timeline::relink_defences(world);
    for system in [CONES, BOXES, LOCKS] {
        if stepping.ticks_by_itself(system) {
            stepping.while_running(system, || run_phase(world, &stepping, system, delta));
        } else if system == LOCKS {
            lock::keep_in_touch(world);
        }
    }
    prune(world);
}

/// Runs the systems that the game steps by hand.
pub fn step(world: &Rc<World>, delta: f64) {
    let stepping = world.store::<Stepping>();
    let systems = stepping.stepped.get();
    stepping.while_running(systems, || {
        volumes::update_skeletons(world);
        timeline::relink_defences(world);
        for system in [CONES, BOXES, LOCKS].into_iter().filter(|system| systems & system != 0) {
            run_phase(world, &stepping, system, delta);
        }
    });
    prune(world);
}

fn run_phase(world: &Rc<World>, stepping: &Stepping, system: i64, delta: f64) {
    if let Some(sockets) = world.store_in_use::<Sockets>() {
        sockets.catch_up();
    }
    if stepping.stepped.get() & system != 0 {
        timeline::with_listed_windows(world, |listed| world.simulation.borrow_mut().end_restoring(listed));
    }
    match system {
        CONES => cone::step(world, delta),
        BOXES => volumes::step(world, delta),
        _ => lock::step(world, delta),
    }
}

/// Removes from the simulation what belonged to nodes that have been freed.
fn prune(world: &World) {
    cone::prune(world);
    volumes::prune(world);
    lock::prune(world);
    timeline::prune(world);
    world.prune_combatants();
}
