//! Who has been struck in which swing, so that one swing strikes each victim once.
//!
//! A swing belongs to a combatant, whose hitboxes share it, or to one hitbox that counts for itself.
//! Every swing has a number of its own, and strikes are filed under that. Ending a swing is only taking
//! a new number: the old one's strikes no longer match, and are dropped at the end of the step.

use rustc_hash::FxHashMap;

use super::HitboxId;
use super::boxes::Hitbox;
use crate::TICK_ROUNDING;

/// Whose swing a hitbox takes part in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SwingOwner {
    Combatant(u64),
    Hitbox(HitboxId),
}

/// How a hitbox keeps its swing from ending.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hold {
    None,
    /// It cannot strike for now, because its clip is covered or halted inside the window.
    Suspended,
    Active,
}

/// The swing that a combatant's hitboxes share.
struct CombatantSwing {
    /// Its hitboxes and hurtboxes. It is forgotten when the last of them goes.
    boxes: usize,
    /// How many of the hitboxes that share its swing hold it in each way.
    active: isize,
    suspended: isize,
    swing: u64,
}

impl CombatantSwing {
    fn count(&mut self, hold: Hold, change: isize) {
        match hold {
            Hold::Active => self.active += change,
            Hold::Suspended => self.suspended += change,
            Hold::None => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Strike {
    owner: SwingOwner,
    /// On the striking box's clock.
    struck_at: f64,
    /// The last step in which the two touched.
    touched_at: u64,
}

/// A window that opens in this step, and the swing that it begins.
#[derive(PartialEq)]
struct Opening {
    owner: SwingOwner,
    fraction: f32,
    swing: u64,
}

/// What a strike wrote in the ledger, for taking it back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Receipt {
    key: (u64, u64),
    replaced: Option<Strike>,
}

#[derive(Default)]
pub(super) struct Ledger {
    combatants: FxHashMap<u64, CombatantSwing>,
    /// By swing and victim.
    strikes: FxHashMap<(u64, u64), Strike>,
    /// Sorted by owner, and then by time.
    openings: Vec<Opening>,
    /// The last number that was given to a swing.
    swings: u64,
}

impl<T> Hitbox<T> {
    pub(super) fn swing_owner(&self, id: HitboxId) -> SwingOwner {
        if self.rules.has_own_ledger() {
            SwingOwner::Hitbox(id)
        } else {
            SwingOwner::Combatant(self.volume.setup.combatant)
        }
    }

    pub(super) fn is_spent(&self, swing: u64) -> bool {
        self.rules.max_victims > 0
            && self.counted_swing == swing
            && self.victim_count >= self.rules.max_victims
    }
}

impl Ledger {
    pub fn fresh_swing(&mut self) -> u64 {
        self.swings += 1;
        self.swings
    }

    pub fn join(&mut self, combatant: u64) {
        let swing = self.fresh_swing();
        self.combatants
            .entry(combatant)
            .or_insert(CombatantSwing { boxes: 0, active: 0, suspended: 0, swing })
            .boxes += 1;
    }

    pub fn leave(&mut self, combatant: u64) {
        let Some(shared) = self.combatants.get_mut(&combatant) else { return };
        shared.boxes -= 1;
        if shared.boxes == 0 {
            self.combatants.remove(&combatant);
        }
    }

    pub fn transfer(&mut self, from: u64, to: u64) {
        if from != to {
            self.leave(from);
            self.join(to);
        }
    }

    /// Counts the hitbox anew. A swing that nothing holds any more is over.
    #[inline]
    pub fn hold<T>(&mut self, hitbox: &mut Hitbox<T>, hold: Hold) {
        let before = std::mem::replace(&mut hitbox.hold, hold);
        if before == hold {
            return;
        }
        let mut is_over = hold == Hold::None;
        if !hitbox.rules.has_own_ledger()
            && let Some(shared) = self.combatants.get_mut(&hitbox.volume.setup.combatant)
        {
            // A suspended swing may never go on, so a box that the game switches on must not join it.
            let replaces_a_suspended_swing =
                before == Hold::None && !hitbox.rules.windowed && shared.active == 0 && shared.suspended > 0;
            shared.count(before, -1);
            shared.count(hold, 1);
            is_over = replaces_a_suspended_swing || shared.active + shared.suspended == 0;
        }
        if is_over {
            self.renew(hitbox);
        }
    }

    pub fn renew<T>(&mut self, hitbox: &mut Hitbox<T>) {
        let swing = self.fresh_swing();
        self.begin(hitbox, swing);
    }

    fn begin<T>(&mut self, hitbox: &mut Hitbox<T>, swing: u64) {
        match self.combatants.get_mut(&hitbox.volume.setup.combatant) {
            Some(shared) if !hitbox.rules.has_own_ledger() => shared.swing = swing,
            _ => hitbox.own_swing = swing,
        }
    }

    /// Notes the windows that open in this step. Those of one owner at one moment are one swing.
    pub fn open_windows(&mut self, openings: impl Iterator<Item = (SwingOwner, f32)>) {
        self.openings.clear();
        self.openings.extend(openings.map(|(owner, fraction)| Opening { owner, fraction, swing: 0 }));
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

    /// The swing that the hitbox is in at this fraction of the step.
    pub fn swing_at<T>(&self, id: HitboxId, hitbox: &Hitbox<T>, fraction: f32) -> u64 {
        let owner = hitbox.swing_owner(id);
        self.opened_by(owner, fraction).unwrap_or_else(|| match owner {
            SwingOwner::Combatant(combatant) => self.combatants[&combatant].swing,
            SwingOwner::Hitbox(_) => hitbox.own_swing,
        })
    }

    /// Carries the hitbox into the last swing that opened in this step.
    #[inline]
    pub fn catch_up<T>(&mut self, id: HitboxId, hitbox: &mut Hitbox<T>) {
        if let Some(swing) = self.opened_by(hitbox.swing_owner(id), 1.0) {
            self.begin(hitbox, swing);
        }
    }

    pub fn has_struck(&self, swing: u64, victim: u64) -> bool {
        self.strikes.contains_key(&(swing, victim))
    }

    pub fn may_strike<T>(&self, hitbox: &Hitbox<T>, swing: u64, victim: u64, step: u64) -> bool {
        let Some(strike) = self.strikes.get(&(swing, victim)) else { return !hitbox.is_spent(swing) };
        let rules = &hitbox.rules;
        let rearmed = rules.rearm_on_exit && !rules.windowed && strike.touched_at + 1 < step;
        rearmed
            || (rules.rehit_seconds > 0.0
                && hitbox.clock - strike.struck_at + TICK_ROUNDING >= rules.rehit_seconds)
    }

    pub fn strike<T>(
        &mut self,
        id: HitboxId,
        hitbox: &mut Hitbox<T>,
        swing: u64,
        victim: u64,
        step: u64,
    ) -> Receipt {
        let strike = Strike { owner: hitbox.swing_owner(id), struck_at: hitbox.clock, touched_at: step };
        let replaced = self.strikes.insert((swing, victim), strike);
        let before = if hitbox.counted_swing == swing { hitbox.victim_count } else { 0 };
        hitbox.counted_swing = swing;
        hitbox.victim_count = if replaced.is_none() { before + 1 } else { before };
        Receipt { key: (swing, victim), replaced }
    }

    pub fn take_back<T>(&mut self, hitbox: Option<&mut Hitbox<T>>, receipt: &Receipt) {
        match receipt.replaced {
            Some(strike) => _ = self.strikes.insert(receipt.key, strike),
            None => _ = self.strikes.remove(&receipt.key),
        }
        if let Some(hitbox) = hitbox
            && receipt.replaced.is_none()
            && hitbox.counted_swing == receipt.key.0
        {
            hitbox.victim_count = hitbox.victim_count.saturating_sub(1);
        }
    }

    pub fn touch(&mut self, swing: u64, victim: u64, step: u64) {
        if let Some(strike) = self.strikes.get_mut(&(swing, victim)) {
            strike.touched_at = step;
        }
    }

    /// Drops the strikes of swings that are over, and of victims that are gone.
    pub fn close_step(&mut self, own_swing: impl Fn(HitboxId) -> Option<u64>) {
        self.openings.clear();
        self.strikes.retain(|(swing, victim), strike| {
            let current = match strike.owner {
                SwingOwner::Combatant(combatant) => {
                    self.combatants.get(&combatant).map(|shared| shared.swing)
                }
                SwingOwner::Hitbox(id) => own_swing(id),
            };
            current == Some(*swing) && self.combatants.contains_key(victim)
        });
    }
}
