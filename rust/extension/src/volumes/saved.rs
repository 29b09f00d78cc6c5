//! What a saved state needs to know of box nodes, and the payloads of shots.

use std::rc::Rc;

use hitcone_core::volumes::{PoolId, VolumeId};
use slotmap::SecondaryMap;

use super::identity::BoxIdentity;
use super::pools::{Payloads, SharedPools, draw_shots};
use super::registry::SharedRegistry;
use crate::scene::World;

#[derive(Default)]
pub struct SavedBoxes {
    /// The boxes that were touching, and whether each had left the tree since the last step. Any may have by
    /// the time that its contact is ended.
    touching: Vec<(VolumeId, BoxIdentity, bool)>,
    payloads: SecondaryMap<PoolId, Payloads>,
}

pub fn save(world: &World) -> SavedBoxes {
    let (registry, mut saved) = (world.store::<SharedRegistry>(), Vec::new());
    let registry = registry.borrow();
    for id in world.simulation.borrow().volumes.contacts().flatten() {
        if let Some(identity) = registry.identity_at_last_step(id) {
            saved.push((id, BoxIdentity::clone(identity), registry.departed.contains_key(&id)));
        }
    }
    let pools = world.store::<SharedPools>();
    let payloads = pools.borrow().entries.iter().map(|(id, entry)| (id, entry.payloads.clone())).collect();
    SavedBoxes { touching: saved, payloads }
}

pub fn prepare_load(world: &World, saved: &SavedBoxes) {
    let registry = world.store::<SharedRegistry>();
    let mut registry = registry.borrow_mut();
    // The simulation drops a box from a state only if it knows that the box is gone.
    registry.remove_freed(world);
    let undone = std::mem::take(&mut registry.departed);
    for (id, identity, had_departed) in &saved.touching {
        if *had_departed || registry.entry(*id).is_none() {
            registry.departed.insert(*id, Rc::new(identity.clone()));
        }
    }
    // A payload may be the last reference to an object whose script runs as it is freed.
    drop(registry);
    drop(undone);
}

pub fn finish_load(world: &World, saved: &SavedBoxes) {
    let mut undone = Vec::new();
    for (id, entry) in &mut world.store::<SharedPools>().borrow_mut().entries {
        undone.push(std::mem::replace(
            &mut entry.payloads,
            saved.payloads.get(id).cloned().unwrap_or_default(),
        ));
    }
    draw_shots(world);
}
