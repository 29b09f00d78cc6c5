//! Four points or four poses side by side, so that one vector instruction works on all four.
//!
//! Sums and products are made in glam's order, so each lane has the very bits that glam would give.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

use glam::{Affine3, Mat3, Vec3};
use wide::f32x4;

/// One vector for each axis.
#[derive(Clone, Copy, Default)]
pub(crate) struct FourPoints(pub(super) [f32x4; 3]);

impl FourPoints {
    #[inline(always)]
    pub fn new([a, b, c, d]: [Vec3; 4]) -> Self {
        Self([[a.x, b.x, c.x, d.x].into(), [a.y, b.y, c.y, d.y].into(), [a.z, b.z, c.z, d.z].into()])
    }

    #[inline(always)]
    pub fn splat(point: Vec3) -> Self {
        Self::new([point; 4])
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        let Self([x, y, z]) = self;
        Vec3::new(x.as_array()[lane], y.as_array()[lane], z.as_array()[lane])
    }

    #[inline(always)]
    pub fn zip(self, other: Self, combine: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        let (Self([x, y, z]), Self([u, v, w])) = (self, other);
        Self([combine(x, u), combine(y, v), combine(z, w)])
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x4 {
        let Self([x, y, z]) = self.zip(other, f32x4::mul);
        x + y + z
    }

    #[inline(always)]
    fn cross(self, other: Self) -> Self {
        let (Self([x, y, z]), Self([u, v, w])) = (self, other);
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32x4 {
        self.dot(self)
    }

    /// A mask of the lanes whose points are the origin.
    #[inline(always)]
    pub fn are_zero(self) -> f32x4 {
        let Self([x, y, z]) = self.zip(Self::default(), |own, zero| own.simd_eq(zero));
        x & y & z
    }
}

impl Add for FourPoints {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, f32x4::add)
    }
}

impl Sub for FourPoints {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f32x4::sub)
    }
}

impl Mul<f32x4> for FourPoints {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: f32x4) -> Self {
        self.zip(Self([factors; 3]), f32x4::mul)
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct FourPoses {
    axes: [FourPoints; 3],
    pub origins: FourPoints,
}

impl FourPoses {
    #[inline(always)]
    pub fn new(pose_of: impl Fn(usize) -> Affine3) -> Self {
        let [a, b, c, d] = from_fn(pose_of);
        let axis = |axis| {
            FourPoints::new([
                a.matrix3.col(axis),
                b.matrix3.col(axis),
                c.matrix3.col(axis),
                d.matrix3.col(axis),
            ])
        };
        let origins = FourPoints::new([a.translation, b.translation, c.translation, d.translation]);
        Self { axes: [axis(0), axis(1), axis(2)], origins }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Affine3 {
        let [x, y, z] = &self.axes;
        Affine3 {
            matrix3: Mat3::from_cols(x.lane(lane), y.lane(lane), z.lane(lane)),
            translation: self.origins.lane(lane),
        }
    }

    #[inline(always)]
    fn transform_vectors(&self, FourPoints([x, y, z]): FourPoints) -> FourPoints {
        self.axes[0] * x + self.axes[1] * y + self.axes[2] * z
    }

    #[inline(always)]
    pub fn transform_points(&self, points: FourPoints) -> FourPoints {
        self.transform_vectors(points) + self.origins
    }

    /// Each pose times that of the same lane.
    #[inline(always)]
    pub fn times(&self, other: &Self) -> Self {
        let [x, y, z] = other.axes;
        Self {
            axes: [self.transform_vectors(x), self.transform_vectors(y), self.transform_vectors(z)],
            origins: self.transform_points(other.origins),
        }
    }

    #[inline(always)]
    pub fn determinants(&self) -> f32x4 {
        self.axes[0].cross(self.axes[1]).dot(self.axes[2])
    }

    /// See [`super::largest_scale`].
    #[inline(always)]
    pub fn largest_scales(&self) -> f32x4 {
        let [x, y, z] = self.axes;
        let (xy, yz, zx) = (x.dot(y).abs(), y.dot(z).abs(), z.dot(x).abs());
        (x.dot(x) + xy + zx).fast_max(y.dot(y) + xy + yz).fast_max(z.dot(z) + yz + zx).sqrt()
    }
}
