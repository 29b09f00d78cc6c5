//! A sparse set of cells: the solid ones, or those that units cover.

use glam::IVec3;
use rustc_hash::FxHashMap;
use thiserror::Error;

use super::Cell;

const FARTHEST: i32 = 1_000_000;
/// The cells of a block along each axis.
pub(super) const BLOCK: IVec3 = IVec3::new(4, 16, 4);

#[derive(Clone, Copy, Debug, Error, PartialEq)]
#[error("a cell's coordinates must lie within {FARTHEST} of the origin")]
pub struct FarCell;

impl FarCell {
    pub fn check(cell: Cell) -> Result<Cell, Self> {
        if cell.min_element() >= -FARTHEST && cell.max_element() <= FARTHEST { Ok(cell) } else { Err(Self) }
    }
}

pub trait Solids {
    fn is_solid(&self, cell: Cell) -> bool;

    #[inline(always)]
    fn has_floor(&self, cell: Cell) -> bool {
        self.is_solid(cell.wrapping_sub(IVec3::Y))
    }
}

/// The columns of a block, by x and then z. Each has a bit for each level.
type Block = [u16; 16];

/// One bit a cell, in blocks. Empty blocks take no memory.
#[derive(Clone, Debug, Default)]
pub struct CellSet {
    blocks: FxHashMap<IVec3, Block>,
    /// The lowest and highest level that has ever been in the set.
    levels: Option<[i32; 2]>,
}

/// A cell's block, its column in that, and its bit in the column.
#[inline]
fn locate(cell: Cell) -> (IVec3, usize, u16) {
    let block = IVec3::new(cell.x >> 2, cell.y >> 4, cell.z >> 2);
    (block, ((cell.x & 3) * 4 + (cell.z & 3)) as usize, 1 << (cell.y & 15))
}

/// The places of the bits that are set, lowest first.
#[inline]
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let lowest = bits.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as i32)
    })
}

impl Solids for CellSet {
    #[inline]
    fn is_solid(&self, cell: Cell) -> bool {
        let (block, column, bit) = locate(cell);
        self.blocks.get(&block).is_some_and(|columns| columns[column] & bit != 0)
    }
}

impl CellSet {
    pub fn set(&mut self, cell: Cell, is_member: bool) -> Result<(), FarCell> {
        let (block, column, bit) = locate(FarCell::check(cell)?);
        let columns = self.blocks.entry(block).or_default();
        if is_member {
            columns[column] |= bit;
            let [low, high] = self.levels.unwrap_or([cell.y; 2]);
            self.levels = Some([low.min(cell.y), high.max(cell.y)]);
        } else {
            columns[column] &= !bit;
            if *columns == Block::default() {
                self.blocks.remove(&block);
            }
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub(super) fn levels(&self) -> Option<[i32; 2]> {
        self.levels
    }

    /// Visits each column of each block that meets the box, as its lowest cell and a bit for each level.
    #[inline]
    pub(super) fn for_each_column(&self, [low, high]: [Cell; 2], mut visit: impl FnMut(Cell, u16)) {
        let Some([bottom, top]) = self.levels else { return };
        let first = locate(low.with_y(low.y.max(bottom))).0;
        let last = locate(high.with_y(high.y.min(top))).0;
        for x in first.x..last.x + 1 {
            for z in first.z..last.z + 1 {
                for y in first.y..last.y + 1 {
                    let block = IVec3::new(x, y, z);
                    let Some(columns) = self.blocks.get(&block) else { continue };
                    for (index, bits) in (0..).zip(columns) {
                        visit(block * BLOCK + IVec3::new(index >> 2, 0, index & 3), *bits);
                    }
                }
            }
        }
    }

    /// The members in a box, and some that are a little outside it.
    pub(super) fn around(&self, corners: [Cell; 2]) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.for_each_column(corners, |lowest, bits| {
            cells.extend(set_bits(bits.into()).map(|level| lowest + IVec3::Y * level));
        });
        cells
    }
}
