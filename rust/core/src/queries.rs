//! Rays and shapes against the hurtboxes, as of the last step or of a moment in the history.

use glam::{Affine3A, Vec3, Vec3A};

use crate::combatants::{CombatantId, Lane, TargetId};
use crate::defences::Outcome;
use crate::geometry::{Envelope, Motion, SegmentFilter, Shape, Sweeper, Touch};
use crate::ids::BoxId;
use crate::rules::{Blow, Moment, Referee, Side, Source};
use crate::simulation::Simulation;
use crate::sort_key;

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
    /// False for the hurtboxes to pass through.
    pub is_wanted: &'a dyn Fn(BoxId) -> bool,
    /// Where a target stands now, which tells the way that its guard faces.
    pub target_pose: &'a dyn Fn(TargetId) -> Option<Affine3A>,
}

#[derive(Clone, Copy)]
pub struct Found {
    pub hurtbox: BoxId,
    pub touch: Touch,
    /// Metres: along the probe's way, or from its origin to the hurtbox's surface if it has no way.
    pub distance: f32,
    pub outcome: Outcome,
    order: u64,
}

impl Found {
    /// Near to far.
    fn rank(&self) -> (u32, u32, u64) {
        (sort_key(self.touch.fraction), sort_key(self.distance), self.order)
    }
}

impl Probe<'_> {
    pub(crate) fn envelope(&self) -> Envelope {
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
    fn source(&self) -> Source {
        let (from, to) = self.ends();
        Source::of_flight(from, to - from, Vec3::ZERO)
    }

    /// Its shape and pose at a fraction of its way. A ray has none.
    fn shape_at(&self, fraction: f32) -> Option<(&Shape, Affine3A)> {
        match *self {
            Self::Ray(..) => None,
            Self::Shape(shape, from, to) => Some((shape, Motion::new(from, to).pose_at(fraction))),
        }
    }

    pub(crate) fn touch(&self, sweeper: &mut Sweeper, shape: &Shape, pose: &Affine3A) -> Option<Touch> {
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

/// Readies the hurtboxes for a search as they were this long ago, or as they are.
pub(crate) fn moment_of(simulation: &mut Simulation, rewind_seconds: f64, sees_paused: bool) -> Moment {
    let past = simulation.history.moment(simulation.time(), rewind_seconds);
    match past {
        Some(past) => simulation.history.refit(past),
        None => simulation.boxes.prepare_search(),
    }
    past.map_or(Moment::Now { sees_paused }, Moment::Past)
}

/// Visits each hurtbox whose bounds pass the filter, with its shape and pose at a moment from [`moment_of`].
#[inline]
pub(crate) fn for_each_near(
    simulation: &Simulation,
    moment: Moment,
    filter: &SegmentFilter,
    mut visit: impl FnMut(BoxId, &Shape, &Affine3A),
) {
    if let Moment::Past(moment) = moment {
        simulation.history.search(&simulation.boxes, moment, filter, |past| {
            if filter.meets(past.bounds()) {
                visit(past.id, past.shape, &past.pose());
            }
        });
    } else {
        let boxes = &simulation.boxes;
        let mut try_member = |id| _ = boxes.standing(id).map(|(shape, pose)| visit(id, shape, &pose));
        boxes.cache.broad.search(filter, |rig| rig.for_each_match(filter, &mut try_member));
    }
}

impl Search<'_> {
    /// Every hurtbox that the probe meets, near to far.
    pub fn all(&self, simulation: &mut Simulation) -> Vec<Found> {
        let mut all = Vec::new();
        self.run(simulation, |judge| {
            judge.search(|found| {
                all.push(found);
                1.0
            });
            all.sort_unstable_by_key(Found::rank);
            judge.put_takers_first(&mut all);
        });
        all
    }

    /// The first of those.
    pub fn first(&self, simulation: &mut Simulation) -> Option<Found> {
        let mut first: Option<Found> = None;
        self.run(simulation, |judge| {
            judge.search(|found| {
                first = Some(first.filter(|first| first.rank() < found.rank()).unwrap_or(found));
                first.map_or(1.0, |first| first.touch.fraction)
            });
            first = first.map(|first| Found { hurtbox: judge.taker(&first), ..first });
        });
        first
    }

    fn run(&self, simulation: &mut Simulation, work: impl FnOnce(&mut Judge)) {
        let moment = moment_of(simulation, self.rewind_seconds, self.sees_paused);
        let mut sweeper = std::mem::take(&mut simulation.sweeper);
        let blow = Blow {
            side: Side { attacker: CombatantId::default(), team: 0, mask: self.mask, lane: Lane::default() },
            moment,
            source: &|| self.probe.source(),
        };
        work(&mut Judge {
            search: self,
            simulation,
            referee: simulation.referee(self.target_pose),
            blow,
            sweeper: &mut sweeper,
        });
        simulation.sweeper = sweeper;
    }
}

/// A search as a blow of nobody's.
struct Judge<'a> {
    search: &'a Search<'a>,
    simulation: &'a Simulation,
    referee: Referee<'a>,
    blow: Blow<'a>,
    sweeper: &'a mut Sweeper,
}

