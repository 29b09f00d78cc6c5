//! Puts the core's verdicts in words, with what only the engine knows.

use hitcone_core::volumes::{HitboxId, HurtboxId, Obstacle, Verdict, VolumeId};

use super::registry::SharedRegistry;
use super::walls::wall_node;
use crate::scene::World;

/// With the name of the body that has stopped the hitbox.
pub fn explain(verdict: Verdict, stopped_by: Option<Obstacle>) -> String {
    if let (Verdict::Stopped, Some(Obstacle::Wall(number))) = (verdict, stopped_by)
        && let Some(body) = wall_node(number)
    {
        return format!("{verdict}: {}", body.get_name());
    }
    verdict.to_string()
}

/// To the core, a box that is set up wrongly is only off.
pub fn explain_pair(world: &World, hitbox: HitboxId, hurtbox: HurtboxId) -> Option<String> {
    let (simulation, registry) = (world.simulation.borrow(), world.store::<SharedRegistry>());
    let verdict = simulation.volumes.verdict(hitbox, hurtbox, &simulation.combatants)?;
    let fault = |kind: &str, id: VolumeId| {
        registry.borrow().problems.get(&id).map(|problem| format!("the {kind} is set up wrongly: {problem}"))
    };
    let fault = match verdict {
        Verdict::HitboxOff => fault("hitbox", VolumeId::Hit(hitbox)),
        Verdict::HurtboxOff => fault("hurtbox", VolumeId::Hurt(hurtbox)),
        _ => None,
    };
    Some(fault.unwrap_or_else(|| explain(verdict, simulation.volumes.stopped_by(hitbox))))
}
