//! When a hitbox strikes in a step: its window, a wall, and a strike that is taken back.

use hitcone_core::geometry::Shape;
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::timeline::{Span, WindowPhase, WindowSpans};
use hitcone_core::volumes::{
    Event, HitRules, HitboxId, HurtRules, HurtboxId, Phase, Setup, VolumeId, Volumes,
};

const ATTACKER: u64 = 1;

/// A ball that moves along X, and a victim at X = 0.
struct Fight {
    world: Volumes<()>,
    blade: HitboxId,
    victim: HurtboxId,
}

fn ball(combatant: u64, enabled: bool) -> Setup {
    Setup { shape: Shape::sphere(0.1).ok(), combatant, enabled, ..Setup::default() }
}

fn window(phase: WindowPhase, spans: &[(f32, f32, bool)]) -> WindowSpans {
    WindowSpans {
        phase,
        spans: spans.iter().map(|&(start, end, opens)| Span { start, end, opens }).collect(),
    }
}

impl Fight {
    fn new(windowed: bool, x: f32) -> Self {
        let mut world = Volumes::default();
        let blade = world.add_hitbox((), ball(ATTACKER, true), HitRules { windowed, ..HitRules::default() });
        let victim = world.add_hurtbox((), ball(2, true), HurtRules::default(), None);
        let mut fight = Self { world, blade, victim };
        assert_eq!(fight.strikes(x, |_, _| {}), []);
        fight
    }

    /// Moves the blade to `x` in one step, and gives the strikes. `prepare` runs before the narrow phase.
    fn strikes(&mut self, x: f32, prepare: impl FnOnce(&mut Volumes<()>, HitboxId)) -> Vec<Event<()>> {
        let mut events = Vec::new();
        self.world.begin_step();
        self.world.set_pose(VolumeId::Hit(self.blade), &Affine3A::from_translation(Vec3::X * x)).unwrap();
        self.world.set_pose(VolumeId::Hurt(self.victim), &Affine3A::IDENTITY).unwrap();
        prepare(&mut self.world, self.blade);
        self.world.find_near(&mut Vec::new());
        self.world.finish_step(0.1, &mut events);
        events.retain(|event| matches!(event.phase, Phase::Landed(_)));
        events
    }

    fn strikes_in(&mut self, x: f32, window: WindowSpans) -> usize {
        self.strikes(x, |world, blade| world.set_window(blade, &window)).len()
    }
}

#[test]
fn a_sweep_is_cut_to_its_window() {
    for (start, end, strikes) in [(0.0, 0.3, 0), (0.45, 0.46, 1), (0.7, 1.0, 0)] {
        let spans = window(WindowPhase::Closed, &[(start, end, true)]);
        assert_eq!(Fight::new(true, -1.0).strikes_in(1.0, spans), strikes, "{start} to {end}");
    }
}

#[test]
fn two_windows_in_one_step_are_two_swings() {
    let spans = window(WindowPhase::Closed, &[(0.1, 0.2, true), (0.6, 0.7, true)]);
    assert_eq!(Fight::new(true, 0.0).strikes_in(0.0, spans), 2);
}

#[test]
fn a_swing_outlasts_a_suspended_window_but_not_a_closed_one() {
    for (phase, strikes) in [(WindowPhase::Suspended, 0), (WindowPhase::Closed, 1)] {
        let mut fight = Fight::new(true, 0.0);
        assert_eq!(fight.strikes_in(0.0, window(WindowPhase::Open, &[(0.0, 1.0, true)])), 1);
        assert_eq!(fight.strikes_in(0.0, window(phase, &[])), 0);
        assert_eq!(fight.strikes_in(0.0, window(WindowPhase::Open, &[(1.0, 1.0, false)])), strikes);
    }
}

#[test]
fn a_swing_that_stays_suspended_does_not_disarm_the_other_hitboxes() {
    let mut fight = Fight::new(true, 0.0);
    fight.strikes_in(0.0, window(WindowPhase::Open, &[(0.0, 1.0, true)]));
    fight.strikes_in(0.0, window(WindowPhase::Suspended, &[]));
    let rules = HitRules { rearm_on_exit: false, ..HitRules::default() };
    let fist = fight.world.add_hitbox((), ball(ATTACKER, false), rules);
    for _ in 0..2 {
        fight.world.configure_hitbox(fist, ball(ATTACKER, true), rules);
        let punch =
            |world: &mut Volumes<()>, _| world.set_pose(VolumeId::Hit(fist), &Affine3A::IDENTITY).unwrap();
        assert_eq!(fight.strikes(0.0, punch).len(), 1);
        fight.world.configure_hitbox(fist, ball(ATTACKER, false), rules);
    }
}

#[test]
fn a_wall_spares_what_lies_behind_it_for_the_rest_of_the_swing() {
    assert_eq!(Fight::new(false, -1.0).strikes(1.0, |world, blade| world.stop_at(blade, 0.6)).len(), 1);
    let mut fight = Fight::new(false, -1.0);
    assert_eq!(fight.strikes(1.0, |world, blade| world.stop_at(blade, 0.3)), []);
    assert_eq!(fight.strikes(-1.0, |_, _| {}), []);
    fight.world.begin_swing(fight.blade);
    assert_eq!(fight.strikes(1.0, |_, _| {}).len(), 1);
}

#[test]
fn a_strike_that_is_taken_back_lands_again_in_the_same_swing() {
    let mut fight = Fight::new(false, -1.0);
    let Phase::Landed(receipt) = fight.strikes(0.0, |_, _| {})[0].phase else { unreachable!() };
    fight.world.take_back(fight.blade, &receipt);
    assert_eq!(fight.strikes(0.0, |_, _| {}).len(), 1);
    assert_eq!(fight.strikes(0.0, |_, _| {}), []);
}
