//! The combat state of each `World3D`, and the tick that drives it.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::{Engine, World3D};
use godot::prelude::*;

use super::Handle;
use super::targets::Targets;
use super::thread::refused_off_main;

/// The order in which the systems of a world tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Cones,
    Volumes,
    Locks,
}

/// One system's state in one world, made on first use.
pub trait System: Any {
    fn rank(&self) -> Rank;

    /// Before any `_physics_process` of the tick.
    fn prepare(&self) {}

    /// After every `_physics_process` of the tick.
    fn tick(&self, world: &World, delta: f64);
}

pub struct World {
    /// The `World3D`. Holding the resource itself would keep it alive.
    id: InstanceId,
    systems: RefCell<Vec<Rc<dyn System>>>,
    pub targets: RefCell<Targets>,
}

thread_local! {
    static WORLDS: RefCell<Vec<Rc<World>>> = const { RefCell::new(Vec::new()) };
    static DRIVING_TREE: Cell<Option<InstanceId>> = const { Cell::new(None) };
    static LAST_TICK: Cell<Option<u64>> = const { Cell::new(None) };
    static ORDER: Cell<u64> = const { Cell::new(0) };
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

/// A number that rises with every call. Ties go to the node that took the lower one.
pub fn next_order() -> u64 {
    ORDER.replace(ORDER.get() + 1)
}

impl World {
    /// The world that a node is in. There is none off the tree, and none in the editor.
    pub fn of<T: Inherits<Node>>(node: &Gd<T>) -> Option<Rc<World>> {
        let node = node.upcast_ref::<Node>();
        if !node.is_inside_tree() || in_editor() || refused_off_main("finding a node's combat world") {
            return None;
        }
        let id = node.get_viewport()?.find_world_3d()?.instance_id();
        drive_from(node.get_tree());
        WORLDS.with_borrow_mut(|worlds| {
            if !worlds.iter().any(|world| world.id == id) {
                worlds.push(Rc::new(World { id, systems: RefCell::default(), targets: RefCell::default() }));
            }
            worlds.iter().find(|world| world.id == id).cloned()
        })
    }

    pub fn resource(&self) -> Option<Gd<World3D>> {
        Gd::try_from_instance_id(self.id).ok()
    }

    pub fn contains(&self, node: &Gd<Node3D>) -> bool {
        node.is_inside_tree()
            && node.get_world_3d().is_some_and(|world| world.instance_id_unchecked() == self.id)
    }

    /// A copy, because a handler may bring a new system into use.
    fn systems(&self) -> Vec<Rc<dyn System>> {
        self.systems.borrow().clone()
    }

    pub fn system<S: System + Default>(&self) -> Rc<S> {
        let mut systems = self.systems.borrow_mut();
        let found = systems.iter().find_map(|system| (system.clone() as Rc<dyn Any>).downcast().ok());
        found.unwrap_or_else(|| {
            let system = Rc::new(S::default());
            systems.push(system.clone());
            systems.sort_by_key(|system| system.rank());
            system
        })
    }
}

fn drive_from(mut tree: Gd<SceneTree>) {
    if DRIVING_TREE.replace(Some(tree.instance_id())) == Some(tree.instance_id()) {
        return;
    }
    let root = Handle::from(tree.get_root().map(Gd::upcast::<Node>));
    if Engine::singleton().is_in_physics_frame() {
        queue_tick(root.clone());
    }
    tree.connect(
        "physics_frame",
        &Callable::from_fn("hitcone_queue_tick", move |_| {
            for world in WORLDS.with_borrow(Vec::clone) {
                world.systems().iter().for_each(|system| system.prepare());
            }
            queue_tick(root.clone());
        }),
    );
}

/// Deferring twice puts the tick after every `_physics_process` and after all that those
/// deferred, skeleton updates included. It is still inside the physics frame.
fn queue_tick(root: Handle) {
    let tick = Callable::from_fn("hitcone_tick", move |_| {
        if let Some(root) = root.in_tree() {
            tick_all(root.get_physics_process_delta_time());
        }
    });
    Callable::from_fn("hitcone_defer_tick", move |_| tick.call_deferred(&[])).call_deferred(&[]);
}

fn tick_all(delta: f64) {
    let now = Some(Engine::singleton().get_physics_frames());
    if LAST_TICK.replace(now) == now {
        return;
    }
    let (worlds, ended): (Vec<_>, Vec<_>) =
        WORLDS.take().into_iter().partition(|world| world.id.lookup_validity());
    WORLDS.set(worlds.clone());
    drop(ended);
    for world in worlds {
        for system in world.systems() {
            system.tick(&world, delta);
        }
    }
}

pub(super) fn shut_down() {
    WORLDS.take();
}
