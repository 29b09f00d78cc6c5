//! The members that hitboxes and hurtboxes have in common. An extension class cannot extend another,
//! so a macro writes them into both.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use godot::classes::Skeleton3D;
use godot::prelude::*;
use hitcone_core::glam::Affine3A;
use hitcone_core::volumes::VolumeId;
use rustc_hash::FxBuildHasher;

use super::carrier::Ride;
use super::identity::BoxIdentity;
use super::mount::Mount;
use super::registry::SharedRegistry;
use crate::scene::combatant::lineage;
use crate::scene::{Handle, World};

/// A box's place in its world.
pub struct Membership {
    pub world: Rc<World>,
    pub registry: Rc<SharedRegistry>,
    pub identity: Rc<BoxIdentity>,
    pub id: Option<VolumeId>,
    /// Found on entering the tree, and when the property is set.
    pub combatant: Handle,
    /// Kept here too, so that a skeleton's copied poses outlive a change of settings.
    pub mount: Option<Mount>,
    /// None until it is next needed.
    pub ride: Option<Rc<Ride>>,
    pub is_paused: bool,
    /// A hash of the nodes above it.
    lineage: u64,
}

impl Membership {
    pub fn new(node: &Gd<Node3D>, combatant: Option<Gd<Node>>) -> Option<Self> {
        let world = World::entered_by(node)?;
        Some(Self {
            registry: world.store(),
            world,
            identity: Rc::new(BoxIdentity { node: Handle::new(node), details: RefCell::default() }),
            id: None,
            combatant: combatant.into(),
            mount: None,
            ride: None,
            is_paused: false,
            lineage: lineage(node),
        })
    }

    pub fn leave(self) {
        if let Some(id) = self.id {
            self.registry.borrow_mut().withdraw(&self.world, id);
        }
    }

    /// Clips and pools switch boxes all the time, so a sound box does not describe itself anew for that.
    /// False if it must.
    pub fn try_to_enable(&self, enabled: bool) -> bool {
        godot::init::is_main_thread()
            && self.id.is_some_and(|id| self.registry.borrow_mut().try_to_enable(&self.world, id, enabled))
    }

    /// Takes up the box's mount, and gives what it then rides.
    pub fn mount_on(&mut self, mount: Option<Mount>) -> Option<Rc<Ride>> {
        let skeleton_of = |mount: &Option<Mount>| mount.as_ref().and_then(Mount::poses).map(Rc::as_ptr);
        if skeleton_of(&mount) != skeleton_of(&self.mount) {
            self.ride = None;
        }
        self.mount = mount;
        let (mount, node) = (self.mount.as_ref()?, self.identity.node.peek()?);
        Some(
            self.ride
                .get_or_insert_with(|| Rc::new(Ride::new(&self.world, node, mount, &self.combatant)))
                .clone(),
        )
    }

    /// The box's pose, if this is a change.
    pub fn set_paused(&mut self, is_paused: bool) -> Option<Affine3A> {
        if std::mem::replace(&mut self.is_paused, is_paused) == is_paused {
            None
        } else {
            self.mount.as_ref()?.pose()
        }
    }

    pub fn mount_number(&self, skeleton: &Handle<Skeleton3D>, bone: &GString) -> u32 {
        FxBuildHasher.hash_one((self.lineage, skeleton.key(), bone.chars())) as u32
    }
}

