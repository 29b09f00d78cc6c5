//! Fighters 1.6 m apart, each with hurt capsules and a blade that turns 0.2 radians a step.
//!
//! They stand in squads of 100 that fight alike and apart, so ten times the fighters is ten times the blows.

use std::array::from_fn;

use hitcone_core::boxes::{HitRules, HurtRules, Poses, Rider, Setup};
use hitcone_core::geometry::Shape;
use hitcone_core::glam::{Affine3A, Quat, Vec3, vec3};
use hitcone_core::server::{Server, ServerScene};
use hitcone_core::{BoxId, Scene};

pub const BOXES_EACH: usize = 9;

pub struct Crowd {
    pub server: Server,
    /// How many events the last step had.
    pub events: usize,
    dance: Dance,
}

/// It works each pose out when asked, so that the memory which a crowd takes is the simulation's.
struct Dance {
    boxes: Vec<BoxId>,
    has_skeletons: bool,
    steps: usize,
}

impl Crowd {
    pub fn new(count: u32, has_skeletons: bool) -> Self {
        Self::of(count, has_skeletons, |radius, height| Shape::capsule(radius, height).unwrap())
    }

    /// Each box is the shape that `shape` makes of a radius and a height.
    pub fn of(count: u32, has_skeletons: bool, shape: impl Fn(f32, f32) -> Shape) -> Self {
        let (mut server, mut boxes) = (Server::default(), Vec::new());
        let world = server.simulation();
        for number in 0..count {
            let fighter = world.combatants.add();
            let setup = |radius, height| Setup::new(shape(radius, height), fighter);
            boxes.push(world.boxes.add_hitbox(setup(0.03, 1.0), HitRules::default()));
            let rules = HurtRules { rig: Some(number.into()), ..HurtRules::default() };
            for _ in 1..BOXES_EACH {
                boxes.push(world.boxes.add_hurtbox(setup(0.1, 0.5), rules));
            }
        }
        Self { server, events: 0, dance: Dance { boxes, has_skeletons, steps: 0 } }
    }

    pub fn step(&mut self) {
        self.dance.steps += 1;
        self.events = 0;
        self.server.step(1.0 / 60.0, &self.dance, |_, _| self.events += 1);
    }
}

impl Scene for Dance {
    fn read_poses(&self, poses: &mut Poses) {
        let side = (self.boxes.len() / BOXES_EACH).div_ceil(100).isqrt();
        let blade = Affine3A::from_rotation_translation(
            Quat::from_rotation_arc(Vec3::Y, Vec3::Z),
            vec3(0.0, 1.3, 1.1),
        );
        for (fighter, boxes) in self.boxes.chunks(BOXES_EACH).enumerate() {
            let (squad, place) = (fighter / 100, fighter % 100);
            // A whole number of steps to the turn, so that a test can wait for the fight to repeat.
            let turn =
                Quat::from_rotation_y(((self.steps + place * 12) % 31) as f32 * std::f32::consts::TAU / 31.0);
            let home =
                vec3((squad % side * 12 + place % 10) as f32, 0.0, (squad / side * 12 + place / 10) as f32)
                    * 1.6;
            let body = Affine3A::from_rotation_translation(turn, home);
            poses.set_box(boxes[0], &(body * blade)).unwrap();
            let bones: [_; BOXES_EACH - 1] = from_fn(|part| {
                Affine3A::from_translation(vec3(
                    (part % 2) as f32 * 0.3 - 0.15,
                    (part / 2) as f32 * 0.42 + 0.25,
                    0.0,
                ))
            });
            if self.has_skeletons {
                let riders: [_; BOXES_EACH - 1] =
                    from_fn(|part| Rider { id: boxes[part + 1], offset: Affine3A::IDENTITY });
                poses.set_riders(fighter as u64, &riders, (&body, &bones), |id| panic!("{id:?} was refused"));
            } else {
                boxes[1..]
                    .iter()
                    .zip(bones)
                    .for_each(|(id, bone)| poses.set_box(*id, &(body * bone)).unwrap());
            }
        }
    }
}

impl ServerScene for Dance {}
