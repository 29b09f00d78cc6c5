//! Blows that land at once: a hitscan ray, and a blast. They are judged one by one, as the blows of a step are.

use std::cell::RefCell;

use glam::{Affine3A, Vec3};

use super::landing::land;
use crate::combatants::CombatantId;
use crate::defences::Outcome;
use crate::geometry::{Envelope, Impact, Shape, Sweeper, Touch};
use crate::ids::{BoxId, PoolId};
use crate::ledger::{Ledger, Share, Terms};
use crate::projectiles::PoolRules;
use crate::queries::{Probe, for_each_near, moment_of};
use crate::rules::{Blow, Side, Source};
use crate::scene::{Event, Game, Hit, Scene, Striker};
use crate::simulation::Simulation;
use crate::sort_key;
use crate::walls::Seeker;

/// Metres short of a hurtbox at which a blast's line of sight ends, so that the floor under it hides nothing.
const CLEARANCE: f32 = 0.01;

/// A blow by the rules of a pool. Its events name the shot 0.
pub struct InstantBlow<'a, S> {
    pub simulation: &'a RefCell<Simulation>,
    pub scene: &'a S,
    pub pool: PoolId,
    pub attacker: CombatantId,
    pub rewind_seconds: f64,
    /// True while the whole game is paused, so that a paused hurtbox is not one that has been put away.
    pub sees_paused: bool,
    /// False for a hurtbox that the scene has switched off since the last step.
    pub is_there: &'a dyn Fn(BoxId) -> bool,
}

struct Reach {
    hurtbox: BoxId,
    touch: Touch,
    /// Metres from the touch to the hurtbox's middle. Of two boxes that a blow starts in, the nearer comes first.
    off_center: f32,
    shape: Shape,
    pose: Affine3A,
}

impl Reach {
    fn new(hurtbox: BoxId, touch: Touch, shape: &Shape, pose: &Affine3A) -> Self {
        let middle = pose.transform_point3(shape.spine[0].midpoint(shape.spine[1]));
        Self { hurtbox, touch, off_center: touch.point.distance(middle), shape: shape.clone(), pose: *pose }
    }

    /// Cover may hide the nearest point and leave a head or a shoulder bare, so points around the outline are tried too.
    fn shows_to(&self, center: Vec3, sees: impl Fn(Vec3) -> bool) -> bool {
        let [first, second] = self.shape.spine.map(|end| self.pose.transform_point3(end));
        let middle = first.midpoint(second);
        if [self.touch.point, middle, first, second].into_iter().any(&sees) {
            return true;
        }
        let view = (middle - center).normalize_or(Vec3::Y);
        // The outline of a flat shape has only two sides.
        let is_flat = self.shape.is_flat();
        let side = view
            .cross(if is_flat { Vec3::Y } else { second - first })
            .try_normalize()
            .or(view.cross(Vec3::Y).try_normalize())
            .unwrap_or(Vec3::X);
        let (up, reach, mut sweeper) =
            (side.cross(view), self.shape.reach_at(&self.pose), Sweeper::default());
        let ways = [side, -side].into_iter().flat_map(|way| [first, middle, second].map(|from| (from, way)));
        let ends = [(middle, up), (middle, -up)].into_iter().filter(|_| !is_flat);
        ways.chain(ends).any(|(from, way)| {
            let (_, edge, _) = sweeper.surface_near(from + way * 2.0 * reach, &self.shape, &self.pose);
            // A victim may stand flush against a wall.
            sees(edge.lerp(from, 0.1))
        })
    }
}

