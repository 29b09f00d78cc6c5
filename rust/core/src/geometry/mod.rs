//! Shapes, the motion between two poses, and the first touch of two moving shapes.
//!
//! Nothing here knows of hitboxes or combatants. [`Sweeper`] is the narrow phase. The broad phase's
//! parts are an [`Envelope`] around each moving shape, and a [`Tree`] of bounding boxes.

mod bounds;
mod distance;
mod motion;
mod pose;
mod quad;
mod shape;
mod sweep;
mod tree;

pub(crate) use bounds::{Aabb, Envelope, largest_scale};
pub use motion::Motion;
pub use pose::PoseError;
pub(crate) use quad::{AabbFilter, LANES, OverlapFilter, Quad};
pub(crate) use shape::corners_of;
pub use shape::{MAX_HULL_POINTS, Shape, ShapeError};
pub use sweep::{Sweeper, TOUCH_DISTANCE, Touch};
pub(crate) use tree::Tree;
