//! The broad phase: a tree of rigs, each a few hurtboxes that keep together.
//!
//! A rig may sleep. It is then known by one anchor and a reach, and its hurtboxes are read only when
//! a hitbox or a query comes within that reach.

use glam::{Affine3A, Vec3A};
use slotmap::{Key, SlotMap};

use super::{HurtboxId, RigId};
use crate::geometry::{Aabb, AabbFilter, Envelope, LANES, Quad, Tree, largest_scale};

pub(super) struct Anchor {
    /// World space, at the last step and at this one.
    pub poses: [Affine3A; 2],
    /// The way of its origin between them.
    ball: Envelope,
    step: u64,
    /// Metres in one unit of the anchor's space.
    scale: f32,
    /// In the anchor's units: how far the rig reaches, and how near something has come in this step.
    reach: f32,
    pub approach: f32,
}

#[derive(Default)]
pub(super) struct Rig {
    pub members: Vec<HurtboxId>,
    /// The box around each member's last step.
    boxes: Vec<Quad>,
    /// The combatant of its hurtboxes, unless they differ.
    pub combatant: Option<u64>,
    pub anchor: Option<Anchor>,
    /// Leads from a pose of this step to where the anchor would have carried it a step before.
    carry: Option<Affine3A>,
}

impl Rig {
    /// Gives the member's slot.
    pub fn insert(&mut self, member: HurtboxId) -> usize {
        self.members.push(member);
        self.boxes.resize(self.members.len().div_ceil(LANES), Quad::EMPTY);
        self.members.len() - 1
    }

    /// Gives the member that has moved into that slot, whose box must be set again.
    pub fn remove(&mut self, slot: usize) -> Option<HurtboxId> {
        self.members.swap_remove(slot);
        self.set_box(self.members.len(), Aabb::EMPTY);
        self.members.get(slot).copied()
    }

    #[inline]
    pub fn set_box(&mut self, slot: usize, bounds: Aabb) {
        self.boxes[slot / LANES].set(slot, bounds);
    }

    fn bounds(&self) -> Aabb {
        self.boxes.iter().fold(Aabb::EMPTY, |all, quad| all.with(quad.bounds()))
    }

    #[inline]
    pub fn for_each_match(&self, filter: &impl AabbFilter, mut found: impl FnMut(HurtboxId)) {
        for (first, quad) in (0..).step_by(LANES).zip(&self.boxes) {
            filter.for_each_match(quad, |lane| found(self.members[first + lane]));
        }
    }

    pub fn carry(&mut self, step: u64) -> Option<&Affine3A> {
        let [before, now] = &self.anchor.as_ref().filter(|anchor| anchor.step == step)?.poses;
        Some(self.carry.get_or_insert_with(|| *before * now.inverse()))
    }

    /// Notes how near something comes. Says whether that is within reach, and whether it is the first.
    #[inline]
    pub fn wake_if_near(&mut self, by: &Envelope) -> (bool, bool) {
        let Some(anchor) = &mut self.anchor else { return (true, false) };
        let approach = by.gap_to_ball(&anchor.ball) / anchor.scale;
        let (is_near, was_asleep) = (approach <= anchor.reach, anchor.approach > anchor.reach);
        anchor.approach = anchor.approach.min(approach);
        (is_near, is_near && was_asleep)
    }

    /// Asks for every hurtbox. Says whether any had not been asked for.
    fn wake_fully(&mut self) -> bool {
        self.anchor
            .as_mut()
            .is_some_and(|anchor| std::mem::replace(&mut anchor.approach, f32::MIN) != f32::MIN)
    }
}

#[derive(Default)]
pub(super) struct BroadPhase {
    pub rigs: SlotMap<RigId, Rig>,
    tree: Tree,
    /// The rig of each leaf.
    ids: Vec<RigId>,
    /// Whether some leaf is still the ball around an anchor.
    has_balls: bool,
    /// How many rigs queries have come by since the step, until every rig has been asked for.
    visits: Option<usize>,
}

fn leaf_of(rig: RigId) -> usize {
    rig.data().as_ffi() as u32 as usize
}

impl BroadPhase {
    pub fn add(&mut self) -> RigId {
        let rig = self.rigs.insert(Rig::default());
        self.ids.resize(self.ids.len().max(leaf_of(rig) + 1), rig);
        self.ids[leaf_of(rig)] = rig;
        rig
    }

    pub fn remove(&mut self, rig: RigId) {
        if self.rigs.remove(rig).is_some() {
            self.tree.set(leaf_of(rig), Aabb::EMPTY);
        }
    }

    /// Widens a rig's box, for a hurtbox that is placed or changed between two steps.
    pub fn include(&mut self, rig: RigId, bounds: Aabb) {
        self.tree.set(leaf_of(rig), self.tree.get(leaf_of(rig)).with(bounds));
    }

    #[inline]
    pub fn sleep(&mut self, id: RigId, pose: &Affine3A, reach: f32, step: u64, teleport_distance: f32) {
        let Some(rig) = self.rigs.get_mut(id) else { return };
        let before =
            rig.anchor.as_ref().filter(|anchor| anchor.step + 1 == step).map(|anchor| anchor.poses[1]);
        let before =
            before.filter(|before| before.translation.distance(pose.translation) <= teleport_distance);
        let poses = [before.unwrap_or(*pose), *pose];
        let (ball, scale) =
            (Envelope::swept([Vec3A::ZERO; 2], 0.0, &poses[0], pose), largest_scale(&pose.matrix3));
        (rig.anchor, rig.carry) =
            (Some(Anchor { poses, ball, step, scale, reach, approach: f32::MAX }), None);
        // A turning anchor carries the rig round its origin, and so no farther.
        self.tree.set(leaf_of(id), ball.grown(reach * scale).aabb());
    }

    /// Fits each rig that has no anchor in `step` around its hurtboxes.
    pub fn bound_waking_rigs(&mut self, step: u64) {
        self.has_balls = false;
        for (id, rig) in &mut self.rigs {
            if rig.anchor.as_ref().is_none_or(|anchor| anchor.step != step) {
                rig.anchor = None;
                self.tree.set(leaf_of(id), rig.bounds());
            }
            self.has_balls |= rig.anchor.is_some();
        }
        self.visits = self.has_balls.then_some(0);
    }

    /// Asks for the rigs that pass the filter. Once queries have cost as much as reading them all, it asks for all.
    pub fn wake_for_query(&mut self, filter: &impl AabbFilter, wanted: &mut Vec<RigId>) {
        const VISITS_WORTH_A_READ: usize = 16;
        let Some(mut visits) = self.visits else { return };
        self.search(filter, |id, rig| {
            visits += 1;
            wanted.extend(rig.wake_fully().then_some(id));
        });
        self.visits = (visits < self.rigs.len() * VISITS_WORTH_A_READ).then_some(visits);
        if self.visits.is_none() {
            wanted.extend(self.rigs.iter_mut().filter_map(|(id, rig)| rig.wake_fully().then_some(id)));
        }
    }

    /// When every rig has been read, their own boxes take the place of the balls.
    pub fn tighten(&mut self) {
        if self.visits.is_none() && std::mem::take(&mut self.has_balls) {
            self.rigs.iter().for_each(|(id, rig)| self.tree.set(leaf_of(id), rig.bounds()));
        }
    }

    #[inline]
    pub fn search(&mut self, filter: &impl AabbFilter, mut found: impl FnMut(RigId, &mut Rig)) {
        self.tree.refit();
        self.tree.search(filter, |leaf| found(self.ids[leaf], &mut self.rigs[self.ids[leaf]]));
    }
}
