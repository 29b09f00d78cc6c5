//! Which targets a strike must read afresh, when many swings strike in one tick.
//!
//! The handlers of one strike may move or change any target before the next. To read them all again for
//! each strike would take quadratic time in a crowd. So all are read once, and a later strike reads only
//! those that were near its cone then, and the *strays*: those that have since been changed or thrown far.

use slotmap::SecondaryMap;

use super::{AimedCone, Body, TargetField};
use crate::combatants::{PlacedTarget, TargetId};

/// Metres beyond a cone's range within which a target counts as near.
const NEAR_A_CONE: f32 = 2.0;

pub struct Shortlist {
    field: TargetField,
    /// In the field's order.
    ids: Vec<TargetId>,
    bodies: SecondaryMap<TargetId, Body>,
    strays: Vec<TargetId>,
}

impl Shortlist {
    pub fn new(targets: impl Iterator<Item = PlacedTarget>) -> Self {
        let bodies: SecondaryMap<_, _> = targets.map(|target| (target.id, target.body)).collect();
        let mut field = TargetField::default();
        field.rebuild(bodies.values().copied());
        Self { field, ids: bodies.keys().collect(), bodies, strays: Vec::new() }
    }

    /// For a target that a handler may have changed or moved.
    pub fn suspect(&mut self, id: TargetId) {
        self.strays.push(id);
    }

    /// The targets that the cone may hold, as `read` finds them now.
    pub fn read_near(
        &mut self,
        cone: &AimedCone,
        read: impl Fn(TargetId) -> Option<PlacedTarget>,
    ) -> Vec<PlacedTarget> {
        let mut ids = std::mem::take(&mut self.strays);
        self.field.around(cone, NEAR_A_CONE, |index| ids.push(self.ids[index]));
        ids.sort_unstable();
        ids.dedup();
        let targets: Vec<_> = ids.into_iter().filter_map(read).collect();
        for PlacedTarget { id, body, .. } in &targets {
            let is_in_place = |known: &Body| {
                (known.radius, known.height) == (body.radius, body.height)
                    && known.foot.distance(body.foot) <= NEAR_A_CONE
            };
            if !self.bodies.get(*id).is_some_and(is_in_place) {
                self.strays.push(*id);
            }
        }
        targets
    }
}
