//! Rays and shapes against the hurtboxes, as of the last step or of a moment in the history.

use glam::{Affine3A, Vec3, Vec3A};

use super::boxes::Hurtbox;
use super::{RigId, Volumes};
use crate::geometry::{Envelope, Motion, Shape, Sweeper, Touch};

/// What is sent through the world.
#[derive(Clone, Copy)]
pub enum Probe<'a> {
    Ray(Vec3, Vec3),
    /// Swept from the first pose to the second. Both must pass [`crate::geometry::PoseError::check`].
    Shape(&'a Shape, &'a Affine3A, &'a Affine3A),
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub probe: Probe<'a>,
    pub mask: u32,
    pub rewind_seconds: f64,
    pub sees_paused: bool,
}

pub struct Found<T> {
    pub label: T,
    pub touch: Touch,
    /// Metres: along the probe's way, or from its origin to the point if it has no way.
    pub distance: f32,
    order: u64,
}

impl Probe<'_> {
    fn envelope(&self) -> Envelope {
        match *self {
            Self::Ray(from, to) => Envelope::of_segment(from.into(), to.into()),
            // Without a turn, a long cast is a thin capsule and not a ball around both ends.
            Self::Shape(shape, from, to) if from.matrix3 == to.matrix3 => {
                Envelope::of_segment(from.translation, to.translation).grown(shape.reach_at(to))
            }
            Self::Shape(shape, from, to) => Envelope::of_shape(shape, from, to),
        }
    }

    pub fn distance_to(&self, touch: &Touch) -> f32 {
        let (from, to) = match *self {
            Self::Ray(from, to) => (from, to),
            Self::Shape(_, from, to) => (from.translation.into(), to.translation.into()),
        };
        if from == to { from.distance(touch.point) } else { from.distance(to) * touch.fraction }
    }

    fn touch(&self, sweeper: &mut Sweeper, shape: &Shape, pose: &Affine3A) -> Option<Touch> {
        match *self {
            Self::Ray(from, to) => cast_ray(shape, pose, from.into(), to.into()),
            Self::Shape(probe, from, to) => sweeper.first_touch(
                (probe, &Motion::new(from, to)),
                (shape, &Motion::new(pose, pose)),
                [0.0, 1.0],
            ),
        }
    }
}

fn cast_ray(shape: &Shape, pose: &Affine3A, from: Vec3A, to: Vec3A) -> Option<Touch> {
    let (direction, length) = (to - from).normalize_and_length();
    // Starting just short of the shape keeps a ray of kilometres as exact as a short one.
    let skipped = ((pose.translation - from).dot(direction) - 1.01 * shape.reach_at(pose)).clamp(0.0, length);
    let to_local = pose.matrix3.inverse();
    let start = to_local * (from - pose.translation + direction * skipped);
    let (rest, normal) = shape.cast_ray(start.into(), (to_local * direction).into(), length - skipped)?;
    let travelled = skipped + rest;
    let normal = if travelled > 0.0 {
        (to_local.transpose() * Vec3A::from(normal)).normalize_or(-direction)
    } else {
        -direction
    };
    Some(Touch {
        fraction: if length > 0.0 { travelled / length } else { 0.0 },
        point: (from + direction * travelled).into(),
        normal: normal.into(),
        direction: direction.into(),
    })
}

impl<T: Clone> Volumes<T> {
    /// Adds to `wanted` the sleeping rigs that the probe may meet. Give their poses before the query.
    pub fn wake_along(&mut self, probe: &Probe, wanted: &mut Vec<RigId>) {
        self.broad.wake_for_query(&probe.envelope().segment_filter(), wanted);
    }

    /// Every hurtbox that the probe meets, near to far.
    pub fn query(&mut self, search: &Search) -> Vec<Found<T>> {
        self.broad.tighten();
        let (way, mut found) = (search.probe.envelope(), Vec::new());
        let filter = way.segment_filter();
        let mut test = |label: &T, order: u64, shape: &Shape, pose: &Affine3A| {
            if let Some(touch) = search.probe.touch(&mut self.sweeper, shape, pose) {
                found.push(Found {
                    label: label.clone(),
                    touch,
                    distance: search.probe.distance_to(&touch),
                    order,
                });
            }
        };
        if let Some(moment) = self.history.moment(search.rewind_seconds) {
            for (id, hurtbox) in self
                .hurtboxes
                .iter()
                .filter(|(_, hurtbox)| search.sees_paused || !hurtbox.volume.setup.paused)
            {
                if let Some((shape, layer, poses)) = self.history.recall(id, moment)
                    && layer & search.mask != 0
                    && filter.meets(Envelope::of_shape(shape, poses[0], poses[1]).aabb())
                {
                    test(&hurtbox.volume.label, hurtbox.volume.order, shape, &moment.between(poses));
                }
            }
        } else {
            let mut try_member = |member| {
                let Hurtbox { volume, rules, .. } = &self.hurtboxes[member];
                if volume.placed_at == Some(self.step)
                    && (search.sees_paused || !volume.setup.paused)
                    && rules.layer & search.mask != 0
                    && let Some(shape) = &volume.setup.shape
                {
                    test(&volume.label, volume.order, shape, &volume.poses[1]);
                }
            };
            self.broad.search(&filter, |_, rig| rig.for_each_match(&filter, &mut try_member));
        }
        found.sort_unstable_by_key(|found| {
            (found.touch.fraction.to_bits(), found.distance.to_bits(), found.order)
        });
        found
    }
}
