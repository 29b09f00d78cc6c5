//! One reader for each mixer, shared by all who follow it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::{AnimationMixer, AnimationPlayer, AnimationTree};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::clip::Frame;
use super::player::PlayerReader;
use super::tree::TreeReader;
use crate::scene::{Handle, Links, OffMain};

pub enum News<'a> {
    Played(&'a Frame),
    /// The clip ran to its end.
    Finished,
    /// The clip was stopped before its end.
    Stopped,
}

pub trait Listener {
    fn hear(&self, news: &News);
}

pub struct Watch {
    mixer: Handle<AnimationMixer>,
    listeners: RefCell<Vec<Weak<dyn Listener>>>,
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
                    let news = watch.player.borrow_mut().on_changed(arguments[0].stringify().is_empty());
                    news.iter().for_each(|news| watch.tell(news));
                });
            }
            Self {
                mixer: Handle::new(mixer),
                listeners: RefCell::default(),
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

    fn tell(&self, news: &News) {
        for listener in self.listeners.borrow().iter().filter_map(Weak::upgrade) {
            listener.hear(news);
        }
    }

    fn on_applied(&self) {
        let frame = self.mixer.get().and_then(|mixer| match mixer.try_cast::<AnimationTree>() {
            Ok(tree) => {
                // Taken out, because a tree's script may have a `_get`.
                let mut reader = self.tree.take();
                let frame = reader.read(&tree);
                self.tree.replace(reader);
                Some(frame)
            }
            Err(mixer) => self.player.borrow_mut().read(&mixer.try_cast().ok()?),
        });
        if let Some(frame) = frame {
            self.tell(&News::Played(&frame));
        }
    }

    fn on_finished(&self, clip: &Variant) {
        let player = self.mixer.get().and_then(|mixer| mixer.try_cast().ok());
        if let Some(tail) = player.and_then(|player| {
            self.player.borrow_mut().read_tail(&player, &StringName::from(&clip.stringify()))
        }) {
            self.tell(&News::Played(&tail));
            self.tell(&News::Finished);
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        WATCHES.with_borrow_mut(|watches| watches.remove(&self.mixer.key()));
    }
}
