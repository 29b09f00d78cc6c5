//! The shots of one pool.
//!
//! A shot that ends stays in its pool's list, marked, until the next step. So ending one costs no move of the
//! others, and a handler can still send it on.

use glam::Vec3;
use rustc_hash::FxHashMap;
use thiserror::Error;
use wide::f32x4;

use crate::combatants::{CombatantId, Combatants, Lane};
use crate::geometry::{FourPoints, LANES, Quad, for_each_lane};
use crate::hash::StateHasher;
use crate::ids::PoolId;
use crate::ledger::{Ledger, Share, Terms};
use crate::walls::{Capsule, SURFACE_DEPTH, ShotWay, Walls};

/// Metres, and metres a second. Past this a square overflows in single precision.
const FARTHEST: f32 = 1e9;

#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum FireError {
    #[error("origin and velocity must be finite, and not huge")]
    NotFinite,
    #[error("max_count is {0}, and that many shots are in flight")]
    Full(usize),
    #[error("no shot in flight has that id; see has_projectile")]
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolRules {
    pub radius: f32,
    /// Metres a second, each second.
    pub gravity: Vec3,
    /// Seconds after which a shot expires.
    pub lifetime: f64,
    /// The lowest and highest corners of a box outside which a shot expires.
    pub bounds: Option<[Vec3; 2]>,
    /// The hurtbox layers that its shots strike.
    pub mask: u32,
    /// 0 leaves each shot the team that it was fired with.
    pub team: i64,
    /// Victims of one shot; 0 is no limit.
    pub max_victims: usize,
    pub max_count: usize,
    pub meets_walls: bool,
    /// The walls that a shot bounces off before one blocks it.
    pub bounces: u32,
    /// The share of its speed into a wall with which it comes back.
    pub bounciness: f32,
    /// Each metre a second by which a wall pushes a shot off takes this many from its speed along the wall.
    pub friction: f32,
    /// True if a shot that has a bounce left uses it on a hurtbox, and does not strike.
    pub bounces_off_fighters: bool,
    /// True if live hitboxes that clash cut its shots.
    pub clashes: bool,
    /// True if [`crate::Game::accepts`] has a say in whom it strikes.
    pub has_filter: bool,
    /// While it is, its shots stand still and strike nothing.
    pub is_paused: bool,
}

impl Default for PoolRules {
    fn default() -> Self {
        Self {
            radius: 0.05,
            gravity: Vec3::ZERO,
            lifetime: 5.0,
            bounds: None,
            mask: u32::MAX,
            team: 0,
            max_victims: 1,
            max_count: 65_536,
            meets_walls: false,
            bounces: 0,
            bounciness: 1.0,
            friction: 0.0,
            bounces_off_fighters: false,
            clashes: false,
            has_filter: false,
            is_paused: false,
        }
    }
}

impl PoolRules {
    /// Boxes around the ways of up to four shots, with a margin. Spare lanes repeat the last shot.
    #[inline]
    pub(crate) fn ways_of(&self, shots: &[Projectile], seconds: f32, margin: f32) -> Quad {
        let shot = |lane: usize| &shots[lane.min(shots.len() - 1)];
        let [a, b, c, d] = [shot(0), shot(1), shot(2), shot(3)];
        let from = FourPoints::new([a.position, b.position, c.position, d.position]);
        let velocities = FourPoints::new([a.velocity, b.velocity, c.velocity, d.velocity]);
        let way = (velocities + FourPoints::splat(self.gravity * (seconds / 2.0))) * f32x4::splat(seconds);
        Quad::around([from, from + way], f32x4::splat(self.radius + margin))
    }

    /// The fraction at which a flight that begins at `start` leaves the bounds, or infinity. `ends` are where it would
    /// be as the step begins and ends.
    #[inline]
    pub(crate) fn leaves_bounds_at(&self, [from, to]: [Vec3; 2], start: f32) -> f32 {
        let Some([low, high]) = self.bounds else { return f32::INFINITY };
        let is_inside = |point: Vec3| point.cmpge(low).all() && point.cmple(high).all();
        if !is_inside(from.lerp(to, start)) {
            start
        } else if is_inside(to) {
            f32::INFINITY
        } else {
            let fractions = (to.clamp(low, high) - from) / (to - from);
            Vec3::select(to.cmpne(to.clamp(low, high)), fractions, Vec3::ONE).min_element()
        }
    }
}

/// Whose a shot is, with what it keeps of that one.
#[derive(Clone, Copy)]
pub(crate) struct Owner {
    pub combatant: CombatantId,
    pub team: i64,
    pub lane: Lane,
}

