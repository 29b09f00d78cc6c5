//! The path on which a clip moves one bone or node, kept as short arcs so that a step reads no track.
//!
//! It is sampled a part at a time, when a step first passes through that part. So a long clip costs no spike.

use glam::Affine3A;
use rustc_hash::FxHashMap;

use crate::geometry::{Motion, PoseError};

/// Seconds between the samples that every part has. More are put between where the path bends.
const SPACING: f64 = 1.0 / 30.0;
const SAMPLES_IN_A_PART: u32 = 6;
const PART_SECONDS: f64 = SPACING * SAMPLES_IN_A_PART as f64;
const MAX_HALVINGS: u32 = 6;
/// Radians. At the tip of a sword this is a third of a millimetre.
const TURN_TOLERANCE: f32 = 2e-4;
/// Metres.
const PLACE_TOLERANCE: f32 = 3e-4;

/// Seconds of the clip, and the pose then.
type Key = (f64, Affine3A);

pub struct BakedPath {
    /// Metres in one unit of the poses.
    scale: f32,
    /// Each has a key at both its ends. None for a part with a pose that is not usable.
    parts: FxHashMap<u32, Option<Vec<Key>>>,
}

impl BakedPath {
    pub fn new(scale: f32) -> Self {
        Self { scale, parts: FxHashMap::default() }
    }

    /// Adds the keys from one time to another, in that order, with a key at each end. `sample` reads the
    /// clip's own tracks. None if some pose on the way is not usable.
    pub fn keys_between(
        &mut self,
        [from, to]: [f64; 2],
        sample: impl Fn(f64) -> Affine3A,
        keys: &mut Vec<Key>,
    ) -> Option<()> {
        let (low, high, first) = (from.min(to).max(0.0), from.max(to).max(0.0), keys.len());
        let [first_part, last_part] = [low, high].map(|time| (time / PART_SECONDS) as u32);
        for number in first_part..=last_part {
            let part =
                self.parts.entry(number).or_insert_with(|| bake(number, self.scale, &sample)).as_deref()?;
            if number == first_part {
                keys.push((low, pose_at(part, low)));
            }
            keys.extend(part[1..].iter().filter(|(time, _)| low < *time && *time < high));
            if number == last_part {
                keys.push((high, pose_at(part, high)));
            }
        }
        if to < from {
            keys[first..].reverse();
        }
        Some(())
    }
}

fn pose_at(keys: &[Key], time: f64) -> Affine3A {
    let later = keys.partition_point(|(key_time, _)| *key_time < time).clamp(1, keys.len() - 1);
    let ((start, from), (end, to)) = (&keys[later - 1], &keys[later]);
    Motion::new(from, to).pose_at(((time - start) / (end - start)) as f32)
}

fn bake(part: u32, scale: f32, sample: &impl Fn(f64) -> Affine3A) -> Option<Vec<Key>> {
    let key_at = |time: f64| {
        let pose = sample(time);
        PoseError::check(&pose).ok().map(|()| (time, pose))
    };
    let time_of = |index: u32| (f64::from(part) * f64::from(SAMPLES_IN_A_PART) + f64::from(index)) * SPACING;
    let mut keys = vec![key_at(time_of(0))?];
    for index in 1..=SAMPLES_IN_A_PART {
        // The keys still to be reached, nearest last, with how often the way to each has been halved.
        let mut ahead = vec![(key_at(time_of(index))?, 0)];
        while let Some((next, halvings)) = ahead.pop() {
            let last = keys[keys.len() - 1];
            let middle = key_at(last.0.midpoint(next.0))?;
            if halvings == MAX_HALVINGS || is_on_the_arc(&last.1, &middle.1, &next.1, scale) {
                keys.push(next);
            } else {
                ahead.extend([(next, halvings + 1), (middle, halvings + 1)]);
            }
        }
    }
    Some(keys)
}

fn is_on_the_arc(from: &Affine3A, middle: &Affine3A, to: &Affine3A, scale: f32) -> bool {
    let (on_arc, _) = Motion::new(from, to).rigid_pose_at(0.5);
    let (truth, _) = Motion::new(middle, middle).rigid_pose_at(0.0);
    on_arc.matrix3.abs_diff_eq(truth.matrix3, TURN_TOLERANCE)
        && on_arc.translation.distance(truth.translation) * scale <= PLACE_TOLERANCE
}
