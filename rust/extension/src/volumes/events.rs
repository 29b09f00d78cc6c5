//! Tells the game of a step's events. Any handler may change or free anything.

use std::cell::LazyCell;
use std::rc::Rc;

use godot::prelude::*;
use hitcone_core::geometry::Touch;
use hitcone_core::volumes::{Event, HitboxId, Phase, VolumeId};

use super::hit::CombatHit;
use super::registry::BoxIdentity;
use super::system::VolumeSystem;
use crate::scene::{Handle, emit, names};

/// A hitbox that a body stopped.
pub struct Block {
    pub hitbox: HitboxId,
    pub label: Rc<BoxIdentity>,
    pub collider: Handle,
    pub touch: Touch,
}

pub fn tell(system: &VolumeSystem, events: Vec<Event<Rc<BoxIdentity>>>, blocks: Vec<Block>) {
    let (names, world) = (names(), system.node.borrow().clone());
    // A signal with no listener is not checked again until a handler runs, since only a handler can connect
    // one. Remembering one hitbox is enough, because its events of one kind come together.
    let (mut unheard_box, mut unheard_world) = (None, [false; 3]);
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
        let mut is_heard = false;
        let (kind, signal) = match phase {
            Phase::Landed(_) => {
                is_heard = emit(&struck.node, &names.hit_received, || [hit.clone()]);
                (0, &names.hit_landed)
            }
            Phase::Stayed => (1, &names.hit_stayed),
            Phase::Ended => (2, &names.hit_ended),
        };
        if is_heard || unheard_box != Some((hitbox, kind)) {
            is_heard |= emit(&striker.node, signal, || [hit.clone()]);
        }
        if is_heard || !unheard_world[kind] {
            // The world outlives its handlers, so it can emit for itself.
            let listened = world.get().filter(|world| world.has_connections(signal));
            is_heard |=
                listened.map(|mut world| world.emit_signal(signal, std::slice::from_ref(&hit))).is_some();
        }
        unheard_box = if is_heard { None } else { Some((hitbox, kind)) };
        unheard_world = std::array::from_fn(|other| !is_heard && (other == kind || unheard_world[other]));
    }
    for Block { hitbox, label, collider, touch } in blocks {
        if is_enabled(VolumeId::Hit(hitbox)) {
            emit(&label.node, &names.blocked, || {
                [CombatHit::new(Some(&label), None, &touch).with_collider(collider).into_gd().to_variant()]
            });
        }
    }
}
