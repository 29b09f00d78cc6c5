//! Finds the mixer that animates a combatant.

use godot::classes::{AnimationMixer, AnimationTree};
use godot::prelude::*;

use crate::scene::Handle;
use crate::scene::combatant::ancestors;

#[derive(Default)]
pub struct Mixers(Vec<Handle<AnimationMixer>>);

impl Mixers {
    /// The mixers below a combatant, trees first. Those that `suit` come before those that do not,
    /// so a lantern's own player is not taken for the fighter's.
    pub fn below(combatant: &Gd<Node>, suits: impl Fn(&Gd<AnimationMixer>) -> bool) -> Self {
        let found = combatant.find_children_ex("*").type_("AnimationMixer").owned(false).done();
        let mut mixers: Vec<Gd<AnimationMixer>> = found.iter_shared().map(Gd::cast).collect();
        // An imported model keeps its player beside the armature, which is then the combatant.
        let beside = ancestors(combatant)
            .take(2)
            .flat_map(|above| above.get_children().iter_shared().collect::<Vec<_>>());
        let animates = |mixer: &Gd<AnimationMixer>| {
            mixer.get_node_or_null(&mixer.get_root_node()).is_some_and(|root| root.is_ancestor_of(combatant))
        };
        if !mixers.iter().any(&suits) {
            mixers.extend(
                beside
                    .filter_map(|node| node.try_cast().ok())
                    .filter(|mixer| animates(mixer) && suits(mixer)),
            );
        }
        mixers.sort_by_cached_key(|mixer| (!suits(mixer), !mixer.is_dynamic_class_of::<AnimationTree>()));
        Self(mixers.iter().map(Handle::new).collect())
    }

    pub fn only(mixer: Handle<AnimationMixer>) -> Self {
        Self(vec![mixer])
    }

    /// The first that is active, else the first.
    pub fn current(&self) -> Option<Gd<AnimationMixer>> {
        let mut living = self.0.iter().filter_map(Handle::peek);
        living.clone().find(|mixer| mixer.is_active()).or_else(|| living.next()).cloned()
    }
}
