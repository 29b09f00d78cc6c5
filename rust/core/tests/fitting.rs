//! The shapes that are fitted to marked meshes, and to the flesh of a skeleton.

use hitcone_core::authoring::{Fit, FitError, Limb, Outline, ShapeKind, fit_limbs};
use hitcone_core::glam::{Affine3A, Vec3, vec3};

fn corners(center: Vec3, size: Vec3) -> Vec<Vec3> {
    let side = |bits: u8, bit: u8| if bits & bit == 0 { -0.5 } else { 0.5 };
    (0..8).map(|bits| center + size * vec3(side(bits, 1), side(bits, 2), side(bits, 4))).collect()
}

fn axis_of(fit: &Fit) -> Vec3 {
    fit.pose.transform_vector3(Vec3::Y).abs()
}

#[test]
fn a_capsule_lies_along_the_longest_side_of_its_mesh() {
    let fit = Fit::around(ShapeKind::Capsule, &corners(Vec3::ONE, vec3(0.25, 0.5, 2.0))).unwrap();
    assert_eq!(fit.outline, Outline::Capsule { radius: 0.25, height: 2.0 });
    assert_eq!(Vec3::from(fit.pose.translation), Vec3::ONE);
    assert!(axis_of(&fit).abs_diff_eq(Vec3::Z, 1e-6));
}

#[test]
fn a_hull_drops_inner_points_and_a_flat_mesh_is_refused() {
    let points = [corners(Vec3::ZERO, Vec3::ONE), corners(Vec3::ZERO, Vec3::splat(0.5))].concat();
    let Outline::Hull(kept) = Fit::around(ShapeKind::Hull, &points).unwrap().outline else { unreachable!() };
    assert_eq!(kept.len(), 8);
    assert_eq!(Fit::around(ShapeKind::Box, &corners(Vec3::ZERO, vec3(1.0, 0.0, 1.0))), Err(FitError::Flat));
}

#[test]
fn a_finger_joins_its_arm_and_the_arm_gets_a_capsule_along_its_flesh() {
    let limb =
        |parent, center, size| Limb { parent, rest: Affine3A::IDENTITY, points: corners(center, size) };
    let fits = fit_limbs(vec![
        limb(None, Vec3::ZERO, vec3(0.4, 2.0, 0.4)),
        limb(Some(0), Vec3::X * 0.75, vec3(1.0, 0.1, 0.1)),
        limb(Some(1), Vec3::X * 1.3, vec3(0.1, 0.02, 0.02)),
    ]);
    assert_eq!(fits.iter().map(|(bone, _)| *bone).collect::<Vec<_>>(), [0, 1]);
    let arm = &fits[1].1;
    assert!(axis_of(arm).abs_diff_eq(Vec3::X, 1e-4));
    assert!(matches!(arm.outline, Outline::Capsule { height, .. } if (height - 1.1).abs() < 1e-4), "{arm:?}");
}
