//! Reads the clips that count in an `AnimationTree`, after each frame that it applies.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::animation_node_animation::PlayMode;
use godot::classes::{AnimationNodeAnimation, AnimationRootNode, AnimationTree};
use godot::prelude::*;
use hitcone_core::timeline::{Cursor, Looping, Reading};

use super::clip::{Clip, Frame, looping};
use super::tree_plan::{Builder, Claim, Plan};
use crate::scene::convert::number;
use crate::scene::{Links, OffMain};

/// Seconds of rounding in a position.
const HAIR: f64 = 1e-4;

/// One clip node at one place in the graph.
pub struct Leaf {
    node: Gd<AnimationNodeAnimation>,
    /// The parameters that hold its position and its last move.
    parameters: [StringName; 2],
    cursor: Cursor,
    clip: Option<Rc<Clip>>,
    /// The position parameter at the last frame, whether the leaf counted or not.
    last_position: Option<f64>,
}

/// A leaf's reading, in seconds of its clip.
struct Sample {
    clip: Rc<Clip>,
    reading: Reading,
    /// Seconds of the node's own timeline until it ends.
    remaining: f64,
}

impl Leaf {
    pub fn new(node: Gd<AnimationNodeAnimation>, parameters: [StringName; 2]) -> Self {
        Self { node, parameters, cursor: Cursor::default(), clip: None, last_position: None }
    }

    fn sample(&self, tree: &AnimationTree) -> Option<Sample> {
        let clip = Clip::keep_or_read(self.clip.clone(), tree, &self.node.get_animation())?;
        let [position, delta] = self.parameters.each_ref().map(|name| number(&tree.get(name)).unwrap_or(0.0));
        let (mut reading, mut timeline) = (clip.reading(position, delta), clip.length);
        if self.node.is_using_custom_timeline() {
            timeline = self.node.get_timeline_length();
            let pace = if self.node.is_stretching_time_scale() && timeline > 0.0 {
                clip.length / timeline
            } else {
                1.0
            };
            reading.looping = looping(self.node.get_loop_mode());
            (reading.position, reading.delta) =
                ((position + self.node.get_start_offset()) * pace, delta * pace);
        }
        reading.position = reading.looping.fold(reading.position, clip.length);
        if self.node.get_play_mode() == PlayMode::BACKWARD {
            (reading.position, reading.delta) = (clip.length - reading.position, -reading.delta);
        }
        let remaining = if delta < 0.0 { position } else { timeline - position };
        Some(Sample {
            clip,
            reading,
            remaining: if reading.looping == Looping::Once { remaining } else { f64::INFINITY },
        })
    }

    fn goes_on(&self, tree: &AnimationTree) -> bool {
        let moved = |(last, now): (&Reading, Sample)| {
            (now.reading.position - last.position) * now.reading.delta > 0.0
        };
        self.cursor.last().zip(self.sample(tree)).is_some_and(moved)
    }

    /// Adds what the leaf played to `frame`. With no claim it has just been left.
    fn read(&mut self, tree: &AnimationTree, claim: Option<Claim>, frame: &mut Frame) {
        let was_playing = self.cursor.last().is_some();
        let position = number(&tree.get(&self.parameters[0]));
        let moved =
            std::mem::replace(&mut self.last_position, position).is_some_and(|last| Some(last) != position);
        // A state becomes current a frame before its clip is played. Until then the position is that of its last use.
        if !was_playing && (claim.is_none() || !(moved || position == Some(0.0))) {
            return;
        }
        let counts = |sample: &Sample| match claim {
            Some(Claim::Playing) => true,
            Some(Claim::Fading(seconds)) => was_playing && sample.remaining <= seconds + HAIR,
            None => sample.remaining <= HAIR,
        };
        let sample = self.sample(tree).filter(counts);
        if let Some(sample) = &sample {
            let mut stretches = Vec::new();
            self.cursor.follow(sample.reading, &mut stretches);
            frame.extend(stretches.into_iter().map(|stretch| (sample.clip.clone(), stretch)));
        }
        self.clip = sample.filter(|_| claim.is_some()).map(|sample| sample.clip);
        if self.clip.is_none() {
            self.cursor = Cursor::default();
        }
    }
}

struct Graph {
    root: Option<Gd<AnimationRootNode>>,
    plan: Plan,
    leaves: Vec<Leaf>,
    changed: Rc<Cell<bool>>,
    _links: Links,
}

impl Graph {
    fn new(root: Option<Gd<AnimationRootNode>>) -> Self {
        let (mut leaves, mut links, changed) = (Vec::new(), Links::default(), Rc::new(Cell::new(false)));
        let mut builder =
            Builder { leaves: &mut leaves, nodes: root.iter().map(|root| root.clone().upcast()).collect() };
        let plan = builder.plan(root.clone().map(Gd::upcast), "parameters/", Vec::new(), 0);
        for node in &builder.nodes {
            for signal in ["changed", "tree_changed"] {
                links.add(node, signal, OffMain::Defer, &Rc::downgrade(&changed), |changed, _| {
                    changed.set(true)
                });
            }
        }
        Self { root, plan, leaves, changed, _links: links }
    }
}

#[derive(Default)]
pub struct TreeReader(Option<Graph>);

impl TreeReader {
    pub fn read(&mut self, tree: &AnimationTree) -> Frame {
        let root = tree.get_tree_root();
        let graph = self
            .0
            .take()
            .filter(|graph| graph.root == root && !graph.changed.get())
            .unwrap_or_else(|| Graph::new(root));
        let Graph { plan, leaves, .. } = self.0.insert(graph);
        let (mut claims, mut frame) = (Vec::new(), Frame::new());
        plan.walk(tree, Claim::Playing, &|leaf| leaves[leaf].goes_on(tree), &mut claims);
        for (index, leaf) in leaves.iter_mut().enumerate() {
            leaf.read(tree, claims.iter().find(|claim| claim.0 == index).map(|claim| claim.1), &mut frame);
        }
        frame
    }
}
