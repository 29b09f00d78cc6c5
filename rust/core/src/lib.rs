//! The rules of Hitcone, with no engine attached.
//!
//! Units are metres and seconds, with Y up. Results depend only on the inputs and their order.
//! Trigonometry goes through `libm`, because the system's library picks its routines by processor.

pub mod authoring;
pub mod cone;
pub mod grid;
pub mod lock;

pub mod reach;
pub mod timeline;
pub mod volumes;

pub use glam;

/// Equal teams are allies, but team 0 is nobody's ally.
#[inline]
pub fn are_allies(team: i64, other: i64) -> bool {
    team != 0 && team == other
}
