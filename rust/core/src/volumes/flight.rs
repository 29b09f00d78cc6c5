//! One step of every projectile: its way, the wall and the victims that it meets, and its end.
//!
//! Gravity is exact at the end of each step, and the way between two steps is straight.

use std::cmp::Reverse;

use glam::{Affine3A, Vec3};

use super::defences::Exposure;
use super::fighters::Fighters;
use super::projectiles::{Fate, Pool, PoolId, PoolRules, PoolState, Projectile, is_usable};
use super::settings::HurtboxId;
use super::store::Volumes;
use super::wall_map::Capsule;
use crate::TICK_ROUNDING;
use crate::combatants::{CombatantId, Combatants, are_allies};
use crate::geometry::{Aabb, Envelope, Path, Shape, Skyline, Sweeper, TOUCH_DISTANCE, Touch};

/// With fewer, to make one costs more than it saves.
const SHOTS_FOR_A_SKYLINE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShotEventKind {
    /// Give the victim to [`Pool::take_back`] if it is not delivered.
    Landed { hurtbox: HurtboxId, victim: CombatantId },
    /// By the caller's number for the wall.
    Blocked(u64),
    /// Only the touch's fraction and point mean anything.
    Expired,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShotEvent {
    pub kind: ShotEventKind,
    pub pool: PoolId,
    pub id: u64,
    pub attacker: CombatantId,
    pub touch: Touch,
    /// Metres a second of the shot against what it met.
    pub speed: f32,
}

/// The ways that the shots of one pool take in a step.
#[derive(Clone, Copy)]
pub struct Flights<'a> {
    pub pool: PoolId,
    pub shots: &'a [Projectile],
    pub fighters: &'a Fighters,
    rules: &'a PoolRules,
    seconds: f32,
}

impl Flights<'_> {
    pub fn radius(&self) -> f32 {
        self.rules.radius
    }

    #[inline]
    pub fn way_of(&self, shot: &Projectile) -> Capsule {
        Capsule {
            ends: [shot.position, shot.position_after(self.seconds, self.rules.gravity)],
            radius: self.rules.radius,
        }
    }
}

/// A shot's place in [`Flights::shots`], the caller's number for the first wall on its way, and the touch.
pub type ShotAtWall = (usize, u64, Touch);

impl Projectile {
    #[inline]
    fn position_after(&self, seconds: f32, gravity: Vec3) -> Vec3 {
        self.position + (self.velocity + gravity * (seconds / 2.0)) * seconds
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    hurtbox: HurtboxId,
    victim: CombatantId,
    priority: i64,
    order: u64,
    touch: Touch,
}

/// What the flights write to, kept for its memory.
#[derive(Clone, Default)]
pub(super) struct FlightWork {
    near: Vec<HurtboxId>,
    candidates: Vec<Candidate>,
    exposure: Exposure,
    paths: [Path; 2],
    sweeper: Sweeper,
    skyline: Skyline,
}

/// What is the same for all the shots of one pool in one step.
struct Volley<'a> {
    volumes: &'a Volumes,
    combatants: &'a Combatants,
    pool: PoolId,
    rules: PoolRules,
    ball: Shape,
    delta: f64,
    /// Around every hurtbox.
    crowd: Aabb,
}

impl Volumes {
    /// `walls_of` is asked for each pool that meets walls, and answers in the order of its shots.
    pub(crate) fn fly_projectiles(
        &mut self,
        delta: f64,
        combatants: &Combatants,
        mut walls_of: impl FnMut(&Flights) -> Vec<ShotAtWall>,
        events: &mut Vec<ShotEvent>,
    ) {
        let (mut pools, mut work) =
            (std::mem::take(&mut self.projectiles.pools), std::mem::take(&mut self.flight_work));
        let earlier_events = events.len();
        for (pool, Pool { rules, state }) in &mut pools {
            state.keep(|fate| fate == Fate::Flying);
            let (false, Ok(ball)) = (rules.is_paused || state.shots.is_empty(), Shape::sphere(rules.radius))
            else {
                continue;
            };
            let flights =
                Flights { pool, shots: &state.shots, fighters: &self.fighters, rules, seconds: delta as f32 };
            let walls = if rules.meets_walls { walls_of(&flights) } else { Vec::new() };
            self.broad.refit();
            if state.shots.len() >= SHOTS_FOR_A_SKYLINE {
                work.skyline.rebuild(self.broad.bounds(), self.broad.rig_bounds());
            }
            let volley = Volley {
                volumes: self,
                combatants,
                pool,
                rules: *rules,
                ball,
                delta,
                crowd: self.broad.bounds(),
            };
            volley.fly(state, walls, &mut work, events);
        }
        // Fractions are never negative, so their bits sort as they do. The sort keeps one shot's events in order.
        events[earlier_events..].sort_by_key(|event| (event.touch.fraction.to_bits(), event.id));
        self.projectiles.pools = pools;
        self.flight_work = work;
    }
}

