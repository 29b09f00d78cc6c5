//! Hurtboxes that are given as a skeleton's riders fight exactly as those that are given one by one.

mod common;

use std::cell::{Cell, RefCell};

use common::seeded;
use common::stage::{Arena, Rig, TICK, at, ball, landed};
use hitcone_core::boxes::{HitRules, HurtRules, Rider, Setup};
use hitcone_core::combatants::CombatantId;
use hitcone_core::geometry::{Shape, Touch};
use hitcone_core::glam::{Affine3A, Quat, Vec3, Vec3A};
use hitcone_core::queries::{Probe, Search};
use hitcone_core::{BoxId, CarrierId, Event, Game, Step, Systems, Tick};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

const FIGHTERS: usize = 3;
const BONES: usize = 6;

#[derive(Clone, Copy, Debug)]
enum Action {
    Walk(Vec3),
    Turn(f32),
    Bend(usize, Vec3),
    Scale(f32),
    Stab(Vec3),
    Shoot,
    SwitchBlade,
    SwitchHurtbox(usize),
    ResetSweeps,
    Shift(Vec3),
    SaveAndLoad,
    Squash(usize, f32),
    /// Its skeleton gets no pose in this step.
    Vanish,
    /// This step is a second one in its frame.
    Repeat,
    Look(Vec3),
}

fn vector(most: f32) -> impl Strategy<Value = Vec3> {
    [-most..most, -most..most, -most..most].prop_map(Vec3::from)
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        20 => vector(0.5).prop_map(Action::Walk),
        1 => vector(30.0).prop_map(Action::Walk),
        15 => (-2f32..2.0).prop_map(Action::Turn),
        20 => (0..BONES, vector(0.6)).prop_map(|(bone, to)| Action::Bend(bone, to)),
        1 => prop_oneof![Just(-1.0), 0.8f32..1.3].prop_map(Action::Scale),
        20 => vector(1.0).prop_map(Action::Stab),
        2 => Just(Action::Shoot),
        6 => Just(Action::SwitchBlade),
        2 => (0..BONES).prop_map(Action::SwitchHurtbox),
        1 => Just(Action::ResetSweeps),
        1 => vector(5.0).prop_map(Action::Shift),
        1 => Just(Action::SaveAndLoad),
        1 => (0..BONES, prop_oneof![Just(-1.0), Just(1e-3), 0.3f32..2.0]).prop_map(|(bone, by)| Action::Squash(bone, by)),
        1 => Just(Action::Vanish),
        4 => Just(Action::Repeat),
        10 => vector(0.5).prop_map(Action::Look),
    ]
}

struct Fighter {
    combatant: CombatantId,
    carrier: CarrierId,
    blade: BoxId,
    rig: Rig,
}

struct Crowd {
    arena: Arena,
    fighters: Vec<Fighter>,
    has_riders: bool,
    vanished: Vec<usize>,
    step: Step,
    /// What the rays before this step have found.
    sights: Vec<(BoxId, Touch)>,
}

struct Witness(Vec<Event>);

impl Game for Witness {
    fn tell(&mut self, event: Event) {
        self.0.push(event);
    }
}

impl Crowd {
    fn new(has_riders: bool) -> Self {
        let mut arena = Arena::default();
        let fighters = (0..FIGHTERS).map(|index| Self::add_fighter(&mut arena, index)).collect();
        Self { arena, fighters, has_riders, vanished: Vec::new(), step: Step::of(TICK), sights: Vec::new() }
    }

    fn add_fighter(arena: &mut Arena, index: usize) -> Fighter {
        let (combatant, carrier) = (arena.combatant(), arena.world().boxes.add_carrier());
        let wedge = Shape::hull(&[Vec3::ZERO, Vec3::X * 0.3, Vec3::Y * 0.6, Vec3::Z * 0.3]);
        let shapes = [Shape::capsule(0.2, 0.9), Shape::cuboid(Vec3::new(0.6, 0.2, 0.2)), wedge];
        let setup = |bone: usize| Setup {
            carrier: (index > 0).then_some(carrier),
            ..Setup::new(shapes[bone % shapes.len()].clone().unwrap(), combatant)
        };
        let rules = HurtRules { rig: Some(index as u64), ..HurtRules::default() };
        let offset = Affine3A::from_rotation_z(0.3) * at(0.2);
        let rider = |bone| Rider { id: arena.world().boxes.add_hurtbox(setup(bone), rules), offset };
        let riders = (0..BONES).map(rider).collect();
        let place = at(3.0 * index as f32);
        let rig = Rig { number: index as u64, riders, place, bones: vec![Affine3A::IDENTITY; BONES] };
        Fighter { combatant, carrier, blade: arena.hitbox(ball(combatant), HitRules::default(), place), rig }
    }

