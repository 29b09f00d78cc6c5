//! Asks a 3D physics engine which walls are near.

use godot::classes::{
    BoxShape3D, CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
    SoftBody3D, SphereShape3D,
};
use godot::prelude::*;
use hitcone_core::glam::{Affine3A, BVec3, Vec3};
use hitcone_core::walls::Capsule;
use rustc_hash::FxHashSet;

use super::shapes::is_concave;
use super::survey::{Body, Found, Instruments};
use crate::engine::convert::{from_key, to_affine, to_godot};
use crate::engine::{Rays, direct, names};

/// The most shapes in one answer of the engine's. Jolt lists a mesh once for each triangle, which fills any answer.
const ANSWER: usize = 64;
/// Metres of a way that one question covers, unless that would take more than `MOST_QUESTIONS`.
const STRIDE: f32 = 4.0;
const MOST_QUESTIONS: f32 = 64.0;
/// Metres of flight for each one that it comes nearer to the back of a triangle. One that is flatter meets it later.
const FLATTEST_APPROACH: f32 = 20.0;
/// Godot Physics drops all but 2,048 of the shapes near a question, whatever their layer, and says nothing.
const MOST_SHAPES_NEAR: usize = 1024;

/// The engines whose shapes are what the server says that they are.
#[derive(Clone, Copy, PartialEq)]
enum KnownEngine {
    Jolt,
    GodotPhysics,
}

pub struct SolidSurvey {
    pub found: Found,
    shapes_read: FxHashSet<(usize, i32)>,
    has_opaque_bodies: bool,
    engine: Option<KnownEngine>,
    space: Gd<PhysicsDirectSpaceState3D>,
    query: Gd<PhysicsShapeQueryParameters3D>,
    /// The bodies of which there is no more to learn, and how many of them `query` knows.
    excluded: (Array<Rid>, usize),
    /// That of the ball which `query` has, or 0.
    radius: f32,
    /// The corners of a region in which all has been found.
    covered: Option<[Vec3; 2]>,
}

impl SolidSurvey {
    pub fn new(space: Gd<PhysicsDirectSpaceState3D>, mask: u32, instruments: &mut Instruments) -> Self {
        let engine = match space.get_class().to_string().as_str() {
            "JoltPhysicsDirectSpaceState3D" => Some(KnownEngine::Jolt),
            "GodotPhysicsDirectSpaceState3D" => Some(KnownEngine::GodotPhysics),
            _ => None,
        };
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_collision_mask(mask);
        let (found, shapes_read, excluded) = Default::default();
        let mut survey = Self {
            found,
            shapes_read,
            has_opaque_bodies: engine.is_none(),
            engine,
            space,
            query,
            excluded,
            radius: 0.0,
            covered: None,
        };
        let (server, unasked) = (
            PhysicsServer3D::singleton(),
            instruments.motions.as_ref().map(|motions| motions.to_read_unasked::<CollisionObject3D>()),
        );
        for (rid, body) in
            unasked.into_iter().flatten().filter(|(_, body)| body.get_collision_layer() & mask != 0)
        {
            if survey.is_in_space(&server, rid)
                && let Some(place) = survey.place_of(&server, rid, Some(body.upcast()), instruments)
            {
                survey.read_whole(&server, place, instruments);
            }
        }
        survey
    }

    /// A body whose `process_mode` is disabled is in none, and one that has been reparented may be in another.
    fn is_in_space(&self, server: &Gd<PhysicsServer3D>, body: Rid) -> bool {
        let space = server.body_get_space(body);
        space.is_valid() && server.clone().space_get_direct_state(space).as_ref() == Some(&self.space)
    }

    pub fn needs_engine(&self) -> bool {
        self.has_opaque_bodies
    }

    pub fn is_opaque(&self, body: Rid) -> bool {
        self.engine.is_none()
            || self.found.places.get(&body).is_some_and(|place| self.found.bodies[*place].is_opaque)
    }

    pub fn has_read(&self, body: Rid) -> bool {
        self.found.places.contains_key(&body) && !self.is_opaque(body)
    }

    fn has_covered(&self, [low, high]: [Vec3; 2]) -> bool {
        self.engine.is_none()
            || self.covered.is_some_and(|[first, last]| first.cmple(low).all() && high.cmple(last).all())
    }

    pub fn look_around(&mut self, capsule: &Capsule, instruments: &mut Instruments) {
        let region = Capsule::corners(std::iter::once(*capsule));
        if capsule.ends[0].distance(capsule.ends[1]) > STRIDE {
            self.look_along(capsule, instruments);
        } else if !self.has_covered(region) {
            self.ask_from_corners(instruments.widened(region), usize::MAX, instruments);
        }
    }

