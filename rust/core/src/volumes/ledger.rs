//! Who has been struck in which swing.
//!
//! Every swing has a number of its own, so ending one is taking a new number.

use rustc_hash::FxHashMap;

use super::HitboxId;
use super::boxes::Hitbox;
use crate::TICK_ROUNDING;

/// Whose swings a hitbox counts by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Keeper {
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

struct Party {
    boxes: usize,
    /// How many of the hitboxes that share its swing hold it in each way.
    active: isize,
    suspended: isize,
    swing: u64,
}

impl Party {
    fn count(&mut self, hold: Hold, change: isize) {
        match hold {
            Hold::Active => self.active += change,
            Hold::Suspended => self.suspended += change,
            Hold::None => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    keeper: Keeper,
    /// On the striking box's clock.
    struck_at: f64,
    /// The last step in which the two touched.
    touched_at: u64,
}

/// What a strike wrote in the ledger, for taking it back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Receipt {
    key: (u64, u64),
    replaced: Option<Entry>,
}

#[derive(Default)]
pub(super) struct Ledger {
    parties: FxHashMap<u64, Party>,
    /// By swing and victim.
    entries: FxHashMap<(u64, u64), Entry>,
    /// Windows that open in this step: whose, at what fraction, and the swing that each begins.
    openings: Vec<(Keeper, f32, u64)>,
    swings: u64,
}

impl<T> Hitbox<T> {
    pub(super) fn keeper(&self, id: HitboxId) -> Keeper {
        if self.rules.has_own_ledger() {
            Keeper::Hitbox(id)
        } else {
            Keeper::Combatant(self.volume.setup.combatant)
        }
    }

    pub(super) fn is_spent(&self, swing: u64) -> bool {
        self.rules.max_victims > 0 && self.victims.0 == swing && self.victims.1 >= self.rules.max_victims
    }
}

impl Ledger {
    pub fn fresh_swing(&mut self) -> u64 {
        self.swings += 1;
        self.swings
    }

    pub fn join(&mut self, combatant: u64) {
        let swing = self.fresh_swing();
        self.parties.entry(combatant).or_insert(Party { boxes: 0, active: 0, suspended: 0, swing }).boxes +=
            1;
    }

    pub fn leave(&mut self, combatant: u64) {
        if self.parties.get_mut(&combatant).is_some_and(|party| {
            party.boxes -= 1;
            party.boxes == 0
        }) {
            self.parties.remove(&combatant);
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
            && let Some(party) = self.parties.get_mut(&hitbox.volume.setup.combatant)
        {
            // A suspended swing may never go on, so a box that the game switches on must not join it.
            let replaces_a_suspended_swing =
                before == Hold::None && !hitbox.rules.windowed && party.active == 0 && party.suspended > 0;
            party.count(before, -1);
            party.count(hold, 1);
            is_over = replaces_a_suspended_swing || party.active + party.suspended == 0;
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
        match self.parties.get_mut(&hitbox.volume.setup.combatant) {
            Some(party) if !hitbox.rules.has_own_ledger() => party.swing = swing,
            _ => hitbox.own_swing = swing,
        }
    }

    /// Notes the windows that open in this step. Those of one keeper at one moment are one swing.
    pub fn open_windows(&mut self, openings: impl Iterator<Item = (Keeper, f32)>) {
        self.openings.clear();
        self.openings.extend(openings.map(|(keeper, at)| (keeper, at, 0)));
        self.openings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.openings.dedup();
        for opening in &mut self.openings {
            self.swings += 1;
            opening.2 = self.swings;
        }
    }

    fn opened_by(&self, keeper: Keeper, fraction: f32) -> Option<u64> {
        let passed = self.openings.partition_point(|(whose, at, _)| (*whose, *at) <= (keeper, fraction));
        self.openings[..passed].last().filter(|opening| opening.0 == keeper).map(|opening| opening.2)
    }

    /// The swing that the hitbox is in at this fraction of the step.
    pub fn swing_at<T>(&self, id: HitboxId, hitbox: &Hitbox<T>, fraction: f32) -> u64 {
        let keeper = hitbox.keeper(id);
        self.opened_by(keeper, fraction).unwrap_or_else(|| match keeper {
            Keeper::Combatant(combatant) => self.parties[&combatant].swing,
            Keeper::Hitbox(_) => hitbox.own_swing,
        })
    }

    /// Carries the hitbox into the last swing that opened in this step.
    #[inline]
    pub fn catch_up<T>(&mut self, id: HitboxId, hitbox: &mut Hitbox<T>) {
        if let Some(swing) = self.opened_by(hitbox.keeper(id), 1.0) {
            self.begin(hitbox, swing);
        }
    }

    pub fn has_struck(&self, swing: u64, victim: u64) -> bool {
        self.entries.contains_key(&(swing, victim))
    }

    pub fn may_strike<T>(&self, hitbox: &Hitbox<T>, swing: u64, victim: u64, step: u64) -> bool {
        let Some(entry) = self.entries.get(&(swing, victim)) else { return !hitbox.is_spent(swing) };
        let rules = &hitbox.rules;
        let rearmed = rules.rearm_on_exit && !rules.windowed && entry.touched_at + 1 < step;
        rearmed
            || (rules.rehit_seconds > 0.0
                && hitbox.clock - entry.struck_at + TICK_ROUNDING >= rules.rehit_seconds)
    }

    pub fn strike<T>(
        &mut self,
        id: HitboxId,
        hitbox: &mut Hitbox<T>,
        swing: u64,
        victim: u64,
        step: u64,
    ) -> Receipt {
        let entry = Entry { keeper: hitbox.keeper(id), struck_at: hitbox.clock, touched_at: step };
        let replaced = self.entries.insert((swing, victim), entry);
        let before = if hitbox.victims.0 == swing { hitbox.victims.1 } else { 0 };
        hitbox.victims = (swing, before + usize::from(replaced.is_none()));
        Receipt { key: (swing, victim), replaced }
    }

    pub fn take_back<T>(&mut self, hitbox: Option<&mut Hitbox<T>>, receipt: &Receipt) {
        match receipt.replaced {
            Some(entry) => _ = self.entries.insert(receipt.key, entry),
            None => _ = self.entries.remove(&receipt.key),
        }
        if let Some(hitbox) =
            hitbox.filter(|hitbox| receipt.replaced.is_none() && hitbox.victims.0 == receipt.key.0)
        {
            hitbox.victims.1 = hitbox.victims.1.saturating_sub(1);
        }
    }

    pub fn touch(&mut self, swing: u64, victim: u64, step: u64) {
        if let Some(entry) = self.entries.get_mut(&(swing, victim)) {
            entry.touched_at = step;
        }
    }

    /// Drops the entries of swings that are over, and of victims that are gone.
    pub fn close_step(&mut self, own_swing: impl Fn(HitboxId) -> Option<u64>) {
        self.openings.clear();
        self.entries.retain(|(swing, victim), entry| {
            let current = match entry.keeper {
                Keeper::Combatant(combatant) => self.parties.get(&combatant).map(|party| party.swing),
                Keeper::Hitbox(id) => own_swing(id),
            };
            current == Some(*swing) && self.parties.contains_key(victim)
        });
    }
}
