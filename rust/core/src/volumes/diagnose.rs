//! Why a pair of boxes did, or did not, make a hit.

use thiserror::Error;

use super::boxes::{Hitbox, Hurtbox};
use super::{HitboxId, HurtboxId, Volumes};
use crate::are_allies;
use crate::geometry::Touch;

#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum Verdict {
    #[error("they belong to one combatant")]
    SameCombatant,
    #[error("they are allies")]
    Allies,
    #[error("the hurtbox's layer is not in the mask")]
    Masked,
    #[error("the hitbox is disabled")]
    HitboxOff,
    #[error("the hurtbox is disabled")]
    HurtboxOff,
    #[error("one of them is paused")]
    Paused,
    #[error("the hit window is closed")]
    WindowClosed,
    #[error("a body stopped the hitbox")]
    Stopped,
    #[error("already struck in this swing")]
    AlreadyStruck,
    #[error("max_victims is used up")]
    Spent,
    #[error("it will strike when they touch")]
    Ready,
}

impl Verdict {
    /// Why these two boxes pass through each other, if they do.
    #[inline]
    pub(super) fn between<T>(hitbox: &Hitbox<T>, hurtbox: &Hurtbox<T>) -> Option<Self> {
        let (attacker, victim) = (&hitbox.volume.setup, &hurtbox.volume.setup);
        if attacker.combatant == victim.combatant {
            Some(Self::SameCombatant)
        } else if are_allies(attacker.team, victim.team) {
            Some(Self::Allies)
        } else {
            (hitbox.rules.mask & hurtbox.rules.layer == 0).then_some(Self::Masked)
        }
    }
}

impl<T> Volumes<T> {
    /// What stands between this hitbox and a strike on this hurtbox, other than distance.
    pub fn verdict(&self, id: HitboxId, hurtbox: HurtboxId) -> Option<Verdict> {
        let (hitbox, hurtbox) = (self.hitboxes.get(id)?, self.hurtboxes.get(hurtbox)?);
        let (attacker, victim) = (&hitbox.volume.setup, &hurtbox.volume.setup);
        let swing = self.ledger.swing_at(id, hitbox, 1.0);
        let barred = !self.ledger.may_strike(hitbox, swing, victim.combatant, self.step + 1);
        let reasons = [
            (!hitbox.volume.is_on(), Verdict::HitboxOff),
            (!hurtbox.volume.is_on(), Verdict::HurtboxOff),
            (attacker.paused || victim.paused, Verdict::Paused),
            (hitbox.stopped, Verdict::Stopped),
            (!hitbox.is_active(), Verdict::WindowClosed),
            (barred && self.ledger.has_struck(swing, victim.combatant), Verdict::AlreadyStruck),
            (barred, Verdict::Spent),
        ];
        let passing =
            || reasons.into_iter().find(|(holds, _)| *holds).map_or(Verdict::Ready, |(_, verdict)| verdict);
        Some(Verdict::between(hitbox, hurtbox).unwrap_or_else(passing))
    }

    /// For each hitbox and each other combatant that it overlaps at the last poses given: where, and
    /// the verdict. Disabled boxes count if they were given a pose. It tests all pairs, so it is for debugging.
    pub fn diagnose(&mut self) -> Vec<(HitboxId, Touch, Verdict)> {
        let mut found = Vec::new();
        for (id, hitbox) in &self.hitboxes {
            let (striker, bounds, mut seen) = (&hitbox.volume, hitbox.volume.envelope.aabb(), Vec::new());
            for (member, hurtbox) in
                self.hurtboxes.iter().filter(|(_, hurtbox)| bounds.meets(&hurtbox.volume.envelope.aabb()))
            {
                let struck = &hurtbox.volume;
                if let (Some(a), Some(b), Some(verdict)) =
                    (&striker.setup.shape, &struck.setup.shape, self.verdict(id, member))
                    && [striker.placed_at, struck.placed_at] == [Some(self.step); 2]
                    && verdict != Verdict::SameCombatant
                    && !seen.contains(&struck.setup.combatant)
                    && let Some(touch) =
                        self.sweeper.first_touch((a, &striker.motion()), (b, &struck.motion()), [1.0, 1.0])
                {
                    seen.push(struck.setup.combatant);
                    found.push((id, touch, verdict));
                }
            }
        }
        found
    }
}
