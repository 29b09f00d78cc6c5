//! Finds the clashing hitboxes of foes whose sweeps meet.

use super::hitbox::{Hitbox, Obstacle};
use super::obstacles::Block;
use super::settings::HitboxId;
use super::store::Volumes;
use super::verdict::Verdict;
use crate::combatants::Combatants;
use crate::geometry::Path;

impl Volumes {
    /// Adds one block for each pair. The boxes are sorted along X, so that each is tried only with its neighbours.
    pub(super) fn find_clashes(&mut self, delta: f64, combatants: &Combatants, found: &mut Vec<Block>) {
        let mut live = std::mem::take(&mut self.touches.clashing);
        for (id, hitbox) in self.hitboxes.iter().filter(|(_, hitbox)| hitbox.rules.clashes) {
            if hitbox.live_shape_in(self.step).is_some() {
                live.push((hitbox.volume.envelope.aabb(), id));
            }
        }
        live.sort_unstable_by(|a, b| a.0.low.x.total_cmp(&b.0.low.x));
        for (place, (bounds, id)) in live.iter().enumerate() {
            for (other_bounds, other) in
                live[place + 1..].iter().take_while(|(next, _)| next.low.x <= bounds.high.x)
            {
                let (one, two) = (&self.hitboxes[*id].volume, &self.hitboxes[*other].volume);
                if bounds.meets(other_bounds) && Verdict::between_sides(one, two, combatants).is_none() {
                    self.sweep_rivals([*id, *other], delta, found);
                }
            }
        }
        live.clear();
        self.touches.clashing = live;
    }

    fn sweep_rivals(&mut self, mut pair: [HitboxId; 2], delta: f64, found: &mut Vec<Block>) {
        // A sweep rounds differently the other way round, so the boxes' places, and not their ids, say which goes first.
        pair.sort_by_key(|id| {
            let volume = &self.hitboxes[*id].volume;
            (
                [volume.from, volume.state.pose].map(|pose| pose.to_cols_array().map(f32::to_bits)),
                volume.state.order,
            )
        });
        let [own, rival] = pair.map(|id| &self.hitboxes[id]);
        let (Some(own_shape), Some(rival_shape)) = (&own.volume.shape, &rival.volume.shape) else { return };
        if !own.volume.envelope.meets(&rival.volume.envelope) {
            return;
        }
        let [own_spare, rival_spare] = &mut self.spare_paths;
        let own_path = own.path(own_shape, &self.carriers, own_spare);
        let rival_path = rival.path(rival_shape, &self.carriers, rival_spare);
        for span in shared_spans(own, rival) {
            let Some(touch) =
                self.sweeper.first_touch_along((own_shape, own_path), (rival_shape, rival_path), span)
            else {
                continue;
            };
            let velocity = |hitbox: &Hitbox, path: &Path| {
                let in_a_step = path.velocity_at(touch.fraction, touch.point);
                hitbox.per_second(in_a_step, &touch, None, &self.carriers, delta)
            };
            let speed = velocity(own, own_path).distance(velocity(rival, rival_path));
            found.push(Block { hitbox: pair[0], obstacle: Obstacle::Rival(pair[1]), touch, speed });
        }
    }
}

/// The parts of the step in which both are live. A box that is not swept is only where the step leaves it.
fn shared_spans(own: &Hitbox, rival: &Hitbox) -> impl Iterator<Item = [f32; 2]> {
    let is_swept = own.rules.swept && rival.rules.swept;
    let shared = own.spans().flat_map(|a| rival.spans().map(move |b| [a[0].max(b[0]), a[1].min(b[1])]));
    shared
        .filter(|[start, end]| start <= end)
        .map(move |[start, end]| [if is_swept { start } else { end }, end])
}
