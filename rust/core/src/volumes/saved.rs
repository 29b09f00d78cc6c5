//! The boxes' part of a saved state, and its hash.

use glam::DVec3;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

use super::carriers::SavedCarriers;
use super::hitbox::{HitState, Hold, SwingOwner};
use super::ledger::{LedgerState, SwingMoment};
use super::pauses::Pauses;
use super::projectiles::SavedProjectiles;
use super::settings::{HitboxId, HurtboxId, VolumeId};
use super::store::Volumes;
use super::touches::Contact;
use super::volume::{Volume, VolumeState};
use crate::hash::StateHasher;
use crate::timeline::MixerId;

#[derive(Clone)]
pub(crate) struct SavedVolumes {
    /// These two have only the boxes that were in the world.
    hitboxes: SecondaryMap<HitboxId, (VolumeState, HitState)>,
    hurtboxes: SecondaryMap<HurtboxId, VolumeState>,
    carriers: SavedCarriers,
    pauses: Pauses,
    projectiles: SavedProjectiles,
    ledger: LedgerState,
    contacts: Vec<Contact>,
    step: u64,
    time: f64,
    shifted: DVec3,
}

impl Volumes {
    pub(crate) fn save(&self) -> SavedVolumes {
        let mut hitboxes = SecondaryMap::with_capacity(self.hitboxes.capacity());
        for (id, hitbox) in &self.hitboxes {
            if hitbox.volume.state.status.is_present() {
                hitboxes.insert(id, (hitbox.volume.state, hitbox.state.clone()));
            }
        }
        let mut hurtboxes = SecondaryMap::with_capacity(self.hurtboxes.capacity());
        for (id, hurtbox) in &self.hurtboxes {
            if hurtbox.volume.state.status.is_present() {
                hurtboxes.insert(id, hurtbox.volume.state);
            }
        }
        let (ledger, contacts) = (self.ledger.state.clone(), self.touches.open.clone());
        SavedVolumes {
            hitboxes,
            hurtboxes,
            carriers: self.carriers.save(),
            pauses: self.pauses.clone(),
            projectiles: self.projectiles.save(),
            ledger,
            contacts,
            step: self.step,
            time: self.time,
            shifted: self.shifted,
        }
    }

    pub(crate) fn load(&mut self, saved: &SavedVolumes) {
        self.step = saved.step;
        self.time = saved.time;
        self.history.drop_after(saved.time);
        if self.shifted != saved.shifted {
            self.history.shift((saved.shifted - self.shifted).as_vec3a());
            self.shifted = saved.shifted;
        }
        self.ledger.state.clone_from(&saved.ledger);
        self.carriers.load(&saved.carriers);
        self.pauses.clone_from(&saved.pauses);
        self.projectiles.load(&saved.projectiles);
        self.is_broad_phase_stale = true;
        self.has_lost_paths = true;
        self.fresh.clear();
        self.previewed = 0;
        self.restoring.clear();
        self.followers.values_mut().for_each(Vec::clear);

        // A box that was out of the world may still be named by a contact, which the next step ends.
        let absent = VolumeState { touches_from: saved.step + 1, ..VolumeState::default() };
        let mut restore = |id: VolumeId, volume: &mut Volume, state: Option<&VolumeState>| {
            volume.state = *state.unwrap_or(&absent);
            volume.is_fresh = volume.wanted.is_on && volume.state.start_after(saved.step).is_none();
            if volume.is_fresh {
                self.fresh.push(id);
            }
            if volume.is_restoring() {
                self.restoring.push(id);
            }
        };
        for (id, hitbox) in &mut self.hitboxes {
            let states = saved.hitboxes.get(id);
            restore(VolumeId::Hit(id), &mut hitbox.volume, states.map(|(volume, _)| volume));
            hitbox.state = states.map(|(_, state)| state.clone()).unwrap_or_default();
            if let Some((mixer, _)) = hitbox.volume.state.status.window {
                self.followers.entry(mixer).or_default().push(id);
            }
        }
        for (id, hurtbox) in &mut self.hurtboxes {
            restore(VolumeId::Hurt(id), &mut hurtbox.volume, saved.hurtboxes.get(id));
        }
        self.touches.open.clone_from(&saved.contacts);
        self.drop_boxes_removed_since(saved);
    }

    /// They leave no trace, not even the end of a contact.
    fn drop_boxes_removed_since(&mut self, saved: &SavedVolumes) {
        let Self { hitboxes, hurtboxes, ledger, touches, .. } = self;
        for (_, (volume, state)) in saved.hitboxes.iter().filter(|(id, _)| !hitboxes.contains_key(*id)) {
            let shared_hold = if volume.status.has_own_swing { Hold::None } else { state.hold };
            ledger.drop_box(volume.status.combatant, shared_hold);
        }
        for (_, volume) in saved.hurtboxes.iter().filter(|(id, _)| !hurtboxes.contains_key(*id)) {
            ledger.drop_box(volume.status.combatant, Hold::None);
        }
        touches.open.retain(|&Contact { hitbox, hurtbox, .. }| {
            (hitboxes.contains_key(hitbox) || !saved.hitboxes.contains_key(hitbox))
                && (hurtboxes.contains_key(hurtbox) || !saved.hurtboxes.contains_key(hurtbox))
        });
    }
}

