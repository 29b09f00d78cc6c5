//! A list of the things of one kind in a world, such as its targets, in the order in which they entered.
//!
//! That order breaks every tie, so it is part of a saved state. A thing keeps its id while it is out of
//! the world, as a pooled node is, so that a state which is loaded later still finds it.

use std::collections::BTreeMap;

use slotmap::{Key, SecondaryMap, SlotMap};

#[derive(Clone)]
struct Entry<T> {
    value: T,
    order: u64,
    is_present: bool,
    /// The caller's number for where in its scene it last entered.
    place: u64,
    /// True from a load until the next step, if the member is not where that state has it. If it enters
    /// then, the game is putting it back, and it returns to its old place in the order.
    is_restoring: bool,
}

#[derive(Clone)]
pub struct Roster<Id: Key, T> {
    entries: SlotMap<Id, Entry<T>>,
    present: BTreeMap<u64, Id>,
    last_order: u64,
}

/// The order of a roster, and a piece of state for each of its members.
#[derive(Clone)]
pub(crate) struct SavedRoster<Id: Key, State>(SecondaryMap<Id, (Option<Presence>, State)>);

#[derive(Clone, Copy)]
struct Presence {
    order: u64,
    place: u64,
}

impl<Id: Key, T> Default for Roster<Id, T> {
    fn default() -> Self {
        Self { entries: SlotMap::default(), present: BTreeMap::new(), last_order: 0 }
    }
}

impl<Id: Key, T> Roster<Id, T> {
    /// The new member is out of the world until it enters.
    pub fn add(&mut self, value: T) -> Id {
        self.entries.insert(Entry { value, order: 0, is_present: false, place: 0, is_restoring: false })
    }

    pub fn remove(&mut self, id: Id) {
        self.leave(id);
        self.entries.remove(id);
    }

    /// For a scene that has only one place for each member.
    pub fn enter(&mut self, id: Id) {
        self.enter_at(id, 0);
    }

    pub fn enter_at(&mut self, id: Id, place: u64) {
        let next_order = self.next_order();
        let Some(entry) = self.entries.get_mut(id).filter(|entry| !entry.is_present) else { return };
        if !std::mem::take(&mut entry.is_restoring) {
            entry.order = next_order;
        }
        entry.is_present = true;
        entry.place = place;
        self.present.insert(entry.order, id);
    }

    pub fn leave(&mut self, id: Id) {
        if let Some(entry) = self.entries.get_mut(id).filter(|entry| entry.is_present) {
            entry.is_present = false;
            self.present.remove(&entry.order);
        }
    }

    pub fn is_restoring(&self, id: Id) -> bool {
        self.entries.get(id).is_some_and(|entry| entry.is_restoring)
    }

    pub(crate) fn end_restoring(&mut self) {
        for entry in self.entries.values_mut() {
            entry.is_restoring = false;
        }
    }

    /// A place in the order after every member so far.
    pub(crate) fn next_order(&mut self) -> u64 {
        self.last_order += 1;
        self.last_order
    }

    /// None while the member is out of the world.
    pub fn order(&self, id: Id) -> Option<u64> {
        self.entries.get(id).filter(|entry| entry.is_present).map(|entry| entry.order)
    }

    pub fn get(&self, id: Id) -> Option<&T> {
        self.entries.get(id).map(|entry| &entry.value)
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        self.entries.get_mut(id).map(|entry| &mut entry.value)
    }

    /// How many members are in the world.
    pub fn count(&self) -> usize {
        self.present.len()
    }

    /// The members that are in the world, earliest first.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.present.values().copied()
    }

    pub(crate) fn all_values(&self) -> impl Iterator<Item = &T> {
        self.entries.values().map(|entry| &entry.value)
    }

    pub(crate) fn all_values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.values_mut().map(|entry| &mut entry.value)
    }

    pub(crate) fn save<State>(&self, state_of: impl Fn(&T) -> State) -> SavedRoster<Id, State> {
        let mut saved = SecondaryMap::with_capacity(self.entries.capacity());
        for (id, entry) in &self.entries {
            saved.insert(
                id,
                (
                    entry.is_present.then_some(Presence { order: entry.order, place: entry.place }),
                    state_of(&entry.value),
                ),
            );
        }
        SavedRoster(saved)
    }

    /// Calls `restore` for every member, with no state for one that was added after the save.
    pub(crate) fn load<State>(
        &mut self,
        saved: &SavedRoster<Id, State>,
        mut restore: impl FnMut(&mut T, Option<&State>),
    ) {
        for (id, entry) in &mut self.entries {
            let (presence, state) =
                saved.0.get(id).map_or((None, None), |(presence, state)| (*presence, Some(state)));
            restore(&mut entry.value, state);
            entry.is_restoring =
                presence.is_some_and(|saved| !entry.is_present || saved.place != entry.place);
            let Some(Presence { order, .. }) = presence.filter(|saved| saved.order != entry.order) else {
                continue;
            };
            if entry.is_present {
                self.present.remove(&entry.order);
                self.present.insert(order, id);
            }
            entry.order = order;
        }
    }
}

impl<Id: Key, State> SavedRoster<Id, State> {
    pub fn all(&self) -> impl Iterator<Item = (Id, &State)> {
        self.0.iter().map(|(id, (_, state))| (id, state))
    }

    /// The members that were in the world, earliest first.
    pub fn in_order(&self) -> Vec<(Id, &State)> {
        let mut present: Vec<_> = self
            .0
            .iter()
            .filter_map(|(id, (presence, state))| Some(((*presence)?.order, id, state)))
            .collect();
        present.sort_unstable_by_key(|(order, ..)| *order);
        present.into_iter().map(|(_, id, state)| (id, state)).collect()
    }
}
