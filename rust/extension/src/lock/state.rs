//! All that a lock-on targeter remembers: the marks, what scripts see of them, and its peers.

use std::collections::{BTreeMap, VecDeque};

use godot::classes::Engine;
use godot::prelude::*;
use hitcone_core::lock::{
    Change, ClientList, Mark, MarkState, Marks, News, Reason, Refusal, Report, Request, SERVER, Subject,
    Subscription,
};

use super::LockMark;
use super::link::{self, NetworkRole, REPORT, REQUEST};
use super::surroundings::{Scope, Surroundings};

/// Physics ticks between reports while only the progress of a lock changes.
const TICKS_BETWEEN_REPORTS: u64 = 6;

/// Makes a request, from the world as it is when the request's turn comes.
pub type Command = Box<dyn FnOnce(&mut LockState, &Surroundings) -> Option<Request<u64>>>;

pub struct Outgoing {
    pub peer: i32,
    pub method: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct LockState {
    pub role: NetworkRole,
    /// The truth, on a server.
    pub marks: Marks,
    /// What scripts see, on every peer. By id.
    pub shown: BTreeMap<u64, Gd<LockMark>>,
    pub cursor: Option<u64>,
    pub favourite: Option<u64>,
    pub clients: ClientList,
    subscription: Subscription,
    /// True if something changed that has no `Change` of its own.
    needs_report: bool,
    /// True if any mark, and not only a new one, may differ from what scripts see.
    is_stale: bool,
    /// Commands wait here while the physics space cannot be read.
    pub commands: VecDeque<Command>,
    pub outbox: Vec<Outgoing>,
    /// A queue, so that signals keep their order when a handler marks again.
    pub untold: VecDeque<(Change, Option<Gd<LockMark>>)>,
}

impl LockState {
    /// Marks belong to one connection, and end with it.
    pub fn take_role(&mut self, role: NetworkRole) {
        if self.role == role {
            return;
        }
        self.role = role;
        self.marks.clear(Reason::Cleared);
        self.marks.changes.clear();
        self.clients = ClientList::default();
        self.subscription = Subscription::default();
        self.show(&[], Report::default().changes_from(&self.held()));
        self.keep_listening();
    }

    pub fn run_next_command(&mut self, surroundings: &Surroundings) {
        let Some(command) = self.commands.pop_front() else { return };
        let Some(request) = command(self, surroundings) else { return };
        match self.role {
            NetworkRole::Server => self.apply(&request, surroundings),
            NetworkRole::Client(_) => self.tell_server(&request.map(|part| surroundings.name_of(part))),
            NetworkRole::Stranded => {}
        }
    }

    fn apply(&mut self, request: &Request<u64>, surroundings: &Surroundings) {
        let scope = match *request {
            Request::Aim(_) | Request::Mark { subject: Subject::Point(_), .. } => Scope::EveryTarget,
            Request::Mark { subject: Subject::Target(part), .. } => Scope::One(part),
            _ => Scope::NoTarget,
        };
        if let Scope::One(part) = scope
            && surroundings.foe(part).err() == Some(Reason::Friendly)
        {
            return self.marks.changes.push(Change::Rejected(Reason::Friendly));
        }
        self.needs_report = true;
        self.is_stale |= matches!(request, Request::Assign { .. });
        surroundings.consider(scope, |situation| self.marks.apply(request, situation, &surroundings.rules));
    }

    /// Takes a message from the network.
    pub fn receive(
        &mut self,
        sender: i32,
        method: &str,
        bytes: &[u8],
        surroundings: &Surroundings,
    ) -> Result<(), Refusal> {
        match (method, self.role) {
            (REQUEST, NetworkRole::Server) => {
                if let Some(request) =
                    self.clients.receive(sender, bytes, surroundings.audience, link::now())?
                {
                    self.commands.push_back(Box::new(|_, surroundings| {
                        Some(request.map(|name| surroundings.find(&name)))
                    }));
                }
            }
            (REPORT, NetworkRole::Client(_)) if sender == SERVER => {
                let report = Report::from_bytes(bytes)?;
                self.tell_server(&Request::Acknowledge);
                self.show(
                    &with_local_targets(&report.marks, surroundings),
                    report.changes_from(&self.held()),
                );
                self.subscription.receive(report);
            }
            _ => return Err(Refusal::WrongSender),
        }
        Ok(())
    }

