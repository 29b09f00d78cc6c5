//! The cones' phases of a tick: every swing moves on, and then every targeter scans.

use hitcone_core::combatants::CombatantId;

use super::gather::Snapshot;
use super::reticles::Reticles;
use super::strikes::Strikes;
use super::swing::{ConeSwing, SwingNodes};
use super::targeter::{ConeTargeter3D, TargeterNodes};
use crate::scene::{Handle, World};

pub fn step(world: &World, delta: f64) {
    if let Some(reticles) = world.store_in_use::<Reticles>() {
        reticles.shift(&reticles.abandoned.take(), &[]);
    }
    // Swings go first, so that the reticles already leave what a swing has just killed.
    if let Some(nodes) = world.store_in_use::<SwingNodes>() {
        let swings: Vec<_> =
            world.simulation.borrow().cones.swings.ids().map(|id| nodes.borrow().node(id)).collect();
        Strikes::during(world, || {
            for swing in swings {
                ConeSwing::tick(&swing, delta);
            }
        });
    }
    let Some(nodes) = world.store_in_use::<TargeterNodes>() else { return };
    let targeters: Vec<_> =
        world.simulation.borrow().cones.targeters.ids().map(|id| nodes.borrow().node(id)).collect();
    let mut snapshot = None;
    for targeter in targeters {
        if let Some(node) = targeter.running() {
            let snapshot = snapshot.get_or_insert_with(|| Snapshot::new(world, node.get_tree()));
            ConeTargeter3D::update(&targeter, snapshot);
        }
    }
}

pub fn interrupt_swings_of(world: &World, combatant: CombatantId) {
    let combatant = world.combatant(combatant);
    let swings: Vec<_> =
        world.store::<SwingNodes>().borrow().iter().map(|(_, swing)| swing.clone()).collect();
    for swing in swings.iter().filter_map(Handle::get) {
        if swing.bind().is_swinging_for(&combatant) {
            ConeSwing::interrupt(swing);
        }
    }
}

pub fn prune(world: &World) {
    let cones = &mut world.simulation.borrow_mut().cones;
    if let Some(nodes) = world.store_in_use::<SwingNodes>() {
        nodes.borrow_mut().prune(|id| cones.swings.remove(id));
    }
    if let Some(nodes) = world.store_in_use::<TargeterNodes>() {
        nodes.borrow_mut().prune(|id| cones.targeters.remove(id));
    }
}
