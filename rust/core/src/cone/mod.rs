//! The weapon cone: its test, the choice of targets, swing timing and the weapon table.

mod field;
mod grips;
mod outline;
mod selection;
mod shape;
mod swing;
pub mod weapons;

pub use field::TargetField;
pub use selection::{Body, ITEM_RADIUS, Sighting, Technique, bounce_targets, nearest_first};
pub use shape::{Aim, AimedCone, Cone, Miss, pitch_towards, yaw_towards};
pub use swing::{Strike, Swing};
