//! The poses of one skeleton's hurtboxes, kept four to a block, so that a step moves and bounds four at once.
//!
//! A block can follow only a *plain* move: one in which no box jumps, flips or gets a pose that is near to useless.

use std::array::from_fn;

use glam::{Affine3, Affine3A, Vec3};
use wide::f32x4;

use super::broad::{BroadPhase, Slot};
use crate::geometry::{Carriage, FourPoints, FourPoses, LANES, Quad, Shape, TOUCH_DISTANCE};
use crate::ids::BoxId;
use crate::step::{Step, per_second};

/// A hurtbox, and its pose on its bone.
#[derive(Clone, Copy)]
pub struct Rider {
    pub id: BoxId,
    pub offset: Affine3A,
}

/// What a skeleton takes over of a rider.
pub(super) struct Recruit<'a> {
    pub offset: Affine3A,
    pub pose: Affine3,
    pub is_mirrored: bool,
    pub velocity: Vec3,
    /// None if it is off.
    pub body: Option<(&'a Shape, Slot)>,
}

/// The spare lanes of the last one repeat its last rider.
#[derive(Clone)]
struct Block {
    offsets: FourPoses,
    /// With `radii`, capsules around the shapes.
    spines: [FourPoints; 2],
    radii: f32x4,
    /// -1 for a mirror image, and else 1.
    hands: f32x4,
    slots: [Option<Slot>; LANES],
    /// World space, as the last step began and as it ended.
    from: FourPoses,
    to: FourPoses,
    velocities: FourPoints,
}

/// A block's next poses, and the most that each stretches by.
pub(super) type Posture = (FourPoses, f32x4);

impl Block {
    fn new(recruits: [Recruit; LANES]) -> Self {
        let shapes = recruits.each_ref().map(|recruit| recruit.body.map(|(shape, _)| shape));
        let spine = |end: usize| shapes.map(|shape| shape.map_or(Vec3::ZERO, |shape| shape.spine[end]));
        let poses = FourPoses::new(|lane| recruits[lane].pose);
        Self {
            offsets: FourPoses::new(|lane| recruits[lane].offset.into()),
            spines: [FourPoints::new(spine(0)), FourPoints::new(spine(1))],
            radii: shapes.map(|shape| shape.map_or(0.0, |shape| shape.radius)).into(),
            hands: recruits.each_ref().map(|recruit| if recruit.is_mirrored { -1.0 } else { 1.0 }).into(),
            slots: recruits.each_ref().map(|recruit| recruit.body.map(|(_, slot)| slot)),
            from: poses,
            to: poses,
            velocities: FourPoints::new(recruits.each_ref().map(|recruit| recruit.velocity)),
        }
    }

    /// Its limits lie well within those of [`crate::geometry::PoseError`].
    #[inline]
    fn is_plain(&self, (poses, scales): &Posture, teleport_distance: f32) -> bool {
        let is_below = |numbers: f32x4, limit: f32| numbers.simd_lt(f32x4::splat(limit));
        let has_volume = (poses.determinants() * self.hands).simd_gt(*scales * *scales * *scales * 1e-2);
        let is_in_range = is_below(-*scales, -1e-3)
            & is_below(*scales, 1e3)
            & is_below(poses.origins.length_squared(), 1e16);
        let is_travel =
            is_below((poses.origins - self.to.origins).length_squared(), teleport_distance.powi(2));
        (has_volume & is_in_range & is_travel).all()
    }

    #[inline]
    fn move_to(&mut self, poses: &FourPoses, step: &Step) {
        self.from = std::mem::replace(&mut self.to, *poses);
        let ways = self.to.origins - self.from.origins;
        let keeps_pace = if step.is_in_the_same_frame() { ways.are_zero() } else { f32x4::ZERO };
        let velocities = ways * f32x4::splat(per_second(step.delta));
        self.velocities = self.velocities.zip(velocities, |kept, new| keeps_pace.select(kept, new));
    }

    /// Boxes around the riders' envelopes.
    #[inline]
    fn bounds(&self, scales: f32x4, carriage: Option<&Carriage>) -> Quad {
        let ends_at = |poses: &FourPoses| {
            [poses.transform_points(self.spines[0]), poses.transform_points(self.spines[1])]
        };
        let longest = |a: FourPoints, b: FourPoints| a.length_squared().fast_max(b.length_squared()).sqrt();
        let ([a_before, b_before], [a, b]) = (ends_at(&self.from), ends_at(&self.to));
        let chords = longest(a - a_before, b - b_before);
        let strays = carriage.map_or(chords * 0.5, |carriage| {
            let pivot = FourPoints::splat(carriage.motion.start().into());
            carriage.most_strays(longest(a - pivot, b - pivot), chords)
        });
        let rounding = a.length_squared().sqrt() * 2e-6 + 3.0 * TOUCH_DISTANCE;
        let middles = [(a + a_before) * f32x4::HALF, (b + b_before) * f32x4::HALF];
        Quad::around(middles, self.radii * scales + strays + rounding)
    }
}

#[derive(Clone, Default)]
pub(super) struct Skeleton {
    blocks: Vec<Block>,
}

impl Skeleton {
    /// Replaces its riders with `count` others. None if any has no recruit.
    pub fn recruit<'a>(
        &mut self,
        count: usize,
        recruit: impl Fn(usize) -> Option<Recruit<'a>>,
    ) -> Option<()> {
        self.blocks.clear();
        self.blocks.reserve_exact(count.div_ceil(LANES));
        for first in (0..count).step_by(LANES) {
            let [a, b, c, d] = from_fn(|lane| recruit((first + lane).min(count - 1)));
            self.blocks.push(Block::new([a?, b?, c?, d?]));
        }
        Some(())
    }

    /// Moves its riders through a step, given its own pose and those of their bones. False, with no change, unless that
    /// move is plain.
    pub fn follow(
        &mut self,
        (place, bones): (&Affine3A, &[Affine3A]),
        (step, teleport_distance): (&Step, f32),
        carriage: Option<&Carriage>,
        broad: &mut BroadPhase,
        postures: &mut Vec<Posture>,
    ) -> bool {
        let places = FourPoses::new(|_| (*place).into());
        postures.clear();
        for (block, bones) in self.blocks.iter().zip(bones.chunks(LANES)) {
            let bones = FourPoses::new(|lane| bones[lane.min(bones.len() - 1)].into());
            let poses = places.times(&bones).times(&block.offsets);
            let posture = (poses, poses.largest_scales());
            if !block.is_plain(&posture, teleport_distance) {
                return false;
            }
            postures.push(posture);
        }
        for (block, (poses, scales)) in self.blocks.iter_mut().zip(postures) {
            block.move_to(poses, step);
            let bounds = block.bounds(*scales, carriage);
            for (lane, slot) in block.slots.iter().enumerate() {
                slot.inspect(|slot| broad.set_box(*slot, bounds.get(lane)));
            }
        }
        true
    }

    #[inline]
    pub fn start_of(&self, rider: usize) -> Affine3 {
        self.blocks[rider / LANES].from.lane(rider % LANES)
    }

    #[inline]
    pub fn pose_of(&self, rider: usize) -> Affine3 {
        self.blocks[rider / LANES].to.lane(rider % LANES)
    }

    pub fn velocity_of(&self, rider: usize) -> Vec3 {
        self.blocks[rider / LANES].velocities.lane(rider % LANES)
    }
}
