//! Which cells a skill may be aimed at: the test of one, and the list of all.

use super::reach::{in_range, in_sight, sort_cells};
use super::routes::Routes;
use super::{Board, Caster, Cell, FarCell, Footprint, Reason, Rules, Skill, Wanted};

impl<S> Board<S> {
    /// Tests range, then sight, then what the cell holds.
    pub fn check_target(
        &self,
        caster: &Caster,
        cell: Cell,
        skill: &Skill,
        rules: &Rules,
    ) -> Result<(), Reason> {
        if skill.by_route {
            let routes = Routes::search(self, caster, skill, rules);
            self.end_of_route(&routes, caster, cell, skill).ok_or(Reason::Range)?;
            return if self.can_end_route(caster, cell, skill) { Ok(()) } else { Err(Reason::Content) };
        }
        let occupant = self.occupant(caster, cell);
        let target = occupant.map_or(cell.into(), |occupant| occupant.footprint);
        let holds_wanted = match occupant {
            Some(occupant) => self.is_wanted(occupant.unit, caster, skill),
            None => !skill.wanted.is_unit() && self.can_hold_unit(cell, caster, rules),
        };
        if !in_range(&caster.footprint, &target, skill, rules) {
            Err(Reason::Range)
        } else if !in_sight(&self.terrain, &caster.footprint, &target, skill, rules) {
            Err(Reason::Sight)
        } else if !holds_wanted {
            Err(Reason::Content)
        } else {
            Ok(())
        }
    }

    /// Every cell that passes [`Self::check_target`], by x, then z, then y.
    pub fn valid_cells(&self, caster: &Caster, skill: &Skill, rules: &Rules) -> Vec<Cell> {
        let own = caster.footprint;
        if FarCell::check(own.cell).is_err() {
            return Vec::new();
        }
        let mut cells;
        if skill.by_route {
            cells = self.valid_by_route(caster, skill, rules);
        } else {
            cells = self.cells_reached(caster, &[own.cell], skill, rules);
            cells.retain(|cell| !own.contains(*cell));
            if self.check_target(caster, own.cell, skill, rules).is_ok() {
                cells.extend(own.cells());
            }
        }
        sort_cells(&mut cells);
        cells
    }

    /// The cells that pass range and sight, whatever they hold, in the same order.
    pub fn range_cells(&self, caster: &Caster, skill: &Skill, rules: &Rules) -> Vec<Cell> {
        let mut cells = self.valid_cells(caster, &Skill { wanted: Wanted::Any, ..*skill }, rules);
        // No other walk leads into a foe.
        if skill.by_route && skill.wanted == Wanted::Enemy {
            cells.extend(self.valid_by_route(caster, skill, rules));
            sort_cells(&mut cells);
        }
        cells
    }

    /// The cheapest walk to the cell, without its start. Empty if none is in the skill's range.
    pub fn route(&self, caster: &Caster, cell: Cell, skill: &Skill, rules: &Rules) -> Vec<Cell> {
        let routes = Routes::search(self, caster, skill, rules);
        self.end_of_route(&routes, caster, cell, skill).map(|end| routes.to(end)).unwrap_or_default()
    }

    /// The caster counts as having moved to the place that it aims from.
    fn occupant(&self, caster: &Caster, cell: Cell) -> Option<Caster> {
        if caster.footprint.contains(cell) {
            return Some(*caster);
        }
        self.caster(self.other_unit_at(cell, caster.unit)?)
    }

    /// Where the walk to a cell ends, if that is in range. A skill that is aimed at a unit ends its walk as
    /// it first enters any cell of that unit.
    fn end_of_route(&self, routes: &Routes, caster: &Caster, cell: Cell, skill: &Skill) -> Option<Cell> {
        let mut end = cell;
        if skill.wanted.is_unit()
            && let Some(Caster { footprint: target, .. }) = self.occupant(caster, cell)
        {
            let behind = caster.footprint.size - 1;
            let overlapping = Footprint { cell: target.cell - behind, size: target.size + behind };
            end = routes.cheapest_of(overlapping.cells())?;
        }
        routes.is_in_range(end).then_some(end)
    }

    /// Whether the cell holds what a skill that walks there wants.
    #[inline]
    fn can_end_route(&self, caster: &Caster, cell: Cell, skill: &Skill) -> bool {
        match skill.wanted {
            Wanted::Any => true,
            Wanted::Empty => cell != caster.footprint.cell && self.is_free_for(caster, cell),
            Wanted::Enemy | Wanted::Ally => self
                .occupant(caster, cell)
                .is_some_and(|occupant| self.is_wanted(occupant.unit, caster, skill)),
        }
    }

    /// Whether no other unit is in any cell that the caster would cover there.
    #[inline]
    fn is_free_for(&self, caster: &Caster, place: Cell) -> bool {
        caster.at(place).footprint.all_cells(|cell| self.other_unit_at(cell, caster.unit).is_none())
    }

    /// In the order in which the search found them, which is roughly the nearest first.
    pub(super) fn valid_by_route(&self, caster: &Caster, skill: &Skill, rules: &Rules) -> Vec<Cell> {
        let routes = Routes::search(self, caster, skill, rules);
        let mut cells: Vec<_> = routes.places_in_range().collect();
        if skill.wanted.is_unit() {
            let entered: Vec<_> =
                cells.iter().flat_map(|place| caster.at(*place).footprint.cells()).collect();
            let units = self.units_in(&entered).into_iter().filter_map(|unit| self.caster(unit));
            cells = units.chain([*caster]).flat_map(|unit| unit.footprint.cells()).collect();
            cells.retain(|cell| self.end_of_route(&routes, caster, *cell, skill).is_some());
        }
        cells.retain(|cell| self.can_end_route(caster, *cell, skill));
        cells
    }
}
