//! All that changes the boxes between two steps, or from a handler in the middle of one.
//!
//! Some changes of settings have side effects. Disabling a box ends its contacts, for one. The state holds the
//! [`Status`] that it has taken account of, and that lags behind the settings in two cases:
//! - After a load, a game changes settings only to restore them. Until the two agree again, a change has no effect.
//! - A handler's change to another attacker's hitbox waits until the blows that are a trade with its own have landed.

use glam::{Affine3, Affine3A, Vec3};

use super::broad::Allegiance;
use super::cache::{Stride, Sweep, Travel, Way};
use super::settings::{Attachment, BoxSettings, HitRules, HurtRules, Setup, Status};
use super::state::{OwedSweep, Placement, Start, State};
use super::store::Boxes;
use super::swings::HitState;
use crate::combatants::CombatantId;
use crate::ids::{BoxId, CarrierId};

impl Boxes {
    pub fn add_carrier(&mut self) -> CarrierId {
        self.settings.carriers.insert(())
    }

    pub fn remove_carrier(&mut self, id: CarrierId) {
        self.settings.carriers.remove(id);
        self.carriers.forget(id);
    }

    /// The box is out of the world until it is configured, as one kind or the other.
    pub fn add(&mut self) -> BoxId {
        let id = self.settings.boxes.insert(BoxSettings::default());
        self.state.placements.insert(id, Placement::default());
        self.cache.travels.insert(id, Travel::default());
        self.cache.list(id);
        id
    }

    pub fn add_hitbox(&mut self, setup: Setup, rules: HitRules) -> BoxId {
        let id = self.add();
        self.configure_hitbox(id, setup, rules);
        id
    }

    pub fn add_hurtbox(&mut self, setup: Setup, rules: HurtRules) -> BoxId {
        let id = self.add();
        self.configure_hurtbox(id, setup, rules);
        id
    }

    /// Changes the hitbox's settings, and puts it in the world if it is not there.
    pub fn configure_hitbox(&mut self, id: BoxId, setup: Setup, rules: HitRules) {
        if !self.settings.boxes.contains_key(id) {
            return;
        }
        let has_own_swing = rules.independent || rules.rehit_seconds > 0.0;
        self.settings.hitboxes.insert(id, rules);
        self.state.hitboxes.entry(id).or_default();
        self.cache.sweeps.entry(id).or_default();
        self.configure(id, setup, has_own_swing);
    }

    /// Changes the hurtbox's settings, and puts it in the world if it is not there.
    pub fn configure_hurtbox(&mut self, id: BoxId, setup: Setup, rules: HurtRules) {
        let Some(&Travel { slot, .. }) = self.cache.travels.get(id) else { return };
        self.disturb(id);
        self.settings.hurtboxes.insert(id, rules);
        self.disturb(id);
        let allegiance = Allegiance { combatant: setup.combatant, team: setup.team, layer: rules.layer };
        if !slot.is_some_and(|slot| self.cache.broad.is_in(slot, allegiance, rules.rig)) {
            self.leave_rig(id);
            self.cache.travels[id].slot = Some(self.cache.broad.insert(id, allegiance, rules.rig));
        }
        if let Some(fighter) = self.cache.fighters.get_or_add(setup.combatant) {
            fighter.top_priority = fighter.top_priority.max(Some(rules.priority));
        }
        self.configure(id, setup, false);
    }

    fn configure(&mut self, id: BoxId, setup: Setup, has_own_swing: bool) {
        let Setup { shape, combatant, team, enabled, paused, mount, carrier, origin, pose } = setup;
        let settings = &mut self.settings.boxes[id];
        (settings.shape, settings.team) = (shape, team);
        let status = Status {
            combatant: Some(combatant),
            carrier,
            origin,
            mount,
            is_enabled: enabled,
            is_paused: paused,
            has_own_swing,
            ..settings.status
        };
        self.set_status(id, status, pose);
    }

    /// The same as to configure the box again with only `enabled` changed, and far cheaper.
    pub fn set_enabled(&mut self, id: BoxId, enabled: bool) {
        if self.settings.boxes.contains_key(id) {
            self.set_status(id, Status { is_enabled: enabled, ..self.status(id) }, None);
        }
    }

    pub(crate) fn set_windowed(&mut self, id: BoxId, is_windowed: bool) {
        if self.settings.boxes.get(id).is_some_and(|settings| settings.status.is_windowed != is_windowed) {
            self.set_status(id, Status { is_windowed, ..self.status(id) }, None);
        }
    }

