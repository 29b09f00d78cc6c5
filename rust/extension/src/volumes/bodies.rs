//! A moving shape against the engine's bodies.
//!
//! The engine casts only in straight lines and stops at the first body. So an arc is cut into slices
//! thinner than the shape, and each body that is found is excluded for the next try.

use godot::classes::{PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D, Shape3D, SphereShape3D};
use godot::prelude::*;
use hitcone_core::geometry::{Motion, Shape, TOUCH_DISTANCE, Touch};

use crate::scene::convert::{from_key, to_core, to_godot, to_transform};
use crate::scene::{BodyHit, MAX_BODIES, World, shapes};

const MAX_SLICES: f32 = 256.0;
/// Metres by which a shape that a cast has brought to a body is grown, until the body is named.
const MARGINS: [f32; 3] = [0.002, 0.01, 0.05];

/// Gives each body that the shape meets, earliest first.
pub struct BodySweep {
    space: Gd<PhysicsDirectSpaceState3D>,
    query: Gd<PhysicsShapeQueryParameters3D>,
    motion: Motion,
    /// What is left of the motion.
    span: [f32; 2],
    slice: f32,
    passed: Array<Rid>,
}

impl BodySweep {
    /// None if no body is anywhere near.
    pub fn new(
        world: &World,
        mask: u32,
        (resource, shape): (&Gd<Shape3D>, &Shape),
        motion: Motion,
        span: [f32; 2],
    ) -> Option<Self> {
        let mut space = world.resource()?.get_direct_space_state()?;
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_collision_mask(mask);
        let ([low, high], (from, scale), to) =
            (shape.extents(), motion.rigid_pose_at(0.0), motion.pose_at(1.0));
        let (chord, reach) = (from.translation.distance(to.translation), shape.reach_at(&to));
        let thickness = ((high - low) * hitcone_core::glam::Vec3::from(scale.abs())).min_element();
        let slices = (motion.angle() * (reach + chord / 4.0) / thickness).clamp(1.0, MAX_SLICES).ceil();
        if slices > 2.0 {
            let mut around = SphereShape3D::new_gd();
            around.set_radius(reach + chord / 2.0);
            query.set_shape(&around);
            query.set_transform(
                Transform3D::IDENTITY.translated(to_godot(from.translation.midpoint(to.translation).into())),
            );
            space.intersect_shape_ex(&query).max_results(1).done().front()?;
        }
        query.set_shape(&shapes::scaled(resource, to_godot(scale.into())));
        Some(Self { space, query, motion, span, slice: 1.0 / slices, passed: Array::new() })
    }

    fn pose(&self, t: f32) -> Transform3D {
        to_transform(&self.motion.rigid_pose_at(t).0)
    }

    fn body_at(&mut self, pose: Transform3D, margin: f32) -> Option<VarDictionary> {
        self.query.set_transform(pose);
        self.query.set_motion(Vector3::ZERO);
        self.query.set_margin(margin);
        Some(self.space.get_rest_info(&self.query)).filter(|found| !found.is_empty())
    }

    /// The share of `way` at which the shape first meets a body. The engine's answer is coarse, so it is asked again within it.
    fn cast(&mut self, pose: Transform3D, way: Vector3) -> Option<f32> {
        let (mut clear, mut met) = (0.0, None);
        self.query.set_margin(0.0);
        for _ in 0..3 {
            let left = met.unwrap_or(1.0) - clear;
            if (way * left).length() < TOUCH_DISTANCE {
                break;
            }
            self.query.set_transform(pose.translated(way * clear));
            self.query.set_motion(way * left);
            match self.space.cast_motion(&self.query).as_slice() {
                &[safe, first] if safe < 1.0 => {
                    (clear, met) = (clear + left * safe, Some(clear + left * first))
                }
                _ => break,
            }
        }
        met
    }

    fn first_body(&mut self) -> Option<(f32, VarDictionary)> {
        let [mut t, end] = self.span;
        loop {
            let pose = self.pose(t);
            if let Some(body) = self.body_at(pose, 0.0) {
                return Some((t, body));
            } else if t >= end {
                return None;
            }
            let next = (t + self.slice).min(end);
            let way = self.pose(next).origin - pose.origin;
            if let Some(share) = self.cast(pose, way)
                && let Some(body) =
                    MARGINS.into_iter().find_map(|margin| self.body_at(pose.translated(way * share), margin))
            {
                return Some((t + (next - t) * share, body));
            }
            t = next;
        }
    }
}

impl Iterator for BodySweep {
    type Item = (BodyHit, Touch);

    fn next(&mut self) -> Option<Self::Item> {
        self.query.set_exclude(&self.passed);
        let (fraction, found) = self.first_body().filter(|_| self.passed.len() < MAX_BODIES)?;
        self.span[0] = fraction;
        self.passed.push(found.at("rid").to::<Rid>());
        let collider = from_key(found.at("collider_id").to::<i64>() as u64);
        let [point, normal] = ["point", "normal"].map(|key| to_core(found.at(key).to()));
        let direction = self.motion.velocity_at(fraction, point).normalize_or(-normal);
        Some((BodyHit { collider, point, normal }, Touch { fraction, point, normal, direction }))
    }
}
