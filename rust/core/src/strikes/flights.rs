//! Moves every shot through a step, and finds the hurtboxes, the blades, the wall and the end that it meets on the way.
//!
//! Gravity is exact at the end of each step, and the way between two steps is straight. A shot that bounces or is
//! redirected begins another flight from that fraction of the step.

use glam::{Affine3A, Vec3};
use wide::f32x4;

use super::blades::Sweeps;
use super::obstacles::Rivals;
use super::queue::{Item, Queue, Tie};
use crate::TICK_ROUNDING;
use crate::boxes::Placed;
use crate::geometry::{
    Aabb, AabbFilter, Envelope, Impact, LANES, OverlapFilter, Shape, Skyline, TOUCH_DISTANCE, Touch,
};
use crate::ids::{BoxId, PoolId};
use crate::projectiles::{Flights, Pool, PoolRules, Projectile, Projectiles, is_usable};
use crate::rules::{Referee, Side};
use crate::scene::Scene;
use crate::step::per_second;
use crate::walls::{Capsule, Seeker, ShotWay, WallTouch};

/// With fewer, to make one costs more than it saves.
const SHOTS_FOR_A_SKYLINE: usize = 256;

/// A straight part of the step of a shot that meets something.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub pool: PoolId,
    pub id: u64,
    pub side: Side,
    pub radius: f32,
    /// Where it would be as the step begins and ends, had it kept this course all through.
    pub ends: [Vec3; 2],
    pub start: f32,
    /// The fraction at which a wall or its lifetime ends it; else 1.
    pub until: f32,
    /// How many flights the shot has had in this step before this one.
    pub turns: u8,
    /// How many of the last of those were so short that it only rattled between two surfaces.
    pub rattles: u8,
    /// True if it has bounced off a moving wall in this step.
    pub is_pushed: bool,
    /// True once the shot has turned onto another.
    pub is_over: bool,
}

impl Flight {
    fn new(pool: PoolId, rules: &PoolRules, shot: &Projectile, ends: [Vec3; 2]) -> Self {
        let side = Side {
            attacker: shot.combatant,
            team: if rules.team != 0 { rules.team } else { shot.team },
            mask: rules.mask,
            lane: shot.lane,
        };
        Self {
            pool,
            id: shot.id,
            side,
            radius: rules.radius,
            ends,
            start: 0.0,
            until: 1.0,
            turns: 0,
            rattles: 0,
            is_pushed: false,
            is_over: false,
        }
    }

    pub fn position_at(&self, fraction: f32) -> Vec3 {
        self.ends[0].lerp(self.ends[1], fraction)
    }
}

/// All that the sources of one step write to.
pub(super) struct FlightWork<'a> {
    pub referee: &'a Referee<'a>,
    pub delta: f64,
    pub sweeps: &'a mut Sweeps,
    pub queue: &'a mut Queue,
    pub flights: &'a mut Vec<Flight>,
    pub rivals: &'a Rivals,
}

