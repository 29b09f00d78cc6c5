//! The rules of Hitcone, with no engine attached.
//!
//! A [`Simulation`] is the whole combat state of one world, and a [`Tick`] moves it on.
//!
//! Units are metres and seconds, with Y up. Results depend only on the inputs and their order.
//! Trigonometry goes through `libm`, because the system's library picks its routines by processor.

pub mod authoring;
pub mod boxes;
pub mod combatants;
pub mod cone;
mod defences;
pub mod explain;
pub mod geometry;
pub mod grid;
mod hash;
mod history;
mod ids;
mod ledger;
pub mod lineage;
pub mod lock;
pub mod projectiles;
pub mod queries;
pub mod reach;
mod roster;
mod rules;
mod scene;
pub mod server;
mod simulation;
mod step;
mod strikes;
mod tick;
pub mod timeline;
mod tracks;
pub mod walls;
pub mod windows;

use std::hash::Hash;

pub use defences::{Outcome, RaisedGuard};
pub use glam;

/// A list that is nearly always short, and then needs no allocation.
pub type Few<T> = smallvec::SmallVec<[T; 2]>;
pub use ids::{BoxId, CarrierId, PoolId};
pub use roster::Roster;
pub use rules::Verdict;
use rustc_hash::FxHashMap;
pub use scene::{Event, Game, Hit, Scene, Striker, Surface};
pub use simulation::{SavedState, Simulation, Systems};
pub use step::{Step, Tolerances};
pub use strikes::InstantBlow;
pub use tick::{Tick, advance_cone_swing};
pub use tracks::Tracks;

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

/// A key that sorts as a fraction or a distance does. A zero may have a sign, whose bit would sort it last.
#[inline]
pub fn sort_key(amount: f32) -> u32 {
    amount.abs().to_bits()
}
