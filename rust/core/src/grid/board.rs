//! The units on a terrain, their cooldowns, and the test of a target.

use rustc_hash::FxHashMap;
use thiserror::Error;

use super::{Cell, FarCell, MAX_RANGE, Reason, Skill, Solids, Terrain, Wanted, sees};
use crate::{are_allies, make_room};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// An empty cell is a target only on top of a solid one.
    pub require_floor: bool,
    /// Whether levels add to a distance.
    pub count_height: bool,
    /// Cells above the floor: of the caster's eyes, and of the point that they must see.
    pub heights: [f64; 2],
}

/// A unit that aims from a cell, which need not be where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Caster {
    pub unit: u64,
    pub cell: Cell,
    pub team: i64,
}

#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum PlaceError {
    #[error(transparent)]
    Far(#[from] FarCell),
    #[error("another unit is in that cell")]
    Taken,
    #[error("that cell is solid")]
    Solid,
}

struct Unit<S> {
    cell: Cell,
    team: i64,
    /// Turns left, all above 0.
    cooldowns: Vec<(S, i64)>,
}

/// `S` tells one skill from another.
pub struct Board<S> {
    pub terrain: Terrain,
    units: FxHashMap<u64, Unit<S>>,
    occupants: FxHashMap<Cell, u64>,
    /// The lowest and highest level at which a unit has stood.
    levels: [i32; 2],
    /// A unit for which this is false has left the board, whether it was removed or not.
    exists: fn(u64) -> bool,
}

impl<S> Board<S> {
    pub fn new(exists: fn(u64) -> bool) -> Self {
        let (terrain, units, occupants) = Default::default();
        Self { terrain, units, occupants, levels: [i32::MAX, i32::MIN], exists }
    }

    /// Adds a unit, or moves it with its cooldowns.
    pub fn place(&mut self, unit: u64, cell: Cell, team: i64) -> Result<(), PlaceError> {
        if self.terrain.is_solid(FarCell::check(cell)?) {
            return Err(PlaceError::Solid);
        } else if self.unit_at(cell).is_some_and(|other| other != unit) {
            return Err(PlaceError::Taken);
        }
        make_room(&mut self.units, |unit, _| (self.exists)(*unit));
        make_room(&mut self.occupants, |_, unit| (self.exists)(*unit));
        let cooldowns = self.take(unit).map(|before| before.cooldowns).unwrap_or_default();
        self.units.insert(unit, Unit { cell, team, cooldowns });
        self.occupants.insert(cell, unit);
        self.levels = [self.levels[0].min(cell.y), self.levels[1].max(cell.y)];
        Ok(())
    }

    pub fn remove(&mut self, unit: u64) {
        self.take(unit);
    }

    fn take(&mut self, unit: u64) -> Option<Unit<S>> {
        let taken = self.units.remove(&unit)?;
        if self.occupants.get(&taken.cell) == Some(&unit) {
            self.occupants.remove(&taken.cell);
        }
        Some(taken)
    }

    #[inline]
    pub fn unit_at(&self, cell: Cell) -> Option<u64> {
        self.occupants.get(&cell).copied().filter(|unit| (self.exists)(*unit))
    }

    pub fn caster(&self, unit: u64) -> Option<Caster> {
        let Unit { cell, team, .. } = *self.units.get(&unit).filter(|_| (self.exists)(unit))?;
        Some(Caster { unit, cell, team })
    }

    /// Takes a turn off each cooldown of the team's units.
    pub fn end_turn(&mut self, team: i64) {
        for unit in self.units.values_mut().filter(|unit| unit.team == team) {
            unit.cooldowns.iter_mut().for_each(|(_, turns)| *turns -= 1);
            unit.cooldowns.retain(|(_, turns)| *turns > 0);
        }
    }

    /// Tests range, then sight, then what the cell holds.
    pub fn check_target(
        &self,
        caster: &Caster,
        cell: Cell,
        skill: &Skill,
        rules: &Rules,
    ) -> Result<(), Reason> {
        if !in_range(caster.cell, cell, skill, rules) {
            Err(Reason::Range)
        } else if !in_sight(&self.terrain, caster, cell, skill, rules) {
            Err(Reason::Sight)
        } else if !self.holds_wanted(&self.terrain, caster, cell, skill, rules) {
            Err(Reason::Content)
        } else {
            Ok(())
        }
    }

