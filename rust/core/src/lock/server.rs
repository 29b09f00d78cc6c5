//! The server's side of one targeter's traffic: whom it hears, and whom it tells.
//!
//! Godot logs errors on a peer that gets a message for a node that it lacks. So a client is told nothing
//! until it has spoken, it acknowledges each report, and one that stops doing so is left in peace.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::{Change, MarkState, RateLimit, Refusal, Report, Request};

/// The server's peer id.
pub const SERVER: i32 = 1;
/// With this many reports on their way to a client, one that holds only the progress of locks waits.
const REPORTS_IN_FLIGHT: u32 = 3;
/// Seconds without an acknowledgement after which a client gets no report at all, until it speaks again.
const SILENCE_SECONDS: f64 = 2.0;

#[derive(Clone, Default)]
struct Client {
    rate: RateLimit,
    /// True once it has sent a well-formed message, which shows that it has the targeter.
    listens: bool,
    /// True if it waits for an answer, even one with no marks in it.
    has_asked: bool,
    /// True if its last report came from a targeter that has since been replaced, and held marks.
    holds_old_marks: bool,
    /// True if its last report held any mark.
    holds_marks: bool,
    /// Whether it was entitled to the marks at its last report.
    was_entitled: bool,
    /// True if the marks have changed since its last report.
    is_behind: bool,
    unacknowledged: u32,
    /// When the wait for its next acknowledgement began, in seconds.
    waited_since: f64,
}

/// Who is entitled to a targeter's marks.
#[derive(Clone, Copy)]
pub struct Audience {
    /// The one peer whose requests are obeyed.
    pub controlling_peer: i32,
    /// Whether the other peers see the marks too.
    pub shares: bool,
}

/// What has happened to a targeter's marks since it last made reports.
pub struct News<'a> {
    pub changes: &'a [Change],
    /// True if something changed that has no `Change` of its own, such as the progress of a lock.
    pub has_details: bool,
}

/// The clients of one targeter, by peer id.
#[derive(Clone, Default)]
pub struct ClientList(BTreeMap<i32, Client>);

impl ClientList {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keep_only(&mut self, connected: &[i32]) {
        self.0.retain(|peer, _| connected.contains(peer));
    }

    /// Call it when the targeter leaves the tree. The acknowledgements that are on their way will find no node.
    pub fn stop_waiting(&mut self) {
        for client in self.0.values_mut() {
            client.unacknowledged = 0;
        }
    }

    /// The list for a new targeter that takes this one's place. Its clients will not know to speak again.
    pub fn for_successor(&self) -> Self {
        let mut list = self.clone();
        list.stop_waiting();
        for client in list.0.values_mut() {
            client.holds_old_marks = client.holds_marks;
        }
        list
    }

    /// Checks a message's rate, size, form and sender, and gives the request if it asks to change the marks.
    /// What it claims is checked when it is applied.
    pub fn receive(
        &mut self,
        sender: i32,
        bytes: &[u8],
        audience: Audience,
        now: f64,
    ) -> Result<Option<Request>, Refusal> {
        if sender <= SERVER {
            return Err(Refusal::WrongSender);
        }
        let client = self.0.entry(sender).or_default();
        let request = Request::from_bytes(bytes);
        // The server's own reports call for these, so they are not held against the client's rate.
        if request == Ok(Request::Acknowledge) && client.unacknowledged > 0 {
            client.unacknowledged -= 1;
            client.waited_since = now;
            return Ok(None);
        }
        client.rate.admit(now)?;
        let request = request?;
        if request == Request::Listen || !client.listens || client.is_silent(now) {
            client.listens = true;
            client.has_asked = true;
            client.unacknowledged = 0;
        }
        match request {
            Request::Listen | Request::Acknowledge => Ok(None),
            _ if sender != audience.controlling_peer => Err(Refusal::WrongSender),
            request => Ok(Some(request)),
        }
    }

    /// The reports to send now, each with its peer. `marks` is called only if one of them needs it.
    pub fn reports(
        &mut self,
        marks: impl FnOnce() -> Vec<MarkState>,
        news: &News,
        audience: Audience,
        now: f64,
    ) -> Vec<(i32, Report)> {
        let marks = LazyCell::new(marks);
        let mut reports = Vec::new();
        for (&peer, client) in &mut self.0 {
            let is_in_control = peer == audience.controlling_peer;
            let is_entitled = is_in_control || audience.shares;
            client.is_behind |= news.has_details || !news.changes.is_empty();
            if !client.listens || client.is_silent(now) {
                continue;
            }
            // The new targeter numbers its marks afresh, so the old ones must go before any of those comes.
            if std::mem::take(&mut client.holds_old_marks) {
                reports.push((peer, client.count(Report::default(), now)));
            }
            let is_urgent = !news.changes.is_empty() || client.unacknowledged < REPORTS_IN_FLIGHT;
            let has_news = is_entitled && client.is_behind && is_urgent;
            if !(has_news || client.has_asked || is_entitled != client.was_entitled) {
                continue;
            }
            let mut report = Report::default();
            if is_entitled {
                report.marks.clone_from(&marks);
                report.changes = news.changes.to_vec();
                report.changes.retain(|change| is_in_control || !matches!(change, Change::Rejected(_)));
            }
            client.has_asked = false;
            client.is_behind = false;
            client.was_entitled = is_entitled;
            reports.push((peer, client.count(report, now)));
        }
        reports
    }
}

impl Client {
    fn is_silent(&self, now: f64) -> bool {
        self.unacknowledged > 0 && now - self.waited_since > SILENCE_SECONDS
    }

    /// Notes that this report is being sent.
    fn count(&mut self, report: Report, now: f64) -> Report {
        if self.unacknowledged == 0 {
            self.waited_since = now;
        }
        self.unacknowledged += 1;
        self.holds_marks = !report.marks.is_empty();
        report
    }
}
