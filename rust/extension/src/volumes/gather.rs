//! Reads poses from the engine into the simulation, and finds the mixer of each window. No script runs here.

use std::hint::black_box;
use std::rc::Rc;

use godot::classes::Node3D;
use hitcone_core::geometry::PoseError;
use hitcone_core::glam::Affine3A;
use hitcone_core::volumes::{HitboxId, VolumeId, Volumes};

use super::identity::BoxIdentity;
use super::mount::Mount;
use super::registry::{Entry, Registry, SharedRegistry};
use crate::scene::convert::to_affine;
use crate::scene::{Handle, Live, World};

/// Errors to report once the registry is free again.
pub type Faults = Vec<(Rc<BoxIdentity>, String)>;

fn bad_pose(entry: &Entry) -> (Rc<BoxIdentity>, String) {
    (entry.identity.clone(), PoseError.to_string())
}

fn pose_in_tree(node: &Handle<Node3D>) -> Option<Affine3A> {
    Some(to_affine(node.live().filter(Live::is_inside_tree)?.get_global_transform()))
}

impl Registry {
    /// Has the next step sweep the hitbox from where it is now. A bad pose is that step's to report.
    pub fn sweep_from_here(&self, volumes: &mut Volumes, id: HitboxId) {
        let Some(entry) = self.entry(VolumeId::Hit(id)) else { return };
        if let Some(pose) = entry.mount_to_read(false).and_then(Mount::pose) {
            let carrier_pose = entry.ride.as_ref().and_then(|ride| pose_in_tree(&ride.carrier));
            _ = volumes.sweep_from(id, &pose, carrier_pose.as_ref());
        }
    }

    pub fn follow_clips(&self, volumes: &mut Volumes, world: &World) {
        volumes.follow_clips(|id, pose, leg, keys| {
            let hitbox = self.hitboxes.get(id)?;
            let (ride, mount) = (hitbox.entry.ride.as_ref()?, hitbox.entry.mount.as_ref()?);
            ride.clip_keys(world, mount, hitbox.link.as_ref()?.mixer(), pose, leg, keys)
        });
    }

    /// In world space, now. None if the box is disabled.
    pub fn pose_of(&self, id: VolumeId) -> Option<Affine3A> {
        self.entry(id)?.mount_to_read(false)?.pose()
    }

    /// Joins each window to the mixer that plays it now.
    pub fn relink_windows(&mut self, world: &Rc<World>, faults: &mut Faults) {
        for (id, hitbox) in &mut self.hitboxes {
            let Some(link) = &mut hitbox.link else { continue };
            let before = link.mixer();
            if let Some(problem) = link.refresh(world) {
                faults.push((hitbox.entry.identity.clone(), problem));
            }
            if link.mixer() != before {
                hitbox.configure(id, world);
            }
        }
    }

    /// The debug view shows disabled boxes too.
    pub fn read_poses(&self, volumes: &mut Volumes, disabled_too: bool, faults: &mut Faults) {
        for (id, node) in self.carriers.iter() {
            if let Some(pose) = pose_in_tree(node) {
                volumes.set_carrier_pose(id, &pose);
            }
        }
        let hitboxes = self.hitboxes.iter().map(|(id, hitbox)| (VolumeId::Hit(id), &hitbox.entry));
        let boneless = self.boneless.keys().map(|id| (VolumeId::Hurt(id), &self.hurtboxes[id]));
        for (id, entry) in hitboxes.chain(boneless) {
            if let Some(pose) = entry.mount_to_read(disabled_too).and_then(Mount::pose)
                && volumes.set_pose(id, &pose).is_err()
                && entry.enabled
            {
                faults.push(bad_pose(entry));
            }
        }
        for rig in self.rigs.iter() {
            let Some((skeleton, place)) = rig.poses.placed() else { continue };
            for member in rig.members.iter().filter(|member| member.enabled || disabled_too) {
                let pose = place * rig.poses.bone_of(&skeleton, member.bone) * member.offset;
                if volumes.set_pose(VolumeId::Hurt(member.id), &pose).is_err() && member.enabled {
                    faults.push(bad_pose(&self.hurtboxes[member.id]));
                }
            }
        }
    }
}

/// Makes a step's reads of bones, and does nothing with them.
pub fn read_poses_only(world: &World) {
    let registry = world.store::<SharedRegistry>();
    let registry = registry.borrow();
    for (_, node) in registry.carriers.iter() {
        black_box(pose_in_tree(node));
    }
    for rig in registry.rigs.iter() {
        let Some((skeleton, _)) = black_box(rig.poses.placed()) else { continue };
        for member in &rig.members {
            black_box(rig.poses.bone_of(&skeleton, member.bone));
        }
    }
    for hitbox in registry.hitboxes.values() {
        if let Some(Mount::Bone { poses, bone, .. }) = hitbox.entry.mount_to_read(false)
            && let Some(skeleton) = poses.live()
        {
            black_box(poses.bone_of(&skeleton, *bone));
        }
    }
}
