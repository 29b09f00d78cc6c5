//! A targeter's marks from tick to tick and from peer to peer: decide, send, tell.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

use godot::classes::Engine;
use godot::prelude::*;
use hitcone_core::lock::{Change, Mark, MarkState, Marks, Reason, Refusal, Report, Request, Subject};

use super::link::{self, REPORT, REQUEST, Role, SERVER};
use super::server::{Guests, TICKS_BETWEEN_REPORTS};
use super::survey::Survey;
use super::{LockMark, LockOnTargeter3D};
use crate::scene::thread::refused_off_main;
use crate::scene::{Handle, Rank, System, World, emit, warn};

type Targeter = Handle<LockOnTargeter3D>;

/// The lock-on targeters of one world.
#[derive(Default)]
pub struct Locks(pub RefCell<BTreeMap<u64, Targeter>>);

impl System for Locks {
    fn rank(&self) -> Rank {
        Rank::Locks
    }

    fn tick(&self, _: &World, delta: f64) {
        let targeters: Vec<_> = self.0.borrow().values().cloned().collect();
        for targeter in targeters {
            let runs = targeter.running().is_some();
            operate(&targeter, |state, survey| {
                if runs && state.role == Role::Server {
                    state.advance(survey, delta);
                }
            });
        }
    }
}

