//! Blades that meet each other, and walls that they glance off.

use hitcone_core::Simulation;
use hitcone_core::geometry::{Shape, Touch};
use hitcone_core::glam::{Affine3A, Quat, Vec3, vec3};
use hitcone_core::volumes::{
    Block, EventKind, HitRules, HitboxId, HurtRules, HurtboxId, Obstacle, Setup, VolumeId,
};

fn clashing() -> HitRules {
    HitRules { clashes: true, meets_walls: true, ..HitRules::default() }
}

#[derive(Default)]
struct Arena {
    world: Simulation,
    poses: Vec<(VolumeId, Affine3A)>,
    /// Each hitbox that meets a wall in every step, the wall's number and the fraction.
    walls: Vec<(HitboxId, u64, f32)>,
}

impl Arena {
    fn blade(&mut self, shape: Shape, rules: HitRules, pose: Affine3A) -> HitboxId {
        let combatant = self.world.combatants.add();
        let id = self.world.add_hitbox(Setup::new(shape, combatant), rules);
        self.poses.push((VolumeId::Hit(id), pose));
        id
    }

    fn ball(&mut self, rules: HitRules, x: f32) -> HitboxId {
        self.blade(Shape::sphere(0.1).unwrap(), rules, at(x))
    }

    fn victim(&mut self, x: f32) -> HurtboxId {
        let setup = Setup::new(Shape::sphere(0.1).unwrap(), self.world.combatants.add());
        let id = self.world.volumes.add_hurtbox(setup, HurtRules::default());
        self.poses.push((VolumeId::Hurt(id), at(x)));
        id
    }

    /// Gives the blocks, and the hurtboxes that were struck.
    fn step(&mut self, moves: &[(HitboxId, Affine3A)]) -> (Vec<Block>, Vec<HurtboxId>) {
        self.world.begin_boxes(&|_, _| Vec::new());
        for (id, pose) in &mut self.poses {
            *pose =
                moves.iter().find(|(moved, _)| VolumeId::Hit(*moved) == *id).map_or(*pose, |(_, pose)| *pose);
            self.world.volumes.set_pose(*id, pose).unwrap();
        }
        let blocks = self.world.meet_obstacles(0.1, |probe| {
            let own = self.walls.iter().filter(|(hitbox, ..)| *hitbox == probe.hitbox);
            own.map(|&(_, wall, fraction)| (wall, Touch { fraction, ..Touch::default() })).collect()
        });
        let mut events = Vec::new();
        self.world.finish_boxes(0.1, &mut events);
        events.retain(|event| matches!(event.kind, EventKind::Landed(_)));
        (blocks, events.iter().map(|event| event.hurtbox).collect())
    }
}

fn at(x: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::X * x)
}

fn obstacles(blocks: &[Block]) -> Vec<Obstacle> {
    blocks.iter().map(|block| block.obstacle).collect()
}

#[test]
fn thin_blades_that_cross_at_170_degrees_a_step_always_clash_and_never_when_5_mm_clear() {
    // Each is 1 cm thick and turns on the level about its own hilt. One lies `height` above the other.
    let blade = |hilt: Vec3, degrees: f32| {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(degrees.to_radians()), hilt)
            * Affine3A::from_rotation_translation(Quat::from_rotation_x(90f32.to_radians()), Vec3::Z * 0.6)
    };
    for (height, expected) in [(0.005, 200), (0.015, 0)] {
        let mut clashes = 0;
        for swing in 0..200 {
            let (mut arena, lead) = (Arena::default(), 10.0 + swing as f32 * 0.75);
            let poses = |turned: f32| {
                [blade(Vec3::ZERO, turned - lead), blade(vec3(0.0, height, 1.6), 180.0 + turned - lead)]
            };
            let ids =
                poses(0.0).map(|pose| arena.blade(Shape::capsule(0.005, 1.0).unwrap(), clashing(), pose));
            // They start apart, even where the lead is short.
            let (early, _) = arena.step(&[]);
            let (blocks, _) = arena.step(&[(ids[0], poses(170.0)[0]), (ids[1], poses(170.0)[1])]);
            assert_eq!(early, []);
            clashes += blocks.len() / 2;
        }
        assert_eq!(clashes, expected);
    }
}

#[test]
fn a_blade_that_clashes_strikes_only_what_it_met_before_whichever_came_first() {
    let outcomes = [false, true].map(|is_swapped| {
        let mut arena = Arena::default();
        let mut starts = [-2.0, 2.0];
        starts.rotate_left(usize::from(is_swapped));
        let blades = starts.map(|x| arena.ball(clashing(), x));
        let [near, _] = [-1.0, 3.0].map(|x| arena.victim(x));
        arena.step(&[]);
        let (blocks, struck) =
            arena.step(&[(blades[0], at(-2.0 * starts[0])), (blades[1], at(-2.0 * starts[1]))]);
        assert_eq!(struck, [near]);
        assert!(blades.iter().all(|blade| !arena.world.volumes.is_active(*blade)));
        assert!((blocks[0].speed - 120.0).abs() < 0.01);
        blocks.iter().map(|block| block.touch).collect::<Vec<_>>()
    });
    assert_eq!(outcomes[0], outcomes[1]);
}

#[test]
fn a_blade_that_a_wall_has_stopped_clashes_with_nothing_and_a_clash_keeps_it_from_a_later_wall() {
    for (wall_at, is_walled) in [(0.2, true), (0.8, false)] {
        let mut arena = Arena::default();
        let [own, rival] = [-2.0, 2.0].map(|x| arena.ball(clashing(), x));
        arena.step(&[]);
        arena.walls.push((own, 7, wall_at));
        let (blocks, _) = arena.step(&[(own, at(2.0)), (rival, at(-2.0))]);
        assert_eq!(obstacles(&blocks).contains(&Obstacle::Wall(7)), is_walled);
        assert_eq!(blocks.len(), if is_walled { 1 } else { 2 });
        assert_eq!(arena.world.volumes.is_active(rival), is_walled);
    }
}

#[test]
fn a_blade_that_goes_on_meets_each_obstacle_once_in_a_swing() {
    let (mut arena, rules) =
        (Arena::default(), HitRules { stops_at_walls: false, stops_at_clash: false, ..clashing() });
    let [own, _] = [0.0, 0.1].map(|x| arena.ball(rules.clone(), x));
    let victim = arena.victim(-0.15);
    arena.walls = vec![(own, 7, 0.0), (own, 8, 0.5)];
    let (blocks, struck) = arena.step(&[]);
    assert_eq!((blocks.len(), struck), (4, vec![victim]));
    assert_eq!(arena.step(&[]).0, []);
    arena.world.volumes.begin_swing(own);
    assert_eq!(arena.step(&[]).0.len(), 4);
}