    fn act(&mut self, actor: usize, action: Action) {
        let foe = Vec3::from(self.fighters[(actor + 1) % FIGHTERS].rig.place.translation);
        let (Fighter { combatant, blade, rig, .. }, arena) = (&mut self.fighters[actor], &mut self.arena);
        let mut switch = |id: BoxId| {
            let boxes = &mut arena.world().boxes;
            boxes.set_enabled(id, !boxes.is_on(id));
        };
        match action {
            Action::Walk(way) => rig.place.translation += Vec3A::from(way),
            Action::Turn(angle) => rig.place *= Affine3A::from_rotation_y(angle),
            Action::Bend(bone, to) => {
                rig.bones[bone] = Affine3A::from_rotation_translation(Quat::from_scaled_axis(2.0 * to), to);
            }
            Action::Scale(scale) => rig.place *= Affine3A::from_scale(Vec3::splat(scale)),
            Action::Stab(offset) => arena.stage.boxes[*blade] = Affine3A::from_translation(foe + offset),
            Action::Shoot => _ = arena.shoot(Some(*combatant), foe.x - 2.0, foe.x - 1.0),
            Action::SwitchBlade => switch(*blade),
            Action::SwitchHurtbox(bone) => switch(rig.riders[bone].id),
            Action::ResetSweeps => arena.world().reset_sweeps(*combatant),
            Action::Shift(offset) => arena.world().shift_origin(offset),
            Action::SaveAndLoad => {
                let saved = arena.world().save(Systems::ALL);
                arena.world().load(&saved);
            }
            Action::Squash(bone, by) => {
                rig.bones[bone].matrix3.x_axis = rig.bones[bone].matrix3.x_axis.normalize() * by;
            }
            Action::Vanish => self.vanished.push(actor),
            Action::Repeat => self.step.frame_seconds = Some(0.0),
            Action::Look(offset) => {
                let search = Search {
                    probe: Probe::Ray(foe + offset - Vec3::Z * 2.0, foe + offset + Vec3::Z * 2.0),
                    mask: u32::MAX,
                    rewind_seconds: 0.0,
                    sees_paused: false,
                    is_wanted: &|_| true,
                    target_pose: &|_| None,
                };
                self.sights
                    .extend(search.all(arena.world()).iter().map(|found| (found.hurtbox, found.touch)));
            }
        }
    }

    fn pose(&mut self) {
        let stage = &mut self.arena.stage;
        stage.rigs.clear();
        for (index, Fighter { carrier, rig, .. }) in self.fighters.iter().enumerate() {
            stage.carriers.insert(*carrier, rig.place);
            if self.vanished.contains(&index) {
                rig.riders.iter().for_each(|rider| _ = stage.boxes.remove(rider.id));
                continue;
            }
            if self.has_riders {
                stage.rigs.push(rig.clone());
                continue;
            }
            for (rider, bone) in rig.riders.iter().zip(&rig.bones) {
                stage.boxes.insert(rider.id, rig.place * *bone * rider.offset);
            }
        }
        self.vanished.clear();
    }

    /// Gives what the rays before it found, its events, and the hash of the state after it.
    fn step(&mut self) -> (Vec<(BoxId, Touch)>, Vec<Event>, u64) {
        let (simulation, mut witness) =
            (RefCell::new(std::mem::take(self.arena.world())), Witness(Vec::new()));
        let step = std::mem::replace(&mut self.step, Step::of(TICK));
        simulation.borrow_mut().begin_tick(&self.arena.stage);
        Tick::default().run(&simulation, Systems::ALL, step, &self.arena.stage, &mut witness);
        *self.arena.world() = simulation.into_inner();
        (std::mem::take(&mut self.sights), witness.0, self.arena.world().save(Systems::ALL).hash())
    }
}

#[test]
fn riders_give_the_same_events_and_the_same_state_as_single_boxes() {
    let (blows, sights) = (Cell::new(0), Cell::new(0));
    let ticks = vec(vec((0..FIGHTERS, action()), 0..6), 40);
    let check = |ticks: Vec<Vec<(usize, Action)>>| {
        let mut crowds = [Crowd::new(true), Crowd::new(false)];
        for (tick, actions) in ticks.iter().enumerate() {
            let [riders, singles] = crowds.each_mut().map(|crowd| {
                actions.iter().for_each(|&(actor, action)| crowd.act(actor, action));
                crowd.pose();
                crowd.step()
            });
            prop_assert_eq!(format!("{riders:?}"), format!("{singles:?}"), "at {} s", tick as f64 * TICK);
            blows.set(blows.get() + landed(&riders.1).len());
            sights.set(sights.get() + riders.0.len());
        }
        Ok(())
    };
    TestRunner::new(seeded(300)).run(&ticks, check).unwrap();
    assert!(blows.get() > 1000, "only {} blows landed", blows.get());
    assert!(sights.get() > 1000, "rays found only {} boxes", sights.get());
}
