//! The distance between two placed shapes, from parry.
//!
//! The general search runs in double precision: in single it is millimetres out on a cylinder.

use glam::{Affine3A, DVec3, Mat3A, Vec3, Vec3A};
use parry3d::query::details::closest_points_segment_segment_with_locations_nD as locate_closest;
use parry3d_f64::math::Pose;
use parry3d_f64::query::epa::EPA;
use parry3d_f64::query::gjk::{self, CsoPoint, GJKResult, VoronoiSimplex};
use parry3d_f64::shape::SupportMap;

use super::flat::{facing_point, point_to_polygon, way_in};
use super::{Shape, TOUCH_DISTANCE};

#[inline]
pub(crate) fn closest_on_segments(a: [Vec3A; 2], b: [Vec3A; 2]) -> (Vec3A, Vec3A) {
    // parry takes segments for parallel by an absolute tolerance, which short ones always meet.
    let size = a[0].distance_squared(a[1]) * b[0].distance_squared(b[1]);
    let [a0, a1, b0, b1] = if size > 0.0 && size < 1e-2 {
        let scale = size.sqrt().sqrt().recip();
        [a[0], a[1], b[0], b[1]].map(|end| (end - a[0]) * scale)
    } else {
        [a[0], a[1], b[0], b[1]]
    };
    let (on_a, on_b) = locate_closest((&a0.into(), &a1.into()), (&b0.into(), &b1.into()));
    let point = |[start, end]: [Vec3A; 2], along: f32| start + (end - start) * along;
    (point(a, on_a.barycentric_coordinates()[1]), point(b, on_b.barycentric_coordinates()[1]))
}

/// A shape at a pose. An evenly scaled capsule is kept as its spine and a margin, which is exact
/// and far quicker than searching its curved surface.
pub(crate) struct PlacedShape<'a> {
    pub shape: &'a Shape,
    pub pose: Affine3A,
    /// Metres, or 0 where the whole shape is the core.
    pub margin: f32,
}

impl<'a> PlacedShape<'a> {
    /// `stretch` is the part of the pose that is no rotation.
    pub fn new(shape: &'a Shape, pose: Affine3A, stretch: &Mat3A) -> Self {
        let scale = stretch.y_axis.y;
        let even = shape.is_round() && stretch.abs().abs_diff_eq(Mat3A::IDENTITY * scale, scale * 1e-4);
        Self { shape, pose, margin: if even { shape.radius * scale } else { 0.0 } }
    }

    #[inline]
    fn is_ball(&self) -> bool {
        self.margin > 0.0 && self.shape.spine[1] == Vec3::ZERO
    }

    /// The core's farthest point along `direction`, measured from the pose's origin.
    #[inline]
    pub fn support_offset(&self, direction: Vec3A) -> Vec3A {
        let local = self.pose.matrix3.transpose() * direction;
        self.pose.matrix3
            * if self.margin > 0.0 {
                self.shape.spine_end(local)
            } else {
                self.shape.support(local.as_dvec3()).as_vec3a()
            }
    }

    /// How far the surface reaches along a unit `direction`.
    #[inline]
    pub fn extent(&self, direction: Vec3A) -> f32 {
        (self.pose.translation + self.support_offset(direction)).dot(direction) + self.margin
    }

    #[inline]
    pub fn spine(&self) -> [Vec3A; 2] {
        let [first, second] = self.shape.spine;
        [self.pose.transform_point3a(first.into()), self.pose.transform_point3a(second.into())]
    }
}

impl SupportMap for PlacedShape<'_> {
    fn local_support_point(&self, direction: DVec3) -> DVec3 {
        let basis = self.pose.matrix3.as_dmat3();
        let local = basis.transpose() * direction;
        let core = if self.margin > 0.0 {
            self.shape.spine_end(local.as_vec3a()).as_dvec3()
        } else {
            self.shape.support(local)
        };
        self.pose.translation.as_dvec3() + basis * core
    }
}

/// The convex hull of some shapes at their poses. There must be at least one.
struct Hull<Parts>(Parts);

