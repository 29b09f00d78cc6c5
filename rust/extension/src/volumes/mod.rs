//! Hitboxes, hurtboxes, their world and its queries.

mod bodies;
mod combat_rig;
mod debug_view;
mod events;
mod fitting;
mod gather;
mod hit;
mod hitbox;
mod hurtbox;
mod mount;
mod query;
mod registry;
mod shared;
mod skeleton_poses;
mod system;
mod world_node;

pub use debug_view::{HURT_COLOR, IDLE_COLOR, LIVE_COLOR, OFF_COLOR};
pub use fitting::missing_hurtboxes;
pub use hitbox::CombatHitbox3D;
pub use hurtbox::CombatHurtbox3D;
