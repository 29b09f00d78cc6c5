//! Four axis-aligned boxes side by side, so that one vector instruction tests a face of all four.

use std::cell::Cell;

use glam::{Vec3A, Vec4};
use wide::f32x4;

use super::bounds::Aabb;
use super::lanes::FourPoints;

pub(crate) const LANES: usize = 4;

/// One vector for each axis.
#[derive(Clone, Copy)]
pub(crate) struct Quad {
    pub(super) low: [f32x4; 3],
    pub(super) high: [f32x4; 3],
}

#[inline]
fn splat(vector: Vec3A) -> [f32x4; 3] {
    [f32x4::splat(vector.x), f32x4::splat(vector.y), f32x4::splat(vector.z)]
}

impl Quad {
    pub const EMPTY: Self = Self { low: [f32x4::MAX; 3], high: [f32x4::MIN; 3] };

    #[inline]
    pub fn around([a, b]: [FourPoints; 2], margins: f32x4) -> Self {
        let (low, high) =
            (a.zip(b, |a, b| a.fast_min(b) - margins), a.zip(b, |a, b| a.fast_max(b) + margins));
        Self { low: low.0, high: high.0 }
    }

    /// Each box, grown to hold that of the same lane.
    #[inline]
    pub fn with(self, other: &Self) -> Self {
        let low = FourPoints(self.low).zip(FourPoints(other.low), f32x4::fast_min);
        Self { low: low.0, high: FourPoints(self.high).zip(FourPoints(other.high), f32x4::fast_max).0 }
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Aabb {
        Aabb { low: FourPoints(self.low).lane(lane).into(), high: FourPoints(self.high).lane(lane).into() }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, bounds: Aabb) {
        for axis in 0..3 {
            self.low[axis].as_mut_array()[lane % LANES] = bounds.low[axis];
            self.high[axis].as_mut_array()[lane % LANES] = bounds.high[axis];
        }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let low = self.low.map(|lanes| Vec4::from(lanes.to_array()).min_element());
        let high = self.high.map(|lanes| Vec4::from(lanes.to_array()).max_element());
        Aabb { low: low.into(), high: high.into() }
    }
}

/// Visits the lanes that are set in a mask.
#[inline]
pub(crate) fn for_each_lane(mask: f32x4, mut visit: impl FnMut(usize)) {
    let mut lanes = mask.to_bitmask();
    while lanes != 0 {
        visit(lanes.trailing_zeros() as usize);
        lanes &= lanes - 1;
    }
}

/// A test that picks boxes out of a quad or a tree.
pub(crate) trait AabbFilter {
    /// A mask, with the lanes of the boxes that pass set.
    fn test(&self, quad: &Quad) -> f32x4;

    /// Calls `found` with the lane of each box that passes.
    #[inline]
    fn for_each_match(&self, quad: &Quad, found: impl FnMut(usize)) {
        for_each_lane(self.test(quad), found);
    }
}

/// Passes the boxes that overlap one box.
pub(crate) struct OverlapFilter(Quad);

impl OverlapFilter {
    #[inline]
    pub fn new(bounds: Aabb) -> Self {
        Self(Quad { low: splat(bounds.low), high: splat(bounds.high) })
    }
}

impl AabbFilter for OverlapFilter {
    #[inline]
    fn test(&self, quad: &Quad) -> f32x4 {
        let along = |axis: usize| {
            self.0.low[axis].simd_le(quad.high[axis]) & quad.low[axis].simd_le(self.0.high[axis])
        };
        along(0) & along(1) & along(2)
    }
}

/// Passes the boxes that a capsule meets, by the slab test. For a long capsule this passes far fewer
/// than its own bounding box would.
pub(crate) struct SegmentFilter {
    /// The start, moved by the radius against the low faces and against the high ones.
    starts: [[f32x4; 3]; 2],
    inverse_travel: [f32x4; 3],
    /// The fraction of the segment that still counts, in every lane. Kept as one number and spread at each test, it
    /// was read before it was written in some optimised x86 builds of Rust 1.95, and shots passed through walls.
    end: Cell<f32x4>,
}

impl SegmentFilter {
    #[inline]
    pub fn new([start, end]: [Vec3A; 2], radius: f32) -> Self {
        let travel = end - start;
        let inverse_travel =
            Vec3A::select(travel.abs().cmplt(Vec3A::splat(1e-12)), Vec3A::splat(1e12), travel.recip());
        Self {
            starts: [splat(start + radius), splat(start - radius)],
            inverse_travel: splat(inverse_travel),
            end: Cell::new(f32x4::ONE),
        }
    }

    /// The fraction at which the segment enters each box, or infinity.
    #[inline]
    fn entries(&self, quad: &Quad) -> f32x4 {
        let (mut enters, mut leaves) = (f32x4::ZERO, f32x4::ONE);
        for axis in 0..3 {
            let a = (quad.low[axis] - self.starts[0][axis]) * self.inverse_travel[axis];
            let b = (quad.high[axis] - self.starts[1][axis]) * self.inverse_travel[axis];
            (enters, leaves) = (enters.fast_max(a.fast_min(b)), leaves.fast_min(a.fast_max(b)));
        }
        (enters.simd_le(leaves) & quad.low[0].simd_le(quad.high[0])).select(enters, f32x4::INFINITY)
    }

    /// From now on, passes no box that begins clearly beyond this fraction.
    #[inline]
    pub fn cut_at(&self, fraction: f32) {
        self.end.set(f32x4::splat((fraction + 1e-5).min(1.0)));
    }

    #[inline]
    pub fn meets(&self, bounds: Aabb) -> bool {
        self.test(&OverlapFilter::new(bounds).0).any()
    }
}

impl AabbFilter for SegmentFilter {
    #[inline]
    fn test(&self, quad: &Quad) -> f32x4 {
        self.entries(quad).simd_le(self.end.get())
    }

    /// Nearest first, so that a cut spares the most.
    #[inline]
    fn for_each_match(&self, quad: &Quad, mut found: impl FnMut(usize)) {
        let entries = self.entries(quad);
        let mut lanes = entries.simd_le(self.end.get()).to_bitmask();
        while lanes != 0 {
            let (mut nearest, mut others) = (lanes.trailing_zeros() as usize % LANES, lanes & (lanes - 1));
            while others != 0 {
                let lane = others.trailing_zeros() as usize % LANES;
                if entries.as_array()[lane] < entries.as_array()[nearest] {
                    nearest = lane;
                }
                others &= others - 1;
            }
            if entries.as_array()[nearest] > self.end.get().as_array()[0] {
                return;
            }
            lanes &= !(1 << nearest);
            found(nearest);
        }
    }
}
