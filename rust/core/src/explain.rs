//! Why a hitbox does not strike a hurtbox now. It asks the referee and the ledger what a step would.

use glam::Vec3;

use crate::boxes::{Boxes, Obstacle};
use crate::defences::Outcome;
use crate::geometry::{Impact, Sweeper, Touch};
use crate::ids::BoxId;
use crate::ledger::Bar;
use crate::rules::{Blow, Moment, Source, Verdict};
use crate::scene::Scene;
use crate::simulation::Simulation;
use crate::strikes::is_hidden;

/// What stands between this hitbox and a strike on this hurtbox, other than distance.
pub fn verdict(
    simulation: &Simulation,
    ids @ [id, hurtbox]: [BoxId; 2],
    scene: &impl Scene,
) -> Option<Verdict> {
    let target_pose = |id| scene.target_pose(id);
    let (boxes, referee) = (&simulation.boxes, simulation.referee(&target_pose));
    let (side, victim) =
        (referee.side_of(id, boxes.settings.hitboxes.get(&id)?.mask), boxes.combatant_of(hurtbox)?);
    let source = || Source::of_hitbox(boxes, &simulation.tolerances, ids, 1.0);
    let blow = Blow { side, moment: Moment::Now { sees_paused: true }, source: &source };
    let reasons = [
        (boxes.fighters().is_dead(side.attacker), Verdict::AttackerDead),
        (boxes.fighters().is_dead(victim), Verdict::VictimDead),
        (!boxes.is_on(id), Verdict::HitboxOff),
        (!boxes.is_on(hurtbox), Verdict::HurtboxOff),
        (ids.iter().any(|id| boxes.status(*id).is_paused), Verdict::Paused),
        (matches!(boxes.stopped_by(id), Some(Obstacle::Wall(_))), Verdict::Stopped),
        (boxes.stopped_by(id).is_some(), Verdict::Clashed),
        (!boxes.is_active(id), Verdict::WindowClosed),
        (simulation.is_invulnerable(victim), Verdict::Invulnerable),
    ];
    let reason = reasons.into_iter().find(|(holds, _)| *holds).map(|(_, verdict)| verdict);
    if let Some(verdict) =
        referee.exemption(&side, hurtbox).or(reason).or_else(|| referee.refusal(&blow, hurtbox))
    {
        return Some(verdict);
    }
    let bar =
        boxes.ledger_of(id).and_then(|(ledger, share)| ledger.bar(share, &boxes.terms(id, 0.0), victim, 0.0));
    Some(match (bar, referee.outcome(&blow, victim)) {
        (Some(Bar::AlreadyStruck), _) => Verdict::AlreadyStruck,
        (Some(Bar::Spent), _) => Verdict::Spent,
        _ if is_behind_wall(&simulation.boxes, scene, ids) => Verdict::Hidden,
        (None, Outcome::Guarded) => Verdict::WillBeGuarded,
        (None, Outcome::Parried) => Verdict::WillBeParried,
        (None, _) => Verdict::Ready,
    })
}

fn is_behind_wall(boxes: &Boxes, scene: &impl Scene, [id, hurtbox]: [BoxId; 2]) -> bool {
    let Some((blade, struck)) = boxes.placed(id).zip(boxes.placed(hurtbox)) else { return false };
    let sweeper = &mut Sweeper::default();
    let touch = sweeper.overlap((blade.shape, &blade.to), (struck.shape, &struck.to));
    touch.is_some_and(|touch| {
        is_hidden(boxes, scene, id, &Impact::new(&touch, Vec3::ZERO, Vec3::ZERO), sweeper)
    })
}

/// For each hitbox and each other combatant that it overlaps at the last poses given: where, and the verdict.
/// Disabled boxes count if they were given a pose. It tests all pairs, so it is for debugging.
pub fn diagnose(simulation: &Simulation, scene: &impl Scene) -> Vec<(BoxId, Touch, Verdict)> {
    let (boxes, mut sweeper, mut found) = (&simulation.boxes, Sweeper::default(), Vec::new());
    let placed = || boxes.ids().filter_map(|id| Some((id, boxes.combatant_of(id)?, boxes.placed(id)?)));
    for (id, attacker, blade) in placed().filter(|(id, ..)| boxes.is_hitbox(*id)) {
        let mut seen = vec![attacker];
        for (hurtbox, victim, struck) in placed().filter(|(id, ..)| !boxes.is_hitbox(*id)) {
            if blade.envelope().aabb().meets(&struck.envelope().aabb())
                && !seen.contains(&victim)
                && let Some(touch) = sweeper.overlap((blade.shape, &blade.to), (struck.shape, &struck.to))
                && let Some(verdict) = verdict(simulation, [id, hurtbox], scene)
            {
                seen.push(victim);
                found.push((id, touch, verdict));
            }
        }
    }
    found
}
