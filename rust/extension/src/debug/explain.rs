//! Puts the core's verdicts in words, with what only the engine knows.

use hitcone_core::boxes::Obstacle;
use hitcone_core::explain::verdict;
use hitcone_core::geometry::PoseError;
use hitcone_core::{BoxId, Scene, Simulation, Verdict};

use crate::boxes::BoxTable;
use crate::walls::wall_node;

/// With the name of the body that has stopped the hitbox.
pub fn explain(verdict: Verdict, stopped_by: Option<Obstacle>) -> String {
    if let (Verdict::Stopped, Some(Obstacle::Wall(number))) = (verdict, stopped_by)
        && let Some(body) = wall_node(number)
    {
        return format!("{verdict}: {}", body.get_name());
    }
    verdict.to_string()
}

/// To the core, a box that is set up wrongly is only off. `window_problem` is the hitbox's.
pub fn explain_pair(
    simulation: &Simulation,
    table: &BoxTable,
    scene: &impl Scene,
    [hitbox, hurtbox]: [BoxId; 2],
    window_problem: Option<String>,
) -> Option<String> {
    for (kind, id) in [("hitbox", hitbox), ("hurtbox", hurtbox)] {
        if let Some(Err(problem)) = table.pose_of(id).as_ref().map(PoseError::check) {
            return Some(format!("the {kind} is set up wrongly: {problem}"));
        }
    }
    let verdict = verdict(simulation, [hitbox, hurtbox], scene)?;
    let cause = |kind: &str, id: BoxId| match table.problems.get(&id) {
        Some(problem) => Some(format!("the {kind} is set up wrongly: {problem}")),
        None => table.disabled_collider(id).map(|class| format!("the {class} above the {kind} is disabled")),
    };
    let cause = match verdict {
        Verdict::HitboxOff => cause("hitbox", hitbox),
        Verdict::HurtboxOff => cause("hurtbox", hurtbox),
        Verdict::WindowClosed => window_problem.map(|problem| format!("{verdict}: {problem}")),
        _ => None,
    };
    Some(cause.unwrap_or_else(|| explain(verdict, simulation.boxes.stopped_by(hitbox))))
}
