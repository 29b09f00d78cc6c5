//! The end of a step: which pairs touch, which of those strike, and the events that follow.

use std::cmp::Reverse;

use super::ledger::Hold;
use super::{HitboxId, HurtboxId, Receipt, Verdict, Volumes};
use crate::geometry::{Motion, OverlapFilter, Touch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// An attacker strikes a victim. Give the receipt to [`Volumes::take_back`] if it is not delivered.
    Landed(Receipt),
    /// A pair of boxes that touched at the end of the last step still does.
    Stayed,
    /// A pair of boxes has stopped touching.
    Ended,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event<T> {
    pub phase: Phase,
    pub hitbox: HitboxId,
    pub hurtbox: HurtboxId,
    /// The labels of the hitbox and of the hurtbox.
    pub labels: [T; 2],
    pub touch: Touch,
}

/// A pair of boxes that touched in some step.
struct Contact<T> {
    /// The two boxes' orders.
    key: [u64; 2],
    /// Its phase is always `Ended`: the event that is owed.
    event: Event<T>,
    /// Whether they still touched when that step ended.
    lasts: bool,
}

/// A touch that may become a strike.
#[derive(Clone, Copy)]
struct HitCandidate {
    swing: u64,
    victim: u64,
    priority: i64,
    key: [u64; 2],
    hitbox: HitboxId,
    hurtbox: HurtboxId,
    touch: Touch,
}

pub(super) struct Contacts<T> {
    /// Sorted by key.
    open: Vec<Contact<T>>,
    found: Vec<Contact<T>>,
    near_hurtboxes: Vec<HurtboxId>,
    candidates: Vec<HitCandidate>,
    /// The swing and victim of every touch, whether it may strike or not.
    touched: Vec<(u64, u64)>,
    ending: Vec<Event<T>>,
}

impl<T> Default for Contacts<T> {
    fn default() -> Self {
        Self {
            open: Vec::new(),
            found: Vec::new(),
            near_hurtboxes: Vec::new(),
            candidates: Vec::new(),
            touched: Vec::new(),
            ending: Vec::new(),
        }
    }
}

impl<T: Clone> Volumes<T> {
    /// Ends a step of `delta` seconds and adds its events to `events`: first the ends of contacts
    /// that were broken off since the last step, then strikes by time, then stays, then other ends.
    pub fn finish_step(&mut self, delta: f64, events: &mut Vec<Event<T>>) {
        let step = self.step;
        let running = self.hitboxes.iter_mut().filter(|(_, hitbox)| !hitbox.volume.setup.paused);
        self.ledger.open_windows(running.flat_map(|(id, hitbox)| {
            hitbox.clock += delta;
            let (owner, live) = (hitbox.swing_owner(id), hitbox.rules.windowed && hitbox.volume.is_on());
            hitbox
                .window
                .spans
                .iter()
                .filter(move |span| live && span.opens)
                .map(move |span| (owner, span.start))
        }));
        self.sweep_near_pairs();
        self.end_broken_contacts(events);
        self.land_strikes(events);
        self.carry_contacts(events);
        for (swing, victim) in self.contacts.touched.drain(..) {
            self.ledger.touch(swing, victim, step);
        }
        // Boxes that hold a swing come first, so that one passed from box to box is not ended between them.
        for (id, hitbox) in &mut self.hitboxes {
            hitbox.stopped |= hitbox.stops_at.take().is_some();
            self.ledger.catch_up(id, hitbox);
            if hitbox.present_hold() != Hold::None {
                self.ledger.hold(hitbox, hitbox.present_hold());
            }
        }
        for hitbox in self.hitboxes.values_mut() {
            self.ledger.hold(hitbox, hitbox.present_hold());
        }
        self.ledger.close_step(|id| self.hitboxes.get(id).map(|hitbox| hitbox.own_swing));
    }

    /// Forgets a strike that never reached the game, so that the same swing can still land.
    pub fn take_back(&mut self, hitbox: HitboxId, receipt: &Receipt) {
        self.ledger.take_back(self.hitboxes.get_mut(hitbox), receipt);
    }

    fn sweep_near_pairs(&mut self) {
        let Self { hitboxes, hurtboxes, broad, ledger, contacts, sweeper, near, step, .. } = self;
        for rigs in near.chunk_by(|a, b| a.0 == b.0) {
            let id = rigs[0].0;
            let Some((hitbox, shape)) =
                hitboxes.get(id).and_then(|hitbox| Some((hitbox, hitbox.volume.shape_in(*step)?)))
            else {
                continue;
            };
            let (envelope, mut motion) = (&hitbox.volume.envelope, None);
            let filter = OverlapFilter::new(envelope.aabb());
            for rig in rigs.iter().filter_map(|(_, rig)| broad.rigs.get(*rig)) {
                rig.for_each_match(&filter, |member| contacts.near_hurtboxes.push(member));
            }
            for member in contacts.near_hurtboxes.drain(..) {
                let hurtbox = &hurtboxes[member];
                let target = &hurtbox.volume;
                if !envelope.meets(&target.envelope) || Verdict::between(hitbox, hurtbox).is_some() {
                    continue;
                }
                let Some(struck_shape) = target.shape_in(*step) else { continue };
                let striker = (shape, &*motion.get_or_insert_with(|| hitbox.volume.motion()));
                let struck = (
                    struck_shape,
                    &Motion::new(&target.poses[usize::from(!hitbox.rules.swept)], &target.poses[1]),
                );
                let (key, victim, mut last) =
                    ([hitbox.volume.order, target.order], target.setup.combatant, None);
                for [start, end] in hitbox.spans() {
                    let start = if hitbox.rules.swept { start } else { end };
                    let Some(touch) = sweeper.first_touch(striker, struck, [start, end]) else { continue };
                    let swing = ledger.swing_at(id, hitbox, touch.fraction);
                    contacts.touched.push((swing, victim));
                    if ledger.may_strike(hitbox, swing, victim, *step) {
                        contacts.candidates.push(HitCandidate {
                            swing,
                            victim,
                            priority: hurtbox.rules.priority,
                            key,
                            hitbox: id,
                            hurtbox: member,
                            touch,
                        });
                    }
                    last = Some(touch);
                }
                let Some(touch) = last else { continue };
                let at_end =
                    hitbox.ends_live().then(|| sweeper.first_touch(striker, struck, [1.0, 1.0])).flatten();
                let labels = [hitbox.volume.label.clone(), target.label.clone()];
                let event = Event {
                    phase: Phase::Ended,
                    hitbox: id,
                    hurtbox: member,
                    labels,
                    touch: at_end.unwrap_or(touch),
                };
                contacts.found.push(Contact { key, event, lasts: at_end.is_some() });
            }
        }
        contacts.found.sort_unstable_by_key(|contact| contact.key);
    }

    fn end_broken_contacts(&mut self, events: &mut Vec<Event<T>>) {
        let Self { hitboxes, hurtboxes, contacts, step, .. } = self;
        let broken = contacts.open.extract_if(.., |contact| {
            let hitbox = hitboxes.get(contact.event.hitbox).map(|hitbox| &hitbox.volume);
            let hurtbox = hurtboxes.get(contact.event.hurtbox).map(|hurtbox| &hurtbox.volume);
            [hitbox, hurtbox]
                .iter()
                .any(|volume| volume.is_none_or(|volume| volume.dropped_after == Some(*step - 1)))
        });
        events.extend(broken.map(|contact| contact.event));
    }

    /// Of the candidates on one victim in one swing, the highest priority lands, then the earliest.
    fn land_strikes(&mut self, events: &mut Vec<Event<T>>) {
        // Fractions are never negative, so their bits sort as they do.
        let when = |candidate: &HitCandidate| (candidate.touch.fraction.to_bits(), candidate.key);
        let candidates = &mut self.contacts.candidates;
        candidates.sort_unstable_by_key(|candidate| {
            (candidate.swing, candidate.victim, Reverse(candidate.priority), when(candidate))
        });
        candidates.dedup_by_key(|candidate| (candidate.swing, candidate.victim));
        candidates.sort_unstable_by_key(|candidate| (when(candidate), candidate.swing));
        for candidate in candidates.drain(..) {
            let hitbox = &mut self.hitboxes[candidate.hitbox];
            // An earlier candidate of this step may have used up the box's last victim.
            if self.ledger.may_strike(hitbox, candidate.swing, candidate.victim, self.step) {
                let phase = Phase::Landed(self.ledger.strike(
                    candidate.hitbox,
                    hitbox,
                    candidate.swing,
                    candidate.victim,
                    self.step,
                ));
                let labels =
                    [hitbox.volume.label.clone(), self.hurtboxes[candidate.hurtbox].volume.label.clone()];
                events.push(Event {
                    phase,
                    hitbox: candidate.hitbox,
                    hurtbox: candidate.hurtbox,
                    labels,
                    touch: candidate.touch,
                });
            }
        }
    }

    fn carry_contacts(&mut self, events: &mut Vec<Event<T>>) {
        let Contacts { open, found, touched, ending, .. } = &mut self.contacts;
        let swept = found.len();
        for contact in open.drain(..) {
            let (id, hitbox) = (contact.event.hitbox, &self.hitboxes[contact.event.hitbox]);
            let victim = &self.hurtboxes[contact.event.hurtbox].volume.setup;
            match found[..swept].binary_search_by_key(&contact.key, |found| found.key) {
                Ok(place) if found[place].lasts => {
                    events.push(Event { phase: Phase::Stayed, ..found[place].event.clone() })
                }
                Ok(_) => {}
                Err(_) if hitbox.volume.setup.paused || victim.paused => {
                    touched.push((self.ledger.swing_at(id, hitbox, 1.0), victim.combatant));
                    found.push(contact);
                }
                Err(_) => ending.push(contact.event),
            }
        }
        events.append(ending);
        events.extend(found.extract_if(.., |contact| !contact.lasts).map(|contact| contact.event));
        std::mem::swap(open, found);
        open.sort_unstable_by_key(|contact| contact.key);
    }
}
