//! The `CombatTarget3D`s of one world.

use std::cell::Cell;
use std::collections::BTreeMap;

use godot::prelude::*;
use hitcone_core::cone::Body;
use hitcone_core::teams::{InheritedTeam, Teams};

use super::convert::to_core;
use super::{CombatTarget3D, Handle, TargetKind};

/// A target as it stands now.
#[derive(Clone)]
pub struct TargetView {
    pub part: Handle<CombatTarget3D>,
    pub combatant: Handle,
    pub order: u64,
    pub body: Body,
    pub team: i64,
    pub priority: i64,
    pub kind: TargetKind,
}

#[derive(Default)]
pub struct Targets {
    /// Each but for its place, and whether it is alive.
    by_order: BTreeMap<u64, (TargetView, bool)>,
    pub teams: Teams,
}

impl Targets {
    pub(super) fn describe(&mut self, view: TargetView, alive: bool) {
        self.by_order.insert(view.order, (view, alive));
    }

    pub(super) fn remove(&mut self, order: u64, combatant: u64) {
        self.by_order.remove(&order);
        self.teams.remove_part(combatant, order);
    }

    /// The team of a targeter, which remembers in `inherited` what it last took from its combatant.
    pub fn team_of(&self, combatant: &Handle, own_team: i64, inherited: &Cell<InheritedTeam>) -> i64 {
        let mut remembered = inherited.get();
        let team = remembered.resolve(&self.teams, combatant.key(), own_team);
        inherited.set(remembered);
        team
    }

    pub fn has_parts(&self, combatant: u64) -> bool {
        self.teams.of(combatant).is_some()
    }

    pub fn parts_of(&self, combatant: u64) -> impl Iterator<Item = &Gd<CombatTarget3D>> {
        self.teams.parts_of(combatant).filter_map(|order| self.by_order[&order].0.part.peek())
    }

    /// The part as it stands now, if it is alive.
    pub fn view(&self, part: &Gd<CombatTarget3D>) -> Option<TargetView> {
        self.placed(self.by_order.get(&part.bind().order()?)?)
    }

    #[inline]
    fn placed(&self, (view, alive): &(TargetView, bool)) -> Option<TargetView> {
        if !alive || view.combatant.peek().is_none() {
            return None;
        }
        let body = Body { foot: to_core(view.part.live()?.global_transform().origin), ..view.body };
        let team = if view.team != 0 { view.team } else { self.teams.of(view.combatant.key()).unwrap_or(0) };
        Some(TargetView { body, team, ..view.clone() })
    }

    /// Every living target, in the order of entering the tree.
    pub fn living(&self) -> impl Iterator<Item = TargetView> {
        self.by_order.values().filter_map(|entry| self.placed(entry))
    }
}