impl Owner {
    pub fn new(combatants: &Combatants, combatant: CombatantId) -> Self {
        Self { combatant, team: combatants.team_of(combatant, 0), lane: combatants.lane_of(combatant) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Projectile {
    /// Unique in its world, and higher for a later shot. The first is 1.
    pub id: u64,
    /// World space, as of the last step.
    pub position: Vec3,
    /// Where it was a step before that, for drawing it between steps.
    pub last_position: Vec3,
    /// The fraction of the last step at which it last met something, or 0. One that has ended is drawn until then.
    pub(crate) last_contact: f32,
    pub velocity: Vec3,
    pub combatant: CombatantId,
    /// These two were its combatant's when it was fired.
    pub(crate) team: i64,
    pub(crate) lane: Lane,
    /// Seconds that it has flown.
    pub(crate) age: f64,
    /// These two stand in for its pool's.
    lifetime: Option<f32>,
    max_victims: Option<u32>,
    share: Share,
    bounces: u32,
    pub(super) has_ended: bool,
}

impl Projectile {
    pub(super) fn new(
        id: u64,
        position: Vec3,
        velocity: Vec3,
        Owner { combatant, team, lane }: Owner,
    ) -> Self {
        let (age, lifetime, max_victims, share, bounces, has_ended) = Default::default();
        Self {
            id,
            position,
            last_position: position,
            last_contact: 0.0,
            velocity,
            combatant,
            team,
            lane,
            age,
            lifetime,
            max_victims,
            share,
            bounces,
            has_ended,
        }
    }

    #[inline]
    pub fn seconds_left(&self, rules: &PoolRules) -> f64 {
        self.lifetime.map_or(rules.lifetime, f64::from) - self.age
    }

    pub fn set_seconds_left(&mut self, seconds: f64) {
        self.lifetime = Some((self.age + seconds) as f32);
    }

    fn terms(&self, rules: &PoolRules) -> Terms {
        Terms {
            max_victims: self.max_victims.map_or(rules.max_victims, |most| most as usize),
            ..Terms::default()
        }
    }

    /// 0 is no limit.
    pub fn victims_left(&self, rules: &PoolRules) -> usize {
        match self.terms(rules).max_victims {
            0 => 0,
            most => most.saturating_sub(self.share.victims as usize).max(1),
        }
    }

    pub fn set_victims_left(&mut self, count: u32) {
        self.max_victims = Some(if count == 0 { 0 } else { count.saturating_add(self.share.victims) });
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        let Self {
            id: _,
            position,
            last_position: _,
            last_contact: _,
            velocity,
            combatant,
            team,
            lane,
            age,
            lifetime,
            max_victims,
            share,
            bounces,
            has_ended: _,
        } = *self;
        hasher.vector(position);
        hasher.vector(velocity);
        hasher.known_id(combatant);
        hasher.integer(team);
        if !lane.is_everywhere() {
            hasher.float(lane.depth);
            hasher.float(lane.radius);
        }
        hasher.float(age);
        hasher.optional(lifetime, StateHasher::float);
        hasher.optional(max_victims, StateHasher::integer);
        share.hash(hasher);
        hasher.integer(bounces);
    }

    #[inline]
    pub(crate) fn position_after(&self, seconds: f32, gravity: Vec3) -> Vec3 {
        self.position + (self.velocity + gravity * (seconds / 2.0)) * seconds
    }
}

/// The ways that the shots of one pool take in a step.
#[derive(Clone, Copy)]
pub struct Flights<'a> {
    pub pool: PoolId,
    pub shots: &'a [Projectile],
    pub rules: &'a PoolRules,
    pub(crate) seconds: f32,
}

impl Flights<'_> {
    #[inline]
    pub fn way_of(&self, shot: &Projectile) -> ShotWay {
        let ends = [shot.position, shot.position_after(self.seconds, self.rules.gravity)];
        ShotWay { capsule: Capsule { ends, radius: self.rules.radius }, start: 0.0 }
    }

    fn bounds(&self) -> impl Iterator<Item = Quad> {
        self.shots.chunks(LANES).map(|four| self.rules.ways_of(four, self.seconds, SURFACE_DEPTH))
    }

    /// The lowest and highest corners of the box around them all.
    pub fn corners(&self) -> [Vec3; 2] {
        let all = self.bounds().fold(Quad::EMPTY, |all, four| all.with(&four)).bounds();
        [all.low.into(), all.high.into()]
    }

    /// The places of the shots that may come near any of the walls.
    pub fn near(&self, walls: &Walls) -> Vec<usize> {
        let mut near = Vec::new();
        for (first, four) in (0..).step_by(LANES).zip(self.bounds()) {
            for_each_lane(!walls.rules_out(&four), |lane| near.push(first + lane));
        }
        near.retain(|place| *place < self.shots.len());
        near
    }
}

#[derive(Clone, Default)]
pub(crate) struct PoolState {
    /// In the order of their ids.
    pub shots: Vec<Projectile>,
    /// How many of those are flying.
    pub count: usize,
    /// Of the shots that have met someone and flown on.
    pub ledgers: FxHashMap<u64, Ledger>,
}

#[derive(Clone, Default)]
pub struct Pool {
    pub rules: PoolRules,
    pub(crate) state: PoolState,
}

#[inline]
pub(crate) fn is_usable(vector: Vec3) -> bool {
    vector.abs().cmplt(Vec3::splat(FARTHEST)).all()
}

impl Pool {
    fn place_of(&self, id: u64) -> Option<usize> {
        self.state.shots.binary_search_by_key(&id, |shot| shot.id).ok()
    }

