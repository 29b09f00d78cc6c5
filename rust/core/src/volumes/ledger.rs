//! Who has been struck in which swing, so that one swing strikes each victim once.
//!
//! A swing belongs to a combatant, whose hitboxes share it, or to one hitbox that counts for itself.
//! Swings are numbered in rising order, and a strike is filed with the number of its swing. A hitbox is
//! barred by every strike since the swing that it joined. So when one blade's window opens, that blade may
//! strike anew, and another that has been live all along may not.

use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use super::hitbox::{Hitbox, Hold, SwingOwner};
use super::settings::HitboxId;
use crate::TICK_ROUNDING;
use crate::combatants::CombatantId;

/// A strike's `steps_apart` stops here, where a whole step has passed with no touch.
const PARTED: u8 = 2;

/// The swing that a combatant's hitboxes share.
#[derive(Clone, Copy)]
struct CombatantSwing {
    /// Its hitboxes and hurtboxes. It is forgotten when the last of them goes.
    boxes: usize,
    /// How many of the hitboxes that share its swing hold it in each way.
    active: isize,
    suspended: isize,
    swing: u64,
    /// The last swing that all its hitboxes began together. Strikes before that bar none of them.
    first_swing: u64,
}

impl CombatantSwing {
    fn count(&mut self, hold: Hold, change: isize) {
        match hold {
            Hold::Active => self.active += change,
            Hold::Suspended => self.suspended += change,
            Hold::None => {}
        }
    }

