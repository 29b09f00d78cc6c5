//! Names that are looked up every tick. Making a `StringName` costs more than the look-up.

use std::cell::RefCell;
use std::rc::Rc;

use godot::builtin::StringName;

macro_rules! names {
    ($($name:ident)*) => {
        pub struct Names {
            $(pub $name: StringName,)*
        }

        impl Names {
            fn new() -> Self {
                Self { $($name: stringify!($name).into(),)* }
            }
        }
    };
}

names! {
    is_alive enemy_data collision_radius collision_height target_radius target_height hurtbox_in_cone
    element_state available show_reticle hide_reticle primary_target_changed reticles_changed
    hit_received hit_landed hit_stayed hit_ended blocked callable flags call
}

thread_local! {
    static NAMES: RefCell<Option<Rc<Names>>> = const { RefCell::new(None) };
}

pub fn names() -> Rc<Names> {
    NAMES.with_borrow_mut(|names| names.get_or_insert_with(|| Rc::new(Names::new())).clone())
}

pub(super) fn shut_down() {
    NAMES.take();
}
