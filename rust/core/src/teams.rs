//! Who is on whose side.
//!
//! A combatant takes its team from its targets. A box or a targeter with no team of its own takes its
//! combatant's, and keeps that after the combatant is gone: an arrow does not change sides in flight.

use rustc_hash::FxHashMap;

/// Equal teams are allies, but team 0 is nobody's ally.
#[inline]
pub fn are_allies(team: i64, other: i64) -> bool {
    team != 0 && team == other
}

#[derive(Clone, Copy)]
struct Part {
    /// Names the target, and rises in the order in which targets came into the world.
    order: u64,
    team: i64,
}

/// The targets of each combatant, and the teams that they give it.
#[derive(Clone, Default)]
pub struct Teams {
    /// Each list is sorted by `order`, and none is empty.
    parts: FxHashMap<u64, Vec<Part>>,
    revision: u64,
}

impl Teams {
    pub fn add_part(&mut self, combatant: u64, order: u64, team: i64) {
        let parts = self.parts.entry(combatant).or_default();
        let place = parts.partition_point(|part| part.order < order);
        parts.insert(place, Part { order, team });
        self.revision += 1;
    }

    pub fn remove_part(&mut self, combatant: u64, order: u64) {
        let Some(parts) = self.parts.get_mut(&combatant) else { return };
        parts.retain(|part| part.order != order);
        if parts.is_empty() {
            self.parts.remove(&combatant);
        } else {
            self.revision += 1;
        }
    }

    /// Rises whenever an inherited team may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The `order` of each of the combatant's targets, earliest first.
    pub fn parts_of(&self, combatant: u64) -> impl Iterator<Item = u64> {
        self.parts.get(&combatant).into_iter().flatten().map(|part| part.order)
    }

    /// The team of the combatant's first target that has one. None if it has no target at all.
    #[inline]
    pub fn of(&self, combatant: u64) -> Option<i64> {
        let parts = self.parts.get(&combatant)?;
        Some(parts.iter().find(|part| part.team != 0).map_or(0, |part| part.team))
    }
}

/// The team that a box or a targeter last took from its combatant.
#[derive(Clone, Copy, Debug, Default)]
pub struct InheritedTeam {
    combatant: u64,
    team: i64,
}

impl InheritedTeam {
    /// `own_team`, unless that is 0. Then the combatant's, or the last that it had.
    pub fn resolve(&mut self, teams: &Teams, combatant: u64, own_team: i64) -> i64 {
        if combatant != self.combatant {
            *self = Self { combatant, team: 0 };
        }
        if let Some(team) = teams.of(combatant) {
            self.team = team;
        }
        if own_team != 0 { own_team } else { self.team }
    }
}
