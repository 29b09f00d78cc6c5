//! The hurtboxes that ride each skeleton, listed together so that a step looks the skeleton up once.

use std::rc::Rc;

use hitcone_core::glam::Affine3A;
use hitcone_core::volumes::HurtboxId;
use rustc_hash::FxHashMap;
use slotmap::{DefaultKey, SecondaryMap, SlotMap};

use super::skeleton_poses::SkeletonPoses;

pub struct Member {
    pub id: HurtboxId,
    pub bone: i32,
    pub offset: Affine3A,
    pub enabled: bool,
}

pub struct Rig {
    pub poses: Rc<SkeletonPoses>,
    pub members: Vec<Member>,
}

#[derive(Default)]
pub struct Rigs {
    rigs: SlotMap<DefaultKey, Rig>,
    /// By the address of the poses.
    keys: FxHashMap<usize, DefaultKey>,
    /// Each member's rig, and its place there.
    slots: SecondaryMap<HurtboxId, (DefaultKey, usize)>,
}

impl Rigs {
    pub fn iter(&self) -> impl Iterator<Item = &Rig> {
        self.rigs.values()
    }

    /// The member must be in no rig.
    pub fn insert(&mut self, poses: &Rc<SkeletonPoses>, member: Member) {
        let add = || self.rigs.insert(Rig { poses: poses.clone(), members: Vec::new() });
        let key = *self.keys.entry(Rc::as_ptr(poses).addr()).or_insert_with(add);
        let members = &mut self.rigs[key].members;
        self.slots.insert(member.id, (key, members.len()));
        members.push(member);
    }

    pub fn set_enabled(&mut self, id: HurtboxId, enabled: bool) {
        if let Some(&(key, place)) = self.slots.get(id) {
            self.rigs[key].members[place].enabled = enabled;
        }
    }

    pub fn remove(&mut self, id: HurtboxId) {
        let Some((key, place)) = self.slots.remove(id) else { return };
        let rig = &mut self.rigs[key];
        rig.members.swap_remove(place);
        if let Some(moved) = rig.members.get(place) {
            self.slots.insert(moved.id, (key, place));
        } else if rig.members.is_empty() {
            self.keys.remove(&Rc::as_ptr(&rig.poses).addr());
            self.rigs.remove(key);
        }
    }
}
