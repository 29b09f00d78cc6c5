//! How nodes present themselves in the editor.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

/// The messages of the faults that are present.
pub fn warnings<'a>(faults: impl IntoIterator<Item = (bool, &'a str)>) -> PackedStringArray {
    faults.into_iter().filter(|(present, _)| *present).map(|(_, message)| GString::from(message)).collect()
}

/// Gives a property a drop-down.
pub fn offer(property: &mut PropertyInfo, hint: PropertyHint, choices: &str) {
    property.hint_info.hint = hint;
    property.hint_info.hint_string = choices.into();
}
