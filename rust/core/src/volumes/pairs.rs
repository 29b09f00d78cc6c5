//! Finds the pairs of a hitbox and a hurtbox that touch in a step.

use std::sync::{Mutex, PoisonError};

use super::hitbox::Hitbox;
use super::settings::{HitboxId, HurtboxId};
use super::store::Volumes;
use super::touches::{Contact, HitCandidate, Touches};
use super::verdict::Verdict;
use super::volume::Volume;
use crate::Workers;
use crate::combatants::Combatants;
use crate::geometry::{Envelope, OverlapFilter, Path, Shape, Sweeper, TOUCH_DISTANCE, Touch};

/// A hitbox that is live in this step.
struct Striker<'a> {
    id: HitboxId,
    hitbox: &'a Hitbox,
    shape: &'a Shape,
    path: &'a Path,
}

/// On two cores a second thread costs time among 300 live blades, makes no difference among 1,000, and saves a
/// tenth among 3,000.
const HITBOXES_FOR_THREADS: usize = 2000;
/// More batches than most machines have threads, so that one slow batch holds the others up less.
const BATCHES: usize = 16;

/// What the sweeps of some hitboxes write to, kept for its memory.
#[derive(Default)]
struct Batch {
    touches: Touches,
    sweeper: Sweeper,
    struck_path: Path,
}

#[derive(Default)]
pub(super) struct PairWork {
    live: Vec<HitboxId>,
    /// Each is locked only by the job that has its index. The path is a spare for the hitbox.
    batches: Vec<Mutex<(Batch, Path)>>,
}

impl Clone for PairWork {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Volumes {
    pub(super) fn sweep_near_pairs(&mut self, workers: &dyn Workers, delta: f64, combatants: &Combatants) {
        let PairWork { mut live, mut batches } = std::mem::take(&mut self.pair_work);
        live.clear();
        live.extend(
            self.hitboxes
                .iter()
                .filter(|(_, hitbox)| hitbox.live_shape_in(self.step).is_some())
                .map(|(id, _)| id),
        );
        if !live.is_empty() {
            self.broad.refit();
        }
        let count = if live.len() < HITBOXES_FOR_THREADS { 1 } else { BATCHES };
        batches.resize_with(batches.len().max(count), Mutex::default);
        let job = |index: usize| {
            let (batch, spare_path) = &mut *batches[index].lock().unwrap_or_else(PoisonError::into_inner);
            for id in &live[live.len() * index / count..live.len() * (index + 1) / count] {
                self.sweep_hitbox(*id, delta, combatants, batch, spare_path);
            }
        };
        if count == 1 {
            job(0)
        } else {
            workers.run(count, &job)
        }
        for batch in &mut batches {
            let (Batch { touches, .. }, _) = batch.get_mut().unwrap_or_else(PoisonError::into_inner);
            self.touches.found.append(&mut touches.found);
            self.touches.candidates.append(&mut touches.candidates);
            self.touches.touched.append(&mut touches.touched);
        }
        self.touches.found.sort_unstable_by_key(|contact| contact.key);
        self.pair_work = PairWork { live, batches };
    }

    fn sweep_hitbox(
        &self,
        id: HitboxId,
        delta: f64,
        combatants: &Combatants,
        batch: &mut Batch,
        spare_path: &mut Path,
    ) {
        let hitbox = &self.hitboxes[id];
        let Some(shape) = &hitbox.volume.shape else { return };
        let corridor = hitbox.corridor(shape, &self.carriers, spare_path);
        self.find_near_hurtboxes(hitbox, corridor, combatants, &mut batch.touches.near_hurtboxes);
        if batch.touches.near_hurtboxes.is_empty() {
            return;
        }
        let striker = Striker { id, hitbox, shape, path: hitbox.path(shape, &self.carriers, spare_path) };
        while let Some(hurtbox) = batch.touches.near_hurtboxes.pop() {
            self.sweep_pair(&striker, hurtbox, delta, combatants, batch);
        }
    }

