//! The broad phase: a tree of rigs, each a few hurtboxes that keep together.
//!
//! A rig may doze. It is then known by one anchor and a reach, and its hurtboxes are read only when
//! a hitbox or a query comes within that reach.

use glam::{Affine3A, Vec3A};
use parry3d::partitioning::{Bvh, BvhWorkspace};
use slotmap::{Key, SlotMap};

use super::bounds::{Bounds, Envelope};
use super::{HurtboxId, RigId};

/// Metres by which a leaf is larger than its rig, so that small moves leave the tree alone.
const LEAF_MARGIN: f32 = 0.1;

pub(super) struct Anchor {
    /// World space, at the last step and at this one.
    pub poses: [Affine3A; 2],
    pub step: u64,
    /// Whether its hurtboxes have yet to be asked for in this step.
    pub dozing: bool,
}

#[derive(Default)]
pub(super) struct Rig {
    pub members: Vec<HurtboxId>,
    /// The combatant of its hurtboxes, unless they differ.
    pub combatant: Option<u64>,
    pub anchor: Option<Anchor>,
    /// Leads from a pose of this step to where the anchor would have carried it a step before.
    pub carry: Option<Affine3A>,
}

#[derive(Default)]
pub(super) struct BroadPhase {
    pub rigs: SlotMap<RigId, Rig>,
    tree: Tree,
}

#[derive(Default)]
struct Tree {
    bvh: Bvh,
    workspace: BvhWorkspace,
    /// The rig of each leaf, and the box that the tree holds for it.
    leaves: Vec<(RigId, Bounds)>,
    changed: bool,
}

fn leaf_of(rig: RigId) -> usize {
    rig.data().as_ffi() as u32 as usize
}

impl Tree {
    #[inline]
    fn set_bounds(&mut self, rig: RigId, bounds: Bounds) {
        let held = &mut self.leaves[leaf_of(rig)].1;
        if bounds == Bounds::EMPTY {
            if std::mem::replace(held, bounds) != bounds {
                self.bvh.remove(leaf_of(rig) as u32);
                self.changed = true;
            }
            return;
        }
        let grown = |margin: f32| Bounds { low: bounds.low - margin, high: bounds.high + margin };
        let loosest = grown(4.0 * LEAF_MARGIN);
        if held.with(bounds) != *held || loosest.with(*held) != loosest {
            *held = grown(LEAF_MARGIN);
            self.bvh.insert_or_update_partially(held.to_aabb(), leaf_of(rig) as u32, 0.0);
            self.changed = true;
        }
    }
}

impl BroadPhase {
    pub fn add(&mut self) -> RigId {
        let rig = self.rigs.insert(Rig::default());
        self.tree.leaves.resize(self.tree.leaves.len().max(leaf_of(rig) + 1), (rig, Bounds::EMPTY));
        self.tree.leaves[leaf_of(rig)] = (rig, Bounds::EMPTY);
        rig
    }

    pub fn remove(&mut self, rig: RigId) {
        if self.rigs.remove(rig).is_some() {
            self.tree.set_bounds(rig, Bounds::EMPTY);
        }
    }

    /// Widens a rig's box, for a hurtbox that is placed between two steps.
    pub fn include(&mut self, rig: RigId, bounds: Bounds) {
        self.tree.set_bounds(rig, self.tree.leaves[leaf_of(rig)].1.with(bounds));
    }

    pub fn doze(&mut self, id: RigId, pose: &Affine3A, reach: f32, step: u64, teleport_distance: f32) {
        let Some(rig) = self.rigs.get_mut(id) else { return };
        let before =
            rig.anchor.as_ref().filter(|anchor| anchor.step + 1 == step).map(|anchor| anchor.poses[1]);
        let before =
            before.filter(|before| before.translation.distance(pose.translation) <= teleport_distance);
        let poses = [before.unwrap_or(*pose), *pose];
        rig.anchor = Some(Anchor { poses, step, dozing: true });
        self.tree.set_bounds(id, Envelope::swept([Vec3A::ZERO; 2], reach, &poses[0], pose).cuboid());
    }

    pub fn is_dozing(&self, id: RigId) -> bool {
        self.rigs[id].anchor.as_ref().is_some_and(|anchor| anchor.dozing)
    }

    /// Whether the rig was dozing. It is then the caller's to read.
    #[inline]
    pub fn wake(&mut self, id: RigId) -> bool {
        let rig = &mut self.rigs[id];
        let Some(anchor) = rig.anchor.as_mut().filter(|anchor| anchor.dozing) else { return false };
        anchor.dozing = false;
        rig.carry = Some(anchor.poses[0] * anchor.poses[1].inverse());
        true
    }

    /// Fits each rig that has no anchor in `step` around its hurtboxes.
    pub fn bound_waking_rigs(&mut self, step: u64, bounds_of: impl Fn(HurtboxId) -> Bounds) {
        for (id, rig) in &mut self.rigs {
            if rig.anchor.as_ref().is_none_or(|anchor| anchor.step != step) {
                (rig.anchor, rig.carry) = (None, None);
                self.tree.set_bounds(
                    id,
                    rig.members.iter().fold(Bounds::EMPTY, |all, member| all.with(bounds_of(*member))),
                );
            }
        }
    }

    pub fn settle(&mut self) {
        if std::mem::take(&mut self.tree.changed) {
            self.tree.bvh.refit(&mut self.tree.workspace);
            self.tree.bvh.optimize_incremental(&mut self.tree.workspace);
        }
    }

    #[inline]
    pub fn near(&self, bounds: &Bounds, mut found: impl FnMut(RigId)) {
        self.tree
            .bvh
            .intersect_aabb(&bounds.to_aabb())
            .for_each(|leaf| found(self.tree.leaves[leaf as usize].0));
    }

    pub fn along(&self, way: &Envelope) -> impl Iterator<Item = RigId> {
        let crosses = way.crossing();
        let leaves = self
            .tree
            .bvh
            .leaves(move |node| crosses(&Bounds { low: node.mins().into(), high: node.maxs().into() }));
        leaves.map(|leaf| self.tree.leaves[leaf as usize].0)
    }
}