impl SavedVolumes {
    /// The step's number and the time are left out, so that peers need not have begun together.
    pub fn hash(&self, hasher: &mut StateHasher, hash_mixer: impl Fn(&mut StateHasher, MixerId)) {
        let mut hitboxes: Vec<_> = self.hitboxes.iter().collect();
        hitboxes.sort_unstable_by_key(|(_, (volume, _))| volume.order);
        hasher.count(hitboxes.len());
        let mut holders = FxHashMap::<SwingOwner, Vec<u64>>::default();
        for (id, (volume, state)) in hitboxes {
            hasher.id(id);
            self.hash_volume(hasher, VolumeId::Hit(id), volume);
            let swing = self.swing_of(id);
            if state.hold != Hold::None {
                holders.entry(swing.owner).or_default().push(swing.joined);
            }
            hasher.flags(&[state.stopped_by.is_some()]);
            hasher.count(state.met.iter().filter(|(_, met_in)| *met_in >= swing.joined).count());
            hasher.integer(state.hold as u8);
            let is_counting = state.hold != Hold::None && state.counted_swing == swing.joined;
            hasher.count(if is_counting { state.victim_count } else { 0 });
            hasher.optional(volume.status.window, |hasher, (mixer, _)| {
                hasher.integer(state.window_state as u8);
                state.tracker.hash(hasher);
                hash_mixer(hasher, mixer);
            });
        }
        let mut hurtboxes: Vec<_> = self.hurtboxes.iter().collect();
        hurtboxes.sort_unstable_by_key(|(_, volume)| volume.order);
        hasher.count(hurtboxes.len());
        for (id, volume) in hurtboxes {
            hasher.id(id);
            self.hash_volume(hasher, VolumeId::Hurt(id), volume);
        }
        self.hash_strikes(hasher, &holders);
        self.hash_contacts(hasher);
        self.projectiles.hash(hasher);
    }

    fn hash_volume(&self, hasher: &mut StateHasher, id: VolumeId, volume: &VolumeState) {
        hasher.optional(volume.status.combatant, StateHasher::id);
        hasher.flags(&[volume.status.is_on, volume.status.is_paused]);
        hasher.optional(volume.start_after(self.step), StateHasher::pose);
        hasher.optional(self.pauses.of(id).map(|owed| &owed.start), StateHasher::pose);
    }

    fn swing_of(&self, id: HitboxId) -> SwingMoment {
        let (VolumeState { status, .. }, state) = &self.hitboxes[id];
        self.ledger.moment(SwingOwner::of(id, status), state.joined_swing)
    }

    /// The numbers of swings differ between peers. In their place goes how many of the owner's live
    /// hitboxes a strike bars; `holders` has the swing that each of those joined.
    fn hash_strikes(&self, hasher: &mut StateHasher, holders: &FxHashMap<SwingOwner, Vec<u64>>) {
        let mut strikes = Vec::new();
        for ((owner, victim), strike) in &self.ledger.strikes {
            let barred =
                holders.get(owner).into_iter().flatten().filter(|joined| strike.swing >= **joined).count();
            let owner = match *owner {
                SwingOwner::Combatant(id) => hasher.known_number(id),
                SwingOwner::Hitbox(id) => hasher.known_number(id),
            };
            if barred > 0
                && let (Some(owner), Some(victim)) = (owner, hasher.known_number(*victim))
            {
                strikes.push([owner, victim, barred as u64, strike.age.to_bits(), strike.steps_apart.into()]);
            }
        }
        strikes.sort_unstable();
        hasher.count(strikes.len());
        for word in strikes.into_iter().flatten() {
            hasher.integer(word);
        }
    }

    fn hash_contacts(&self, hasher: &mut StateHasher) {
        hasher.count(self.contacts.len());
        for contact in &self.contacts {
            hasher.known_id(contact.hitbox);
            hasher.known_id(contact.hurtbox);
            let hitbox = self.hitboxes.get(contact.hitbox).map(|(volume, _)| volume);
            for volume in [hitbox, self.hurtboxes.get(contact.hurtbox)] {
                hasher.flags(&[volume.is_none_or(|volume| volume.touches_from > self.step)]);
            }
            hasher.float(contact.touch.fraction);
            hasher.float(contact.speed);
            for vector in [contact.touch.point, contact.touch.normal, contact.touch.direction] {
                hasher.vector(vector);
            }
        }
    }
}
