//! A four-way tree of boxes, in flat arrays. Nearly every leaf moves at every step, so the whole tree
//! is refitted in one pass, and its leaves are sorted only now and then. Between two steps a spawn changes
//! only a few leaves, and then only the quads above those are refitted.

use glam::Vec3A;

use super::bounds::Aabb;
use super::quad::{AabbFilter, LANES, Quad};

const REFITS_BETWEEN_SORTS: u32 = 32;
/// With more changed leaves than this, one pass over the whole tree is no slower.
const FEW_CHANGES: usize = 32;

#[derive(Clone, Default)]
pub(crate) struct Tree {
    leaves: Vec<Aabb>,
    /// The leaves, near ones together. Any order is correct; a good one is quick.
    order: Vec<u32>,
    /// Where each leaf is in `order`.
    places: Vec<u32>,
    /// Lane `i` of a level's quads bounds quad `i` of the level before. The first bounds `order`.
    levels: Vec<Vec<Quad>>,
    /// The leaves that have changed since the last refit. It stops growing once they are more than a few.
    changed: Vec<u32>,
    /// How many leaves are not empty, and how many have been filled since the last sort. Those lie anywhere in the order.
    used: usize,
    arrivals: usize,
    refits_since_sort: u32,
}

impl Tree {
    pub fn of(leaves: impl Iterator<Item = Aabb>) -> Self {
        let mut tree = Self::default();
        for (leaf, bounds) in leaves.enumerate() {
            tree.set(leaf, bounds);
        }
        tree.refit();
        tree
    }

    #[inline]
    pub fn get(&self, leaf: usize) -> Aabb {
        self.leaves.get(leaf).copied().unwrap_or(Aabb::EMPTY)
    }

    #[inline]
    pub fn set(&mut self, leaf: usize, bounds: Aabb) {
        if leaf >= self.leaves.len() {
            // The spare leaves take the next spawns with no new layout.
            self.leaves.reserve_exact(leaf + leaf / 16 + 1 - self.leaves.len());
            self.leaves.resize(leaf + leaf / 16 + 1, Aabb::EMPTY);
        }
        let before = std::mem::replace(&mut self.leaves[leaf], bounds);
        if before == bounds {
            return;
        }
        self.used = self.used + usize::from(before.is_empty()) - usize::from(bounds.is_empty());
        self.arrivals += usize::from(before.is_empty());
        if self.changed.len() <= FEW_CHANGES && self.changed.last() != Some(&(leaf as u32)) {
            self.changed.push(leaf as u32);
        }
    }

    pub fn shift(&mut self, offset: Vec3A) {
        for leaf in 0..self.leaves.len() {
            let bounds = self.leaves[leaf];
            if !bounds.is_empty() {
                self.set(leaf, Aabb { low: bounds.low + offset, high: bounds.high + offset });
            }
        }
    }

    pub fn leaves(&self) -> impl Iterator<Item = Aabb> {
        self.leaves.iter().copied()
    }

    /// Around every leaf, as of the last refit.
    pub fn bounds(&self) -> Aabb {
        self.levels.last().map_or(Aabb::EMPTY, |top| top[0].bounds())
    }

    /// Takes up the changes. Until then a search sees the leaves as they were.
    #[inline]
    pub fn refit(&mut self) {
        if self.changed.is_empty() {
            return;
        }
        let must_sort = self.arrivals > self.used / 8;
        let few = FEW_CHANGES.min(self.leaves.len() / 8);
        if must_sort || self.changed.len() > few || self.order.len() < self.leaves.len() {
            self.refit_all(must_sort);
        } else {
            while let Some(leaf) = self.changed.pop() {
                self.refit_above(leaf as usize);
            }
        }
    }

    fn refit_above(&mut self, leaf: usize) {
        let (mut place, mut bounds) = (self.places[leaf] as usize, self.leaves[leaf]);
        for level in &mut self.levels {
            level[place / LANES].set(place, bounds);
            place /= LANES;
            bounds = level[place].bounds();
        }
    }

    fn refit_all(&mut self, must_sort: bool) {
        self.changed.clear();
        let new_leaves = self.order.len() as u32..self.leaves.len() as u32;
        self.order.extend(new_leaves.clone());
        self.places.extend(new_leaves);
        self.refits_since_sort += 1;
        if must_sort || self.refits_since_sort > REFITS_BETWEEN_SORTS {
            sort(&mut self.order, &self.leaves);
            for (place, leaf) in self.order.iter().enumerate() {
                self.places[*leaf as usize] = place as u32;
            }
            self.arrivals = 0;
            self.refits_since_sort = 0;
        }
        let depth = self.order.len().next_power_of_two().ilog2().div_ceil(2).max(1);
        self.levels.resize_with(depth as usize, Vec::new);
        pack(&mut self.levels[0], self.order.iter().map(|leaf| self.leaves[*leaf as usize]));
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            pack(&mut above[0], below[level - 1].iter().map(Quad::bounds));
        }
    }

    #[inline]
    pub fn search(&self, filter: &impl AabbFilter, mut found: impl FnMut(usize)) {
        if let Some(top) = self.levels.len().checked_sub(1) {
            self.search_below(top, 0, filter, &mut found);
        }
    }

    fn search_below(
        &self,
        level: usize,
        quad: usize,
        filter: &impl AabbFilter,
        found: &mut impl FnMut(usize),
    ) {
        filter.for_each_match(&self.levels[level][quad], |lane| {
            let child = quad * LANES + lane;
            if level == 0 {
                found(self.order[child] as usize);
            } else {
                self.search_below(level - 1, child, filter, found);
            }
        });
    }
}

fn pack(quads: &mut Vec<Quad>, boxes: impl ExactSizeIterator<Item = Aabb>) {
    quads.clear();
    quads.resize(boxes.len().div_ceil(LANES), Quad::EMPTY);
    boxes.enumerate().for_each(|(place, bounds)| quads[place / LANES].set(place, bounds));
}

/// Halves the leaves along their longest side, again and again, where the tree's own halves fall.
fn sort(order: &mut [u32], leaves: &[Aabb]) {
    if order.len() <= LANES {
        return;
    }
    let all = order.iter().fold(Aabb::EMPTY, |all, leaf| all.with(leaves[*leaf as usize]));
    let (axis, half) = ((all.high - all.low).max_position(), order.len().next_power_of_two() / 2);
    let edge = |leaf: &u32| leaves[*leaf as usize].low[axis];
    order.select_nth_unstable_by(half, |a, b| edge(a).total_cmp(&edge(b)));
    let (near, far) = order.split_at_mut(half);
    sort(near, leaves);
    sort(far, leaves);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_crowd_that_follows_a_large_one_is_sorted_anew() {
        let ball_at = |x: usize| Aabb::around([Vec3A::X * x as f32; 2], 0.4);
        let mut tree = Tree::of((0..1000).map(ball_at));
        (0..1000).for_each(|leaf| tree.set(leaf, Aabb::EMPTY));
        (0..200).for_each(|leaf| tree.set(leaf, ball_at(leaf * 37 % 200)));
        tree.refit();
        let used = tree.levels[0].iter().map(Quad::bounds).filter(|bounds| !bounds.is_empty());
        assert_eq!(used.filter(|bounds| bounds.high.x - bounds.low.x < 4.0).count(), 50);
    }
}
