//! The bodies that boxes ride.
//!
//! One arc from a box's last pose to its new one would bend its body's straight run into the swing. So a
//! carrier goes in a straight line while it turns, and a box's own arc is a second motion on top of that.

use glam::{Affine3A, Vec3A};
use slotmap::{SecondaryMap, SlotMap};

use crate::geometry::{Carriage, PoseError};

slotmap::new_key_type! {
    pub struct CarrierId;
}

#[derive(Clone, Default)]
struct Carrier {
    /// A step, and its pose in that.
    placed: Option<(u64, Affine3A)>,
    /// None if it stood still in the last step, or had no pose before that.
    carriage: Option<Carriage>,
}

#[derive(Clone, Default)]
pub struct Carriers(SlotMap<CarrierId, Carrier>);

pub(super) type SavedCarriers = SecondaryMap<CarrierId, (u64, Affine3A)>;

impl Carriers {
    pub fn add(&mut self) -> CarrierId {
        self.0.insert(Carrier::default())
    }

    pub fn remove(&mut self, id: CarrierId) {
        self.0.remove(id);
    }

    pub(super) fn begin_step(&mut self) {
        for carrier in self.0.values_mut() {
            carrier.carriage = None;
        }
    }

    /// A bad pose is ignored, and reported for the boxes on it.
    pub(super) fn place(&mut self, id: CarrierId, pose: &Affine3A, step: u64) {
        let Some(carrier) = self.0.get_mut(id) else { return };
        let before = carrier.placed.take().filter(|(placed_at, _)| placed_at + 1 == step);
        if PoseError::check(pose).is_err() {
            return;
        }
        carrier.placed = Some((step, *pose));
        if let Some((_, from)) = before.filter(|(_, from)| from != pose) {
            carrier.carriage = Some(Carriage::new(&from, pose));
        }
    }

    /// How it moved in the last step, if it did.
    #[inline]
    pub fn carriage(&self, id: Option<CarrierId>) -> Option<&Carriage> {
        self.0.get(id?)?.carriage.as_ref()
    }

    /// Its pose at a fraction of the last step.
    pub(super) fn pose_at(&self, id: CarrierId, t: f32) -> Option<Affine3A> {
        let carrier = self.0.get(id)?;
        let (_, last) = carrier.placed?;
        Some(carrier.carriage.map_or(last, |carriage| carriage.motion.pose_at(t)))
    }

    pub(super) fn shift(&mut self, offset: Vec3A) {
        for carrier in self.0.values_mut() {
            carrier.carriage = None;
            if let Some((_, pose)) = &mut carrier.placed {
                pose.translation += offset;
            }
        }
    }

    pub(super) fn save(&self) -> SavedCarriers {
        self.0.iter().filter_map(|(id, carrier)| Some((id, carrier.placed?))).collect()
    }

    pub(super) fn load(&mut self, saved: &SavedCarriers) {
        for (id, carrier) in &mut self.0 {
            carrier.placed = saved.get(id).copied();
            carrier.carriage = None;
        }
    }
}
