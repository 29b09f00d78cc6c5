//! When a hitbox strikes in a step: its window, a wall, and a strike that is taken back.

#[path = "common/duel.rs"]
mod duel;

use duel::Duel;
use hitcone_core::geometry::Touch;
use hitcone_core::glam::Affine3A;
use hitcone_core::volumes::{EventKind, HitRules, VolumeId};

fn wall_at(fraction: f32) -> impl FnOnce(&mut hitcone_core::Simulation) {
    move |world| {
        let stopped = world.meet_obstacles(0.1, |_| vec![(1, Touch { fraction, ..Touch::default() })]);
        assert_eq!(stopped.len(), 1);
    }
}

#[test]
fn a_sweep_is_cut_to_its_window() {
    for (start, end, strikes) in [(0.0, 0.3, 0), (0.45, 0.46, 1), (0.7, 1.0, 0)] {
        let mut duel = Duel::new(&[(start, end)], -1.0);
        duel.play_to(1.0);
        assert_eq!(duel.strikes(1.0), strikes, "{start} to {end}");
    }
}

#[test]
fn two_windows_in_one_step_are_two_swings() {
    let mut duel = Duel::new(&[(0.1, 0.2), (0.6, 0.7)], 0.0);
    duel.play_to(1.0);
    assert_eq!(duel.strikes(0.0), 2);
}

#[test]
fn a_swing_outlasts_a_halted_mixer_but_not_a_stopped_one() {
    for (halts, strikes) in [(true, 0), (false, 1)] {
        let mut duel = Duel::new(&[(0.1, 0.9)], 0.0);
        duel.play_to(0.3);
        assert_eq!(duel.strikes(0.0), 1);
        if halts {
            duel.world.set_mixer_halted(duel.mixer, true);
        } else {
            duel.stop();
        }
        assert_eq!(duel.strikes(0.0), 0);
        duel.world.set_mixer_halted(duel.mixer, false);
        duel.play_to(0.4);
        assert_eq!(duel.strikes(0.0), strikes);
    }
}

#[test]
fn a_swing_that_stays_suspended_does_not_disarm_the_other_hitboxes() {
    let mut duel = Duel::new(&[(0.1, 0.9)], 0.0);
    duel.play_to(0.3);
    duel.strikes(0.0);
    duel.world.set_mixer_halted(duel.mixer, true);
    duel.strikes(0.0);
    let (fist, rules) =
        (duel.world.volumes.new_hitbox(), HitRules { rearm_on_exit: false, ..HitRules::default() });
    for _ in 0..2 {
        duel.world.configure_hitbox(fist, duel.ball(true), rules.clone());
        let events =
            duel.step(0.0, |world| world.volumes.set_pose(VolumeId::Hit(fist), &Affine3A::IDENTITY).unwrap());
        assert_eq!(duel::landed(&events), 1);
        duel.world.configure_hitbox(fist, duel.ball(false), rules.clone());
    }
}

#[test]
fn a_wall_spares_what_lies_behind_it_for_the_rest_of_the_swing() {
    assert_eq!(duel::landed(&Duel::new(&[], -1.0).step(1.0, wall_at(0.6))), 1);
    let mut duel = Duel::new(&[], -1.0);
    assert_eq!(duel.step(1.0, wall_at(0.3)), []);
    assert_eq!(duel.strikes(-1.0), 0);
    duel.world.volumes.begin_swing(duel.blade);
    assert_eq!(duel.strikes(1.0), 1);
}

#[test]
fn a_strike_that_is_taken_back_lands_again_in_the_same_swing() {
    let mut duel = Duel::new(&[], -1.0);
    let EventKind::Landed(receipt) = duel.step(0.0, |_| {})[0].kind else { unreachable!() };
    duel.world.volumes.take_back(duel.blade, &receipt);
    assert_eq!([duel.strikes(0.0), duel.strikes(0.0)], [1, 0]);
}

#[test]
fn a_frame_in_which_the_clip_stands_still_takes_no_share_of_the_step() {
    let mut duel = Duel::new(&[(0.45, 0.55)], -1.0);
    duel.play_to(0.0);
    duel.strikes(-1.0);
    duel.play_to(0.0);
    duel.play_to(1.0);
    assert_eq!(duel.strikes(1.0), 1);
}
