//! Rays and shapes against the hurtboxes, as of the last step or of a moment in the history.

use glam::{Affine3A, Vec3, Vec3A};

use super::guard::Guard;
use super::settings::{HurtboxId, VolumeId};
use super::store::Volumes;
use super::volume::Hurtbox;
use crate::combatants::Combatants;
use crate::geometry::{Envelope, Motion, Shape, Sweeper, Touch};

/// A game may move a box that it has just made, so a query reads this many of the newest again. If it
/// read them all, a wave of spawns that each check their spot would take quadratic time.
const PREVIEWS_REPEATED: usize = 128;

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
    /// True while the whole game is paused, so that a paused hurtbox is not one that has been put away.
    pub sees_paused: bool,
}

pub struct Found {
    pub hurtbox: HurtboxId,
    pub touch: Touch,
    /// Metres: along the probe's way, or from its origin to the point if it has no way.
    pub distance: f32,
    order: u64,
}

impl Found {
    /// Near to far. Neither number is ever negative, so their bits sort as they do.
    fn rank(&self) -> (u32, u32, u64) {
        (self.touch.fraction.to_bits(), self.distance.to_bits(), self.order)
    }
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

    fn ends(&self) -> (Vec3, Vec3) {
        match *self {
            Self::Ray(from, to) => (from, to),
            Self::Shape(_, from, to) => (from.translation.into(), to.translation.into()),
        }
    }

    /// A cast comes from where it flew, and an overlap from where it is.
    fn is_within(&self, guard: &Guard, pose: &Affine3A) -> bool {
        let (from, to) = self.ends();
        guard.faces(pose, from - if from == to { pose.translation.into() } else { to })
    }

    pub fn distance_to(&self, touch: &Touch) -> f32 {
        let (from, to) = self.ends();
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
        travel: length,
    })
}

impl Volumes {
    /// Before a query: shows it where the hurtboxes are that no step has seen there. No step sweeps from
    /// these poses, so a query changes nothing for one.
    #[inline]
    pub fn preview_fresh_hurtboxes(&mut self, pose_of: impl Fn(HurtboxId) -> Option<Affine3A>) {
        let previewed = std::mem::replace(&mut self.previewed, self.fresh.len());
        for index in previewed.saturating_sub(PREVIEWS_REPEATED)..self.fresh.len() {
            if let VolumeId::Hurt(id) = self.fresh[index]
                && let Some(Hurtbox { volume, .. }) = self.hurtboxes.get_mut(id)
            {
                volume.is_previewed = true;
                let pose = if volume.wanted.is_on { pose_of(id) } else { None };
                let Some(pose) = pose else { continue };
                volume.state.sweeps_from = self.step + 1;
                // A bad pose is the next step's to report.
                _ = volume.place(&pose, self.step, None, &self.carriers);
                self.show_to_rig(id);
            }
        }
    }

    /// A load or a shift leaves this to the first query, since a step would only do it over again.
    fn refit_after_load(&mut self) {
        if !std::mem::take(&mut self.is_broad_phase_stale) {
            return;
        }
        for Hurtbox { volume, slot, .. } in self.hurtboxes.values_mut() {
            let Some(slot) = *slot else { continue };
            volume.from = volume.state.pose;
            volume.fit_envelope(None);
            self.broad.set_box(slot, volume.bounds());
        }
        self.broad.fit_rigs();
    }

    /// Every hurtbox that the probe meets, near to far.
    pub fn query(&mut self, search: &Search, combatants: &Combatants) -> Vec<Found> {
        let mut all = Vec::new();
        self.search(search, combatants, |found| {
            all.push(found);
            1.0
        });
        all.sort_unstable_by_key(Found::rank);
        all
    }

    /// The first of those that `is_wanted`.
    pub fn query_first(
        &mut self,
        search: &Search,
        combatants: &Combatants,
        is_wanted: impl Fn(HurtboxId) -> bool,
    ) -> Option<Found> {
        let mut first: Option<Found> = None;
        self.search(search, combatants, |found| {
            if is_wanted(found.hurtbox) && first.as_ref().is_none_or(|first| found.rank() < first.rank()) {
                first = Some(found);
            }
            first.as_ref().map_or(1.0, |first| first.touch.fraction)
        });
        first
    }

    /// `take` is given each find, in no useful order, and answers with the fraction of the way beyond which it wants no more.
    fn search(&mut self, search: &Search, combatants: &Combatants, mut take: impl FnMut(Found) -> f32) {
        let moment = self.history.moment(self.time, search.rewind_seconds);
        if let Some(moment) = moment {
            self.history.refit(moment);
        } else {
            self.refit_after_load();
            self.broad.refit();
        }
        let (mut sweeper, filter) =
            (std::mem::take(&mut self.sweeper), search.probe.envelope().segment_filter());
        let is_seen = |hurtbox: &Hurtbox| search.sees_paused || !hurtbox.volume.wanted.is_paused;
        let mut test = |hurtbox: HurtboxId, shape: &Shape, guard: Option<&Guard>, pose: &Affine3A| {
            if guard.is_none_or(|guard| search.probe.is_within(guard, pose))
                && let Some(touch) = search.probe.touch(&mut sweeper, shape, pose)
            {
                let order = self.hurtboxes[hurtbox].volume.state.order;
                let wanted =
                    take(Found { hurtbox, touch, distance: search.probe.distance_to(&touch), order });
                // A shape that turns has no straight way to cut short.
                if matches!(search.probe, Probe::Ray(..)) {
                    filter.cut_at(wanted);
                }
            }
        };
        if let Some(moment) = moment {
            self.history.search(moment, &filter, |past| {
                if past.layer & search.mask != 0 && filter.meets(past.bounds()) {
                    test(past.id, past.shape, past.guard, &past.pose());
                }
            });
        } else {
            let mut try_member = |id| {
                let hurtbox = &self.hurtboxes[id];
                if hurtbox.volume.state.placed_at == Some(self.step)
                    && is_seen(hurtbox)
                    && hurtbox.layer & search.mask != 0
                    && self.immunity(id, combatants).is_none()
                    && let Some(shape) = &hurtbox.volume.shape
                {
                    test(id, shape, hurtbox.guard.as_deref(), &hurtbox.volume.pose());
                }
            };
            self.broad.search(&filter, |rig| rig.for_each_match(&filter, &mut try_member));
        }
        self.sweeper = sweeper;
    }
}
