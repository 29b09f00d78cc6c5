//! Reads an `AnimationPlayer`, which does not say how far it moved: that is predicted from its speed.

use std::rc::Rc;

use godot::classes::AnimationPlayer;
use godot::classes::animation_mixer::AnimationCallbackModeProcess as Callback;
use godot::prelude::*;
use hitcone_core::timeline::{Cursor, Looping, Reading};

use super::clip::{Clip, Frame};
use super::watch::News;

#[derive(Default)]
pub struct PlayerReader {
    cursor: Cursor,
    clip: Option<Rc<Clip>>,
    speed: f64,
    /// Reading the position of a stopped player is an engine error.
    stopped: bool,
    /// The frame in which a clip ends has been told already, and still shows that clip's pose.
    tail_was_told: bool,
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
    pub fn read(&mut self, player: &Gd<AnimationPlayer>) -> Option<Frame> {
        if std::mem::take(&mut self.tail_was_told) || (self.stopped && !player.is_playing()) {
            return None;
        }
        self.stopped = false;
        let name = assigned_clip(player);
        let clip = Clip::keep_or_read(self.clip.take(), player, &name)?;
        let position = player.get_current_animation_position();
        self.speed = player.get_playing_speed().into();
        let delta = frame_seconds(player)
            .map_or_else(|| self.distance_to(&clip, position), |seconds| seconds * self.speed);
        Some(self.follow(clip.reading(position, delta), clip))
    }

    /// How far play must have gone, in its own direction, to come to `position`.
    fn distance_to(&self, clip: &Clip, position: f64) -> f64 {
        let sign = self.speed.signum();
        let ahead = (position - self.last_position(clip)) * sign;
        match clip.looping {
            Looping::Repeat => ahead.rem_euclid(clip.length) * sign,
            Looping::PingPong => ahead * sign,
            Looping::Once => ahead.max(0.0) * sign,
        }
    }

    fn last_position(&self, clip: &Clip) -> f64 {
        let edge = if self.speed < 0.0 { clip.length } else { 0.0 };
        self.cursor
            .last()
            .filter(|last| last.clip == clip.reading(0.0, 0.0).clip)
            .map_or(edge, |last| last.position)
    }

    fn follow(&mut self, reading: Reading, clip: Rc<Clip>) -> Frame {
        let mut stretches = Vec::new();
        self.cursor.follow(reading, &mut stretches);
        let clip = self.clip.insert(clip);
        stretches.into_iter().map(|stretch| (clip.clone(), stretch)).collect()
    }

    /// The last stretch of a clip that has ended. An earlier handler may have started another.
    pub fn read_tail(&mut self, player: &Gd<AnimationPlayer>, name: &StringName) -> Option<Frame> {
        let clip = Clip::keep_or_read(self.clip.clone(), player, name)?;
        let untouched = !player.is_playing() && !self.stopped;
        let edge = if self.speed < 0.0 { 0.0 } else { clip.length };
        let end = if untouched { player.get_current_animation_position() } else { edge };
        let delta = end - self.last_position(&clip);
        if !untouched
            && frame_seconds(player).is_some_and(|seconds| delta.abs() > (seconds * self.speed).abs() * 1.001)
        {
            return None;
        }
        let frame = self.follow(Reading { looping: Looping::Once, ..clip.reading(end, delta) }, clip);
        *self = Self { stopped: true, tail_was_told: true, speed: self.speed.abs(), ..Self::default() };
        Some(frame)
    }

    pub fn on_changed(&mut self, to_nothing: bool) -> Option<News<'static>> {
        self.stopped = to_nothing;
        let cut_short = to_nothing && self.clip.take().is_some();
        cut_short.then(|| {
            self.cursor = Cursor::default();
            News::Stopped
        })
    }
}
