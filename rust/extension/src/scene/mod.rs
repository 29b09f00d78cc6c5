//! What every system shares: the state of each world, combatants, targets and safe ways to call out.

mod amount;
pub mod combatant;
pub mod convert;
mod handle;
pub mod inspector;
mod links;
mod live;
mod names;
pub mod overlay;
mod rays;
mod report;
pub mod settings;
pub mod shapes;
mod target;
mod targets;
mod tell;
pub mod thread;
mod untyped;
mod world;

pub use amount::Amount;
pub use handle::Handle;
pub use links::{Links, OffMain};
pub use live::Live;
pub use names::{Names, names};
pub use rays::{BodyHit, MAX_BODIES, Rays, physics_is_readable, refused_outside_physics};
pub use report::{complain, report, warn};
pub use target::{CombatTarget3D, TargetKind};
pub use targets::TargetView;
pub use tell::{call_if_present, emit};
pub use untyped::{List, Table};
pub use world::{Rank, System, World, in_editor, next_order, scene_tree};

pub fn shut_down() {
    world::shut_down();
    names::shut_down();
}
