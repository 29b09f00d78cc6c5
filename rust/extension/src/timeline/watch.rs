//! One reader for each mixer, shared by all who follow it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::{AnimationMixer, AnimationPlayer, AnimationTree};
use godot::prelude::*;
use hitcone_core::timeline::{Frame, Mixer, MixerReport};
use rustc_hash::FxHashMap;

use super::player::{PlayerReader, assigned_clip};
use super::tree::TreeReader;
use crate::scene::{Handle, Links, OffMain};

pub trait Listener {
    fn hear(&self, frame: &Frame);
}

pub struct Watch {
    mixer: Handle<AnimationMixer>,
    listeners: RefCell<Vec<Weak<dyn Listener>>>,
    plays: RefCell<Mixer>,
    player: RefCell<PlayerReader>,
    tree: RefCell<TreeReader>,
    _links: Links,
}

thread_local! {
    static WATCHES: RefCell<FxHashMap<u64, Weak<Watch>>> = RefCell::default();
}

impl Watch {
    /// Tells `listener` of the mixer's frames, for as long as both it and the result are kept.
    pub fn follow(mixer: &Gd<AnimationMixer>, listener: Weak<dyn Listener>) -> Rc<Self> {
        let key = Handle::new(mixer).key();
        let watch =
            WATCHES.with_borrow(|watches| watches.get(&key)?.upgrade()).unwrap_or_else(|| Self::new(mixer));
        WATCHES.with_borrow_mut(|watches| watches.insert(key, Rc::downgrade(&watch)));
        let mut listeners = watch.listeners.take();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(listener);
        watch.listeners.replace(listeners);
        watch
    }

    fn new(mixer: &Gd<AnimationMixer>) -> Rc<Self> {
        Rc::new_cyclic(|this: &Weak<Self>| {
            let mut links = Links::default();
            links.add(mixer, "mixer_applied", OffMain::Defer, this, |watch, _| watch.on_applied());
            if mixer.is_dynamic_class_of::<AnimationPlayer>() {
                for signal in ["animation_finished", "animation_changed"] {
                    links.add(mixer, signal, OffMain::Defer, this, |watch, arguments| {
                        watch.on_finished(arguments[0])
                    });
                }
                links.add(mixer, "current_animation_changed", OffMain::Defer, this, |watch, arguments| {
                    let report = watch.player.borrow_mut().on_clip_changed(arguments[0]);
                    watch.pass_on(report);
                });
            }
            Self {
                mixer: Handle::new(mixer),
                listeners: RefCell::default(),
                plays: RefCell::default(),
                player: RefCell::default(),
                tree: RefCell::default(),
                _links: links,
            }
        })
    }

    pub fn is_of(&self, mixer: &Gd<AnimationMixer>) -> bool {
        self.mixer == Handle::new(mixer)
    }

    /// Whether the mixer can still play. One that cannot gives no sign of it.
    pub fn is_running(&self) -> bool {
        self.mixer.peek().is_some_and(|mixer| mixer.is_active() && mixer.is_inside_tree())
    }

    fn pass_on(&self, report: Option<MixerReport>) {
        let Some(report) = report else { return };
        let frame = self.plays.borrow_mut().report(&report);
        for listener in self.listeners.borrow().iter().filter_map(Weak::upgrade) {
            listener.hear(&frame);
        }
    }

    fn mixer_as<T: Inherits<AnimationMixer>>(&self) -> Option<Gd<T>> {
        self.mixer.get()?.try_cast().ok()
    }

    fn on_applied(&self) {
        if let Some(tree) = self.mixer_as::<AnimationTree>() {
            // The reader is taken out, because a tree's script may have a `_get` that calls back in.
            let mut reader = self.tree.take();
            let report = reader.on_posed(&tree);
            self.tree.replace(reader);
            self.pass_on(Some(report));
        } else if let Some(player) = self.mixer_as::<AnimationPlayer>() {
            // This too may run a script's `_get`, so it comes before the borrow.
            let clip = assigned_clip(&player);
            let report = self.player.borrow_mut().on_posed(&player, &clip);
            self.pass_on(report);
        }
    }

    fn on_finished(&self, clip: &Variant) {
        let Some(player) = self.mixer_as::<AnimationPlayer>() else { return };
        let report = self.player.borrow_mut().on_finished(&player, &StringName::from(&clip.stringify()));
        self.pass_on(report);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        WATCHES.with_borrow_mut(|watches| watches.remove(&self.mixer.key()));
    }
}
