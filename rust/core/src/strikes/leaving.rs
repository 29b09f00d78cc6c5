//! Whether a swing has left its victim, after which a hitbox with no window may strike that again.

use super::blades::Sweeps;
use crate::boxes::SwingOwner;
use crate::defences::Defences;
use crate::geometry::{Sweeper, TOUCH_DISTANCE};
use crate::ids::BoxId;
use crate::ledger::Entry;
use crate::rules::Referee;
use crate::simulation::Simulation;
use crate::windows::When;

/// A swing that is clear of its victim for less than these seconds may not be seen to leave.
const LEAST_ABSENCE: f64 = 0.001;
const MOST_LOOKS: f64 = 128.0;

/// As the step ends. A body is the convex hull of its hurtboxes, so the gap between an arm and the chest is still inside it.
pub(super) fn is_clear_of(
    defences: &Defences,
    hitbox: BoxId,
    entry: &Entry,
    gap: f32,
    sweeper: &mut Sweeper,
) -> bool {
    let boxes = defences.boxes;
    let Some(blade) = boxes.placed(hitbox) else { return true };
    let is_there = |id: &&BoxId| boxes.is_on(**id) && !defences.is_shut(**id, When::Step(1.0));
    let parts = boxes.fighters().hurtboxes_of(entry.victim).iter().filter(is_there);
    let body = parts.clone().filter_map(|id| boxes.standing(*id));
    let is_clear = sweeper.way_to_hull((blade.shape, blade.to), body, gap).is_none();
    if !is_clear || entry.is_evasion || is_there(&&entry.taker) {
        return is_clear;
    }
    // A blade that has broken a shield is outside what remains, and may yet be on its way in.
    let parts = parts.filter_map(|id| boxes.placed(*id));
    let before = sweeper.way_to_hull(
        (blade.shape, blade.from),
        parts.clone().map(|part| (part.shape, part.from)),
        f32::MAX,
    );
    let now = sweeper.way_to_hull((blade.shape, blade.to), parts.map(|part| (part.shape, part.to)), f32::MAX);
    !before
        .zip(now)
        .is_some_and(|(before, now)| before.dot(now) > 0.0 && before.length() > now.length() + TOUCH_DISTANCE)
}

/// One box of a swing may leave a victim and another come to it, both within a step. So this looks at the time since
/// the last look, until `seconds` into a step of `delta`.
pub(super) fn has_been_clear(
    referee: &Referee,
    owner: SwingOwner,
    entry: &Entry,
    [seconds, delta]: [f64; 2],
    Sweeps { sweeper, parts, .. }: &mut Sweeps,
) -> bool {
    let (defences, boxes, gap) = (&referee.defences, referee.defences.boxes, referee.tolerances.rearm_gap);
    let SwingOwner::Carrier(Some(attacker), _) = owner else { return false };
    // The swing's holders would leave out a blade whose window has closed in this step.
    let is_of_the_swing = |id: &BoxId| {
        boxes.state.hitboxes[id].owner(*id, &boxes.status_in_step(*id)) == owner
            && boxes.live_spans(*id).next().is_some()
    };
    let swing = boxes.fighters().hitboxes_of(attacker).iter().copied().filter(is_of_the_swing);
    // After a shield has broken, only the end of a step can tell whether the blade is on its way in.
    if swing.clone().nth(1).is_none() || !boxes.is_on(entry.taker) {
        return false;
    }
    let span = seconds - entry.stayed_until;
    let looks = (span / LEAST_ABSENCE).min(MOST_LOOKS) as u8;
    (0..looks).any(|look| {
        let fraction =
            ((entry.stayed_until + span * (f64::from(look) + 0.5) / f64::from(looks)) / delta) as f32;
        parts.clear();
        for &id in boxes.fighters().hurtboxes_of(entry.victim) {
            if boxes.is_on(id) && !defences.is_shut(id, When::Step(fraction)) {
                parts.extend(boxes.placed(id).map(|part| (id, part.pose_at(fraction))));
            }
        }
        let body = parts.iter().filter_map(|(id, pose)| Some((boxes.standing(*id)?.0, *pose)));
        let is_live =
            |id: &BoxId| boxes.live_spans(*id).any(|[start, end]| (start..=end).contains(&fraction));
        let mut blades = swing.clone().filter(is_live).filter_map(|id| boxes.placed(id));
        blades.all(|blade| {
            sweeper.way_to_hull((blade.shape, blade.pose_at(fraction)), body.clone(), gap).is_none()
        })
    })
}

/// Before a touch of a hitbox that rearms is judged: brings its swing's entry for that victim up to that time.
pub(super) fn note_leaving(
    simulation: &mut Simulation,
    [hitbox, hurtbox]: [BoxId; 2],
    times @ [seconds, _]: [f64; 2],
    sweeps: &mut Sweeps,
) -> Option<()> {
    let boxes = &simulation.boxes;
    let (hit, victim) = (boxes.state.hitboxes.get(&hitbox)?, boxes.combatant_of(hurtbox)?);
    let owner = hit.owner(hitbox, &boxes.status_in_step(hitbox));
    let is_due = |entry: &&Entry| !entry.has_left && entry.stayed_until + LEAST_ABSENCE <= seconds;
    let entry = boxes.state.swings.0.get(&owner)?.ledger.entry(&hit.share, victim, false).filter(is_due)?;
    let has_left = has_been_clear(&simulation.referee(&|_| None), owner, entry, times, sweeps);
    simulation.boxes.ledger_of_mut(hitbox)?.0.note_leaving(victim, has_left, seconds);
    Some(())
}
