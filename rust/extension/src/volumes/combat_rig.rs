use godot::classes::node::InternalMode;
use godot::classes::object::ConnectFlags;
use godot::classes::{BoneAttachment3D, RemoteTransform3D, Skeleton3D};
use godot::prelude::*;

use super::mount::find_bone;
use super::{CombatHitbox3D, CombatHurtbox3D, missing_hurtboxes};
use crate::scene::combatant::below;
use crate::scene::convert::unscaled;
use crate::scene::{Handle, complain, report};

/// Finds a character's boxes, and holds nodes to its bones.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct CombatRig;

#[godot_api]
impl CombatRig {
    /// Every hitbox at or below `root`, in tree order.
    #[func]
    fn get_hitboxes(root: Option<Gd<Node>>) -> Array<Gd<CombatHitbox3D>> {
        below(root).collect()
    }

    /// Every hurtbox at or below `root`, in tree order.
    #[func]
    fn get_hurtboxes(root: Option<Gd<Node>>) -> Array<Gd<CombatHurtbox3D>> {
        below(root).collect()
    }

    /// The first hitbox at or below `root` with that tag, or null.
    #[func]
    fn find_hitbox(root: Option<Gd<Node>>, tag: StringName) -> Option<Gd<CombatHitbox3D>> {
        below::<CombatHitbox3D>(root).find(|hitbox| hitbox.bind().tag_or_name() == tag)
    }

    /// The first hurtbox at or below `root` with that tag, or null.
    #[func]
    fn find_hurtbox(root: Option<Gd<Node>>, tag: StringName) -> Option<Gd<CombatHurtbox3D>> {
        below::<CombatHurtbox3D>(root).find(|hurtbox| hurtbox.bind().tag_or_name() == tag)
    }

    /// Fits a capsule to each bone that moves enough of the skeleton's skinned meshes, adds them to the skeleton and returns them.
    ///
    /// Each is tagged with its bone's name. Small parts such as fingers join their parents, and a bone that has a hurtbox gets no other.
    #[func]
    fn generate_hurtboxes(skeleton: Option<Gd<Skeleton3D>>) -> Array<Gd<CombatHurtbox3D>> {
        let Some(skeleton) = skeleton else {
            report("CombatRig.generate_hurtboxes needs a skeleton");
            return Array::new();
        };
        let (hurtboxes, skeleton) = (missing_hurtboxes(&skeleton), Handle::new(&skeleton));
        let hurtboxes: Vec<_> = hurtboxes.iter().map(Handle::new).collect();
        // Adding a node tells the game, which may free anything.
        for hurtbox in hurtboxes.iter().filter_map(Handle::get) {
            match skeleton.get() {
                Some(mut skeleton) => skeleton.add_child_ex(&hurtbox).force_readable_name(true).done(),
                None => hurtbox.free(),
            }
        }
        hurtboxes.iter().filter_map(Handle::get).collect()
    }

    /// Makes `node` follow a bone's final pose without reparenting it, until it is detached or leaves the tree.
    ///
    /// It keeps its own scale. An empty `bone` follows the skeleton itself.
    #[func]
    fn attach_to_bone(node: Option<Gd<Node3D>>, skeleton: Option<Gd<Skeleton3D>>, bone: GString) {
        let (Some(mut node), Some(skeleton)) = (
            node.filter(|node| node.is_inside_tree()),
            skeleton.filter(|skeleton| skeleton.is_inside_tree()),
        ) else {
            return report("CombatRig.attach_to_bone needs a node and a skeleton that are in the tree");
        };
        if node.instance_id() == skeleton.instance_id() || node.is_ancestor_of(&skeleton) {
            return complain(&node, "cannot attach to a skeleton that it carries");
        }
        let mut socket = if bone.is_empty() {
            Node3D::new_alloc()
        } else {
            let index = match find_bone(&node, &Handle::new(&skeleton), &bone) {
                Ok((_, index)) => index,
                Err(cause) => return complain(&node, format!("cannot attach: {cause}")),
            };
            let mut attachment = BoneAttachment3D::new_alloc();
            attachment.set_bone_name(&bone);
            attachment.set_transform(skeleton.get_bone_global_pose(index));
            attachment.upcast()
        };
        Self::detach_from_bone(Some(node.clone()));
        let (place, scale) =
            (skeleton.get_global_transform() * socket.get_transform(), node.get_global_basis().get_scale());
        // A bone that is scaled to nothing, to hide a limb, has no direction to give.
        let rotation = unscaled(place.basis).unwrap_or_default();
        node.set_global_transform(Transform3D::new(rotation, place.origin).scaled_local(scale));
        let mut remote = RemoteTransform3D::new_alloc();
        remote.set_update_scale(false);
        remote.set_remote_node(&node.get_path());
        socket.set_name(SOCKET);
        socket.add_child(&remote);
        node.connect_flags("tree_exiting", &socket.callable("queue_free"), ConnectFlags::ONE_SHOT);
        // The socket may be added while the skeleton is still setting up its children.
        let add = skeleton.callable("add_child").bindv(&varray![&socket, true, InternalMode::BACK.ord()]);
        if skeleton.is_node_ready() { _ = add.call(&[]) } else { add.call_deferred(&[]) }
    }

    /// Leaves `node` where it is, no longer following a bone.
    #[func]
    fn detach_from_bone(node: Option<Gd<Node3D>>) {
        let Some(mut node) = node else { return };
        // The connection that frees the socket with the node is also the record of it.
        for connection in node.get_signal_connection_list("tree_exiting").iter_shared() {
            let callable: Callable = connection.at("callable").to();
            let socket = callable.object().and_then(|socket| socket.try_cast::<Node3D>().ok());
            if let Some(mut socket) =
                socket.filter(|socket| socket.get_name().to_string().starts_with(SOCKET))
            {
                node.disconnect("tree_exiting", &callable);
                socket
                    .get_children()
                    .iter_shared()
                    .for_each(|mut remote| remote.set("remote_path", &NodePath::default().to_variant()));
                socket.queue_free();
            }
        }
    }
}

const SOCKET: &str = "HitconeSocket";
