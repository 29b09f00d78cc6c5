//! An `AnimationTree`'s graph, with its parameter names made once, and the rule by which each kind
//! of node picks the clips that count.

use std::cell::Cell;

use godot::classes::animation_node_one_shot::MixMode;
use godot::classes::animation_node_state_machine_transition::SwitchMode;
use godot::classes::*;
use godot::prelude::*;

use super::tree::Leaf;
use crate::scene::convert::{number, object};

/// Deeper than any real graph, and it stops at one that holds itself.
const MAX_DEPTH: usize = 64;

pub enum Plan {
    Nothing,
    Clip(usize),
    Machine {
        node: Gd<AnimationNodeStateMachine>,
        playback: StringName,
        states: Vec<(StringName, Plan)>,
    },
    OneShot {
        node: Gd<AnimationNodeOneShot>,
        active: StringName,
        playing: StringName,
        inputs: Vec<Plan>,
    },
    /// `base` is the input at an amount of 0. It always counts if the others are filtered or added.
    Blend {
        node: Gd<AnimationNode>,
        amount: StringName,
        base: usize,
        adds: bool,
        inputs: Vec<Plan>,
    },
    Transition {
        index: StringName,
        previous: StringName,
        node: Gd<AnimationNodeTransition>,
        inputs: Vec<Plan>,
    },
    Space {
        position: StringName,
        points: Vec<(Vector2, Plan)>,
        held: Cell<Option<usize>>,
    },
}

/// How a clip comes to count.
#[derive(Clone, Copy)]
pub enum Claim {
    Playing,
    /// It is fading out. It counts on only if it has this many seconds or fewer left: a natural end.
    Fading(f64),
}

pub struct Builder<'a> {
    pub leaves: &'a mut Vec<Leaf>,
    pub nodes: Vec<Gd<AnimationNode>>,
}

impl Builder<'_> {
    /// `path` is the node's parameter prefix, and `inputs` are what is wired into it.
    pub fn plan(
        &mut self,
        node: Option<Gd<AnimationNode>>,
        path: &str,
        inputs: Vec<Plan>,
        depth: usize,
    ) -> Plan {
        let Some(node) = node.filter(|_| depth < MAX_DEPTH) else { return Plan::Nothing };
        let parameter = |name: &str| StringName::from(&format!("{path}{name}"));
        let blend = |node: &Gd<AnimationNode>, amount, base, adds, inputs| Plan::Blend {
            node: node.clone(),
            amount: parameter(amount),
            base,
            adds,
            inputs,
        };
        match_class! { node.clone(),
            clip @ AnimationNodeAnimation => {
                self.leaves.push(Leaf::new(clip, ["current_position", "current_delta"].map(parameter)));
                Plan::Clip(self.leaves.len() - 1)
            },
            graph @ AnimationNodeBlendTree => {
                self.watch(&node);
                let wires: Vec<Variant> = graph.get("node_connections").try_to::<VarArray>().unwrap_or_default().iter_shared().collect();
                self.wired_into(&graph, &wires, &"output".into(), path, depth).pop().unwrap_or(Plan::Nothing)
            },
            machine @ AnimationNodeStateMachine => {
                self.watch(&node);
                let properties = machine.get_property_list();
                let names = properties.iter_shared().filter_map(|property| {
                    Some(StringName::from(property.at("name").to_string().strip_prefix("states/")?.strip_suffix("/node")?))
                });
                let states = names.map(|name| (name.clone(), self.child(machine.get_node(&name), path, &name, depth))).collect();
                Plan::Machine { node: machine, playback: parameter("playback"), states }
            },
            line @ AnimationNodeBlendSpace1D => {
                let points = (0..line.get_blend_point_count()).map(|at| (Vector2::RIGHT * line.get_blend_point_position(at), line.get_blend_point_node(at)));
                self.space(&node, points.collect(), path, depth)
            },
            plane @ AnimationNodeBlendSpace2D => {
                let points = (0..plane.get_blend_point_count()).map(|at| (plane.get_blend_point_position(at), plane.get_blend_point_node(at)));
                self.space(&node, points.collect(), path, depth)
            },
            shot @ AnimationNodeOneShot => Plan::OneShot { node: shot, active: parameter("active"), playing: parameter("internal_active"), inputs },
            switch @ AnimationNodeTransition => Plan::Transition { node: switch, index: parameter("current_index"), previous: parameter("prev_index"), inputs },
            _ @ AnimationNodeBlend2 => blend(&node, "blend_amount", 0, false, inputs),
            _ @ AnimationNodeBlend3 => blend(&node, "blend_amount", 1, false, inputs),
            _ @ AnimationNodeAdd2 => blend(&node, "add_amount", 0, true, inputs),
            _ @ AnimationNodeAdd3 => blend(&node, "add_amount", 1, true, inputs),
            // Time scales, seeks and subtractions pass their first input on.
            _ => inputs.into_iter().next().unwrap_or(Plan::Nothing),
        }
    }

    fn watch(&mut self, node: &Gd<AnimationNode>) {
        if !self.nodes.contains(node) {
            self.nodes.push(node.clone());
        }
    }

    fn child(
        &mut self,
        node: Option<Gd<AnimationNode>>,
        path: &str,
        name: &dyn std::fmt::Display,
        depth: usize,
    ) -> Plan {
        self.plan(node, &format!("{path}{name}/"), Vec::new(), depth + 1)
    }

    fn space(
        &mut self,
        space: &AnimationNode,
        points: Vec<(Vector2, Option<Gd<AnimationRootNode>>)>,
        path: &str,
        depth: usize,
    ) -> Plan {
        let points = points.into_iter().enumerate().map(|(index, (at, node))| {
            (at, self.child(node.map(Gd::upcast), path, &blend_point_name(space, index), depth))
        });
        Plan::Space {
            points: points.collect(),
            position: StringName::from(&format!("{path}blend_position")),
            held: Cell::new(None),
        }
    }

    /// `wires` is flat: a node's name, one of its inputs, the node that feeds it, and so on.
    fn wired_into(
        &mut self,
        graph: &AnimationNodeBlendTree,
        wires: &[Variant],
        name: &StringName,
        path: &str,
        depth: usize,
    ) -> Vec<Plan> {
        let count =
            graph.get_node(name).filter(|_| depth < MAX_DEPTH).map_or(0, |node| node.get_input_count());
        let input = |port: i32| {
            let Some(wire) = wires
                .chunks_exact(3)
                .find(|wire| wire[0] == name.to_variant() && wire[1] == port.to_variant())
            else {
                return Plan::Nothing;
            };
            let source = StringName::from(&wire[2].stringify());
            let inputs = self.wired_into(graph, wires, &source, path, depth + 1);
            self.plan(graph.get_node(&source), &format!("{path}{source}/"), inputs, depth + 1)
        };
        (0..count).map(input).collect()
    }
}

