//! Moves a swing on, and delivers what it strikes. Any handler may end the swing, begin another or free the node.

use std::rc::Rc;

use godot::prelude::*;
use hitcone_core::combatants::CombatantId;
use hitcone_core::cone::{Attack, Cone, Outcome, Scanner, Shot};

use super::{ConeSwing, Delivery};
use crate::cone::delivery::has_lost_hurtbox;
use crate::cone::found::FoundTarget;
use crate::cone::strikes::Strikes;
use crate::cone::targeter::ConeTargeter3D;
use crate::scene::convert::to_godot;
use crate::scene::{Handle, World, emit};
use crate::timeline::is_halted;

/// One strike, while its hits are being delivered.
struct Strike<'a> {
    swing: &'a Handle<ConeSwing>,
    delivery: &'a Delivery,
    world: Rc<World>,
    targeter: Handle<ConeTargeter3D>,
    scanner: Scanner,
    calls_take_hit: bool,
    /// The swing's count of them when the strike began.
    interruptions: u64,
}

impl ConeSwing {
    /// Runs `change` on the attack, unless the node is gone or has begun another.
    fn with_attack<R>(
        this: &Handle<Self>,
        delivery: &Delivery,
        change: impl FnOnce(&mut Attack) -> R,
    ) -> Option<R> {
        let mut node = this.get()?;
        let mut swing = node.bind_mut();
        if swing.delivery.as_ref()?.serial != delivery.serial {
            return None;
        }
        swing.with_slot(|attack| attack.as_mut().map(change))
    }

    pub(in crate::cone) fn tick(this: &Handle<Self>, delta: f64) {
        let is_due = this.peek().is_some_and(|node| node.bind().is_swinging() && node.bind().auto_advance);
        if is_due && this.running().is_some() {
            Self::move_on(this, delta);
        }
    }

    pub(super) fn move_on(this: &Handle<Self>, delta: f64) {
        let Some(delivery) = this.peek().and_then(|node| node.bind().delivery.clone()) else { return };
        let is_mixer_halted = is_halted(delivery.mixer.peek());
        Self::with_attack(this, &delivery, |attack| attack.advance(delta, is_mixer_halted));
        while Self::with_attack(this, &delivery, |attack| attack.swing.next_scan()) == Some(true) {
            Self::strike(this, &delivery);
        }
        match Self::with_attack(this, &delivery, |attack| attack.outcome()).flatten() {
            Some(Outcome::Finished) => Self::end(this, "finished"),
            Some(Outcome::Interrupted) => Self::end(this, "interrupted"),
            None => {}
        }
    }

    /// Scans afresh, with the weapon that the swing began with, and delivers the hits or shots.
    fn strike(this: &Handle<Self>, delivery: &Delivery) -> Option<()> {
        let (cone, is_ranged, has_window) = Self::with_attack(this, delivery, |attack| {
            (attack.cone, attack.is_ranged, attack.swing.has_window())
        })?;
        let (targeter, interruptions, calls_take_hit) = {
            let node = this.get()?;
            let swing = node.bind();
            (swing.find_targeter()?, swing.interruptions, swing.call_take_hit)
        };
        let handle = Handle::new(&targeter);
        let (scanner, candidates, targets) = ConeTargeter3D::look(&targeter, |mut scene| {
            scene.setup.row = delivery.row.clone();
            scene.snapshot.narrow_to(&cone.aimed(&scene.setup.scanner.aim));
            let candidates = scene.setup.scanner.enemies_in(&cone, &scene);
            let targets = FoundTarget::list(scene.snapshot.world, &candidates);
            (scene.setup.scanner, candidates, targets)
        })?;
        handle.get()?.bind_mut().parts.remember(&targets);
        let world = World::of(&handle.get()?)?;
        let strike =
            Strike { swing: this, delivery, world, targeter: handle, scanner, calls_take_hit, interruptions };
        if is_ranged {
            strike.fire(&cone, targets.first());
            return Some(());
        }
        let mut struck: Vec<_> = candidates.iter().zip(&targets).collect();
        // A window waits for a target whose hurtbox is gone for a moment.
        struck.retain(|(_, target)| !(has_window && calls_take_hit && has_lost_hurtbox(target)));
        struck.retain(|(candidate, _)| !strike.is_invulnerable(candidate.combatant));
        Self::with_attack(this, delivery, |attack| {
            struck.retain(|(candidate, _)| attack.swing.claim(candidate.combatant))
        })?;
        for (candidate, target) in struck {
            // An earlier hit's handler may have made it invulnerable.
            if strike.is_invulnerable(candidate.combatant) {
                Self::with_attack(this, delivery, |attack| attack.swing.release(candidate.combatant));
            } else {
                strike.hit(candidate.combatant, target);
                Strikes::note_victim(&strike.world, candidate.combatant);
            }
        }
        Some(())
    }
}

impl Strike<'_> {
    fn goes_on(&self) -> bool {
        self.swing.peek().is_some_and(|node| node.bind().interruptions == self.interruptions)
    }

    fn is_invulnerable(&self, combatant: CombatantId) -> bool {
        self.world.simulation.borrow().is_invulnerable(combatant)
    }

    /// Tells the targeter whose hit is being delivered, and gives whose was before.
    fn set_struck(&self, target: Option<FoundTarget>) -> Option<FoundTarget> {
        std::mem::replace(&mut self.targeter.get()?.bind_mut().parts.struck, target)
    }

    fn hit(&self, combatant: CombatantId, target: &FoundTarget) {
        let damage = &self.delivery.damage;
        let outer = self.set_struck(Some(target.clone()));
        for _ in 0..damage.hits {
            if !self.goes_on() || target.combatant.peek().is_none() || self.is_invulnerable(combatant) {
                break;
            }
            if self.calls_take_hit {
                damage.deliver(target, self.scanner.feet);
            }
            if target.combatant.peek().is_some() {
                emit(self.swing, &"target_hit".into(), || {
                    [target.combatant.to_variant(), damage.to_variant()]
                });
            }
        }
        self.set_struck(outer);
    }

    fn fire(&self, cone: &Cone, target: Option<&FoundTarget>) {
        let damage = &self.delivery.damage;
        for _ in 0..damage.hits {
            if !self.goes_on() {
                break;
            }
            let Shot { origin, direction } =
                self.scanner.shot(cone, target.and_then(FoundTarget::live_center));
            let target = target.map(|target| target.combatant.to_variant()).unwrap_or_default();
            emit(self.swing, &"projectile_requested".into(), || {
                [to_godot(origin).to_variant(), to_godot(direction).to_variant(), target, damage.to_variant()]
            });
        }
    }
}
