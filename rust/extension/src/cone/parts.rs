//! Which part of each target a targeter last found, for `get_part`.

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::gather::Candidate;
use crate::scene::Handle;

#[derive(Default)]
pub struct FoundParts {
    by_combatant: FxHashMap<u64, Handle>,
    /// The target whose hit is being delivered. A handler may scan again, and must still be told this part.
    pub struck: Option<Candidate>,
}

impl FoundParts {
    pub fn remember<'a>(&mut self, targets: impl IntoIterator<Item = &'a Candidate>) {
        for target in targets {
            hitcone_core::make_room(&mut self.by_combatant, |_, part| part.peek().is_some());
            self.by_combatant.insert(target.combatant.key(), target.found_by());
        }
    }

    pub fn of(&self, combatant: u64) -> Option<Gd<Node>> {
        match &self.struck {
            Some(struck) if struck.combatant.key() == combatant => struck.found_by().get(),
            _ => self.by_combatant.get(&combatant)?.get(),
        }
    }
}
