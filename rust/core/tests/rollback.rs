//! Random fights with every system, played straight and with rollbacks to random ticks.

mod common;

use std::cell::RefCell;
use std::collections::HashMap;

use common::fight::{Action, Fight, PLAIN_ACTIONS};
use hitcone_core::Systems;
use proptest::prelude::*;

const FIGHTERS: usize = 4;

fn actions() -> impl Strategy<Value = Vec<(usize, Action)>> {
    let action = prop_oneof![
        4 => (-0.2..1.4f32, 0.0..1.5f32).prop_map(|(x, z)| Action::Move(x, z)),
        2 => Just(Action::Slash),
        7 => prop::sample::select(PLAIN_ACTIONS),
        1 => (0..FIGHTERS).prop_map(Action::Mark),
    ];
    prop::collection::vec((0..FIGHTERS, action), 0..3)
}

/// A tick's true actions, those that were predicted, how many ticks are then played again, and whether
/// the game restores its own things before the load.
type Tick = (Vec<(usize, Action)>, Vec<(usize, Action)>, usize, bool);

fn ticks() -> impl Strategy<Value = Vec<Tick>> {
    prop::collection::vec((actions(), actions(), 0..8usize, any::<bool>()), 60)
}

#[test]
fn a_fight_that_is_rolled_back_gives_the_events_and_hashes_of_plain_play() {
    let counts = RefCell::new(HashMap::<&str, usize>::new());
    let outcome = proptest::test_runner::TestRunner::new(common::seeded(160)).run(&ticks(), |ticks| {
        let mut plain = Fight::new(FIGHTERS, 0);
        let expected: Vec<_> = ticks.iter().map(|(actions, ..)| plain.tick(actions)).collect();
        for (kind, count) in plain.counts {
            *counts.borrow_mut().entry(kind).or_default() += count;
        }
        let (mut game, mut saved) = (Fight::new(FIGHTERS, 3), Vec::new());
        for (now, (_, predicted, depth, restores_first)) in ticks.iter().enumerate() {
            saved.push((game.arena.world().save(Systems::ALL), game.fighters.clone()));
            game.tick(predicted);
            let from = now.saturating_sub(*depth);
            let (state, fighters) = saved[from].clone();
            if *restores_first {
                game.restore(&fighters);
            }
            game.arena.world().load(&state);
            game.query();
            game.restore(&fighters);
            prop_assert_eq!(game.arena.world().save(Systems::ALL).hash(), state.hash());
            for tick in from..=now {
                saved[tick] = (game.arena.world().save(Systems::ALL), game.fighters.clone());
                prop_assert_eq!(
                    &game.tick(&ticks[tick].0),
                    &expected[tick],
                    "tick {} after tick {}",
                    tick,
                    now
                );
            }
        }
        Ok(())
    });
    outcome.unwrap();
    let counts = counts.into_inner();
    for kind in [
        "hit",
        "guarded",
        "evaded",
        "stayed",
        "ended",
        "broken off",
        "blocked",
        "clashed",
        "shot hit",
        "shot blocked",
        "expired",
        "cone hit",
        "finished",
        "interrupted",
        "scan",
        "lock",
        "death",
    ] {
        assert!(counts.get(kind) > Some(&20), "too few `{kind}` events to tell: {counts:?}");
    }
}

/// Each pair of fights differs in one tick. The game's own state is then made the same, so only the world remembers.
#[test]
fn two_states_with_one_hash_give_the_same_events_from_the_same_input() {
    let counts = RefCell::new([0; 2]);
    let runner = &mut proptest::test_runner::TestRunner::new(common::seeded(300));
    let outcome = runner.run(&(ticks(), 5..30usize), |(ticks, fork)| {
        let [mut first, mut second] = [0, 3].map(|spares| Fight::new(FIGHTERS, spares));
        (first.names_shots, second.names_shots) = (false, false);
        let (mut have_parted, mut have_met) = (false, false);
        for (now, (actions, other_actions, ..)) in ticks.iter().enumerate() {
            let told = first.tick(actions);
            let other_told = second.tick(if now == fork { other_actions } else { actions });
            prop_assert!(!have_met || told == other_told, "tick {now}: {told:?}, and {other_told:?}");
            if now >= fork && !have_met {
                let fighters = first.fighters.clone();
                let hashes = [&mut first, &mut second].map(|fight| {
                    fight.restore(&fighters);
                    fight.arena.world().save(Systems::ALL).hash()
                });
                // One peer may have freed what the other has only taken out of the world, so that cannot be hashed.
                have_met = hashes[0] == hashes[1] && fighters.iter().all(|fighter| !fighter.is_away);
                have_parted |= hashes[0] != hashes[1];
            }
        }
        counts.borrow_mut()[usize::from(have_parted)] += usize::from(have_met);
        Ok(())
    });
    outcome.unwrap();
    assert!(counts.borrow().iter().all(|count| *count > 15), "too few fights met again to tell: {counts:?}");
}
