//! Where a rewound ray finds a hurtbox.

use hitcone_core::geometry::Shape;
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::volumes::{HurtRules, Probe, Search, Setup, VolumeId, Volumes};

/// A ball of radius 0.5 that stood at each of these places on X, a second apart. None is disabled.
fn recorded(places: &[Option<f32>], seconds_kept: f64) -> Volumes<()> {
    let mut world = Volumes::default();
    let setup = |enabled| Setup { shape: Shape::sphere(0.5).ok(), enabled, ..Setup::default() };
    let ball = world.add_hurtbox((), setup(true), HurtRules::default(), None);
    for place in places {
        world.configure_hurtbox(ball, setup(place.is_some()), HurtRules::default());
        world.begin_step();
        if let Some(x) = place {
            world.set_pose(VolumeId::Hurt(ball), &Affine3A::from_translation(Vec3::X * *x)).unwrap();
        }
        world.find_near(&mut Vec::new());
        world.finish_step(1.0, &mut Vec::new());
        world.record_history(1.0, seconds_kept);
    }
    world
}

/// The ball's centre on X, to a centimetre.
fn seen(world: &mut Volumes<()>, rewind_seconds: f64) -> Option<f32> {
    let probe = Probe::Ray(Vec3::X * -100.0, Vec3::X * 100.0);
    let found = world.query(&Search { probe, mask: 1, rewind_seconds, sees_paused: false });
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
