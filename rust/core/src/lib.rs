//! The rules of Hitcone, with no engine attached.
//!
//! A [`Simulation`] is the whole combat state of one world.
//!
//! Units are metres and seconds, with Y up. Results depend only on the inputs and their order.
//! Trigonometry goes through `libm`, because the system's library picks its routines by processor.

pub mod authoring;
pub mod combatants;
pub mod cone;
pub mod geometry;
pub mod grid;
mod hash;
pub mod lock;
pub mod reach;
mod roster;
mod simulation;
pub mod timeline;
pub mod volumes;
mod workers;

use std::hash::Hash;

pub use glam;
pub use roster::Roster;
use rustc_hash::FxHashMap;
pub use simulation::{SavedState, Scene, Simulation, StepEvent, Systems};
pub use workers::{OneThread, Workers};

/// Summed tick lengths fall a hair short of the time they should reach.
const TICK_ROUNDING: f64 = 1e-6;

/// Drops a full map's dead entries, and leaves room for as many again, so that pruning costs a constant for each insert.
#[inline]
pub fn make_room<K: Eq + Hash, V>(map: &mut FxHashMap<K, V>, mut is_live: impl FnMut(&K, &V) -> bool) {
    if map.len() == map.capacity() {
        map.retain(|key, value| is_live(key, value));
        map.reserve(map.len());
    }
}
