//! The combat state of each `World3D`: its simulation, and what the extension keeps beside that.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::{Engine, World3D};
use godot::prelude::*;
use hitcone_core::Simulation;
use hitcone_core::combatants::{CombatantId, TargetId};

use super::thread::refused_off_main;
use super::{Attachments, Handle, NodeTable};

pub struct World {
    /// The `World3D`. Holding the resource itself would keep it alive.
    pub id: InstanceId,
    pub simulation: RefCell<Simulation>,
    pub(super) combatants: RefCell<NodeTable<CombatantId>>,
    pub targets: RefCell<NodeTable<TargetId, Node3D>>,
    /// Its `CombatWorld3D`, once a script has asked for that.
    pub node: RefCell<Handle>,
    stores: RefCell<Vec<Rc<dyn Any>>>,
}

/// The world that a node was last in, and its id there. It holds nothing, so the node can keep it out of the tree.
#[derive(Clone, Copy)]
pub struct Home<Id> {
    pub world: InstanceId,
    pub id: Id,
}

thread_local! {
    static WORLDS: RefCell<Vec<Rc<World>>> = const { RefCell::new(Vec::new()) };
    static DRIVER: Cell<fn(Gd<SceneTree>)> = const { Cell::new(|_| {}) };
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

/// `driver` is told of the tree whenever a node asks for its world, so that it can start the tick.
pub fn set_driver(driver: fn(Gd<SceneTree>)) {
    DRIVER.set(driver);
}

impl World {
    /// The world that a node is in. There is none off the tree, and none in the editor.
    pub fn of<T: Inherits<Node>>(node: &Gd<T>) -> Option<Rc<World>> {
        let node = node.upcast_ref::<Node>();
        if !node.is_inside_tree() || in_editor() || refused_off_main("finding a node's combat world") {
            return None;
        }
        let id = node.get_viewport()?.find_world_3d()?.instance_id();
        DRIVER.get()(node.get_tree());
        Some(Self::by_id(id).unwrap_or_else(|| Self::add(id)))
    }

    /// The world of a box, target or targeter that enters the tree.
    pub fn entered_by<T: Inherits<Node>>(node: &Gd<T>) -> Option<Rc<World>> {
        let world = Self::of(node)?;
        world.store::<Attachments>().note(node.upcast_ref());
        Some(world)
    }

    /// None if it has ended, and on any thread but the main one.
    pub fn by_id(id: InstanceId) -> Option<Rc<World>> {
        WORLDS.with_borrow(|worlds| worlds.iter().find(|world| world.id == id).cloned())
    }

    fn add(id: InstanceId) -> Rc<World> {
        let (simulation, combatants, targets, node, stores) = Default::default();
        let world = Rc::new(World { id, simulation, combatants, targets, node, stores });
        WORLDS.with_borrow_mut(|worlds| worlds.push(world.clone()));
        world
    }

    /// Ends the worlds whose `World3D` is gone, and gives the others.
    pub fn all() -> Vec<Rc<World>> {
        let (worlds, ended): (Vec<_>, Vec<_>) =
            WORLDS.take().into_iter().partition(|world| world.id.lookup_validity());
        WORLDS.set(worlds.clone());
        drop(ended);
        worlds
    }

    pub fn resource(&self) -> Option<Gd<World3D>> {
        Gd::try_from_instance_id(self.id).ok()
    }

    pub fn contains(&self, node: &Gd<Node3D>) -> bool {
        // Asking the node itself is an engine error while it leaves the tree.
        let world = node.get_viewport().and_then(|viewport| viewport.find_world_3d());
        node.is_inside_tree() && world.is_some_and(|world| world.instance_id_unchecked() == self.id)
    }

    /// This world's one value of a type, in which a system keeps its nodes. It is made on first use.
    pub fn store<S: Any + Default>(&self) -> Rc<S> {
        self.store_in_use().unwrap_or_else(|| {
            let store = Rc::new(S::default());
            self.stores.borrow_mut().push(store.clone());
            store
        })
    }

    pub fn store_in_use<S: Any>(&self) -> Option<Rc<S>> {
        self.stores.borrow().iter().find(|store| store.is::<S>())?.clone().downcast().ok()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if let Some(node) = self.node.get_mut().get() {
            node.free();
        }
    }
}

pub(super) fn shut_down() {
    WORLDS.take();
}
