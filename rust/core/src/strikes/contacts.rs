//! The end of a step: which swings go on, which pairs of boxes still touch, and who has left whom.

use super::blades::{Pair, Sweeps};
use super::leaving::{has_been_clear, is_clear_of};
use crate::boxes::{Boxes, Contact, Hold, State, SwingOwner};
use crate::combatants::CombatantId;
use crate::rules::{Blow, Moment, Referee, Source};
use crate::scene::Event;
use crate::sort_key;
use crate::windows::When;

/// Work space for the end of a step.
#[derive(Default)]
pub(super) struct ContactWork {
    kept: Vec<Contact>,
    /// The swings that still touch a victim, sorted.
    touching: Vec<(SwingOwner, CombatantId)>,
    partings: Vec<(SwingOwner, usize, Parting)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Parting {
    Left,
    /// The victim has become invulnerable, as games have it do after a hit.
    Protected,
}

/// Before a step: ends the contacts of boxes that have been switched off or removed since the last.
pub(super) fn end_broken_contacts(state: &mut State, events: &mut Vec<Event>) {
    let mut contacts = std::mem::take(&mut state.contacts);
    let broken = contacts.extract_if(.., |contact| state.is_broken_off(contact));
    events.extend(broken.map(|contact| Event::Ended { contact, was_broken_off: true }));
    state.contacts = contacts;
}

/// Tells the swings which hitboxes still keep them going.
pub(super) fn settle_swings(boxes: &mut Boxes, delta: f64) {
    let State { placements, hitboxes, swings, .. } = &mut boxes.state;
    // Boxes let go only after all have taken hold, so that a swing that passes from box to box is not ended.
    for lets_go in [false, true] {
        for (&id, hit) in hitboxes.iter_mut() {
            let status = &placements[id].status;
            let hold = hit.due_hold(status);
            if (hold == Hold::None) == lets_go {
                swings.hold(id, status, hit, hold);
            }
        }
    }
    for (owner, swing) in &mut swings.0 {
        swing.ledger.entries.retain(|entry| !boxes.cache.fighters.hurtboxes_of(entry.victim).is_empty());
        if let SwingOwner::Hitbox(id) = *owner
            && !placements[id].status.is_paused
            && boxes.settings.hitboxes[&id].rehit_seconds > 0.0
        {
            swing.ledger.entries.iter_mut().for_each(|entry| entry.age += delta);
        }
    }
}

/// Whether the rules still let the pair touch as the step ends.
fn lasts(referee: &Referee, contact: &Contact) -> bool {
    let (boxes, ids) = (referee.defences.boxes, [contact.hitbox, contact.hurtbox]);
    let Some(rules) = boxes.settings.hitboxes.get(&contact.hitbox) else { return false };
    let source = || Source::of_hitbox(boxes, referee.tolerances, ids, 1.0);
    let blow = Blow {
        side: referee.side_of(contact.hitbox, rules.mask),
        moment: Moment::Step(1.0),
        source: &source,
    };
    boxes.is_active(contact.hitbox)
        && referee.refusal(&blow, contact.hurtbox).is_none()
        && boxes
            .combatant_of(contact.hurtbox)
            .is_some_and(|victim| !referee.is_invulnerable(victim, blow.moment))
}

impl ContactWork {
    /// Compares this step's contacts with the last step's, and works out all that [`Self::apply`] changes.
    pub fn settle(
        &mut self,
        referee: &Referee,
        pairs: &mut Vec<Pair>,
        (sweeps, delta): (&mut Sweeps, f64),
        events: &mut Vec<Event>,
    ) {
        let (boxes, ended) =
            (referee.defences.boxes, |contact| Event::Ended { contact, was_broken_off: false });
        pairs.retain(|pair| pair.has_touched);
        pairs.sort_unstable_by_key(|pair| {
            (pair.contact.key, pair.last.is_none(), sort_key(pair.contact.impact.fraction), pair.serial)
        });
        pairs.dedup_by_key(|pair| pair.contact.key);
        let ends_from = events.len();
        let mut stays = 0;
        for contact in &boxes.state.contacts {
            if pairs.binary_search_by_key(&contact.key, |pair| pair.contact.key).is_ok() {
                continue;
            }
            let is_paused = boxes.status(contact.hitbox).is_paused || boxes.status(contact.hurtbox).is_paused;
            if is_paused || boxes.state.is_broken_off(contact) {
                self.kept.push(*contact)
            } else {
                events.push(ended(*contact))
            }
        }
        let ends = events.len() - ends_from;
        for pair in pairs.iter_mut() {
            if boxes.state.is_broken_off(&pair.contact) {
                // Its end opens the next step, as that of any box that is switched off does.
                self.kept.push(pair.contact);
                pair.has_touched = false;
            } else if let Some(impact) = pair.last.filter(|_| lasts(referee, &pair.contact)) {
                let contact = Contact { impact, ..pair.contact };
                if boxes.state.contacts.binary_search_by_key(&contact.key, |earlier| earlier.key).is_ok() {
                    events.push(Event::Stayed(contact));
                    stays += 1;
                }
                self.kept.push(contact);
                pair.has_touched = false;
            }
        }
        events[ends_from..][..ends + stays].rotate_left(ends);
        events.extend(pairs.drain(..).filter(|pair| pair.has_touched).map(|pair| ended(pair.contact)));
        self.kept.sort_unstable_by_key(|contact| contact.key);
        self.find_partings(referee, sweeps, delta);
    }

