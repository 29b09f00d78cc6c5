//! Puts a windowed hitbox on its clip's own path between two steps.
//!
//! The clip's tracks give a pose `C` for each moment. What they leave out is the *residual* `R`, with
//! `pose = R * C`. That is known at the step's two ends, so the path always meets both real poses.
//!
//! For a clip that plays alone, `R` is where the skeleton stands. It moves on an arc, and the path is exact.
//! Under blending or IK, `R` swings along with the limb, and an arc for it strays farther than none would. So
//! there the box takes the arc between its real poses, and leaves that as the clip leaves its own arc.

use std::f32::consts::PI;

use glam::{Affine3A, Vec3A};
use smallvec::SmallVec;

use super::cache::ClipSpace;
use super::store::Boxes;
use crate::Few;
use crate::geometry::{Carriage, Motion, Path, PoseError, Shape};
use crate::ids::BoxId;
use crate::timeline::Leg;
use crate::windows::{WindowOwner, Windows};

/// Metres and radians within which a box is where its clip alone would put it.
const ALONE_TOLERANCE: f32 = 0.002;

/// Seconds of a clip, and the pose that its tracks give a hitbox then, in any space that they do not move.
pub type ClipKeys = Vec<(f64, Affine3A)>;

/// The space that a clip's keys are in.
#[derive(Clone, Copy, Debug)]
pub struct ClipBase {
    pub space: ClipSpace,
    /// In world space, at the end of the step.
    pub pose: Affine3A,
}

/// Legs that follow on from each other, as fractions of the step and poses of the clip.
struct Run {
    knots: SmallVec<[(f32, Affine3A); 8]>,
    /// True if it begins at the last step's pose.
    is_joined: bool,
}

impl Run {
    /// As a fraction of the step, and never 0.
    fn duration(&self) -> f32 {
        (self.knots[self.knots.len() - 1].0 - self.knots[0].0).max(f32::EPSILON)
    }

    fn share_at(&self, t: f32) -> f32 {
        (t - self.knots[0].0) / self.duration()
    }
}

impl Boxes {
    /// `keys_of` is given a live hitbox, its pose and a leg. It adds the leg's keys, in the order of play and
    /// with one at each end. Where it gives None, the hitbox keeps its arc.
    pub(crate) fn follow_clips(
        &mut self,
        windows: &Windows,
        mut keys_of: impl FnMut(BoxId, &Affine3A, &Leg, &mut ClipKeys) -> Option<ClipBase>,
    ) {
        let (mut keys, mut spares) = std::mem::take(&mut self.cache.spares);
        for place in 0..self.cache.live.len() {
            let id = self.cache.live[place];
            let Some(window) = windows.spans(WindowOwner::Hitbox(id)) else { continue };
            let follows_clip = self.settings.hitboxes[&id].follows_clip;
            let Some(placed) = self.placed(id).filter(|placed| follows_clip && placed.is_swept) else {
                continue;
            };
            let Some((runs, base)) =
                runs_of(&window.legs, &mut keys, |leg, keys| keys_of(id, &placed.to, leg, keys))
            else {
                continue;
            };
            let carrier = if base.space == ClipSpace::Carrier { self.status(id).carrier } else { None };
            let carriage = self.carriers.carriage(carrier);
            if let Some(path) = trace(
                placed.shape,
                [placed.from, placed.to],
                carriage,
                base,
                &runs,
                spares.pop().unwrap_or_default(),
            ) {
                self.stride_mut(id).envelope = path.envelope(placed.shape);
                self.cache.sweeps.entry(id).or_default().clip_path = Some((path, base.space));
            }
        }
        self.cache.spares = (keys, spares);
    }
}

fn runs_of(
    legs: &[Leg],
    keys: &mut ClipKeys,
    mut keys_of: impl FnMut(&Leg, &mut ClipKeys) -> Option<ClipBase>,
) -> Option<(Few<Run>, ClipBase)> {
    let (mut runs, mut base) = (Few::<Run>::new(), None);
    let mut last: Option<&Leg> = None;
    for leg in legs {
        keys.clear();
        base = Some(keys_of(leg, keys).filter(|_| !keys.is_empty())?);
        let follows_on = |last: &Leg| last.span[1] == leg.span[0] && last.clip.name == leg.clip.name;
        if leg.is_jump || !last.is_some_and(follows_on) {
            runs.push(Run { knots: SmallVec::new(), is_joined: !leg.is_jump && leg.span[0] == 0.0 });
        }
        let ([from, to], [start, end]) = (leg.times, leg.span);
        for (index, (time, pose)) in keys.iter().enumerate() {
            if index > 0 && keys[index - 1].0 == *time && keys[index - 1].1 != *pose {
                runs.push(Run { knots: SmallVec::new(), is_joined: false });
            }
            let share = if to == from { 0.0 } else { ((time - from) / (to - from)) as f32 };
            runs.last_mut()?.knots.push((
                if index + 1 == keys.len() { end } else { (start + (end - start) * share).min(end) },
                *pose,
            ));
        }
        last = Some(leg);
    }
    Some((runs, base?))
}

