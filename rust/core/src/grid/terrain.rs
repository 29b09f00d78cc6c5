//! Which cells are solid.

use glam::{DVec3, IVec3, UVec3};
use rustc_hash::FxHashMap;
use thiserror::Error;

use super::Cell;

const FARTHEST: i32 = 1_000_000;
/// The most cells that a pick looks through.
const PICK_STEPS: usize = 8192;

#[derive(Clone, Copy, Debug, Error, PartialEq)]
#[error("a cell's coordinates must lie within {FARTHEST} of the origin")]
pub struct FarCell;

impl FarCell {
    pub fn check(cell: Cell) -> Result<Cell, Self> {
        (cell.min_element() >= -FARTHEST && cell.max_element() <= FARTHEST).then_some(cell).ok_or(Self)
    }
}

/// One bit a cell, in blocks of 4 x 4 x 4. Empty blocks take no memory.
#[derive(Clone, Debug, Default)]
pub struct Terrain {
    blocks: FxHashMap<IVec3, u64>,
    /// The lowest and highest level that has ever been solid.
    levels: Option<[i32; 2]>,
}

#[inline]
fn locate(cell: Cell) -> (IVec3, u64) {
    (cell >> 2, 1 << (cell & 3).dot(IVec3::new(1, 4, 16)))
}

pub trait Solids {
    fn is_solid(&self, cell: Cell) -> bool;

    #[inline(always)]
    fn has_floor(&self, cell: Cell) -> bool {
        self.is_solid(cell.wrapping_sub(IVec3::Y))
    }
}

impl Solids for Terrain {
    #[inline]
    fn is_solid(&self, cell: Cell) -> bool {
        let (block, bit) = locate(cell);
        self.blocks.get(&block).is_some_and(|bits| bits & bit != 0)
    }
}

/// A box of a terrain's cells as a plain array. Nothing outside it is solid.
pub(super) struct Patch {
    corner: Cell,
    size: UVec3,
    cells: Vec<bool>,
}

impl Patch {
    #[inline(always)]
    fn index(&self, cell: Cell) -> Option<usize> {
        let (UVec3 { x, y, z }, size) = ((cell - self.corner).as_uvec3(), self.size);
        ((x < size.x) & (y < size.y) & (z < size.z)).then(|| ((x * size.z + z) * size.y + y) as usize)
    }
}

impl Solids for Patch {
    #[inline(always)]
    fn is_solid(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.cells[index])
    }
}

impl Terrain {
    pub fn set_solid(&mut self, cell: Cell, solid: bool) -> Result<(), FarCell> {
        let (block, bit) = locate(FarCell::check(cell)?);
        let bits = self.blocks.entry(block).or_default();
        *bits = if solid { *bits | bit } else { *bits & !bit };
        if *bits == 0 {
            self.blocks.remove(&block);
        }
        if solid {
            let [low, high] = self.levels.unwrap_or([cell.y; 2]);
            self.levels = Some([low.min(cell.y), high.max(cell.y)]);
        }
        Ok(())
    }

    /// A copy of the cells from one corner to the other, for many look-ups.
    pub(super) fn patch(&self, low: Cell, high: Cell) -> Patch {
        let [bottom, top] = self.levels.unwrap_or([0, -1]);
        let (low, high) = (low.with_y(low.y.max(bottom)), high.with_y(high.y.min(top)));
        let size = (high - low + 1).max(IVec3::ZERO).as_uvec3();
        let mut patch = Patch { corner: low, size, cells: vec![false; size.element_product() as usize] };
        let (first, last) = (locate(low).0, locate(high).0);
        let columns = (first.x..=last.x).flat_map(|x| (first.z..=last.z).map(move |z| (x, z)));
        for block in columns.flat_map(|(x, z)| (first.y..=last.y).map(move |y| IVec3::new(x, y, z))) {
            let mut bits = self.blocks.get(&block).copied().unwrap_or(0);
            while bits != 0 {
                let bit = bits.trailing_zeros() as i32;
                if let Some(index) = patch.index(block * 4 + IVec3::new(bit & 3, bit >> 2 & 3, bit >> 4)) {
                    patch.cells[index] = true;
                }
                bits &= bits - 1;
            }
        }
        patch
    }

    pub(super) fn levels(&self) -> Option<[i32; 2]> {
        self.levels
    }

    /// The open cell on top of the first solid one along a ray, which is in cells. With no solid
    /// cell anywhere, the ground is level 0.
    pub fn pick(&self, origin: DVec3, direction: DVec3) -> Option<Cell> {
        if !origin.is_finite() || !direction.is_finite() {
            return None;
        }
        if self.blocks.is_empty() {
            let way = -origin.y / direction.y;
            let point = (origin + direction * way).with_y(0.0);
            return FarCell::check(point.floor().as_ivec3()).ok().filter(|_| way >= 0.0 && way.is_finite());
        }
        let (mut cell, step) =
            (FarCell::check(origin.floor().as_ivec3()).ok()?, direction.signum().as_ivec3());
        let mut crossings = (cell.as_dvec3() + step.max(IVec3::ZERO).as_dvec3() - origin) / direction;
        crossings = DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, crossings);
        for _ in 0..PICK_STEPS {
            if self.is_solid(cell) {
                return (1..).map(|rise: i32| cell + IVec3::Y * rise).find(|above| !self.is_solid(*above));
            }
            let axis = crossings.min_position();
            cell[axis] += step[axis];
            crossings[axis] += direction[axis].abs().recip();
        }
        None
    }
}
