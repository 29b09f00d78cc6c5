//! The boxes of one world, and the questions that can be put to them.

use glam::{Affine3A, Vec3};

use super::cache::{Cache, ClipSpace, Sweep, Way};
use super::fighters::Fighters;
use super::guard::Guard;
use super::settings::{Attachment, HitRules, Settings, Status};
use super::state::{Contact, State};
use super::swings::{Hold, Obstacle};
use crate::combatants::CombatantId;
use crate::geometry::{Carriage, Envelope, Motion, Path, Shape};
use crate::ids::{BoxId, CarrierId};
use crate::step::{Telling, per_second};
use crate::tracks::Tracks;

#[derive(Clone, Default)]
pub struct Boxes {
    pub(crate) settings: Settings,
    pub(crate) state: State,
    pub(crate) cache: Cache,
    pub carriers: Tracks<CarrierId>,
    pub(crate) telling: Option<Telling>,
    /// Changes that wait until a trade is over, in order: the fraction, the hitbox and its new status.
    pub(super) postponed: Vec<(f32, BoxId, Status)>,
}

/// A box with its way through the last step. Every reader gets a pose from [`Boxes::placed`] or [`Boxes::standing`].
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub shape: &'a Shape,
    pub from: Affine3A,
    pub to: Affine3A,
    /// None for a skeleton's rider, since few of those are ever asked for theirs.
    envelope: Option<&'a Envelope>,
    /// False if it had no start or teleported, so that it moves only as its carrier does, if at all.
    pub is_swept: bool,
    carriage: Option<&'a Carriage>,
    carrier_seconds: f64,
    sweep: Option<&'a Sweep>,
}

impl<'a> Placed<'a> {
    fn clip_path(&self) -> Option<&'a (Path, ClipSpace)> {
        self.sweep?.clip_path.as_ref()
    }

    #[inline]
    pub fn envelope(&self) -> Envelope {
        match (self.envelope, self.carriage) {
            (Some(envelope), _) => *envelope,
            (None, Some(carriage)) => Envelope::carried(self.shape, &self.from, &self.to, carriage),
            (None, None) => Envelope::of_shape(self.shape, &self.from, &self.to),
        }
    }

    /// `spare` is used unless it followed a clip.
    pub fn path<'b>(&self, spare: &'b mut Path) -> &'b Path
    where
        'a: 'b,
    {
        if let Some((path, _)) = self.clip_path() {
            return path;
        }
        spare.trace(self.shape, &self.from, &self.to, self.carriage);
        spare
    }

    /// As if it had stood where it ended.
    pub fn at_rest(self) -> Self {
        Self { from: self.to, carriage: None, sweep: None, ..self }
    }

    pub fn pose_at(&self, fraction: f32) -> Affine3A {
        match (self.clip_path(), self.carriage) {
            _ if fraction >= 1.0 => self.to,
            (Some((path, _)), _) => path.pose_at(fraction),
            (None, None) => Motion::new(&self.from, &self.to).pose_at(fraction),
            (None, Some(carriage)) => {
                let on_board = Motion::new(&self.from, &carriage.undo(&self.to));
                carriage.motion.displacement_at(fraction) * on_board.pose_at(fraction)
            }
        }
    }

    /// Metres by which it moved on its carrier, at either end of its shape.
    pub fn own_move(&self) -> f32 {
        let end = self.carriage.map_or(self.to, |carriage| carriage.undo(&self.to));
        let [first, second] = self
            .shape
            .spine
            .map(|point| self.from.transform_point3(point).distance(end.transform_point3(point)));
        first.max(second)
    }

    /// Metres a second of its point that is at `point` at this fraction, in a step of `delta` seconds.
    ///
    /// A carrier and a limb may each move in the step's time, or in that of drawn frames.
    pub fn velocity_at(&self, path: &Path, fraction: f32, point: Vec3, delta: f64) -> Vec3 {
        let carried = match (self.carriage, self.clip_path()) {
            (None, _) | (_, Some((_, ClipSpace::World))) => Vec3::ZERO,
            (Some(carriage), _) => carriage.motion.velocity_at(fraction, point),
        };
        let own = path.velocity_at(fraction, point) - carried;
        carried * per_second(self.carrier_seconds)
            + own * per_second(self.sweep.map_or(delta, |sweep| sweep.seconds))
    }
}

