//! An aim ray, and what may be believed about it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Metres by which a point may miss the ray, at `distance` along it.
pub fn tolerance(distance: f32) -> f32 {
    5.0 + 0.01 * distance
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ray {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

impl Ray {
    /// Whether its numbers are sound and it starts within `max_offset` of `home`.
    pub fn starts_near(&self, home: Vec3, max_offset: f32) -> bool {
        (self.direction.length() - 1.0).abs() < 1e-3 && self.origin.distance(home) <= max_offset
    }

    /// How far along the ray `point` lies, if it is ahead and within the tolerance.
    pub(crate) fn distance_along(&self, point: Vec3) -> Option<f32> {
        let along = (point - self.origin).dot(self.direction);
        let off = point.distance(self.origin + self.direction * along);
        (along >= 0.0 && along.is_finite() && off <= tolerance(along)).then_some(along)
    }

    /// Radians between the ray and the way to `point`.
    pub(crate) fn angle_to(&self, point: Vec3) -> f32 {
        let way = point - self.origin;
        libm::atan2f(way.cross(self.direction).length(), way.dot(self.direction))
    }
}