    /// Takes up what the combatant's targets say of it. A corpse's boxes are off. A target that `is_restoring` may come
    /// back with a life that the game has yet to put back, so that has no side effect on the boxes of the loaded state.
    pub(crate) fn set_life(
        &mut self,
        combatant: CombatantId,
        is_dead: bool,
        is_enemy: Option<bool>,
        is_restoring: bool,
    ) {
        let Some(fighter) = self.cache.fighters.get_or_add(combatant) else { return };
        fighter.is_enemy = is_enemy;
        if std::mem::replace(&mut fighter.is_dead, is_dead) != is_dead {
            for id in self.cache.fighters.boxes_of(combatant) {
                let Placement { life, is_placed, .. } = self.state.placements[id];
                let is_new = life == self.settings.boxes[id].entered_as && !is_placed;
                if is_restoring && !is_new {
                    self.note_status(id, self.status(id));
                    self.refit(id);
                } else {
                    self.set_status(id, self.status(id), None);
                }
            }
        }
    }

    /// Takes the box out of the world. Its contacts end at the next step.
    pub(crate) fn withdraw(&mut self, id: BoxId) {
        if self.settings.boxes.contains_key(id) {
            self.set_status(id, Status::default(), None);
            self.leave_rig(id);
        }
    }

    /// For a box that has been withdrawn.
    pub(crate) fn remove(&mut self, id: BoxId) {
        self.postponed.retain(|(_, other, _)| *other != id);
        self.apply(id, Status::default(), None);
        self.settings.boxes.remove(id);
        self.settings.hitboxes.remove(&id);
        self.settings.hurtboxes.remove(id);
        self.state.placements.remove(id);
        self.state.hitboxes.remove(&id);
        self.cache.travels.remove(id);
        self.cache.sweeps.remove(&id);
        self.cache.drawn.remove(&id);
    }

    /// Changes the settings alone, and gives the status that they had. `is_on` is worked out here.
    fn note_status(&mut self, id: BoxId, mut status: Status) -> Status {
        self.disturb(id);
        let is_hitbox = self.is_hitbox(id);
        let (settings, fighters) = (&mut self.settings.boxes[id], &mut self.cache.fighters);
        let is_living = status.combatant.is_some_and(|combatant| !fighters.is_dead(combatant));
        status.is_on = is_living && status.is_enabled && settings.shape.is_some();
        let before = std::mem::replace(&mut settings.status, status);
        if before.combatant.is_none() {
            self.settings.entered += 1;
            settings.entered_as = self.settings.entered;
        }
        fighters.transfer(id, is_hitbox, before.combatant, status.combatant);
        before
    }

    fn set_status(&mut self, id: BoxId, status: Status, pose: Option<Affine3A>) {
        let (followed, before) = (self.status_in_step(id), self.note_status(id, status));
        let status = self.status(id);
        if let Some(fraction) = self.postponement(id, &status) {
            self.postponed.push((fraction, id, status));
        } else if before == followed {
            self.apply(id, status, pose);
        }
        self.refit(id);
        self.note_if_fresh(id);
    }

    /// The fraction of the step until which a change of status waits, if it must.
    fn postponement(&self, id: BoxId, status: &Status) -> Option<f32> {
        let (telling, followed) = (self.telling?, self.status_in_step(id));
        let cancels_a_blow = (!status.is_on || status.combatant != followed.combatant)
            && followed.combatant != Some(telling.attacker)
            && self.takes_part(id)
            && self.live_spans(id).next().is_some();
        let is_waiting = || self.postponed.iter().any(|(_, other, _)| *other == id);
        (cancels_a_blow || (self.is_hitbox(id) && is_waiting())).then_some(telling.trades_until)
    }

    /// Carries out the changes that waited for a trade which is over by this fraction.
    #[inline]
    pub(crate) fn catch_up(&mut self, fraction: f32) {
        let due = self.postponed.partition_point(|(until, ..)| *until < fraction);
        for place in 0..due {
            let (_, id, status) = self.postponed[place];
            self.apply(id, status, None);
            self.note_if_fresh(id);
        }
        self.postponed.drain(..due);
    }

    pub(crate) fn end_telling(&mut self) {
        self.telling = None;
        self.catch_up(f32::INFINITY);
    }

