//! The projectile nodes of one world, with the engine's values that go with their shots.

use std::cell::RefCell;

use godot::classes::{MultiMesh, SphereShape3D};
use godot::prelude::*;
use hitcone_core::geometry::{Path, Shape};
use hitcone_core::glam::Affine3A;
use hitcone_core::volumes::{Flights, PoolId, ShotAtWall};
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

use super::bodies::BodyQuery;
use super::shot_mesh::place_instances;
use super::wall_survey::survey;
use super::walls::{WallRule, wall_number};
use crate::scene::{NodeTable, World};

/// By the shots' ids. A shot whose payload is null has no entry.
pub type Payloads = FxHashMap<u64, Variant>;
pub type SharedPools = RefCell<Pools>;

#[derive(Default)]
pub struct PoolEntry {
    pub body_mask: u32,
    pub meets_fighters: bool,
    multimesh: Option<Gd<MultiMesh>>,
    pub payloads: Payloads,
}

impl PoolEntry {
    /// The one that it replaces would otherwise show its last shots for good.
    pub fn set_multimesh(&mut self, multimesh: Option<Gd<MultiMesh>>) {
        let old = std::mem::replace(&mut self.multimesh, multimesh);
        if let Some(mut old) = old.filter(|old| Some(old) != self.multimesh.as_ref()) {
            old.set_visible_instance_count(0);
        }
    }
}

#[derive(Default)]
pub struct Pools {
    pub nodes: NodeTable<PoolId, Node3D>,
    pub entries: SecondaryMap<PoolId, PoolEntry>,
    /// Seconds of the last step.
    pub delta: f32,
}

impl Pools {
    /// The first wall of each shot that meets one.
    pub fn walls_of(&self, world: &World, flights: &Flights) -> Vec<ShotAtWall> {
        let (Some(entry), mut found) = (self.entries.get(flights.pool), Vec::new()) else {
            return Vec::new();
        };
        let survey = survey(world, entry.body_mask, flights.shots.iter().map(|shot| flights.way_of(shot)));
        let rule = WallRule { world, fighters: flights.fighters, meets_fighters: entry.meets_fighters };
        let (Ok(shape), mut query) = (Shape::sphere(flights.radius()), None) else { return found };
        for (place, shot) in flights.shots.iter().enumerate() {
            let way = flights.way_of(shot);
            let is_wall = |body: Option<&Gd<Node>>| rule.is_wall(body, &world.combatant(shot.combatant));
            if survey.as_ref().is_some_and(|survey| !survey.is_any_near(&way, is_wall)) {
                continue;
            }
            let new_query = || {
                let mut ball = SphereShape3D::new_gd();
                ball.set_radius(way.radius);
                BodyQuery::new(world, entry.body_mask, ball.upcast())
            };
            let Some(query) = query.get_or_insert_with(new_query) else { break };
            let [from, to] = way.ends.map(Affine3A::from_translation);
            if let Some((body, touch)) =
                query.first_body(&shape, &Path::arc(&from, &to), |body| is_wall(body.collider.as_ref()))
            {
                found.push((place, wall_number(&body), touch));
            }
        }
        found
    }
}

/// Takes the pool and its shots out of the world for good.
pub fn remove_pool(world: &World, id: PoolId) {
    world.simulation.borrow_mut().volumes.projectiles.pools.remove(id);
    let entry = world.store::<SharedPools>().borrow_mut().entries.remove(id);
    // A payload may be the last reference to an object whose script runs as it is freed.
    if let Some(mut entry) = entry {
        entry.set_multimesh(None);
    }
}

/// Removes the pools whose nodes were freed on another thread, and so with no word to the world.
pub fn prune_pools(world: &World) {
    let Some(pools) = world.store_in_use::<SharedPools>() else { return };
    let mut freed = Vec::new();
    pools.borrow_mut().nodes.prune(|id| freed.push(id));
    for id in freed {
        remove_pool(world, id);
    }
}

/// Puts the instances of every pool's multimesh on its shots.
pub fn draw_shots(world: &World) {
    let Some(pools) = world.store_in_use::<SharedPools>() else { return };
    let (pools, simulation) = (pools.borrow(), world.simulation.borrow());
    for (id, entry) in &pools.entries {
        if let (Some(multimesh), Some(pool)) =
            (&entry.multimesh, simulation.volumes.projectiles.pools.get(id))
        {
            place_instances(multimesh.clone(), pool, if pool.rules.is_paused { 0.0 } else { pools.delta });
        }
    }
}