impl Plan {
    /// Adds the clips that count now to `found`. `goes_on` says whether a leaf played on without wrapping.
    pub fn walk(
        &self,
        tree: &AnimationTree,
        claim: Claim,
        goes_on: &dyn Fn(usize) -> bool,
        found: &mut Vec<(usize, Claim)>,
    ) {
        let amount = |name: &StringName| number(&tree.get(name)).unwrap_or(0.0);
        let mut enter =
            |plan: Option<&Plan>, claim| plan.map_or((), |plan| plan.walk(tree, claim, goes_on, found));
        match self {
            Self::Nothing => {}
            Self::Clip(leaf) => found.push((*leaf, claim)),
            Self::Machine { node, playback, states } => {
                let Some(playback) = object::<AnimationNodeStateMachinePlayback>(&tree.get(playback)) else {
                    return;
                };
                let state =
                    |name: &StringName| states.iter().find(|state| state.0 == *name).map(|state| &state.1);
                let (current, fading) = (playback.get_current_node(), playback.get_fading_from_node());
                enter(state(&current).filter(|_| playback.is_playing()), claim);
                if let Some(seconds) = (!fading.is_empty() && fading != current)
                    .then(|| closing_fade(node, &fading, &current))
                    .flatten()
                {
                    enter(state(&fading), Claim::Fading(seconds));
                }
            }
            Self::OneShot { node, active, playing, inputs } => {
                let playing = tree.get(playing).booleanize();
                if !playing || node.is_filter_enabled() || node.get_mix_mode() == MixMode::ADD {
                    enter(inputs.first(), claim);
                }
                if playing || tree.get(active).booleanize() {
                    enter(
                        inputs.get(1),
                        if playing { claim } else { Claim::Fading(node.get_fadeout_time()) },
                    );
                }
            }
            Self::Blend { node, amount: name, base, adds, inputs } => {
                let heaviest = base.saturating_add_signed(amount(name).clamp(-1.0, 1.0).round() as isize);
                enter(inputs.get(heaviest), claim);
                if heaviest != *base && (*adds || node.is_filter_enabled()) {
                    enter(inputs.get(*base), claim);
                }
            }
            Self::Transition { node, index, previous, inputs } => {
                let [index, previous] =
                    [index, previous].map(|name| usize::try_from(amount(name) as i64).ok());
                enter(index.and_then(|index| inputs.get(index)), claim);
                if let Some(previous) =
                    previous.filter(|previous| Some(*previous) != index && *previous < inputs.len())
                    && node.is_input_set_as_auto_advance(previous as i32)
                {
                    enter(inputs.get(previous), Claim::Fading(node.get_xfade_time()));
                }
            }
            Self::Space { position, points, held } => {
                // The points are not in step, so changing over in mid-clip would skip or repeat a window.
                let first = found.len();
                if let Some(point) = held.get() {
                    points[point].1.walk(tree, claim, goes_on, found);
                    if found[first..].iter().any(|(leaf, _)| goes_on(*leaf)) {
                        return;
                    }
                    found.truncate(first);
                }
                let at =
                    tree.get(position).try_to().unwrap_or_else(|_| Vector2::RIGHT * amount(position) as f32);
                held.set(
                    (0..points.len())
                        .min_by(|a, b| points[*a].0.distance_to(at).total_cmp(&points[*b].0.distance_to(at))),
                );
                held.get().inspect(|point| points[*point].1.walk(tree, claim, goes_on, found));
            }
        }
    }
}

/// A point's parameters go by its name since Godot 4.7, and by its index before.
fn blend_point_name(space: &AnimationNode, index: usize) -> String {
    let name = space.get(&format!("blend_point_{index}/name"));
    if name.booleanize() { name.stringify().to_string() } else { index.to_string() }
}

/// The length of the cross-fade between two states, if it waits for the first one's end.
fn closing_fade(machine: &AnimationNodeStateMachine, from: &StringName, to: &StringName) -> Option<f64> {
    let index = (0..machine.get_transition_count()).find(|index| {
        machine.get_transition_from(*index) == *from && machine.get_transition_to(*index) == *to
    })?;
    let transition = machine.get_transition(index)?;
    (transition.get_switch_mode() == SwitchMode::AT_END).then(|| transition.get_xfade_time().into())
}
