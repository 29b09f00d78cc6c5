//! What a step's blows and obstacles do to a hitbox's swing.

use super::state::{Contact, State};
use super::store::{Boxes, Placed};
use super::swings::{Hold, Obstacle};
use crate::geometry::{Envelope, Impact};
use crate::ids::BoxId;
use crate::ledger::{Ledger, Share, Terms};

/// The most times that a hitbox strikes one victim again in one step.
const MOST_REHITS: f64 = 64.0;

impl Boxes {
    /// The box, unless it is sure to stay out of this envelope through the step.
    #[inline]
    pub(crate) fn placed_near(&self, id: BoxId, envelope: &Envelope) -> Option<Placed<'_>> {
        self.placed(id).filter(|placed| self.takes_part(id) && envelope.meets(&placed.envelope()))
    }

    pub(crate) fn contact(&self, hitbox: BoxId, hurtbox: BoxId, impact: Impact) -> Contact {
        Contact { hitbox, hurtbox, impact, key: [self.order(hitbox), self.order(hurtbox)] }
    }

    /// For a step of `delta` seconds.
    #[inline]
    pub(crate) fn terms(&self, id: BoxId, delta: f64) -> Terms {
        let Some(rules) = self.settings.hitboxes.get(&id) else { return Terms::default() };
        Terms {
            max_victims: rules.max_victims,
            rearms: rules.rearm_on_exit && !self.status_in_step(id).is_windowed,
            rehit_seconds: if rules.rehit_seconds > 0.0 {
                rules.rehit_seconds.max(delta / MOST_REHITS)
            } else {
                0.0
            },
        }
    }

    /// None while the hitbox has no part in a swing.
    #[inline]
    pub(crate) fn ledger_of(&self, id: BoxId) -> Option<(&Ledger, &Share)> {
        let hit = self.state.hitboxes.get(&id).filter(|hit| hit.hold != Hold::None)?;
        Some((&self.state.swings.0.get(&hit.owner(id, &self.status_in_step(id)))?.ledger, &hit.share))
    }

    pub(crate) fn ledger_of_mut(&mut self, id: BoxId) -> Option<(&mut Ledger, &mut Share)> {
        let status = self.status_in_step(id);
        let hit = self.state.hitboxes.get_mut(&id)?;
        Some((&mut self.state.swings.0.get_mut(&hit.owner(id, &status))?.ledger, &mut hit.share))
    }

    pub(crate) fn open_window(&mut self, id: BoxId) {
        let State { placements, hitboxes, swings, .. } = &mut self.state;
        if let Some(hit) = hitboxes.get_mut(&id).filter(|_| self.cache.travels[id].takes_part) {
            swings.open(id, &placements[id].status, hit);
        }
    }

    /// For a hitbox that is about to touch something. Its window may have opened while it was paused.
    #[inline]
    pub(crate) fn take_hold(&mut self, id: BoxId) {
        let State { placements, hitboxes, swings, .. } = &mut self.state;
        if let Some(hit) = hitboxes.get_mut(&id) {
            swings.hold(id, &placements[id].status, hit, Hold::Active);
        }
    }

    pub(crate) fn has_met(&self, id: BoxId, obstacle: Obstacle) -> bool {
        self.state.hitboxes.get(&id).is_some_and(|hit| hit.met.contains(&obstacle))
    }

    /// Has the hitbox stop at an obstacle, or else remember it for the rest of its swing.
    pub(crate) fn meet(&mut self, id: BoxId, obstacle: Obstacle, fraction: f32) {
        self.take_hold(id);
        let is_windowed = self.status_in_step(id).is_windowed;
        let (Some(rules), Some(hit)) = (self.settings.hitboxes.get(&id), self.state.hitboxes.get_mut(&id))
        else {
            return;
        };
        let stops = match obstacle {
            // A beam or an aura has no swing that could end, so a wall only hides what is behind it.
            Obstacle::Wall(_) => rules.stops_at_walls && (rules.rehit_seconds == 0.0 || is_windowed),
            Obstacle::Rival(_) => rules.stops_at_clash,
        };
        if !stops {
            return hit.remember(obstacle);
        }
        hit.stopped_by = Some(obstacle);
        // It is out of the step until its window opens anew.
        let spans = &mut self.cache.sweeps.entry(id).or_default().spans;
        let next_opening = spans
            .iter()
            .find(|span| span.opens && span.start > fraction)
            .map_or(f32::INFINITY, |span| span.start);
        spans.retain(|span| span.start < fraction || span.start >= next_opening);
        for span in spans.iter_mut().filter(|span| span.start < fraction) {
            span.end = span.end.min(fraction.next_down());
        }
    }
}
