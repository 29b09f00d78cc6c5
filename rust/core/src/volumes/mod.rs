//! Hitboxes and hurtboxes, swept along their paths between one step's pose and the next.
//!
//! A step has six parts, between which the caller reads its scene:
//! 1. [`crate::Simulation::begin_boxes`] closes the frames that the mixers have reported.
//! 2. [`Volumes::set_carrier_pose`] and then [`Volumes::set_pose`] say where things are.
//! 3. [`Volumes::follow_clips`] puts windowed hitboxes on their clips' paths.
//! 4. [`crate::Simulation::meet_obstacles`] cuts the sweeps short at walls and clashes.
//! 5. [`crate::Simulation::finish_boxes`] gives the events.
//! 6. [`crate::Simulation::fly_projectiles`] moves the projectiles, and gives theirs.

mod broad;
mod carriers;
mod clashes;
mod clip_path;
mod contacts;
mod defences;
mod fighters;
mod flight;
mod guard;
mod history;
mod hitbox;
mod ledger;
mod obstacles;
mod pairs;
mod pauses;
mod projectiles;
mod query;
mod resets;
mod saved;
mod settings;
mod step;
mod store;
mod touches;
mod verdict;
mod volume;
mod wall_map;
mod walls;

pub use carriers::{CarrierId, Carriers};
pub use clip_path::{ClipBase, ClipKeys, ClipSpace};
pub use defences::Defences;
pub(crate) use defences::SavedDefences;
pub use fighters::Fighters;
pub use flight::{Flights, ShotAtWall, ShotEvent, ShotEventKind};
pub use guard::Guard;
pub use hitbox::Obstacle;
pub use ledger::Receipt;
pub use obstacles::{Block, WallProbe};
pub use projectiles::{FireError, Pool, PoolId, PoolRules, Projectile, Projectiles};
pub use query::{Found, Probe, Search};
pub(crate) use saved::SavedVolumes;
pub use settings::{
    DefenceWindow, HitRules, HitWindow, HitboxId, HurtRules, HurtboxId, ListedWindows, Setup, VolumeId,
    WindowOwner,
};
pub use store::Volumes;
pub use touches::{Event, EventKind};
pub use verdict::Verdict;
pub use wall_map::{Capsule, WallForm, WallMap};
pub use walls::{WallContact, WallQuery, WallSweep};
