//! From the positions of playing clips to the parts of a step in which a hit window was open.

mod cursor;
mod passage;
mod tracker;
mod windows;

pub use cursor::{Cursor, Looping, Reading, Stretch};
pub use passage::Passage;
pub use tracker::{Exposure, Span, WindowTracker};
pub use windows::{MARKER_PREFIX, MarkerError, Window, windows_from_markers};
pub(crate) use windows::{marker_name, marker_spacing, parse_marker};
