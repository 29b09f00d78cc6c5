//! The weapon table: its rows, their checks and its file format.

mod file;
mod row;
mod typos;

use std::collections::BTreeMap;

pub use file::{FORMAT_VERSION, FileError, MAX_DEPTH, MAX_FILE_BYTES};
pub use ron::Value;
pub use row::{KEYS, MAX_COUNT, Problem, RowError, Step, Timing, Weapon, likely_meant};

/// The text of the table that is used until a game gives its own.
pub const BUILT_IN: &str = include_str!("weapons.ron");

/// Weapons by type id. It always holds at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct WeaponTable {
    rows: BTreeMap<i64, Weapon>,
}

impl Default for WeaponTable {
    fn default() -> Self {
        Self::parse(BUILT_IN.as_bytes()).expect("the built-in table is tested")
    }
}

impl WeaponTable {
    /// Reads a weapon file: RON in UTF-8.
    pub fn parse(bytes: &[u8]) -> Result<Self, FileError> {
        file::parse(bytes).map(|rows| Self { rows })
    }

    /// The id whose row stands for `id`: itself, else 0, else the lowest.
    pub fn resolve(&self, id: i64) -> i64 {
        let mut choices = [id, 0].into_iter().chain(self.rows.keys().copied());
        choices.find(|id| self.rows.contains_key(id)).expect("a table is never empty")
    }

    pub fn get(&self, id: i64) -> &Weapon {
        &self.rows[&self.resolve(id)]
    }

    pub fn set(&mut self, id: i64, weapon: Weapon) {
        self.rows.insert(id, weapon);
    }

    pub fn iter(&self) -> impl Iterator<Item = (i64, &Weapon)> {
        self.rows.iter().map(|(id, weapon)| (*id, weapon))
    }
}
