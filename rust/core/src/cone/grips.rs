//! The four points by which an editor drags a cone, in the order of [`Cone::KEYS`].

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Cone;

/// Degrees at which the grip of a steeper cone is shown, so that it stays within reach.
const STEEPEST_GRIP: f64 = 75.0;

impl Cone {
    /// The front of the rim, the apex, the side of the rim and its top.
    pub fn grips(&self, origin: Vec3, yaw: f64) -> [Vec3; 4] {
        let aimed = self.aim(origin, yaw);
        let (apex, length) = (aimed.apex(), aimed.length() as f32);
        let side = self.aim(origin, yaw + self.half_angle_deg.min(180.0).to_radians()).facing();
        let front = apex + aimed.facing() * length;
        let rise = length * libm::tan(self.vertical_deg.min(STEEPEST_GRIP).to_radians()) as f32;
        [front, apex, apex + side * length, front + Vec3::Y * rise]
    }

    /// The value that puts a grip under a ray from the eye, if the ray can reach it.
    pub fn drag(&self, origin: Vec3, yaw: f64, grip: usize, eye: Vec3, ray: Vec3) -> Option<f64> {
        let aimed = self.aim(origin, yaw);
        let (apex, facing) = (aimed.apex(), aimed.facing());
        let from_apex_on = |normal: Vec3| {
            let along = (apex - eye).dot(normal) / ray.dot(normal);
            (along > 0.0).then(|| eye + ray * along - apex)
        };
        let ahead_of_origin = || {
            let offset = from_apex_on(ray.reject_from_normalized(facing))?;
            Some(f64::from(offset.dot(facing)) - self.pull_back)
        };
        let degrees = |turn: Vec2| libm::atan2(turn.y.abs().into(), turn.x.into()).to_degrees();
        let value = match grip {
            0 => ahead_of_origin()?,
            1 => -ahead_of_origin()?,
            2 => from_apex_on(Vec3::Y)
                .map(|at| degrees(Vec2::new(at.dot(facing), facing.xz().perp_dot(at.xz()))))?,
            _ => from_apex_on(facing.cross(Vec3::Y))
                .map(|at| degrees(Vec2::new(at.dot(facing), at.y)).min(90.0))?,
        };
        value.is_finite().then(|| (value.max(0.0) * 100.0).round() / 100.0)
    }
}
