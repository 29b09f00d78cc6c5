//! A targeter's place in its world, whose simulation keeps its lock.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use hitcone_core::lock::{LockId, LockTargeter};

use super::LockOnTargeter3D;
use crate::lock::link::{self, NetworkRole};
use crate::lock::orphans::OrphanedClients;
use crate::lock::state::LockState;
use crate::scene::{Handle, Home, NodeTable, World, combatant};

pub type LockNodes = RefCell<NodeTable<LockId, LockOnTargeter3D>>;

#[derive(Clone)]
pub struct Membership {
    pub world: Rc<World>,
    pub combatant: Handle,
}

impl LockOnTargeter3D {
    pub(in crate::lock) fn is_at_home_in(&self, world: &World) -> bool {
        self.home.is_some_and(|home| home.world == world.id)
    }

    /// Runs `work` with the simulation's lock in the state. The simulation is not borrowed meanwhile.
    pub(in crate::lock) fn with_state<R>(&mut self, work: impl FnOnce(&mut LockState) -> R) -> R {
        self.swap_lock();
        let result = work(&mut self.state);
        self.swap_lock();
        result
    }

    fn swap_lock(&mut self) {
        let Some(home) = self.home else { return };
        let Some(world) = World::by_id(home.world) else { return };
        if let Some(targeter) = world.simulation.borrow_mut().locks.get_mut(home.id) {
            std::mem::swap(&mut targeter.lock, &mut self.state.lock);
        }
    }

    pub(super) fn belong_to(&mut self, combatant: Handle) {
        let (Some(member), Some(home)) = (&mut self.membership, self.home) else { return };
        let id = member.world.combatant_id(&combatant);
        member.combatant = combatant;
        if let Some(targeter) = member.world.simulation.borrow_mut().locks.get_mut(home.id) {
            targeter.combatant = id;
        }
    }

    pub(super) fn join(&mut self) {
        let mut this = self.to_gd();
        let Some(world) = World::entered_by(&this) else { return };
        link::configure(&mut this);
        let has_moved = !self.is_at_home_in(&world);
        let brought = has_moved.then(|| self.with_state(|state| std::mem::take(&mut state.lock)));
        {
            let (nodes, locks) = (world.store::<LockNodes>(), &mut world.simulation.borrow_mut().locks);
            let id = nodes.borrow_mut().id_or_add(&Handle::new(&this), || locks.add(LockTargeter::default()));
            locks.enter_at(id, combatant::lineage(&this));
            self.home = Some(Home { world: world.id, id });
        }
        if let Some(mut lock) = brought {
            lock.move_to_world();
            self.with_state(|state| state.lock = lock);
        }
        if let Some(clients) = world.store::<OrphanedClients>().take_for(&this)
            && self.state.clients.is_empty()
        {
            self.state.clients = clients;
        }
        self.membership = Some(Membership { world, combatant: Handle::default() });
        self.belong_to(self.get_resolved_combatant().into());
    }

    pub(super) fn leave(&mut self) {
        let (Some(Membership { world, .. }), Some(home)) = (self.membership.take(), self.home) else {
            return;
        };
        self.state.lock = self.with_state(|state| state.lock.clone());
        world.simulation.borrow_mut().locks.leave(home.id);
        self.state.commands.clear();
        self.state.clients.stop_waiting();
        if !self.state.clients.is_empty() {
            world
                .store::<OrphanedClients>()
                .keep_for(self.base().get_path().to_string(), &self.state.clients);
        }
        // A client that comes back must say again that it listens.
        if matches!(self.state.role, NetworkRole::Client(_)) {
            self.state.role = NetworkRole::Stranded;
        }
    }
}
