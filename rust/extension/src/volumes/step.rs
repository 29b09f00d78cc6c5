//! The step of one world's boxes: gather, decide, tell.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hitcone_core::combatants::are_allies;
use hitcone_core::volumes::{Obstacle, VolumeId, Volumes};

use super::debug_view::DebugView;
use super::events::{self, ToldBlock};
use super::gather::Faults;
use super::identity::BoxIdentity;
use super::mount::Mount;
use super::pools::{SharedPools, draw_shots, prune_pools};
use super::registry::{Registry, SharedRegistry};
use super::shot_events::{ToldShot, tell_of_shots};
use super::trail::Trails;
use super::walls::{bodies_met, hitboxes_in_open_air, wall_node};
use super::workers::EnginePool;
use super::{CombatHitbox3D, CombatHurtbox3D, skeleton_poses};
use crate::scene::{Amount, World, complain, scene_tree, settings, warn};
use crate::timeline::{has_defences, with_listed_windows};

/// The most hitboxes whose `clip_windows` are looked at in one step.
const HITBOXES_ASKED: usize = 64;

/// The settings of one world's step, and what it keeps from one to the next that is no part of a state.
pub struct BoxStepper {
    pub debug_draw: Cell<bool>,
    pub history_seconds: Cell<Amount>,
    steps: Cell<usize>,
    stale_count: Cell<u64>,
    has_warned_of_fighters: Cell<bool>,
    view: RefCell<DebugView>,
}

impl Default for BoxStepper {
    fn default() -> Self {
        Self {
            debug_draw: Cell::new(false),
            history_seconds: Cell::new(Amount::new("CombatWorld3D.history_seconds", 0.0).at_most(10.0)),
            steps: Cell::new(0),
            stale_count: Cell::new(0),
            has_warned_of_fighters: Cell::new(false),
            view: RefCell::default(),
        }
    }
}

/// Whether any hitbox or shot is stopped by physics bodies.
pub fn meets_walls(world: &World) -> bool {
    world.store::<SharedRegistry>().borrow().hitboxes.values().any(|hitbox| hitbox.walls.is_some())
        || world.store::<SharedPools>().borrow().entries.values().any(|entry| entry.body_mask != 0)
}

/// Before the game moves anything, so that an arrow that was loosed between two ticks is swept from the bow.
pub fn start_fresh_hitboxes(world: &World) {
    let Some(registry) = world.store_in_use::<SharedRegistry>() else { return };
    let volumes = &mut world.simulation.borrow_mut().volumes;
    for id in volumes.unstarted_hitboxes() {
        registry.borrow().sweep_from_here(volumes, id);
    }
}

pub fn prune(world: &World) {
    if let Some(registry) = world.store_in_use::<SharedRegistry>() {
        let forgotten = registry.borrow_mut().prune(world);
        drop(forgotten);
    }
    prune_pools(world);
}

pub fn step(world: &Rc<World>, delta: f64) {
    let is_in_use = world.store_in_use::<SharedRegistry>().is_some()
        || world.store_in_use::<BoxStepper>().is_some()
        || world.store_in_use::<SharedPools>().is_some()
        || has_defences(world);
    let (true, Some(tree)) = (is_in_use, scene_tree()) else { return };
    let (stepper, shared) = (world.store::<BoxStepper>(), world.store::<SharedRegistry>());
    let draws = stepper.debug_draw.get() || tree.is_debugging_collisions_hint();
    let teleport_distance = settings::teleport_distance();

    let mut faults = stepper.resync_boxes(world, &shared);
    shared.borrow_mut().relink_windows(world, &mut faults);
    let (events, blocks, shots, departed) = {
        let (simulation, mut registry) = (&mut *world.simulation.borrow_mut(), shared.borrow_mut());
        simulation.volumes.teleport_distance = teleport_distance;
        simulation.volumes.history_seconds = stepper.history_seconds.get().get();
        world.store::<Trails>().before_step(&simulation.volumes, registry.hitboxes.keys(), delta);
        with_listed_windows(world, |listed| simulation.begin_boxes(listed));
        registry.read_poses(&mut simulation.volumes, draws, &mut faults);
        registry.follow_clips(&mut simulation.volumes, world);
        let in_open_air = hitboxes_in_open_air(world, &registry, &simulation.volumes);
        let blocks = simulation.meet_obstacles(delta, |probe| match registry.hitboxes.get(probe.hitbox) {
            Some(hitbox) if !in_open_air.contains(&probe.hitbox) => bodies_met(world, hitbox, probe),
            _ => Vec::new(),
        });
        let blocks: Vec<_> =
            blocks.into_iter().filter_map(|block| ToldBlock::new(block, &registry)).collect();

        let mut events = Vec::new();
        simulation.finish_boxes_with(&EnginePool, delta, &mut events);
        let mut shots = Vec::new();
        if let Some(pools) = world.store_in_use::<SharedPools>() {
            pools.borrow_mut().delta = delta as f32;
            simulation.fly_projectiles(delta, |flights| pools.borrow().walls_of(world, flights), &mut shots);
        }
        let shots: Vec<_> = shots.into_iter().map(|event| ToldShot::new(event, &registry)).collect();
        simulation.pass_time(if tree.is_paused() { None } else { Some(delta) });
        (events, blocks, shots, std::mem::take(&mut registry.departed))
    };

    for (identity, fault) in faults {
        if let Some(node) = identity.node.peek() {
            complain(node, fault);
        }
    }
    stepper.warn_of_fighters(world, &blocks);
    // Taken out, because adding its nodes emits the tree's signals.
    let mut view = stepper.view.take();
    view.update(draws, world, (&events, &blocks, &shots), delta);
    stepper.view.replace(view);
    events::tell(world, &events, blocks, &departed);
    tell_of_shots(world, &shots);
    draw_shots(world);
}

