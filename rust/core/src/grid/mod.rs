//! Skills on a grid of cells: range, sight, areas and the flow from choosing to executing.

mod areas;
mod board;
mod flow;
mod sight;
mod skill;
mod terrain;

pub use board::{Board, Caster, PlaceError, Rules};
pub use flow::{Flow, Selection, WrongState};
pub use sight::sees;
pub use skill::{Area, MAX_AREA, MAX_RANGE, Reason, Skill, SkillError, Wanted};
pub use terrain::{FarCell, Solids, Terrain};

/// Y is up. Cell `c` fills the cube from `c` to `c + 1`.
pub type Cell = glam::IVec3;
