//! Answers the core's questions about an `AnimationTree`, after each frame that the tree poses.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::animation_node_animation::PlayMode;
use godot::classes::animation_node_one_shot::MixMode;
use godot::classes::animation_node_state_machine_transition::SwitchMode;
use godot::classes::{
    AnimationNodeStateMachine, AnimationNodeStateMachinePlayback, AnimationRootNode, AnimationTree,
};
use godot::prelude::*;
use hitcone_core::glam::Vec2;
use hitcone_core::timeline::{
    Clip, CustomTimeline, Fade, LeafStatus, MixerReport, OneShotStatus, TreeFollower, TreeStatus,
};

use super::clip::{keep_or_read_clip, looping};
use super::graph::{Blend, Graph, Leaf, OneShot, Switch};
use crate::scene::convert::{number, object};
use crate::scene::{Links, OffMain};

/// A tree's graph as it was last translated.
struct Translation {
    root: Option<Gd<AnimationRootNode>>,
    graph: Graph,
    follower: TreeFollower,
    is_outdated: Rc<Cell<bool>>,
    _links: Links,
}

impl Translation {
    fn new(root: Option<Gd<AnimationRootNode>>) -> Self {
        let (graph, core_root) = Graph::translate(root.clone().map(Gd::upcast));
        let (mut links, is_outdated) = (Links::default(), Rc::new(Cell::new(false)));
        for node in &graph.containers {
            for signal in ["changed", "tree_changed"] {
                links.add(node, signal, OffMain::Defer, &Rc::downgrade(&is_outdated), |flag, _| {
                    flag.set(true)
                });
            }
        }
        let follower = TreeFollower::new(core_root, graph.leaves.len());
        Self { root, graph, follower, is_outdated, _links: links }
    }
}

#[derive(Default)]
pub struct TreeReader(Option<Translation>);

impl TreeReader {
    pub fn on_posed(&mut self, tree: &AnimationTree) -> MixerReport {
        let root = tree.get_tree_root();
        self.0.take_if(|translation| translation.root != root || translation.is_outdated.get());
        let Translation { graph, follower, .. } = self.0.get_or_insert_with(|| Translation::new(root));
        MixerReport::Posed(follower.follow(&Status { tree, graph }))
    }
}

struct Status<'a> {
    tree: &'a AnimationTree,
    graph: &'a Graph,
}

impl Status<'_> {
    fn number(&self, parameter: &StringName) -> f64 {
        number(&self.tree.get(parameter)).unwrap_or(0.0)
    }

    /// The engine gives -1 for none.
    fn index(&self, parameter: &StringName) -> Option<usize> {
        usize::try_from(self.number(parameter) as i64).ok()
    }
}

impl TreeStatus for Status<'_> {
    fn switch(&self, node: usize) -> (Option<usize>, Option<Fade>) {
        match &self.graph.switches[node] {
            Switch::Machine { node, playback, states } => {
                let Some(playback) = object::<AnimationNodeStateMachinePlayback>(&self.tree.get(playback))
                else {
                    return (None, None);
                };
                let input_of = |name: &StringName| states.iter().position(|state| state == name);
                let (current, fading) = (playback.get_current_node(), playback.get_fading_from_node());
                let fade = input_of(&fading)
                    .and_then(|input| Some(Fade { input, seconds: closing_fade(node, &fading, &current)? }));
                (if playback.is_playing() { input_of(&current) } else { None }, fade)
            }
            Switch::Transition { node, current, previous } => {
                let ends_by_itself = |input: &usize| {
                    (*input as i32) < node.get_input_count()
                        && node.is_input_set_as_auto_advance(*input as i32)
                };
                let fading = self.index(previous).filter(ends_by_itself);
                (self.index(current), fading.map(|input| Fade { input, seconds: node.get_xfade_time() }))
            }
        }
    }

    fn one_shot(&self, node: usize) -> OneShotStatus {
        let OneShot { node, active, playing } = &self.graph.one_shots[node];
        let is_playing = self.tree.get(playing).booleanize();
        let is_fading = !is_playing && self.tree.get(active).booleanize();
        OneShotStatus {
            is_playing,
            fade_out: is_fading.then(|| node.get_fadeout_time()),
            keeps_main: node.is_filter_enabled() || node.get_mix_mode() == MixMode::ADD,
        }
    }

    fn blend(&self, node: usize) -> (f64, bool) {
        let Blend { node, amount, adds } = &self.graph.blends[node];
        (self.number(amount), *adds || node.is_filter_enabled())
    }

    fn blend_position(&self, node: usize) -> Vec2 {
        let position = self.tree.get(&self.graph.blend_positions[node]);
        match position.try_to::<Vector2>() {
            Ok(position) => Vec2::new(position.x, position.y),
            Err(_) => Vec2::X * number(&position).unwrap_or(0.0) as f32,
        }
    }

    fn leaf_position(&self, leaf: usize) -> f64 {
        self.number(&self.graph.leaves[leaf].position)
    }

    fn leaf(&self, leaf: usize, in_use: Option<&Arc<Clip>>) -> Option<LeafStatus> {
        let Leaf { node, position, delta } = &self.graph.leaves[leaf];
        Some(LeafStatus {
            clip: keep_or_read_clip(in_use, self.tree, &node.get_animation())?,
            position: self.number(position),
            delta: self.number(delta),
            timeline: node.is_using_custom_timeline().then(|| CustomTimeline {
                length: node.get_timeline_length(),
                start_offset: node.get_start_offset(),
                stretches_clip: node.is_stretching_time_scale(),
                looping: looping(node.get_loop_mode()),
            }),
            plays_backward: node.get_play_mode() == PlayMode::BACKWARD,
        })
    }
}

/// The length of the cross-fade between two states, if it waits for the first one's end.
fn closing_fade(machine: &AnimationNodeStateMachine, from: &StringName, to: &StringName) -> Option<f64> {
    let index = (0..machine.get_transition_count()).find(|index| {
        machine.get_transition_from(*index) == *from && machine.get_transition_to(*index) == *to
    })?;
    let transition = machine.get_transition(index)?;
    (transition.get_switch_mode() == SwitchMode::AT_END).then(|| transition.get_xfade_time().into())
}
