//! What Hitcone adds to the editor. Godot starts the plugin by itself when the library loads.

mod export;
mod export_check;
mod first_import;
mod fit_button;
mod gizmos;
mod look;
mod markers;
mod saved_clips;
mod slices;
mod volumes;
mod warnings;
mod weapon_watch;

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{EditorInterface, EditorPlugin, GltfDocument, IEditorPlugin};
use godot::prelude::*;

use export::HitconeExportPlugin;
use fit_button::HitconeFitButton;
use gizmos::HitconeGizmos;
use markers::HitconeMarkerImport;
use volumes::HitconeVolumeImport;
use warnings::Warnings;
use weapon_watch::WeaponWatch;

const TOOLBAR: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_MENU;
/// Seconds between looks at the weapon file, the scene's players and its warnings.
const SURVEY_EVERY: f64 = 0.5;

struct Parts {
    export: Gd<HitconeExportPlugin>,
    markers: Gd<HitconeMarkerImport>,
    volumes: Gd<HitconeVolumeImport>,
    gizmos: Gd<HitconeGizmos>,
    button: Gd<HitconeFitButton>,
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct HitconeEditorPlugin {
    parts: Option<Parts>,
    weapons: WeaponWatch,
    warnings: Warnings,
    since_survey: f64,
    has_run: bool,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for HitconeEditorPlugin {
    fn enter_tree(&mut self) {
        let parts = Parts {
            export: HitconeExportPlugin::new_gd(),
            markers: HitconeMarkerImport::new_gd(),
            volumes: HitconeVolumeImport::new_gd(),
            gizmos: HitconeGizmos::new(),
            button: HitconeFitButton::new(),
        };
        GltfDocument::register_gltf_document_extension(&parts.markers);
        self.base_mut().add_export_plugin(&parts.export);
        self.base_mut().add_scene_post_import_plugin(&parts.volumes);
        self.base_mut().add_node_3d_gizmo_plugin(&parts.gizmos);
        self.base_mut().add_control_to_container(TOOLBAR, &parts.button);
        (self.parts, self.weapons) = (Some(parts), WeaponWatch::now());
    }

    fn exit_tree(&mut self) {
        let Some(mut parts) = self.parts.take() else { return };
        parts.gizmos.bind_mut().playheads.follow_below(None);
        GltfDocument::unregister_gltf_document_extension(&parts.markers);
        self.base_mut().remove_export_plugin(&parts.export);
        self.base_mut().remove_scene_post_import_plugin(&parts.volumes);
        self.base_mut().remove_node_3d_gizmo_plugin(&parts.gizmos);
        self.base_mut().remove_control_from_container(TOOLBAR, &parts.button);
        parts.button.free();
    }

    fn process(&mut self, delta: f64) {
        let Some(mut gizmos) = self.parts.as_ref().map(|parts| parts.gizmos.clone()) else { return };
        if !std::mem::replace(&mut self.has_run, true) {
            let _released = self.base_mut();
            first_import::wait_for_help();
        }
        let mut outdated = gizmos.bind_mut().outdated();
        outdated.iter_mut().for_each(|node| node.update_gizmos());
        self.since_survey += delta;
        if self.since_survey < SURVEY_EVERY {
            return;
        }
        self.since_survey = 0.0;
        let scene = EditorInterface::singleton().get_edited_scene_root();
        gizmos.bind_mut().playheads.follow_below(scene.clone());
        let is_saved = std::mem::replace(&mut self.weapons, WeaponWatch::now()) != self.weapons;
        let mut changed = self.warnings.changed_below(scene);
        let _released = self.base_mut();
        changed.iter_mut().for_each(|node| node.update_configuration_warnings());
        if is_saved {
            WeaponWatch::reload();
        }
    }
}
