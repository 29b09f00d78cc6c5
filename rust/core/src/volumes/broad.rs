//! The broad phase: a tree of rigs, each a few hurtboxes that keep together.
//!
//! A rig may doze. It is then known by one anchor and a reach, and its hurtboxes are read only when
//! a hitbox or a query comes within that reach.

use glam::{Affine3A, Vec3A};
use slotmap::{Key, SlotMap};

use super::bounds::{Bounds, Envelope};
use super::quad::{LANES, Quad, Sieve};
use super::tree::Tree;
use super::{HurtboxId, RigId};

pub(super) struct Anchor {
    /// World space, at the last step and at this one.
    pub poses: [Affine3A; 2],
    /// All that the rig can have passed through between them.
    ball: Envelope,
    step: u64,
    /// Whether its hurtboxes have yet to be asked for in this step.
    dozing: bool,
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
    /// Gives the member's seat.
    pub fn seat(&mut self, member: HurtboxId) -> usize {
        self.members.push(member);
        self.boxes.resize(self.members.len().div_ceil(LANES), Quad::EMPTY);
        self.members.len() - 1
    }

    /// Gives the member that has moved into that seat, whose box must be set again.
    pub fn vacate(&mut self, seat: usize) -> Option<HurtboxId> {
        self.members.swap_remove(seat);
        self.set_box(self.members.len(), Bounds::EMPTY);
        self.members.get(seat).copied()
    }

    #[inline]
    pub fn set_box(&mut self, seat: usize, bounds: Bounds) {
        self.boxes[seat / LANES].set(seat, bounds);
    }

    fn bounds(&self) -> Bounds {
        self.boxes.iter().fold(Bounds::EMPTY, |all, quad| all.with(quad.bounds()))
    }

    #[inline]
    pub fn sift(&self, sieve: &impl Sieve, mut found: impl FnMut(HurtboxId)) {
        for (first, quad) in (0..).step_by(LANES).zip(&self.boxes) {
            sieve.sift(quad, |lane| found(self.members[first + lane]));
        }
    }

    pub fn carry(&mut self, step: u64) -> Option<&Affine3A> {
        let [before, now] = &self.anchor.as_ref().filter(|anchor| anchor.step == step)?.poses;
        Some(self.carry.get_or_insert_with(|| *before * now.inverse()))
    }

    /// Wakes a dozing rig if it is within reach. Says whether it is awake, and whether it has just woken.
    #[inline]
    pub fn rouse(&mut self, by: &Envelope) -> (bool, bool) {
        let Some(anchor) = self.anchor.as_mut().filter(|anchor| anchor.dozing) else { return (true, false) };
        anchor.dozing = !by.meets_ball(&anchor.ball);
        (!anchor.dozing, !anchor.dozing)
    }
}

#[derive(Default)]
pub(super) struct BroadPhase {
    pub rigs: SlotMap<RigId, Rig>,
    tree: Tree,
    /// The rig of each leaf.
    ids: Vec<RigId>,
    /// How many rigs are still dozing, or a few more.
    pub dozers: usize,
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
            self.tree.set(leaf_of(rig), Bounds::EMPTY);
        }
    }

    /// Widens a rig's box, for a hurtbox that is placed between two steps.
    pub fn include(&mut self, rig: RigId, bounds: Bounds) {
        self.tree.set(leaf_of(rig), self.tree.get(leaf_of(rig)).with(bounds));
    }

    #[inline]
    pub fn doze(&mut self, id: RigId, pose: &Affine3A, reach: f32, step: u64, teleport_distance: f32) {
        let Some(rig) = self.rigs.get_mut(id) else { return };
        let before =
            rig.anchor.as_ref().filter(|anchor| anchor.step + 1 == step).map(|anchor| anchor.poses[1]);
        let before =
            before.filter(|before| before.translation.distance(pose.translation) <= teleport_distance);
        let poses = [before.unwrap_or(*pose), *pose];
        let ball = Envelope::swept([Vec3A::ZERO; 2], reach, &poses[0], pose);
        (rig.anchor, rig.carry) = (Some(Anchor { poses, ball, step, dozing: true }), None);
        self.tree.set(leaf_of(id), ball.cuboid());
    }

    /// Fits each rig that has no anchor in `step` around its hurtboxes.
    pub fn bound_waking_rigs(&mut self, step: u64) {
        self.dozers = self.rigs.len();
        for (id, rig) in &mut self.rigs {
            if rig.anchor.as_ref().is_none_or(|anchor| anchor.step != step) {
                (rig.anchor, self.dozers) = (None, self.dozers - 1);
                self.tree.set(leaf_of(id), rig.bounds());
            }
        }
    }

    #[inline]
    pub fn search(&mut self, sieve: &impl Sieve, mut found: impl FnMut(RigId, &mut Rig)) {
        self.tree.refit();
        self.tree.search(sieve, |leaf| found(self.ids[leaf], &mut self.rigs[self.ids[leaf]]));
    }
}
