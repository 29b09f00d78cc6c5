//! The cells that a skill affects.

use glam::IVec3;

use super::distance::Column;
use super::{Area, Board, Cell, FarCell, Footprint, Rules, Skill, Solids};

/// The longer level gap from one cell to the other, as a unit step. X wins a tie.
fn heading(source: Cell, target: Cell) -> IVec3 {
    let gap = target - source;
    gap.signum() * if gap.x.abs() >= gap.z.abs() { IVec3::X } else { IVec3::Z }
}

impl<S> Board<S> {
    /// Solid cells but the target are left out, and one ends a line unless the skill ignores cover.
    pub fn affected_cells(&self, source: Cell, target: Cell, skill: &Skill, rules: &Rules) -> Vec<Cell> {
        if FarCell::check(source).and(FarCell::check(target)).is_err() {
            return Vec::new();
        }
        let [source, aimed_at] = self.nearest_cells(source, target);
        let is_open = |cell: &Cell| !self.terrain.is_solid(*cell);
        let is_exposed = |center: Cell, cell: &Cell| {
            !skill.walls_shelter || rules.sight.is_clear(&self.terrain, center, *cell)
        };
        let passes_walls = skill.ignore_cover && !skill.walls_shelter;
        let ahead = heading(source, aimed_at);
        let (aside, rows) = (IVec3::new(ahead.z.abs(), 0, ahead.x.abs()), 1..=skill.area_size);
        match skill.area {
            Area::Single => vec![target],
            Area::Circle => {
                let mut cells = self.circle(target, skill, rules);
                cells.retain(|cell| *cell == target || (is_open(cell) && is_exposed(target, cell)));
                cells
            }
            _ if ahead == IVec3::ZERO => Vec::new(),
            Area::Line => rows
                .map(|row| source + ahead * row)
                .take_while(|cell| passes_walls || is_open(cell))
                .filter(is_open)
                .collect(),
            Area::Cone => rows
                .flat_map(|row| (1 - row..row).map(move |across| source + ahead * row + aside * across))
                .filter(|cell| is_open(cell) && is_exposed(source, cell))
                .collect(),
        }
    }

    /// Between large units a line runs from nearest cell to nearest cell. So it starts outside the one, and
    /// meets the other whichever of its cells was chosen.
    fn nearest_cells(&self, source: Cell, target: Cell) -> [Cell; 2] {
        let [from, to] = [source, target].map(|cell| {
            self.unit_at(cell).and_then(|unit| self.caster(unit)).map_or(cell.into(), |unit| unit.footprint)
        });
        let aimed_at = to.nearest_to(from.nearest_to(target));
        [from.nearest_to(aimed_at), aimed_at]
    }

    /// The cells within `area_size`. It reaches other levels only where a unit is, or could be.
    fn circle(&self, center: Cell, skill: &Skill, rules: &Rules) -> Vec<Cell> {
        let air_counts = rules.count_height && !rules.require_floor;
        let [bottom, top] = if air_counts { [i32::MIN, i32::MAX] } else { self.levels_in_use(center.y) };
        let mut cells = Vec::new();
        for column in Footprint::from(center).columns_within(skill.area_size, skill.metric, rules) {
            let Column { x, z, levels: [low, high] } = column;
            for y in bottom.max(low)..=top.min(high) {
                let cell = Cell::new(x, y, z);
                if y == center.y || air_counts || self.terrain.has_floor(cell) || self.unit_at(cell).is_some()
                {
                    cells.push(cell);
                }
            }
        }
        cells
    }
}
