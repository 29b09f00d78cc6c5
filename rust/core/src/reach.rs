//! How far from its caster an ability can strike.

/// Metres. An AI cannot plan for less.
pub const MIN_REACH: f64 = 1.0;
/// Metres allowed for the victim's own body, and for an inexact stop.
pub const REACH_SLACK: f64 = 0.25;
/// Metres, for an ability that appears wherever it is aimed.
pub const DEFAULT_TARGETED_REACH: f64 = 20.0;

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
pub fn half_extent([low, high]: [glam::Vec3; 2], scale: glam::Vec3) -> f64 {
    let size = ((high - low) * scale).abs();
    f64::from(size.x.max(size.z)) / 2.0
}