    /// A hitbox with no window strikes anew once its whole swing has been clear of the victim.
    fn find_partings(&mut self, referee: &Referee, sweeps: &mut Sweeps, delta: f64) {
        let (defences, boxes) = (&referee.defences, referee.defences.boxes);
        self.touching.clear();
        for contact in self.kept.iter().filter(|contact| !boxes.state.is_broken_off(contact)) {
            let owner = boxes.state.hitboxes[&contact.hitbox]
                .owner(contact.hitbox, &boxes.status_in_step(contact.hitbox));
            self.touching.extend(boxes.combatant_of(contact.hurtbox).map(|victim| (owner, victim)));
        }
        self.touching.sort_unstable();
        for (&owner, swing) in &boxes.state.swings.0 {
            if swing.ledger.entries.is_empty()
                || !swing.holders.iter().any(|(id, _)| boxes.terms(*id, 0.0).rearms)
            {
                continue;
            }
            for (place, entry) in swing.ledger.entries.iter().enumerate() {
                if entry.has_left || self.touching.binary_search(&(owner, entry.victim)).is_ok() {
                    continue;
                }
                let mut blades = swing.holders.iter().filter(|(_, hold)| *hold == Hold::Active);
                if blades.all(|(id, _)| {
                    is_clear_of(defences, *id, entry, referee.tolerances.rearm_gap, &mut sweeps.sweeper)
                }) || has_been_clear(referee, owner, entry, [delta; 2], sweeps)
                {
                    self.partings.push((owner, place, Parting::Left));
                } else if !entry.is_evasion && defences.is_invulnerable(entry.victim, When::Step(1.0)) {
                    self.partings.push((owner, place, Parting::Protected));
                }
            }
        }
    }

    pub fn apply(&mut self, state: &mut State) {
        std::mem::swap(&mut state.contacts, &mut self.kept);
        self.kept.clear();
        // Backwards, since an excuse adds an entry after the one that it is for.
        for (owner, place, parting) in self.partings.drain(..).rev() {
            let Some(swing) = state.swings.0.get_mut(&owner) else { continue };
            let entry = &mut swing.ledger.entries[place];
            entry.has_left = true;
            let victim = entry.victim;
            if parting == Parting::Protected {
                swing.ledger.excuse(victim);
            }
        }
        for swing in state.swings.0.values_mut() {
            swing.ledger.entries.iter_mut().for_each(|entry| entry.stayed_until = 0.0);
        }
    }
}
