//! The end of a step: which of the pairs that touch strike, and the events that follow.

use std::cmp::Reverse;

use super::defences::Exposure;
use super::hitbox::Hold;
use super::ledger::Receipt;
use super::settings::{HitboxId, HurtboxId, VolumeId};
use super::store::Volumes;
use super::touches::{Event, EventKind, HitCandidate, Touches};
use super::volume::Volume;
use crate::Workers;
use crate::combatants::Combatants;

impl Volumes {
    pub(crate) fn finish_step(
        &mut self,
        workers: &dyn Workers,
        delta: f64,
        combatants: &Combatants,
        events: &mut Vec<Event>,
    ) {
        self.ledger.age_strikes(delta, &self.hitboxes);
        self.broad.fit_rigs();
        self.sweep_near_pairs(workers, delta, combatants);
        self.end_broken_contacts(events);
        self.land_strikes(events);
        self.carry_contacts(events);
        for (owner, victim) in self.touches.touched.drain(..) {
            self.ledger.touch(owner, victim);
        }
        self.settle_swings();
        self.ledger.close_step(&self.hitboxes);
    }

    /// After a step: moves the clock on, and records the hurtboxes in the history.
    pub(crate) fn pass_time(&mut self, delta: Option<f64>, combatants: &Combatants) {
        self.time += delta.unwrap_or(0.0);
        let expose = |id, combatant, exposure: &mut Exposure| {
            self.defences.expose((id, combatant), combatants, exposure)
        };
        self.history.record(&self.hurtboxes, self.time, self.history_seconds, delta.is_none(), expose);
    }

    /// Tells the ledger which hitboxes still keep their swings going.
    fn settle_swings(&mut self) {
        for (id, hitbox) in &mut self.hitboxes {
            if let Some((_, obstacle)) = hitbox.stop_around(1.0) {
                hitbox.state.stopped_by = Some(obstacle);
            }
            hitbox.stops.clear();
            if hitbox.present_hold() != Hold::None {
                self.ledger.hold(hitbox, hitbox.present_hold());
            }
            self.ledger.catch_up(id, hitbox);
        }
        // Boxes let go only now, so that a swing that passes from box to box is not ended between them.
        for hitbox in self.hitboxes.values_mut().filter(|hitbox| hitbox.present_hold() == Hold::None) {
            self.ledger.hold(hitbox, Hold::None);
        }
    }

    /// Forgets a strike that never reached the game, so that the same swing can still land. Gives the strike
    /// that lands instead, if this one had used up the hitbox's `max_victims`.
    pub fn take_back(&mut self, id: HitboxId, receipt: &Receipt) -> Option<Event> {
        self.ledger.take_back(self.hitboxes.get_mut(id), receipt);
        let hitbox = self.hitboxes.get_mut(id)?;
        let is_next = |reserve: &HitCandidate| {
            reserve.contact.hitbox == id
                && reserve.swing.joined == hitbox.state.counted_swing
                && self.ledger.may_strike(hitbox, reserve.swing, reserve.victim)
        };
        let place = self.touches.reserves.iter().position(is_next)?;
        let HitCandidate { swing, victim, contact, .. } = self.touches.reserves.remove(place);
        Some(contact.event(EventKind::Landed(self.ledger.strike(hitbox, swing, victim))))
    }

    /// The pairs that touched at the end of the last step. Each is owed an [`EventKind::Ended`].
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = [VolumeId; 2]> {
        self.touches
            .open
            .iter()
            .map(|contact| [VolumeId::Hit(contact.hitbox), VolumeId::Hurt(contact.hurtbox)])
    }

    /// Ends the contacts of boxes that have been switched off or removed since the last step.
    fn end_broken_contacts(&mut self, events: &mut Vec<Event>) {
        let Self { hitboxes, hurtboxes, touches, step, .. } = self;
        let was_dropped = |volume: &Volume| volume.state.touches_from == *step;
        let is_broken = |hitbox: HitboxId, hurtbox: HurtboxId| {
            hitboxes.get(hitbox).is_none_or(|hitbox| was_dropped(&hitbox.volume))
                || hurtboxes.get(hurtbox).is_none_or(|hurtbox| was_dropped(&hurtbox.volume))
        };
        for contact in touches.open.extract_if(.., |contact| is_broken(contact.hitbox, contact.hurtbox)) {
            events.push(Event { is_broken_off: true, ..contact.event(EventKind::Ended) });
        }
    }

    /// Of the candidates on one victim in one swing, the highest priority lands, then the earliest.
    fn land_strikes(&mut self, events: &mut Vec<Event>) {
        // Fractions are never negative, so their bits sort as they do.
        let when = |candidate: &HitCandidate| {
            (candidate.contact.touch.fraction.to_bits(), candidate.contact.key, candidate.swing.current)
        };
        let blow = |candidate: &HitCandidate| (candidate.swing.current, candidate.victim);
        let Touches { candidates, queue, reserves, .. } = &mut self.touches;
        reserves.clear();
        candidates.sort_unstable_by_key(|candidate| {
            (blow(candidate), Reverse(candidate.priority), when(candidate))
        });
        let is_runner_up = |place: usize| {
            place > 0 && place < candidates.len() && blow(&candidates[place - 1]) == blow(&candidates[place])
        };
        queue.extend((0..candidates.len()).filter(|place| !is_runner_up(*place)));
        queue.sort_unstable_by_key(|place| Reverse(when(&candidates[*place])));
        while let Some(place) = queue.pop() {
            let HitCandidate { swing, victim, contact, .. } = candidates[place];
            let hitbox = &mut self.hitboxes[contact.hitbox];
            if self.ledger.may_strike(hitbox, swing, victim) {
                events.push(contact.event(EventKind::Landed(self.ledger.strike(hitbox, swing, victim))));
                continue;
            }
            if hitbox.is_spent(swing.joined) {
                reserves.push(candidates[place]);
            }
            if is_runner_up(place + 1) {
                // An earlier strike of this step has used up the box's last victim, but another box may yet land.
                let later =
                    queue.partition_point(|other| when(&candidates[*other]) > when(&candidates[place + 1]));
                queue.insert(later, place + 1);
            }
        }
        candidates.clear();
    }

    /// Compares this step's contacts with the last step's, and keeps those that last.
    fn carry_contacts(&mut self, events: &mut Vec<Event>) {
        let Touches { open, found, touched, ending, .. } = &mut self.touches;
        let swept = found.len();
        for contact in open.drain(..) {
            let hitbox = &self.hitboxes[contact.hitbox];
            let victim = &self.hurtboxes[contact.hurtbox].volume;
            match found[..swept].binary_search_by_key(&contact.key, |found| found.key) {
                Ok(place) if found[place].lasts => events.push(found[place].event(EventKind::Stayed)),
                Ok(_) => {}
                Err(_) if hitbox.volume.wanted.is_paused || victim.wanted.is_paused => {
                    touched.push((hitbox.swing_owner(contact.hitbox), victim.combatant()));
                    found.push(contact);
                }
                Err(_) => ending.push(contact.event(EventKind::Ended)),
            }
        }
        events.append(ending);
        for contact in found.extract_if(.., |contact| !contact.lasts) {
            events.push(contact.event(EventKind::Ended));
        }
        std::mem::swap(open, found);
        open.sort_unstable_by_key(|contact| contact.key);
    }
}