/// The class must also have `box_rules` and `own_problems`.
macro_rules! volume_class {
    ($(#[$($doc:tt)*])* pub struct $class:ident { $($fields:tt)* } impl { $($methods:tt)* }) => {
        $(#[$($doc)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = Node3D)]
        pub struct $class {
            /// A capsule, box, sphere, cylinder or convex shape. The node's scale applies to it.
            #[export]
            #[var(set, pub)]
            shape: Option<Gd<godot::classes::Shape3D>>,
            /// A box that is not enabled takes no part, and its contacts end.
            #[export]
            #[var(set)]
            #[init(val = true)]
            enabled: bool,
            /// The bone to ride. The node's transform is then its offset from that bone. If empty, the box rides its own transform.
            #[export]
            #[var(set, pub)]
            bone: GString,
            /// The skeleton that has the bone. If empty, the nearest above.
            #[export]
            #[var(set)]
            skeleton: $crate::scene::Handle<godot::classes::Skeleton3D>,
            /// Whose box this is. If empty: the nearest `CharacterBody3D` above, else another body, else the parent of the nearest skeleton, else the parent.
            #[export]
            #[var(set)]
            combatant: $crate::scene::Handle,
            /// Equal teams never strike each other. 0 takes the team of the combatant's `CombatTarget3D`.
            #[export]
            #[var(set)]
            team: i64,
            /// A name that hits carry. If empty, the node's name.
            #[export]
            #[var(get, set)]
            tag: StringName,
            /// Anything. Hitcone passes it on in `CombatHit.payload` and never reads it.
            #[var(get, set, usage_flags = [DEFAULT, NIL_IS_VARIANT])]
            payload: Variant,
            $($fields)*
            membership: Option<$crate::volumes::shared::Membership>,
            base: Base<Node3D>,
        }

        #[godot_api]
        impl INode3D for $class {
            fn on_notification(&mut self, what: godot::classes::notify::Node3DNotification) {
                use godot::classes::notify::Node3DNotification as Told;
                match what {
                    Told::ENTER_WORLD => {
                        self.membership = $crate::volumes::shared::Membership::new(&self.to_gd().upcast(), self.get_resolved_combatant());
                        self.watch_offset();
                    }
                    Told::EXIT_WORLD => {
                        if let Some(member) = self.membership.take() {
                            member.leave();
                        }
                    }
                    Told::LOCAL_TRANSFORM_CHANGED | Told::PATH_RENAMED | Told::PAUSED | Told::UNPAUSED | Told::DISABLED | Told::ENABLED => self.sync(),
                    _ => {}
                }
            }

            fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
                use godot::register::info::{PropertyHint, PropertyUsageFlags};
                if property.property_name == "tag" && self.tag.is_empty() {
                    // Saving it would pin the name that the getter stands in with.
                    property.usage = PropertyUsageFlags::EDITOR;
                } else if property.property_name == "skeleton" && self.bone.is_empty() {
                    property.usage = PropertyUsageFlags::STORAGE;
                } else if property.property_name == "bone"
                    && let Some(skeleton) = $crate::volumes::mount::find_skeleton(&self.base(), &self.skeleton)
                {
                    $crate::scene::inspector::offer(property, PropertyHint::ENUM_SUGGESTION, &skeleton.get_concatenated_bone_names().to_string());
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                let shape = $crate::scene::shapes::to_core_shape(self.shape.as_ref()).err();
                let bone = (!self.bone.is_empty()).then(|| $crate::volumes::mount::find_bone(&self.base(), &self.skeleton, &self.bone).err());
                let pose = hitcone_core::geometry::PoseError::check(&$crate::scene::convert::to_affine(self.get_volume_transform())).err();
                let common = [shape, bone.flatten(), pose.map(|error| error.to_string())].into_iter().flatten();
                common.chain(self.own_problems()).map(|problem| $crate::scene::inspector::sentence(&problem)).collect()
            }
        }

        #[godot_api]
        impl $class {
            $($methods)*

            /// Where the shape is now, in world space. With a bone, that is not the node's own global transform.
            #[func]
            pub fn get_volume_transform(&self) -> Transform3D {
                let member = self.membership.as_ref().filter(|_| godot::init::is_main_thread());
                let mounted = member.and_then(|member| member.mount.as_ref()?.pose());
                mounted.map_or_else(
                    || $crate::volumes::mount::plain_pose(&self.base(), &self.skeleton, &self.bone),
                    |pose| $crate::scene::convert::to_transform(&pose),
                )
            }

            /// Call it after moving the box by a jump, so that the next step does not sweep the way between.
            #[func]
            fn reset_sweep(&self) {
                if let Some((world, id)) = self.volume_id()
                    && !$crate::scene::thread::deferred_to_main(&self.to_gd(), "reset_sweep", &[])
                {
                    world.simulation.borrow_mut().volumes.reset_sweep(id);
                }
            }

            /// The node that this box belongs to.
            #[func]
            pub fn get_resolved_combatant(&self) -> Option<Gd<Node>> {
                let held = self.membership.as_ref().and_then(|member| member.combatant.get());
                held.or_else(|| $crate::scene::combatant::resolve(&self.base(), &self.combatant))
            }

            #[func]
            pub fn set_shape(&mut self, shape: Option<Gd<godot::classes::Shape3D>>) {
                let on_changed = self.base().callable("_sync");
                if let Some(mut before) = std::mem::replace(&mut self.shape, shape).filter(|before| before.is_connected("changed", &on_changed)) {
                    before.disconnect("changed", &on_changed);
                }
                if let Some(shape) = self.shape.as_mut().filter(|shape| !shape.is_connected("changed", &on_changed)) {
                    // At a reimport the editor makes this connection again, which is an error unless it is counted.
                    shape.connect_flags("changed", &on_changed, godot::classes::object::ConnectFlags::REFERENCE_COUNTED);
                }
                self.sync();
            }

            #[func]
            fn set_enabled(&mut self, enabled: bool) {
                let is_changed = std::mem::replace(&mut self.enabled, enabled) != enabled;
                if is_changed && !self.membership.as_ref().is_some_and(|member| member.try_to_enable(enabled)) {
                    self.sync();
                }
            }

            #[func]
            pub fn set_bone(&mut self, bone: GString) {
                self.bone = bone;
                self.watch_offset();
                self.base_mut().notify_property_list_changed();
            }

            #[func]
            pub fn set_skeleton(&mut self, skeleton: Option<Gd<godot::classes::Skeleton3D>>) {
                self.skeleton = skeleton.into();
                self.set_bone(self.bone.clone());
            }

            #[func]
            fn set_combatant(&mut self, combatant: Option<Gd<Node>>) {
                self.combatant = combatant.into();
                let resolved = $crate::scene::combatant::resolve(&self.base(), &self.combatant);
                if let Some(member) = &mut self.membership {
                    member.combatant = resolved.into();
                }
                self.remount();
            }

            #[func(rename = _remount)]
            fn remount(&mut self) {
                if self.membership.is_some() && $crate::scene::thread::deferred_to_main(&self.to_gd(), "_remount", &[]) {
                    return;
                }
                if let Some(member) = &mut self.membership {
                    member.ride = None;
                }
                self.sync();
            }

            #[func]
            fn set_team(&mut self, team: i64) {
                self.team = team;
                self.sync();
            }

            #[func]
            pub fn get_tag(&self) -> StringName {
                if $crate::scene::in_editor() { self.tag.clone() } else { self.tag_or_name() }
            }

            #[func]
            pub fn set_tag(&mut self, tag: StringName) {
                self.tag = tag;
                self.sync();
            }

            #[func]
            fn get_payload(&self) -> Variant {
                $crate::scene::convert::living(&self.payload)
            }

            #[func]
            fn set_payload(&mut self, payload: Variant) {
                self.payload = payload;
                self.sync();
            }

            #[func(rename = _sync)]
            pub fn sync(&mut self) {
                if $crate::scene::in_editor() {
                    self.base_mut().update_gizmos();
                    return self.base_mut().update_configuration_warnings();
                }
                if self.membership.is_some() && $crate::scene::thread::deferred_to_main(&self.to_gd(), "_sync", &[]) {
                    return;
                }
                let Some(mut member) = self.membership.take() else { return };
                let mount = $crate::volumes::mount::Mount::new(&self.to_gd().upcast(), &self.skeleton, &self.bone);
                let (ride, paused) = (member.mount_on(mount.as_ref().ok().cloned()), !self.base().can_process());
                member.identity.details.replace($crate::volumes::identity::Details {
                    combatant: member.combatant.clone(),
                    tag: self.get_tag(),
                    payload: self.payload.clone(),
                });
                let description = $crate::volumes::registry::Description {
                    identity: member.identity.clone(),
                    shape: self.shape.clone(),
                    mount,
                    mount_number: member.mount_number(&self.skeleton, &self.bone),
                    enabled: self.enabled,
                    ride,
                    pose: member.set_paused(paused),
                    paused,
                    team: self.team,
                    box_rules: self.box_rules(&member.combatant),
                };
                member.id = Some(member.registry.borrow_mut().update(&member.world, description));
                self.membership = Some(member);
            }
        }

        impl $class {
            pub fn fit(&mut self, shape: Gd<godot::classes::Shape3D>, bone: &GString, tag: &StringName) {
                self.set_shape(Some(shape));
                self.set_bone(bone.clone());
                self.set_tag(tag.clone());
            }

            pub fn is_enabled(&self) -> bool {
                self.enabled
            }

            pub fn tag_or_name(&self) -> StringName {
                if self.tag.is_empty() { self.base().get_name() } else { self.tag.clone() }
            }

            fn watch_offset(&mut self) {
                if !self.bone.is_empty() {
                    self.base_mut().set_notify_local_transform(true);
                }
                self.remount();
            }

            pub fn volume_id(&self) -> Option<(&std::rc::Rc<$crate::scene::World>, hitcone_core::volumes::VolumeId)> {
                self.membership.as_ref().and_then(|member| Some((&member.world, member.id?)))
            }
        }
    };
}

pub(super) use volume_class;