impl<S: Scene> InstantBlow<'_, S> {
    /// It ends at a wall, or at the pool's `max_victims`.
    pub fn fire_ray(&self, [from, to]: [Vec3; 2], game: &mut impl Game) {
        let Some(rules) = self.rules() else { return };
        let wall = self.wall_across(&rules, [from, to]);
        let (probe, until) = (Probe::Ray(from, to), wall.map_or(1.0, |(_, touch)| touch.fraction));
        let (mut touches, mut sweeper) = (Vec::new(), Default::default());
        let mut simulation = self.simulation.borrow_mut();
        let moment = moment_of(&mut simulation, self.rewind_seconds, self.sees_paused);
        for_each_near(&simulation, moment, &probe.envelope().segment_filter(), |id, shape, pose| {
            let touch = probe.touch(&mut sweeper, shape, pose).filter(|touch| touch.fraction <= until);
            touches.extend(touch.map(|touch| Reach::new(id, touch, shape, pose)));
        });
        drop(simulation);
        let is_spent = self.judge(&rules, rules.max_victims, touches, Source::Direction(from - to), game);
        if let Some((wall, touch)) = wall.filter(|_| !is_spent) {
            let impact = Impact::new(&touch, Vec3::ZERO, Vec3::ZERO);
            game.tell(Event::Blocked {
                striker: Striker::Shot(self.pool, 0),
                attacker: self.attacker,
                wall,
                impact,
            });
        }
    }

    /// It strikes each victim once, nearest first, at its nearest hurtbox that no wall hides.
    pub fn blast(&self, center: Vec3, radius: f32, game: &mut impl Game) {
        let Some(rules) = self.rules() else { return };
        let mut simulation = self.simulation.borrow_mut();
        let (moment, mut touches) =
            (moment_of(&mut simulation, self.rewind_seconds, self.sees_paused), Vec::new());
        let (ball, mut sweeper) = (
            Envelope::of_segment(center.into(), center.into()).grown(radius),
            std::mem::take(&mut simulation.sweeper),
        );
        for_each_near(&simulation, moment, &ball.segment_filter(), |id, shape, pose| {
            let (gap, point, normal) = sweeper.surface_near(center, shape, pose);
            if gap <= radius {
                let (point, middle) = (
                    if gap > 0.0 { point } else { center },
                    pose.transform_point3(shape.spine[0].midpoint(shape.spine[1])),
                );
                let direction = if gap > 0.0 { -normal } else { (middle - center).normalize_or(-normal) };
                let touch = Touch {
                    fraction: if gap > 0.0 { gap / radius } else { 0.0 },
                    point,
                    normal,
                    direction,
                    travel: 0.0,
                };
                touches.push(Reach::new(id, touch, shape, pose));
            }
        });
        simulation.sweeper = sweeper;
        drop(simulation);
        self.judge(&rules, 0, touches, Source::Point(center), game);
    }

    fn rules(&self) -> Option<PoolRules> {
        Some(self.simulation.borrow().projectiles.pools.get(self.pool)?.rules)
    }

    fn wall_across(&self, rules: &PoolRules, line: [Vec3; 2]) -> Option<(u64, Touch)> {
        let (seeker, simulation) = (Seeker::Shot(self.pool, self.attacker), self.simulation.borrow());
        let wall = rules.meets_walls.then(|| {
            self.scene.wall_in_the_way(
                seeker,
                line,
                simulation.boxes.telling.map(|telling| telling.fraction),
                simulation.boxes.fighters(),
            )
        })??;
        Some((wall.wall, wall.touch))
    }

    /// True if it has used up its victims.
    fn judge(
        &self,
        rules: &PoolRules,
        max_victims: usize,
        mut touches: Vec<Reach>,
        source: Source,
        game: &mut impl Game,
    ) -> bool {
        let team = self.simulation.borrow().combatants.team_of(self.attacker, rules.team);
        let lane = self.simulation.borrow().combatants.lane_of(self.attacker);
        let (side, terms) = (
            Side { attacker: self.attacker, team, mask: rules.mask, lane },
            Terms { max_victims, ..Terms::default() },
        );
        let (mut ledger, mut share, mut refused) = (Ledger::default(), Share::default(), Vec::new());
        touches.sort_by_cached_key(|Reach { hurtbox, touch, off_center, .. }| {
            (sort_key(touch.fraction), sort_key(*off_center), self.simulation.borrow().boxes.order(*hurtbox))
        });
        for reach @ &Reach { hurtbox, touch, .. } in &touches {
            let Some(victim) = self.simulation.borrow().boxes.combatant_of(hurtbox) else { continue };
            if ledger.bar(&share, &terms, victim, 0.0).is_some() || refused.contains(&victim) {
                continue;
            }
            let Some(mut hit) = self.hit(side, source, hurtbox, &touch) else { continue };
            if let Source::Point(center) = source {
                let sees = |point: Vec3| {
                    self.wall_across(rules, [center, point.move_towards(center, CLEARANCE)]).is_none()
                };
                if !reach.shows_to(center, sees) {
                    continue;
                }
            }
            if rules.has_filter {
                if !game.accepts(self.pool, victim) {
                    refused.push(victim);
                    continue;
                }
                // The filter may have changed anything.
                let Some(again) = self.hit(side, source, hurtbox, &touch) else { continue };
                hit = again;
            }
            if ledger.enter(&mut share, &terms, victim, hit.outcome == Outcome::Evaded, 0.0) {
                game.tell(Event::Hit(hit));
            }
        }
        share.is_spent(&terms)
    }

    fn hit(&self, side: Side, source: Source, hurtbox: BoxId, touch: &Touch) -> Option<Hit> {
        let simulation = &mut *self.simulation.borrow_mut();
        let (moment, target_pose) =
            (moment_of(simulation, self.rewind_seconds, self.sees_paused), |id| self.scene.target_pose(id));
        let (referee, blow) = (simulation.referee(&target_pose), Blow { side, moment, source: &|| source });
        if referee.refusal(&blow, hurtbox).is_some() || !(self.is_there)(hurtbox) {
            return None;
        }
        let impact = Impact::new(touch, Vec3::ZERO, Vec3::ZERO);
        let hit = land(
            &referee,
            &blow,
            (Striker::Shot(self.pool, 0), || None),
            hurtbox,
            impact,
            &mut Default::default(),
        )?;
        // A blast is no aimed blow, so no weak spot takes it from the nearest box.
        let keeps_box = matches!(source, Source::Point(_)) || !(self.is_there)(hit.hurtbox);
        Some(Hit { hurtbox: if keeps_box { hurtbox } else { hit.hurtbox }, impact, ..hit })
    }
}
