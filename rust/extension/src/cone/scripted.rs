//! Enemies and items that are plain scripts, read by their members' names.
//!
//! Any read may run a getter that frees the node, so each is checked.

use godot::prelude::*;
use hitcone_core::cone::Body;

use crate::scene::convert::{number, object};
use crate::scene::{Handle, Names, call_if_present, report};

#[inline]
pub fn member<T: Inherits<Object>>(object: &Gd<T>, name: &StringName) -> Variant {
    if object.is_instance_valid() { object.upcast_ref::<Object>().get(name) } else { Variant::nil() }
}

#[inline]
pub fn is_alive<T: Inherits<Object>>(enemy: &Gd<T>, names: &Names) -> bool {
    member(enemy, &names.is_alive).booleanize()
}

/// The size from `enemy_data`, raised to the node's own `target_radius` and `target_height`.
pub fn body<T: Inherits<Object>>(enemy: &Gd<T>, foot: hitcone_core::glam::Vec3, names: &Names) -> Body {
    let data = object::<Object>(&member(enemy, &names.enemy_data));
    let size = |stated: &StringName, default: f64, raised: &StringName| {
        let size = data.as_ref().and_then(|data| number(&member(data, stated))).unwrap_or(default);
        number(&member(enemy, raised)).map_or(size, |raised| size.max(raised))
    };
    Body {
        foot,
        radius: size(&names.collision_radius, Body::DEFAULT_RADIUS, &names.target_radius),
        height: size(&names.collision_height, Body::DEFAULT_HEIGHT, &names.target_height),
    }
}

/// What a node's own `hurtbox_in_cone` chose: its distance, and the hurtbox if that is a node.
pub fn ask(enemy: &Gd<Node>, arguments: &[Variant; 3], names: &Names) -> Option<(f64, Handle)> {
    let answer = call_if_present(enemy, &names.hurtbox_in_cone, arguments)?.try_to::<AnyDictionary>().ok();
    if answer.as_ref().is_some_and(AnyDictionary::is_empty) {
        return None;
    }
    let distance = answer.as_ref().and_then(|answer| number(&answer.get("dist")?));
    let (Some(answer), Some(distance)) = (answer, distance) else {
        report("hurtbox_in_cone must return {} or a Dictionary with a number under `dist`");
        return None;
    };
    let hurtbox = answer.get("hurtbox").and_then(|hurtbox| object(&hurtbox));
    distance.is_finite().then(|| (distance, hurtbox.into()))
}

pub fn is_available(item: &Gd<Node>, names: &Names) -> bool {
    member(item, &names.element_state) == names.available.to_variant()
}