    fn listed_mut(&mut self, id: u64) -> Option<&mut Projectile> {
        let place = self.place_of(id)?;
        Some(&mut self.state.shots[place])
    }

    pub fn count(&self) -> usize {
        self.state.count
    }

    /// Oldest first.
    pub fn flying(&self) -> impl Iterator<Item = &Projectile> {
        self.state.shots.iter().filter(|shot| !shot.has_ended)
    }

    /// Those that were still in flight at this fraction of the last step.
    pub fn flying_at(&self, fraction: f32) -> impl Iterator<Item = &Projectile> + Clone {
        self.state.shots.iter().filter(move |shot| !shot.has_ended || fraction < shot.last_contact)
    }

    /// The ids of the shots that touch a ball.
    pub fn touching(&self, center: Vec3, radius: f32) -> Vec<u64> {
        let is_near = |shot: &&Projectile| shot.position.distance(center) <= radius + self.rules.radius;
        self.flying().filter(is_near).map(|shot| shot.id).collect()
    }

    /// None once it has ended.
    pub fn get(&self, id: u64) -> Option<&Projectile> {
        Some(&self.state.shots[self.place_of(id)?]).filter(|shot| !shot.has_ended)
    }

    pub fn flying_mut(&mut self, id: u64) -> Option<&mut Projectile> {
        self.listed_mut(id).filter(|shot| !shot.has_ended)
    }

    pub fn set_velocity(&mut self, id: u64, velocity: Vec3) -> Result<(), FireError> {
        if !is_usable(velocity) {
            return Err(FireError::NotFinite);
        }
        if let Some(shot) = self.listed_mut(id) {
            shot.velocity = velocity;
        }
        Ok(())
    }

    /// False if it had ended already.
    pub fn remove(&mut self, id: u64) -> bool {
        let was_flying =
            self.listed_mut(id).is_some_and(|shot| !std::mem::replace(&mut shot.has_ended, true));
        if was_flying {
            self.state.count -= 1;
        }
        was_flying
    }

    pub fn clear(&mut self) {
        self.state = PoolState::default();
    }

    /// Has a shot fly again that has ended in this step, with at least one victim left.
    pub(super) fn revive(&mut self, id: u64) -> Option<&mut Projectile> {
        let place = self.place_of(id)?;
        let shot = &mut self.state.shots[place];
        self.state.count += usize::from(std::mem::take(&mut shot.has_ended));
        let terms = shot.terms(&self.rules);
        if shot.share.is_spent(&terms) {
            shot.share.victims = terms.max_victims as u32 - 1;
        }
        Some(shot)
    }

    pub(super) fn forget_victims(&mut self, id: u64) {
        self.state.ledgers.remove(&id);
        self.listed_mut(id).into_iter().for_each(|shot| shot.share = Share::default());
    }

    pub(crate) fn has_a_bounce(&self, id: u64) -> bool {
        self.get(id).is_some_and(|shot| shot.bounces < self.rules.bounces)
    }

    pub(crate) fn use_a_bounce(&mut self, id: u64) {
        self.flying_mut(id).into_iter().for_each(|shot| shot.bounces += 1);
    }

    pub(crate) fn may_strike(&self, id: u64, victim: CombatantId) -> bool {
        let Some((shot, ledger)) = self.get(id).zip(self.state.ledgers.get(&id)) else { return true };
        ledger.bar(&shot.share, &shot.terms(&self.rules), victim, 0.0).is_none()
    }

    /// Enters a blow that the shot may strike, and ends the shot at its last victim. False for a second evasion.
    pub(crate) fn strike(&mut self, id: u64, victim: CombatantId, is_evasion: bool) -> bool {
        let Some(place) = self.place_of(id) else { return false };
        let (ledger, shot) = (self.state.ledgers.entry(id).or_default(), &mut self.state.shots[place]);
        let terms = shot.terms(&self.rules);
        let is_entered = ledger.enter(&mut shot.share, &terms, victim, is_evasion, 0.0);
        if shot.share.is_spent(&terms) {
            self.remove(id);
        }
        is_entered
    }

    /// Ends a shot at a rival's blade. False if that rival has turned it away before, and a handler has sent it on.
    pub(crate) fn cut(&mut self, id: u64, rival: CombatantId) -> bool {
        self.strike(id, rival, true) && self.remove(id)
    }
}

impl PoolState {
    pub fn drop_ended(&mut self) {
        if self.count < self.shots.len() {
            self.shots.retain(|shot| {
                if shot.has_ended && !self.ledgers.is_empty() {
                    self.ledgers.remove(&shot.id);
                }
                !shot.has_ended
            });
        }
    }
}
