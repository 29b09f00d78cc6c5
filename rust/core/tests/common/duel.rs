//! A ball that moves along X in a clip of one second, and a victim at X = 0.

use std::sync::Arc;

use hitcone_core::Simulation;
use hitcone_core::combatants::CombatantId;
use hitcone_core::geometry::Shape;
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::timeline::{Advance, Clip, Looping, MixerId, MixerReport, Reading, Window};
use hitcone_core::volumes::{
    Event, EventKind, HitRules, HitWindow, HitboxId, HurtRules, HurtboxId, Setup, VolumeId,
};

pub struct Duel {
    pub world: Simulation,
    pub mixer: MixerId,
    pub blade: HitboxId,
    pub rules: HitRules,
    pub victim: HurtboxId,
    attacker: CombatantId,
    windows: Vec<Window>,
}

pub fn landed(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event.kind, EventKind::Landed(_))).count()
}

impl Duel {
    /// The blade starts at `x`. With no windows it is always live.
    pub fn new(windows: &[(f64, f64)], x: f32) -> Self {
        let mut world = Simulation::default();
        let (attacker, defender, mixer) = (world.combatants.add(), world.combatants.add(), world.add_mixer());
        let window = (!windows.is_empty()).then(|| HitWindow { mixer, name: String::new() });
        let rules = HitRules { window, meets_walls: true, ..HitRules::default() };
        let victim = world
            .volumes
            .add_hurtbox(Setup::new(Shape::sphere(0.1).unwrap(), defender), HurtRules::default());
        let windows = windows.iter().map(|&(start, end)| Window { start, end }).collect();
        let mut duel =
            Self { blade: world.volumes.new_hitbox(), world, mixer, rules, victim, attacker, windows };
        duel.world.configure_hitbox(duel.blade, duel.ball(true), duel.rules.clone());
        assert_eq!(duel.strikes(x), 0);
        duel
    }

    pub fn ball(&self, enabled: bool) -> Setup {
        Setup { enabled, ..Setup::new(Shape::sphere(0.1).unwrap(), self.attacker) }
    }

    pub fn play_to(&mut self, position: f64) {
        let clip = Arc::new(Clip::new("slash", 1.0, Looping::Once, []));
        let report = MixerReport::Posed(vec![Reading::new(&clip, position, Advance::Forward)]);
        self.world.report_mixer(self.mixer, report, &|_, _| self.windows.clone());
    }

    pub fn stop(&mut self) {
        self.world.report_mixer(self.mixer, MixerReport::Stopped, &|_, _| Vec::new());
    }

    /// Moves the blade to `x` in one step. `prepare` runs when the poses are in.
    pub fn step(&mut self, x: f32, prepare: impl FnOnce(&mut Simulation)) -> Vec<Event> {
        let mut events = Vec::new();
        self.world.begin_boxes(&|_, _| self.windows.clone());
        self.world
            .volumes
            .set_pose(VolumeId::Hit(self.blade), &Affine3A::from_translation(Vec3::X * x))
            .unwrap();
        self.world.volumes.set_pose(VolumeId::Hurt(self.victim), &Affine3A::IDENTITY).unwrap();
        prepare(&mut self.world);
        self.world.finish_boxes(0.1, &mut events);
        events
    }

    pub fn strikes(&mut self, x: f32) -> usize {
        landed(&self.step(x, |_| {}))
    }
}
