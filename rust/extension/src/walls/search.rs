//! Which bodies are walls to a blow, and which of them it meets.

use std::collections::hash_map::Entry;

use godot::classes::{Shape3D, SphereShape3D};
use godot::prelude::*;
use hitcone_core::boxes::Fighters;
use hitcone_core::geometry::{Path, Shape, Sweeper, Touch};
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::walls::{Capsule, ShotWay, WallTouch, Walls};
use rustc_hash::{FxHashMap, FxHashSet};

use super::engine_sweep::{BodyQuery, sweep_bodies};
use super::flat_survey::{Regular, Roll};
use super::motions::Motions;
use super::servers::flush_edits;
use super::shapes::ShapeReader;
use super::survey::{Found, Instruments, PhysicsWorld, Survey};
use crate::boxes::WallSettings;
use crate::engine::convert::{from_key, key};
use crate::engine::direct::is_standing;
use crate::engine::{BodyHit, Handle, tree};
use crate::scene::CombatantNodes;

/// To look over a region takes nine questions, so with fewer sweeps than twice that, each asks for itself.
const SWEEPS_FOR_A_REGION: usize = 18;
/// Where a region has had more shapes than sweeps, it is not tried again for this many steps.
const STEPS_AFTER_A_CROWD: u8 = 30;
/// No node's key has this bit, which marks a reference-counted object.
const NO_NODE: u64 = 1 << 63;

/// The number by which the simulation knows a body. One node, such as a `GridMap`, may be many bodies to the server.
pub(super) fn wall_number(rid: Rid, collider_key: u64) -> u64 {
    if collider_key == 0 { rid.to_u64() | NO_NODE } else { collider_key }
}

pub(super) fn touch_on(body: &BodyHit, touch: Touch) -> WallTouch {
    WallTouch {
        wall: wall_number(body.rid, body.collider.as_ref().map_or(0, key)),
        touch,
        ..WallTouch::default()
    }
}

/// None for a body that has been freed, or that only the physics server knows.
pub fn wall_node(number: u64) -> Option<Gd<Node>> {
    from_key(number)
}

/// A wall is a body on the mask that is neither the blow's own nor a fighter's.
pub struct WallRule<'a> {
    pub settings: WallSettings,
    /// Its bodies are the blow's own.
    pub combatant: Handle,
    /// The keys of the nodes that carry the blow.
    pub carriers: &'a [u64],
}

impl WallRule<'_> {
    fn is_own(&self, body: &Gd<Node>) -> bool {
        self.carriers.contains(&key(body)) || tree::owns(&self.combatant, body)
    }
}

/// What a world keeps about its walls.
#[derive(Default)]
pub struct Surveyor {
    pub motions: Motions,
    pub(super) shapes: ShapeReader,
    /// Those of this step.
    pub(super) surveys: FxHashMap<WallSettings, Survey>,
    /// For how many more steps each goes without looking over a region.
    waits: FxHashMap<WallSettings, u8>,
    /// For the shots that the engine must sweep, with their mask and radius.
    ball: Option<((u32, f32), BodyQuery)>,
    regulars: FxHashMap<WallSettings, Vec<Regular>>,
    pub(super) sweeper: Sweeper,
}

impl Surveyor {
    pub fn begin_step(&mut self, seconds: f32, teleport_distance: f32) {
        self.motions.begin_step(seconds, teleport_distance);
        self.shapes.begin_step();
        self.waits.retain(|_, wait| std::mem::replace(wait, wait.saturating_sub(1)) > 0);
    }

    pub fn shift(&mut self, offset: Vec3) {
        self.motions.shift(offset);
        self.surveys.clear();
    }

    pub fn end_step(&mut self) {
        self.surveys.clear();
        self.ball = None;
    }

    pub fn has_wall(number: u64) -> bool {
        number & NO_NODE != 0 || wall_node(number).as_ref().is_some_and(is_standing)
    }
}

pub struct WallSearch<'a> {
    pub world: PhysicsWorld,
    pub nodes: &'a CombatantNodes,
    pub fighters: &'a Fighters,
    pub surveyor: &'a mut Surveyor,
}

impl Found {
    pub(super) fn counts<'a>(&'a self, rule: &'a WallRule) -> impl Fn(u64) -> bool + 'a {
        |place| {
            let collider = &self.bodies[place as usize].collider;
            collider.key() == 0
                || collider.unchecked().is_some_and(|body| is_standing(body) && !rule.is_own(body))
        }
    }

    pub(super) fn named(&self, met: WallTouch) -> WallTouch {
        let body = &self.bodies[met.wall as usize];
        WallTouch { wall: wall_number(body.rid, body.collider.key()), ..met }
    }
}

