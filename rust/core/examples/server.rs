//! A game server's hit detection, with no engine: a swung sword, and a shot judged as its shooter saw it.

use std::error::Error;

use hitcone_core::geometry::Shape;
use hitcone_core::glam::{Affine3A, Vec3, vec3};
use hitcone_core::volumes::{HitRules, HurtRules, Phase, Probe, Search, Setup, VolumeId, Volumes};

const TICK: f64 = 1.0 / 60.0;
const HISTORY_SECONDS: f64 = 0.5;

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = Volumes::default();
    let setup = |shape, combatant| Setup { shape: Some(shape), combatant, enabled: true, ..Setup::default() };
    let sword =
        world.add_hitbox("sword", setup(Shape::cuboid(vec3(0.02, 0.05, 1.0))?, 1), HitRules::default());
    let goblin = world.add_hurtbox("goblin", setup(Shape::capsule(0.1, 1.2)?, 2), HurtRules::default(), None);

    let mut events = Vec::new();
    for tick in 0..30u8 {
        let swing =
            Affine3A::from_rotation_y(f32::from(tick.min(3)) - 1.5) * Affine3A::from_translation(Vec3::Z);
        world.begin_step();
        world.set_pose(VolumeId::Hit(sword), &swing)?;
        world.set_pose(
            VolumeId::Hurt(goblin),
            &Affine3A::from_translation(vec3(f32::from(tick) * 0.1, 0.0, 1.2)),
        )?;
        // Only rigs that were given an anchor are ever asked for.
        world.find_near(&mut Vec::new());
        world.finish_step(TICK, &mut events);
        world.record_history(TICK, HISTORY_SECONDS);
        for event in events.drain(..).filter(|event| matches!(event.phase, Phase::Landed(_))) {
            println!(
                "tick {tick}: {} struck {} at {:.2}",
                event.labels[0], event.labels[1], event.touch.point
            );
        }
    }

    let probe = Probe::Ray(vec3(2.0, 0.0, -10.0), vec3(2.0, 0.0, 10.0));
    for (title, rewind_seconds) in [("late shot", 0.0), ("rewound shot", 0.15)] {
        let found = world.query(&Search { probe, mask: u32::MAX, rewind_seconds, sees_paused: false });
        println!("{title} hits {}", found.first().map_or("nothing", |hit| hit.label));
    }
    Ok(())
}
