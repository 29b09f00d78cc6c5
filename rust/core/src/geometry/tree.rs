//! A four-way tree of boxes, in flat arrays. Nearly every leaf moves at every step, so the whole tree
//! is refitted in one pass, and its leaves are sorted only now and then.

use super::bounds::Aabb;
use super::quad::{AabbFilter, LANES, Quad};

const REFITS_BETWEEN_SORTS: u32 = 32;

#[derive(Default)]
pub(crate) struct Tree {
    leaves: Vec<Aabb>,
    /// The leaves, near ones together. Any order is correct; a good one is quick.
    order: Vec<u32>,
    /// Lane `i` of a level's quads bounds quad `i` of the level before. The first bounds `order`.
    levels: Vec<Vec<Quad>>,
    changed: bool,
    /// How many leaves were in use at the last sort.
    leaves_at_sort: usize,
    refits_since_sort: u32,
}

impl Tree {
    pub fn get(&self, leaf: usize) -> Aabb {
        self.leaves.get(leaf).copied().unwrap_or(Aabb::EMPTY)
    }

    #[inline]
    pub fn set(&mut self, leaf: usize, bounds: Aabb) {
        if leaf >= self.leaves.len() {
            self.leaves.resize(leaf + 1, Aabb::EMPTY);
        }
        self.changed |= std::mem::replace(&mut self.leaves[leaf], bounds) != bounds;
    }

    /// Takes up the changes. Until then a search sees the leaves as they were.
    pub fn refit(&mut self) {
        if !std::mem::take(&mut self.changed) {
            return;
        }
        self.order.extend(self.order.len() as u32..self.leaves.len() as u32);
        let used = self.leaves.iter().filter(|bounds| **bounds != Aabb::EMPTY).count();
        self.refits_since_sort += 1;
        let has_grown = used > self.leaves_at_sort + self.leaves_at_sort / 8;
        if has_grown || self.refits_since_sort > REFITS_BETWEEN_SORTS {
            sort(&mut self.order, &self.leaves);
            self.leaves_at_sort = used;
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
        // Three quads wait at each level, and there are at most sixteen levels.
        let mut waiting = [(0u32, 0u32); 50];
        waiting[0].0 = self.levels.len().saturating_sub(1) as u32;
        let mut count = usize::from(!self.levels.is_empty());
        while count > 0 {
            count -= 1;
            let (level, quad) = waiting[count];
            filter.for_each_match(&self.levels[level as usize][quad as usize], |lane| {
                let child = quad as usize * LANES + lane;
                if level == 0 {
                    found(self.order[child] as usize);
                } else {
                    waiting[count] = (level - 1, child as u32);
                    count += 1;
                }
            });
        }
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