    /// The side effects of all that differs between the box's state and this status.
    fn apply(&mut self, id: BoxId, after: Status, pose: Option<Affine3A>) {
        self.disturb(id);
        let State { placements, hitboxes, swings, has_stepped, .. } = &mut self.state;
        let Some(placement) = placements.get_mut(id) else { return };
        let (earlier, before) = (*placement, std::mem::replace(&mut placement.status, after));
        if before.combatant.is_none() {
            placement.life = self.settings.boxes[id].entered_as;
            if after.combatant.is_some() && placement.seat != Some(after.mount) {
                (placement.order, placement.seat) = (placement.life, (!*has_stepped).then_some(after.mount));
            }
            placement.is_placed = false;
        }
        let has_jumped = before.is_on != after.is_on || before.mount != after.mount;
        if has_jumped || (before.is_paused && !after.is_paused) {
            placement.start = Start::None;
        }
        let is_broken_off = before.is_on && (!after.is_on || before.combatant != after.combatant);
        placement.has_lost_contacts |= is_broken_off;
        self.cache.travels[id].takes_part &= !has_jumped && !is_broken_off;
        if let Some(hit) = hitboxes.get_mut(&id) {
            if hit.owner(id, &before) != hit.owner(id, &after) || after.combatant.is_none() {
                swings.leave(id, &before, hit);
            }
            if after.combatant.is_none() {
                *hit = HitState::default();
            }
            if has_jumped {
                hit.stopped_by = None;
            }
            hit.is_new = after.is_on && (hit.is_new || !before.is_on);
            hit.has_left_hand &= !has_jumped && !is_broken_off;
            swings.hold(id, &after, hit, hit.due_hold(&after));
        }
        self.follow_pause(id, &earlier, pose.map(Affine3::from));
    }

    /// A clip moves a blade between two steps, and a pause may begin before the second. The first step after
    /// the pause then owes that sweep.
    fn follow_pause(&mut self, id: BoxId, before: &Placement, pose: Option<Affine3>) {
        let (placement, owed_sweeps) = (&mut self.state.placements[id], &mut self.state.owed_sweeps);
        let (status, was_paused) = (placement.status, before.status.is_paused);
        let goes_on = status.is_on && before.has_start() && status.mount == before.status.mount;
        if was_paused && status.is_paused && goes_on {
            return;
        }
        let owed = if was_paused { owed_sweeps.remove(&id) } else { None };
        let (true, Some(pose)) = (goes_on, pose) else { return };
        if status.is_paused {
            owed_sweeps.insert(id, OwedSweep { from: before.pose, start: before.start, paused_at: pose });
        } else if let Some(owed) = owed.filter(|owed| owed.paused_at == pose) {
            placement.pose = owed.from;
            placement.start = owed.start;
        } else if was_paused
            && self.settings.hitboxes.get(&id).is_some_and(|rules| rules.attachment == Attachment::Loose)
        {
            // A pooled bullet that wakes in another place has left the wall that stopped it.
            self.release(id);
        }
    }

    fn leave_rig(&mut self, id: BoxId) {
        let Some(slot) = self.cache.travels[id].slot.take() else { return };
        if let Some(moved) = self.cache.broad.remove(slot) {
            self.cache.travels[moved].slot = Some(slot);
            self.refit(moved);
        }
    }

    fn note_if_fresh(&mut self, id: BoxId) {
        let is_due = self.is_on(id) && !self.state.placements[id].has_start();
        let cache = &mut self.cache;
        if is_due && !std::mem::replace(&mut cache.travels[id].is_fresh, true) {
            // A world that is never stepped never empties the list.
            if cache.fresh.len() > 2 * cache.travels.len() {
                cache.fresh.retain(|id| cache.travels.contains_key(*id));
            }
            cache.fresh.push(id);
        }
    }

    /// The next step will not sweep the box from where it is now.
    pub fn reset_sweep(&mut self, id: BoxId) {
        self.disturb(id);
        let Some(placement) = self.state.placements.get_mut(id) else { return };
        placement.start = Start::None;
        self.state.owed_sweeps.remove(&id);
        self.cache.travels[id].takes_part &= self.is_hitbox(id);
        self.note_if_fresh(id);
        self.release(id);
    }

    /// Lets the hitbox, and those that share its swing, strike everyone anew.
    pub fn begin_swing(&mut self, id: BoxId) {
        let status = self.status_in_step(id);
        let State { hitboxes, swings, .. } = &mut self.state;
        if let Some(swing) = hitboxes.get(&id).and_then(|hit| swings.0.get_mut(&hit.owner(id, &status))) {
            swing.ledger.clear();
            for (holder, _) in &swing.holders {
                hitboxes.entry(*holder).and_modify(|hit| hit.start_in(0));
            }
        }
        self.release(id);
    }