/// All that a targeter remembers.
#[derive(Default)]
pub struct LockState {
    pub role: Role,
    /// The truth, on a server.
    pub marks: Marks,
    /// What scripts see, on every peer. By id.
    pub shown: BTreeMap<u64, Gd<LockMark>>,
    pub cursor: Option<u64>,
    pub favourite: Option<u64>,
    guests: Guests,
    /// Something changed that has no `Change` of its own.
    needs_report: bool,
    /// Whether any mark, and not only a new one, may differ from what scripts see.
    is_stale: bool,
    outbox: Vec<(i32, &'static str, Vec<u8>)>,
    /// A queue, so that signals keep their order when a handler marks again.
    untold: VecDeque<(Change, Option<Gd<LockMark>>)>,
}

/// Runs `work` on a targeter's state, then sends and emits what follows, with no borrow held. None off the tree.
pub fn operate<R>(this: &Targeter, work: impl FnOnce(&mut LockState, &Survey) -> R) -> Option<R> {
    if refused_off_main("LockOnTargeter3D") {
        return None;
    }
    let mut node = this.in_tree()?;
    let role = link::role(&node);
    let peers = if this.peek()?.bind().state.guests.is_empty() {
        PackedInt32Array::new()
    } else {
        link::peers(&node)
    };
    let survey = this.peek()?.bind().survey()?;
    let (outcome, outbox) = {
        let state = &mut node.bind_mut().state;
        state.guests.keep_only(peers.as_slice());
        state.take_role(role);
        let outcome = work(state, &survey);
        state.publish(&survey);
        (outcome, std::mem::take(&mut state.outbox))
    };
    for (peer, method, bytes) in outbox {
        this.get().inspect(|node| link::send(&mut node.clone().upcast::<Node>(), peer, method, bytes));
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

/// Takes a message from the network. One that is dropped gets one warning.
pub fn receive(this: &Targeter, method: &str, message: &Variant) {
    let Some(sender) = this.in_tree().map(|node| link::sender(&node)) else { return };
    let bytes = message.try_to::<PackedByteArray>().ok();
    let bytes = bytes.as_ref().map(PackedByteArray::as_slice);
    let outcome = operate(this, |state, survey| match (method, state.role) {
        (REQUEST, Role::Server) => {
            let request = state.guests.admit(sender, bytes, survey.controlling_peer)?;
            state.submit(request.map(|name| survey.find(&name)), survey);
            Ok(())
        }
        (REPORT, Role::Client(_)) if sender == SERVER => {
            state.mirror(&Report::from_bytes(bytes.ok_or(Refusal::Malformed)?)?, survey);
            Ok(())
        }
        _ => Err(Refusal::WrongSender),
    });
    if let (Some(Err(refusal)), Some(node)) = (outcome, this.peek()) {
        warn(node, format!("dropped a message from peer {sender}: {refusal}"));
    }
}

impl LockState {
    /// Marks belong to one session, and end with it.
    fn take_role(&mut self, role: Role) {
        if std::mem::replace(&mut self.role, role) == role {
            return;
        }
        self.marks.clear(Reason::Cleared);
        self.marks.changes.clear();
        self.guests = Guests::default();
        self.show(&[], Report::default().changes_from(&self.held()));
        if let Role::Client(_) = role {
            self.outbox.push((SERVER, REQUEST, Request::Listen.to_bytes()));
        }
    }

    /// Applies a request, or on a client sends it.
    pub fn submit(&mut self, request: Request<u64>, survey: &Survey) {
        match (self.role, &request) {
            (Role::Stranded, _) | (_, Request::Listen) => {}
            (Role::Client(_), _) => {
                self.outbox.push((SERVER, REQUEST, request.map(|part| survey.name_of(part)).to_bytes()))
            }
            (Role::Server, Request::Mark { subject: Subject::Target(part), .. })
                if survey.foe(*part).err() == Some(Reason::Friendly) =>
            {
                self.marks.changes.push(Change::Rejected(Reason::Friendly));
            }
            (Role::Server, _) => {
                let only = match request {
                    Request::Aim(_) | Request::Mark { subject: Subject::Point(_), .. } => None,
                    Request::Mark { subject: Subject::Target(part), .. } => Some(part),
                    _ => Some(0),
                };
                self.needs_report = true;
                self.is_stale |= matches!(request, Request::Assign { .. });
                survey.consider(only, |situation| self.marks.apply(&request, situation, &survey.rules));
            }
        }
    }

    fn advance(&mut self, survey: &Survey, delta: f64) {
        if self.marks.list().is_empty() {
            return;
        }
        let is_locking = self.marks.list().iter().any(|mark| !mark.is_locked());
        self.needs_report |=
            is_locking && Engine::singleton().get_physics_frames().is_multiple_of(TICKS_BETWEEN_REPORTS);
        self.marks.advance(delta, &survey.rules, survey.observer());
        for lost in self.marks.losses().into_iter().filter(|_| survey.retargets) {
            survey.consider(None, |situation| {
                self.marks.retarget(lost, &survey.ray(), situation, &survey.rules)
            });
        }
        self.is_stale = true;
    }

    /// A mark's id, if it is one of this targeter's.
    pub fn id_of(&self, mark: Option<Gd<LockMark>>) -> Option<u64> {
        let id = mark.as_ref()?.bind().id();
        (self.shown.get(&id) == mark.as_ref()).then_some(id)
    }

    fn held(&self) -> BTreeMap<u64, bool> {
        self.shown.iter().map(|(id, mark)| (*id, mark.bind().progress() >= 1.0)).collect()
    }

    fn mirror(&mut self, report: &Report, survey: &Survey) {
        let states: Vec<_> =
            report.marks.iter().map(|state| state.clone().map(|name| survey.find(&name))).collect();
        self.show(&states, report.changes_from(&self.held()));
    }

    /// Brings the scripts' marks up to date, and queues the signals.
    fn show(&mut self, states: &[MarkState<u64>], changes: Vec<Change>) {
        for state in states {
            self.shown
                .entry(state.id)
                .and_modify(|mark| mark.bind_mut().update(state))
                .or_insert_with(|| LockMark::new(state));
        }
        for change in changes {
            let mark = match change {
                Change::Removed(id, _) => {
                    self.shown.remove(&id).inspect(|mark| mark.clone().bind_mut().unlock())
                }
                Change::Added(id) | Change::Acquired(id) | Change::Lost(id, _) => {
                    self.shown.get(&id).cloned()
                }
                Change::Rejected(_) => None,
            };
            self.untold.push_back((change, mark));
        }
    }

    fn publish(&mut self, survey: &Survey) {
        let changes = std::mem::take(&mut self.marks.changes);
        if self.role != Role::Server {
            // A client's own refusals, such as a switch with nothing to switch to.
            return self.show(&[], changes);
        }
        let is_news = std::mem::take(&mut self.needs_report) || !changes.is_empty();
        let state_of = |mark: &Mark| mark.state(|part| survey.center_of(part));
        let named =
            || self.marks.list().iter().map(|mark| state_of(mark).map(|part| survey.name_of(part))).collect();
        let reports = self.guests.reports(named, &changes, is_news, survey.controlling_peer, survey.shares);
        self.outbox.extend(reports.into_iter().map(|(peer, bytes)| (peer, REPORT, bytes)));
        // After a request only the marks that it touched are looked at, so marking many is not quadratic.
        let all = std::mem::take(&mut self.is_stale);
        let touched =
            self.marks.list().iter().filter(|mark| all || changes.contains(&Change::Added(mark.id)));
        let touched: Vec<_> = touched.map(state_of).collect();
        self.show(&touched, changes);
    }
}
