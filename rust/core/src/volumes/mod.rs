//! Hitboxes and hurtboxes, swept along the arc between one step's pose and the next.
//!
//! A step goes in rounds, so that the caller reads only what can matter:
//! 1. [`Volumes::begin_step`], then each hitbox's pose and window, and each rig's poses or anchor.
//! 2. [`Volumes::find_near`], then the poses of the rigs that it asks for, and any walls.
//! 3. [`Volumes::finish_step`], which gives the events.

mod boxes;
mod broad;
mod contacts;
mod diagnose;
mod history;
mod ledger;
mod query;
mod store;

pub use boxes::{HitRules, HitboxId, HurtRules, HurtboxId, RigId, Setup, VolumeId};
pub use contacts::{Event, Phase};
pub use diagnose::Verdict;
pub use ledger::Receipt;
pub use query::{Found, Probe, Search};
pub use store::Volumes;
