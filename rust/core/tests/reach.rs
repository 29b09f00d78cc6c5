//! How far a swung shape reaches.

use hitcone_core::geometry::Shape;
use hitcone_core::glam::{Affine3A, Vec3, vec3};
use hitcone_core::reach::Dummy;

/// A ball 10 cm across on an arm of 2 m, which turns on the level between two bearings from +Z.
fn reach(direction: Vec3, height: f32, degrees: [f32; 2]) -> f32 {
    let pose = |degrees: f32| {
        Affine3A::from_rotation_y(degrees.to_radians()) * Affine3A::from_translation(vec3(0.0, height, 2.0))
    };
    Dummy::new(direction, 0.3, 1.8)
        .unwrap()
        .farthest_struck(&Shape::sphere(0.05).unwrap(), &[degrees.map(pose).into()])
}

#[test]
fn the_reach_is_that_of_the_arc_and_not_of_its_ends() {
    assert!((reach(Vec3::Z, 1.0, [-70.0, 80.0]) - 2.35).abs() < 0.002);
}

#[test]
fn a_blow_at_the_head_meets_the_capsules_cap() {
    let expected = 2.0 + (0.35f32.powi(2) - 0.25f32.powi(2)).sqrt();
    assert!((reach(Vec3::Z, 1.75, [-70.0, 80.0]) - expected).abs() < 0.003);
}

#[test]
fn what_is_never_struck_gives_0() {
    assert_eq!(reach(Vec3::NEG_Z, 1.0, [-70.0, 80.0]), 0.0);
    assert_eq!(reach(Vec3::Z, 1.9, [-70.0, 80.0]), 0.0);
    assert_eq!(reach(Vec3::Z, 1.0, [20.0, 80.0]), 0.0);
}
