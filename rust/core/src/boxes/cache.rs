//! What the boxes work out from their settings, their state and the last step. A load has it made again.

use glam::Affine3;
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SecondaryMap;

use super::broad::{BroadPhase, Slot};
use super::clip_path::ClipKeys;
use super::fighters::Fighters;
use super::riders::Skeletons;
use crate::geometry::{Envelope, Path};
use crate::ids::BoxId;
use crate::timeline::Span;

/// A box's move in the last step, which ended at its placement's pose.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stride {
    /// World space.
    pub from: Affine3,
    pub envelope: Envelope,
    /// False if it had no start or teleported, so that there was nothing to sweep.
    pub is_swept: bool,
    /// True if it goes its carrier's way. One with nothing to sweep does if that is steady, as on a train.
    pub rides: bool,
}

/// Where a box's last move is kept.
#[derive(Clone, Copy)]
pub(crate) enum Way {
    Own(Stride),
    /// The number of a skeleton, and the box's place among its riders.
    InSkeleton {
        skeleton: u64,
        rider: usize,
    },
}

impl Default for Way {
    fn default() -> Self {
        Self::Own(Stride::default())
    }
}

/// A box's part in the last step.
#[derive(Clone, Default)]
pub(crate) struct Travel {
    pub way: Way,
    /// True while it is in the list of single boxes.
    pub is_listed: bool,
    /// True if it takes part in the step. A handler that switches it off, or makes it jump, ends that.
    pub takes_part: bool,
    /// True while it is in the list of boxes that no step has seen where they are.
    pub is_fresh: bool,
    /// A hurtbox's, while it is in the world.
    pub slot: Option<Slot>,
}

/// What the keys of a clip are fixed to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClipSpace {
    Carrier,
    /// The clip moves the hitbox's carrier too.
    World,
}

/// What a hitbox has of the last step beyond its travel.
#[derive(Clone, Default)]
pub(crate) struct Sweep {
    /// When it could strike, as far as no obstacle has stopped it.
    pub spans: Vec<Span>,
    /// Its way, if it followed its clip.
    pub clip_path: Option<(Path, ClipSpace)>,
    /// Seconds that its own move on its carrier took.
    pub seconds: f64,
    /// True if it has no window, and was switched on since the step before.
    pub is_first: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Cache {
    pub travels: SecondaryMap<BoxId, Travel>,
    /// Every box that has its own way, and some that no longer do. The maps keep a gap for each box that they ever had
    /// at once, so a pass over them would stay slow after a large battle.
    pub singles: Vec<BoxId>,
    pub sweeps: FxHashMap<BoxId, Sweep>,
    /// The hitboxes that could strike in some part of the last step.
    pub live: Vec<BoxId>,
    pub broad: BroadPhase,
    pub skeletons: Skeletons,
    /// True from a load or a shift until the broad phase has been told of the new poses.
    pub is_broad_phase_stale: bool,
    pub fighters: Fighters,
    /// Boxes that no step has seen where they are now.
    pub fresh: Vec<BoxId>,
    /// Hitboxes that have moved in a drawn frame since the last step.
    pub drawn: FxHashSet<BoxId>,
    /// Memory for following clips.
    pub spares: (ClipKeys, Vec<Path>),
}

impl Cache {
    /// For a box that has come to have its own way.
    pub fn list(&mut self, id: BoxId) {
        if std::mem::replace(&mut self.travels[id].is_listed, true) {
            return;
        }
        // A world that is never stepped never drops the removed ones.
        if self.singles.len() > 2 * self.travels.len() {
            self.singles.retain(|id| self.travels.contains_key(*id));
        }
        self.singles.push(id);
    }
}
