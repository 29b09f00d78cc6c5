//! When one attack step strikes, and whom.

/// Summed tick lengths fall a hair short of the fraction they should reach.
const ROUNDING: f64 = 1e-9;

/// When a swing is dangerous, in fractions of its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strike {
    /// Once, on crossing this fraction.
    Frame(f64),
    /// From the first fraction up to, but not including, the second.
    Window(f64, f64),
}

/// One attack step in progress.
#[derive(Clone, Debug)]
pub struct Swing {
    strike: Strike,
    progress: f64,
    opened: bool,
    budget: usize,
    struck: Vec<u64>,
}

impl Swing {
    pub fn new(strike: Strike, max_targets: usize) -> Self {
        Self { strike, progress: 0.0, opened: false, budget: max_targets, struck: Vec::new() }
    }

    /// The fraction of the swing that has passed.
    pub fn progress(&self) -> f64 {
        self.progress
    }

    /// Moves on to `progress` and says whether to scan the cone now. A move that jumps the whole
    /// window scans once.
    pub fn advance_to(&mut self, progress: f64) -> bool {
        self.progress = progress.clamp(self.progress, 1.0);
        let (open, close) = match self.strike {
            Strike::Frame(at) => (at, at),
            Strike::Window(open, close) => (open, close),
        };
        if !self.reached(open) {
            return false;
        }
        let just_opened = !std::mem::replace(&mut self.opened, true);
        self.budget > 0 && (just_opened || !self.reached(close))
    }

    /// Spends one of the swing's targets on `combatant`, unless it has been struck or none is left.
    pub fn claim(&mut self, combatant: u64) -> bool {
        let fresh = self.budget > 0 && !self.struck.contains(&combatant);
        if fresh {
            self.budget -= 1;
            self.struck.push(combatant);
        }
        fresh
    }

    pub fn is_over(&self) -> bool {
        self.reached(1.0)
    }

    fn reached(&self, fraction: f64) -> bool {
        self.progress + ROUNDING >= fraction
    }
}
