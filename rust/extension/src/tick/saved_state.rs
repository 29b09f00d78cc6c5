use godot::prelude::*;
use hitcone_core::{SavedState, Systems};

use super::phases::{BOXES, CONES, LOCKS};
use crate::scene::World;
use crate::{cone, lock, volumes};

/// All that a `CombatWorld3D`'s later steps depend on, from `save_state`. It never changes, and loads any number of times.
#[derive(GodotClass)]
#[class(no_init)]
pub struct CombatWorldState {
    world: InstanceId,
    systems: i64,
    simulation: SavedState,
    /// The engine's values that go with each system's state.
    attacks: cone::SavedAttacks,
    boxes: volumes::SavedBoxes,
    marks: lock::SavedMarks,
}

#[godot_api]
impl CombatWorldState {
    /// A desync check. It is equal for worlds that were built in the same order and given the same poses, clip times and rays.
    #[func]
    fn get_hash(&self) -> i64 {
        self.simulation.hash() as i64
    }
}

impl CombatWorldState {
    pub(super) fn save(world: &World, systems: i64) -> Self {
        let [cones, boxes, locks] = [CONES, BOXES, LOCKS].map(|system| systems & system != 0);
        let simulation = world.simulation.borrow().save(Systems { cones, boxes, locks });
        Self {
            world: world.id,
            systems,
            simulation,
            attacks: if cones { cone::save(world) } else { Default::default() },
            boxes: if boxes { volumes::save(world) } else { Default::default() },
            marks: if locks { lock::save(world) } else { Default::default() },
        }
    }

    pub(super) fn load(&self, world: &World, systems: i64) -> Result<(), &'static str> {
        if self.world != world.id {
            return Err("the state is another world's");
        }
        if self.systems != systems {
            return Err("the state was saved under other stepped_systems");
        }
        let Systems { cones, boxes, locks } = self.simulation.systems();
        if boxes {
            volumes::prepare_load(world, &self.boxes);
            volumes::forget_trails(world);
        }
        world.simulation.borrow_mut().load(&self.simulation);
        if cones {
            cone::finish_load(world, &self.attacks);
        }
        if locks {
            lock::finish_load(world, &self.marks);
        }
        if boxes {
            volumes::finish_load(world, &self.boxes);
        }
        Ok(())
    }
}
