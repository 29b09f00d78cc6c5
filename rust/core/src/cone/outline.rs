//! A cone as lines, for gizmos and debug views.

use glam::{DVec3, Vec3};

use super::AimedCone;
use super::shape::sin_cos;

impl AimedCone {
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
            (self.apex + self.tilted(DVec3::new(level.x, height, level.y))).as_vec3()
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
