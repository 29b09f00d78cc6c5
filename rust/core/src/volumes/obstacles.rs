//! What a hitbox meets other than a hurtbox: walls, and the rival hitboxes that it clashes with.
//!
//! One obstacle can keep a box from the next. A blade that a wall has stopped clashes with nothing, and
//! its rival swings on. So all that each box would meet is found first, and then gone through in time order.

use glam::{Affine3A, Vec3};

use super::carriers::Carriers;
use super::fighters::Fighters;
use super::hitbox::{Hitbox, Obstacle};
use super::settings::HitboxId;
use super::store::Volumes;
use super::wall_map::Capsule;
use crate::combatants::Combatants;
use crate::geometry::{Path, Shape, Touch};

/// A span in which a hitbox may meet a wall.
pub struct WallProbe<'a> {
    pub hitbox: HitboxId,
    pub shape: &'a Shape,
    pub path: &'a Path,
    pub span: [f32; 2],
    /// For a hitbox that is held out: a line from its carrier to it, at the span's start. It meets a wall
    /// across that too, since it got behind that wall before it was live.
    pub arm: Option<[Vec3; 2]>,
    /// False if it glances off walls, so that those after the first count too.
    pub stops: bool,
    pub carriers: &'a Carriers,
    pub fighters: &'a Fighters,
}

/// A hitbox has met an obstacle. A clash gives two of these, one after the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub hitbox: HitboxId,
    pub obstacle: Obstacle,
    pub touch: Touch,
    /// Metres a second.
    pub speed: f32,
}

impl Block {
    /// The same clash, as the rival has it.
    fn for_rival(&self) -> Option<Self> {
        let Obstacle::Rival(rival) = self.obstacle else { return None };
        let touch = Touch { normal: -self.touch.normal, direction: -self.touch.direction, ..self.touch };
        Some(Self { hitbox: rival, obstacle: Obstacle::Rival(self.hitbox), touch, ..*self })
    }
}

impl Volumes {
    /// A capsule around the way of each live hitbox that meets walls, and around its arm.
    pub fn wall_seekers(&self) -> Vec<(HitboxId, Capsule)> {
        let mut seekers = Vec::new();
        for (id, hitbox) in self.hitboxes.iter().filter(|(_, hitbox)| hitbox.rules.meets_walls) {
            let Some(shape) = hitbox.live_shape_in(self.step) else { continue };
            let corridor = hitbox.corridor(shape, &self.carriers, &mut Path::default());
            let envelope = corridor.unwrap_or(hitbox.volume.envelope);
            let mut capsule = Capsule { ends: envelope.ends().map(Vec3::from), radius: envelope.radius() };
            if hitbox.rules.is_held_out {
                let mut spare = Path::default();
                let path = hitbox.path(shape, &self.carriers, &mut spare);
                for [start, _] in hitbox.spans() {
                    if let Some([shoulder, _]) =
                        arm_of(hitbox, shape, &path.pose_at(start), &self.carriers, start)
                    {
                        capsule.radius = capsule
                            .radius
                            .max(shoulder.distance(capsule.ends[0]).min(shoulder.distance(capsule.ends[1])));
                    }
                }
            }
            seekers.push((id, capsule));
        }
        seekers
    }

    /// `walls_of` gives the caller's number for each wall in a span, and the touch, earliest first.
    pub(crate) fn meet_obstacles(
        &mut self,
        delta: f64,
        combatants: &Combatants,
        walls_of: impl FnMut(&WallProbe) -> Vec<(u64, Touch)>,
    ) -> Vec<Block> {
        let mut found = self.find_walls(delta, walls_of);
        self.find_clashes(delta, combatants, &mut found);
        let order = |id: HitboxId| self.hitboxes[id].volume.state.order;
        let rival_order = |block: &Block| block.for_rival().map(|theirs| order(theirs.hitbox));
        // Fractions are never negative, so their bits sort as they do.
        found.sort_by_key(|block| (block.touch.fraction.to_bits(), order(block.hitbox), rival_order(block)));
        let mut blocks = Vec::new();
        for block in found {
            let sides = [Some(block), block.for_rival()].into_iter().flatten();
            let are_all_moving =
                sides.clone().all(|side| self.hitboxes[side.hitbox].gets_to(side.touch.fraction));
            if are_all_moving && sides.clone().any(|side| self.is_new_in_its_swing(&side)) {
                for side in sides {
                    let swing = self.swing_of_block(&side);
                    self.hitboxes[side.hitbox].meet(side.obstacle, side.touch.fraction, swing);
                    blocks.push(side);
                }
            }
        }
        blocks
    }

    fn swing_of_block(&self, block: &Block) -> u64 {
        self.ledger.swing_at(block.hitbox, &self.hitboxes[block.hitbox], block.touch.fraction).joined
    }

    fn is_new_in_its_swing(&self, block: &Block) -> bool {
        !self.hitboxes[block.hitbox].has_met(block.obstacle, self.swing_of_block(block))
    }

    fn find_walls(
        &mut self,
        delta: f64,
        mut walls_of: impl FnMut(&WallProbe) -> Vec<(u64, Touch)>,
    ) -> Vec<Block> {
        let (mut blocks, carriers, fighters) = (Vec::new(), &self.carriers, &self.fighters);
        for (id, hitbox) in self.hitboxes.iter().filter(|(_, hitbox)| hitbox.rules.meets_walls) {
            let Some(shape) = hitbox.live_shape_in(self.step) else { continue };
            let (path, stops) =
                (hitbox.path(shape, carriers, &mut self.spare_paths[0]), hitbox.rules.stops_at_walls);
            for span in hitbox.spans() {
                let arm = arm_of(hitbox, shape, &path.pose_at(span[0]), carriers, span[0]);
                let walls =
                    walls_of(&WallProbe { hitbox: id, shape, path, span, arm, stops, carriers, fighters });
                for (wall, touch) in walls.into_iter().take(if stops { 1 } else { usize::MAX }) {
                    let speed = hitbox.speed_at(&touch, None, carriers, delta);
                    blocks.push(Block { hitbox: id, obstacle: Obstacle::Wall(wall), touch, speed });
                }
            }
        }
        blocks
    }

    /// What has stopped the hitbox for the rest of its swing, if anything has.
    pub fn stopped_by(&self, id: HitboxId) -> Option<Obstacle> {
        self.hitboxes.get(id)?.state.stopped_by
    }
}

/// It starts on the carrier's upright axis, at the shape's own height, so that the floor is never in its way.
fn arm_of(
    hitbox: &Hitbox,
    shape: &Shape,
    pose: &Affine3A,
    carriers: &Carriers,
    fraction: f32,
) -> Option<[Vec3; 2]> {
    if !hitbox.rules.is_held_out {
        return None;
    }
    let holder = carriers.pose_at(hitbox.volume.carrier?, fraction)?;
    let middle = pose.transform_point3(shape.spine[0].midpoint(shape.spine[1]));
    let (foot, up) = (Vec3::from(holder.translation), Vec3::from(holder.matrix3.y_axis));
    Some([foot + (middle - foot).project_onto(up), middle])
}
