//! Rays against the level, which pass through the bodies of chosen combatants.

use std::sync::LazyLock;

use godot::classes::{Engine, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, ProjectSettings};
use godot::prelude::*;
use hitcone_core::glam::Vec3;

use super::convert::{object, to_core, to_godot};
use super::{Handle, World, combatant, report};

/// The most bodies that one ray passes through.
pub const MAX_BODIES: usize = 256;

pub struct BodyHit {
    pub collider: Option<Gd<Node>>,
    pub point: Vec3,
    pub normal: Vec3,
}

impl BodyHit {
    /// Whether the body is one of these nodes, or lies below one.
    pub fn belongs_to(&self, owners: &[&Handle]) -> bool {
        self.collider.as_ref().is_some_and(|body| owners.iter().any(|owner| combatant::owns(owner, body)))
    }
}

/// False between physics ticks in a project whose physics runs on its own thread.
pub fn physics_is_readable() -> bool {
    static IS_THREADED: LazyLock<bool> = LazyLock::new(|| {
        let setting =
            ProjectSettings::singleton().get_setting_with_override("physics/3d/run_on_separate_thread");
        cfg!(feature = "threads") && setting.booleanize()
    });
    !*IS_THREADED || Engine::singleton().is_in_physics_frame()
}

/// While the physics space cannot be read: reports that `what` needs it, and returns true.
pub fn refused_outside_physics(what: &str) -> bool {
    if physics_is_readable() {
        return false;
    }
    report(format!(
        "{what} needs the physics space, which runs on its own thread; call it from _physics_process"
    ));
    true
}

pub struct Rays {
    /// None if it cannot be read, or if there is no layer to read.
    space: Option<Gd<PhysicsDirectSpaceState3D>>,
    mask: u32,
}

impl Rays {
    pub fn new(world: &World, mask: u32) -> Self {
        if mask == 0 || refused_outside_physics("a test of sight") {
            return Self { space: None, mask };
        }
        Self { space: world.resource().and_then(|world| world.get_direct_space_state()), mask }
    }

    /// Every body on the way, near to far. The engine gives the first; each is then excluded.
    pub fn pierce(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = BodyHit> {
        let usable = (to - from).length_squared().is_normal();
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_from(to_godot(from));
        query.set_to(to_godot(to));
        query.set_collision_mask(self.mask);
        let (mut space, mut passed) = (self.space.clone().filter(|_| usable), Array::<Rid>::new());
        let next = move || {
            query.set_exclude(&passed);
            let hit = space.as_mut()?.intersect_ray(&query);
            passed.push(hit.get("rid")?.to::<Rid>());
            Some(BodyHit {
                collider: object(&hit.at("collider")),
                point: to_core(hit.at("position").to()),
                normal: to_core(hit.at("normal").to()),
            })
        };
        std::iter::from_fn(next).take(MAX_BODIES)
    }

    /// The first body that belongs to none of `ignored`.
    pub fn first(&self, from: Vec3, to: Vec3, ignored: &[&Handle]) -> Option<BodyHit> {
        self.pierce(from, to).find(|hit| !hit.belongs_to(ignored))
    }

    /// A way that cannot be looked at is not clear, so that nothing is ever aimed at through a wall.
    pub fn is_clear(&self, from: Vec3, to: Vec3, ignored: &[&Handle]) -> bool {
        self.mask == 0 || (self.space.is_some() && self.first(from, to, ignored).is_none())
    }
}
