//! What a hit says about a box. It outlives the node, for the contacts that end with it.

use std::cell::RefCell;

use godot::prelude::*;

use crate::scene::Handle;

#[derive(Clone)]
pub struct BoxIdentity {
    pub node: Handle<Node3D>,
    /// A handler may change these before the step's later hits are told.
    pub details: RefCell<Details>,
}

#[derive(Clone, Default)]
pub struct Details {
    pub combatant: Handle,
    pub tag: StringName,
    pub payload: Variant,
}

impl BoxIdentity {
    pub fn combatant(&self) -> Handle {
        self.details.borrow().combatant.clone()
    }
}