impl BoxStepper {
    /// With Godot's default layers a fighter's own capsule is a wall, and takes blows that were meant for its
    /// hurtboxes. Once is enough for a world, since its fighters are set up alike.
    fn warn_of_fighters(&self, world: &World, blocks: &[ToldBlock]) {
        if self.has_warned_of_fighters.get() {
            return;
        }
        let blocked_by_victim = |told: &ToldBlock| {
            let (simulation, Obstacle::Wall(wall)) = (world.simulation.borrow(), told.block.obstacle) else {
                return None;
            };
            let (volumes, combatants, body) = (&simulation.volumes, &simulation.combatants, wall_node(wall)?);
            volumes.stopped_by(told.block.hitbox)?;
            let owner = world.owner_of(&body, |id| volumes.fighters.has_hurtboxes(id))?;
            let team = volumes.team_of(VolumeId::Hit(told.block.hitbox), combatants);
            if are_allies(team, combatants.team_of(owner, 0)) {
                None
            } else {
                Some((told.identity.node.get()?, body))
            }
        };
        if let Some((hitbox, body)) = blocks.iter().find_map(blocked_by_victim) {
            self.has_warned_of_fighters.set(true);
            let cure = "Set stops_at_fighters to false, or take that body's layer out of body_mask";
            warn(&hitbox, format!("its victim's own body {} blocked a blow. {cure}", body.get_name()));
        }
    }

    /// Has boxes describe themselves again where something that they depend on may have changed.
    /// Gives the problems that remain.
    fn resync_boxes(&self, world: &World, registry: &SharedRegistry) -> Faults {
        let doubtful = self.doubtful_boxes(&registry.borrow(), &world.simulation.borrow().volumes);
        for node in doubtful.iter().filter_map(|identity| identity.node.get()) {
            match node.try_cast::<CombatHitbox3D>() {
                Ok(mut hitbox) => hitbox.bind_mut().sync(),
                Err(node) => node.cast::<CombatHurtbox3D>().bind_mut().sync(),
            }
        }
        let (registry, mut faults) = (registry.borrow(), Faults::new());
        for (id, problem) in &registry.problems {
            if let Some(entry) = registry.entry(*id).filter(|entry| entry.enabled) {
                faults.push((entry.identity.clone(), problem.clone()));
            }
        }
        faults
    }

    fn doubtful_boxes(&self, registry: &Registry, volumes: &Volumes) -> Vec<Rc<BoxIdentity>> {
        let mut doubtful = Vec::new();
        // Looking through every box is costly, so it is done only after some skeleton has changed.
        if self.stale_count.replace(skeleton_poses::stale_count()) != skeleton_poses::stale_count() {
            for (_, entry) in registry.entries() {
                if entry.mount.as_ref().and_then(Mount::poses).is_some_and(|poses| poses.is_stale()) {
                    doubtful.push(entry);
                }
            }
        }
        // A script may fill `clip_windows` in place. In a crowd, hitboxes take turns to be asked.
        let turns = registry.hitboxes.len().div_ceil(HITBOXES_ASKED).max(1);
        let turn = self.steps.replace(self.steps.get().wrapping_add(1)) % turns;
        let fresh = volumes.fresh().iter().filter_map(|id| match id {
            VolumeId::Hit(id) => registry.hitboxes.get(*id),
            VolumeId::Hurt(_) => None,
        });
        for hitbox in registry.hitboxes.values().skip(turn).step_by(turns).chain(fresh) {
            if hitbox.window.is_set() != hitbox.link.is_some() {
                doubtful.push(&hitbox.entry);
            }
        }
        doubtful.extend(
            registry.problems.keys().filter_map(|id| registry.entry(*id)).filter(|entry| entry.enabled),
        );
        doubtful.into_iter().map(|entry| entry.identity.clone()).collect()
    }
}
