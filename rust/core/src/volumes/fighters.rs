//! What the boxes know of each combatant as a whole.

use slotmap::SecondaryMap;

use super::carriers::CarrierId;
use crate::combatants::CombatantId;

#[derive(Clone, Default)]
struct Fighter {
    /// Those that are in the world, enabled or not.
    hurtboxes: usize,
    /// The carrier that has its pose.
    origin: Option<CarrierId>,
}

#[derive(Clone, Default)]
pub struct Fighters(SecondaryMap<CombatantId, Fighter>);

impl Fighters {
    pub fn has_hurtboxes(&self, id: CombatantId) -> bool {
        self.0.get(id).is_some_and(|fighter| fighter.hurtboxes > 0)
    }

    pub(super) fn origin(&self, id: CombatantId) -> Option<CarrierId> {
        self.0.get(id)?.origin
    }

    pub(super) fn set_origin(&mut self, id: CombatantId, origin: CarrierId) {
        if let Some(fighter) = self.get_or_add(id) {
            fighter.origin = Some(origin);
        }
    }

    /// None is outside the world.
    pub(super) fn move_hurtbox(&mut self, from: Option<CombatantId>, to: Option<CombatantId>) {
        if let Some(fighter) = from.and_then(|id| self.0.get_mut(id)) {
            fighter.hurtboxes -= 1;
        }
        if let Some(fighter) = to.and_then(|id| self.get_or_add(id)) {
            fighter.hurtboxes += 1;
        }
    }

    fn get_or_add(&mut self, id: CombatantId) -> Option<&mut Fighter> {
        Some(self.0.entry(id)?.or_default())
    }
}
