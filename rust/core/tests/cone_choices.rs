//! What follows from the targets that a cone has found: reticles, shots and knockback.

use hitcone_core::cone::weapons::{Weapon, WeaponTable};
use hitcone_core::cone::{ReticleCounts, Shot, Technique, knockback, reticle_places};
use hitcone_core::glam::{Vec3, vec3};

fn places(weapon: &Weapon, technique_count: usize, distances: &[f32]) -> Vec<usize> {
    let technique = Technique { count: technique_count, ..Technique::default() };
    reticle_places(weapon, &technique, distances.iter().map(|distance| Vec3::Z * *distance)).collect()
}

#[test]
fn reticles_go_to_as_many_as_the_weapon_or_the_technique_strikes_and_then_to_bounces() {
    let blade = Weapon { max_targets: 2, bounce_targets: 0, ..WeaponTable::default().get(0).clone() };
    assert_eq!(places(&blade, 0, &[1.0, 2.0, 3.0, 9.0]), [0, 1]);
    assert_eq!(places(&blade, 3, &[1.0, 2.0, 3.0, 9.0]), [0, 1, 2]);
    assert_eq!(places(&blade, 3, &[1.0]), [0]);
    let slicer = Weapon { max_targets: 1, bounce_targets: 3, bounce_radius: 2.5, ..blade };
    assert_eq!(places(&slicer, 0, &[1.0, 2.0, 3.0, 9.0]), [0, 1, 2]);
}

#[test]
fn a_target_of_two_targeters_is_told_of_the_first_to_come_and_the_last_to_go() {
    let mut counts = ReticleCounts::default();
    assert_eq!([counts.add(7), counts.add(7)], [true, false]);
    assert_eq!([counts.remove(7), counts.is_shown(7)], [false, true]);
    assert_eq!([counts.remove(7), counts.is_shown(7)], [true, false]);
}

#[test]
fn a_shot_snaps_to_its_target_but_never_turns_round() {
    let shot = |target| Shot::aimed(Vec3::Y, Vec3::Z, target);
    assert_eq!(shot(None), Shot { origin: vec3(0.0, 1.0, 0.5), direction: Vec3::Z });
    assert!(shot(Some(vec3(3.0, 1.0, 4.5))).direction.abs_diff_eq(vec3(0.6, 0.0, 0.8), 1e-6));
    assert_eq!(shot(Some(vec3(0.1, 1.0, 0.25))).direction, Vec3::Z);
}

#[test]
fn knockback_is_level() {
    assert_eq!(knockback(Vec3::ZERO, vec3(0.0, 5.0, 2.0), 3.0), Vec3::Z * 3.0);
    assert_eq!(knockback(Vec3::ZERO, Vec3::Y, 3.0), Vec3::ZERO);
}
