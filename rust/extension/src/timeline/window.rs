//! A hitbox's window, from markers or from a table, followed in its mixer.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::AnimationMixer;
use godot::prelude::*;
use hitcone_core::timeline::{Clip, Frame, MARKER_PREFIX, Window, WindowSpans, WindowTracker};

use super::Mixers;
use super::clip::read_clip;
use super::watch::{Listener, Watch};
use crate::scene::Handle;

/// Where a hitbox's window comes from.
#[derive(Clone)]
pub struct WindowSource {
    /// The name in the markers `hitbox:NAME`.
    pub name: String,
    /// Shared with the script, which may change it in place.
    pub table: AnyDictionary,
    pub mixer: Handle<AnimationMixer>,
    pub combatant: Handle,
}

impl WindowSource {
    pub fn is_set(&self) -> bool {
        !self.name.is_empty() || !self.table.is_empty()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let same_table = godot::global::is_same(&self.table.to_variant(), &other.table.to_variant());
        same_table
            && self.name == other.name
            && self.mixer == other.mixer
            && self.combatant == other.combatant
    }

    pub(super) fn windows_of(&self, clip: &Clip) -> Vec<Window> {
        let mut windows: Vec<_> = clip.windows_named(&self.name).collect();
        if !self.table.is_empty()
            && let Some(listed) = self.table.get(clip.name.as_str())
        {
            windows.extend(read_listed(&listed).unwrap_or_default());
        }
        windows
    }

    fn clips<'a>(&self, mixer: &'a AnimationMixer) -> impl Iterator<Item = Arc<Clip>> + use<'a> {
        mixer
            .get_animation_list()
            .to_vec()
            .into_iter()
            .filter_map(|name| read_clip(mixer, &StringName::from(&name)))
    }

    pub fn mixers(&self) -> Mixers {
        let suits =
            |mixer: &Gd<AnimationMixer>| self.clips(mixer).any(|clip| !self.windows_of(&clip).is_empty());
        match self.combatant.peek() {
            Some(combatant) if self.mixer.peek().is_none() => Mixers::below(combatant, suits),
            _ => Mixers::only(self.mixer.clone()),
        }
    }

    /// Why the window cannot open as it is set up, if it cannot.
    pub fn problem(&self, mixer: Option<&Gd<AnimationMixer>>) -> Option<String> {
        let Some(mixer) = mixer else {
            return Some("it has a hit window, but no animation_mixer, and its combatant has none".into());
        };
        for (clip, listed) in self.table.iter_shared() {
            if !mixer.has_animation(&StringName::from(&clip.stringify())) {
                return Some(format!(
                    "clip_windows names `{clip}`, which is no clip of {}",
                    mixer.get_name()
                ));
            } else if read_listed(&listed).is_none() {
                return Some(format!(
                    "clip_windows[\"{clip}\"] must be an Array of Vector2(start, end), with 0 <= start <= end"
                ));
            }
        }
        let mut found = !self.table.is_empty();
        for clip in self.clips(mixer) {
            for (_, window) in clip.windows.iter().filter(|(name, _)| *name == self.name) {
                found = true;
                if let Err(error) = window {
                    return Some(format!("in clip `{}`, {error}", clip.name));
                }
            }
        }
        (!found)
            .then(|| format!("no clip of {} has the marker `{MARKER_PREFIX}{}`", mixer.get_name(), self.name))
    }
}

fn read_listed(listed: &Variant) -> Option<Vec<Window>> {
    let pairs = match listed.get_type() {
        VariantType::VECTOR2 => vec![listed.clone()],
        VariantType::PACKED_VECTOR2_ARRAY => {
            listed.to::<PackedVector2Array>().as_slice().iter().map(Vector2::to_variant).collect()
        }
        _ => listed.try_to::<AnyArray>().ok()?.iter_shared().collect(),
    };
    let window = |pair: Variant| {
        let Vector2 { x: start, y: end } = pair.try_to_relaxed().ok()?;
        (0.0 <= start && start <= end).then(|| Window { start: start.into(), end: end.into() })
    };
    pairs.into_iter().map(window).collect()
}

struct Follower {
    source: WindowSource,
    tracker: RefCell<WindowTracker>,
}

impl Listener for Follower {
    fn hear(&self, frame: &Frame) {
        self.tracker.borrow_mut().add_frame(frame, |clip| self.source.windows_of(clip));
    }
}

pub struct WindowFeed {
    follower: Rc<Follower>,
    mixers: Mixers,
    watch: Option<Rc<Watch>>,
    /// Steps until mixers are looked for again, while there is none.
    wait: u8,
    checked: bool,
}

impl WindowFeed {
    pub fn new(source: WindowSource) -> Self {
        let follower = Rc::new(Follower { source, tracker: RefCell::default() });
        let mut feed =
            Self { mixers: follower.source.mixers(), follower, watch: None, wait: 0, checked: false };
        feed.follow_current_mixer();
        feed
    }

    fn follow_current_mixer(&mut self) -> Option<Gd<AnimationMixer>> {
        let mixer = self.mixers.current()?;
        if !self.watch.as_ref().is_some_and(|watch| watch.is_of(&mixer)) {
            self.follower =
                Rc::new(Follower { source: self.follower.source.clone(), tracker: RefCell::default() });
            self.watch = Some(Watch::follow(&mixer, Rc::downgrade(&self.follower) as _));
        }
        Some(mixer)
    }

    /// Fills in the frames since the last step. The first call gives any fault in the set-up.
    pub fn collect(&mut self, window: &mut WindowSpans) -> Option<String> {
        const STEPS_BETWEEN_SEARCHES: u8 = 15;
        self.wait = self.wait.saturating_sub(1);
        // A scene that is built in code may gain its mixer after its hitbox.
        if !self.checked || (self.wait == 0 && self.mixers.current().is_none()) {
            (self.mixers, self.wait) = (self.follower.source.mixers(), STEPS_BETWEEN_SEARCHES);
        }
        let mixer = self.follow_current_mixer();
        let mut tracker = self.follower.tracker.borrow_mut();
        if !self.watch.as_ref().is_some_and(|watch| watch.is_running()) {
            tracker.suspend();
        }
        tracker.collect(window);
        if self.checked {
            return None;
        }
        self.checked = true;
        self.follower.source.problem(mixer.as_ref())
    }
}
