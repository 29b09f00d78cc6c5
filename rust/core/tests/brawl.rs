//! A long fight of many, with boxes coming and going, pinned to one hash.

use std::collections::{BTreeSet, HashMap};

use hitcone_core::Simulation;
use hitcone_core::geometry::Shape;
use hitcone_core::glam::{Affine3A, Quat, Vec3, vec3};
use hitcone_core::volumes::{EventKind, HitRules, HurtRules, Setup, VolumeId};

/// A turn about Y from arithmetic alone, so that the input is the same on every machine.
fn turn(amount: u32) -> Quat {
    let phase = (amount % 97) as f32 / 97.0 * 2.0 - 1.0;
    Quat::from_xyzw(0.0, 1.0 - phase.abs(), 0.0, phase).normalize()
}

fn spawn(world: &mut Simulation, index: u32) -> Vec<VolumeId> {
    let combatant = world.combatants.add();
    let setup = |shape: Result<Shape, _>| Setup {
        team: i64::from(index % 4),
        ..Setup::new(shape.unwrap(), combatant)
    };
    let blade =
        if index.is_multiple_of(3) { Shape::cuboid(vec3(0.1, 0.04, 1.0)) } else { Shape::capsule(0.05, 1.0) };
    let rules = HitRules {
        rehit_seconds: if index.is_multiple_of(7) { 0.1 } else { 0.0 },
        max_victims: (index % 5 * 20) as usize,
        ..HitRules::default()
    };
    let mut boxes = vec![VolumeId::Hit(world.add_hitbox(setup(blade), rules))];
    for (priority, shape) in
        (0..).zip([Shape::capsule(0.2, 1.0), Shape::sphere(0.15), Shape::cylinder(0.1, 0.6)])
    {
        boxes.push(VolumeId::Hurt(
            world
                .volumes
                .add_hurtbox(setup(shape), HurtRules { layer: 1, priority, rig: Some(0), guard: None }),
        ));
    }
    boxes
}

#[test]
fn long_brawl_gives_the_same_events_on_every_run() {
    let mut world = Simulation::default();
    let mut fighters: Vec<_> = (0..64).map(|index| spawn(&mut world, index)).collect();
    let (mut events, mut open, mut hash, mut landed) =
        (Vec::new(), BTreeSet::new(), 0xcbf2_9ce4_8422_2325_u64, 0);
    let mut fighter_of = HashMap::new();
    for tick in 0..=1200u32 {
        let reborn = tick * 11 % 64;
        if tick % 10 == 0 {
            fighters[reborn as usize].drain(..).for_each(|id| world.volumes.remove(id));
            fighters[reborn as usize] = spawn(&mut world, reborn);
        }
        if tick == 1200 {
            fighters.drain(..).flatten().for_each(|id| world.volumes.remove(id));
        }
        world.begin_boxes(&|_, _| Vec::new());
        for (index, boxes) in (0u32..).zip(&fighters) {
            let home = vec3((index % 8) as f32, 0.0, (index / 8) as f32) * 1.4
                + turn(tick + index * 5) * Vec3::X * 0.4;
            let body = Affine3A::from_rotation_translation(turn(tick * (index % 9 + 1)), home);
            for (id, offset) in boxes.iter().zip([Vec3::Z * 0.9, Vec3::ZERO, Vec3::Y * 0.6, Vec3::X * 0.3]) {
                fighter_of.insert(*id, index);
                world.volumes.set_pose(*id, &(body * Affine3A::from_translation(offset))).unwrap();
            }
        }
        world.finish_boxes(1.0 / 60.0, &mut events);
        for event in events.drain(..) {
            let pair = (event.hitbox, event.hurtbox);
            let kind = match event.kind {
                EventKind::Landed(_) => 0,
                EventKind::Stayed => 1,
                EventKind::Ended => 2,
            };
            landed += u32::from(kind == 0);
            _ = if kind == 2 { open.remove(&pair) } else { open.insert(pair) };
            for word in [
                tick,
                kind,
                fighter_of[&VolumeId::Hit(event.hitbox)],
                fighter_of[&VolumeId::Hurt(event.hurtbox)],
                event.touch.fraction.to_bits(),
                event.touch.point.x.to_bits(),
            ] {
                hash = (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
            }
        }
    }
    assert!(open.is_empty(), "every contact ends");
    assert_eq!((landed, hash), (4015, 9697883019608853720));
}
