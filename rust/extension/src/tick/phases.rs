//! What is done around the core's tick, whether the engine's physics tick runs that or the game's call of `step`.

use hitcone_core::{Step, Systems};

use super::events::Dispatch;
use crate::boxes::{Departed, update_skeletons};
use crate::cone::Striking;
use crate::engine::{complain, release_now, scene_tree, settings};
use crate::lock;
use crate::nodes::Signals;
use crate::walls::flush_edits;
use crate::world::World;

/// Before any `_physics_process` of a physics tick. `tells_frames_apart` if the drawn frames have not kept pace.
pub fn prepare(world: &World, tells_frames_apart: bool) {
    if world.stepping.automatic().boxes {
        let (simulation, mut table) = (&mut *world.simulation.borrow_mut(), world.boxes.borrow_mut());
        if tells_frames_apart {
            table.note_drawn(simulation);
            world.nodes.borrow().note_drawn(simulation);
        }
        // An arrow that was loosed between two ticks is thus swept from the bow.
        for id in simulation.boxes.unstarted_hitboxes() {
            table.sweep_from_here(simulation, id, false);
        }
    }
    lock::run_waiting_commands(world);
}

/// After every `_physics_process` of a physics tick.
pub fn tick(world: &World, delta: f64, frame_seconds: Option<f64>) {
    let systems = world.stepping.automatic();
    run(world, systems, Step { frame_seconds, ..Step::of(delta) }, || {});
    if !systems.locks {
        lock::keep_in_touch(world);
    }
}

/// Runs the systems that the game steps by hand.
pub fn step(world: &World, delta: f64) {
    run(world, world.stepping.stepped.get(), Step::of(delta), || {
        update_skeletons(&world.attachments, &world.boxes)
    });
}

fn run(world: &World, systems: Systems, step: Step, update_poses: impl FnOnce()) {
    let stepping = &world.stepping;
    let outer = stepping.running.replace(stepping.running.get().union(systems));
    update_poses();
    world.lineage.catch_up();
    world.timelines.relink();
    if systems != Systems::default() {
        world.sockets.catch_up();
        flush_edits(world.space);
    }
    if systems.cones {
        world.reticles.shift(&world.reticles.abandoned.take(), &[]);
    }
    if systems.boxes {
        prepare_boxes(world, step.delta);
    }
    if systems.overlaps(stepping.stepped.get()) {
        world.simulation.borrow_mut().begin_tick(world);
    }
    let departed = if systems.boxes {
        std::mem::take(&mut world.boxes.borrow_mut().departed)
    } else {
        Departed::default()
    };
    let (mut tick, mut game) = (
        stepping.tick.take(),
        Dispatch { world, signals: Signals::of_step(world, departed), cones: Striking::new(world) },
    );
    let is_paused = scene_tree().is_some_and(|tree| tree.is_paused());
    tick.run(&world.simulation, systems, Step { is_paused, ..step }, world, &mut game);
    stepping.tick.set(tick);
    game.cones.finish();
    if systems.boxes {
        world.surveyor.borrow_mut().end_step();
        report_faults(world);
        draw(world, step.delta);
    }
    stepping.running.set(outer);
    world.prune();
    release_now();
}

fn prepare_boxes(world: &World, delta: f64) {
    world.timelines.begin_step();
    let doubtful = world.boxes.borrow_mut().catch_up(&mut world.simulation.borrow_mut());
    doubtful.iter().for_each(|node| node.call("_sync"));
    let simulation = &mut *world.simulation.borrow_mut();
    simulation.tolerances.teleport_distance = settings::teleport_distance(world.space);
    simulation.history_seconds = world.stepping.history_seconds.get().get();
    world.trails.before_step(&simulation.boxes, world.boxes.borrow().hitboxes.keys(), delta);
    world.pools.borrow_mut().begin_step(simulation);
    world.surveyor.borrow_mut().begin_step(delta as f32, simulation.tolerances.teleport_distance);
    let table = world.boxes.borrow();
    let problems = table.problems.iter().filter(|(id, _)| table.entries[**id].enabled);
    world
        .faults
        .borrow_mut()
        .extend(problems.map(|(id, problem)| (table.entries[*id].identity.node.clone(), problem.clone())));
}

/// A game's logger may run scripts, so no borrow is held.
fn report_faults(world: &World) {
    for (node, fault) in world.faults.take() {
        node.peek().inspect(|node| complain(node, fault));
    }
}

fn draw(world: &World, delta: f64) {
    world.pools.borrow().draw(&world.simulation.borrow(), world.space);
    let mut view = world.debug_view.take();
    let sketch = || {
        view.sketch(&world.simulation.borrow(), &world.boxes.borrow(), &world.nodes.borrow(), world, delta)
    };
    if let Some(sketch) = world.draws_boxes().then(sketch).flatten() {
        view.draw(sketch, world.space);
        world.debug_view.set(view);
    }
}
