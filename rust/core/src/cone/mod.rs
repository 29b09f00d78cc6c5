//! The weapon cone: its test, the choice of targets, swing timing and the weapon table.

mod field;
mod grips;
mod outline;
mod reticles;
mod selection;
mod shape;
mod shot;
mod swing;
pub mod weapons;

pub use field::TargetField;
pub use reticles::{ReticleCounts, reticle_places};
pub use selection::{Body, ITEM_RADIUS, Sighting, Technique, bounce_targets, nearest_first};
pub use shape::{Aim, AimedCone, Cone, Miss, pitch_towards, yaw_towards};
pub use shot::{Shot, knockback};
pub use swing::{Strike, Swing};