    /// Every cell that passes [`Self::check_target`], by x, then z, then y. The cheap tests go first.
    pub fn valid_cells(&self, caster: &Caster, skill: &Skill, rules: &Rules) -> Vec<Cell> {
        if FarCell::check(caster.cell).is_err() {
            return Vec::new();
        }
        // Sight may pass above the highest cell in range, and a floor lies below the lowest.
        let rise = if rules.count_height { skill.max_range } else { MAX_RANGE };
        let reach = Cell::splat(skill.max_range)
            .with_y(rise + 1 + rules.heights[0].max(rules.heights[1]).min(64.0) as i32);
        let near = self.terrain.patch(caster.cell - reach, caster.cell + reach);
        let mut cells = Vec::new();
        self.cells_around(caster.cell, skill.max_range, rules).for_each(|cell| {
            if self.holds_wanted(&near, caster, cell, skill, rules)
                && in_range(caster.cell, cell, skill, rules)
                && in_sight(&near, caster, cell, skill, rules)
            {
                cells.push(cell);
            }
        });
        cells
    }

    /// The cells within a distance. Levels above and below all terrain and units are passed over,
    /// unless open air counts and the distance itself bounds them.
    pub(super) fn cells_around(
        &self,
        center: Cell,
        radius: i32,
        rules: &Rules,
    ) -> impl Iterator<Item = Cell> + use<S> {
        let [low, high] = self
            .terrain
            .levels()
            .map_or(self.levels, |[low, high]| [low.min(self.levels[0]), (high + 1).max(self.levels[1])]);
        let (count_height, airy) = (rules.count_height, rules.count_height && !rules.require_floor);
        let [low, high] = if airy { [i32::MIN, i32::MAX] } else { [low.min(center.y), high.max(center.y)] };
        (-radius..=radius).flat_map(move |x| {
            let across = radius - x.abs();
            (-across..across + 1).flat_map(move |z| {
                let rise = if count_height { across - z.abs() } else { MAX_RANGE };
                let levels = low.max(center.y - rise)..high.min(center.y + rise) + 1;
                levels.map(move |y| Cell::new(center.x + x, y, center.z + z))
            })
        })
    }

    #[inline]
    fn holds_wanted(
        &self,
        terrain: &impl Solids,
        caster: &Caster,
        cell: Cell,
        skill: &Skill,
        rules: &Rules,
    ) -> bool {
        // With neither rule, nothing else would keep a flat board's empty cells on one level.
        let is_held = if rules.require_floor {
            terrain.has_floor(cell)
        } else {
            rules.count_height || cell.y == caster.cell.y
        };
        let is_open = is_held && !terrain.is_solid(cell);
        if skill.wanted == Wanted::Empty && !is_open {
            return false;
        }
        // The caster counts as having moved to the cell that it aims from.
        let occupant = if cell == caster.cell {
            Some(caster.unit)
        } else {
            self.unit_at(cell).filter(|unit| *unit != caster.unit)
        };
        let is_ally = |unit: u64| unit == caster.unit || are_allies(caster.team, self.units[&unit].team);
        match (skill.wanted, occupant) {
            (Wanted::Enemy, Some(unit)) => !is_ally(unit),
            (Wanted::Ally, Some(unit)) => is_ally(unit),
            (Wanted::Any, Some(_)) => true,
            (Wanted::Empty, None) => true,
            (Wanted::Any, None) => is_open,
            _ => false,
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

#[inline]
fn in_range(from: Cell, to: Cell, skill: &Skill, rules: &Rules) -> bool {
    let gap = (to.as_i64vec3() - from.as_i64vec3()).abs();
    let distance = gap.x + gap.z + if rules.count_height { gap.y } else { 0 };
    (skill.min_range.into()..=skill.max_range.into()).contains(&distance) && gap.y <= MAX_RANGE.into()
}

#[inline]
fn in_sight(terrain: &impl Solids, caster: &Caster, cell: Cell, skill: &Skill, rules: &Rules) -> bool {
    skill.ignore_cover || sees(terrain, caster.cell, cell, rules.heights)
}
