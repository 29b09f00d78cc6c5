//! Hitboxes, hurtboxes, their world and its queries.

mod bodies;
mod debug_view;
mod events;
mod gather;
mod hit;
mod hitbox;
mod hurtbox;
mod mount;
mod posture;
mod query;
mod registry;
mod rig;
mod shared;
mod system;
mod world_node;

pub use hitbox::CombatHitbox3D;
pub use hurtbox::CombatHurtbox3D;
