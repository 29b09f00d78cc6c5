//! Hitboxes and hurtboxes: what they are, where they are, and how they moved in the last step.
//!
//! Nothing here decides a blow. [`Boxes`] has three parts, which a load treats differently: it leaves the
//! `settings`, replaces the `state`, and has the `cache` made again.

mod broad;
mod cache;
mod changes;
mod clip_path;
mod fighters;
mod grip;
mod guard;
mod placing;
mod riders;
mod settings;
mod skeleton;
mod state;
mod store;
mod striking;
mod swings;

pub(crate) use broad::{Allegiance, leaf_of};
pub use cache::ClipSpace;
pub use clip_path::{ClipBase, ClipKeys};
pub use fighters::Fighters;
pub(crate) use grip::Grip;
pub use guard::Guard;
pub use placing::Poses;
pub use settings::{Attachment, HitRules, HurtRules, Setup};
pub use skeleton::Rider;
pub use state::Contact;
pub(crate) use state::State;
pub use store::Boxes;
pub(crate) use store::Placed;
pub use swings::Obstacle;
pub(crate) use swings::{Hold, SwingOwner};
