//! Where a rewound ray finds a hurtbox.

mod common;

use hitcone_core::geometry::Shape;
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::volumes::{HurtRules, HurtboxId, Probe, Search, Setup, VolumeId};
use hitcone_core::{Simulation, Systems};
use proptest::prelude::*;

/// A ball of radius 0.5 that stood at each of these places on X, a second apart. None is disabled.
fn recorded(places: &[Option<f32>], seconds_kept: f64) -> Simulation {
    let mut world = Simulation::default();
    world.volumes.history_seconds = seconds_kept;
    let ball = world.volumes.new_hurtbox();
    record(&mut world, ball, places);
    world
}

fn record(world: &mut Simulation, ball: HurtboxId, places: &[Option<f32>]) {
    for place in places {
        let setup = Setup { shape: Shape::sphere(0.5).ok(), enabled: place.is_some(), ..Setup::default() };
        world.volumes.configure_hurtbox(ball, setup, HurtRules::default());
        world.begin_boxes(&|_, _| Vec::new());
        if let Some(x) = place {
            world.volumes.set_pose(VolumeId::Hurt(ball), &Affine3A::from_translation(Vec3::X * *x)).unwrap();
        }
        world.finish_boxes(1.0, &mut Vec::new());
        world.pass_time(Some(1.0));
    }
}

/// The ball's centre on X, to a centimetre.
fn seen(world: &mut Simulation, rewind_seconds: f64) -> Option<f32> {
    let probe = Probe::Ray(Vec3::X * -100.0, Vec3::X * 100.0);
    let found = world
        .volumes
        .query(&Search { probe, mask: 1, rewind_seconds, sees_paused: false }, &world.combatants);
    found.first().map(|found| ((found.touch.point.x + 0.5) * 100.0).round() / 100.0)
}

#[test]
fn a_rewind_lies_between_two_records_and_stops_at_the_oldest_kept() {
    let mut world = recorded(&[0.0, 2.0, 4.0, 6.0].map(Some), 2.0);
    assert_eq!([0.0, 0.25, 1.0, 9.0].map(|ago| seen(&mut world, ago)), [6.0, 5.5, 4.0, 2.0].map(Some));
}

#[test]
fn a_teleport_is_not_blended() {
    let mut world = recorded(&[0.0, 50.0].map(Some), 2.0);
    assert_eq!([0.25, 0.75].map(|ago| seen(&mut world, ago)), [50.0, 0.0].map(Some));
}

#[test]
fn a_hurtbox_is_not_found_at_a_moment_when_it_was_disabled() {
    let mut world = recorded(&[Some(1.0), None, Some(3.0)], 5.0);
    assert_eq!([1.0, 2.0].map(|ago| seen(&mut world, ago)), [None, Some(1.0)]);
}

#[test]
fn with_no_history_a_rewind_sees_the_present() {
    assert_eq!(seen(&mut recorded(&[0.0, 2.0].map(Some), 0.0), 1.0), Some(2.0));
}

#[test]
fn a_load_drops_the_history_that_is_newer_than_its_state() {
    let mut world = recorded(&[0.0, 2.0].map(Some), 9.0);
    let Some(VolumeId::Hurt(ball)) = world.volumes.ids().next() else { unreachable!() };
    let saved = world.save(Systems::ALL);
    record(&mut world, ball, &[8.0, 9.0].map(Some));
    world.load(&saved);
    assert_eq!(world.volumes.time(), 2.0);
    assert_eq!([0.0, 0.5].map(|ago| seen(&mut world, ago)), [2.0, 1.0].map(Some));
    record(&mut world, ball, &[Some(4.0)]);
    assert_eq!([0.5, 1.5].map(|ago| seen(&mut world, ago)), [3.0, 1.0].map(Some));
}

/// Mostly it rests or creeps. Now and then it teleports, or is disabled.
fn wanderings() -> impl Strategy<Value = Vec<Option<f32>>> {
    let step = prop_oneof![14 => Just(Some(0.0)), 3 => (-8..8i8).prop_map(|way| Some(way.into())), 1 => Just(Some(41.0)), 1 => Just(None)];
    prop::collection::vec(step, 90).prop_map(|steps| {
        let mut x = 0.0_f32;
        let mut go = |way: f32| {
            x = (x + way + 60.0).rem_euclid(120.0) - 60.0;
            x
        };
        steps.into_iter().map(|way| way.map(&mut go)).collect()
    })
}

proptest! {
    #![proptest_config(common::seeded(40))]

    #[test]
    fn a_thin_ray_finds_a_hurtbox_wherever_it_was(places in wanderings(), undone in wanderings(), cut in 1..89usize) {
        let mut world = recorded(&places[..cut], 200.0);
        let Some(VolumeId::Hurt(ball)) = world.volumes.ids().next() else { unreachable!() };
        let saved = world.save(Systems::ALL);
        record(&mut world, ball, &undone[..30]);
        world.load(&saved);
        world.volumes.history_seconds = 50.0;
        record(&mut world, ball, &places[cut..]);
        for ago in 1..49 {
            let (earlier, later) = (places[88 - ago], places[89 - ago]);
            let between = earlier.zip(later).filter(|(a, b)| (a - b).abs() <= 10.0).map(|(a, b)| a + (b - a) * 0.25);
            for (rewind_seconds, wanted) in [(ago as f64, later), (ago as f64 + 0.75, between.or(earlier))] {
                prop_assert_eq!(seen(&mut world, rewind_seconds), wanted, "{} s ago", rewind_seconds);
                let top = Vec3::new(wanted.unwrap_or(0.0), 5.0, 0.0);
                let search = Search { probe: Probe::Ray(top, top.with_y(-5.0)), mask: 1, rewind_seconds, sees_paused: false };
                prop_assert_eq!(world.volumes.query_first(&search, &world.combatants, |_| true).is_some(), wanted.is_some());
            }
        }
    }
}
