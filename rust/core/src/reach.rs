//! How far from its caster an ability can strike.

use glam::{Affine3A, Vec3, Vec3A};

use crate::geometry::{Motion, Shape, ShapeError, Sweeper};

/// Metres. An AI cannot plan for less.
pub const MIN_REACH: f64 = 1.0;
/// Metres allowed for the victim's own body, and for an inexact stop.
pub const REACH_SLACK: f64 = 0.25;
/// Metres, for an ability that appears wherever it is aimed.
pub const DEFAULT_TARGETED_REACH: f64 = 20.0;
/// Metres that any point of a hitbox may move between two poses that are measured.
const POSE_SPACING: f32 = 0.002;
const MAX_POSES_BETWEEN_KEYS: f32 = 512.0;

/// Where an ability's object appears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spawn {
    Caster,
    PointBlank,
    Target,
    Forward,
    Camera,
    Spawner,
}

impl Spawn {
    pub const ALL: [Self; 6] =
        [Self::Caster, Self::PointBlank, Self::Target, Self::Forward, Self::Camera, Self::Spawner];
}

/// The reach of an ability that moves, or `None` if it does not.
pub fn of_travelling(speed: f64, lifetime: f64) -> Option<f64> {
    let way = speed.max(0.0) * lifetime.max(0.0);
    (way > 0.0).then(|| way.max(MIN_REACH))
}

/// The reach of an ability that stays where it appears: its whole width, just outside the caster.
pub fn of_still(spawn: Spawn, caster_radius: f64, half_extent: f64) -> f64 {
    if spawn == Spawn::Target {
        return DEFAULT_TARGETED_REACH;
    }
    (caster_radius.max(0.0) + 2.0 * half_extent.max(0.0) + REACH_SLACK).max(MIN_REACH)
}

/// Half the larger level side of a box that has these corners, once scaled.
pub fn half_extent([low, high]: [Vec3; 2], scale: Vec3) -> f64 {
    let size = ((high - low) * scale).abs();
    f64::from(size.x.max(size.z)) / 2.0
}

/// An upright capsule that stands on the plane Y = 0, anywhere along a level line from the origin.
pub struct Dummy {
    shape: Shape,
    radius: f32,
    /// Where its middle is when it stands at the origin.
    middle: Vec3A,
    direction: Vec3A,
}

impl Dummy {
    /// `direction` must be level and of unit length. `height` is from tip to tip.
    pub fn new(direction: Vec3, radius: f32, height: f32) -> Result<Self, ShapeError> {
        // A radius of 0 measures the blade itself.
        let radius = if radius == 0.0 { 1e-4 } else { radius };
        let height = if height >= 0.0 { height.max(2.0 * radius) } else { height };
        let shape = Shape::capsule(radius, height)?;
        Ok(Self { shape, radius, middle: Vec3A::Y * height / 2.0, direction: direction.into() })
    }

    /// The farthest that its axis may stand and be struck by a shape that goes on arcs through each list of
    /// poses. 0 if it is never struck.
    pub fn farthest_struck(&self, shape: &Shape, paths: &[Vec<Affine3A>]) -> f32 {
        let (mut sweeper, mut farthest) = (Sweeper::default(), 0.0);
        for path in paths {
            for (place, from) in path.iter().enumerate() {
                let arc = Motion::new(from, path.get(place + 1).unwrap_or(from));
                let way = arc.pose_at(1.0).translation.distance(from.translation)
                    + arc.angle() * shape.reach_at(from);
                let count = (way / POSE_SPACING).ceil().clamp(1.0, MAX_POSES_BETWEEN_KEYS) as u16;
                for index in 0..count {
                    let pose = arc.pose_at(f32::from(index) / f32::from(count));
                    farthest = self.touch_beyond(farthest, shape, &pose, &mut sweeper).unwrap_or(farthest);
                }
            }
        }
        farthest
    }

    /// Brings it in from afar until it touches the shape, but no nearer than `least` metres.
    fn touch_beyond(&self, least: f32, shape: &Shape, pose: &Affine3A, sweeper: &mut Sweeper) -> Option<f32> {
        let clear = pose.translation.dot(self.direction) + shape.reach_at(pose) + self.radius + POSE_SPACING;
        if clear <= least {
            return None;
        }
        let [from, to] = [clear, least]
            .map(|distance| Affine3A::from_translation((self.middle + self.direction * distance).into()));
        let touch = sweeper.first_touch(
            (&self.shape, &Motion::new(&from, &to)),
            (shape, &Motion::new(pose, pose)),
            [0.0, 1.0],
        )?;
        Some(clear + (least - clear) * touch.fraction)
    }
}
