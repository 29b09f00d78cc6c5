//! The cells that a skill affects.

use glam::IVec3;

use super::{Area, Board, Cell, FarCell, Rules, Skill, Solids};

/// The longer level gap from one cell to the other, as a unit step. X wins a tie.
fn heading(source: Cell, target: Cell) -> IVec3 {
    let gap = target - source;
    gap.signum() * if gap.x.abs() >= gap.z.abs() { IVec3::X } else { IVec3::Z }
}

impl<S> Board<S> {
    /// Solid cells but the target are left out, and one ends a line unless the skill ignores cover. A circle
    /// reaches other levels only where a unit is, or could be.
    pub fn affected_cells(&self, source: Cell, target: Cell, skill: &Skill, rules: &Rules) -> Vec<Cell> {
        if FarCell::check(source).and(FarCell::check(target)).is_err() {
            return Vec::new();
        }
        let (ahead, is_open) = (heading(source, target), |cell: &Cell| !self.terrain.is_solid(*cell));
        let (aside, rows) = (IVec3::new(ahead.z.abs(), 0, ahead.x.abs()), 1..=skill.area_size);
        match skill.area {
            Area::Single => vec![target],
            Area::Circle => {
                let is_usable = |cell: Cell| {
                    (rules.count_height && !rules.require_floor)
                        || self.terrain.has_floor(cell)
                        || self.unit_at(cell).is_some()
                };
                self.cells_around(target, skill.area_size, rules)
                    .filter(|cell| {
                        *cell == target || (is_open(cell) && (cell.y == target.y || is_usable(*cell)))
                    })
                    .collect()
            }
            _ if ahead == IVec3::ZERO => Vec::new(),
            Area::Line => rows
                .map(|row| source + ahead * row)
                .take_while(|cell| skill.ignore_cover || is_open(cell))
                .filter(is_open)
                .collect(),
            Area::Cone => rows
                .flat_map(|row| (1 - row..row).map(move |across| source + ahead * row + aside * across))
                .filter(is_open)
                .collect(),
        }
    }
}
