//! When one attack step strikes, and whom.

use crate::combatants::CombatantId;
use crate::hash::StateHasher;

/// Summed tick lengths fall a hair short of the fraction they should reach.
const ROUNDING: f64 = 1e-9;

/// When a swing is dangerous, in fractions of its length.
#[derive(Clone, Debug, PartialEq)]
pub enum StrikeTiming {
    /// Once on crossing each of these fractions, which are in order. Each strike starts afresh, so it
    /// may take the same targets as the one before.
    Moments(Vec<f64>),
    /// From the first fraction up to, but not including, the second.
    Window(f64, f64),
}

/// One attack step in progress.
#[derive(Clone, Debug)]
pub struct Swing {
    timing: StrikeTiming,
    max_targets: usize,
    progress: f64,
    /// How many scans have been asked for.
    scans: usize,
    /// True from a move until the scan that an open window owes for it.
    has_moved: bool,
    /// The combatants taken by the current strike.
    struck: Vec<CombatantId>,
}

impl Swing {
    pub fn new(timing: StrikeTiming, max_targets: usize) -> Self {
        Self { timing, max_targets, progress: 0.0, scans: 0, has_moved: false, struck: Vec::new() }
    }

    /// The fraction of the swing that has passed.
    pub fn progress(&self) -> f64 {
        self.progress
    }

    pub fn has_window(&self) -> bool {
        matches!(self.timing, StrikeTiming::Window(..))
    }

    /// Moves on to `progress`. Call [`Self::next_scan`] afterwards until it returns false.
    pub fn advance_to(&mut self, progress: f64) {
        self.progress = progress.clamp(self.progress, 1.0);
        self.has_moved = true;
    }

    /// Whether to scan the cone now. One move may cross several moments, and one that jumps a whole
    /// window scans once.
    pub fn next_scan(&mut self) -> bool {
        let is_due = match &self.timing {
            StrikeTiming::Moments(moments) => {
                moments.get(self.scans).is_some_and(|moment| self.reached(*moment))
            }
            StrikeTiming::Window(open, close) => {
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
    pub fn claim(&mut self, combatant: CombatantId) -> bool {
        let fresh = self.struck.len() < self.max_targets && !self.struck.contains(&combatant);
        if fresh {
            self.struck.push(combatant);
        }
        fresh
    }

    /// Gives back the target that was spent on a combatant whom no hit reached.
    pub fn release(&mut self, combatant: CombatantId) {
        self.struck.retain(|struck| *struck != combatant);
    }

    pub fn is_over(&self) -> bool {
        self.reached(1.0)
    }

    /// The combatant may be struck again, as a new target.
    pub(crate) fn forget(&mut self, combatant: CombatantId) {
        for struck in self.struck.iter_mut().filter(|struck| **struck == combatant) {
            *struck = CombatantId::default();
        }
    }

    /// For a swing that moves to another world, where these ids mean nothing.
    pub(super) fn forget_struck(&mut self) {
        self.struck.fill(CombatantId::default());
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        match &self.timing {
            StrikeTiming::Moments(moments) => moments.iter().for_each(|moment| hasher.float(*moment)),
            StrikeTiming::Window(open, close) => {
                [*open, *close].into_iter().for_each(|edge| hasher.float(edge))
            }
        }
        hasher.count(self.max_targets);
        hasher.float(self.progress);
        hasher.count(self.scans);
        hasher.count(self.struck.len());
        for combatant in &self.struck {
            hasher.id(*combatant);
        }
    }

    fn reached(&self, fraction: f64) -> bool {
        self.progress + ROUNDING >= fraction
    }
}
