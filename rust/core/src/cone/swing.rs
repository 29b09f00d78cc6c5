//! When one attack step strikes, and whom.

/// Summed tick lengths fall a hair short of the fraction they should reach.
const ROUNDING: f64 = 1e-9;

/// When a swing is dangerous, in fractions of its length.
#[derive(Clone, Debug, PartialEq)]
pub enum Strike {
    /// Once on crossing each of these fractions, which are in order. Each strike starts afresh, so it
    /// may take the same targets as the one before.
    Frames(Vec<f64>),
    /// From the first fraction up to, but not including, the second.
    Window(f64, f64),
}

/// One attack step in progress.
#[derive(Clone, Debug)]
pub struct Swing {
    strike: Strike,
    max_targets: usize,
    progress: f64,
    /// How many scans have been asked for.
    scans: usize,
    /// True from a move until the scan that an open window owes for it.
    has_moved: bool,
    /// The combatants taken by the current strike.
    struck: Vec<u64>,
}

impl Swing {
    pub fn new(strike: Strike, max_targets: usize) -> Self {
        Self { strike, max_targets, progress: 0.0, scans: 0, has_moved: false, struck: Vec::new() }
    }

    /// The fraction of the swing that has passed.
    pub fn progress(&self) -> f64 {
        self.progress
    }

    pub fn has_window(&self) -> bool {
        matches!(self.strike, Strike::Window(..))
    }

    /// Moves on to `progress`. Call [`Self::next_scan`] afterwards until it returns false.
    pub fn advance_to(&mut self, progress: f64) {
        self.progress = progress.clamp(self.progress, 1.0);
        self.has_moved = true;
    }

    /// Whether to scan the cone now. One move may cross several frames, and one that jumps a whole
    /// window scans once.
    pub fn next_scan(&mut self) -> bool {
        let is_due = match &self.strike {
            Strike::Frames(frames) => frames.get(self.scans).is_some_and(|frame| self.reached(*frame)),
            Strike::Window(open, close) => {
                self.has_moved && self.reached(*open) && (self.scans == 0 || !self.reached(*close))
            }
        };
        self.has_moved = false;
        if !is_due {
            return false;
        }
        self.scans += 1;
        if !self.has_window() {
            self.struck.clear();
        }
        self.struck.len() < self.max_targets
    }

    /// Spends one of the swing's targets on `combatant`, unless it has been struck or none is left.
    pub fn claim(&mut self, combatant: u64) -> bool {
        let fresh = self.struck.len() < self.max_targets && !self.struck.contains(&combatant);
        if fresh {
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
