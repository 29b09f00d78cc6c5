//! Runs a targeter's state, and then calls out: it sends the messages and emits the signals that follow.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::prelude::*;
use hitcone_core::lock::{Change, ClientList, Reason};
use rustc_hash::FxHashMap;

use super::LockOnTargeter3D;
use super::link::{self, Message};
use super::state::{Command, LockState};
use super::surroundings::Surroundings;
use crate::scene::thread::refused_off_main;
use crate::scene::{Handle, Rank, System, World, emit, physics_is_readable, warn};

/// Seconds for which the clients of a targeter that has left are kept for a new one at its path.
const RESPAWN_SECONDS: f64 = 600.0;

type Targeter = Handle<LockOnTargeter3D>;

/// The lock-on targeters of one world.
#[derive(Default)]
pub struct Locks {
    /// In the order of entering the tree.
    pub targeters: RefCell<BTreeMap<u64, Targeter>>,
    /// The clients of each server targeter that has left, and when it did, by its node path.
    orphaned_clients: RefCell<FxHashMap<String, (ClientList, f64)>>,
}

impl Locks {
    pub fn keep_clients_for(&self, path: String, clients: &ClientList) {
        let (mut orphaned, now) = (self.orphaned_clients.borrow_mut(), link::now());
        hitcone_core::make_room(&mut orphaned, |_, (_, left_at)| now - left_at < RESPAWN_SECONDS);
        orphaned.insert(path, (clients.for_successor(), now));
    }

    pub fn take_clients_of(&self, node: &Node) -> Option<ClientList> {
        let mut orphaned = self.orphaned_clients.borrow_mut();
        if orphaned.is_empty() {
            return None;
        }
        orphaned.remove(&node.get_path().to_string()).map(|(clients, _)| clients)
    }

    /// A copy, because a handler may add or free targeters.
    fn all(&self) -> Vec<Targeter> {
        self.targeters.borrow().values().cloned().collect()
    }
}

impl System for Locks {
    fn rank(&self) -> Rank {
        Rank::Locks
    }

    fn prepare(&self) {
        self.all().iter().for_each(run_commands);
    }

    fn tick(&self, _: &World, delta: f64) {
        for targeter in self.all() {
            let is_paused = targeter.running().is_none();
            operate(&targeter, |state, surroundings| state.tick(surroundings, delta, is_paused));
        }
    }
}

/// Runs `work` on a targeter's state, then sends and emits what follows, with no borrow held. None off the tree.
pub fn operate<R>(this: &Targeter, work: impl FnOnce(&mut LockState, &Surroundings) -> R) -> Option<R> {
    if refused_off_main("LockOnTargeter3D") {
        return None;
    }
    let mut node = this.in_tree()?;
    let role = link::role(&node);
    let has_clients = !node.bind().state.clients.is_empty();
    let peers = if has_clients { link::peers(&node) } else { PackedInt32Array::new() };
    let surroundings = node.bind().surroundings()?;
    let (outcome, outbox) = {
        let state = &mut node.bind_mut().state;
        state.clients.keep_only(peers.as_slice());
        state.take_role(role);
        let outcome = work(state, &surroundings);
        state.publish(&surroundings);
        (outcome, std::mem::take(&mut state.outbox))
    };
    for message in outbox {
        if let Some(node) = this.get() {
            link::send(&mut node.upcast::<Node>(), message.peer, message.method, message.bytes);
        }
    }
    while let Some((change, mark)) = this.get().and_then(|mut node| node.bind_mut().state.untold.pop_front())
    {
        let (mark, number) = (mark.to_variant(), |reason: Reason| (reason as i64).to_variant());
        match change {
            Change::Added(_) => emit(this, &"mark_added".into(), || [mark]),
            Change::Acquired(_) => emit(this, &"lock_acquired".into(), || [mark]),
            Change::Lost(_, reason) => emit(this, &"lock_lost".into(), || [mark, number(reason)]),
            Change::Removed(_, reason) => emit(this, &"mark_removed".into(), || [mark, number(reason)]),
            Change::Rejected(reason) => emit(this, &"mark_rejected".into(), || [number(reason)]),
        };
    }
    Some(outcome)
}

/// Runs a command now, or at the next physics tick if rays cannot be cast now. False off the tree.
pub fn submit(this: &Targeter, command: Command) -> bool {
    if refused_off_main("LockOnTargeter3D") {
        return true;
    }
    let Some(mut node) = this.in_tree().filter(|node| node.bind().is_in_a_world()) else { return false };
    node.bind_mut().state.commands.push_back(command);
    run_commands(this);
    true
}

fn run_commands(this: &Targeter) {
    let has_commands = || this.peek().is_some_and(|node| !node.bind().state.commands.is_empty());
    while has_commands() && physics_is_readable() {
        if operate(this, LockState::run_next_command).is_none() {
            break;
        }
    }
}

/// Takes a message from the network. One that is dropped gets one warning.
pub fn receive(this: &Targeter, method: &str, message: &Message) {
    let Some(sender) = this.in_tree().map(|node| link::sender(&node)) else { return };
    let outcome =
        operate(this, |state, surroundings| state.receive(sender, method, message.bytes(), surroundings));
    match (outcome, this.peek()) {
        (Some(Ok(())), _) => run_commands(this),
        (Some(Err(refusal)), Some(node)) => {
            warn(node, format!("dropped a message from peer {sender}: {refusal}"))
        }
        _ => {}
    }
}