/// It is worked out as seen from the carrier at the step's start, and then carried.
fn trace(
    shape: &Shape,
    [from, to]: [Affine3A; 2],
    carriage: Option<&Carriage>,
    base: ClipBase,
    runs: &[Run],
    mut path: Path,
) -> Option<Path> {
    let end_on_board = carriage.map_or(to, |carriage| carriage.undo(&to));
    let (first_run, (last_t, last_key)) = (runs.first()?, runs.last()?.knots.last()?);
    let at_start = if first_run.is_joined { Some(from * first_run.knots.first()?.1.inverse()) } else { None };
    let at_end = (*last_t >= 1.0).then(|| end_on_board * last_key.inverse());
    let nearest = at_end.or(at_start)?;
    let is_blended =
        base.space == ClipSpace::Carrier && !(base.pose * *last_key).abs_diff_eq(to, ALONE_TOLERANCE);

    path.pieces.clear();
    let mut tracer = Tracer { path, shape, carriage, reached: (0.0, from) };
    for (index, run) in runs.iter().enumerate() {
        let first = if run.is_joined { at_start? } else { nearest };
        let last = at_end.filter(|_| index + 1 == runs.len()).unwrap_or(first);
        PoseError::check(&first).and(PoseError::check(&last)).ok()?;
        if is_blended && let Some(blend) = Blend::of(run, [first, last]) {
            tracer.add_blended_run(run, &blend);
            continue;
        }
        let residual = match base.space {
            ClipSpace::Carrier => Motion::new(&first, &last),
            ClipSpace::World => Motion::straight(&first, &last),
        };
        tracer.add_run(run, &residual);
    }
    tracer.add_arc_to(1.0, &end_on_board);
    Some(tracer.path)
}

/// The arcs from one end of a run to the other: the clip's own, and the box's.
struct Blend {
    clip_arc: Motion,
    real_arc: Motion,
}

impl Blend {
    /// None if the arcs go opposite ways round, as they may near half a turn.
    fn of(run: &Run, residuals: [Affine3A; 2]) -> Option<Self> {
        let (first, last) = (run.knots.first()?.1, run.knots.last()?.1);
        let clip_arc = Motion::new(&first, &last);
        let real_arc = Motion::new(&(residuals[0] * first), &(residuals[1] * last));
        let is_opposed = residuals[0].transform_vector3a(clip_arc.axis).dot(real_arc.axis) < 0.0;
        if is_opposed && clip_arc.angle + real_arc.angle > PI {
            None
        } else {
            Some(Self { clip_arc, real_arc })
        }
    }
}

struct Tracer<'a> {
    path: Path,
    shape: &'a Shape,
    carriage: Option<&'a Carriage>,
    /// The fraction that the path has come to, and the pose there as seen from the carrier.
    reached: (f32, Affine3A),
}

impl Tracer<'_> {
    /// Goes on to the fraction `end`, by poses as seen from the carrier.
    fn add(&mut self, end: f32, own_drift: Vec3A, on_board: impl Fn(f32) -> Affine3A) {
        let body = self.carriage.map(|carriage| &carriage.motion);
        let in_world = |t: f32| match body {
            Some(body) => body.displacement_at(t) * on_board(t),
            None => on_board(t),
        };
        let (span, drift) = ([self.reached.0, end], body.map_or(own_drift, Motion::drift));
        self.path.fit(self.shape, span, span.map(&in_world), drift, in_world);
        self.reached = (end, on_board(end));
    }

    /// Fills a part of the step in which no clip with windows played.
    fn add_arc_to(&mut self, end: f32, pose: &Affine3A) {
        let (start, from) = self.reached;
        if end > start {
            let arc = Motion::new(&from, pose);
            self.add(end, Vec3A::ZERO, |t| arc.pose_at((t - start) / (end - start)));
        }
    }

    /// `place` is given a fraction of the step, the metres that the clip has gone since the run began, and its pose.
    fn add_knots(&mut self, run: &Run, drift: Vec3A, place: impl Fn(f32, f32, Affine3A) -> Affine3A) {
        let (run_start, first_key) = run.knots[0];
        self.add_arc_to(run_start, &place(run_start, 0.0, first_key));
        let mut gone = 0.0;
        for pair in run.knots.windows(2) {
            let ((start, from), (end, to)) = (&pair[0], &pair[1]);
            let (clip, length) = (Motion::new(from, to), from.translation.distance(to.translation));
            if end > start {
                self.add(*end, drift, |t| {
                    let between = (t - start) / (end - start);
                    place(t, gone + length * between, clip.pose_at(between))
                });
            }
            gone += length;
        }
    }

    fn add_run(&mut self, run: &Run, residual: &Motion) {
        self.add_knots(run, residual.drift() / run.duration(), |t, _, key| {
            residual.pose_at(run.share_at(t)) * key
        });
    }

    /// The arcs are gone through at the clip's pace, so that a blade which rests in the clip rests here too.
    fn add_blended_run(&mut self, run: &Run, blend: &Blend) {
        let lengths = run.knots.windows(2).map(|pair| pair[0].1.translation.distance(pair[1].1.translation));
        let length = lengths.sum::<f32>();
        self.add_knots(run, Vec3A::ZERO, |t, gone, key| {
            let share = if length > 0.0 { gone / length } else { run.share_at(t) };
            blend.real_arc.pose_at(share) * blend.clip_arc.pose_at(share).inverse() * key
        });
    }
}
