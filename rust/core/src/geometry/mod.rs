//! Shapes, the path between two poses, and the first touch of two moving shapes.
//!
//! Nothing here knows of hitboxes or combatants. [`Sweeper`] is the narrow phase. The broad phase's
//! parts are an [`Envelope`] around each moving shape, and a [`Tree`] of bounding boxes.

mod bounds;
mod distance;
mod flat;
mod lanes;
mod motion;
mod outline;
mod path;
mod pose;
mod quad;
mod shape;
mod skyline;
mod sweep;
mod tree;

pub(crate) use bounds::{Aabb, Envelope, largest_scale};
pub(crate) use lanes::{FourPoints, FourPoses};
pub use motion::Motion;
pub use path::{Carriage, Path};
pub use pose::PoseError;
pub(crate) use quad::{AabbFilter, LANES, OverlapFilter, Quad, SegmentFilter, for_each_lane};
pub use shape::{MAX_HULL_POINTS, Shape, ShapeError};
pub(crate) use shape::{corners_of, nearest_on_segment};
pub(crate) use skyline::Skyline;
pub use sweep::{Impact, Sweeper, TOUCH_DISTANCE, Touch};
pub(crate) use tree::Tree;