pub(super) fn earlier(first: Option<WallTouch>, second: Option<WallTouch>) -> Option<WallTouch> {
    first.into_iter().chain(second).min_by(|a, b| a.touch.fraction.total_cmp(&b.touch.fraction))
}

fn is_leaving(touch: &Touch, start: f32) -> bool {
    touch.fraction <= start && touch.direction.dot(touch.normal) > 0.0
}

impl WallSearch<'_> {
    pub(super) fn is_nobodys(
        nodes: &CombatantNodes,
        fighters: &Fighters,
        settings: WallSettings,
        body: &Gd<Node>,
    ) -> bool {
        settings.meets_fighters || nodes.owner_of(body, |id, _| fighters.is_no_wall(id)).is_none()
    }

    pub(super) fn is_wall(&self, rule: &WallRule, body: &BodyHit) -> bool {
        body.collider.as_ref().is_none_or(|body| {
            is_standing(body)
                && !rule.is_own(body)
                && Self::is_nobodys(self.nodes, self.fighters, rule.settings, body)
        })
    }

    /// Has this step's survey of those layers look further.
    fn look(
        &mut self,
        settings: WallSettings,
        look: impl FnOnce(&mut Survey, &mut Instruments),
    ) -> Option<()> {
        let Surveyor { motions, shapes, surveys, .. } = self.surveyor;
        let is_wall = &|body: &Gd<Node>| Self::is_nobodys(self.nodes, self.fighters, settings, body);
        let instruments = &mut Instruments { shapes, motions: Some(motions), is_wall };
        let survey = match surveys.entry(settings) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Survey::new(&self.world, settings, instruments)?),
        };
        look(survey, instruments);
        Some(())
    }

    /// Finds the walls around many sweeps at once, where that pays. Gives them if they can then rule sweeps out.
    pub fn look_over(
        &mut self,
        settings: WallSettings,
        (count, sweep): (usize, impl Fn(usize) -> Capsule),
        corners: impl FnOnce() -> [Vec3; 2],
    ) -> Option<&Walls> {
        if count < SWEEPS_FOR_A_REGION || self.surveyor.waits.contains_key(&settings) {
            return None;
        }
        let (nodes, fighters, mut is_done) = (self.nodes, self.fighters, true);
        let (region, width) = (corners(), Capsule::usual_width(count, &sweep));
        let mut regulars = self.surveyor.regulars.remove(&settings).unwrap_or_default();
        let roll = Roll {
            combatant_of: &|key| nodes.combatants.id(key),
            is_no_wall: &|id| !settings.meets_fighters && fighters.is_no_wall(id),
        };
        self.look(settings, |survey, instruments| match survey {
            Survey::Solid(survey) => is_done = survey.look_over(region, width, count, instruments),
            Survey::Flat(survey) => {
                survey.look_over((region, width), (0..count).map(sweep), (&mut regulars, &roll), instruments)
            }
        })?;
        if !regulars.is_empty() {
            self.surveyor.regulars.insert(settings, regulars);
        }
        if !is_done {
            self.surveyor.waits.insert(settings, STEPS_AFTER_A_CROWD);
        }
        self.surveyor
            .surveys
            .get(&settings)
            .filter(|survey| is_done && survey.with_opaque_bodies().is_none())
            .map(|survey| &survey.found().walls)
    }

    pub fn first_met_by_shot(&mut self, rule: &WallRule, way: &ShotWay) -> Option<WallTouch> {
        self.look(rule.settings, |survey, instruments| survey.look_along(&way.capsule, instruments))?;
        let Surveyor { surveys, sweeper, .. } = self.surveyor;
        let survey = &surveys[&rule.settings];
        let found = survey.found();
        let own =
            found.walls.first_met_by_shot(way, &found.counts(rule), sweeper).map(|met| found.named(met));
        if survey.with_opaque_bodies().is_some() {
            earlier(own, self.ask_engine_about_shot(rule, way))
        } else {
            own
        }
    }

    fn ask_engine_about_shot(&mut self, rule: &WallRule, way: &ShotWay) -> Option<WallTouch> {
        let wanted @ (mask, radius) = (rule.settings.mask, way.capsule.radius);
        let new_query = || {
            let mut ball = SphereShape3D::new_gd();
            ball.set_radius(radius);
            BodyQuery::new(self.world.solid()?, mask, ball.upcast())
        };
        let mut query = self
            .surveyor
            .ball
            .take()
            .filter(|(known, _)| *known == wanted)
            .map(|(_, query)| query)
            .or_else(new_query)?;
        let ([from, to], survey) = (
            way.capsule.ends.map(Affine3A::from_translation),
            self.surveyor.surveys[&rule.settings].with_opaque_bodies()?,
        );
        let counts = |body: &BodyHit, touch: &Touch| {
            survey.is_opaque(body.rid) && self.is_wall(rule, body) && !is_leaving(touch, 0.0)
        };
        let found = query.first_body(&Shape::sphere(radius).ok()?, &Path::arc(&from, &to), counts);
        self.surveyor.ball = Some((wanted, query));
        found.map(|(body, touch)| WallTouch {
            gap: radius,
            ..touch_on(&body, Touch { fraction: way.start + (1.0 - way.start) * touch.fraction, ..touch })
        })
    }

    /// `resource` is the shape as a 3D engine needs it.
    pub fn all_met_by_hitbox(
        &mut self,
        rule: &WallRule,
        resource: Option<&Gd<Shape3D>>,
        sweep @ (shape, path, span): (&Shape, &Path, [f32; 2]),
        bounds: &Capsule,
    ) -> Vec<WallTouch> {
        if self.look(rule.settings, |survey, instruments| survey.look_around(bounds, instruments)).is_none() {
            return Vec::new();
        }
        let Surveyor { surveys, sweeper, .. } = self.surveyor;
        let found = surveys[&rule.settings].found();
        let mut met = Vec::new();
        for touch in found.walls.all_met_by_shape(sweep, bounds, &found.counts(rule), sweeper) {
            met.push(found.named(touch));
        }
        if let Some(survey) = self.surveyor.surveys[&rule.settings].with_opaque_bodies()
            && let Some((world, resource)) = self.world.solid().zip(resource)
        {
            let swept = sweep_bodies(world, rule.settings.mask, (resource, shape), path, span);
            let opaque = swept.filter(|(body, touch)| {
                survey.is_opaque(body.rid) && self.is_wall(rule, body) && !is_leaving(touch, span[0])
            });
            met.extend(opaque.map(|(body, touch)| touch_on(&body, touch)));
        }
        met
    }

    /// Each body on the mask that a query's shape touches, where the engine has it now, and the metres to it from the
    /// shape's origin: along its way, or straight if it has none.
    pub fn all_met_by_cast(
        &mut self,
        settings: WallSettings,
        resource: Option<&Gd<Shape3D>>,
        shape: &Shape,
        [from, to]: [&Affine3A; 2],
    ) -> Vec<(BodyHit, Touch, f32)> {
        let (Surveyor { shapes, sweeper, .. }, path) = (&mut *self.surveyor, Path::arc(from, to));
        let bounds = Capsule::around(shape, &path);
        let (instruments, origin) =
            (&mut Instruments { shapes, motions: None, is_wall: &|_| true }, Vec3::from(from.translation));
        flush_edits(self.world.space());
        let Some(mut survey) = Survey::new(&self.world, settings, instruments) else { return Vec::new() };
        survey.look_along(&bounds, instruments);
        let (found, length) = (survey.found(), origin.distance(to.translation.into()));
        let mut met = Vec::new();
        for WallTouch { wall, touch, .. } in
            found.walls.all_met_by_shape((shape, &path, [0.0, 1.0]), &bounds, &|_| true, sweeper)
        {
            let body = &found.bodies[wall as usize];
            let distance = if length > 0.0 {
                length * touch.fraction
            } else {
                found.walls.distance_to(wall, origin, origin.distance(touch.point), sweeper)
            };
            if !body.is_opaque {
                met.push((
                    BodyHit {
                        rid: body.rid,
                        collider: body.collider.get(),
                        point: touch.point,
                        normal: touch.normal,
                    },
                    touch,
                    distance,
                ));
            }
        }
        if let Some(survey) = survey.with_opaque_bodies()
            && let Some((world, resource)) = self.world.solid().zip(resource)
        {
            for (body, touch) in sweep_bodies(world, settings.mask, (resource, shape), &path, [0.0, 1.0])
                .filter(|(body, touch)| survey.is_opaque(body.rid) && !is_leaving(touch, 0.0))
            {
                met.push((
                    body,
                    touch,
                    if length > 0.0 { length * touch.fraction } else { origin.distance(touch.point) },
                ));
            }
        }
        // A tile map is many bodies to the engine, and one to the game.
        met.sort_by(|a, b| a.2.total_cmp(&b.2));
        let mut seen = FxHashSet::default();
        let is_flat = self.world.solid().is_none();
        met.retain(|(body, ..)| {
            !is_flat || seen.insert(wall_number(body.rid, body.collider.as_ref().map_or(0, key)))
        });
        met
    }
}
