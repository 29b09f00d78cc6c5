//! Which pairs of boxes may strike, by team and layer, and why a pair that touches does not.

use thiserror::Error;

use super::hitbox::{Hitbox, Obstacle};
use super::settings::{HitboxId, HurtboxId};
use super::store::Volumes;
use super::volume::{Hurtbox, Volume};
use crate::combatants::{Combatants, are_allies};
use crate::geometry::{Motion, Touch};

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
    #[error("a clash stopped the hitbox")]
    Clashed,
    #[error("the victim is invulnerable")]
    Invulnerable,
    #[error("the hurt window is closed")]
    HurtWindowClosed,
    #[error("the hurtbox is immune in its window")]
    Immune,
    #[error("the blow comes from outside the guard's arc")]
    OutsideGuard,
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
    pub(super) fn between(hitbox: &Hitbox, hurtbox: &Hurtbox, combatants: &Combatants) -> Option<Self> {
        let is_masked = hitbox.rules.mask & hurtbox.layer == 0;
        Self::between_sides(&hitbox.volume, &hurtbox.volume, combatants).or(is_masked.then_some(Self::Masked))
    }

    /// None if the two boxes are those of foes.
    #[inline]
    pub(super) fn between_sides(one: &Volume, other: &Volume, combatants: &Combatants) -> Option<Self> {
        let team_of = |volume: &Volume| combatants.team_of(volume.combatant(), volume.team);
        if one.combatant() == other.combatant() {
            Some(Self::SameCombatant)
        } else if are_allies(team_of(one), team_of(other)) {
            Some(Self::Allies)
        } else {
            None
        }
    }
}

impl Volumes {
    /// What kept every blow off the hurtbox at the end of the last step, if anything did.
    #[inline]
    pub fn immunity(&self, id: HurtboxId, combatants: &Combatants) -> Option<Verdict> {
        if self.defences.is_invulnerable(self.hurtboxes.get(id)?.volume.combatant(), combatants) {
            return Some(Verdict::Invulnerable);
        }
        let is_open = self.defences.shielding_of(id)?;
        Some(if is_open { Verdict::Immune } else { Verdict::HurtWindowClosed })
    }

    /// What stands between this hitbox and a strike on this hurtbox, other than distance.
    pub fn verdict(&self, id: HitboxId, hurtbox: HurtboxId, combatants: &Combatants) -> Option<Verdict> {
        let immunity = self.immunity(hurtbox, combatants);
        let (hitbox, hurtbox) = (self.hitboxes.get(id)?, self.hurtboxes.get(hurtbox)?);
        if let Some(verdict) = Verdict::between(hitbox, hurtbox, combatants) {
            return Some(verdict);
        }
        let (striker, struck) = (&hitbox.volume.wanted, &hurtbox.volume.wanted);
        let (swing, victim) = (self.ledger.swing_at(id, hitbox, 1.0), hurtbox.volume.combatant());
        let is_barred = !self.ledger.may_strike(hitbox, swing, victim);
        let reasons = [
            (!striker.is_on, Verdict::HitboxOff),
            (!struck.is_on, Verdict::HurtboxOff),
            (striker.is_paused || struck.is_paused, Verdict::Paused),
            (matches!(hitbox.state.stopped_by, Some(Obstacle::Wall(_))), Verdict::Stopped),
            (hitbox.state.stopped_by.is_some(), Verdict::Clashed),
            (!hitbox.is_active(), Verdict::WindowClosed),
            (immunity.is_some(), immunity.unwrap_or(Verdict::Ready)),
            (!self.is_within_guard(hitbox, hurtbox, 1.0, || hurtbox.volume.pose()), Verdict::OutsideGuard),
            (is_barred && self.ledger.barring_strike(swing, victim).is_some(), Verdict::AlreadyStruck),
            (is_barred, Verdict::Spent),
        ];
        Some(reasons.into_iter().find(|(holds, _)| *holds).map_or(Verdict::Ready, |(_, verdict)| verdict))
    }

    /// For each hitbox and each other combatant that it overlaps at the last poses given: where, and
    /// the verdict. Disabled boxes count if they were given a pose. It tests all pairs, so it is for debugging.
    pub fn diagnose(&mut self, combatants: &Combatants) -> Vec<(HitboxId, Touch, Verdict)> {
        let standing = |volume: &Volume| Motion::new(&volume.pose(), &volume.pose());
        let mut found = Vec::new();
        for (id, Hitbox { volume: striker, .. }) in &self.hitboxes {
            let (bounds, mut seen) = (striker.envelope.aabb(), Vec::new());
            for (member, Hurtbox { volume: struck, .. }) in &self.hurtboxes {
                if bounds.meets(&struck.envelope.aabb())
                    && [striker.state.placed_at, struck.state.placed_at] == [Some(self.step); 2]
                    && let (Some(a), Some(b)) = (&striker.shape, &struck.shape)
                    && let Some(verdict) = self.verdict(id, member, combatants)
                    && verdict != Verdict::SameCombatant
                    && !seen.contains(&struck.combatant())
                    && let Some(touch) =
                        self.sweeper.first_touch((a, &standing(striker)), (b, &standing(struck)), [1.0, 1.0])
                {
                    seen.push(struck.combatant());
                    found.push((id, touch, verdict));
                }
            }
        }
        found
    }
}
