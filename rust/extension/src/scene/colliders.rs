//! Brings the physics server up to date with colliders that the game has just moved.

use godot::prelude::*;

use super::{Handle, World, scene_tree};

/// The engine passes moves on only after a tick's step, which would meet every wall where it was.
/// This may run a script's `_notification`, so no borrow may be held.
pub fn update_colliders(world: &World) {
    let Some(root) = scene_tree().and_then(|tree| tree.get_root()) else { return };
    let mut colliders = Vec::new();
    for class in ["CollisionObject3D", "CSGShape3D", "GridMap"] {
        let found = root.find_children_ex("*").type_(class).owned(false).done();
        colliders.extend(found.iter_shared().map(|node| Handle::<Node3D>::from(node.try_cast().ok())));
    }
    for collider in colliders {
        if let Some(mut collider) = collider.get().filter(|collider| world.contains(collider)) {
            collider.force_update_transform();
        }
    }
}
