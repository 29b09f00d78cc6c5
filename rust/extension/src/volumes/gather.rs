//! Reads poses from the engine into the core. No script runs here.
//!
//! In a crowd a skeleton sleeps: one bone is read, and the rest only when something comes near.

use std::hint::black_box;
use std::rc::Rc;

use godot::classes::Skeleton3D;
use hitcone_core::geometry::PoseError;
use hitcone_core::glam::Affine3A;
use hitcone_core::timeline::WindowSpans;
use hitcone_core::volumes::{HurtboxId, Probe, RigId, VolumeId, Volumes};
use slotmap::SecondaryMap;

use super::mount::Mount;
use super::registry::{BoxIdentity, Entry, Registry};
use super::skeleton_poses::SkeletonPoses;

/// How much longer than when they were measured a rig's limbs may become and still be found.
const STRETCH_ALLOWANCE: f32 = 1.25;
/// Steps between measurements of a rig's limbs.
const MEASURE_EVERY: u64 = 128;

/// Errors to report once the registry is free again.
pub type Faults = Vec<(Rc<BoxIdentity>, String)>;

struct Member {
    id: HurtboxId,
    bone: i32,
    offset: Affine3A,
    enabled: bool,
    /// How far it reaches from the rig's anchor, in the anchor's own units.
    reach: f32,
}

pub struct Rig {
    pub poses: Rc<SkeletonPoses>,
    /// Empty until first needed.
    members: Vec<Member>,
    /// The lowest bone above all the members, and how far from it they reach in its own units.
    anchor: Option<(i32, f32)>,
    /// The skeleton's place in the world at the last step.
    place: Option<Affine3A>,
    /// Whether the members have changed since they were measured.
    is_unmeasured: bool,
}

impl Rig {
    pub fn new(poses: Rc<SkeletonPoses>) -> Self {
        Self { poses, members: Vec::new(), anchor: None, place: None, is_unmeasured: true }
    }

    /// A member has come, gone or changed. The anchor stays, as the last step saw it.
    pub fn forget_members(&mut self) {
        self.members.clear();
        self.is_unmeasured = true;
    }

    fn list_members(&mut self, ids: &[HurtboxId], entries: &SecondaryMap<HurtboxId, Entry>) {
        if !self.members.is_empty() {
            return;
        }
        self.members.extend(ids.iter().filter_map(|&id| match entries[id].mount(true)? {
            Mount::Bone { bone, offset, .. } => Some(Member {
                id,
                bone: *bone,
                offset: *offset,
                enabled: entries[id].enabled,
                reach: f32::MAX,
            }),
            Mount::Node(_) => None,
        }));
    }

    /// However its joints turn, a box lies no farther from the anchor than the bones between are long.
    fn measure(&mut self, entries: &SecondaryMap<HurtboxId, Entry>) -> Option<(i32, f32)> {
        let skeleton: &Skeleton3D = self.poses.skeleton()?;
        let chain = |bone: i32| {
            std::iter::successors(Some(bone), |bone| {
                Some(skeleton.get_bone_parent(*bone)).filter(|parent| *parent >= 0)
            })
            .collect::<Vec<_>>()
        };
        let chains: Vec<_> = self.members.iter().map(|member| chain(member.bone)).collect();
        let anchor = *chains.first()?.iter().find(|bone| chains.iter().all(|chain| chain.contains(bone)))?;
        let to_anchor = self.poses.bone(anchor)?.inverse();
        let mut reach = 0f32;
        for (member, chain) in self.members.iter_mut().zip(chains) {
            let pose = to_anchor * self.poses.bone(member.bone)? * member.offset;
            let (mut length, mut last) =
                (entries[member.id].placed.as_ref()?.1.reach_at(&pose), pose.translation);
            for bone in chain.into_iter().take_while(|bone| *bone != anchor) {
                let joint = to_anchor.transform_point3a(self.poses.bone(bone)?.translation);
                length += joint.distance(std::mem::replace(&mut last, joint));
            }
            member.reach = Some(length + last.length()).filter(|length| *length < 1e6)? * STRETCH_ALLOWANCE;
            reach = reach.max(member.reach);
        }
        Some((anchor, reach))
    }

    /// Leads from the bone that was the anchor to the one that is, if they differ.
    fn shift_from(&self, before: Option<i32>) -> Option<Affine3A> {
        let (before, now) = before.zip(self.anchor).filter(|(before, now)| *before != now.0)?;
        Some(self.poses.bone(before)?.inverse() * self.poses.bone(now.0)?)
    }

    /// Gives the core the pose of each member that is `wanted`, with the skeleton at `place`.
    #[inline]
    fn read(
        &self,
        place: &Affine3A,
        wanted: impl Fn(&Member) -> bool,
        core: &mut Volumes<Rc<BoxIdentity>>,
        mut refused: impl FnMut(HurtboxId),
    ) {
        let Some(skeleton) = self.poses.live() else { return };
        for member in &self.members {
            if !wanted(member) || core.has_pose(member.id) {
                continue;
            }
            let pose = *place * self.poses.bone_of(&skeleton, member.bone) * member.offset;
            if core.set_pose(VolumeId::Hurt(member.id), &pose).is_err() && member.enabled {
                refused(member.id);
            }
        }
    }
}

