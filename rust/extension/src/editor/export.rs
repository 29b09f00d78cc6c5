//! Puts the weapon file into exports. It is no resource, so the default filters leave it out.

use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;

use crate::cone::library;
use crate::scene::settings;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct HitconeExportPlugin {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for HitconeExportPlugin {
    fn get_name(&self) -> GString {
        "Hitcone".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        let Some(path) = settings::weapons_file() else { return };
        // Loading reports a broken file now, before a player meets it.
        library::load(&path);
        if FileAccess::file_exists(&path) {
            self.base_mut().add_file(&path, &FileAccess::get_file_as_bytes(&path), false);
        }
    }

    // The bindings require the rest. The engine calls them only for a plugin that customises.

    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
