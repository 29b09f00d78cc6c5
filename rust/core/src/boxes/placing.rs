//! Takes the poses of a step, and works out each box's move and the bounds around it.

use glam::{Affine3, Affine3A, Vec3};

use super::cache::{Stride, Travel, Way};
use super::settings::Attachment;
use super::skeleton::Rider;
use super::state::{Placement, Start};
use super::store::Boxes;
use crate::geometry::{Aabb, Carriage, Envelope, PoseError, Shape, TOUCH_DISTANCE};
use crate::ids::{BoxId, CarrierId};
use crate::step::{Step, per_second};
use crate::timeline::{Span, WindowState};
use crate::tracks::{Steadiness, Tracks, is_travel};
use crate::windows::{WindowOwner, Windows};

/// Takes the poses of one step, in world space. Give it the carriers first. What gets no pose sits the step out.
pub struct Poses<'a> {
    boxes: &'a mut Boxes,
    step: &'a Step,
    teleport_distance: f32,
}

impl Poses<'_> {
    pub fn boxes(&self) -> &Boxes {
        self.boxes
    }

    pub fn set_carrier(&mut self, id: CarrierId, pose: &Affine3A) {
        self.boxes.carriers.place(id, pose, self.step, self.teleport_distance);
    }

    #[inline]
    pub fn set_box(&mut self, id: BoxId, pose: &Affine3A) -> Result<(), PoseError> {
        self.boxes.place(id, pose, self.step, self.teleport_distance)
    }

    /// Sets the hurtboxes whose `rig` is `number`, from their skeleton's pose and that of each one's bone in it. It gives
    /// the same as `set_box` on each, and costs far less. `riders` may change only
    /// along with the settings of one of them. `refuse` is told of each whose pose is of no use.
    #[inline]
    pub fn set_riders(
        &mut self,
        number: u64,
        riders: &[Rider],
        posture: (&Affine3A, &[Affine3A]),
        refuse: impl FnMut(BoxId),
    ) {
        self.boxes.place_riders((number, riders), posture, (self.step, self.teleport_distance), refuse);
    }
}

impl Placement {
    #[inline]
    pub(super) fn begin_step(&mut self, travel: &mut Travel) {
        if !std::mem::take(&mut self.is_placed) {
            self.start = Start::None;
        }
        self.has_lost_contacts = false;
        if self.status.combatant.is_some() {
            self.seat = Some(self.status.mount);
        }
        (travel.takes_part, travel.is_fresh) = (false, false);
    }
}

impl Boxes {
    #[inline]
    pub(super) fn place(
        &mut self,
        id: BoxId,
        pose: &Affine3A,
        step: &Step,
        teleport_distance: f32,
    ) -> Result<(), PoseError> {
        let Boxes { settings, state, cache, carriers, .. } = self;
        let Some(placement) = state.placements.get_mut(id) else { return Ok(()) };
        let (travel, status, stored) = (&mut cache.travels[id], placement.status, Affine3::from(*pose));
        let Way::Own(stride) = &mut travel.way else {
            self.disturb(id);
            return self.place(id, pose, step, teleport_distance);
        };
        let rules = if travel.slot.is_some() { None } else { settings.hitboxes.get(&id) };
        let start = if status.is_on { placement.start } else { Start::None };
        let is_carried = carriers.has_moved(status.carrier);
        let has_stayed = start != Start::None && stored == placement.pose;
        if !(has_stayed && stride.is_swept && stride.from == stored && !is_carried && rules.is_none()) {
            let is_mirrored = PoseError::check_mirrored(pose)?;
            let way = stored.translation - placement.pose.translation;
            let is_swept = is_mirrored == placement.is_mirrored
                && rules.is_none_or(|rules| rules.swept)
                && is_flight(start, way, step.delta, teleport_distance);
            let (from, rides) = if is_swept {
                (placement.pose.into(), true)
            } else {
                start_of_ride(pose, carriers.steadiness(status.carrier), carriers.carriage(status.carrier))
            };
            if let Some(shape) = &settings.boxes[id].shape {
                stride.envelope =
                    envelope_of(shape, [&from, pose], carriers, status.carrier.filter(|_| rides));
            }
            (stride.from, stride.is_swept, stride.rides) = (from.into(), is_swept, rides);
            (placement.pose, placement.is_mirrored) = (stored, is_mirrored);
            placement.start = match start {
                Start::None if rules.is_some_and(|rules| rules.attachment == Attachment::Loose) => {
                    Start::Launch
                }
                Start::None => Start::After(Vec3::ZERO),
                _ if way == Vec3::ZERO && (start == Start::Launch || step.is_in_the_same_frame()) => start,
                _ => Start::After(way * per_second(step.delta)),
            };
        }
        if has_stayed && start != Start::Launch && !step.is_in_the_same_frame() {
            placement.start = Start::After(Vec3::ZERO);
        }
        placement.is_placed = true;
        travel.takes_part = status.takes_part();
        if let Some(slot) = travel.slot {
            cache.broad.set_box(slot, if status.is_on { stride.envelope.aabb() } else { Aabb::EMPTY });
        }
        Ok(())
    }
}

