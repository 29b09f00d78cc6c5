//! What Hitcone adds to the editor. Godot starts the plugin by itself when the library loads.

mod export;

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use export::HitconeExportPlugin;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct HitconeEditorPlugin {
    export: Option<Gd<HitconeExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for HitconeEditorPlugin {
    fn enter_tree(&mut self) {
        let export = HitconeExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.export = Some(export);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}
