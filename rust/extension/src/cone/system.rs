//! The cones of one world: each tick, every targeter scans and every swing moves on.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::prelude::*;
use hitcone_core::cone::ReticleCounts;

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
    reticles: RefCell<ReticleCounts>,
    arrivals: RefCell<Arrivals>,
}

impl Cones {
    pub fn snapshot<'a>(&'a self, world: &'a World, tree: Gd<SceneTree>) -> Snapshot<'a> {
        Snapshot::new(world, tree, &self.arrivals)
    }

    /// Tells the targets that gain their first reticle, or lose their last.
    pub fn move_reticles(&self, before: &[Handle], after: &[Handle]) {
        let (names, mut counts) = (names(), self.reticles.borrow_mut());
        // New reticles are counted first, so that a target that keeps its own is told nothing.
        let gained: Vec<_> = after.iter().filter(|target| counts.add(target.key())).collect();
        let lost: Vec<_> = before.iter().filter(|target| counts.remove(target.key())).collect();
        drop(counts);
        for target in lost.into_iter().rev().chain(gained) {
            // This is looked up again, because an earlier call may have made a targeter scan anew.
            let shown = self.reticles.borrow().is_shown(target.key());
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