    /// One physics tick. A targeter that is paused still keeps in touch with its server.
    pub fn tick(&mut self, surroundings: &Surroundings, delta: f64, is_paused: bool) {
        match self.role {
            NetworkRole::Server if !is_paused => self.advance(surroundings, delta),
            NetworkRole::Client(_) => {
                self.keep_listening();
                // A marked target may be spawned here after the report that names it.
                if self.shown.values().any(|mark| mark.bind().live_position().is_none()) {
                    self.show(&with_local_targets(self.subscription.marks(), surroundings), Vec::new());
                }
            }
            _ => {}
        }
    }

    fn keep_listening(&mut self) {
        if matches!(self.role, NetworkRole::Client(_)) && self.subscription.should_ask(link::now()) {
            self.tell_server(&Request::Listen);
        }
    }

    fn tell_server(&mut self, request: &Request) {
        self.outbox.push(Outgoing { peer: SERVER, method: REQUEST, bytes: request.to_bytes() });
    }

    fn advance(&mut self, surroundings: &Surroundings, delta: f64) {
        if self.marks.list().is_empty() {
            return;
        }
        let is_locking = self.marks.list().iter().any(|mark| !mark.is_locked());
        self.needs_report |=
            is_locking && Engine::singleton().get_physics_frames().is_multiple_of(TICKS_BETWEEN_REPORTS);
        self.marks.advance(delta, &surroundings.rules, surroundings.observer());
        if surroundings.retargets {
            for lost in self.marks.losses() {
                surroundings.consider(Scope::EveryTarget, |situation| {
                    self.marks.retarget(lost, &surroundings.ray(), situation, &surroundings.rules)
                });
            }
        }
        self.is_stale = true;
    }

    /// A mark's id, if it is one of this targeter's.
    pub fn id_of(&self, mark: Option<Gd<LockMark>>) -> Option<u64> {
        let id = mark.as_ref()?.bind().id();
        (self.shown.get(&id) == mark.as_ref()).then_some(id)
    }

    /// Whether each mark that scripts see is locked.
    fn held(&self) -> BTreeMap<u64, bool> {
        self.shown.iter().map(|(id, mark)| (*id, mark.bind().progress() >= 1.0)).collect()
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
            let mut mark = match change {
                Change::Removed(id, _) => self.shown.remove(&id),
                Change::Added(id) | Change::Acquired(id) | Change::Lost(id, _) => {
                    self.shown.get(&id).cloned()
                }
                Change::Rejected(_) => None,
            };
            if let (Change::Removed(..), Some(mark)) = (change, &mut mark) {
                mark.bind_mut().unlock();
            }
            self.untold.push_back((change, mark));
        }
    }

    /// Passes on what has changed: to the clients, and to scripts.
    pub fn publish(&mut self, surroundings: &Surroundings) {
        let changes = std::mem::take(&mut self.marks.changes);
        if self.role != NetworkRole::Server {
            // These are a client's own refusals, such as a switch with nothing to switch to.
            return self.show(&[], changes);
        }
        let news = News { changes: &changes, has_details: std::mem::take(&mut self.needs_report) };
        let state_of = |mark: &Mark| mark.state(|part| surroundings.center_of(part));
        if !self.clients.is_empty() {
            let named = |mark| state_of(mark).map(|part| surroundings.name_of(part));
            let marks = || self.marks.list().iter().map(named).collect();
            for (peer, report) in self.clients.reports(marks, &news, surroundings.audience, link::now()) {
                self.outbox.push(Outgoing { peer, method: REPORT, bytes: report.to_bytes() });
            }
        }
        // After a request only the marks that it touched are looked at, so marking many is not quadratic.
        let all = std::mem::take(&mut self.is_stale);
        let touched =
            self.marks.list().iter().filter(|mark| all || changes.contains(&Change::Added(mark.id)));
        let touched: Vec<_> = touched.map(state_of).collect();
        self.show(&touched, changes);
    }
}

fn with_local_targets(marks: &[MarkState], surroundings: &Surroundings) -> Vec<MarkState<u64>> {
    marks.iter().map(|mark| mark.clone().map(|name| surroundings.find(&name))).collect()
}