    /// Frees a hitbox from the obstacle that has stopped it.
    fn release(&mut self, id: BoxId) {
        let status = self.status_in_step(id);
        if let Some(hit) = self.state.hitboxes.get_mut(&id)
            && hit.stopped_by.take().is_some()
        {
            self.state.swings.hold(id, &status, hit, hit.due_hold(&status));
        }
    }

    /// As if each of its boxes had left the world and come back. Gives those boxes.
    pub(crate) fn reset_combatant(&mut self, combatant: CombatantId) -> Vec<BoxId> {
        let mut ids = self.cache.fighters.boxes_of(combatant);
        // A reset is no part of restoring, so it takes effect whatever a load has left to be put back.
        if self.telling.is_none() {
            ids.iter().for_each(|id| self.apply(*id, self.status(*id), None));
        }
        ids.sort_by_key(|id| self.order(*id));
        let statuses: Vec<_> = ids.iter().map(|id| self.status(*id)).collect();
        for &id in &ids {
            self.set_status(id, Status::default(), None);
        }
        for swing in self.state.swings.0.values_mut() {
            swing.ledger.forget(combatant);
        }
        for (&id, status) in ids.iter().zip(statuses) {
            self.set_status(id, status, None);
        }
        ids
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        for id in self.ids().collect::<Vec<_>>() {
            let stride = self.stride_mut(id);
            stride.from.translation += offset;
            stride.envelope.shift(offset);
            self.state.placements[id].pose.translation += offset;
        }
        for (path, _) in self.cache.sweeps.values_mut().filter_map(|sweep| sweep.clip_path.as_mut()) {
            path.shift(offset.into());
        }
        for owed in self.state.owed_sweeps.values_mut() {
            owed.from.translation += offset;
            owed.paused_at.translation += offset;
        }
        for contact in &mut self.state.contacts {
            contact.impact.point += offset;
        }
        self.carriers.shift(offset);
        self.cache.is_broad_phase_stale = true;
    }

    /// What has been added since the save starts fresh. What has been removed leaves no trace, not even the end
    /// of a contact.
    pub(crate) fn load(&mut self, saved: &State) {
        let (state, boxes) = (&mut self.state, &self.settings.boxes);
        state.clone_from(saved);
        let was_removed_since = |id: BoxId| {
            !boxes.contains_key(id)
                && saved.placements.get(id).is_some_and(|box_| box_.status.combatant.is_some())
        };
        state
            .contacts
            .retain(|contact| !was_removed_since(contact.hitbox) && !was_removed_since(contact.hurtbox));
        for (id, mut hit) in state.hitboxes.extract_if(|id, _| !boxes.contains_key(*id)) {
            state.swings.leave(id, &saved.placements[id].status, &mut hit);
        }
        state.placements.retain(|id, _| boxes.contains_key(id));
        state.owed_sweeps.retain(|id, _| boxes.contains_key(*id));
        for id in self.settings.hitboxes.keys() {
            state.hitboxes.entry(*id).or_default();
        }
        let cache = &mut self.cache;
        cache.sweeps.values_mut().for_each(|sweep| *sweep = Sweep::default());
        cache.drawn.clear();
        cache.skeletons.forget();
        cache.singles.clear();
        cache.fresh.clear();
        cache.is_broad_phase_stale = true;
        for (id, travel) in &mut cache.travels {
            if !state.placements.contains_key(id) {
                state.placements.insert(id, Placement::default());
            }
            let placement = &state.placements[id];
            let is_fresh = boxes[id].status.is_on && !placement.has_start();
            let way = Way::Own(Stride { from: placement.pose, ..Stride::default() });
            *travel = Travel { way, is_listed: true, takes_part: false, is_fresh, slot: travel.slot };
            cache.singles.push(id);
            cache.fresh.extend(is_fresh.then_some(id));
        }
    }

    /// What the game has not put back since a load counts as a change that it made after that.
    pub(crate) fn end_restoring(&mut self, place_of: impl Fn(BoxId) -> Option<Affine3A>) {
        let mut changed: Vec<_> =
            self.ids().filter(|id| self.status(*id) != self.status_in_step(*id)).collect();
        changed.sort_by_key(|id| self.settings.boxes[*id].entered_as);
        for id in changed {
            self.apply(id, self.status(id), place_of(id));
        }
    }
}