impl FlightWork<'_> {
    pub fn fly(&mut self, projectiles: &mut Projectiles, scene: &impl Scene, skyline: &mut Skyline) {
        let (boxes, seconds) = (self.referee.defences.boxes, self.delta as f32);
        let crowd = boxes.cache.broad.bounds();
        let fighters = OverlapFilter::new(crowd);
        let has_skyline = projectiles.pools.values().map(Pool::count).sum::<usize>() >= SHOTS_FOR_A_SKYLINE;
        let fullest = projectiles.pools.iter().max_by_key(|(_, pool)| pool.count());
        if has_skyline && let Some((pool, Pool { rules, state })) = fullest {
            let flights = Flights { pool, shots: &state.shots, rules, seconds };
            let width =
                Capsule::usual_width(state.shots.len(), |place| flights.way_of(&state.shots[place]).capsule);
            skyline.rebuild(crowd, width, boxes.cache.broad.rig_bounds());
        }
        for (pool, Pool { rules, state }) in &mut projectiles.pools {
            state.drop_ended();
            if rules.is_paused || state.shots.is_empty() {
                continue;
            }
            let flights = Flights { pool, shots: &state.shots, rules, seconds };
            let walls =
                if rules.meets_walls { scene.walls_of_shots(&flights, boxes.fighters()) } else { Vec::new() };
            let (mut walls, rules) = (&walls[..], *rules);
            let blades = OverlapFilter::new(if rules.clashes { self.rivals.bounds() } else { Aabb::EMPTY });
            let mut near_lanes = 0;
            for place in 0..state.shots.len() {
                if place % LANES == 0 {
                    let ways = rules.ways_of(&state.shots[place..], seconds, 2.0 * TOUCH_DISTANCE);
                    let is_in_the_open = if has_skyline { skyline.rules_out(&ways) } else { f32x4::ZERO };
                    near_lanes = (fighters.test(&ways) & !is_in_the_open | blades.test(&ways)).to_bitmask();
                }
                let shot = &mut state.shots[place];
                let ends = [shot.position, shot.position_after(seconds, rules.gravity)];
                let (is_usable, mut left) = (is_usable(ends[1]), shot.seconds_left(&rules));
                if rules.bounds.is_some() {
                    left = left.min(self.seconds_in_bounds(&rules, ends, 0.0));
                }
                let is_near = is_usable && near_lanes & (1 << (place % LANES)) != 0;
                let wall = walls.first().filter(|(at, _)| *at == place);
                if is_near || wall.is_some() || left <= self.delta + TICK_ROUNDING || !is_usable {
                    walls = &walls[usize::from(wall.is_some())..];
                    self.queue_touches(
                        Flight::new(pool, &rules, shot, ends),
                        &rules,
                        is_near,
                        left,
                        wall.map(|(_, wall)| *wall),
                    );
                }
                (shot.last_position, shot.last_contact) = (ends[0], 0.0);
                if is_usable {
                    shot.position = ends[1];
                    shot.velocity += rules.gravity * seconds;
                }
                shot.age += self.delta;
            }
        }
    }

    /// Flies a shot through the rest of the step, from where it has turned at the fraction `start`.
    pub fn fly_on(&mut self, pool: &mut Pool, before: &Flight, start: f32, scene: &impl Scene) {
        let rules = pool.rules;
        let Some(shot) = pool.flying_mut(before.id) else { return };
        let seconds = self.delta as f32 * (1.0 - start);
        let way = (shot.velocity + rules.gravity * (seconds / 2.0)) * self.delta as f32;
        let ends = [shot.position - way * start, shot.position + way * (1.0 - start)];
        let Flight { turns, rattles, is_pushed, .. } = *before;
        let flight = Flight {
            start,
            turns: turns + 1,
            rattles,
            is_pushed,
            ..Flight::new(before.pool, &rules, shot, ends)
        };
        let (seeker, is_usable) = (Seeker::Shot(before.pool, shot.combatant), is_usable(ends[1]));
        let way =
            ShotWay { capsule: Capsule { ends: [shot.position, ends[1]], radius: rules.radius }, start };
        let wall = if rules.meets_walls && is_usable {
            scene.wall_of_shot(seeker, &way, self.referee.defences.boxes.fighters())
        } else {
            None
        };
        let left = (shot.seconds_left(&rules) + self.delta).min(self.seconds_in_bounds(&rules, ends, start));
        self.queue_touches(flight, &rules, is_usable, left, wall);
        if is_usable {
            shot.position = ends[1];
            shot.velocity += rules.gravity * seconds;
        }
    }

    /// Keeps a shot where it has turned for the rest of the step. Its lifetime runs on.
    pub fn wait(&mut self, pool: &Pool, before: &Flight, start: f32) {
        let Some(shot) = pool.get(before.id) else { return };
        let flight = Flight { start, ..Flight::new(before.pool, &pool.rules, shot, [shot.position; 2]) };
        self.queue_touches(flight, &pool.rules, false, shot.seconds_left(&pool.rules) + self.delta, None);
    }

    /// From the step's start.
    #[inline]
    fn seconds_in_bounds(&self, rules: &PoolRules, ends: [Vec3; 2], start: f32) -> f64 {
        let fraction = rules.leaves_bounds_at(ends, start);
        if fraction <= 1.0 { f64::from(fraction) * self.delta } else { f64::INFINITY }
    }

    /// The fraction at which a shot expires that had `left` seconds as the step began. It also does where its next
    /// position would be too far out to compute with.
    fn expiry(&self, flight: &Flight, left: f64) -> Option<f32> {
        if !is_usable(flight.ends[1]) {
            Some(flight.start)
        } else if left < self.delta - TICK_ROUNDING {
            Some(((left / self.delta) as f32).max(flight.start))
        } else {
            (left <= self.delta + TICK_ROUNDING).then_some(1.0)
        }
    }

    #[inline(never)]
    fn queue_touches(
        &mut self,
        mut flight: Flight,
        rules: &PoolRules,
        is_near: bool,
        left: f64,
        wall: Option<WallTouch>,
    ) {
        let (boxes, place, expiry) =
            (self.referee.defences.boxes, self.flights.len(), self.expiry(&flight, left));
        let tie = Tie { first: flight.id, ..Tie::default() };
        if let Some(WallTouch { wall, touch, wall_way, gap }) =
            wall.filter(|wall| expiry.is_none_or(|expiry| wall.touch.fraction <= expiry))
        {
            let wall_velocity = wall_way * per_second(self.delta);
            let impact = Impact::new(&touch, self.velocity_of(&flight), wall_velocity);
            flight.until = touch.fraction;
            self.queue.push(
                touch.fraction,
                tie,
                Item::ShotAtWall { flight: place, wall, impact, wall_velocity, gap },
            );
        } else if let Some(expiry) = expiry {
            flight.until = expiry;
            self.queue.push(expiry, tie, Item::Expiry(place));
        }
        let mut is_kept = wall.is_some() || expiry.is_some();
        if is_near {
            let way = Envelope::of_segment(flight.position_at(flight.start).into(), flight.ends[1].into())
                .grown(flight.radius);
            let is_foe = |rig| self.referee.exemption_of(&flight.side, rig).is_none();
            boxes.cache.broad.collect(&way.segment_filter(), is_foe, &mut self.sweeps.near);
            while let Some(hurtbox) = self.sweeps.near.pop() {
                if boxes.placed_near(hurtbox, &way).is_some() {
                    is_kept |= self.queue_touch((place, &flight), hurtbox, flight.start).is_some();
                }
            }
            if rules.clashes {
                self.rivals.for_each_near(&way, |hitbox| {
                    is_kept |= self.queue_clash((place, &flight), hitbox).is_some()
                });
            }
        }
        self.flights.extend(is_kept.then_some(flight));
    }

    fn velocity_of(&self, flight: &Flight) -> Vec3 {
        (flight.ends[1] - flight.ends[0]) * per_second(self.delta)
    }

    /// The shot's first touch on a box in a span, and the metres between their origins if that is at the span's start.
    fn impact_on(&mut self, flight: &Flight, struck: &Placed, span: [f32; 2]) -> Option<(Impact, f32)> {
        let ball = Shape::sphere(flight.radius).ok().filter(|_| span[0] <= span[1])?;
        let (Sweeps { sweeper, paths: [path, spare], .. }, [from, to]) =
            (&mut *self.sweeps, flight.ends.map(Affine3A::from_translation));
        path.trace(&ball, &from, &to, None);
        let struck_path = struck.path(spare);
        let touch @ Touch { fraction, point, .. } =
            sweeper.first_touch_along((&ball, path), (struck.shape, struck_path), span)?;
        let struck_velocity = struck.velocity_at(struck_path, fraction, point, self.delta);
        let gap = if fraction == span[0] {
            path.pose_at(fraction).translation.distance(struck_path.pose_at(fraction).translation)
        } else {
            0.0
        };
        Some((Impact::new(&touch, self.velocity_of(flight), struck_velocity), gap))
    }

    /// Queues the shot's first touch on a hurtbox from the fraction `start` on, if it has one.
    pub fn queue_touch(
        &mut self,
        (place, flight): (usize, &Flight),
        hurtbox: BoxId,
        start: f32,
    ) -> Option<()> {
        let boxes = self.referee.defences.boxes;
        let (impact, gap) = self.impact_on(flight, &boxes.placed(hurtbox)?, [start, flight.until])?;
        self.queue.push(
            impact.fraction,
            Tie { first: flight.id, gap, second: boxes.order(hurtbox) },
            Item::Shot { flight: place, hurtbox, impact },
        );
        Some(())
    }

    fn queue_clash(&mut self, (place, flight): (usize, &Flight), hitbox: BoxId) -> Option<()> {
        let boxes = self.referee.defences.boxes;
        let blade = boxes.placed(hitbox).filter(|_| self.referee.is_foe_of(&flight.side, hitbox))?;
        let (impact, gap) = boxes.live_spans(hitbox).find_map(|[start, end]| {
            self.impact_on(flight, &blade, [start.max(flight.start), end.min(flight.until)])
        })?;
        self.queue.push(
            impact.fraction,
            Tie { first: flight.id, gap, second: boxes.order(hitbox) },
            Item::ShotClash { flight: place, hitbox, impact },
        );
        Some(())
    }
}
