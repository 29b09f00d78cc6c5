//! A clip of a mixer, with the windows that its markers give.

use std::rc::Rc;

use godot::classes::animation::LoopMode;
use godot::classes::{Animation, AnimationMixer};
use godot::prelude::*;
use hitcone_core::timeline::{Looping, MarkerError, Reading, Stretch, Window, windows_from_markers};

pub struct Clip {
    pub name: StringName,
    pub length: f64,
    pub looping: Looping,
    /// By window name.
    pub windows: Vec<(StringName, Result<Window, MarkerError>)>,
}

/// What a mixer played in one frame.
pub type Frame = Vec<(Rc<Clip>, Stretch)>;

pub fn looping(mode: LoopMode) -> Looping {
    match mode {
        LoopMode::LINEAR => Looping::Repeat,
        LoopMode::PINGPONG => Looping::PingPong,
        _ => Looping::Once,
    }
}

impl Clip {
    pub fn read(mixer: &AnimationMixer, name: &StringName) -> Option<Rc<Self>> {
        let animation: Gd<Animation> = mixer.has_animation(name).then(|| mixer.get_animation(name))??;
        let names = animation.get_marker_names();
        let markers: Vec<_> = names
            .as_slice()
            .iter()
            .map(|marker| (marker.to_string(), animation.get_marker_time(&StringName::from(marker))))
            .collect();
        let windows = windows_from_markers(markers.iter().map(|(marker, time)| (marker.as_str(), *time)));
        Some(Rc::new(Self {
            name: name.clone(),
            length: animation.get_length().into(),
            looping: looping(animation.get_loop_mode()),
            windows: windows.into_iter().map(|(name, window)| (name.into(), window)).collect(),
        }))
    }

    /// `held` if it is that clip. A clip is read each time it is taken up, so edits to it are seen.
    pub fn keep_or_read(
        held: Option<Rc<Self>>,
        mixer: &AnimationMixer,
        name: &StringName,
    ) -> Option<Rc<Self>> {
        held.filter(|clip| clip.name == *name).or_else(|| Self::read(mixer, name))
    }

    pub fn reading(&self, position: f64, delta: f64) -> Reading {
        Reading {
            clip: self.name.hash_u32().into(),
            position,
            delta,
            length: self.length,
            looping: self.looping,
        }
    }
}
