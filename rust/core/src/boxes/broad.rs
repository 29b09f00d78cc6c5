//! The broad phase: a tree of rigs, each a few hurtboxes of one combatant that keep together.

use rustc_hash::FxHashMap;
use slotmap::{Key, SlotMap};
use smallvec::SmallVec;

use crate::combatants::CombatantId;
use crate::geometry::{Aabb, AabbFilter, LANES, Quad, Tree};
use crate::ids::BoxId;

slotmap::new_key_type! {
    pub(crate) struct RigId;
}

/// A hurtbox's place among the members of its rig.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub rig: RigId,
    index: u32,
}

/// What a rig's members have in common, and what makes a blow pass them all by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Allegiance {
    pub combatant: CombatantId,
    /// 0 takes the combatant's.
    pub team: i64,
    pub layer: u32,
}

#[derive(Clone)]
pub(crate) struct Rig {
    pub allegiance: Allegiance,
    /// The caller's number for it. A rig with none has one member.
    number: Option<u64>,
    members: SmallVec<[BoxId; 2]>,
    /// The box around each member's last step.
    boxes: SmallVec<[Quad; 1]>,
}

impl Rig {
    #[inline]
    fn set_box(&mut self, index: usize, bounds: Aabb) {
        self.boxes[index / LANES].set(index, bounds);
    }

    #[inline]
    pub fn for_each_match(&self, filter: &impl AabbFilter, mut found: impl FnMut(BoxId)) {
        for (first, quad) in (0..).step_by(LANES).zip(&self.boxes) {
            filter.for_each_match(quad, |lane| found(self.members[first + lane]));
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct BroadPhase {
    rigs: SlotMap<RigId, Rig>,
    numbered: FxHashMap<(Allegiance, u64), RigId>,
    tree: Tree,
    /// The rig of each of the tree's leaves.
    leaves: Vec<RigId>,
}

/// A key's low half is its index in the slot map.
#[inline]
pub(crate) fn leaf_of(id: impl Key) -> usize {
    id.data().as_ffi() as u32 as usize
}

impl BroadPhase {
    pub fn insert(&mut self, member: BoxId, allegiance: Allegiance, number: Option<u64>) -> Slot {
        let known = number.and_then(|number| self.numbered.get(&(allegiance, number)).copied());
        let id = known.unwrap_or_else(|| self.add_rig(allegiance, number));
        let rig = &mut self.rigs[id];
        rig.members.push(member);
        rig.boxes.resize(rig.members.len().div_ceil(LANES), Quad::EMPTY);
        Slot { rig: id, index: rig.members.len() as u32 - 1 }
    }

    pub fn is_in(&self, slot: Slot, allegiance: Allegiance, number: Option<u64>) -> bool {
        let rig = &self.rigs[slot.rig];
        rig.allegiance == allegiance && rig.number == number
    }

    fn add_rig(&mut self, allegiance: Allegiance, number: Option<u64>) -> RigId {
        let id =
            self.rigs.insert(Rig { allegiance, number, members: SmallVec::new(), boxes: SmallVec::new() });
        self.numbered.extend(number.map(|number| ((allegiance, number), id)));
        self.leaves.resize(self.leaves.len().max(leaf_of(id) + 1), id);
        self.leaves[leaf_of(id)] = id;
        id
    }

    /// Gives the member that has moved into that slot, whose box must be set again.
    pub fn remove(&mut self, slot: Slot) -> Option<BoxId> {
        let (id, index) = (slot.rig, slot.index as usize);
        let rig = &mut self.rigs[id];
        rig.members.swap_remove(index);
        rig.set_box(rig.members.len(), Aabb::EMPTY);
        if !rig.members.is_empty() {
            return rig.members.get(index).copied();
        }
        if let Some(number) = rig.number {
            self.numbered.remove(&(rig.allegiance, number));
        }
        self.rigs.remove(id);
        self.tree.set(leaf_of(id), Aabb::EMPTY);
        None
    }

    /// In a step: the tree learns of it at [`Self::fit_rigs`].
    #[inline]
    pub fn set_box(&mut self, slot: Slot, bounds: Aabb) {
        self.rigs[slot.rig].set_box(slot.index as usize, bounds);
    }

    /// Between two steps: also widens the rig's own box.
    pub fn include(&mut self, slot: Slot, bounds: Aabb) {
        self.set_box(slot, bounds);
        let leaf = leaf_of(slot.rig);
        self.tree.set(leaf, self.tree.get(leaf).with(bounds));
    }

    /// Fits each rig's box around its members'.
    pub fn fit_rigs(&mut self) {
        for (id, rig) in &self.rigs {
            self.tree.set(leaf_of(id), rig.boxes.iter().fold(Quad::EMPTY, Quad::with).bounds());
        }
    }

    /// Until this is called, a search sees the rigs where they were.
    pub fn refit(&mut self) {
        self.tree.refit();
    }

    /// Around every hurtbox, as of the last refit.
    pub fn bounds(&self) -> Aabb {
        self.tree.bounds()
    }

    pub fn rig_bounds(&self) -> impl Iterator<Item = Aabb> {
        self.tree.leaves()
    }

    /// Adds the hurtboxes whose boxes pass the filter, of the rigs that are `wanted`.
    #[inline]
    pub fn collect(
        &self,
        filter: &impl AabbFilter,
        wanted: impl Fn(Allegiance) -> bool,
        found: &mut Vec<BoxId>,
    ) {
        self.search(filter, |rig| {
            if wanted(rig.allegiance) {
                rig.for_each_match(filter, |member| found.push(member));
            }
        });
    }

    #[inline]
    pub fn search(&self, filter: &impl AabbFilter, mut found: impl FnMut(&Rig)) {
        self.tree.search(filter, |leaf| found(&self.rigs[self.leaves[leaf]]));
    }
}
