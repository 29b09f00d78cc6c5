//! How far one named clip has played, for a swing that keeps pace with it.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::AnimationMixer;
use godot::prelude::*;
use hitcone_core::timeline::{Frame, Passage};

use super::watch::{Listener, Watch};

/// Seconds to wait for the clip. A state machine may take a while to travel to it.
const PATIENCE: f64 = 2.0;

struct Follower {
    clip: String,
    passage: Cell<Passage>,
}

impl Listener for Follower {
    fn hear(&self, frame: &Frame) {
        let mut passage = self.passage.get();
        passage.add_frame(&self.clip, frame);
        self.passage.set(passage);
    }
}

pub struct ClipProgress {
    follower: Rc<Follower>,
    watch: Rc<Watch>,
    waited: Cell<f64>,
}

impl ClipProgress {
    pub fn new(mixer: &Gd<AnimationMixer>, clip: StringName) -> Self {
        let follower = Rc::new(Follower { clip: clip.to_string(), passage: Cell::default() });
        let watch = Watch::follow(mixer, Rc::downgrade(&follower) as _);
        Self { follower, watch, waited: Cell::new(0.0) }
    }

    /// After `delta` more seconds: the fraction played, once the clip has begun, and whether it has been left.
    pub fn poll(&self, delta: f64) -> (Option<f64>, bool) {
        let Passage { progress, has_left } = self.follower.passage.get();
        self.waited.set(self.waited.get() + delta);
        (
            progress,
            has_left || !self.watch.is_running() || (progress.is_none() && self.waited.get() > PATIENCE),
        )
    }
}