    /// The engines pass over a triangle that faces away from a question's centre. So each question is a ball around
    /// a point from which the thing flies on, and a ray the other way finds what it meets from behind.
    pub fn look_along(&mut self, capsule: &Capsule, instruments: &mut Instruments) {
        if self.has_covered(Capsule::corners(std::iter::once(*capsule))) {
            return;
        }
        let [from, to] = capsule.ends;
        let count = (from.distance(to) / STRIDE).ceil().clamp(1.0, MOST_QUESTIONS);
        let radius = from.distance(to) / count + capsule.radius + instruments.margin();
        if !(radius..radius * 1.5).contains(&self.radius) && radius.is_finite() {
            let mut ball = SphereShape3D::new_gd();
            self.radius = radius * 1.1;
            ball.set_radius(self.radius);
            self.query.set_shape(&ball);
        }
        for index in 0..count as u8 {
            self.ask(from.lerp(to, f32::from(index) / count), usize::MAX, instruments);
        }
        // A ball touches a face before its middle comes to that, the more so the flatter it comes in.
        let beyond = to + (to - from).normalize_or_zero() * (capsule.radius * FLATTEST_APPROACH).min(STRIDE);
        for body in Rays::in_space(self.space.clone(), self.query.get_collision_mask()).pierce(beyond, from) {
            let server = PhysicsServer3D::singleton();
            if !self.found.places.contains_key(&body.rid)
                && let Some(place) = self.place_of(&server, body.rid, body.collider, instruments)
            {
                self.read_whole(&server, place, instruments);
            }
        }
    }

    /// Finds all that may come between these corners in this step, unless that is more than `most` shapes.
    pub fn look_over(
        &mut self,
        region: [Vec3; 2],
        way_width: f32,
        most: usize,
        instruments: &mut Instruments,
    ) -> bool {
        let (middle, size) = instruments.widened(region);
        // Beyond this a box is too coarse in single precision to find small walls.
        let is_done = self.engine.is_some()
            && size.cmplt(Vec3::splat(10_000.0)).all()
            && !(self.engine == Some(KnownEngine::GodotPhysics)
                && self.is_crowded(middle, size * 3.0, most.min(MOST_SHAPES_NEAR)))
            && self.ask_from_corners((middle, size), self.found.walls.count() + most, instruments);
        if is_done {
            self.covered = Some(region);
            self.found.walls.map(region, way_width);
        }
        is_done
    }

    /// Whichever way a triangle faces, some corner of a box is in front of it. So a box that covers this one is tried
    /// at each corner, the upper ones first.
    fn ask_from_corners(
        &mut self,
        (middle, size): (Vec3, Vec3),
        most: usize,
        instruments: &mut Instruments,
    ) -> bool {
        self.use_box(size * 2.0);
        let mut corners = (0..8).map(|corner| BVec3::new(corner & 1 != 0, corner & 4 == 0, corner & 2 != 0));
        corners.all(|corner| self.ask(middle + Vec3::select(corner, size, -size) / 2.0, most, instruments))
    }

    fn use_box(&mut self, size: Vec3) {
        let mut cuboid = BoxShape3D::new_gd();
        cuboid.set_size(to_godot(size));
        self.query.set_shape(&cuboid);
        self.radius = 0.0;
    }

    /// Whether this many shapes are in the box, on any layer, areas included.
    fn is_crowded(&mut self, center: Vec3, size: Vec3, count: usize) -> bool {
        let mask = self.query.get_collision_mask();
        self.use_box(size);
        self.aim(center);
        self.query.set_collision_mask(u32::MAX);
        self.query.set_collide_with_areas(true);
        let found = self.space.intersect_shape_ex(&self.query).max_results(count as i32).done().len();
        self.query.set_collision_mask(mask);
        self.query.set_collide_with_areas(false);
        found == count
    }

    fn aim(&mut self, center: Vec3) {
        let (bodies, known) = &mut self.excluded;
        if std::mem::replace(known, bodies.len()) != bodies.len() {
            self.query.set_exclude(bodies);
        }
        direct::aim(&self.query, &Affine3A::from_translation(center), Vec3::ZERO, 0.0);
    }

