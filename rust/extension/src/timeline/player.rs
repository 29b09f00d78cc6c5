//! Reads an `AnimationPlayer`, which does not say how far it moved: that is predicted from its speed.

use std::sync::Arc;

use godot::classes::AnimationPlayer;
use godot::classes::animation_mixer::AnimationCallbackModeProcess as Callback;
use godot::prelude::*;
use hitcone_core::timeline::{Advance, Clip, Looping, MixerReport, Reading};

use super::clip::keep_or_read_clip;

#[derive(Default)]
pub struct PlayerReader {
    /// The clip of the last frame, and the seconds of it at which the player stood.
    clip: Option<Arc<Clip>>,
    position: f64,
    speed: f64,
    /// Reading the position of a stopped player is an engine error.
    is_stopped: bool,
    /// True between a clip's end and the posing of its last frame, which has then been reported already.
    has_just_finished: bool,
}

/// The seconds by which the engine advances the player in this frame; none if a script does.
fn frame_seconds(player: &AnimationPlayer) -> Option<f64> {
    match player.get_callback_mode_process() {
        Callback::PHYSICS => Some(player.get_physics_process_delta_time()),
        Callback::IDLE => Some(player.get_process_delta_time()),
        _ => None,
    }
}

/// The property is a String in Godot 4.4 and a StringName later.
pub fn assigned_clip(player: &AnimationPlayer) -> StringName {
    StringName::from(&player.get("assigned_animation").stringify())
}

impl PlayerReader {
    pub fn on_posed(&mut self, player: &Gd<AnimationPlayer>, name: &StringName) -> Option<MixerReport> {
        if std::mem::take(&mut self.has_just_finished) || (self.is_stopped && !player.is_playing()) {
            return None;
        }
        self.is_stopped = false;
        self.clip = keep_or_read_clip(self.clip.as_ref(), player, name);
        let clip = self.clip.as_ref()?;
        self.position = player.get_current_animation_position();
        self.speed = player.get_playing_speed().into();
        let advance = match frame_seconds(player) {
            Some(seconds) => Advance::By(seconds * self.speed),
            None if self.speed < 0.0 => Advance::Backward,
            None => Advance::Forward,
        };
        Some(MixerReport::Posed(vec![Reading::new(clip, self.position, advance)]))
    }

    /// An earlier handler of the same signal may have stopped the player or started another clip.
    pub fn on_finished(&mut self, player: &Gd<AnimationPlayer>, name: &StringName) -> Option<MixerReport> {
        let clip = keep_or_read_clip(self.clip.as_ref(), player, name)?;
        let [first_edge, last_edge] = if self.speed < 0.0 { [clip.length, 0.0] } else { [0.0, clip.length] };
        let was_playing = self.clip.as_ref().is_some_and(|last| last.name == clip.name);
        let start = if was_playing { self.position } else { first_edge };
        let is_untouched = !player.is_playing() && !self.is_stopped;
        let end = if is_untouched { player.get_current_animation_position() } else { last_edge };
        // An end that one frame cannot have reached means that the clip was cut off, not played out.
        let is_out_of_reach = |seconds: f64| (end - start).abs() > (seconds * self.speed).abs() * 1.001;
        if !is_untouched && frame_seconds(player).is_some_and(is_out_of_reach) {
            return None;
        }
        *self =
            Self { is_stopped: true, has_just_finished: true, speed: self.speed.abs(), ..Self::default() };
        let reading = Reading::new(&clip, end, Advance::By(end - start));
        Some(MixerReport::Finished(Reading { looping: Looping::Once, ..reading }))
    }

    pub fn on_clip_changed(&mut self, name: &Variant) -> Option<MixerReport> {
        self.is_stopped = name.stringify().is_empty();
        if self.is_stopped && self.clip.take().is_some() { Some(MixerReport::Stopped) } else { None }
    }
}