pub struct ReadOptions {
    pub step: u64,
    pub lets_rigs_sleep: bool,
    /// The debug view shows disabled boxes too.
    pub disabled_too: bool,
}

fn bad_pose(entry: &Entry) -> (Rc<BoxIdentity>, String) {
    (entry.label.clone(), PoseError.to_string())
}

impl Registry {
    pub fn read_hitboxes(&mut self, options: &ReadOptions, faults: &mut Faults) {
        let mut window = WindowSpans::default();
        for (id, hitbox) in &mut self.hitboxes {
            if let Some(feed) = &mut hitbox.feed {
                faults.extend(feed.collect(&mut window).map(|problem| (hitbox.entry.label.clone(), problem)));
                self.core.set_window(id, &window);
            }
            if let Some(pose) = hitbox.entry.mount(options.disabled_too).and_then(Mount::pose)
                && self.core.set_pose(VolumeId::Hit(id), &pose).is_err()
                && hitbox.entry.enabled
            {
                faults.push(bad_pose(&hitbox.entry));
            }
        }
    }

    pub fn read_hurtboxes(&mut self, options: &ReadOptions, faults: &mut Faults) {
        for (id, entry) in self.boneless.keys().map(|id| (id, &self.hurtboxes[id])) {
            if let Some(pose) = entry.mount(options.disabled_too).and_then(Mount::pose)
                && self.core.set_pose(VolumeId::Hurt(id), &pose).is_err()
                && entry.enabled
            {
                faults.push(bad_pose(entry));
            }
        }
        for (turn, (id, rig)) in (options.step..).zip(&mut self.rigs) {
            rig.place = rig.poses.place();
            let Some(place) = rig.place else { continue };
            rig.list_members(self.core.rig_members(id), &self.hurtboxes);
            // A modifier may put a bone anywhere, and its poses have been paid for already.
            let may_sleep = options.lets_rigs_sleep && !rig.poses.has_modifiers();
            if may_sleep && (std::mem::take(&mut rig.is_unmeasured) || turn % MEASURE_EVERY == 0) {
                let before = rig.anchor.map(|(bone, _)| bone);
                rig.anchor = rig.measure(&self.hurtboxes);
                rig.shift_from(before).inspect(|shift| self.core.shift_anchor(id, shift));
            }
            // A rig that stops sleeping has its anchor once more, which its boxes are swept by.
            let anchored = rig.anchor.and_then(|(bone, reach)| {
                self.core.set_anchor(id, &(place * rig.poses.bone(bone)?), reach).ok()
            });
            if !may_sleep {
                (rig.anchor, rig.is_unmeasured) = (None, true);
            } else if anchored.is_some() {
                continue;
            }
            rig.read(
                &place,
                |member| member.enabled || options.disabled_too,
                &mut self.core,
                |member| faults.push(bad_pose(&self.hurtboxes[member])),
            );
        }
    }

    /// Reads rigs that slept through the last step. If one has moved since, it is put back by its anchor.
    pub fn wake(&mut self, rigs: &[RigId], moved_since: bool, faults: &mut Faults) {
        for &id in rigs {
            let Some(rig) = self.rigs.get_mut(id) else { continue };
            rig.list_members(self.core.rig_members(id), &self.hurtboxes);
            let then = || Some(self.core.anchor(id)? * rig.poses.bone(rig.anchor?.0)?.inverse());
            if let Some(place) = if moved_since { then().or_else(|| rig.poses.place()) } else { rig.place } {
                let approach = self.core.approach(id);
                rig.read(
                    &place,
                    |member| member.enabled && member.reach >= approach,
                    &mut self.core,
                    |member| faults.push(bad_pose(&self.hurtboxes[member])),
                );
            }
        }
    }

    pub fn read_poses_only(&self) {
        for rig in self.rigs.values() {
            black_box(rig.poses.place());
            let Some(skeleton) = rig.poses.live() else { continue };
            for member in &rig.members {
                black_box(rig.poses.bone_of(&skeleton, member.bone));
            }
        }
        for hitbox in self.hitboxes.values() {
            if let Some(Mount::Bone { poses, bone, .. }) = hitbox.entry.mount(false) {
                black_box(poses.bone(*bone));
            }
        }
    }

    /// Makes sure that the core knows every hurtbox that the probe may meet.
    pub fn prepare_query(&mut self, probe: &Probe) {
        let mut wanted = Vec::new();
        self.core.wake_along(probe, &mut wanted);
        // A bad pose is the next step's to report.
        self.wake(&wanted, true, &mut Faults::new());
        self.introduce_fresh(|id| matches!(id, VolumeId::Hurt(_)), false);
    }

    pub fn introduce_fresh(&mut self, wanted: impl Fn(&VolumeId) -> bool, sweeps: bool) {
        for index in 0..self.fresh.len() {
            let id = Some(self.fresh[index]).filter(&wanted);
            if let Some((id, pose)) = id.and_then(|id| Some((id, self.entry(id)?.mount(false)?.pose()?))) {
                _ = self.core.introduce(id, &pose, sweeps);
            }
        }
    }
}
