//! A skeleton keeps the poses of its hurtboxes for as long as they move plainly, and nothing else changes them.
//!
//! Their own records are then not touched at all, which is most of what a crowd costs. A box's [`Way`] says who has its
//! pose, so no reader can find an old one.

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::cache::{Stride, Way};
use super::skeleton::{Posture, Recruit, Rider, Skeleton};
use super::state::{Placement, Start, State};
use super::store::Boxes;
use crate::ids::{BoxId, CarrierId};
use crate::step::Step;

#[derive(Clone, Default)]
struct Keeper {
    skeleton: Skeleton,
    /// Those whose poses it has. It is empty while they have their own.
    riders: Vec<BoxId>,
    /// The one that all its riders have.
    carrier: Option<CarrierId>,
    was_read: bool,
}

impl Keeper {
    fn write_down(&self, rider: usize, placement: &mut Placement) {
        let velocity = if placement.status.is_on { self.skeleton.velocity_of(rider) } else { Vec3::ZERO };
        (placement.pose, placement.start) = (self.skeleton.pose_of(rider), Start::After(velocity));
    }
}

#[derive(Clone, Default)]
pub(crate) struct Skeletons {
    /// By the `rig` of their hurtboxes.
    keepers: FxHashMap<u64, Keeper>,
    /// Work space.
    postures: Vec<Posture>,
    unread: Vec<u64>,
}

impl Skeletons {
    #[inline]
    pub(super) fn get(&self, number: u64) -> &Skeleton {
        &self.keepers[&number].skeleton
    }

    /// For a load, which gives every box a pose of its own.
    pub(super) fn forget(&mut self) {
        self.keepers.values_mut().for_each(|keeper| keeper.riders.clear());
    }
}

impl Boxes {
    /// See [`super::Poses::set_riders`].
    pub(super) fn place_riders(
        &mut self,
        (number, riders): (u64, &[Rider]),
        posture @ (place, bones): (&Affine3A, &[Affine3A]),
        timing @ (step, teleport_distance): (&Step, f32),
        mut refuse: impl FnMut(BoxId),
    ) {
        let Boxes { settings, state, cache, carriers, .. } = self;
        let Skeletons { keepers, postures, .. } = &mut cache.skeletons;
        let keeper = keepers.entry(number).or_default();
        keeper.was_read = true;
        let is_kept = !keeper.riders.is_empty();
        if !is_kept {
            keeper.carrier = riders.first().and_then(|first| state.placements.get(first.id)?.status.carrier);
        }
        let carrier = keeper.carrier;
        let recruit = |index: usize| {
            let Rider { id, offset } = riders[index];
            let &Placement { status, pose, is_mirrored, start: Start::After(velocity), .. } =
                state.placements.get(id)?
            else {
                return None;
            };
            let slot = cache.travels[id].slot?;
            let body = settings.boxes[id].shape.as_ref().filter(|_| status.is_on).map(|shape| (shape, slot));
            let belongs = status.carrier == carrier && settings.hurtboxes[id].rig == Some(number);
            belongs.then_some(Recruit { offset, pose, is_mirrored, velocity, body })
        };
        let has_followed = (is_kept || keeper.skeleton.recruit(riders.len(), recruit).is_some())
            && keeper.skeleton.follow(
                posture,
                timing,
                carriers.carriage(carrier),
                &mut cache.broad,
                postures,
            );
        if has_followed {
            if !is_kept {
                self.take_over(number, riders);
            }
            return;
        }
        self.hand_back_in_step(number);
        for (rider, bone) in riders.iter().zip(bones) {
            if self.place(rider.id, &(*place * *bone * rider.offset), step, teleport_distance).is_err() {
                refuse(rider.id);
            }
        }
    }

    fn take_over(&mut self, skeleton: u64, riders: &[Rider]) {
        let keeper = self.cache.skeletons.keepers.entry(skeleton).or_default();
        keeper.riders.extend(riders.iter().map(|rider| rider.id));
        for (rider, &id) in keeper.riders.iter().enumerate() {
            let (placement, travel) = (&mut self.state.placements[id], &mut self.cache.travels[id]);
            placement.is_placed = true;
            travel.takes_part = placement.status.takes_part();
            travel.way = Way::InSkeleton { skeleton, rider };
        }
    }

    /// Gives a skeleton's riders their own poses again. `then` is run on each.
    fn hand_back(&mut self, number: u64, then: impl Fn(&mut Self, BoxId)) {
        while let Some(&id) =
            self.cache.skeletons.keepers.get(&number).and_then(|keeper| keeper.riders.last())
        {
            let stride = self.placed(id).map(|placed| Stride {
                from: placed.from.into(),
                envelope: placed.envelope(),
                is_swept: placed.is_swept,
                rides: placed.is_swept,
            });
            let keeper = self.cache.skeletons.keepers.entry(number).or_default();
            keeper.riders.pop();
            keeper.write_down(keeper.riders.len(), &mut self.state.placements[id]);
            self.cache.travels[id].way = Way::Own(stride.unwrap_or_default());
            self.cache.list(id);
            then(self, id);
        }
    }

    /// The step has begun without them.
    fn hand_back_in_step(&mut self, number: u64) {
        self.hand_back(number, |boxes, id| {
            boxes.state.placements[id].begin_step(&mut boxes.cache.travels[id])
        });
    }

    /// Before any change to a box.
    #[inline]
    pub(super) fn disturb(&mut self, id: BoxId) {
        if let Some(number) = self.settings.hurtboxes.get(id).and_then(|rules| rules.rig) {
            self.hand_back(number, |_, _| {});
        }
    }

    /// A box's move, to be changed.
    pub(super) fn stride_mut(&mut self, id: BoxId) -> &mut Stride {
        self.disturb(id);
        match &mut self.cache.travels[id].way {
            Way::Own(stride) => stride,
            Way::InSkeleton { .. } => unreachable!("its skeleton has just handed it back"),
        }
    }

    /// Once a step's poses are in. The riders of a skeleton that got none sit the step out.
    pub(super) fn drop_unread_skeletons(&mut self) {
        let Skeletons { keepers, unread, .. } = &mut self.cache.skeletons;
        for (number, keeper) in keepers {
            if !std::mem::take(&mut keeper.was_read) {
                unread.push(*number);
            }
        }
        while let Some(number) = self.cache.skeletons.unread.pop() {
            self.hand_back_in_step(number);
            self.cache.skeletons.keepers.remove(&number);
        }
    }

    /// A copy of the state, in which every box has its own pose.
    pub(crate) fn save(&self) -> State {
        let mut saved = self.state.clone();
        for keeper in self.cache.skeletons.keepers.values() {
            for (rider, id) in keeper.riders.iter().enumerate() {
                keeper.write_down(rider, &mut saved.placements[*id]);
            }
        }
        saved
    }
}
