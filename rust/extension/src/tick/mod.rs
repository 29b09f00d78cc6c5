//! The tick, which runs each system's phase in turn, and the classes by which a game steps, saves and loads it.

mod combat_world;
mod driver;
mod phases;
mod saved_state;

pub use driver::drive_from;
