//! How a team passes from a target to its combatant, and on to boxes and targeters.

use hitcone_core::teams::{InheritedTeam, Teams};

const ARCHER: u64 = 7;
const STRANGER: u64 = 8;

#[test]
fn the_earliest_target_with_a_team_gives_it() {
    let mut teams = Teams::default();
    teams.add_part(ARCHER, 3, 30);
    teams.add_part(ARCHER, 1, 0);
    teams.add_part(ARCHER, 2, 20);
    assert_eq!(teams.parts_of(ARCHER).collect::<Vec<_>>(), [1, 2, 3]);
    assert_eq!(teams.of(ARCHER), Some(20));
    teams.remove_part(ARCHER, 2);
    assert_eq!(teams.of(ARCHER), Some(30));
    assert_eq!(teams.of(STRANGER), None);
}

#[test]
fn an_arrow_keeps_its_side_when_its_archer_is_gone() {
    let (mut teams, mut arrow) = (Teams::default(), InheritedTeam::default());
    teams.add_part(ARCHER, 1, 5);
    assert_eq!(arrow.resolve(&teams, ARCHER, 0), 5);
    teams.remove_part(ARCHER, 1);
    assert_eq!(arrow.resolve(&teams, ARCHER, 0), 5);
    assert_eq!(arrow.resolve(&teams, ARCHER, 9), 9, "its own team comes first");
    assert_eq!(arrow.resolve(&teams, STRANGER, 0), 0, "a new owner does not get the old one's team");
}

#[test]
fn an_archer_that_comes_back_with_no_team_takes_the_arrows_away() {
    let (mut teams, mut arrow) = (Teams::default(), InheritedTeam::default());
    teams.add_part(ARCHER, 1, 5);
    arrow.resolve(&teams, ARCHER, 0);
    let revision = teams.revision();
    teams.remove_part(ARCHER, 1);
    teams.add_part(ARCHER, 2, 0);
    assert_ne!(teams.revision(), revision);
    assert_eq!(arrow.resolve(&teams, ARCHER, 0), 0);
}
