//! One reader for each mixer that a world has followed. It passes the mixer's frames to the simulation.
//!
//! It lasts as long as the mixer, because a state that is loaded may bring back a swing that follows it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::animation_mixer::AnimationCallbackModeProcess as Callback;
use godot::classes::{AnimationMixer, AnimationPlayer, AnimationTree, Engine};
use godot::prelude::*;
use hitcone_core::timeline::{MixerId, MixerReport};
use slotmap::SecondaryMap;

use super::listed::with_listed_windows;
use super::player::{PlayerReader, assigned_clip};
use super::tree::TreeReader;
use crate::scene::{Handle, Links, Live, NodeTable, OffMain, World};

#[derive(Default)]
struct Watches {
    mixers: NodeTable<MixerId, AnimationMixer>,
    watches: SecondaryMap<MixerId, Rc<Watch>>,
}

/// The mixer's id in the world, which hears of its frames from the first call on.
pub fn watch(world: &Rc<World>, mixer: &Gd<AnimationMixer>) -> MixerId {
    let store = world.store::<RefCell<Watches>>();
    let Watches { mixers, watches } = &mut *store.borrow_mut();
    mixers.id_or_add(&Handle::new(mixer), || {
        let id = world.simulation.borrow_mut().add_mixer();
        watches.insert(id, Watch::new(Rc::downgrade(world), id, mixer));
        id
    })
}

pub fn mixer_of(world: &World, id: MixerId) -> Option<Gd<AnimationMixer>> {
    world.store::<RefCell<Watches>>().borrow().mixers.get(id)?.get()
}

/// Whether the mixer cannot play. It gives no sign when that comes about.
pub fn is_halted(mixer: Option<&Gd<AnimationMixer>>) -> bool {
    !mixer.and_then(Live::new).is_some_and(|mixer| mixer.is_active() && mixer.is_inside_tree())
}

pub fn prune(world: &World) {
    let Some(store) = world.store_in_use::<RefCell<Watches>>() else { return };
    let Watches { mixers, watches } = &mut *store.borrow_mut();
    mixers.prune(|id| {
        watches.remove(id);
        world.simulation.borrow_mut().remove_mixer(id);
    });
}

struct Watch {
    world: Weak<World>,
    id: MixerId,
    mixer: Handle<AnimationMixer>,
    /// The mixer again, in the one of these that is its class. A cast is dear.
    as_tree: Handle<AnimationTree>,
    as_player: Handle<AnimationPlayer>,
    player: RefCell<PlayerReader>,
    tree: RefCell<TreeReader>,
    _links: Links,
}

impl Watch {
    fn new(world: Weak<World>, id: MixerId, mixer: &Gd<AnimationMixer>) -> Rc<Self> {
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
                world,
                id,
                mixer: Handle::new(mixer),
                as_tree: mixer.clone().try_cast().ok().into(),
                as_player: mixer.clone().try_cast().ok().into(),
                player: RefCell::default(),
                tree: RefCell::default(),
                _links: links,
            }
        })
    }

    fn pass_on(&self, report: Option<MixerReport>) {
        let (Some(report), Some(world)) = (report, self.world.upgrade()) else { return };
        let is_idle = self
            .mixer
            .live()
            .is_some_and(|mixer| mixer.get_callback_mode_process() == i64::from(Callback::IDLE.ord()));
        let simulation = &mut world.simulation.borrow_mut();
        simulation.set_mixer_in_a_drawn_frame(self.id, is_idle && !Engine::singleton().is_in_physics_frame());
        with_listed_windows(&world, |listed| simulation.report_mixer(self.id, report, listed));
    }

    fn on_applied(&self) {
        if let Some(tree) = self.as_tree.peek() {
            // The reader is taken out, because a tree's script may have a `_get` that calls back in.
            let mut reader = self.tree.take();
            let report = reader.on_posed(tree);
            self.tree.replace(reader);
            self.pass_on(Some(report));
        } else if let Some(player) = self.as_player.peek() {
            // This too may run a script's `_get`, so it comes before the borrow.
            let clip = assigned_clip(player);
            let report = self.player.borrow_mut().on_posed(player, &clip);
            self.pass_on(report);
        }
    }

    fn on_finished(&self, clip: &Variant) {
        let Some(player) = self.as_player.peek() else { return };
        let report = self.player.borrow_mut().on_finished(player, &StringName::from(&clip.stringify()));
        self.pass_on(report);
    }
}
