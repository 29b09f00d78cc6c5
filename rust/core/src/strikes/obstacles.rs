//! Finds where hitboxes meet walls, and the rival hitboxes that they clash with.

use glam::Vec3;

use super::blades::Sweeps;
use super::queue::{Item, Queue, Tie};
use crate::boxes::{Attachment, Boxes, Placed};
use crate::geometry::{Aabb, Envelope, Impact, Path, Sweeper, TOUCH_DISTANCE, Touch, Tree};
use crate::ids::BoxId;
use crate::rules::Referee;
use crate::scene::Scene;
use crate::step::per_second;
use crate::timeline::Span;
use crate::walls::{Capsule, SURFACE_DEPTH, Seeker, WallProbe, WallTouch};

fn seeker_of(boxes: &Boxes, id: BoxId, placed: &Placed) -> Seeker {
    let is_loose = boxes.settings.hitboxes[&id].attachment == Attachment::Loose;
    Seeker::Hitbox { id, is_carried: !is_loose || placed.own_move() <= TOUCH_DISTANCE }
}

/// The point of its holder's upright axis that is level with a point of the hitbox, so that the floor is never
/// between the two. None for a hitbox that nothing holds out.
fn shoulder_of(boxes: &Boxes, id: BoxId, fraction: f32, point: Vec3) -> Option<Vec3> {
    let rules = &boxes.settings.hitboxes[&id];
    let holder = boxes.status_in_step(id).carrier.filter(|_| boxes.is_held_out(id, rules))?;
    let holder = boxes.carriers.pose_at(holder, fraction)?;
    let (foot, up) = (holder.transform_point3(rules.axis), Vec3::from(holder.matrix3.y_axis));
    Some(foot + (point - foot).project_onto(up))
}

pub(super) fn find_walls(boxes: &Boxes, scene: &impl Scene, delta: f64, queue: &mut Queue) {
    let (mut probes, mut arms) = (Vec::new(), Vec::new());
    for &id in boxes.cache.live.iter().filter(|id| boxes.settings.hitboxes[id].meets_walls) {
        let Some(placed) = boxes.placed(id) else { continue };
        let path = placed.path(&mut Path::default()).clone();
        let arm_at = |fraction: f32| {
            let middle = path
                .pose_at(fraction)
                .transform_point3(placed.shape.spine[0].midpoint(placed.shape.spine[1]));
            Some([shoulder_of(boxes, id, fraction, middle)?, middle])
        };
        let mut bounds = Capsule::around(placed.shape, &path);
        for [shoulder, _] in [0.0, 1.0].into_iter().filter_map(arm_at) {
            bounds.radius =
                bounds.radius.max(shoulder.distance(bounds.ends[0]).min(shoulder.distance(bounds.ends[1])));
        }
        for &Span { start, end, opens } in &boxes.cache.sweeps[&id].spans {
            // To look at a window's arm in each step would make the tick rate matter.
            let span = [start, end];
            arms.push((
                id,
                if opens || !boxes.status_in_step(id).is_windowed { arm_at(start) } else { None },
            ));
            probes.push(WallProbe {
                seeker: seeker_of(boxes, id, &placed),
                shape: placed.shape,
                path: path.clone(),
                span,
                bounds,
            });
        }
    }
    if probes.is_empty() {
        return;
    }
    let mut met = scene.walls_of_hitboxes(&probes, boxes.fighters());
    // A blade that got behind a wall before it was live meets that wall at once.
    for (place, (probe, (_, arm))) in probes.iter().zip(&arms).enumerate() {
        let wall = arm.and_then(|arm| scene.wall_across(probe.seeker, arm, probe.span[0], boxes.fighters()));
        met.extend(wall.map(|wall| {
            (place, WallTouch { touch: Touch { fraction: probe.span[0], travel: 0.0, ..wall.touch }, ..wall })
        }));
    }
    for (place, WallTouch { wall, touch, wall_way, .. }) in met {
        let (WallProbe { path, span, .. }, (hitbox, _)) = (&probes[place], arms[place]);
        let Some(placed) = boxes.placed(hitbox) else { continue };
        let (fraction, mut wall_velocity) = (touch.fraction.max(span[0]).min(span[1]), Vec3::ZERO);
        if wall_way != Vec3::ZERO {
            // A wall that rides along keeps the time of the hitbox's carrier.
            let seconds = boxes.carriers.seconds(boxes.status_in_step(hitbox).carrier);
            let way = path.velocity_at(fraction, touch.point) - touch.direction * touch.travel;
            wall_velocity = way * per_second(if seconds > 0.0 { seconds } else { delta });
        }
        let impact = Impact::new(
            &Touch { fraction, ..touch },
            placed.velocity_at(path, fraction, touch.point, delta),
            wall_velocity,
        );
        // Of two walls that it starts in, the same comes first whichever was found first.
        let tie = Tie {
            first: boxes.order(hitbox),
            gap: touch.point.distance(path.pose_at(fraction).translation.into()),
            second: 0,
        };
        queue.push(fraction, tie, Item::Wall { hitbox, wall, impact });
    }
}