#[inline]
fn is_flight(start: Start, way: Vec3, delta: f64, teleport_distance: f32) -> bool {
    match start {
        Start::None => false,
        Start::Launch => true,
        Start::After(velocity) => is_travel(velocity * delta as f32, way, teleport_distance),
    }
}

/// Where a box with nothing to sweep begins its step, and whether it goes its carrier's way from there.
#[cold]
fn start_of_ride(pose: &Affine3A, steadiness: Steadiness, carriage: Option<&Carriage>) -> (Affine3A, bool) {
    match (steadiness, carriage) {
        (Steadiness::All, Some(carriage)) => (carriage.undo(pose), true),
        (Steadiness::Way(way), _) => (Affine3A::from_translation(-way) * *pose, false),
        _ => (*pose, false),
    }
}

#[inline(always)]
fn envelope_of(
    shape: &Shape,
    [from, to]: [&Affine3A; 2],
    carriers: &Tracks<CarrierId>,
    carrier: Option<CarrierId>,
) -> Envelope {
    if let Some(way) = carriers.slide(carrier) {
        return Envelope::drifting(shape, from, to, way).grown(0.0);
    }
    match carriers.carriage(carrier) {
        Some(carriage) => Envelope::carried(shape, from, to, carriage),
        None => Envelope::of_shape(shape, from, to),
    }
}

impl Boxes {
    /// Begins a step. Call [`Self::find_live`] once the poses are in.
    pub(crate) fn begin_step<'a>(&'a mut self, step: &'a Step, teleport_distance: f32) -> Poses<'a> {
        self.cache.fresh.clear();
        self.cache.is_broad_phase_stale = false;
        self.carriers.begin_step();
        self.state.has_stepped = true;
        self.cache.singles.retain(|&id| {
            let Some(travel) = self.cache.travels.get_mut(id) else { return false };
            travel.is_listed = matches!(travel.way, Way::Own(_));
            if travel.is_listed {
                self.state.placements[id].begin_step(travel);
            }
            travel.is_listed
        });
        Poses { boxes: self, step, teleport_distance }
    }

    /// Works out when each hitbox can strike in this step.
    pub(crate) fn find_live(&mut self, step: &Step, windows: &Windows, arm_length: f32) {
        self.drop_unread_skeletons();
        self.cache.broad.fit_rigs();
        self.cache.live.clear();
        for (&id, sweep) in &mut self.cache.sweeps {
            let (status, takes_part) = (self.state.placements[id].status, self.cache.travels[id].takes_part);
            let Some(hit) = self.state.hitboxes.get_mut(&id) else { continue };
            let window = if status.is_windowed { windows.spans(WindowOwner::Hitbox(id)) } else { None };
            hit.window = window.map_or(WindowState::Closed, |window| window.state);
            sweep.spans.clear();
            self.cache.spares.1.extend(sweep.clip_path.take().map(|(path, _)| path));
            let clip_seconds = window.map_or(0.0, |window| window.legs.iter().map(|leg| leg.seconds).sum());
            sweep.seconds =
                if clip_seconds > 0.0 { clip_seconds } else { step.seconds(self.cache.drawn.contains(&id)) };
            if !takes_part {
                continue;
            }
            sweep.is_first = std::mem::take(&mut hit.is_new) && !status.is_windowed;
            let spans = match window {
                Some(window) => &window.spans[..],
                None if status.is_windowed => &[],
                None => &[Span { start: 0.0, end: 1.0, opens: false }],
            };
            // An obstacle holds until the window opens anew.
            sweep.spans.extend(spans.iter().skip_while(|span| hit.stopped_by.is_some() && !span.opens));
            if sweep.spans.is_empty() {
                continue;
            }
            if !self.settings.hitboxes[&id].swept {
                sweep.spans.iter_mut().for_each(|span| span.start = span.end);
            }
            self.cache.live.push(id);
        }
        self.cache.drawn.clear();
        // In the order of their memory, which spares a large crowd most of its cache misses.
        self.cache.live.sort_unstable();
        for place in 0..self.cache.live.len() {
            let id = self.cache.live[place];
            if self.settings.hitboxes[&id].attachment == Attachment::Loose {
                self.split_off_if_flown(id);
                self.note_if_thrown(id, arm_length);
            }
        }
    }

    /// Arrows in one folder node have that as their carrier, and nothing tells it from an axe with two heads
    /// until they move by themselves.
    fn split_off_if_flown(&mut self, id: BoxId) {
        let status = self.status_in_step(id);
        if status.is_windowed || status.has_own_swing {
            return;
        }
        let has_moved = self.placed(id).is_some_and(|placed| {
            placed.own_move() > TOUCH_DISTANCE + placed.to.translation.abs().max_element() * 1e-5
        });
        if let Some(hit) = self.state.hitboxes.get_mut(&id).filter(|hit| has_moved && !hit.has_flown_off) {
            self.state.swings.split_off(id, &status, hit);
        }
    }

