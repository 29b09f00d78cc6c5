//! Where a swing sends things: a gun's shot, and a struck target.

use glam::Vec3;

/// Metres ahead of the cone's origin at which shots appear.
const MUZZLE_OFFSET: f32 = 0.5;

/// In world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

impl Shot {
    /// From the muzzle to the target's centre, or along the cone's `facing` if there is no target.
    pub fn aimed(cone_origin: Vec3, facing: Vec3, target: Option<Vec3>) -> Self {
        let origin = cone_origin + facing * MUZZLE_OFFSET;
        let direction = match target {
            // A target nearer than the muzzle must not turn the shot round.
            Some(center) if (center - origin).dot(facing) > 0.0 => (center - origin).normalize_or(facing),
            _ => facing,
        };
        Self { origin, direction }
    }
}

/// A level push away from the attacker. There is none for a target straight above or below it.
pub fn knockback(attacker_feet: Vec3, target_feet: Vec3, strength: f32) -> Vec3 {
    (target_feet - attacker_feet).with_y(0.0).normalize_or_zero() * strength
}