/// Whether a wall stands between a hitbox's touch and where it is held: across the arm, or across the blade itself.
#[inline]
pub(crate) fn is_hidden(
    boxes: &Boxes,
    scene: &impl Scene,
    id: BoxId,
    impact: &Impact,
    sweeper: &mut Sweeper,
) -> bool {
    let (true, Some(placed)) = (boxes.settings.hitboxes[&id].meets_walls, boxes.placed(id)) else {
        return false;
    };
    let (pose, fraction) = (placed.pose_at(impact.fraction), impact.fraction);
    let wielder = boxes.origin_at(id, fraction).unwrap_or(pose).translation.into();
    // The middle of a wide blade may be in the wall that its victim stands before.
    let hilt = match shoulder_of(boxes, id, fraction, pose.translation.into()) {
        Some(shoulder) => sweeper.nearest_in(shoulder, placed.shape, &pose),
        None => placed.shape.spine_point_near(&pose, wielder),
    };
    // A victim may stand flush against a wall.
    let blade = [hilt, impact.point.move_towards(hilt, 2.0 * SURFACE_DEPTH)];
    let mut lines =
        shoulder_of(boxes, id, fraction, hilt).map(|shoulder| [shoulder, hilt]).into_iter().chain([blade]);
    lines.any(|line| {
        scene.wall_across(seeker_of(boxes, id, &placed), line, fraction, boxes.fighters()).is_some()
    })
}

/// The live hitboxes that clash.
#[derive(Default)]
pub(super) struct Rivals {
    live: Vec<(Aabb, BoxId)>,
    /// Of those, while any shots clash.
    tree: Option<Tree>,
}

impl Rivals {
    pub fn index(&mut self, do_shots_clash: bool) {
        self.tree = (do_shots_clash && !self.live.is_empty())
            .then(|| Tree::of(self.live.iter().map(|(bounds, _)| *bounds)));
    }

    pub fn bounds(&self) -> Aabb {
        self.tree.as_ref().map_or(Aabb::EMPTY, Tree::bounds)
    }

    pub fn for_each_near(&self, way: &Envelope, mut visit: impl FnMut(BoxId)) {
        self.tree
            .iter()
            .for_each(|tree| tree.search(&way.segment_filter(), |index| visit(self.live[index].1)));
    }
}

/// The boxes are sorted along X, so that each is tried only with its neighbours.
pub(super) fn find_clashes(
    referee: &Referee,
    delta: f64,
    Rivals { live, .. }: &mut Rivals,
    sweeps: &mut Sweeps,
    queue: &mut Queue,
) {
    let boxes = referee.defences.boxes;
    live.clear();
    for &id in boxes.cache.live.iter().filter(|id| boxes.settings.hitboxes[id].clashes) {
        live.extend(boxes.placed(id).map(|placed| (placed.envelope().aabb(), id)));
    }
    live.sort_unstable_by(|a, b| a.0.low.x.total_cmp(&b.0.low.x));
    for (place, (bounds, id)) in live.iter().enumerate() {
        for (other_bounds, other) in
            live[place + 1..].iter().take_while(|(next, _)| next.low.x <= bounds.high.x)
        {
            if bounds.meets(other_bounds) && referee.are_rivals(*id, *other) {
                sweep_rivals(boxes, [*id, *other], delta, sweeps, queue);
            }
        }
    }
}

fn sweep_rivals(
    boxes: &Boxes,
    ids: [BoxId; 2],
    delta: f64,
    sweeps: &mut Sweeps,
    queue: &mut Queue,
) -> Option<()> {
    let mut sides = [(ids[0], boxes.placed(ids[0])?), (ids[1], boxes.placed(ids[1])?)];
    // A sweep rounds differently the other way round, so the boxes' places, and not their ids, say which goes first.
    sides.sort_by_key(|(id, placed)| {
        ([placed.from, placed.to].map(|pose| pose.to_cols_array().map(f32::to_bits)), boxes.order(*id))
    });
    let [(id, own), (rival_id, rival)] = sides;
    if !own.envelope().meets(&rival.envelope()) {
        return None;
    }
    let [own_spare, rival_spare] = &mut sweeps.paths;
    let (own_path, rival_path) = (own.path(own_spare), rival.path(rival_spare));
    let shared = boxes
        .live_spans(id)
        .flat_map(|a| boxes.live_spans(rival_id).map(move |b| [a[0].max(b[0]), a[1].min(b[1])]));
    for span in shared.filter(|[start, end]| start <= end) {
        let Some(touch) =
            sweeps.sweeper.first_touch_along((own.shape, own_path), (rival.shape, rival_path), span)
        else {
            continue;
        };
        let velocity = own.velocity_at(own_path, touch.fraction, touch.point, delta);
        let rival_velocity = rival.velocity_at(rival_path, touch.fraction, touch.point, delta);
        let theirs = Touch { normal: -touch.normal, direction: -touch.direction, ..touch };
        let mut sides = [
            (id, Impact::new(&touch, velocity, rival_velocity)),
            (rival_id, Impact::new(&theirs, rival_velocity, velocity)),
        ];
        sides.sort_by_key(|(id, _)| boxes.order(*id));
        let [first, second] = sides.map(|(id, _)| boxes.order(id));
        queue.push(touch.fraction, Tie { first, gap: 0.0, second }, Item::Clash(sides));
    }
    Some(())
}