impl<'a, Parts: Iterator<Item = (&'a Shape, Affine3A)> + Clone> SupportMap for Hull<Parts> {
    fn local_support_point(&self, direction: DVec3) -> DVec3 {
        let points = self
            .0
            .clone()
            .map(|(shape, pose)| PlacedShape { shape, pose, margin: 0.0 }.local_support_point(direction));
        points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or_default()
    }
}

/// Metres that surely lie between a shape and the convex hull of some others, by the capsules around them all. It is
/// measured toward the nearest, and spares most searches. None if there are no others.
fn least_gap<'a>(
    one: (&'a Shape, Affine3A),
    others: impl Iterator<Item = (&'a Shape, Affine3A)> + Clone,
) -> Option<f32> {
    // Near the origin, single precision is at its best.
    let spine_of = |(shape, pose): &(&Shape, Affine3A)| {
        let (origin, [a, b]) = (pose.translation - one.1.translation, shape.spine);
        [origin + pose.matrix3 * Vec3A::from(a), origin + pose.matrix3 * Vec3A::from(b)]
    };
    let nearest =
        others.clone().min_by_key(|(_, pose)| pose.translation.distance(one.1.translation).to_bits())?;
    let (near, far) = closest_on_segments(spine_of(&one), spine_of(&nearest));
    let toward = (far - near).normalize_or_zero();
    let extent = |part: (&Shape, Affine3A), direction: Vec3A| {
        let [a, b] = spine_of(&part);
        a.dot(direction).max(b.dot(direction))
            + part.0.radius * (part.1.matrix3.transpose() * direction).length()
    };
    Some(-others.map(|part| extent(part, -toward)).fold(f32::MIN, f32::max) - extent(one, toward))
}

pub(crate) struct Separation {
    /// Metres between the surfaces; 0 or less where they overlap.
    pub distance: f32,
    /// From the first shape toward the second.
    pub direction: Vec3A,
    /// On the second shape's surface.
    pub point: Vec3A,
}

/// What [`DistanceQuery::search`] gives, in closed form. Most shots are balls, and most walls are cuboids. None for
/// other shapes, and for a cuboid that is sheared.
#[inline]
fn ball_to_cuboid(ball: &PlacedShape, cuboid: &PlacedShape) -> Option<(f32, Vec3A, Vec3A)> {
    let half = cuboid.shape.half_size().filter(|_| ball.is_ball())?;
    let [(x, width), (y, height), (z, depth)] =
        [0, 1, 2].map(|axis| cuboid.pose.matrix3.col(axis).normalize_and_length());
    if Vec3A::new(x.dot(y), y.dot(z), z.dot(x)).abs().max_element() > 1e-6 {
        return None;
    }
    let (axes, half) = (Mat3A::from_cols(x, y, z), Vec3A::from(half) * Vec3A::new(width, height, depth));
    let center = axes.transpose() * (ball.pose.translation - cuboid.pose.translation);
    let mut nearest = center.clamp(-half, half);
    let (mut inward, distance) = (nearest - center).normalize_and_length();
    if distance == 0.0 {
        let face = (half - center.abs()).min_position();
        nearest[face] = half[face].copysign(center[face]);
        inward = Vec3A::AXES[face] * -center[face].signum();
    }
    Some((distance, axes * inward, cuboid.pose.translation + axes * nearest))
}

/// Work space, kept so that a step allocates nothing.
#[derive(Default)]
pub(crate) struct DistanceQuery {
    simplex: VoronoiSimplex,
    depth: EPA,
}

impl DistanceQuery {
    pub fn measure(&mut self, a: &PlacedShape, b: &PlacedShape) -> Separation {
        let is_flat = a.shape.is_flat() || b.shape.is_flat();
        let apart = || {
            (b.pose.translation - a.pose.translation).normalize_or(if is_flat { Vec3A::Z } else { Vec3A::Y })
        };
        let (cores, direction, on_b) = if a.margin > 0.0 && b.margin > 0.0 {
            let (on_a, on_b) = closest_on_segments(a.spine(), b.spine());
            let crossing = || {
                if is_flat {
                    return way_in(a, b, apart());
                }
                (a.pose.matrix3.y_axis.cross(b.pose.matrix3.y_axis))
                    .normalize_or(b.pose.matrix3.x_axis.normalize())
            };
            let length = on_a.distance(on_b);
            (length, if length > 1e-5 { (on_b - on_a) / length } else { crossing() }, on_b)
        } else if is_flat {
            self.search_in_plane(a, b, apart())
        } else {
            ball_to_cuboid(a, b).unwrap_or_else(|| self.search(a, b, apart()))
        };
        Separation { distance: cores - a.margin - b.margin, direction, point: on_b - direction * b.margin }
    }

    /// The shortest way from a shape to the convex hull of some others, if that is `within` these metres.
    pub fn way_to_hull<'a>(
        &mut self,
        one: (&'a Shape, Affine3A),
        others: impl Iterator<Item = (&'a Shape, Affine3A)> + Clone,
        within: f32,
    ) -> Option<Vec3A> {
        let (_, other) = others.clone().next()?;
        if least_gap(one, others.clone())? > within + TOUCH_DISTANCE {
            return None;
        }
        let guess = (other.translation - one.1.translation).normalize_or(Vec3A::Y).as_dvec3();
        let (a, b) = (Hull(std::iter::once(one)), Hull(others));
        self.simplex.reset(CsoPoint::from_shapes(&Pose::IDENTITY, &a, &b, guess));
        match gjk::closest_points(&Pose::IDENTITY, &a, &b, within.into(), true, &mut self.simplex) {
            GJKResult::ClosestPoints(on_a, on_b, _) => {
                Some((on_b - on_a).as_vec3a()).filter(|way| way.length() <= within)
            }
            GJKResult::NoIntersection(_) => None,
            _ => Some(Vec3A::ZERO),
        }
    }

    fn search_in_plane(&mut self, a: &PlacedShape, b: &PlacedShape, guess: Vec3A) -> (f32, Vec3A, Vec3A) {
        if let Some(corners) = b.shape.corners().filter(|_| a.is_ball()) {
            return point_to_polygon(a.pose.translation, corners, &b.pose);
        }
        if let Some(corners) = a.shape.corners().filter(|_| b.is_ball()) {
            let (distance, inward, _) = point_to_polygon(b.pose.translation, corners, &a.pose);
            return (distance, -inward, b.pose.translation);
        }
        self.simplex.reset(CsoPoint::from_shapes(&Pose::IDENTITY, a, b, guess.as_dvec3()));
        let gap = match gjk::closest_points(&Pose::IDENTITY, a, b, f64::MAX, true, &mut self.simplex) {
            GJKResult::ClosestPoints(on_a, on_b, _) => on_b - on_a,
            GJKResult::Intersection => DVec3::ZERO,
            _ => -self.simplex.project_origin_and_reduce(),
        };
        let (direction, distance) = gap.with_y(0.0).as_vec3a().normalize_and_length();
        // The direction of so short a gap is only rounding.
        let (direction, distance) =
            if distance > 1e-6 { (direction, distance) } else { (way_in(a, b, guess), 0.0) };
        (distance, direction, facing_point(a, b, direction))
    }

    fn search(&mut self, a: &PlacedShape, b: &PlacedShape, guess: Vec3A) -> (f32, Vec3A, Vec3A) {
        let here = Pose::IDENTITY;
        self.simplex.reset(CsoPoint::from_shapes(&here, a, b, guess.as_dvec3()));
        let guessed = |distance| (distance, guess, b.pose.translation + b.support_offset(-guess));
        match gjk::closest_points(&here, a, b, f64::MAX, true, &mut self.simplex) {
            GJKResult::ClosestPoints(on_a, on_b, direction) => {
                (on_a.distance(on_b) as f32, direction.as_vec3a(), on_b.as_vec3a())
            }
            GJKResult::Intersection => match self.depth.closest_points(&here, a, b, &self.simplex) {
                Some((_, on_b, direction)) if on_b.is_finite() && direction.is_normalized() => {
                    (0.0, direction.as_vec3a(), on_b.as_vec3a())
                }
                _ => guessed(0.0),
            },
            // It ran out of rounds. The simplex still holds the nearest point that it came to.
            _ => {
                let (direction, distance) =
                    (-self.simplex.project_origin_and_reduce()).normalize_and_length();
                (distance as f32, direction.as_vec3a(), guessed(0.0).2)
            }
        }
    }
}
