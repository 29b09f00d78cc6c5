//! Who a node fights for.

use godot::classes::{CharacterBody3D, PhysicalBone3D, PhysicsBody3D, Skeleton3D, Viewport};
use godot::prelude::*;

use super::Handle;

/// The nodes above `node`, nearest first.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

pub fn nearest_above<T: Inherits<Node>>(node: &Node) -> Option<Gd<T>> {
    ancestors(node).find_map(|above| above.try_cast().ok())
}

/// The node's `combatant` property if set, else the likeliest node above it.
pub fn resolve(node: &Node, chosen: &Handle) -> Option<Gd<Node>> {
    let is_body = |above: &Gd<Node>| {
        above.is_dynamic_class_of::<PhysicsBody3D>() && !above.is_dynamic_class_of::<PhysicalBone3D>()
    };
    chosen
        .get()
        .or_else(|| nearest_above::<CharacterBody3D>(node).map(Gd::upcast))
        .or_else(|| ancestors(node).find(is_body))
        .or_else(|| nearest_above::<Skeleton3D>(node)?.get_parent())
        .or_else(|| node.get_parent())
}

/// Whether `body` is the combatant or one of its parts.
///
/// A node straight under a level has the level as its combatant. That must not make every wall and
/// fighter its own, so nothing belongs to the scene's root or to a viewport.
pub fn owns(combatant: &Handle, body: &Gd<Node>) -> bool {
    let is_level = |node: &Gd<Node>| {
        node.is_dynamic_class_of::<Viewport>()
            || (node.is_inside_tree()
                && node.get_tree().get_current_scene().as_ref() == Some(node)
                && !node.is_dynamic_class_of::<PhysicsBody3D>())
    };
    combatant.peek().is_some_and(|combatant| {
        combatant == body || (combatant.is_ancestor_of(body) && !is_level(combatant))
    })
}