    /// Reads all that the query's shape touches at this point. False if that makes more than `most` shapes in all.
    fn ask(&mut self, center: Vec3, most: usize, instruments: &mut Instruments) -> bool {
        loop {
            self.aim(center);
            let found = self.space.intersect_shape_ex(&self.query).max_results(ANSWER as i32).done();
            if found.is_empty() {
                return true;
            }
            let (server, names, is_full, excluded) =
                (PhysicsServer3D::singleton(), names(), found.len() == ANSWER, self.excluded.0.len());
            for hit in found.iter_shared() {
                let rid = hit.at(&names.rid).to();
                let known = self.found.places.get(&rid).copied();
                let collider = || from_key(hit.at(&names.collider_id).to::<i64>() as u64);
                let Some(place) = known.or_else(|| self.place_of(&server, rid, collider(), instruments))
                else {
                    continue;
                };
                if self.found.bodies[place].is_excluded {
                    continue;
                }
                let is_concave = self.read_shape(&server, place, hit.at(&names.shape).to(), instruments);
                let is_lone = server.body_get_shape_count(rid) == 1;
                if is_lone {
                    self.exclude(place);
                } else if is_full {
                    self.read_whole(&server, place, instruments);
                }
                instruments
                    .motions
                    .iter_mut()
                    .for_each(|motions| motions.note_near(rid, is_concave && (is_lone || is_full)));
            }
            if self.found.walls.count() > most {
                return false;
            } else if !is_full || self.excluded.0.len() == excluded {
                return true;
            }
        }
    }

    /// Adds a body, with none of its shapes yet.
    fn place_of(
        &mut self,
        server: &PhysicsServer3D,
        rid: Rid,
        collider: Option<Gd<Node>>,
        instruments: &mut Instruments,
    ) -> Option<usize> {
        let is_wall = collider.as_ref().is_none_or(instruments.is_wall);
        let is_opaque =
            is_wall && collider.as_ref().is_some_and(|node| node.is_dynamic_class_of::<SoftBody3D>());
        let placing = if is_wall && !is_opaque {
            instruments.placing_of(server, rid, collider.as_ref())?
        } else {
            Default::default()
        };
        let place = self.found.add(rid, collider.into(), placing);
        self.found.bodies[place].is_opaque = is_opaque;
        self.has_opaque_bodies |= is_opaque;
        if !is_wall || is_opaque {
            self.exclude(place);
        }
        Some(place)
    }

    fn exclude(&mut self, place: usize) {
        self.found.bodies[place].is_excluded = true;
        self.excluded.0.push(self.found.bodies[place].rid);
    }

    /// The server does not say which shapes are disabled, but a node does.
    fn read_whole(&mut self, server: &PhysicsServer3D, place: usize, instruments: &mut Instruments) {
        if self.found.bodies[place].is_excluded {
            return;
        }
        let owner = self.owner_of(place);
        for index in 0..server.body_get_shape_count(self.found.bodies[place].rid) {
            if owner
                .as_ref()
                .is_none_or(|owner| !owner.is_shape_owner_disabled(owner.shape_find_owner(index)))
            {
                self.read_shape(server, place, index, instruments);
            }
        }
        self.exclude(place);
    }

    /// The node that keeps the body's shapes, if it keeps them all.
    fn owner_of(&self, place: usize) -> Option<Gd<CollisionObject3D>> {
        let Body { rid, collider, .. } = &self.found.bodies[place];
        collider
            .cast::<CollisionObject3D>()
            .get()
            .filter(|owner| owner.get_rid() == *rid && !owner.get_shape_owners().is_empty())
    }

    /// True if it is a mesh or a height map that had not been read.
    fn read_shape(
        &mut self,
        server: &PhysicsServer3D,
        place: usize,
        index: i32,
        instruments: &mut Instruments,
    ) -> bool {
        if !self.shapes_read.insert((place, index)) {
            return false;
        }
        let Body { rid, pose, motion, .. } = self.found.bodies[place];
        let (shape, pose) = (
            server.body_get_shape(rid, index),
            pose * to_affine(server.body_get_shape_transform(rid, index)),
        );
        let kind = server.shape_get_type(shape);
        let owner = if is_concave(kind) { self.owner_of(place) } else { None };
        match instruments.shapes.read(server, (shape, kind), owner.as_ref(), index, &pose) {
            Some(shape) => self.found.walls.add(place as u64, shape, pose, motion),
            None => (self.found.bodies[place].is_opaque, self.has_opaque_bodies) = (true, true),
        }
        is_concave(kind)
    }
}

impl Instruments<'_> {
    /// The middle and the size of a box around the region, within which a wall may reach that. It is tall, since
    /// Godot Physics is quick to find a terrain that a box cuts, and slow to rule out one that it does not.
    fn widened(&self, [low, high]: [Vec3; 2]) -> (Vec3, Vec3) {
        let size = high - low + 2.0 * self.margin();
        (low.midpoint(high), size.with_y(size.max_element()))
    }
}
