//! Tells the game what its projectiles met in a step. Any handler may fire, remove, clear or free.

use std::cell::{LazyCell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use hitcone_core::volumes::{Pool, PoolId, ShotEvent, ShotEventKind, VolumeId};

use super::events::{can_be_struck, emit_for_world};
use super::hit::CombatHit;
use super::identity::{BoxIdentity, Details};
use super::pools::SharedPools;
use super::registry::Registry;
use super::walls::wall_node;
use crate::scene::convert::{living, to_godot};
use crate::scene::{Handle, Names, World, emit, names};

/// An event, with what its hit will say of the hurtbox.
pub struct ToldShot {
    pub event: ShotEvent,
    struck: Option<Rc<BoxIdentity>>,
}

impl ToldShot {
    pub fn new(event: ShotEvent, registry: &Registry) -> Self {
        let struck = match event.kind {
            ShotEventKind::Landed { hurtbox, .. } => registry.entry(VolumeId::Hurt(hurtbox)),
            _ => None,
        };
        Self { event, struck: struck.map(|entry| entry.identity.clone()) }
    }

    fn tell(&self, world: &World, pools: &SharedPools, names: &Names) {
        let ShotEvent { kind, pool, id, attacker, touch, speed } = self.event;
        let node = pools.borrow().nodes.node(pool);
        let payload = || {
            let pools = pools.borrow();
            pools.entries.get(pool).and_then(|entry| entry.payloads.get(&id)).cloned().unwrap_or_default()
        };
        let new_hit = || {
            let tag = node.peek().map(|node| node.get_name()).unwrap_or_default();
            let details = Details { combatant: world.combatant(attacker), tag, payload: payload() };
            let shot = BoxIdentity { node: Handle::default(), details: RefCell::new(details) };
            CombatHit::new(Some(&shot), self.struck.as_deref(), &touch).with_speed(speed).of_projectile(id)
        };
        match kind {
            ShotEventKind::Landed { hurtbox, victim } => {
                let Some(struck) = self.struck.as_ref().filter(|_| can_be_struck(world, hurtbox)) else {
                    if let Some(pool) = world.simulation.borrow_mut().volumes.projectiles.pools.get_mut(pool)
                    {
                        pool.take_back(id, victim);
                    }
                    return;
                };
                // Made for the first listener, if there is one, and shared so that `result` carries over.
                let hit = LazyCell::new(|| new_hit().into_gd().to_variant());
                emit(&struck.node, &names.hit_received, || [hit.clone()]);
                emit(&node, &names.hit_landed, || [hit.clone()]);
                let world_node = world.node.borrow().clone();
                emit_for_world(&world_node, &names.hit_landed, || hit.clone());
            }
            ShotEventKind::Blocked(wall) => {
                emit(&node, &names.blocked, || {
                    [new_hit().with_collider(wall_node(wall).into()).into_gd().to_variant()]
                });
            }
            ShotEventKind::Expired => {
                emit(&node, &names.expired, || {
                    [(id as i64).to_variant(), to_godot(touch.point).to_variant(), living(&payload())]
                });
            }
        }
    }
}

/// False if the pool is gone.
fn pool_says(world: &World, pool: PoolId, question: impl FnOnce(&Pool) -> bool) -> bool {
    world.simulation.borrow().volumes.projectiles.pools.get(pool).is_some_and(question)
}

pub fn tell_of_shots(world: &World, shots: &[ToldShot]) {
    let (Some(pools), names) = (world.store_in_use::<SharedPools>(), names()) else { return };
    for told in shots {
        if pool_says(world, told.event.pool, |pool| pool.is_heard(told.event.id)) {
            told.tell(world, &pools, &names);
        }
    }
    let mut payloads = Vec::new();
    for ShotEvent { pool, id, .. } in shots.iter().map(|told| told.event) {
        if let Some(entry) = pools.borrow_mut().entries.get_mut(pool)
            && !entry.payloads.is_empty()
            && !pool_says(world, pool, |pool| pool.get(id).is_some())
        {
            payloads.extend(entry.payloads.remove(&id));
        }
    }
    // A payload may be the last reference to an object whose script runs as it is freed.
    drop(payloads);
}