impl Volley<'_> {
    fn fly(
        &self,
        state: &mut PoolState,
        walls: Vec<ShotAtWall>,
        work: &mut FlightWork,
        events: &mut Vec<ShotEvent>,
    ) {
        let (PoolRules { gravity, lifetime, radius, .. }, seconds) = (self.rules, self.delta as f32);
        let (mut walls, has_skyline) =
            (walls.into_iter().peekable(), state.shots.len() >= SHOTS_FOR_A_SKYLINE);
        for (place, shot) in state.shots.iter_mut().enumerate() {
            let ends = [shot.position, shot.position_after(seconds, gravity)];
            let (mut reached, mut stop) = (1.0, None);
            if !is_usable(ends[1]) {
                shot.fate = Fate::Stopped;
                state.count -= 1;
                events.push(self.event(
                    shot,
                    ShotEventKind::Expired,
                    Touch { point: ends[0], ..Touch::default() },
                ));
                continue;
            }
            if shot.age + self.delta + TICK_ROUNDING >= lifetime {
                if shot.age + self.delta > lifetime + TICK_ROUNDING {
                    reached = ((lifetime - shot.age) / self.delta).max(0.0) as f32;
                }
                let touch =
                    Touch { fraction: reached, point: ends[0].lerp(ends[1], reached), ..Touch::default() };
                stop = Some((ShotEventKind::Expired, touch));
            }
            while let Some((at, wall, touch)) = walls.next_if(|(at, ..)| *at <= place) {
                if at == place && touch.fraction <= reached {
                    reached = touch.fraction;
                    stop = Some((ShotEventKind::Blocked(wall), touch));
                }
            }
            let way = Aabb::around([ends[0].into(), ends[1].into()], radius + 2.0 * TOUCH_DISTANCE);
            if self.crowd.meets(&way) && !(has_skyline && work.skyline.rules_out(&way)) {
                self.find_victims(shot, ends, reached, work);
            }
            if stop.is_none() && work.candidates.is_empty() {
                shot.position = ends[1];
                shot.velocity += gravity * seconds;
                shot.age += self.delta;
                continue;
            }
            for Candidate { hurtbox, victim, touch, .. } in work.candidates.drain(..) {
                if state.victims.get(&shot.id).is_some_and(|victims| victims.contains(&victim)) {
                    continue;
                }
                events.push(self.event(shot, ShotEventKind::Landed { hurtbox, victim }, touch));
                shot.victim_count += 1;
                if self.rules.max_victims != 1 {
                    state.victims.entry(shot.id).or_default().push(victim);
                }
                if self.rules.max_victims != 0 && shot.victim_count as usize >= self.rules.max_victims {
                    shot.fate = Fate::Spent;
                    reached = touch.fraction;
                    break;
                }
            }
            if let (Fate::Flying, Some((kind, touch))) = (shot.fate, stop) {
                shot.fate = Fate::Stopped;
                events.push(self.event(shot, kind, touch));
            }
            if shot.fate == Fate::Flying {
                shot.position = ends[1];
            } else {
                shot.position = ends[0].lerp(ends[1], reached);
                state.count -= 1;
            }
            shot.velocity += gravity * (seconds * reached);
            shot.age += self.delta * f64::from(reached);
        }
    }

    fn event(&self, shot: &Projectile, kind: ShotEventKind, touch: Touch) -> ShotEvent {
        let speed = if self.delta > 0.0 { touch.travel / self.delta as f32 } else { 0.0 };
        ShotEvent { kind, pool: self.pool, id: shot.id, attacker: shot.combatant, touch, speed }
    }

    /// Leaves in `work` the best touch on each foe up to the fraction `reached`, earliest first. As for a
    /// hitbox, that is the touch on the hurtbox of the highest priority.
    #[inline]
    fn find_victims(&self, shot: &Projectile, ends: [Vec3; 2], reached: f32, work: &mut FlightWork) {
        let Self { volumes, combatants, rules, .. } = self;
        let way = Envelope::of_segment(ends[0].into(), ends[1].into()).grown(rules.radius);
        volumes.broad.collect(&way.segment_filter(), shot.combatant, &mut work.near);
        if work.near.is_empty() {
            return;
        }
        let FlightWork { near, candidates, exposure, paths: [path, struck_path], sweeper, .. } = work;
        let team = if rules.team != 0 { rules.team } else { shot.team };
        let [from, to] = ends.map(Affine3A::from_translation);
        path.trace(&self.ball, &from, &to, None);
        for id in near.drain(..) {
            let hurtbox = &volumes.hurtboxes[id];
            let (struck, victim) = (&hurtbox.volume, hurtbox.volume.combatant());
            let is_foe =
                rules.mask & hurtbox.layer != 0 && !are_allies(team, combatants.team_of(victim, struck.team));
            let (true, Some(shape)) = (is_foe && way.meets(&struck.envelope), struck.shape_in(volumes.step))
            else {
                continue;
            };
            volumes.defences.expose((id, victim), combatants, exposure);
            struck.trace(shape, &volumes.carriers, struck_path);
            let is_taken = |touch: &Touch| {
                hurtbox.guard.as_ref().is_none_or(|guard| {
                    guard.faces(
                        &struck_path.pose_at(touch.fraction),
                        volumes.source_of_flight(ends, struck, touch.fraction),
                    )
                })
            };
            let mut touches = exposure
                .within([0.0, reached])
                .filter_map(|span| sweeper.first_touch_along((&self.ball, path), (shape, struck_path), span));
            if let Some(touch) = touches.find(is_taken) {
                candidates.push(Candidate {
                    hurtbox: id,
                    victim,
                    priority: hurtbox.priority,
                    order: struck.state.order,
                    touch,
                });
            }
        }
        let when = |candidate: &Candidate| (candidate.touch.fraction.to_bits(), candidate.order);
        candidates.sort_unstable_by_key(|candidate| {
            (candidate.victim, Reverse(candidate.priority), when(candidate))
        });
        candidates.dedup_by_key(|candidate| candidate.victim);
        candidates.sort_unstable_by_key(when);
    }
}
