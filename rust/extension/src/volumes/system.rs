//! The step of one world's boxes: gather, decide, tell.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hitcone_core::volumes::VolumeId;

use super::bodies::BodySweep;
use super::debug_view::DebugView;
use super::events::{self, Block};
use super::gather::{Faults, ReadOptions};
use super::registry::{BoxIdentity, Registry};
use super::world_node::CombatWorld3D;
use super::{CombatHitbox3D, CombatHurtbox3D, skeleton_poses};
use crate::scene::{Amount, Handle, Rank, System, World, complain, scene_tree, settings};

/// The most hitboxes whose `clip_windows` are looked at in one step.
const HITBOXES_ASKED: usize = 64;

pub struct VolumeSystem {
    pub registry: RefCell<Registry>,
    pub node: RefCell<Handle<CombatWorld3D>>,
    pub auto_step: Cell<bool>,
    pub debug_draw: Cell<bool>,
    pub history_seconds: Cell<Amount>,
    pub is_stepping: Cell<bool>,
    steps: Cell<u64>,
    stale_count: Cell<u64>,
    view: RefCell<DebugView>,
}

impl Default for VolumeSystem {
    fn default() -> Self {
        Self {
            registry: RefCell::default(),
            node: RefCell::default(),
            auto_step: Cell::new(true),
            debug_draw: Cell::new(false),
            history_seconds: Cell::new(Amount::new("CombatWorld3D.history_seconds", 0.0).at_most(10.0)),
            is_stepping: Cell::new(false),
            steps: Cell::new(0),
            stale_count: Cell::new(0),
            view: RefCell::default(),
        }
    }
}

impl System for VolumeSystem {
    fn rank(&self) -> Rank {
        Rank::Volumes
    }

    /// An arrow loosed between two ticks is swept from the bow, not from where its first tick ends.
    fn prepare(&self) {
        if self.auto_step.get() {
            self.registry.borrow_mut().introduce_fresh(|id| matches!(id, VolumeId::Hit(_)), true);
        }
    }

    fn tick(&self, world: &World, delta: f64) {
        if self.auto_step.get() {
            self.step(world, delta);
        }
    }
}

impl VolumeSystem {
    /// Whether any hitbox is stopped by physics bodies.
    pub fn meets_walls(&self) -> bool {
        self.registry.borrow().hitboxes.values().any(|hitbox| hitbox.walls.is_some())
    }

    pub fn step(&self, world: &World, delta: f64) {
        let Some(tree) = scene_tree() else { return };
        self.is_stepping.set(true);
        let mut faults = self.resync_boxes();
        let (history, draws) =
            (self.history_seconds.get().get(), self.debug_draw.get() || tree.is_debugging_collisions_hint());
        let (mut events, mut wanted) = (Vec::new(), Vec::new());
        let blocks = {
            let registry = &mut *self.registry.borrow_mut();
            let lets_rigs_sleep =
                registry.hurtboxes.len() > settings::crowd_size() && history == 0.0 && !draws;
            let options = ReadOptions {
                step: self.steps.replace(self.steps.get() + 1),
                lets_rigs_sleep,
                disabled_too: draws,
            };
            registry.refresh_teams(world);
            registry.fresh.clear();
            registry.core.teleport_distance = settings::teleport_distance();
            registry.core.begin_step();
            registry.read_hitboxes(&options, &mut faults);
            registry.read_hurtboxes(&options, &mut faults);
            let blocks = find_walls(registry, world);
            registry.core.find_near(&mut wanted);
            // They are sorted, so that rigs are read in memory order.
            wanted.sort_unstable();
            registry.wake(&wanted, false, &mut faults);
            registry.core.finish_step(delta, &mut events);
            registry.core.record_history(if tree.is_paused() { 0.0 } else { delta }, history);
            blocks
        };
        for (label, fault) in faults {
            if let Some(node) = label.node.peek() {
                complain(node, fault);
            }
        }
        // Taken out, because adding its nodes emits the tree's signals.
        let mut view = self.view.take();
        view.update(draws, &self.registry, &events, delta);
        self.view.replace(view);
        events::tell(self, events, blocks);
        self.is_stepping.set(false);
    }

    /// Has boxes describe themselves again where something that they depend on may have changed.
    /// Gives the problems that remain.
    pub fn resync_boxes(&self) -> Faults {
        let skeletons_changed =
            self.stale_count.replace(skeleton_poses::stale_count()) != skeleton_poses::stale_count();
        let doubtful: Vec<Rc<BoxIdentity>> = {
            let registry = self.registry.borrow();
            // Looking through every box is costly, so it is done only after some skeleton has changed.
            let suspects = if skeletons_changed { Some(registry.entries()) } else { None };
            let stale = suspects.into_iter().flatten().map(|(_, entry)| entry);
            let stale = stale.filter(|entry| {
                entry.mount(true).and_then(|mount| mount.poses()).is_some_and(|poses| poses.is_stale())
            });
            // A script may fill `clip_windows` in place. In a crowd, hitboxes take turns to be asked.
            let turns = registry.hitboxes.len().div_ceil(HITBOXES_ASKED).max(1);
            let asked = registry.hitboxes.values().skip(self.steps.get() as usize % turns).step_by(turns);
            let fresh = registry.fresh.iter().filter_map(|id| match id {
                VolumeId::Hit(id) => registry.hitboxes.get(*id),
                VolumeId::Hurt(_) => None,
            });
            let refilled =
                asked.chain(fresh).filter(|hitbox| hitbox.window.is_set() != hitbox.feed.is_some());
            let broken =
                registry.problems.keys().filter_map(|id| registry.entry(*id)).filter(|entry| entry.enabled);
            stale
                .chain(refilled.map(|hitbox| &hitbox.entry))
                .chain(broken)
                .map(|entry| entry.label.clone())
                .collect()
        };
        for node in doubtful.iter().filter_map(|label| label.node.get()) {
            match node.try_cast::<CombatHitbox3D>() {
                Ok(mut hitbox) => hitbox.bind_mut().sync(),
                Err(node) => node.cast::<CombatHurtbox3D>().bind_mut().sync(),
            }
        }
        let registry = self.registry.borrow();
        let problems = registry
            .problems
            .iter()
            .filter_map(|(id, problem)| Some((registry.entry(*id).filter(|entry| entry.enabled)?, problem)));
        problems.map(|(entry, problem)| (entry.label.clone(), problem.clone())).collect()
    }
}

/// Stops each hitbox at the first body on its `body_mask` that is not its own combatant's.
fn find_walls(registry: &mut Registry, world: &World) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (id, hitbox) in &registry.hitboxes {
        let (Some((mask, resource)), Some((_, shape))) = (&hitbox.walls, &hitbox.entry.placed) else {
            continue;
        };
        let Some(motion) = registry.core.motion(VolumeId::Hit(id)) else { continue };
        let own = hitbox.entry.label.combatant();
        let first = |span| {
            BodySweep::new(world, *mask, (resource, shape), motion, span)?
                .find(|(body, _)| !body.belongs_to(&[&own]))
        };
        let found = registry.core.live_spans(id).find_map(first);
        if let Some((body, touch)) = found {
            registry.core.stop_at(id, touch.fraction);
            blocks.push(Block {
                hitbox: id,
                label: hitbox.entry.label.clone(),
                collider: body.collider.into(),
                touch,
            });
        }
    }
    blocks
}
