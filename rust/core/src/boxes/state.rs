//! All of the boxes that a later step depends on. A save is a clone of [`State`].
//!
//! Each `hash` takes its type apart field by field, so a field that is added does not compile until it is hashed.

use glam::{Affine3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SecondaryMap;

use super::settings::Status;
use super::swings::{HitState, Hold, Swings};
use crate::geometry::Impact;
use crate::hash::StateHasher;
use crate::ids::{BoxId, CarrierId};
use crate::tracks::TrackState;

/// How a box's next sweep begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Start {
    /// It has no start, so only its next pose is tested.
    #[default]
    None,
    /// From its last pose, which it came to at this velocity.
    After(Vec3),
    /// From its last pose, however far it goes.
    Launch,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Placement {
    /// The settings that the state has taken account of. See the `changes` module.
    pub status: Status,
    /// Rises in the order in which boxes entered the world. It breaks ties: the lower wins.
    pub order: u64,
    /// The mount on which a step last saw it. If it comes back to that, it keeps its order. So a pooled fighter's
    /// ties do not hang on the order of its children, which no game puts back after a load.
    pub seat: Option<u32>,
    /// It gets a new one whenever it enters the world or is reset, and so leaves its history behind.
    pub life: u64,
    /// World space. It means something only if `is_placed`. This and `start` are the skeleton's while that has the
    /// box's [`super::cache::Way`].
    pub(super) pose: Affine3,
    /// True if that is a mirror image. No motion leads from one hand to the other.
    pub is_mirrored: bool,
    /// True if the last step, or a call since, has given it a usable pose.
    pub is_placed: bool,
    pub(super) start: Start,
    /// True if it has been switched off since the last step, however briefly.
    pub has_lost_contacts: bool,
}

impl Placement {
    #[inline]
    pub fn has_start(&self) -> bool {
        self.status.is_on && self.is_placed && self.start != Start::None
    }

    fn hash(&self, hasher: &mut StateHasher, carriers: &TrackState<CarrierId>) {
        // The order shows in the order of hashing, a pose tells whether it is mirrored, and lost contacts are
        // hashed with the contacts. A pose that no sweep starts from may be a query's or the debug view's.
        let Self {
            status,
            order: _,
            seat: _,
            life: _,
            pose,
            is_mirrored: _,
            is_placed: _,
            start,
            has_lost_contacts: _,
        } = self;
        let Status {
            combatant,
            carrier,
            origin,
            mount: _,
            is_enabled: _,
            is_on,
            is_paused,
            has_own_swing,
            is_windowed,
        } = *status;
        hasher.optional(combatant, StateHasher::id);
        hasher.flags(&[is_on, is_paused, has_own_swing, is_windowed, self.has_start()]);
        if self.has_start() {
            hasher.pose(pose);
            start.hash(hasher);
        }
        for id in [carrier, origin] {
            hasher.optional(id.and_then(|id| carriers.get(id)), |hasher, track| track.hash(hasher));
        }
    }
}

impl Start {
    fn hash(&self, hasher: &mut StateHasher) {
        match self {
            Self::After(velocity) => hasher.vector(*velocity),
            _ => hasher.flags(&[*self == Self::Launch]),
        }
    }
}

/// Keeps motion that a pause interrupted, so that it is swept on resuming.
#[derive(Clone, Copy)]
pub(crate) struct OwedSweep {
    pub from: Affine3,
    pub start: Start,
    /// The setup's `pose` when the pause began. If it is moved from there, as one in a pool is, nothing is owed.
    pub paused_at: Affine3,
}

/// A pair of boxes that touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub hitbox: BoxId,
    pub hurtbox: BoxId,
    pub impact: Impact,
    /// The two boxes' orders.
    pub(crate) key: [u64; 2],
}

#[derive(Clone, Default)]
pub(crate) struct State {
    pub placements: SecondaryMap<BoxId, Placement>,
    pub hitboxes: FxHashMap<BoxId, HitState>,
    pub swings: Swings,
    pub owed_sweeps: FxHashMap<BoxId, OwedSweep>,
    /// The pairs that touched at the end of the last step, sorted by key.
    pub contacts: Vec<Contact>,
    /// Until then a box has its seat from the moment that it enters.
    pub has_stepped: bool,
}

impl State {
    pub fn is_broken_off(&self, contact: &Contact) -> bool {
        let has_lost_it = |id| self.placements.get(id).is_none_or(|placement| placement.has_lost_contacts);
        has_lost_it(contact.hitbox) || has_lost_it(contact.hurtbox)
    }

    pub fn hash(&self, hasher: &mut StateHasher, carriers: &TrackState<CarrierId>) {
        let Self { placements, hitboxes, swings, owed_sweeps, contacts, has_stepped: _ } = self;
        let mut present: Vec<_> =
            placements.iter().filter(|(_, box_)| box_.status.combatant.is_some()).collect();
        present.sort_unstable_by_key(|(_, placement)| placement.order);
        hasher.count(present.len());
        for (id, placement) in &present {
            hasher.id(*id);
            placement.hash(hasher, carriers);
            hasher.optional(owed_sweeps.get(id), |hasher, OwedSweep { from, start, paused_at }| {
                hasher.pose(from);
                start.hash(hasher);
                hasher.pose(paused_at);
            });
        }
        let mut seen = FxHashSet::default();
        for (id, placement) in present {
            let Some(hit) = hitboxes.get(&id) else { continue };
            hit.hash(hasher);
            let owner = hit.owner(id, &placement.status);
            if let Some(swing) = swings.0.get(&owner).filter(|_| hit.hold != Hold::None && seen.insert(owner))
            {
                hasher.count(swing.holders.len());
                swing.ledger.hash(hasher);
            }
        }
        hasher.count(contacts.len());
        for contact @ Contact { hitbox, hurtbox, impact, key: _ } in contacts {
            hasher.known_id(*hitbox);
            hasher.known_id(*hurtbox);
            hasher.flags(&[self.is_broken_off(contact)]);
            let Impact { fraction, point, normal, direction, speed, velocity } = *impact;
            [fraction, speed].into_iter().for_each(|number| hasher.float(number));
            [point, normal, direction, velocity].into_iter().for_each(|vector| hasher.vector(vector));
        }
    }
}
