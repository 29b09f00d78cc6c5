//! Tells the game of a step's events. Any handler may change or free anything.

use std::cell::LazyCell;
use std::rc::Rc;

use godot::prelude::*;
use hitcone_core::volumes::{Event, HitboxId, Phase, Touch, VolumeId};

use super::hit::CombatHit;
use super::registry::Label;
use super::system::VolumeSystem;
use crate::scene::{Handle, emit, names};

/// A hitbox that a body stopped.
pub struct Block {
    pub hitbox: HitboxId,
    pub label: Rc<Label>,
    pub collider: Handle,
    pub touch: Touch,
}

pub fn tell(system: &VolumeSystem, events: Vec<Event<Rc<Label>>>, blocks: Vec<Block>) {
    let (names, world) = (names(), system.node.borrow().clone());
    let is_enabled = |id| system.registry.borrow().core.is_enabled(id);
    for Event { phase, hitbox, hurtbox, labels: [striker, struck], touch } in events {
        if phase != Phase::Ended
            && !(is_enabled(VolumeId::Hit(hitbox)) && is_enabled(VolumeId::Hurt(hurtbox)))
        {
            if let Phase::Landed(receipt) = phase {
                system.registry.borrow_mut().core.take_back(hitbox, &receipt);
            }
            continue;
        }
        // Made for the first listener, if there is one, and shared so that `result` carries over.
        let hit =
            LazyCell::new(|| CombatHit::new(Some(&striker), Some(&struck), &touch).into_gd().to_variant());
        let signal = match phase {
            Phase::Landed(_) => {
                emit(&struck.node, &names.hit_received, || [hit.clone()]);
                &names.hit_landed
            }
            Phase::Stayed => &names.hit_stayed,
            Phase::Ended => &names.hit_ended,
        };
        emit(&striker.node, signal, || [hit.clone()]);
        // The world outlives its handlers, so it needs no stand-in.
        if let Some(mut world) = world.get().filter(|world| world.has_connections(signal)) {
            world.emit_signal(signal, std::slice::from_ref(&hit));
        }
    }
    for Block { hitbox, label, collider, touch } in blocks {
        if is_enabled(VolumeId::Hit(hitbox)) {
            emit(&label.node, &names.blocked, || {
                [CombatHit::new(Some(&label), None, &touch).with_collider(collider).into_gd().to_variant()]
            });
        }
    }
}
