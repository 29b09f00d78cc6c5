//! Where hurtboxes were, and as what, for judging a shot as its shooter saw it.

use std::collections::VecDeque;

use glam::Affine3A;
use slotmap::SecondaryMap;

use super::{HurtboxId, Volumes};
use crate::geometry::{Motion, Shape};

struct Record {
    pose: Affine3A,
    /// None while it was switched off.
    shape: Option<Shape>,
    layer: u32,
    /// True if it teleported since the record before, so the two poses are not blended.
    has_teleported: bool,
}

#[derive(Default)]
pub(super) struct History {
    /// The time of each record, oldest first.
    times: VecDeque<f64>,
    /// Each hurtbox's records. The last belongs to the last time.
    trails: SecondaryMap<HurtboxId, VecDeque<Record>>,
    seconds: f64,
}

/// A moment between two records.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// How many records before the newest the later of the two is.
    back: usize,
    /// From 0 at the earlier record to 1 at the later.
    blend: f32,
}

impl History {
    pub fn forget(&mut self, id: HurtboxId) {
        self.trails.remove(id);
    }

    /// The moment `rewind` seconds ago, or the oldest that is kept. None for the present.
    pub fn moment(&self, rewind: f64) -> Option<Moment> {
        if rewind <= 0.0 {
            return None;
        }
        let time = self.times.back()? - rewind.min(self.seconds);
        // The small margin lets a whole number of ticks land on its own record despite rounding.
        let later = self.times.partition_point(|recorded| *recorded < time - 1e-7);
        let earlier = later.checked_sub(1).map(|earlier| self.times[earlier]);
        let blend = earlier.map_or(1.0, |earlier| (time - earlier) / (self.times[later] - earlier));
        Some(Moment { back: self.times.len() - 1 - later, blend: blend.min(1.0) as f32 })
    }

    /// The hurtbox's shape and layer at that moment, and the two poses that it was between.
    pub fn recall(&self, id: HurtboxId, moment: Moment) -> Option<(&Shape, u32, [&Affine3A; 2])> {
        let mut records = self.trails.get(id)?.iter().rev().skip(moment.back);
        let (later, earlier) = (records.next()?, records.next());
        let nearest = if moment.blend < 0.5 { earlier? } else { later };
        let poses = match earlier {
            Some(earlier) if !later.has_teleported && earlier.shape.is_some() && later.shape.is_some() => {
                [&earlier.pose, &later.pose]
            }
            _ => [&nearest.pose; 2],
        };
        Some((nearest.shape.as_ref()?, nearest.layer, poses))
    }
}

impl Moment {
    pub fn between(self, [from, to]: [&Affine3A; 2]) -> Affine3A {
        Motion::new(from, to).pose_at(self.blend)
    }
}

impl<T> Volumes<T> {
    /// After a step of `delta` seconds: records every hurtbox, and keeps `seconds` of records. The
    /// caller must have given every pose. With 0 seconds nothing is kept or done.
    pub fn record_history(&mut self, delta: f64, seconds: f64) {
        let history = &mut self.history;
        if seconds <= 0.0 {
            if !history.times.is_empty() {
                *history = History::default();
            }
            return;
        }
        // While time stands still, the newest record is written over.
        let replaces = delta <= 0.0 && !history.times.is_empty();
        let now = history.times.back().map_or(0.0, |last| last + delta.max(0.0));
        if !replaces {
            history.times.push_back(now);
        }
        history.seconds = seconds;
        while history.times.len() > MAX_RECORDS
            || history.times.get(1).is_some_and(|second| *second <= now - seconds)
        {
            history.times.pop_front();
        }
        for (id, hurtbox) in &self.hurtboxes {
            let Some(trail) = history.trails.entry(id).map(|entry| entry.or_default()) else { continue };
            let volume = &hurtbox.volume;
            let had_teleported = replaces && trail.pop_back().is_some_and(|past| past.has_teleported);
            trail.drain(..(trail.len() + 1).saturating_sub(history.times.len()));
            let shape =
                volume.setup.shape.clone().filter(|_| volume.setup.enabled && volume.placed_at.is_some());
            trail.push_back(Record {
                pose: volume.poses[1],
                shape,
                layer: hurtbox.rules.layer,
                has_teleported: volume.has_teleported || had_teleported,
            });
        }
    }
}

/// Caps the memory when steps are very short, as they are in slow motion.
const MAX_RECORDS: usize = 1024;
