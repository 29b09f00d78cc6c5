//! Keeps the windows that were marked in the editor on an imported clip.
//!
//! Such a clip can be edited only once it is saved to a file, and Godot writes that file anew at each
//! import, with none of its markers.

use godot::classes::{Animation, AnimationPlayer, ResourceLoader, ResourceUid};
use godot::prelude::*;
use hitcone_core::timeline::BoxKind;

use super::markers::member;
use super::slices::clip_settings;

/// The metadata that lists the markers which a saved clip has from its model. Those are the model's to remove.
const FROM_MODEL: &str = "_hitcone_markers_from_model";

/// `option` reads the import's options.
pub fn keep_saved_markers(player: &AnimationPlayer, option: impl Fn(&str) -> Variant) -> Option<()> {
    for (name, settings) in clip_settings(&option)?.iter_shared() {
        let name = StringName::from(&name.stringify());
        let is_saved = member(&settings, "save_to_file/enabled").is_some_and(|enabled| enabled.booleanize());
        if !is_saved || !player.has_animation(&name) {
            continue;
        }
        let mut clip = player.get_animation(&name)?;
        let from_model = clip.get_marker_names();
        if let Some(saved) = load_saved(&settings) {
            copy_own_markers(&saved, &mut clip);
        }
        clip.set_meta(FROM_MODEL, &from_model.to_variant());
    }
    Some(())
}

fn load_saved(settings: &Variant) -> Option<Gd<Animation>> {
    let (mut loader, uids) = (ResourceLoader::singleton(), ResourceUid::singleton());
    let mut path: GString = member(settings, "save_to_file/path")?.try_to().ok()?;
    // At a checkout's first import, the file's id may not be known yet.
    if path.begins_with("uid://") && !uids.has_id(uids.text_to_id(&path)) {
        path = member(settings, "save_to_file/fallback_path")?.try_to().ok()?;
    }
    if path.is_empty() || !loader.exists(&path) {
        return None;
    }
    loader.load(&path)?.try_cast().ok()
}

fn copy_own_markers(saved: &Animation, clip: &mut Animation) {
    let listed = if saved.has_meta(FROM_MODEL) { saved.get_meta(FROM_MODEL).try_to().ok() } else { None };
    // A file with no list was written before lists were kept. If its model has markers, it had them all from there.
    let from_model: PackedStringArray = match listed {
        Some(listed) => listed,
        None if clip.get_marker_names().is_empty() => PackedStringArray::new(),
        None => return,
    };
    for name in saved.get_marker_names().as_slice() {
        let is_window =
            [BoxKind::Hitbox, BoxKind::Hurtbox].iter().any(|kind| name.begins_with(kind.marker_prefix()));
        let marker = StringName::from(name);
        let time = saved.get_marker_time(&marker);
        // A clip holds one marker of a name, and one at a time.
        let has_room = !clip.has_marker(&marker) && clip.get_marker_at_time(time).is_empty();
        if is_window && has_room && !from_model.contains(name) {
            clip.add_marker(&marker, time);
            clip.set_marker_color(&marker, saved.get_marker_color(&marker));
        }
    }
}
