//! The server's side of one targeter's traffic: whom it hears, and whom it tells.

use std::collections::BTreeMap;

use godot::classes::Engine;
use godot::obj::Singleton;
use hitcone_core::lock::{Change, MarkState, RateLimit, Refusal, Report, Request};

use super::link::SERVER;

/// Physics ticks between reports while only the progress of a lock changes.
pub const TICKS_BETWEEN_REPORTS: u64 = 6;

#[derive(Default)]
struct Guest {
    rate: RateLimit,
    listens: bool,
    /// Whether it holds the marks, and so needs only what changed.
    is_told: bool,
}

#[derive(Default)]
pub struct Guests(BTreeMap<i32, Guest>);

impl Guests {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keep_only(&mut self, connected: &[i32]) {
        self.0.retain(|peer, _| connected.contains(peer));
    }

    /// Checks a message's rate, size, form and sender. What it claims is checked when it is applied.
    pub fn admit(
        &mut self,
        sender: i32,
        bytes: Option<&[u8]>,
        controlling_peer: i32,
    ) -> Result<Request, Refusal> {
        if sender <= SERVER {
            return Err(Refusal::WrongSender);
        }
        let (guest, engine) = (self.0.entry(sender).or_default(), Engine::singleton());
        guest
            .rate
            .admit(engine.get_physics_frames() as f64 / f64::from(engine.get_physics_ticks_per_second()))?;
        match Request::from_bytes(bytes.ok_or(Refusal::Malformed)?)? {
            Request::Listen => {
                (guest.listens, guest.is_told) = (true, false);
                Ok(Request::Listen)
            }
            _ if sender != controlling_peer => Err(Refusal::WrongSender),
            request => Ok(request),
        }
    }

    /// The report for each peer that is owed one. `is_news` says whether the marks differ from the last report.
    pub fn reports(
        &mut self,
        marks: impl Fn() -> Vec<MarkState>,
        changes: &[Change],
        is_news: bool,
        controlling_peer: i32,
        shares: bool,
    ) -> Vec<(i32, Vec<u8>)> {
        let marks = std::cell::LazyCell::new(marks);
        let mut reports = Vec::new();
        for (&peer, guest) in self.0.iter_mut().filter(|(_, guest)| guest.listens) {
            let may_know = shares || peer == controlling_peer;
            let was_told = std::mem::replace(&mut guest.is_told, may_know);
            let report = match (may_know, was_told) {
                (false, false) => continue,
                (true, true) if !is_news => continue,
                (false, true) => Report::default(),
                (true, _) => {
                    let concerns =
                        |change: &&Change| peer == controlling_peer || !matches!(change, Change::Rejected(_));
                    Report {
                        marks: marks.clone(),
                        changes: changes.iter().filter(concerns).copied().collect(),
                    }
                }
            };
            reports.push((peer, report.to_bytes()));
        }
        reports
    }
}
