//! Errors that are shown once, however often their cause comes round.

use std::cell::RefCell;
use std::fmt::Display;

use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// A cause that stays away this many physics ticks is news again.
const QUIET_TICKS: u64 = 120;

thread_local! {
    static LAST_SEEN: RefCell<FxHashMap<(u64, String), u64>> = RefCell::default();
}

/// Reports an error that belongs to no node.
pub fn report(message: impl Display) {
    let message = message.to_string();
    if is_news(0, &message) {
        godot_error!("Hitcone: {message}");
    }
}

/// Reports an error under the node's name.
pub fn complain<T: Inherits<Node>>(node: &Gd<T>, message: impl Display) {
    if let Some(line) = news_of(node, message) {
        godot_error!("{line}");
    }
}

pub fn warn<T: Inherits<Node>>(node: &Gd<T>, message: impl Display) {
    if let Some(line) = news_of(node, message) {
        godot_warn!("{line}");
    }
}

fn news_of<T: Inherits<Node>>(node: &Gd<T>, message: impl Display) -> Option<String> {
    let (subject, node, message) =
        (super::convert::key(node), node.upcast_ref::<Node>(), message.to_string());
    is_news(subject, &message).then(|| {
        let place =
            if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
        format!("Hitcone: {} {place}: {message}", node.get_class())
    })
}

fn is_news(subject: u64, message: &str) -> bool {
    let now = Engine::singleton().get_physics_frames();
    LAST_SEEN.with_borrow_mut(|seen| {
        hitcone_core::make_room(seen, |_, last| now - *last <= QUIET_TICKS);
        seen.insert((subject, message.to_owned()), now).is_none_or(|last| now - last > QUIET_TICKS)
    })
}
