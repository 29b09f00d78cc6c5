//! Fighters 1.6 m apart, each with eight hurt capsules and a blade that turns 0.2 radians a step.

use hitcone_core::geometry::Shape;
use hitcone_core::glam::{Affine3A, Quat, Vec3, vec3};
use hitcone_core::volumes::{Event, HitRules, HurtRules, RigId, Setup, VolumeId, Volumes};

pub const BOXES_EACH: usize = 9;

pub struct Crowd {
    pub world: Volumes<u32>,
    boxes: Vec<VolumeId>,
    pub events: Vec<Event<u32>>,
    wanted: Vec<RigId>,
    steps: u32,
}

impl Crowd {
    pub fn new(count: u32) -> Self {
        let (mut world, mut boxes) = (Volumes::default(), Vec::new());
        for fighter in 0..count {
            let setup = |radius, height| Setup {
                shape: Shape::capsule(radius, height).ok(),
                combatant: u64::from(fighter) + 1,
                enabled: true,
                ..Setup::default()
            };
            boxes.push(VolumeId::Hit(world.add_hitbox(fighter, setup(0.03, 1.0), HitRules::default())));
            let rig = Some(world.add_rig());
            let part =
                |_| VolumeId::Hurt(world.add_hurtbox(fighter, setup(0.1, 0.5), HurtRules::default(), rig));
            boxes.extend((1..BOXES_EACH).map(part));
        }
        Self { world, boxes, events: Vec::new(), wanted: Vec::new(), steps: 0 }
    }

    pub fn step(&mut self) {
        let side = (self.boxes.len() / BOXES_EACH).isqrt();
        let blade = Affine3A::from_rotation_translation(
            Quat::from_rotation_arc(Vec3::Y, Vec3::Z),
            vec3(0.0, 1.3, 1.1),
        );
        self.steps += 1;
        self.world.begin_step();
        for (fighter, boxes) in self.boxes.chunks(BOXES_EACH).enumerate() {
            // A whole number of steps to the turn, so that a test can wait for the fight to repeat.
            let turn = Quat::from_rotation_y(
                ((self.steps as usize + fighter * 12) % 31) as f32 * std::f32::consts::TAU / 31.0,
            );
            let home = vec3((fighter % side) as f32, 0.0, (fighter / side) as f32) * 1.6;
            let body = Affine3A::from_rotation_translation(turn, home);
            self.world.set_pose(boxes[0], &(body * blade)).unwrap();
            for (part, id) in boxes[1..].iter().enumerate() {
                let place = vec3((part % 2) as f32 * 0.3 - 0.15, (part / 2) as f32 * 0.42 + 0.25, 0.0);
                self.world.set_pose(*id, &(body * Affine3A::from_translation(place))).unwrap();
            }
        }
        self.events.clear();
        self.world.find_near(&mut self.wanted);
        self.world.finish_step(1.0 / 60.0, &mut self.events);
        self.world.record_history(1.0 / 60.0, 0.0);
    }
}
