//! The project settings under `hitcone/`.

use godot::classes::ProjectSettings;
use godot::obj::EngineEnum;
use godot::prelude::*;
use godot::register::info::PropertyHint;

const WEAPONS_FILE: &str = "hitcone/weapons_file";

pub fn register() {
    declare(WEAPONS_FILE, "".to_variant(), PropertyHint::FILE, "*.ron");
}

/// The game's own weapon table, if it names one.
pub fn weapons_file() -> Option<GString> {
    let path = read(WEAPONS_FILE).stringify();
    (!path.is_empty()).then_some(path)
}

fn read(name: &str) -> Variant {
    ProjectSettings::singleton().get_setting_with_override(name)
}

fn declare(name: &str, default: Variant, hint: PropertyHint, hint_string: &str) {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(name) {
        settings.set_setting(name, &default);
    }
    settings.set_initial_value(name, &default);
    settings.set_as_basic(name, true);
    let info: VarDictionary = vdict! { "name" => name, "type" => default.get_type().ord(), "hint" => hint.ord(), "hint_string" => hint_string };
    settings.add_property_info(&info);
}
