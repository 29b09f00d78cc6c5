//! The state of a grid: its terrain, what it costs to walk on, and the units with their cooldowns.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use thiserror::Error;

use super::{Cell, CellSet, FarCell, Footprint, Reason, Sight, Skill, Solids};
use crate::combatants::are_allies;
use crate::make_room;

/// Cells along each axis of a unit.
pub const MAX_SIZE: i32 = 8;
pub const MIN_MOVE_COST: f64 = 0.001;
pub const MAX_MOVE_COST: f64 = 1_000_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// An empty cell is a target only on top of a solid one.
    pub require_floor: bool,
    /// Whether levels add to a distance.
    pub count_height: bool,
    pub sight: Sight,
}

/// A unit that aims from a place, which need not be where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Caster {
    pub unit: u64,
    pub footprint: Footprint,
    pub team: i64,
}

impl Caster {
    /// The same unit, as if it had moved.
    #[inline]
    pub fn at(&self, cell: Cell) -> Self {
        Self { footprint: Footprint { cell, ..self.footprint }, ..*self }
    }
}

#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum BoardError {
    #[error(transparent)]
    Far(#[from] FarCell),
    #[error("another unit is in that cell")]
    Taken,
    #[error("that cell is solid")]
    Solid,
    #[error("the unit does not fit, because another unit is in ({}, {}, {})", .0.x, .0.y, .0.z)]
    PartTaken(Cell),
    #[error("the unit does not fit, because ({}, {}, {}) is solid", .0.x, .0.y, .0.z)]
    PartSolid(Cell),
    #[error("a size must be from 1 to {MAX_SIZE} cells along each axis")]
    Size,
    #[error("a move cost must be from {MIN_MOVE_COST} to {MAX_MOVE_COST}")]
    MoveCost,
}

struct Unit<S> {
    footprint: Footprint,
    team: i64,
    /// Turns left, all above 0.
    cooldowns: Vec<(S, i64)>,
}

/// `S` tells one skill from another.
pub struct Board<S> {
    /// The solid cells.
    pub terrain: CellSet,
    /// Those that are not 1.
    move_costs: FxHashMap<Cell, f64>,
    /// The least that any cell has ever cost.
    pub(super) least_move_cost: f64,
    units: FxHashMap<u64, Unit<S>>,
    /// Kept apart from `units`, since a unit may be given its size before its place.
    sizes: FxHashMap<u64, IVec3>,
    occupants: FxHashMap<Cell, u64>,
    /// The keys of `occupants`, to find those in a box.
    occupied: CellSet,
    /// A unit for which this is false has left the board, whether it was removed or not.
    exists: fn(u64) -> bool,
}

impl<S> Board<S> {
    pub fn new(exists: fn(u64) -> bool) -> Self {
        Self {
            terrain: CellSet::default(),
            move_costs: FxHashMap::default(),
            least_move_cost: 1.0,
            units: FxHashMap::default(),
            sizes: FxHashMap::default(),
            occupants: FxHashMap::default(),
            occupied: CellSet::default(),
            exists,
        }
    }

    /// Adds a unit, or moves it with its cooldowns.
    pub fn place(&mut self, unit: u64, cell: Cell, team: i64) -> Result<(), BoardError> {
        self.put(unit, Footprint { cell, size: self.size(unit) }, team)
    }

    /// A unit that is on the board must fit where it stands.
    pub fn set_size(&mut self, unit: u64, size: IVec3) -> Result<(), BoardError> {
        if size.min_element() < 1 || size.max_element() > MAX_SIZE {
            return Err(BoardError::Size);
        }
        if let Some(caster) = self.caster(unit) {
            self.put(unit, Footprint { size, ..caster.footprint }, caster.team)?;
        }
        make_room(&mut self.sizes, |unit, _| (self.exists)(*unit));
        self.sizes.insert(unit, size);
        Ok(())
    }

    pub fn size(&self, unit: u64) -> IVec3 {
        self.sizes.get(&unit).copied().unwrap_or(IVec3::ONE)
    }

    fn put(&mut self, unit: u64, footprint: Footprint, team: i64) -> Result<(), BoardError> {
        self.check_fit(unit, &footprint)?;
        make_room(&mut self.units, |unit, _| (self.exists)(*unit));
        let cooldowns = self.take(unit).map(|before| before.cooldowns).unwrap_or_default();
        self.units.insert(unit, Unit { footprint, team, cooldowns });
        for cell in footprint.cells() {
            make_room(&mut self.occupants, |cell, unit| {
                let stays = (self.exists)(*unit);
                _ = self.occupied.set(*cell, stays);
                stays
            });
            self.occupants.insert(cell, unit);
            self.occupied.set(cell, true)?;
        }
        Ok(())
    }

