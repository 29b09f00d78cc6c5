//! Rays against the level, which pass through the bodies of chosen combatants.

use godot::classes::{PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, World3D};
use godot::prelude::*;
use hitcone_core::geometry::Touch;
use hitcone_core::glam::Vec3;
use hitcone_core::walls::SURFACE_DEPTH;

use super::convert::{from_key, to_core, to_godot};
use super::{Handle, Space, names, tree};

/// The most bodies that one ray passes through.
pub const MAX_BODIES: usize = 256;

/// The engines' rays slip through the corners and edges of triangles, which whole numbers often aim at. So two are cast,
/// set off by these metres in no direction that a level is built along. Both point up, to stay above a floor.
const OFF_THE_GRID: [Vec3; 2] = [Vec3::new(1.31e-4, 2.03e-4, 0.77e-4), Vec3::new(1.13e-4, 0.59e-4, 3.07e-4)];

pub struct BodyHit {
    pub rid: Rid,
    pub collider: Option<Gd<Node>>,
    pub point: Vec3,
    pub normal: Vec3,
}

impl BodyHit {
    /// For a body that a ray on this line has met.
    pub fn touch_along(&self, [from, to]: [Vec3; 2]) -> Touch {
        let (direction, travel) = (to - from).normalize_and_length();
        let along = (self.point - from).dot(direction);
        Touch {
            fraction: if along > 0.0 { (along / travel).min(1.0) } else { 0.0 },
            point: self.point,
            normal: self.normal,
            direction,
            travel,
        }
    }

    /// For the hit of a ray that was set off from its line by `aside`: where the line itself meets that surface.
    fn put_back(self, aside: Vec3, direction: Vec3) -> Self {
        let along = aside.dot(self.normal) / direction.dot(self.normal);
        let along = if along.abs() < 0.1 { along } else { 0.0 };
        Self { point: self.point - aside + direction * along, ..self }
    }

    /// Whether the body is one of these nodes, or lies below one.
    pub fn belongs_to(&self, owners: &[&Handle]) -> bool {
        self.collider.as_ref().is_some_and(|body| owners.iter().any(|owner| tree::owns(owner, body)))
    }
}

pub struct Rays {
    /// None if it cannot be read, or if there is no layer to read.
    space: Option<Gd<PhysicsDirectSpaceState3D>>,
    mask: u32,
}

impl Rays {
    pub fn new(world: Option<Gd<World3D>>, mask: u32) -> Self {
        if mask == 0 || Space::Solid.refused_outside_physics("a test of sight") {
            return Self { space: None, mask };
        }
        Self { space: world.and_then(|world| world.get_direct_space_state()), mask }
    }

    pub fn in_space(space: Gd<PhysicsDirectSpaceState3D>, mask: u32) -> Self {
        Self { space: Some(space), mask }
    }

    /// Every body whose front the ray meets, near to far, as a camera sees them.
    pub fn pierce(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = BodyHit> + use<> {
        self.pierce_with(PhysicsRayQueryParameters3D::new_gd(), from, to)
    }

    /// The engine gives the first body, and each is then excluded.
    fn pierce_with(
        &self,
        mut query: Gd<PhysicsRayQueryParameters3D>,
        from: Vec3,
        to: Vec3,
    ) -> impl Iterator<Item = BodyHit> + use<> {
        let usable = (to - from).length_squared().is_normal();
        query.set_from(to_godot(from));
        query.set_to(to_godot(to));
        query.set_collision_mask(self.mask);
        let (mut space, mut passed, names) =
            (self.space.clone().filter(|_| usable), Array::<Rid>::new(), names());
        let next = move || {
            query.set_exclude(&passed);
            let hit = space.as_mut()?.intersect_ray(&query);
            let rid = hit.get(&names.rid)?.to::<Rid>();
            passed.push(rid);
            let [point, normal] = [&names.position, &names.normal].map(|name| to_core(hit.at(name).to()));
            Some(BodyHit {
                rid,
                collider: from_key(hit.at(&names.collider_id).to::<i64>() as u64),
                point,
                normal,
            })
        };
        std::iter::from_fn(next).take(MAX_BODIES)
    }

    /// The nearest bodies on a line that `count`, at most `most`, by the rules of walls. A line that starts inside one
    /// meets it, and one that starts on its surface does so only if it goes in. A triangle counts from either side.
    pub fn walls_between(
        &self,
        [from, to]: [Vec3; 2],
        counts: impl Fn(&BodyHit) -> bool,
        most: usize,
    ) -> Vec<BodyHit> {
        let direction = (to - from).normalize_or_zero();
        let lead = direction * (SURFACE_DEPTH + from.abs().max_element() * 3e-7).min(from.distance(to) / 2.0);
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_hit_back_faces(false);
        let scale = 1.0 + from.abs().max(to.abs()).max_element() * 5e-4;
        let [first, second] = OFF_THE_GRID.map(|offset| offset.reject_from_normalized(direction) * scale);
        let cast = |query: &Gd<PhysicsRayQueryParameters3D>, aside: Vec3, start: Vec3, end: Vec3| {
            let found = self.pierce_with(query.clone(), start + aside, end + aside);
            found.filter(&counts).map(move |body| body.put_back(aside, direction))
        };
        // A line from the seam of two walls may cut the edge of one within its lead. A thin wall it would cross.
        let entries = |aside: Vec3, end: Vec3| {
            let query = &query;
            let only_cuts = move |entry: &BodyHit| {
                (entry.point - from).dot(direction) < lead.length()
                    && cast(query, aside, from + lead, from - lead)
                        .any(|exit| exit.rid == entry.rid && exit.normal.dot(entry.normal) > -0.5)
            };
            cast(query, aside, from - lead, end).filter(move |entry| !only_cuts(entry)).take(most)
        };
        let mut found: Vec<_> = entries(first, to).collect();
        let end = found.last().filter(|_| found.len() == most).map_or(to, |last| last.point - lead);
        if (end - from - lead).dot(direction) > 0.0 {
            let is_new = |found: &[BodyHit], body: &BodyHit| {
                most == 1 || found.iter().all(|known| known.rid != body.rid)
            };
            for missed in entries(second, end) {
                if is_new(&found, &missed) {
                    found.push(missed);
                }
            }
            // The way back meets the faces through which the line comes out, and a body that it never leaves.
            query.set_hit_from_inside(true);
            let exits = cast(&query, first, end, from + lead).filter(|exit| is_new(&found, exit));
            for exit in exits.collect::<Vec<_>>() {
                let is_inside = cast(&query, first, from + lead, from + lead * 2.0)
                    .any(|body| body.rid == exit.rid && body.normal == Vec3::ZERO);
                if is_inside {
                    found.push(BodyHit { point: from, normal: -direction, ..exit });
                } else if exit.normal != Vec3::ZERO {
                    found.push(BodyHit { normal: -exit.normal, ..exit });
                }
            }
        }
        found.sort_by(|a, b| (a.point - from).dot(direction).total_cmp(&(b.point - from).dot(direction)));
        found.truncate(most);
        found
    }

    /// A way that cannot be looked at is not clear, so that nothing is ever aimed at through a wall.
    pub fn is_clear(&self, from: Vec3, to: Vec3, hides: impl Fn(&BodyHit) -> bool) -> bool {
        self.mask == 0 || (self.space.is_some() && self.walls_between([from, to], hides, 1).is_empty())
    }
}
