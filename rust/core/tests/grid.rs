//! Sight, against itself and against an exact test of every cell.

mod common;

use hitcone_core::glam::{DVec3, ivec3};
use hitcone_core::grid::{Area, Board, Cell, Rules, Skill, Terrain, Wanted, sees};
use proptest::prelude::*;

fn terrain(solid: &[Cell]) -> Terrain {
    let mut terrain = Terrain::default();
    solid.iter().for_each(|cell| terrain.set_solid(*cell, true).unwrap());
    terrain
}

fn cell(levels: i32) -> impl Strategy<Value = Cell> {
    (-4..4, 0..levels, -4..4).prop_map(Cell::from)
}

/// Whether the segment meets the cell's cube, grown by `margin`.
fn crosses(from: DVec3, to: DVec3, cell: Cell, margin: f64) -> bool {
    let [a, b] = [-margin, 1.0 + margin].map(|side| (cell.as_dvec3() + side - from) / (to - from));
    a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
}

#[test]
fn graze_is_blocked_only_with_no_way_round() {
    let passes = |solid: &[Cell]| sees(&terrain(solid), Cell::ZERO, ivec3(1, 0, 1), [0.9, 0.5]);
    assert_eq!([passes(&[Cell::X]), passes(&[Cell::Z]), passes(&[Cell::X, Cell::Z])], [true, true, false]);
}

proptest! {
    #![proptest_config(common::seeded(60))]

    #[test]
    fn sight_is_symmetric_on_one_level(walls in prop::collection::vec(cell(1), 1..30), eye in 0.0..=1.0, center in 0.0..=1.0) {
        let terrain = terrain(&walls);
        let all = || (0..64).map(|index| ivec3(index % 8 - 4, 0, index / 8 - 4));
        for (a, b) in all().flat_map(|a| all().map(move |b| (a, b))) {
            prop_assert_eq!(sees(&terrain, a, b, [eye, center]), sees(&terrain, b, a, [eye, center]), "{} {}", a, b);
        }
    }

    #[test]
    fn sight_agrees_with_testing_every_cube(solid in prop::collection::vec(cell(4), 1..40), pairs in prop::collection::vec((cell(4), cell(4)), 200)) {
        let terrain = terrain(&solid);
        for (a, b) in pairs {
            let (from, to) = (a.as_dvec3() + DVec3::new(0.5, 1.4, 0.5), b.as_dvec3() + 0.5);
            let meets = |margin| solid.iter().any(|cell| ![a, b].contains(cell) && crosses(from, to, *cell, margin));
            if meets(1e-9) == meets(-1e-9) {
                prop_assert_eq!(sees(&terrain, a, b, [1.4, 0.5]), !meets(0.0), "{} {}", a, b);
            }
        }
    }

    #[test]
    fn valid_cells_are_those_that_pass_one_by_one(
        solid in prop::collection::vec(cell(3), 80), units in prop::collection::vec(cell(4), 12), kind in 0..4usize, count_height: bool,
    ) {
        let mut board = Board::<()>::new(|_| true);
        board.terrain = terrain(&solid);
        let placed: Vec<_> = (1..).zip(units).filter(|(unit, cell)| board.place(*unit, *cell, *unit as i64 % 3).is_ok()).collect();
        let wanted = [Wanted::Enemy, Wanted::Ally, Wanted::Empty, Wanted::Any][kind];
        let skill = Skill { min_range: 1, max_range: 5, wanted, area: Area::Single, area_size: 0, ignore_cover: false, cost: 0, cooldown: 0 };
        let (caster, rules) = (board.caster(placed[0].0).unwrap(), Rules { require_floor: true, count_height, heights: [0.9, 0.5] });
        let everywhere = (-10..10).flat_map(|x| (-10..10).flat_map(move |z| (-6..10).map(move |y| ivec3(x, y, z))));
        let expected: Vec<_> = everywhere.filter(|cell| board.check_target(&caster, *cell, &skill, &rules).is_ok()).collect();
        prop_assert_eq!(board.valid_cells(&caster, &skill, &rules), expected);
    }
}
