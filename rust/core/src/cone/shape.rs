//! The one cone test that reticles, the panel and damage all call.

use glam::{BVec4A, DVec2, DVec3, Vec3, Vec3Swizzles, Vec4};
use thiserror::Error;

/// Metres from the apex within which a target has no direction, so passes both angle tests.
const APEX_RADIUS: f64 = 0.0001;
/// Radians of rounding that keep a target exactly on an edge inside.
const EDGE_SLACK: f64 = 1e-12;

/// The shape of a weapon's cone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    /// Metres of reach ahead of the origin.
    pub reach: f64,
    /// Metres by which the apex sits behind the origin.
    pub pull_back: f64,
    /// Degrees to either side of the facing.
    pub half_angle_deg: f64,
    /// Degrees above and below the level; 90 or more is unbounded.
    pub vertical_deg: f64,
}

impl Default for Cone {
    fn default() -> Self {
        Self { reach: 2.4, pull_back: 0.5, half_angle_deg: 30.0, vertical_deg: 40.0 }
    }
}

impl Cone {
    /// The weapon-table keys of the four fields, in their order.
    pub const KEYS: [&str; 4] = ["hit_h_dist", "hit_v_dist", "hit_h_angle_deg", "hit_v_angle_deg"];

    /// Places the cone. Yaw 0 faces +Z.
    pub fn aim(&self, origin: Vec3, yaw: f64) -> AimedCone {
        let facing = sin_cos(yaw);
        let origin = origin.as_dvec3();
        let apex = origin.xz() - facing * self.pull_back;
        AimedCone {
            shape: *self,
            apex: DVec3::new(apex.x, origin.y, apex.y),
            facing,
            side: sin_cos(self.half_angle_deg.min(180.0).to_radians()),
            slope: sin_cos(self.vertical_deg.to_radians()),
        }
    }
}

/// The yaw that faces along `direction`, unless that is straight up or down.
pub fn yaw_towards(direction: Vec3) -> Option<f64> {
    (direction.xz() != glam::Vec2::ZERO).then(|| libm::atan2(direction.x.into(), direction.z.into()))
}

fn sin_cos(angle: f64) -> DVec2 {
    libm::sincos(angle).into()
}

/// The test that a target failed, and by how much.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum Miss {
    #[error("its position or size is not a finite number")]
    NotFinite,
    #[error("out of reach by {0:.2} m")]
    Reach(f64),
    #[error("outside the horizontal angle by {0:.1} degrees")]
    Angle(f64),
    #[error("outside the vertical angle by {0:.1} degrees")]
    Slope(f64),
}

/// A cone at a place, ready to test many targets.
#[derive(Clone, Copy, Debug)]
pub struct AimedCone {
    shape: Cone,
    apex: DVec3,
    /// World x and z.
    facing: DVec2,
    /// Sine and cosine of the horizontal half-angle.
    side: DVec2,
    /// Sine and cosine of the vertical half-angle.
    slope: DVec2,
}

impl AimedCone {
    pub fn apex(&self) -> Vec3 {
        self.apex.as_vec3()
    }

    pub fn facing(&self) -> Vec3 {
        DVec3::new(self.facing.x, 0.0, self.facing.y).as_vec3()
    }

    /// Metres from the apex to the rim, for a target with no radius.
    pub fn length(&self) -> f64 {
        self.shape.reach + self.shape.pull_back
    }

    /// The level distance from the apex, if the target is inside. Its radius adds only reach.
    #[inline]
    pub fn distance(&self, target: Vec3, radius: f64) -> Option<f64> {
        let offset = target.as_dvec3() - self.apex;
        let distance = offset.xz().length();
        let inside = offset.is_finite()
            && distance <= self.length() + radius
            && self.within_angle(offset.xz(), distance)
            && self.within_slope(offset.y, distance);
        inside.then_some(distance)
    }

    /// Whether the bearing alone lets the target in. It needs neither radius nor height, so a
    /// caller can reject most targets before it pays to read those.
    #[inline]
    pub fn faces(&self, target: Vec3) -> bool {
        let offset = (target.as_dvec3() - self.apex).xz();
        self.within_angle(offset, offset.length())
    }

