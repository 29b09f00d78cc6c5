//! Tells the game of a step's events. Any handler may change or free anything.

use std::cell::LazyCell;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use godot::prelude::*;
use hitcone_core::volumes::{Block, Event, EventKind, HitboxId, HurtboxId, Obstacle, VolumeId};
use rustc_hash::FxHashMap;

use super::hit::CombatHit;
use super::identity::BoxIdentity;
use super::registry::{Registry, SharedRegistry};
use super::walls::wall_node;
use crate::scene::{Handle, Names, World, as_handler, emit, is_heard, names};

/// The boxes that had left the tree by the last step, as they were.
pub type Departed = FxHashMap<VolumeId, Rc<BoxIdentity>>;

/// A wall or a clash, with what its hit will say of the boxes.
pub struct ToldBlock {
    pub block: Block,
    pub identity: Rc<BoxIdentity>,
    rival: Option<Rc<BoxIdentity>>,
}

impl ToldBlock {
    pub fn new(block: Block, registry: &Registry) -> Option<Self> {
        let identity = |id| Some(registry.hitboxes.get(id)?.entry.identity.clone());
        let rival = match block.obstacle {
            Obstacle::Rival(rival) => Some(identity(rival)?),
            Obstacle::Wall(_) => None,
        };
        Some(Self { block, identity: identity(block.hitbox)?, rival })
    }

    fn tell(&self, names: &Names) {
        let Block { obstacle, touch, speed, .. } = self.block;
        let hit = || CombatHit::new(Some(&self.identity), self.rival.as_deref(), &touch).with_speed(speed);
        match obstacle {
            Obstacle::Wall(wall) => emit(&self.identity.node, &names.blocked, || {
                [hit().with_collider(wall_node(wall).into()).into_gd().to_variant()]
            }),
            Obstacle::Rival(_) => {
                emit(&self.identity.node, &names.clashed, || [hit().of_a_clash().into_gd().to_variant()])
            }
        };
    }
}

/// Emits a step's signals. Most stays and ends have no listener, so that is looked at before all else. A signal
/// with no listener is not checked again until a handler runs, since only a handler can connect one.
struct Signals<'a> {
    world: &'a World,
    registry: Rc<SharedRegistry>,
    departed: &'a Departed,
    names: &'a Names,
    world_node: Handle,
    /// One is enough, because a hitbox's events of one kind come together.
    unheard: Option<(HitboxId, Discriminant<EventKind>)>,
}

impl Signals<'_> {
    /// The box as the event's step knew it, whatever a handler has done with it since.
    fn identity(&self, event: &Event, id: VolumeId) -> Option<Rc<BoxIdentity>> {
        let earlier = if event.is_broken_off { self.departed.get(&id) } else { None };
        earlier.cloned().or_else(|| self.registry.borrow().identity_at_last_step(id).cloned())
    }

    /// Gives the strike that lands in its place, if it is one that is taken back.
    fn tell(&mut self, event: &Event) -> Option<Event> {
        let (names, kind) = (self.names, (event.hitbox, discriminant(&event.kind)));
        let (signal, receipt) = match event.kind {
            EventKind::Landed(receipt) => (&names.hit_landed, Some(receipt)),
            EventKind::Stayed => (&names.hit_stayed, None),
            EventKind::Ended => (&names.hit_ended, None),
        };
        if self.unheard == Some(kind) {
            return None;
        }
        let striker = self.identity(event, VolumeId::Hit(event.hitbox))?;
        if receipt.is_none() && !is_heard(&striker.node, signal) && !is_heard(&self.world_node, signal) {
            self.unheard = Some(kind);
            return None;
        }
        self.unheard = None;
        let struck = self.identity(event, VolumeId::Hurt(event.hurtbox))?;
        let is_due = event.kind == EventKind::Ended
            || (is_still_enabled(self.world, VolumeId::Hit(event.hitbox))
                && can_be_struck(self.world, event.hurtbox));
        if !is_due {
            return self.world.simulation.borrow_mut().volumes.take_back(event.hitbox, &receipt?);
        }
        // Made for the first listener, if there is one, and shared so that `result` carries over.
        let hit = LazyCell::new(|| {
            CombatHit::new(Some(&striker), Some(&struck), &event.touch)
                .with_speed(event.speed)
                .into_gd()
                .to_variant()
        });
        if receipt.is_some() {
            emit(&struck.node, &names.hit_received, || [hit.clone()]);
        }
        emit(&striker.node, signal, || [hit.clone()]);
        emit_for_world(&self.world_node, signal, || hit.clone());
        None
    }
}

/// The world outlives its handlers, so it can emit for itself, which is quicker.
pub fn emit_for_world(node: &Handle, signal: &StringName, hit: impl FnOnce() -> Variant) {
    if is_heard(node, signal)
        && let Some(mut node) = node.get()
    {
        as_handler(|| node.emit_signal(signal, &[hit()]));
    }
}

/// A box that a handler has reset, or taken out of the tree and put back, has begun a new life.
fn is_still_enabled(world: &World, id: VolumeId) -> bool {
    let volumes = &world.simulation.borrow().volumes;
    volumes.is_enabled(id) && !volumes.is_new(id)
}

/// A handler may also have made the victim invulnerable, as games do after each hit.
pub fn can_be_struck(world: &World, id: HurtboxId) -> bool {
    let simulation = world.simulation.borrow();
    let victim = simulation.volumes.combatant_of(VolumeId::Hurt(id));
    is_still_enabled(world, VolumeId::Hurt(id))
        && victim.is_some_and(|victim| !simulation.combatants.is_set_invulnerable(victim))
}

pub fn tell(world: &World, events: &[Event], blocks: Vec<ToldBlock>, departed: &Departed) {
    let (names, world_node) = (names(), world.node.borrow().clone());
    let mut signals =
        Signals { world, registry: world.store(), departed, names: &names, world_node, unheard: None };
    for event in events {
        let mut next = signals.tell(event);
        while let Some(instead) = next {
            next = signals.tell(&instead);
        }
    }
    let is_due = |told: &&ToldBlock| is_still_enabled(world, VolumeId::Hit(told.block.hitbox));
    let mut blocks = blocks.iter();
    while let Some(first) = blocks.next() {
        // Both sides of a clash are judged first, so that neither's handler can keep the other from hearing of it.
        let second = if first.rival.is_some() { blocks.next() } else { None };
        for told in [Some(first), second].map(|told| told.filter(is_due)).into_iter().flatten() {
            told.tell(&names);
        }
    }
}
