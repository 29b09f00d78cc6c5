//! Hitboxes, hurtboxes, projectiles, their step and their queries.

mod bodies;
mod carrier;
mod combat_rig;
mod debug_labels;
mod debug_view;
mod events;
mod explain;
mod fitting;
mod gather;
mod hit;
mod hitbox;
mod hurtbox;
mod identity;
mod mount;
mod pools;
mod projectiles;
mod query;
mod registry;
mod rigs;
mod saved;
mod shared;
mod shot_events;
mod shot_mesh;
mod skeleton_poses;
mod skeleton_update;
mod step;
mod trail;
mod wall_survey;
mod walls;
mod workers;

pub use debug_view::{
    GUARD_COLOR, HURT_COLOR, IDLE_COLOR, IMMUNE_COLOR, LIVE_COLOR, OFF_COLOR, guard_outline, ribbon,
};
pub use fitting::missing_hurtboxes;
pub use gather::read_poses_only;
pub use hit::CombatHit;
pub use hitbox::CombatHitbox3D;
pub use hurtbox::CombatHurtbox3D;
pub use pools::draw_shots;
pub use projectiles::CombatProjectiles3D;
pub use saved::{SavedBoxes, finish_load, prepare_load, save};
pub use skeleton_update::update_skeletons;
pub use step::{BoxStepper, meets_walls, prune, start_fresh_hitboxes, step};
pub use trail::forget_trails;