impl Boxes {
    /// None if it has no shape, or no pose.
    #[inline]
    pub(crate) fn placed(&self, id: BoxId) -> Option<Placed<'_>> {
        let placement = self.state.placements.get(id).filter(|placement| placement.is_placed)?;
        let (from, to, envelope, is_swept, rides) = match &self.cache.travels.get(id)?.way {
            Way::Own(own) => (own.from, placement.pose, Some(&own.envelope), own.is_swept, own.rides),
            &Way::InSkeleton { skeleton, rider } => {
                let (skeleton, is_on) = (self.cache.skeletons.get(skeleton), placement.status.is_on);
                let to = skeleton.pose_of(rider);
                (if is_on { skeleton.start_of(rider) } else { to }, to, None, is_on, is_on)
            }
        };
        let carrier = if rides { placement.status.carrier } else { None };
        Some(Placed {
            shape: self.settings.boxes.get(id)?.shape.as_ref()?,
            from: from.into(),
            to: to.into(),
            envelope,
            is_swept,
            carriage: self.carriers.carriage(carrier),
            carrier_seconds: self.carriers.seconds(carrier),
            sweep: envelope.and_then(|_| self.cache.sweeps.get(&id)),
        })
    }

    /// Its shape, where the last step left it.
    #[inline]
    pub(crate) fn standing(&self, id: BoxId) -> Option<(&Shape, Affine3A)> {
        let pose = match self.cache.travels.get(id)?.way {
            Way::Own(_) => self.state.placements.get(id).filter(|placement| placement.is_placed)?.pose,
            Way::InSkeleton { skeleton, rider } => self.cache.skeletons.get(skeleton).pose_of(rider),
        };
        Some((self.settings.boxes.get(id)?.shape.as_ref()?, pose.into()))
    }

    /// Whether it took part in the last step, and no handler has put it out of that.
    #[inline]
    pub(crate) fn takes_part(&self, id: BoxId) -> bool {
        self.cache.travels.get(id).is_some_and(|travel| travel.takes_part)
    }

    /// As the settings have it now.
    #[inline]
    pub(crate) fn status(&self, id: BoxId) -> Status {
        self.settings.boxes.get(id).map(|settings| settings.status).unwrap_or_default()
    }

    /// As the step has it. That differs from the settings while a change waits for the end of a trade.
    #[inline]
    pub(crate) fn status_in_step(&self, id: BoxId) -> Status {
        self.state.placements.get(id).map(|placement| placement.status).unwrap_or_default()
    }

    /// Its own, which is 0 if it takes its combatant's.
    #[inline]
    pub(crate) fn own_team(&self, id: BoxId) -> i64 {
        self.settings.boxes.get(id).map_or(0, |settings| settings.team)
    }

    #[inline]
    pub(crate) fn order(&self, id: BoxId) -> u64 {
        self.state.placements.get(id).map_or(u64::MAX, |placement| placement.order)
    }

    #[inline]
    pub(crate) fn life(&self, id: BoxId) -> u64 {
        self.state.placements.get(id).map_or(u64::MAX, |placement| placement.life)
    }

    /// Whether a limb or a clip swings it, as an arm does a sword.
    pub(crate) fn is_held_out(&self, id: BoxId, rules: &HitRules) -> bool {
        matches!(rules.attachment, Attachment::Limb(_)) || self.status_in_step(id).is_windowed
    }

    /// Whether the hitbox has flown by itself in the last step, as an arrow does.
    pub(crate) fn has_flown(&self, id: BoxId, placed: &Placed) -> bool {
        self.settings.hitboxes[&id].attachment == Attachment::Loose && placed.from != placed.to
    }

    /// Where the box's combatant was at a fraction of the last step. Failing that, its carrier or the box stands in.
    pub(crate) fn origin_at(&self, id: BoxId, fraction: f32) -> Option<Affine3A> {
        let status = self.status_in_step(id);
        let pose =
            status.origin.or(status.carrier).and_then(|carrier| self.carriers.pose_at(carrier, fraction));
        pose.or_else(|| Some(self.placed(id)?.pose_at(fraction)))
    }

    pub fn fighters(&self) -> &Fighters {
        &self.cache.fighters
    }

    /// Every box, whether it is in the world or not.
    pub fn ids(&self) -> impl Iterator<Item = BoxId> {
        self.settings.boxes.keys()
    }

    pub fn is_hitbox(&self, id: BoxId) -> bool {
        self.settings.hitboxes.contains_key(&id)
    }

    /// None while the box is out of the world.
    pub fn combatant_of(&self, id: BoxId) -> Option<CombatantId> {
        self.status(id).combatant
    }

    /// Whether the box is in the world, is enabled, has a shape, and is not a corpse's.
    pub fn is_on(&self, id: BoxId) -> bool {
        self.status(id).is_on
    }

    /// Whether the hitbox is on, inside its window and not stopped.
    pub fn is_active(&self, id: BoxId) -> bool {
        self.state.hitboxes.get(&id).is_some_and(|hit| hit.due_hold(&self.status(id)) == Hold::Active)
    }

    /// What has stopped the hitbox for the rest of its swing, if anything has.
    pub fn stopped_by(&self, id: BoxId) -> Option<Obstacle> {
        self.state.hitboxes.get(&id)?.stopped_by
    }

    pub fn guard(&self, id: BoxId) -> Option<&Guard> {
        self.settings.hurtboxes.get(id)?.guard.as_ref()
    }

    /// The pairs that touched at the end of the last step. Each is owed an end.
    pub fn contacts(&self) -> &[Contact] {
        &self.state.contacts
    }

    /// The box's shape and its way through the last step, if it had a pose in that.
    pub fn sweep(&self, id: BoxId) -> Option<(&Shape, Path)> {
        let placed = self.placed(id)?;
        Some((placed.shape, placed.path(&mut Path::default()).clone()))
    }

    /// Seconds that the hitbox's move in the last step took.
    pub fn sweep_seconds(&self, id: BoxId) -> f64 {
        self.cache.sweeps.get(&id).map_or(0.0, |sweep| sweep.seconds)
    }

    /// The spans of the last step in which the hitbox could strike.
    pub fn live_spans(&self, id: BoxId) -> impl Iterator<Item = [f32; 2]> {
        self.cache
            .sweeps
            .get(&id)
            .into_iter()
            .flat_map(|sweep| &sweep.spans)
            .map(|span| [span.start, span.end])
    }
}