impl Judge<'_> {
    /// `take` is given each find, in no useful order, and answers with the fraction of the way beyond which it wants no more.
    fn search(&mut self, mut take: impl FnMut(Found) -> f32) {
        let Self { search: Search { probe, is_wanted, .. }, simulation, referee, blow, sweeper } = self;
        let (boxes, filter) = (referee.defences.boxes, probe.envelope().segment_filter());
        let (from, to) = probe.ends();
        let mut test = |hurtbox: BoxId, shape: &Shape, pose: &Affine3A| {
            let touch = probe.touch(sweeper, shape, pose)?;
            if referee.refusal(blow, hurtbox).is_some() || !is_wanted(hurtbox) {
                return None;
            }
            let outcome = Some(referee.outcome(blow, boxes.combatant_of(hurtbox)?))
                .filter(|outcome| *outcome != Outcome::Evaded)?;
            let wanted = take(Found {
                hurtbox,
                touch,
                distance: if from == to {
                    sweeper.surface_near(from, shape, pose).0.max(0.0)
                } else {
                    from.distance(to) * touch.fraction
                },
                outcome,
                order: boxes.order(hurtbox),
            });
            // A shape that turns has no straight way to cut short.
            matches!(probe, Probe::Ray(..)).then(|| filter.cut_at(wanted))
        };
        for_each_near(simulation, blow.moment, &filter, |id, shape, pose| _ = test(id, shape, pose));
    }

    /// The hurtbox that would take a shot on this way. An overlap goes no way, and only lists what it touches.
    fn taker(&mut self, found: &Found) -> BoxId {
        let (probe, (from, to)) = (&self.search.probe, self.search.probe.ends());
        if from == to {
            return found.hurtbox;
        }
        let shape = || probe.shape_at(found.touch.fraction);
        let taker = self.referee.taker(&self.blow, (found.hurtbox, found.touch.point), shape, self.sweeper);
        if (self.search.is_wanted)(taker) { taker } else { found.hurtbox }
    }

    /// Has the first find on each victim name the hurtbox that takes the blow.
    fn put_takers_first(&mut self, all: &mut Vec<Found>) {
        let boxes = self.referee.defences.boxes;
        let mut place = 0;
        while let Some(&found) = all.get(place) {
            let (taker, victim) = (self.taker(&found), boxes.combatant_of(found.hurtbox));
            if taker != found.hurtbox
                && all[..place].iter().all(|earlier| boxes.combatant_of(earlier.hurtbox) != victim)
            {
                all.retain(|other| other.hurtbox != taker);
                all.insert(place, Found { hurtbox: taker, ..found });
            }
            place += 1;
        }
    }
}