    /// [`Self::distance`], with the reason for a miss.
    pub fn explain(&self, target: Vec3, radius: f64) -> Result<f64, Miss> {
        let offset = target.as_dvec3() - self.apex;
        let distance = offset.xz().length();
        let degrees = |y: f64, x: f64| libm::atan2(y.abs(), x).to_degrees();
        self.distance(target, radius).ok_or_else(|| {
            let excess = distance - self.length() - radius;
            if !offset.is_finite() || excess.is_nan() {
                Miss::NotFinite
            } else if excess > 0.0 {
                Miss::Reach(excess)
            } else if !self.faces(target) {
                let bearing = degrees(self.facing.perp_dot(offset.xz()), self.facing.dot(offset.xz()));
                Miss::Angle(bearing - self.shape.half_angle_deg)
            } else {
                Miss::Slope(degrees(offset.y, distance) - self.shape.vertical_deg)
            }
        })
    }

    /// Four targets at once, generously: false only where [`Self::distance`] is sure to miss.
    #[inline]
    pub(super) fn may_hold(&self, x: Vec4, z: Vec4, radius: Vec4) -> BVec4A {
        let (apex, facing, side) = (self.apex(), self.facing.as_vec2(), self.side.as_vec2());
        let (x, z) = (x - apex.x, z - apex.z);
        let reach = radius + (self.length() as f32 + self.rounding());
        let ahead = x * facing.x + z * facing.y;
        let aside = (z * facing.x - x * facing.y).abs();
        let past_edge = aside * side.y - ahead * side.x;
        (x * x + z * z).cmple(reach * reach * 1.001) & past_edge.cmple(reach * 0.001 + self.rounding())
    }

    /// Metres by which a test in single precision may differ from the exact one.
    #[inline]
    pub(super) fn rounding(&self) -> f32 {
        0.001 + self.apex().abs().max_element() * 1e-6
    }

    #[inline]
    fn within_angle(&self, offset: DVec2, distance: f64) -> bool {
        let (ahead, aside) = (self.facing.dot(offset), self.facing.perp_dot(offset).abs());
        // The sine of (bearing - half-angle) stays sharp at 0 degrees, where a cosine is flat.
        // It is also zero dead astern of a cone with no width, hence the second test.
        distance <= APEX_RADIUS
            || (aside * self.side.y - ahead * self.side.x <= EDGE_SLACK * distance
                && (ahead >= 0.0 || self.shape.half_angle_deg >= 90.0))
    }

    #[inline]
    fn within_slope(&self, rise: f64, distance: f64) -> bool {
        distance <= APEX_RADIUS
            || self.shape.vertical_deg >= 90.0
            || rise.abs() * self.slope.y - distance * self.slope.x <= EDGE_SLACK * distance
    }

    /// Line segments around the region in which a target's centre passes, for drawing.
    pub fn outline(&self) -> Vec<[Vec3; 2]> {
        const STEPS: i32 = 24;
        let length = self.length();
        // An unbounded cone is drawn as tall as it is long.
        let rise =
            if self.shape.vertical_deg >= 90.0 { length } else { length * self.slope.x / self.slope.y };
        let rim = |step: i32, height: f64| {
            let across = f64::from(2 * step - STEPS) / f64::from(STEPS);
            let turn = sin_cos(across * self.shape.half_angle_deg.min(180.0).to_radians());
            let level = (self.facing * turn.y + self.facing.perp() * turn.x) * length;
            (self.apex + DVec3::new(level.x, height, level.y)).as_vec3()
        };
        let mut lines = Vec::new();
        for height in [0.0, rise, -rise] {
            lines.extend((0..STEPS).map(|step| [rim(step, height), rim(step + 1, height)]));
            lines.extend([0, STEPS].map(|step| [self.apex(), rim(step, height)]));
        }
        lines.extend([0, STEPS].map(|step| [rim(step, -rise), rim(step, rise)]));
        lines
    }
}
