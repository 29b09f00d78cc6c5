use hitcone_core::cone::{
    Body, Cone, Miss, Sighting, Strike, Swing, TargetField, bounce_targets, nearest_first,
};
use hitcone_core::glam::{Vec3, vec3};
use proptest::prelude::*;

mod common;

fn cone(reach: f64, pull_back: f64, half_angle_deg: f64, vertical_deg: f64) -> Cone {
    Cone { reach, pull_back, half_angle_deg, vertical_deg }
}

#[test]
fn targets_exactly_on_an_edge_are_inside() {
    let aimed = cone(5.0, 0.0, 45.0, 45.0).aim(Vec3::ZERO, 0.0);
    for target in [vec3(2.0, 0.0, 2.0), vec3(0.0, -3.0, 3.0), vec3(0.0, 0.0, 5.5)] {
        assert!(aimed.distance(target, 0.5).is_some(), "{target}");
        assert!(aimed.distance(target * vec3(1.001, 1.001, 1.0) + Vec3::Z * 1e-4, 0.5).is_none());
    }
}

#[test]
fn cone_with_no_width_sees_ahead_and_not_astern() {
    let aimed = cone(5.0, 0.0, 0.0, 90.0).aim(Vec3::ZERO, 0.0);
    assert_eq!(aimed.distance(Vec3::Z, 0.0), Some(1.0));
    assert_eq!(aimed.distance(-Vec3::Z, 0.0), None);
}

#[test]
fn target_over_the_apex_skips_both_angles() {
    let aimed = cone(2.0, 1.0, 5.0, 5.0).aim(Vec3::ZERO, 0.0);
    assert_eq!(aimed.distance(vec3(0.0, 9.0, -1.0), 0.0), Some(0.0));
    assert_eq!(aimed.distance(vec3(0.0, f32::NAN, -1.0), 0.0), None);
}

#[test]
fn a_miss_says_which_test_failed_and_by_how_much() {
    let aimed = cone(3.0, 0.0, 30.0, 20.0).aim(Vec3::ZERO, 0.0);
    let why = |target| aimed.explain(target, 0.5).unwrap_err().to_string();
    assert_eq!(why(vec3(0.0, 0.0, 4.0)), "out of reach by 0.50 m");
    assert_eq!(why(vec3(-1.0, 0.0, 1.0)), "outside the horizontal angle by 15.0 degrees");
    assert_eq!(why(vec3(0.0, -1.0, 1.0)), "outside the vertical angle by 25.0 degrees");
    assert_eq!(aimed.explain(Vec3::NAN, 0.5), Err(Miss::NotFinite));
}

#[test]
fn outline_lies_on_the_edge_of_the_tested_region() {
    let aimed = cone(3.0, 0.7, 50.0, 25.0).aim(vec3(1.0, 2.0, 3.0), 1.0);
    let inner = aimed.apex() + aimed.facing() * 2.0;
    for [_, point] in aimed.outline() {
        assert!(aimed.distance(point.lerp(inner, 0.01), 0.0).is_some());
        assert!(aimed.distance(point.lerp(aimed.apex(), -0.01), 0.0).is_none());
    }
}

#[test]
fn combatant_counts_once_at_its_nearest_part_and_ties_go_by_order() {
    let seen = |combatant, distance, order| Sighting { combatant, distance, order, part: order };
    let mut all = vec![seen(1, 3.0, 0), seen(2, 2.0, 2), seen(3, 2.0, 1), seen(1, 1.0, 3)];
    nearest_first(&mut all);
    assert_eq!(all.iter().map(|seen| seen.part).collect::<Vec<_>>(), [3, 1, 2]);
}

#[test]
fn bounces_go_to_unmarked_targets_near_the_primary() {
    let feet = [0.0, 1.0, 3.5, 2.0, 3.0, 2.5].map(|x| Vec3::X * x);
    assert_eq!(bounce_targets(feet.into_iter(), 2, 2, 3.0).collect::<Vec<_>>(), [3, 4]);
}

#[test]
fn window_scans_until_it_closes_and_once_when_jumped() {
    let mut swing = Swing::new(Strike::Window(0.4, 0.55), 2);
    assert_eq!([0.39, 0.4, 0.54, 0.55].map(|at| swing.advance_to(at)), [false, true, true, false]);
    assert_eq!([1, 1, 2, 3].map(|target| swing.claim(target)), [true, false, true, false]);
    let mut jumped = Swing::new(Strike::Window(0.4, 0.55), 2);
    assert_eq!([0.8, 0.9].map(|at| jumped.advance_to(at)), [true, false]);
}

fn position() -> impl Strategy<Value = Vec3> {
    prop_oneof![
        50 => (-20f32..20.0, -3f32..3.0, -20f32..20.0).prop_map(Vec3::from),
        1 => prop::sample::select(vec![Vec3::NAN, Vec3::MAX, Vec3::MIN, Vec3::INFINITY, Vec3::ZERO]),
    ]
}

proptest! {
    #![proptest_config(common::seeded(300))]

    #[test]
    fn field_finds_what_testing_every_target_finds(
        targets in prop::collection::vec((position(), 0.0..3.0), 0..120),
        shape in (0.0..15.0, 0.0..1.0, 0.0..200.0, 0.0..100.0),
        origin in position(),
        yaw in -7.0..7.0,
    ) {
        let bodies: Vec<_> = targets.iter().map(|&(foot, radius)| Body { foot, radius, height: 1.5 }).collect();
        let aimed = cone(shape.0, shape.1, shape.2, shape.3).aim(origin, yaw);
        let mut field = TargetField::default();
        field.rebuild(bodies.iter().copied());
        let mut found = Vec::new();
        field.scan(&aimed, |index, _| found.push(index));
        found.sort_unstable();
        let inside = |index: &usize| aimed.distance(bodies[*index].center(), bodies[*index].radius).is_some();
        prop_assert_eq!(found, (0..bodies.len()).filter(inside).collect::<Vec<_>>());
    }
}
