//! Cheap bounds around all that a shape passes through in one step: a capsule, and the box around that.

use glam::{Affine3A, Mat3A, Vec3A};

use super::distance::closest_on_segments;
use super::quad::SegmentFilter;
use super::{Shape, TOUCH_DISTANCE};

/// No direction is stretched by more than this. It is exact unless the basis is sheared.
#[inline]
pub(crate) fn largest_scale(basis: &Mat3A) -> f32 {
    let gram = (basis.transpose() * *basis).abs();
    (gram.x_axis + gram.y_axis + gram.z_axis).max_element().sqrt()
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Envelope {
    ends: [Vec3A; 2],
    radius: f32,
}

impl Envelope {
    #[inline]
    pub fn of_shape(shape: &Shape, from: &Affine3A, to: &Affine3A) -> Self {
        Self::swept(shape.spine.map(Vec3A::from), shape.radius, from, to)
    }

    /// On an arc of 180 degrees or less, a point stays within half its chord of the chord's middle.
    #[inline]
    pub fn swept(spine: [Vec3A; 2], radius: f32, from: &Affine3A, to: &Affine3A) -> Self {
        let [(a, chord_a), (b, chord_b)] = spine.map(|end| {
            let (before, after) = (from.transform_point3a(end), to.transform_point3a(end));
            (before.midpoint(after), before.distance_squared(after))
        });
        let rounding = TOUCH_DISTANCE + a.abs().max_element() * 5e-7;
        Self {
            ends: [a, b],
            radius: radius * largest_scale(&to.matrix3) + chord_a.max(chord_b).sqrt() / 2.0 + rounding,
        }
    }

    pub fn of_segment(from: Vec3A, to: Vec3A) -> Self {
        Self { ends: [from, to], radius: from.distance(to) * 1e-6 }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { radius: self.radius + margin + TOUCH_DISTANCE, ..self }
    }

    #[inline]
    pub fn aabb(&self) -> Aabb {
        let [a, b] = self.ends;
        Aabb { low: a.min(b) - self.radius, high: a.max(b) + self.radius }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        let (near, far) = closest_on_segments(self.ends, other.ends);
        near.distance_squared(far) <= (self.radius + other.radius).powi(2)
    }

    /// Metres from this envelope to `ball`, which must have both its ends at one point.
    #[inline]
    pub fn gap_to_ball(&self, ball: &Self) -> f32 {
        let (way, offset) = (self.ends[1] - self.ends[0], ball.ends[0] - self.ends[0]);
        let along = (offset.dot(way) / way.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        (offset - way * along).length() - self.radius - ball.radius
    }

    #[inline]
    pub fn segment_filter(&self) -> SegmentFilter {
        SegmentFilter::new(self.ends, self.radius)
    }
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Aabb {
    pub const EMPTY: Self = Self { low: Vec3A::MAX, high: Vec3A::MIN };

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
    }
}
