//! The walls near the blows of one step, each with its motion through that.

use std::cell::OnceCell;

use glam::{Affine3A, Vec3, Vec3A};
use wide::f32x4;

use super::probes::{Capsule, SURFACE_DEPTH};
use super::shape::{Piece, WallShape};
use crate::geometry::{Aabb, Carriage, Path, PoseError, Quad, SegmentFilter, Skyline, Tree, largest_scale};

/// How a body has moved in a step.
#[derive(Clone, Copy)]
pub struct WallMotion {
    carriage: Carriage,
    from_end: Affine3A,
    /// True for a move so long that it may be a teleport. It counts only for a blow that goes along with it.
    is_doubtful: bool,
}

impl WallMotion {
    /// None if it has stood still. A move of more than `sure_distance` metres may be a teleport.
    pub fn new(from: &Affine3A, to: &Affine3A, sure_distance: f32) -> Option<Self> {
        if from == to || PoseError::check_mirrored(from).ok()? != PoseError::check_mirrored(to).ok()? {
            return None;
        }
        let carriage = Carriage::new(from, to);
        Some(Self {
            carriage,
            from_end: carriage.undo(&Affine3A::IDENTITY),
            is_doubtful: from.translation.distance(to.translation) > sure_distance,
        })
    }

    /// Takes what rides the body from where it ends the step to where it is at this fraction.
    pub(super) fn back_to(&self, fraction: f32) -> Affine3A {
        self.carriage.motion.displacement_at(fraction) * self.from_end
    }

    pub(super) fn carriage(&self) -> &Carriage {
        &self.carriage
    }
}

pub(super) struct Wall {
    pub number: u64,
    shape: WallShape,
    /// As the step ends. All tests are made there, with a blow's way as one who rides the wall sees it.
    pub pose: Affine3A,
    motion: Option<WallMotion>,
    /// Around its whole way.
    bounds: Aabb,
    /// What only a wall that is tested needs.
    at_rest: OnceCell<(Path, Affine3A, f32)>,
}

impl Wall {
    /// Its motion, for a blow that goes between these points in the step.
    pub fn motion_for(&self, [from, to]: [Vec3; 2]) -> Option<&WallMotion> {
        let goes_along =
            |motion: &WallMotion| motion.from_end.transform_point3(to).distance(from) < to.distance(from);
        self.motion.as_ref().filter(|motion| !motion.is_doubtful || goes_along(motion))
    }

    pub fn motion(&self) -> Option<&WallMotion> {
        self.motion.as_ref()
    }

    /// None unless it is a one-way platform.
    pub fn solid_side(&self) -> Option<Vec3> {
        Some(self.pose.transform_vector3(self.shape.solid_side?).normalize_or_zero())
    }

    /// Visits the pieces near a capsule, each with the wall's path at rest.
    pub fn for_each_piece(&self, capsule: &Capsule, mut visit: impl FnMut(Piece, &Path)) {
        let (path, to_local, stretch) = self.at_rest.get_or_init(|| {
            let to_local = self.pose.inverse();
            (Path::arc(&self.pose, &self.pose), to_local, largest_scale(&to_local.matrix3))
        });
        let ends = capsule.ends.map(|end| to_local.transform_point3a(end.into()));
        self.shape
            .for_each_piece(ends, (capsule.radius + SURFACE_DEPTH) * stretch, |piece| visit(piece, path));
    }

    fn way_of(&self, bounds: Aabb) -> Aabb {
        let placed = |pose: Affine3A| {
            let center = pose.transform_point3a(bounds.low.midpoint(bounds.high));
            let half = pose.matrix3.abs() * (bounds.high - bounds.low) / 2.0;
            Aabb::around([center - half, center + half], half.max_element() * 1e-6)
        };
        let earlier = self
            .motion
            .iter()
            .flat_map(|motion| [0.0, 0.5].map(|fraction| placed(motion.back_to(fraction) * self.pose)));
        earlier.fold(placed(self.pose), Aabb::with)
    }
}

#[derive(Default)]
pub struct Walls {
    walls: Vec<Wall>,
    /// Of the first `indexed` walls. Those that have come since are looked at one by one.
    tree: Tree,
    indexed: usize,
    /// Holds for as long as no wall is added.
    skyline: Option<Skyline>,
}

impl Walls {
    /// One shape of the body with this number. One with no usable pose is left out.
    pub fn add(&mut self, number: u64, shape: WallShape, pose: Affine3A, motion: Option<WallMotion>) {
        if shape.bounds.is_empty() || PoseError::check(&pose).is_err() {
            return;
        }
        let mut wall = Wall { number, bounds: shape.bounds, shape, pose, motion, at_rest: OnceCell::new() };
        wall.bounds = wall.way_of(wall.bounds);
        self.walls.push(wall);
        self.skyline = None;
        if self.walls.len() > self.indexed + self.indexed / 2 + 16 {
            self.index();
        }
    }

    pub fn count(&self) -> usize {
        self.walls.len()
    }

    fn index(&mut self) {
        self.tree = Tree::of(self.walls.iter().map(|wall| wall.bounds));
        self.indexed = self.walls.len();
    }

    /// Readies it for a great many questions between these corners, most about ways no wider than `way_width`.
    pub fn map(&mut self, [low, high]: [Vec3; 2], way_width: f32) {
        self.index();
        let outline = self
            .walls
            .iter()
            .flat_map(|wall| wall.shape.outline().into_iter().map(|bounds| wall.way_of(bounds)));
        let mut skyline = Skyline::default();
        skyline.rebuild(Aabb { low: low.into(), high: high.into() }, way_width, outline);
        self.skyline = Some(skyline);
    }

    /// A mask of the boxes that surely hold no wall. It is far quicker than any other question.
    #[inline]
    pub(crate) fn rules_out(&self, boxes: &Quad) -> f32x4 {
        if self.walls.is_empty() {
            return !f32x4::ZERO;
        }
        self.skyline.as_ref().map_or(f32x4::ZERO, |skyline| skyline.rules_out(boxes))
    }

    pub(super) fn for_each_near<'a>(
        &'a self,
        capsule: &Capsule,
        counts: &impl Fn(u64) -> bool,
        mut visit: impl FnMut(&'a Wall),
    ) {
        let filter = SegmentFilter::new(capsule.ends.map(Vec3A::from), capsule.radius + SURFACE_DEPTH);
        let mut offer = |wall: &'a Wall| {
            if counts(wall.number) {
                visit(wall);
            }
        };
        self.tree.search(&filter, |index| offer(&self.walls[index]));
        self.walls[self.indexed..].iter().filter(|wall| filter.meets(wall.bounds)).for_each(offer);
    }
}
