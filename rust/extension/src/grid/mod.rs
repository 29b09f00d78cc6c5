//! Grid skill targeting.

mod casting;
mod highlights;
mod skill;
mod targeter;

pub use highlights::GridHighlights3D;
pub use targeter::GridTargeter;

use godot::prelude::*;
use hitcone_core::grid::Cell;

fn to_cell(cell: Vector3i) -> Cell {
    Cell::new(cell.x, cell.y, cell.z)
}

fn from_cell(cell: Cell) -> Vector3i {
    Vector3i::new(cell.x, cell.y, cell.z)
}

fn from_cells(cells: &[Cell]) -> Array<Vector3i> {
    cells.iter().copied().map(from_cell).collect()
}