    /// Whether the cells are all open, and hold no other unit.
    pub(super) fn check_fit(&self, unit: u64, footprint: &Footprint) -> Result<(), BoardError> {
        FarCell::check(footprint.cell)?;
        FarCell::check(footprint.far_cell())?;
        for cell in footprint.cells() {
            let is_own = cell == footprint.cell;
            if self.terrain.is_solid(cell) {
                return Err(if is_own { BoardError::Solid } else { BoardError::PartSolid(cell) });
            }
            if self.other_unit_at(cell, unit).is_some() {
                return Err(if is_own { BoardError::Taken } else { BoardError::PartTaken(cell) });
            }
        }
        Ok(())
    }

    /// Forgets the unit, with its size and its cooldowns.
    pub fn remove(&mut self, unit: u64) {
        self.take(unit);
        self.sizes.remove(&unit);
    }

    fn take(&mut self, unit: u64) -> Option<Unit<S>> {
        let taken = self.units.remove(&unit)?;
        for cell in taken.footprint.cells() {
            if self.occupants.get(&cell) == Some(&unit) {
                self.occupants.remove(&cell);
                _ = self.occupied.set(cell, false);
            }
        }
        Some(taken)
    }

    /// The unit that covers a cell.
    #[inline]
    pub fn unit_at(&self, cell: Cell) -> Option<u64> {
        self.occupants.get(&cell).copied().filter(|unit| (self.exists)(*unit))
    }

    #[inline]
    pub(super) fn other_unit_at(&self, cell: Cell, than: u64) -> Option<u64> {
        self.occupants.get(&cell).copied().filter(|unit| *unit != than && (self.exists)(*unit))
    }

    /// The units that cover any of the cells, each once, in the order of the cells.
    pub fn units_in(&self, cells: &[Cell]) -> Vec<u64> {
        let mut seen = FxHashSet::default();
        cells.iter().filter_map(|cell| self.unit_at(*cell)).filter(|unit| seen.insert(*unit)).collect()
    }

    /// The units in a box, and some that are a little outside it.
    pub(super) fn units_around(&self, corners: [Cell; 2]) -> impl Iterator<Item = Caster> {
        self.units_in(&self.occupied.around(corners)).into_iter().filter_map(|unit| self.caster(unit))
    }

    /// The lowest and highest level that has ever had a floor or a unit, or is `level`.
    pub(super) fn levels_in_use(&self, level: i32) -> [i32; 2] {
        let ground = self.terrain.levels().map_or([level; 2], |[low, high]| [low, high + 1]);
        let units = self.occupied.levels().unwrap_or([level; 2]);
        [level.min(ground[0]).min(units[0]), level.max(ground[1]).max(units[1])]
    }

    pub fn caster(&self, unit: u64) -> Option<Caster> {
        let Unit { footprint, team, .. } = *self.units.get(&unit)?;
        (self.exists)(unit).then_some(Caster { unit, footprint, team })
    }

    /// `unit` must be on the board. A unit is its own ally, whatever its team.
    pub(super) fn is_ally(&self, caster: &Caster, unit: u64) -> bool {
        unit == caster.unit || are_allies(caster.team, self.units[&unit].team)
    }

    pub fn set_move_cost(&mut self, cell: Cell, cost: f64) -> Result<(), BoardError> {
        FarCell::check(cell)?;
        if !(MIN_MOVE_COST..=MAX_MOVE_COST).contains(&cost) {
            return Err(BoardError::MoveCost);
        }
        self.least_move_cost = self.least_move_cost.min(cost);
        if cost == 1.0 {
            self.move_costs.remove(&cell);
        } else {
            self.move_costs.insert(cell, cost);
        }
        Ok(())
    }

    #[inline]
    pub fn move_cost(&self, cell: Cell) -> f64 {
        self.move_costs.get(&cell).copied().unwrap_or(1.0)
    }

    /// Takes a turn off each cooldown of the team's units.
    pub fn end_turn(&mut self, team: i64) {
        for unit in self.units.values_mut().filter(|unit| unit.team == team) {
            unit.cooldowns.iter_mut().for_each(|(_, turns)| *turns -= 1);
            unit.cooldowns.retain(|(_, turns)| *turns > 0);
        }
    }
}

impl<S: PartialEq> Board<S> {
    pub fn cooldown(&self, unit: u64, skill: &S) -> i64 {
        let mut cooldowns = self.units.get(&unit).into_iter().flat_map(|unit| &unit.cooldowns);
        cooldowns.find(|(cooling, _)| cooling == skill).map_or(0, |(_, turns)| *turns)
    }

    pub fn set_cooldown(&mut self, unit: u64, skill: S, turns: i64) {
        if let Some(Unit { cooldowns, .. }) = self.units.get_mut(&unit) {
            cooldowns.retain(|(cooling, _)| *cooling != skill);
            cooldowns.extend((turns > 0).then_some((skill, turns)));
        }
    }

    /// Tests cost, then cooldown. A unit that keeps no points pays none.
    pub fn check_means(&self, unit: u64, id: &S, skill: &Skill, points: Option<f64>) -> Result<(), Reason> {
        if !points.is_none_or(|points| points >= skill.cost as f64) {
            Err(Reason::Cost)
        } else if self.cooldown(unit, id) > 0 {
            Err(Reason::Cooldown)
        } else {
            Ok(())
        }
    }
}
