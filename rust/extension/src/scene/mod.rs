//! What every system shares: the state of each world, its nodes' ids, and safe ways to call out.

mod amount;
mod attachments;
mod colliders;
pub mod combatant;
pub mod convert;
mod handle;
pub mod inspector;
mod links;
mod live;
mod names;
mod node_table;
pub mod overlay;
mod rays;
mod report;
pub mod settings;
pub mod shapes;
mod sockets;
mod supports;
mod targets;
mod tell;
pub mod thread;
mod untyped;
mod world;

pub use amount::Amount;
pub use attachments::Attachments;
pub use colliders::update_colliders;
pub use handle::Handle;
pub use links::{Links, OffMain};
pub use live::Live;
pub use names::{Names, names};
pub use node_table::NodeTable;
pub use rays::{
    BodyHit, MAX_BODIES, Rays, physics_has_own_thread, physics_is_readable, refused_outside_physics,
};
pub use report::{complain, report, warn};
pub use sockets::{HitconeSocket, Sockets};
pub use supports::Support;
pub use tell::{as_handler, ask, call_if_present, emit, is_heard, is_in_handler};
pub use untyped::{List, Table};
pub use world::{Home, World, in_editor, scene_tree, set_driver};

pub fn shut_down() {
    world::shut_down();
    names::shut_down();
}
