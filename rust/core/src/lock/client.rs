//! A client's side of one targeter's traffic.
//!
//! The client's targeter may come before the server's, and a message to a node that is not there is lost.
//! So the client says that it listens until a report answers.

use super::{MarkState, Report};

/// Seconds before the first repeat. Each wait is twice the last, since every miss is an error in the
/// server's log.
const FIRST_WAIT: f64 = 0.25;
const LONGEST_WAIT: f64 = 16.0;

#[derive(Clone)]
pub struct Subscription {
    /// The marks of the last report, or None until one has come.
    marks: Option<Vec<MarkState>>,
    /// When to say again that this client listens, in seconds.
    repeat_at: f64,
    wait: f64,
}

impl Default for Subscription {
    fn default() -> Self {
        Self { marks: None, repeat_at: f64::NEG_INFINITY, wait: FIRST_WAIT }
    }
}

impl Subscription {
    /// Whether to send `Request::Listen` now. It takes for granted that the caller then does.
    pub fn should_ask(&mut self, now: f64) -> bool {
        if self.marks.is_some() || now < self.repeat_at {
            return false;
        }
        self.repeat_at = now + self.wait;
        self.wait = (self.wait * 2.0).min(LONGEST_WAIT);
        true
    }

    /// The caller must answer each report with `Request::Acknowledge`.
    pub fn receive(&mut self, report: Report) {
        self.marks = Some(report.marks);
    }

    /// The marks as the server named them. A target that this client lacks may yet come.
    pub fn marks(&self) -> &[MarkState] {
        self.marks.as_deref().unwrap_or_default()
    }
}
