//! A level grid that holds, for each cell, the lowest and highest point of the boxes on or beside it.
//!
//! Most of the air is empty. For thousands of short ways, one look-up here rules out most of them at a
//! tenth of the cost of searching a tree.

use glam::{UVec2, Vec2, Vec3Swizzles};
use wide::f32x4;

use super::{Aabb, Quad};

const MOST_CELLS_ACROSS: f32 = 128.0;
/// Metres.
const SMALLEST_CELL: f32 = 0.1;

#[derive(Clone, Default)]
pub(crate) struct Skyline {
    corner: Vec2,
    cells_per_metre: f32,
    size: UVec2,
    heights: Vec<[f32; 2]>,
}

impl Skyline {
    /// It will answer for ways in `region`, and rule out none elsewhere. Most should be no wider than `way_width`.
    pub fn rebuild(&mut self, region: Aabb, way_width: f32, boxes: impl Iterator<Item = Aabb>) {
        let extent = (region.high - region.low).xz().max(Vec2::ZERO);
        let cell = (extent.max_element() / MOST_CELLS_ACROSS).max(way_width).max(SMALLEST_CELL);
        self.corner = region.low.xz() - cell;
        self.cells_per_metre = cell.recip();
        self.size = (extent / cell).as_uvec2() + 3;
        self.heights.clear();
        self.heights.resize(self.size.element_product() as usize, [f32::MAX, f32::MIN]);
        for bounds in boxes.filter(|bounds| !bounds.is_empty()) {
            // A way is looked up by its low corner, which may lie a cell before a box that it meets.
            let first = (self.place_of(bounds.low.xz()) - 1.01).as_uvec2();
            let last = (self.place_of(bounds.high.xz()) + 0.01).as_uvec2().min(self.size - 1);
            for z in first.y..=last.y {
                for x in first.x..=last.x {
                    let [low, high] = &mut self.heights[(z * self.size.x + x) as usize];
                    *low = low.min(bounds.low.y);
                    *high = high.max(bounds.high.y);
                }
            }
        }
    }

    #[inline]
    fn place_of(&self, point: Vec2) -> Vec2 {
        (point - self.corner) * self.cells_per_metre
    }

    /// A mask of the ways that surely meet no box. Of a way that is wider than a cell, it cannot tell.
    #[inline]
    pub fn rules_out(&self, Quad { low, high }: &Quad) -> f32x4 {
        let along = |axis: usize, corner: f32, cells: u32| {
            let place = (low[axis] - corner) * self.cells_per_metre;
            let is_known = place.simd_ge(f32x4::ZERO)
                & place.simd_lt(f32x4::splat(cells as f32))
                & ((high[axis] - low[axis]) * self.cells_per_metre).simd_le(f32x4::ONE);
            ((place & is_known).fast_trunc_int().to_array(), is_known)
        };
        let ((x, is_x_known), (z, is_z_known)) =
            (along(0, self.corner.x, self.size.x), along(2, self.corner.y, self.size.y));
        let cell = |lane: usize| self.heights[z[lane] as usize * self.size.x as usize + x[lane] as usize];
        let [a, b, c, d] = [cell(0), cell(1), cell(2), cell(3)];
        let (floors, roofs) = (f32x4::from([a[0], b[0], c[0], d[0]]), f32x4::from([a[1], b[1], c[1], d[1]]));
        is_x_known & is_z_known & (low[1].simd_gt(roofs) | high[1].simd_lt(floors))
    }
}
