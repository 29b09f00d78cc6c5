//! The moves of things that have a pose but no shape: carriers and targets.
//!
//! One arc from a box's last pose to its new one would bend its body's straight run into the swing. So a
//! carrier goes in a straight line while it turns, and a box's own arc is a second motion on top of that.

use std::cell::OnceCell;

use glam::{Affine3, Affine3A, Vec3, Vec3A};
use rustc_hash::FxHashSet;
use slotmap::{Key, SecondaryMap};

use crate::geometry::{Carriage, PoseError};
use crate::hash::StateHasher;
use crate::step::{Step, per_second};

#[derive(Clone, Copy)]
pub(crate) struct Track {
    /// World space, as of the last step.
    pose: Affine3,
    /// Metres a second, over the last step.
    velocity: Vec3,
    /// Its [`turn_between`] poses, for each second of that.
    spin: Vec3,
    /// True if that was a teleport.
    has_jumped: bool,
    /// False if the last step gave it no pose. The next one then has nowhere to start from.
    is_placed: bool,
}

impl Track {
    pub fn hash(&self, hasher: &mut StateHasher) {
        let Self { pose, velocity, spin, has_jumped, is_placed } = self;
        if *is_placed {
            hasher.pose(pose);
            hasher.vector(*velocity);
            hasher.vector(*spin);
            hasher.flags(&[*has_jumped]);
        }
    }
}

/// How much of a move is like the one before, so that it is surely no teleport.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Steadiness {
    None,
    /// This way is, but the turn is a snap.
    Way(Vec3),
    All,
}

#[derive(Clone)]
struct Move {
    /// The number of its step.
    step: u64,
    ends: [Affine3; 2],
    seconds: f64,
    steadiness: Steadiness,
    /// Made on first use. Most targets are never asked where they were within a step.
    carriage: OnceCell<Carriage>,
}

/// Whether a thing has travelled this way, and not teleported. A long move is travel if it is like the last one.
#[inline]
pub(crate) fn is_travel(last: Vec3, way: Vec3, teleport_distance: f32) -> bool {
    // A thing that moves in drawn frames may make one frame's way in one step and two in the next.
    const MOST_GROWTH: f32 = 2.5;
    const LEAST_COSINE: f32 = 0.8;
    way.length_squared() <= teleport_distance.powi(2)
        || (way.length() <= MOST_GROWTH * last.length()
            && way.dot(last) >= LEAST_COSINE * way.length() * last.length())
}

/// The axis of the turn, times the sine of its angle. None for more than a right angle, which that cannot tell.
fn turn_between(from: &Affine3A, to: &Affine3A) -> Option<Vec3> {
    let (mut crosses, mut dots, mut squares) = (Vec3A::ZERO, 0.0, 0.0);
    for axis in 0..3 {
        let (before, after) = (from.matrix3.col(axis), to.matrix3.col(axis));
        crosses += before.cross(after);
        dots += before.dot(after);
        squares += after.length_squared();
    }
    (3.0 * dots > squares).then(|| (crosses * 1.5 / squares).into())
}

pub(crate) type TrackState<Id> = SecondaryMap<Id, Track>;

#[derive(Clone)]
pub struct Tracks<Id: Key> {
    pub(crate) state: TrackState<Id>,
    /// The latest move of each. One is large, so the next is written into it.
    moves: SecondaryMap<Id, Move>,
    /// The number of the last step.
    step: u64,
    /// Those that have moved in a drawn frame since the last step.
    drawn: FxHashSet<Id>,
}

impl<Id: Key> Default for Tracks<Id> {
    fn default() -> Self {
        Self { state: SecondaryMap::new(), moves: SecondaryMap::new(), step: 0, drawn: FxHashSet::default() }
    }
}

impl<Id: Key> Tracks<Id> {
    /// Give it the pose as a physics tick begins. Any move until then was made in drawn frames.
    pub fn note_drawn(&mut self, id: Id, pose: &Affine3A) {
        if self.state.get(id).is_some_and(|track| track.pose != Affine3::from(*pose)) {
            self.drawn.insert(id);
        }
    }

    pub(crate) fn begin_step(&mut self) {
        self.step += 1;
        self.state.retain(|_, track| std::mem::take(&mut track.is_placed));
    }

