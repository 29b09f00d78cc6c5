//! Keeps the windows of hurtboxes and targets joined to their mixers.

use std::cell::RefCell;
use std::rc::Rc;

use hitcone_core::volumes::{DefenceWindow, WindowOwner};
use rustc_hash::FxHashMap;

use super::listed::set_listed_windows;
use super::window::{WindowLink, WindowSource};
use crate::scene::{Handle, World, complain};

/// The most empty `clip_windows` that are looked at in one tick.
const TABLES_ASKED: usize = 64;

/// The window settings of a node that has a window, or that may come to have one through its `clip_windows`.
pub struct Defence {
    pub node: Handle,
    pub source: WindowSource,
    pub holds: bool,
    pub is_immune_inside: bool,
}

struct Entry {
    defence: Defence,
    /// None while it has no window.
    link: Option<WindowLink>,
    is_fresh: bool,
}

#[derive(Default)]
struct Defences {
    entries: FxHashMap<WindowOwner, Entry>,
    ticks: usize,
}

impl Entry {
    fn link_if_set(&mut self, world: &Rc<World>, owner: WindowOwner) {
        let source = &self.defence.source;
        if !source.is_set() {
            self.link = None;
        } else if self.link.is_none() {
            self.link = Some(WindowLink::new(world, source.clone()));
        }
        set_listed_windows(world, owner, self.link.is_some().then(|| source.table.clone()));
        self.configure(world, owner);
    }

    fn configure(&self, world: &World, owner: WindowOwner) {
        let Defence { source, holds, is_immune_inside, .. } = &self.defence;
        let window = self.link.as_ref().map(|link| DefenceWindow {
            mixer: link.mixer(),
            name: source.name.clone(),
            holds: *holds,
            is_immune_inside: *is_immune_inside,
        });
        world.simulation.borrow_mut().set_defence_window(owner, window);
    }
}

pub fn set_defence(world: &Rc<World>, owner: WindowOwner, defence: Option<Defence>) {
    let Some(defence) = defence else { return remove_defence(world, owner) };
    let store = world.store::<RefCell<Defences>>();
    let entries = &mut store.borrow_mut().entries;
    let before = entries.remove(&owner).filter(|before| before.defence.source.is_same(&defence.source));
    let mut entry = Entry { defence, link: before.and_then(|before| before.link), is_fresh: true };
    entry.link_if_set(world, owner);
    entries.insert(owner, entry);
}

pub fn remove_defence(world: &World, owner: WindowOwner) {
    let Some(store) = world.store_in_use::<RefCell<Defences>>() else { return };
    if store.borrow_mut().entries.remove(&owner).is_some() {
        set_listed_windows(world, owner, None);
        world.simulation.borrow_mut().set_defence_window(owner, None);
    }
}

pub fn has_defences(world: &World) -> bool {
    world.store_in_use::<RefCell<Defences>>().is_some()
}

/// Before the phases of a tick: finds the mixer that plays each window now, and reports faulty set-ups.
pub fn relink_defences(world: &Rc<World>) {
    let Some(store) = world.store_in_use::<RefCell<Defences>>() else { return };
    let mut faults = Vec::new();
    {
        let Defences { entries, ticks } = &mut *store.borrow_mut();
        // A script may fill `clip_windows` in place. In a crowd, the tables take turns to be asked.
        let turns = entries.len().div_ceil(TABLES_ASKED).max(1);
        *ticks = ticks.wrapping_add(1);
        for (place, (owner, entry)) in entries.iter_mut().enumerate() {
            let has_its_turn = std::mem::take(&mut entry.is_fresh) || place % turns == *ticks % turns;
            if has_its_turn && entry.defence.source.is_set() != entry.link.is_some() {
                entry.link_if_set(world, *owner);
            }
            let Some(link) = &mut entry.link else { continue };
            let before = link.mixer();
            faults.extend(link.refresh(world).map(|problem| (entry.defence.node.clone(), problem)));
            if link.mixer() != before {
                entry.configure(world, *owner);
            }
            let is_paused = entry.defence.node.running().is_none();
            world.simulation.borrow_mut().volumes.defences.set_paused(*owner, is_paused);
        }
    }
    for (node, problem) in faults {
        if let Some(node) = node.peek() {
            complain(node, problem);
        }
    }
}
