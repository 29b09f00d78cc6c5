//! Finds where hitboxes touch hurtboxes.

use glam::Affine3A;

use super::queue::{Item, Queue, Tie};
use crate::boxes::{Boxes, Contact, Placed};
use crate::geometry::{Envelope, Impact, Path, Sweeper, TOUCH_DISTANCE, Touch};
use crate::ids::BoxId;
use crate::rules::Referee;

/// Metres. An envelope of a smaller radius is near too few hurtboxes to be worth narrowing.
const WIDE_ENVELOPE: f32 = 1.5;

/// A hitbox and a hurtbox whose shapes meet in this step.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub contact: Contact,
    /// True once the rules have let them touch. The contact then has that moment.
    pub has_touched: bool,
    /// Where they meet as the step ends, if they do.
    pub last: Option<Impact>,
    /// 0 if a sweep found it. One that is added for a blow which its hurtbox has taken by priority has a higher
    /// number than any before it. Sweeps run in no fixed order, so a pair's place cannot break a tie.
    pub serial: usize,
}

/// Work space for sweeps, kept so that a step allocates nothing.
#[derive(Default)]
pub(super) struct Sweeps {
    pub sweeper: Sweeper,
    pub paths: [Path; 2],
    pub near: Vec<BoxId>,
    /// A victim's hurtboxes at some moment.
    pub parts: Vec<(BoxId, Affine3A)>,
}

/// Two boxes, each with its way through the step.
struct Meeting<'a> {
    ids: [BoxId; 2],
    blade: (&'a Placed<'a>, &'a Path),
    struck: (&'a Placed<'a>, &'a Path),
    delta: f64,
}

impl Meeting<'_> {
    #[inline]
    fn impact_in(&self, span: [f32; 2], sweeper: &mut Sweeper) -> Option<Impact> {
        let Self { blade: (blade, blade_path), struck: (struck, struck_path), delta, .. } = *self;
        let touch @ Touch { fraction, point, .. } =
            sweeper.first_touch_along((blade.shape, blade_path), (struck.shape, struck_path), span)?;
        let velocity = blade.velocity_at(blade_path, fraction, point, delta);
        Some(Impact::new(&touch, velocity, struck.velocity_at(struck_path, fraction, point, delta)))
    }

    /// Queues their first touch in the span, if they have one.
    #[inline]
    fn queue_touch(
        &self,
        boxes: &Boxes,
        pair: usize,
        span: [f32; 2],
        sweeper: &mut Sweeper,
        queue: &mut Queue,
    ) -> Option<Impact> {
        let impact = self.impact_in(span, sweeper)?;
        let mut tie = Tie { first: boxes.order(self.ids[0]), gap: 0.0, second: boxes.order(self.ids[1]) };
        let had_begun = impact.fraction == span[0];
        if had_begun {
            let [blade, struck] = [self.blade.1, self.struck.1].map(|path| path.pose_at(span[0]).translation);
            tie.gap = blade.distance(struck);
        }
        queue.push(impact.fraction, tie, Item::Blade { pair, impact, until: span[1], had_begun });
        Some(impact)
    }

    /// Whether the hurtbox ends the step out of the hitbox's way.
    #[cold]
    fn has_got_away(&self, sweeper: &mut Sweeper) -> bool {
        let ((blade, path), (struck, _)) = (self.blade, self.struck);
        let at_rest = Path::arc(&struck.to, &struck.to);
        sweeper.first_touch_along((blade.shape, path), (struck.shape, &at_rest), [0.0, 1.0]).is_none()
    }

    /// Most blades pass right through within a step, and a look at two capsules spares them a second sweep.
    #[inline]
    fn last_impact(&self, sweeper: &mut Sweeper) -> Option<Impact> {
        let [blade, struck] = [self.blade.0, self.struck.0]
            .map(|placed| Envelope::of_shape(placed.shape, &placed.to, &placed.to));
        // A path meets the last pose only to within its tolerance.
        if blade.grown(4.0 * TOUCH_DISTANCE).meets(&struck) {
            self.impact_in([1.0, 1.0], sweeper)
        } else {
            None
        }
    }
}

