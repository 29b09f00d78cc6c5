//! The cones of one world: each tick, every targeter scans and every swing moves on.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::gather::{Arrivals, Snapshot};
use super::swing::ConeSwing;
use super::targeter::ConeTargeter3D;
use crate::scene::{Handle, Rank, System, World, call_if_present, names};

#[derive(Default)]
pub struct Cones {
    pub targeters: RefCell<BTreeMap<u64, Handle<ConeTargeter3D>>>,
    pub swings: RefCell<BTreeMap<u64, Handle<ConeSwing>>>,
    /// Reticles of targeters that have left. A script cannot be called while a node leaves.
    pub abandoned: RefCell<Vec<Handle>>,
    /// How many targeters have a reticle on each target.
    watchers: RefCell<FxHashMap<u64, usize>>,
    arrivals: RefCell<Arrivals>,
}

impl Cones {
    pub fn snapshot<'a>(&'a self, world: &'a World, tree: Gd<SceneTree>) -> Snapshot<'a> {
        Snapshot::new(world, tree, &self.arrivals)
    }

    /// Tells the targets that gain their first reticle, or lose their last.
    pub fn move_reticles(&self, before: &[Handle], after: &[Handle]) {
        let (names, mut calls) = (names(), Vec::new());
        {
            let mut watchers = self.watchers.borrow_mut();
            for target in after {
                let count = watchers.entry(target.key()).or_default();
                *count += 1;
                calls.extend((*count == 1).then_some(target));
            }
            for target in before {
                let count = watchers.entry(target.key()).or_default();
                *count = count.saturating_sub(1);
                if *count == 0 {
                    watchers.remove(&target.key());
                    calls.insert(0, target);
                }
            }
        }
        for target in calls {
            // Looked up again: an earlier call may have made a targeter scan anew.
            let shown = self.watchers.borrow().contains_key(&target.key());
            if let Some(target) = target.get() {
                call_if_present(&target, if shown { &names.show_reticle } else { &names.hide_reticle }, &[]);
            }
        }
    }
}

impl System for Cones {
    fn rank(&self) -> Rank {
        Rank::Cones
    }

    fn tick(&self, world: &World, delta: f64) {
        self.move_reticles(&self.abandoned.take(), &[]);
        // Swings go first, so that the reticles already leave what a swing has just killed.
        let swings: Vec<_> = self.swings.borrow().values().cloned().collect();
        for swing in swings {
            ConeSwing::tick(&swing, delta);
        }
        let targeters: Vec<_> = self.targeters.borrow().values().cloned().collect();
        let mut snapshot = None;
        for targeter in targeters {
            if let Some(node) = targeter.running() {
                let snapshot = snapshot.get_or_insert_with(|| self.snapshot(world, node.get_tree()));
                ConeTargeter3D::update(&targeter, self, snapshot);
            }
        }
    }
}
