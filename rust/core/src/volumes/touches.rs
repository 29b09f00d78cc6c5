//! The events of a step, and the contacts that last from one step to the next.

use super::defences::Exposure;
use super::hitbox::SwingOwner;
use super::ledger::{Receipt, SwingMoment};
use super::settings::{HitboxId, HurtboxId};
use crate::combatants::CombatantId;
use crate::geometry::{Aabb, Touch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    /// An attacker strikes a victim. Give the receipt to [`super::Volumes::take_back`] if it is not delivered.
    Landed(Receipt),
    /// A pair of boxes that touched at the end of the last step still does.
    Stayed,
    /// A pair of boxes has stopped touching. Either may have been removed.
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub kind: EventKind,
    pub hitbox: HitboxId,
    pub hurtbox: HurtboxId,
    pub touch: Touch,
    /// Metres a second of the hitbox against the hurtbox, at the touch.
    pub speed: f32,
    /// True for the end of a contact whose box was switched off, or left the world, before this step.
    pub is_broken_off: bool,
}

/// A pair of boxes that touched in some step.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The two boxes' orders.
    pub key: [u64; 2],
    pub hitbox: HitboxId,
    pub hurtbox: HurtboxId,
    pub touch: Touch,
    pub speed: f32,
    /// Whether they still touched when that step ended.
    pub lasts: bool,
}

impl Contact {
    pub fn event(&self, kind: EventKind) -> Event {
        Event {
            kind,
            hitbox: self.hitbox,
            hurtbox: self.hurtbox,
            touch: self.touch,
            speed: self.speed,
            is_broken_off: false,
        }
    }
}

/// A touch that may become a strike.
#[derive(Clone, Copy)]
pub(super) struct HitCandidate {
    pub swing: SwingMoment,
    pub victim: CombatantId,
    pub priority: i64,
    pub contact: Contact,
}

/// Only `open` is state. The other lists serve one step, and are kept for their memory.
#[derive(Clone, Default)]
pub(super) struct Touches {
    /// Sorted by key.
    pub open: Vec<Contact>,
    pub found: Vec<Contact>,
    pub near_hurtboxes: Vec<HurtboxId>,
    pub exposure: Exposure,
    /// The live hitboxes that clash, and their bounds.
    pub clashing: Vec<(Aabb, HitboxId)>,
    pub candidates: Vec<HitCandidate>,
    /// Places among the candidates, of the best for each victim and swing. The next to land is the last.
    pub queue: Vec<usize>,
    /// The last step's candidates that only `max_victims` kept from landing, earliest first. One of them takes
    /// the place of a strike that is taken back.
    pub reserves: Vec<HitCandidate>,
    /// The owner and victim of every touch, whether it may strike or not.
    pub touched: Vec<(SwingOwner, CombatantId)>,
    pub ending: Vec<Event>,
}
