//! Reads a clip of a mixer into the core's form.

use std::sync::Arc;

use godot::classes::AnimationMixer;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use hitcone_core::timeline::{Clip, Looping};

pub fn looping(mode: LoopMode) -> Looping {
    match mode {
        LoopMode::LINEAR => Looping::Repeat,
        LoopMode::PINGPONG => Looping::PingPong,
        _ => Looping::Once,
    }
}

pub fn read_clip(mixer: &AnimationMixer, name: &StringName) -> Option<Arc<Clip>> {
    if !mixer.has_animation(name) {
        return None;
    }
    let animation = mixer.get_animation(name)?;
    let mut markers = Vec::new();
    for marker in animation.get_marker_names().as_slice() {
        markers.push((marker.to_string(), animation.get_marker_time(&StringName::from(marker))));
    }
    let markers = markers.iter().map(|(marker, time)| (marker.as_str(), *time));
    let (length, looping) = (animation.get_length().into(), looping(animation.get_loop_mode()));
    Some(Arc::new(Clip::new(&name.to_string(), length, looping, markers)))
}

/// `in_use`, if that is the named clip. A clip is read each time it is taken up, so edits to it are seen.
pub fn keep_or_read_clip(
    in_use: Option<&Arc<Clip>>,
    mixer: &AnimationMixer,
    name: &StringName,
) -> Option<Arc<Clip>> {
    match in_use {
        Some(clip) if *name == clip.name.as_str() => Some(clip.clone()),
        _ => read_clip(mixer, name),
    }
}
