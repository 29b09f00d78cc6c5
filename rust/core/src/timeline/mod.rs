//! From the clips that a mixer plays to the parts of a step in which a hit window was open.
//!
//! Everything rests on one statement, the [`Stretch`]: *this play of this clip has gone from here to
//! there*. A [`Mixer`] turns what the engine reports after each frame into stretches. A hitbox's
//! [`WindowTracker`] and a cone swing's [`Passage`] read only those, and so never need to know how
//! the clip was played. For an animation tree, a [`TreeFollower`] first picks the clips that count.

mod clip;
mod markers;
mod mixer;
mod passage;
mod play;
mod tracker;
mod tree;

pub use clip::{Clip, Looping};
pub use markers::{MARKER_PREFIX, MarkerError, Window, windows_from_markers};
pub(crate) use markers::{marker_name, marker_spacing, parse_marker};
pub use mixer::{Frame, Mixer, MixerReport};
pub use passage::Passage;
pub use play::{Advance, Reading, Stretch};
pub use tracker::{Span, WindowPhase, WindowSpans, WindowTracker};
pub use tree::{CustomTimeline, Fade, LeafStatus, OneShotStatus, TreeFollower, TreeNode, TreeStatus};
