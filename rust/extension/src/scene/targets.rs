//! The `CombatTarget3D`s of one world.

use std::collections::BTreeMap;

use godot::prelude::*;
use hitcone_core::cone::Body;
use rustc_hash::FxHashMap;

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
    /// Each combatant's parts, as their order and team.
    parts: FxHashMap<u64, Vec<(u64, i64)>>,
    /// Rises whenever a combatant's team may have changed.
    pub teams_revision: u64,
}

impl Targets {
    pub(super) fn insert(&mut self, order: u64, combatant: u64, team: i64) {
        let parts = self.parts.entry(combatant).or_default();
        parts.insert(parts.partition_point(|(earlier, _)| *earlier < order), (order, team));
        self.teams_revision += u64::from(team != 0);
    }

    pub(super) fn describe(&mut self, view: TargetView, alive: bool) {
        self.by_order.insert(view.order, (view, alive));
    }

    pub(super) fn remove(&mut self, order: u64, combatant: u64) {
        self.by_order.remove(&order);
        self.teams_revision += u64::from(self.team_of(combatant, 0) != 0);
        if let Some(parts) = self.parts.get_mut(&combatant) {
            parts.retain(|(other, _)| *other != order);
            if parts.is_empty() {
                self.parts.remove(&combatant);
            }
        }
    }

    /// `own` unless that is 0; then the first team among the combatant's parts.
    pub fn team_of(&self, combatant: u64, own: i64) -> i64 {
        if own != 0 {
            return own;
        }
        let mut teams = self.parts.get(&combatant).into_iter().flatten().map(|(_, team)| *team);
        teams.find(|team| *team != 0).unwrap_or(0)
    }

    pub fn has_parts(&self, combatant: u64) -> bool {
        self.parts.contains_key(&combatant)
    }

    pub fn parts_of(&self, combatant: u64) -> impl Iterator<Item = &Gd<CombatTarget3D>> {
        self.parts
            .get(&combatant)
            .into_iter()
            .flatten()
            .filter_map(|(order, _)| self.by_order[order].0.part.peek())
    }

    /// The part as it stands now, if it is alive.
    pub fn view(&self, part: &Gd<CombatTarget3D>) -> Option<TargetView> {
        self.placed(self.by_order.get(&part.bind().order()?)?)
    }

    #[inline]
    fn placed(&self, (view, alive): &(TargetView, bool)) -> Option<TargetView> {
        view.combatant.peek().filter(|_| *alive)?;
        let body = Body { foot: to_core(view.part.peek()?.get_global_position()), ..view.body };
        Some(TargetView { body, team: self.team_of(view.combatant.key(), view.team), ..view.clone() })
    }

    /// Every living target, in the order of entering the tree.
    pub fn living(&self) -> impl Iterator<Item = TargetView> {
        self.by_order.values().filter_map(|entry| self.placed(entry))
    }
}