/// For a box that has flown far in the last step: a thinner bound than its envelope, which is then a ball.
#[inline]
pub(super) fn corridor_of(placed: &Placed, spare: &mut Path) -> Option<Envelope> {
    let radius = placed.envelope().radius();
    if radius < WIDE_ENVELOPE {
        return None;
    }
    let corridor = placed.path(spare).corridor(placed.shape);
    (corridor.radius() < radius / 2.0).then_some(corridor)
}

/// A hitbox that is not swept meets hurtboxes only where the step leaves them.
#[inline]
fn struck_by(hurtbox: Placed, is_swept: bool) -> Placed {
    if is_swept { hurtbox } else { hurtbox.at_rest() }
}

impl Sweeps {
    /// Queues the openings of every live hitbox, and its first touch on each hurtbox in each of its spans.
    pub fn find_blades(&mut self, referee: &Referee, delta: f64, pairs: &mut Vec<Pair>, queue: &mut Queue) {
        let (boxes, Self { sweeper, paths: [blade_spare, struck_spare], near, .. }) =
            (referee.defences.boxes, self);
        for &id in &boxes.cache.live {
            let (rules, spans) = (&boxes.settings.hitboxes[&id], &boxes.cache.sweeps[&id].spans);
            for span in spans.iter().filter(|span| span.opens) {
                queue.push(span.start, Tie { first: boxes.order(id), ..Tie::default() }, Item::Opening(id));
            }
            let (Some(blade), side) = (boxes.placed(id), referee.side_of(id, rules.mask)) else { continue };
            let envelope = corridor_of(&blade, blade_spare).unwrap_or_else(|| blade.envelope());
            let is_foe = |rig| referee.exemption_of(&side, rig).is_none();
            boxes.cache.broad.collect(&envelope.segment_filter(), is_foe, near);
            let is_near = |hurtbox| Some((hurtbox, boxes.placed_near(hurtbox, &envelope)?));
            let mut near = near.drain(..).filter_map(is_near).peekable();
            if near.peek().is_none() {
                continue;
            }
            let path = blade.path(blade_spare);
            // A game may move a victim off and then switch a hitbox on, so that the two never met.
            let may_be_late = boxes.cache.sweeps[&id].is_first && !boxes.has_flown(id, &blade);
            for (hurtbox, struck) in near {
                let struck = struck_by(struck, rules.swept);
                let meeting = Meeting {
                    ids: [id, hurtbox],
                    blade: (&blade, path),
                    struck: (&struck, struck.path(struck_spare)),
                    delta,
                };
                if may_be_late && meeting.has_got_away(sweeper) {
                    continue;
                }
                let mut found = None;
                for span in spans {
                    found = meeting
                        .queue_touch(boxes, pairs.len(), [span.start, span.end], sweeper, queue)
                        .or(found);
                }
                if let Some(impact) = found {
                    let contact = boxes.contact(id, hurtbox, impact);
                    pairs.push(Pair {
                        contact,
                        has_touched: false,
                        last: meeting.last_impact(sweeper),
                        serial: 0,
                    });
                }
            }
        }
    }

    /// Queues a pair's first touch in a later span, where the rules may judge it otherwise.
    pub fn find_again(
        &mut self,
        boxes: &Boxes,
        delta: f64,
        (place, pair): (usize, &Pair),
        span: [f32; 2],
        queue: &mut Queue,
    ) -> Option<Impact> {
        let (Contact { hitbox, hurtbox, .. }, [blade_spare, struck_spare]) = (pair.contact, &mut self.paths);
        let (blade, struck) = (
            boxes.placed(hitbox)?,
            struck_by(boxes.placed(hurtbox)?, boxes.settings.hitboxes.get(&hitbox)?.swept),
        );
        let meeting = Meeting {
            ids: [hitbox, hurtbox],
            blade: (&blade, blade.path(blade_spare)),
            struck: (&struck, struck.path(struck_spare)),
            delta,
        };
        meeting.queue_touch(boxes, place, span, &mut self.sweeper, queue)
    }
}