    /// Give it a hitbox's pose as a physics tick begins. Any move until then was made in drawn frames.
    pub fn note_drawn(&mut self, id: BoxId, pose: &Affine3A) {
        if self.state.placements.get(id).is_some_and(|placement| placement.pose != Affine3::from(*pose)) {
            self.cache.drawn.insert(id);
        }
    }

    /// The hitboxes that are on, and whose next sweep has no start.
    pub fn unstarted_hitboxes(&self) -> Vec<BoxId> {
        let is_unstarted = |id: &BoxId| self.is_hitbox(*id) && !self.state.placements[*id].has_start();
        self.cache.fresh.iter().copied().filter(is_unstarted).collect()
    }

    /// Has the next step sweep the hitbox from `pose`. If it is launched or loose, no move from there is too long.
    pub(crate) fn sweep_from(
        &mut self,
        id: BoxId,
        pose: &Affine3A,
        carrier_pose: Option<&Affine3A>,
        is_launched: bool,
    ) {
        let Some(rules) = self.settings.hitboxes.get(&id) else { return };
        let flies = is_launched || rules.attachment == Attachment::Loose;
        if is_launched && rules.attachment == Attachment::Loose {
            // However near its thrower it tumbles, it is no sword in a hand.
            self.state.hitboxes.entry(id).and_modify(|hit| hit.has_left_hand = true);
        }
        self.state.owed_sweeps.remove(&id);
        self.cache.sweeps.entry(id).and_modify(|sweep| sweep.clip_path = None);
        if let (Some(carrier), Some(pose)) = (self.status(id).carrier, carrier_pose) {
            self.carriers.start_at(carrier, pose);
        }
        self.stand_at(id, pose, if flies { Start::Launch } else { Start::After(Vec3::ZERO) });
    }

    /// Whether any hurtbox is on that no step has seen where it is.
    pub fn has_fresh_hurtboxes(&self) -> bool {
        self.cache
            .fresh
            .iter()
            .any(|id| self.cache.travels.get(*id).is_some_and(|travel| travel.slot.is_some()))
    }

    /// Before a query: shows it where the hurtboxes are that no step has seen there. No step sweeps from
    /// these poses, so a query changes nothing for one.
    #[inline]
    pub fn preview_fresh_hurtboxes(&mut self, pose_of: impl Fn(BoxId) -> Option<Affine3A>) {
        for place in 0..self.cache.fresh.len() {
            let id = self.cache.fresh[place];
            let Some(placement) = self.state.placements.get(id) else { continue };
            if self.cache.travels[id].slot.is_some()
                && !placement.has_start()
                && let Some(pose) = pose_of(id)
                && !(placement.is_placed && placement.pose == Affine3::from(pose))
            {
                self.stand_at(id, &pose, Start::None);
            }
        }
    }

    /// Between two steps. A bad pose is the next step's to report.
    fn stand_at(&mut self, id: BoxId, pose: &Affine3A, start: Start) {
        let stride = self.stride_mut(id);
        *stride = Stride { from: (*pose).into(), is_swept: false, rides: false, ..*stride };
        self.cache.travels[id].takes_part = false;
        let placement = &mut self.state.placements[id];
        let is_mirrored = PoseError::check_mirrored(pose);
        *placement = Placement {
            pose: (*pose).into(),
            is_mirrored: is_mirrored == Ok(true),
            is_placed: is_mirrored.is_ok(),
            start,
            ..*placement
        };
        self.refit(id);
    }

    /// Between two steps: bounds a hurtbox anew, for queries.
    pub(super) fn refit(&mut self, id: BoxId) {
        let Some(slot) = self.cache.travels[id].slot else { return };
        let Stride { from, mut envelope, rides, .. } = *self.stride_mut(id);
        let (placement, settings) = (&self.state.placements[id], &self.settings.boxes[id]);
        if let Some(shape) = &settings.shape {
            let carrier = placement.status.carrier.filter(|_| rides);
            envelope = envelope_of(shape, [&from.into(), &placement.pose.into()], &self.carriers, carrier);
        }
        let is_there = settings.status.is_on && placement.is_placed;
        self.cache.broad.include(slot, if is_there { envelope.aabb() } else { Aabb::EMPTY });
        self.stride_mut(id).envelope = envelope;
    }

    /// Before a search of the broad phase. A load or a shift leaves its work to this, since a step would only
    /// do it over again.
    pub(crate) fn prepare_search(&mut self) {
        if std::mem::take(&mut self.cache.is_broad_phase_stale) {
            for id in self.settings.hurtboxes.keys().collect::<Vec<_>>() {
                self.refit(id);
            }
            self.cache.broad.fit_rigs();
        }
        self.cache.broad.refit();
    }
}