    #[inline]
    fn find_near_hurtboxes(
        &self,
        hitbox: &Hitbox,
        corridor: Option<Envelope>,
        combatants: &Combatants,
        near: &mut Vec<HurtboxId>,
    ) {
        let (envelope, own) = (corridor.unwrap_or(hitbox.volume.envelope), hitbox.volume.combatant());
        match corridor {
            Some(corridor) => self.broad.collect(&corridor.segment_filter(), own, near),
            None => self.broad.collect(&OverlapFilter::new(envelope.aabb()), own, near),
        }
        near.retain(|member| {
            let hurtbox = &self.hurtboxes[*member];
            Verdict::between(hitbox, hurtbox, combatants).is_none()
                && envelope.meets(&hurtbox.volume.envelope)
        });
    }

    #[inline]
    fn sweep_pair(
        &self,
        striker: &Striker,
        id: HurtboxId,
        delta: f64,
        combatants: &Combatants,
        work: &mut Batch,
    ) {
        let (hitbox, hurtbox) = (striker.hitbox, &self.hurtboxes[id]);
        let Batch { touches, sweeper, struck_path } = work;
        let (target, victim) = (&hurtbox.volume, hurtbox.volume.combatant());
        let Some(struck_shape) = target.shape_in(self.step) else { return };
        self.defences.expose((id, victim), combatants, &mut touches.exposure);
        if hitbox.rules.swept {
            target.trace(struck_shape, &self.carriers, struck_path);
        } else {
            struck_path.trace(struck_shape, &target.pose(), &target.pose(), None);
        }
        let mut touch_in = |span: [f32; 2]| {
            let touch = sweeper.first_touch_along(
                (striker.shape, striker.path),
                (struck_shape, struck_path),
                span,
            )?;
            let pose = || struck_path.pose_at(touch.fraction);
            self.is_within_guard(hitbox, hurtbox, touch.fraction, pose).then_some(touch)
        };
        let contact_at = |touch: Touch, lasts: bool| Contact {
            key: [hitbox.volume.state.order, target.state.order],
            hitbox: striker.id,
            hurtbox: id,
            touch,
            speed: hitbox.speed_at(&touch, hitbox.rules.swept.then_some(target), &self.carriers, delta),
            lasts,
        };
        let mut last = None;
        for [start, end] in hitbox.spans().flat_map(|span| touches.exposure.within(span)) {
            let start = if hitbox.rules.swept { start } else { end };
            let Some(touch) = touch_in([start, end]) else { continue };
            let contact = contact_at(touch, false);
            let swing = self.ledger.swing_at(striker.id, hitbox, touch.fraction.max(start));
            touches.touched.push((swing.owner, victim));
            if self.ledger.may_strike(hitbox, swing, victim) {
                touches.candidates.push(HitCandidate { swing, victim, priority: hurtbox.priority, contact });
            }
            last = Some(contact);
        }
        let Some(mut contact) = last else { return };
        if hitbox.ends_live()
            && touches.exposure.lasts
            && !ends_clear(striker, target, struck_shape)
            && let Some(touch) = touch_in([1.0, 1.0])
        {
            contact = contact_at(touch, true);
        }
        touches.found.push(contact);
    }
}

/// Whether the capsules around the two shapes are apart at their last poses. Most blades pass right through
/// within a step, and this spares them a second sweep.
#[inline]
fn ends_clear(striker: &Striker, struck: &Volume, struck_shape: &Shape) -> bool {
    let (own, other) = (striker.hitbox.volume.pose(), struck.pose());
    // A path meets the last pose only to within its tolerance.
    let blade = Envelope::of_shape(striker.shape, &own, &own).grown(4.0 * TOUCH_DISTANCE);
    !blade.meets(&Envelope::of_shape(struck_shape, &other, &other))
}
