//! The way of each hitbox through all the steps of a frame, for `get_sweep_poses`.
//!
//! The simulation has the last step's. Most frames have only one, so a path is copied here only when a
//! second step of the same frame is about to replace it.

use std::cell::{Cell, RefCell};

use godot::classes::Engine;
use godot::obj::Singleton;
use hitcone_core::geometry::Path;
use hitcone_core::glam::Affine3A;
use hitcone_core::volumes::{HitboxId, VolumeId, Volumes};
use rustc_hash::FxHashMap;

use crate::scene::World;

/// The most steps of one frame that are kept.
const MAX_STEPS: usize = 32;

/// A path, and the seconds that it took.
type Part = (Path, f64);

#[derive(Default)]
pub struct Trails {
    /// The frame of the last step, and that step's seconds.
    last_step: Cell<Option<(u64, f64)>>,
    earlier: RefCell<FxHashMap<HitboxId, Vec<Part>>>,
}

/// For when the last steps no longer lead to where things are.
pub fn forget_trails(world: &World) {
    world.store::<Trails>().earlier.borrow_mut().clear();
}

/// A clip that is posed less often than the physics ticks makes all its move in one step, and none in the others.
fn moving_part(volumes: &Volumes, id: HitboxId, delta: f64) -> Option<Part> {
    let (_, path) = volumes.sweep(VolumeId::Hit(id))?;
    if path.is_still() { None } else { Some((path, delta.max(volumes.clip_seconds(id)).max(1e-9))) }
}

impl Trails {
    pub fn before_step(&self, volumes: &Volumes, hitboxes: impl Iterator<Item = HitboxId>, delta: f64) {
        let (frame, mut earlier) = (Engine::singleton().get_process_frames(), self.earlier.borrow_mut());
        let last_step = self.last_step.replace(Some((frame, delta)));
        let Some((_, last_delta)) = last_step.filter(|(last_frame, _)| *last_frame == frame) else {
            return earlier.clear();
        };
        for id in hitboxes {
            let Some(part) = moving_part(volumes, id, last_delta) else { continue };
            let parts = earlier.entry(id).or_default();
            if parts.len() + 1 == MAX_STEPS {
                parts.remove(0);
            }
            parts.push(part);
        }
    }

    /// Evenly timed, with both ends. None if the hitbox has not moved.
    pub fn poses(&self, volumes: &Volumes, id: HitboxId, count: usize) -> Option<Vec<Affine3A>> {
        let mut parts = self.earlier.borrow().get(&id).cloned().unwrap_or_default();
        parts.extend(moving_part(volumes, id, self.last_step.get()?.1));
        let ((last, _), seconds) = (parts.last()?, parts.iter().map(|(_, seconds)| seconds).sum::<f64>());
        let pose_at = |mut time: f64| {
            for (path, seconds) in &parts {
                if time < *seconds {
                    return path.pose_at((time / seconds) as f32);
                }
                time -= seconds;
            }
            last.pose_at(1.0)
        };
        Some((0..count).map(|index| pose_at(seconds * index as f64 / (count - 1) as f64)).collect())
    }
}