    fn is_held(&self) -> bool {
        self.active + self.suspended > 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Strike {
    pub swing: u64,
    /// Seconds that the striking box has run since. Only a box with a swing of its own counts them.
    pub age: f64,
    /// 0 during a step in which the two have touched, and one more at the end of each step.
    pub steps_apart: u8,
}

impl Strike {
    fn a_step_later(self) -> Self {
        Self { steps_apart: (self.steps_apart + 1).min(PARTED), ..self }
    }
}

/// A window that opens in this step, and the swing that it begins.
#[derive(Clone, PartialEq)]
struct Opening {
    owner: SwingOwner,
    fraction: f32,
    swing: u64,
}

/// Where a hitbox stands among its owner's swings, at one moment.
#[derive(Clone, Copy)]
pub(super) struct SwingMoment {
    pub owner: SwingOwner,
    pub current: u64,
    pub joined: u64,
}

/// What a strike wrote in the ledger, for taking it back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Receipt {
    key: (SwingOwner, CombatantId),
    replaced: Option<Strike>,
    /// The swing in which it counted as a new victim of the hitbox, if it did.
    counted_in: Option<u64>,
}

#[derive(Clone, Default)]
pub(super) struct LedgerState {
    combatants: FxHashMap<CombatantId, CombatantSwing>,
    /// The last strike of each owner on each victim.
    pub strikes: FxHashMap<(SwingOwner, CombatantId), Strike>,
}

impl LedgerState {
    /// Between steps, for a hitbox that joined the swing `joined`.
    pub fn moment(&self, owner: SwingOwner, joined: u64) -> SwingMoment {
        let shared = match owner {
            SwingOwner::Combatant(combatant) => self.combatants.get(&combatant),
            SwingOwner::Hitbox(_) => None,
        };
        match shared {
            Some(shared) => {
                SwingMoment { owner, current: shared.swing, joined: joined.max(shared.first_swing) }
            }
            None => SwingMoment { owner, current: joined, joined },
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Ledger {
    pub state: LedgerState,
    /// Sorted by owner, and then by time.
    openings: Vec<Opening>,
    /// The last number that was given to a swing. A load leaves it, so that no number is given twice.
    swings: u64,
}

impl Ledger {
    pub fn fresh_swing(&mut self) -> u64 {
        self.swings += 1;
        self.swings
    }

    /// Moves a box from one combatant to another. None is outside the world.
    pub fn transfer(&mut self, from: Option<CombatantId>, to: Option<CombatantId>) {
        if from == to {
            return;
        }
        if let Some(combatant) = from
            && let Some(shared) = self.state.combatants.get_mut(&combatant)
        {
            shared.boxes -= 1;
            if shared.boxes == 0 {
                self.state.combatants.remove(&combatant);
            }
        }
        if let Some(combatant) = to {
            let swing = self.fresh_swing();
            let fresh = CombatantSwing { boxes: 0, active: 0, suspended: 0, swing, first_swing: swing };
            self.state.combatants.entry(combatant).or_insert(fresh).boxes += 1;
        }
    }

    fn shared_by(&mut self, hitbox: &Hitbox) -> Option<&mut CombatantSwing> {
        self.state.combatants.get_mut(&hitbox.volume.state.status.sharer()?)
    }

    /// Counts the hitbox anew. A swing that nothing holds any more is over.
    #[inline]
    pub fn hold(&mut self, hitbox: &mut Hitbox, hold: Hold) {
        let before = std::mem::replace(&mut hitbox.state.hold, hold);
        if before == hold {
            return;
        }
        let mut is_over = hold == Hold::None;
        if let Some(shared) = self.shared_by(hitbox) {
            // A suspended swing may never go on, so a box that the game switches on must not join it.
            let replaces_a_suspended_swing =
                before == Hold::None && !hitbox.is_windowed() && shared.active == 0 && shared.suspended > 0;
            shared.count(before, -1);
            shared.count(hold, 1);
            is_over = replaces_a_suspended_swing || !shared.is_held();
            if before == Hold::None {
                hitbox.state.joined_swing = shared.swing;
            }
        }
        if is_over {
            self.renew(hitbox);
        }
    }

    /// Begins a swing in which every hitbox of the owner may strike anew.
    pub fn renew(&mut self, hitbox: &mut Hitbox) {
        let swing = self.fresh_swing();
        hitbox.state.joined_swing = swing;
        if let Some(shared) = self.shared_by(hitbox) {
            shared.swing = swing;
            shared.first_swing = swing;
        }
    }

    pub fn age_strikes(&mut self, delta: f64, hitboxes: &SlotMap<HitboxId, Hitbox>) {
        for ((owner, _), strike) in &mut self.state.strikes {
            if let SwingOwner::Hitbox(id) = *owner
                && hitboxes.get(id).is_some_and(|hitbox| !hitbox.volume.wanted.is_paused)
            {
                strike.age += delta;
            }
        }
    }

    /// Notes the windows that open in this step. Those of one owner at one moment are one swing.
    pub fn note_openings(&mut self, hitboxes: &SlotMap<HitboxId, Hitbox>) {
        self.openings.clear();
        for (id, hitbox) in hitboxes {
            let status = &hitbox.volume.wanted;
            if hitbox.is_windowed() && status.is_on && !status.is_paused {
                for span in hitbox.window.spans.iter().filter(|span| span.opens) {
                    self.openings.push(Opening {
                        owner: hitbox.swing_owner(id),
                        fraction: span.start,
                        swing: 0,
                    });
                }
            }
        }
        self.openings.sort_unstable_by(|a, b| a.owner.cmp(&b.owner).then(a.fraction.total_cmp(&b.fraction)));
        self.openings.dedup();
        for opening in &mut self.openings {
            self.swings += 1;
            opening.swing = self.swings;
        }
    }

    /// The swing of the owner's last window that has opened by this fraction of the step.
    fn opened_by(&self, owner: SwingOwner, fraction: f32) -> Option<u64> {
        let passed =
            self.openings.partition_point(|opening| (opening.owner, opening.fraction) <= (owner, fraction));
        let last = self.openings[..passed].last()?;
        (last.owner == owner).then_some(last.swing)
    }

    /// The swing of the hitbox's own last window that has opened by this fraction of the step.
    fn own_opening(&self, owner: SwingOwner, hitbox: &Hitbox, fraction: f32) -> Option<u64> {
        let opening = hitbox.window.spans.iter().rfind(|span| span.opens && span.start <= fraction)?;
        if hitbox.is_windowed() { self.opened_by(owner, opening.start) } else { None }
    }

    pub fn swing_at(&self, id: HitboxId, hitbox: &Hitbox, fraction: f32) -> SwingMoment {
        let owner = hitbox.swing_owner(id);
        let before = self.state.moment(owner, hitbox.state.joined_swing);
        SwingMoment {
            owner,
            current: self.opened_by(owner, fraction).unwrap_or(before.current),
            joined: self.own_opening(owner, hitbox, fraction).unwrap_or(before.joined),
        }
    }

    /// Carries the hitbox and its owner into the last swings that opened in this step.
    #[inline]
    pub fn catch_up(&mut self, id: HitboxId, hitbox: &mut Hitbox) {
        let owner = hitbox.swing_owner(id);
        let Some(last) = self.opened_by(owner, 1.0) else { return };
        if let Some(own) = self.own_opening(owner, hitbox, 1.0) {
            hitbox.state.joined_swing = own;
        }
        if let Some(shared) = self.shared_by(hitbox) {
            shared.swing = last;
        }
    }

    /// The strike that keeps a hitbox from this victim, if there is one.
    pub fn barring_strike(&self, swing: SwingMoment, victim: CombatantId) -> Option<&Strike> {
        self.state.strikes.get(&(swing.owner, victim)).filter(|strike| strike.swing >= swing.joined)
    }

    pub fn may_strike(&self, hitbox: &Hitbox, swing: SwingMoment, victim: CombatantId) -> bool {
        let Some(strike) = self.barring_strike(swing, victim) else { return !hitbox.is_spent(swing.joined) };
        let rules = &hitbox.rules;
        let is_rearmed = rules.rearm_on_exit && !hitbox.is_windowed() && strike.steps_apart == PARTED;
        let is_due_again = rules.rehit_seconds > 0.0 && strike.age + TICK_ROUNDING >= rules.rehit_seconds;
        is_rearmed || is_due_again
    }

    pub fn strike(&mut self, hitbox: &mut Hitbox, swing: SwingMoment, victim: CombatantId) -> Receipt {
        let state = &mut hitbox.state;
        if state.counted_swing != swing.joined {
            state.counted_swing = swing.joined;
            state.victim_count = 0;
        }
        let is_new_victim = self.barring_strike(swing, victim).is_none();
        if is_new_victim {
            state.victim_count += 1;
        }
        let key = (swing.owner, victim);
        let replaced =
            self.state.strikes.insert(key, Strike { swing: swing.current, age: 0.0, steps_apart: 0 });
        Receipt { key, replaced, counted_in: is_new_victim.then_some(swing.joined) }
    }

    pub fn take_back(&mut self, hitbox: Option<&mut Hitbox>, receipt: &Receipt) {
        // If it is gone, as after a reset of the victim, so is the one that it replaced.
        if self.state.strikes.remove(&receipt.key).is_some()
            && let Some(earlier) = receipt.replaced
        {
            self.state.strikes.insert(receipt.key, earlier.a_step_later());
        }
        if let Some(hitbox) = hitbox.filter(|hitbox| Some(hitbox.state.counted_swing) == receipt.counted_in) {
            hitbox.state.victim_count = hitbox.state.victim_count.saturating_sub(1);
        }
    }

    pub fn touch(&mut self, owner: SwingOwner, victim: CombatantId) {
        if let Some(strike) = self.state.strikes.get_mut(&(owner, victim)) {
            strike.steps_apart = 0;
        }
    }

    pub fn forget_victim(&mut self, combatant: CombatantId) {
        self.state.strikes.retain(|(_, victim), _| *victim != combatant);
    }

    /// Drops the strikes of swings that are over, and of victims that are gone.
    pub fn close_step(&mut self, hitboxes: &SlotMap<HitboxId, Hitbox>) {
        self.openings.clear();
        let LedgerState { combatants, strikes } = &mut self.state;
        strikes.retain(|(owner, victim), strike| {
            *strike = strike.a_step_later();
            let goes_on = match owner {
                SwingOwner::Combatant(combatant) => combatants
                    .get(combatant)
                    .is_some_and(|shared| shared.is_held() && strike.swing >= shared.first_swing),
                SwingOwner::Hitbox(id) => hitboxes.get(*id).is_some_and(|hitbox| {
                    hitbox.state.hold != Hold::None && strike.swing >= hitbox.state.joined_swing
                }),
            };
            goes_on && combatants.contains_key(victim)
        });
    }

    /// After a load: takes out a box that the state has, but that has been removed since.
    pub fn drop_box(&mut self, combatant: Option<CombatantId>, shared_hold: Hold) {
        let swing = self.fresh_swing();
        if let Some(shared) = combatant.and_then(|combatant| self.state.combatants.get_mut(&combatant)) {
            shared.count(shared_hold, -1);
            if shared_hold != Hold::None && !shared.is_held() {
                shared.swing = swing;
                shared.first_swing = swing;
            }
        }
        self.transfer(combatant, None);
    }
}