    /// A bad pose is ignored here, and reported for the boxes that ride it.
    pub(crate) fn place(&mut self, id: Id, pose: &Affine3A, step: &Step, teleport_distance: f32) {
        let seconds = step.seconds(!self.drawn.is_empty() && self.drawn.remove(&id));
        let Some(track) = self.state.get_mut(id) else { return self.start_at(id, pose) };
        let mut from = Affine3A::from(track.pose);
        if from == *pose {
            track.is_placed = true;
            if !step.is_in_the_same_frame() {
                (track.velocity, track.spin) = (Vec3::ZERO, Vec3::ZERO);
            }
        } else if let Ok(is_mirrored) = PoseError::check_mirrored(pose) {
            // No turn leads from one hand to the other, so a flip takes no time.
            if is_mirrored != (from.matrix3.determinant() < 0.0) {
                from.matrix3 = pose.matrix3;
            }
            let way = Vec3::from(pose.translation - from.translation);
            let (velocity, has_jumped) = (
                way * per_second(seconds),
                !is_travel(track.velocity * seconds as f32, way, teleport_distance),
            );
            let turn =
                if from.matrix3 == pose.matrix3 { Some(Vec3::ZERO) } else { turn_between(&from, pose) };
            let steadiness = if track.has_jumped || !is_travel(track.velocity * seconds as f32, way, 0.0) {
                Steadiness::None
            } else if turn.is_some_and(|turn| is_travel(track.spin * seconds as f32, turn, 0.0)) {
                Steadiness::All
            } else {
                Steadiness::Way(way)
            };
            let spin = turn.unwrap_or_default() * per_second(seconds);
            *track = Track { pose: (*pose).into(), velocity, spin, has_jumped, is_placed: true };
            let (step, ends) = (self.step, [from.into(), (*pose).into()]);
            if let Some(last) = self.moves.get_mut(id) {
                (last.step, last.ends, last.seconds, last.steadiness) = (step, ends, seconds, steadiness);
                last.carriage.take();
            } else {
                self.moves.insert(id, Move { step, ends, seconds, steadiness, carriage: OnceCell::new() });
            }
        }
    }

    /// Has its next move start from this pose.
    pub(crate) fn start_at(&mut self, id: Id, pose: &Affine3A) {
        if PoseError::check(pose).is_ok() {
            let (pose, velocity, spin) = ((*pose).into(), Vec3::ZERO, Vec3::ZERO);
            self.state.insert(id, Track { pose, velocity, spin, has_jumped: false, is_placed: true });
        }
    }

    /// Its next move is a jump, and gives it no velocity.
    pub(crate) fn forget(&mut self, id: Id) {
        self.state.remove(id);
        self.drawn.remove(&id);
    }

    #[inline]
    fn last_move(&self, id: Option<Id>) -> Option<&Move> {
        self.moves.get(id?).filter(|last| last.step == self.step)
    }

    /// How it moved in the last step, if it did.
    #[inline]
    pub fn carriage(&self, id: Option<Id>) -> Option<&Carriage> {
        let Move { ends: [from, to], carriage, .. } = self.last_move(id)?;
        Some(carriage.get_or_init(|| Carriage::new(&(*from).into(), &(*to).into())))
    }

    #[inline]
    pub(crate) fn has_moved(&self, id: Option<Id>) -> bool {
        self.last_move(id).is_some()
    }

    /// Its way in the last step, if it moved with no turn. That needs no carriage to be worked out.
    #[inline]
    pub(crate) fn slide(&self, id: Option<Id>) -> Option<Vec3A> {
        let [from, to] = &self.last_move(id)?.ends;
        (from.matrix3 == to.matrix3).then(|| (to.translation - from.translation).into())
    }

    pub(crate) fn steadiness(&self, id: Option<Id>) -> Steadiness {
        self.last_move(id).map_or(Steadiness::None, |last| last.steadiness)
    }

    /// The part of the next step's way that it has already come, given where it is now. A shot that is fired now sets
    /// out as that step begins.
    pub fn head_start(&self, id: Id, now: Vec3) -> Vec3 {
        let (Some(track), velocity) = (self.state.get(id), self.velocity(id)) else { return Vec3::ZERO };
        let seconds = (now - track.pose.translation).dot(velocity) / velocity.length_squared();
        if seconds > 0.0 { velocity * seconds.min(2.0 * self.seconds(Some(id)) as f32) } else { Vec3::ZERO }
    }

    pub(crate) fn seconds(&self, id: Option<Id>) -> f64 {
        self.last_move(id).map_or(0.0, |last| last.seconds)
    }

    /// Metres a second, over the last step.
    pub fn velocity(&self, id: Id) -> Vec3 {
        self.state
            .get(id)
            .filter(|track| track.is_placed && !track.has_jumped)
            .map_or(Vec3::ZERO, |track| track.velocity)
    }

    /// Its pose at a fraction of the last step.
    pub(crate) fn pose_at(&self, id: Id, fraction: f32) -> Option<Affine3A> {
        match self.carriage(Some(id)) {
            Some(carriage) => Some(carriage.motion.pose_at(fraction)),
            None => self.state.get(id).filter(|track| track.is_placed).map(|track| track.pose.into()),
        }
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        for track in self.state.values_mut() {
            track.pose.translation += offset;
        }
        for Move { ends, carriage, .. } in self.moves.values_mut() {
            ends.iter_mut().for_each(|end| end.translation += offset);
            carriage.take();
        }
    }

    pub(crate) fn load(&mut self, saved: &TrackState<Id>) {
        self.state.clone_from(saved);
        self.step += 1;
        self.drawn.clear();
    }
}
