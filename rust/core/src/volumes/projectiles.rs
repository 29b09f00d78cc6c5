//! Swept spheres that fly by themselves, in pools that share their rules.
//!
//! A shot that ends stays in its pool's list, marked, until the next step. So ending one costs no move of
//! the others, and a strike that never reached the game can be taken back.

use glam::Vec3;
use rustc_hash::FxHashMap;
use slotmap::{SecondaryMap, SlotMap};
use thiserror::Error;

use crate::combatants::CombatantId;
use crate::hash::StateHasher;

slotmap::new_key_type! {
    pub struct PoolId;
}

/// Metres, and metres a second. Past this a square overflows in single precision.
const FARTHEST: f32 = 1e9;

#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum FireError {
    #[error("origin and velocity must be finite, and under {FARTHEST:e}")]
    NotFinite,
    #[error("max_count is {0}, and that many shots are in flight")]
    Full(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolRules {
    pub radius: f32,
    /// Metres a second, each second.
    pub gravity: Vec3,
    /// Seconds after which a shot expires.
    pub lifetime: f64,
    /// The hurtbox layers that its shots strike.
    pub mask: u32,
    /// 0 leaves each shot the team that it was fired with.
    pub team: i64,
    /// Victims of one shot; 0 is no limit.
    pub max_victims: usize,
    pub max_count: usize,
    pub meets_walls: bool,
    /// While it is, its shots stand still and strike nothing.
    pub is_paused: bool,
}

impl Default for PoolRules {
    fn default() -> Self {
        Self {
            radius: 0.05,
            gravity: Vec3::ZERO,
            lifetime: 5.0,
            mask: u32::MAX,
            team: 0,
            max_victims: 1,
            max_count: 65_536,
            meets_walls: false,
            is_paused: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fate {
    Flying,
    /// It has had its last victim.
    Spent,
    /// It has been blocked, or has expired.
    Stopped,
    /// The game has taken it away, and is told no more of it.
    Removed,
}

#[derive(Clone, Copy, Debug)]
pub struct Projectile {
    /// Unique in its world, and higher for a later shot. The first is 1.
    pub id: u64,
    /// World space, as of the last step.
    pub position: Vec3,
    pub velocity: Vec3,
    pub combatant: CombatantId,
    /// Its combatant's, when it was fired.
    pub(super) team: i64,
    /// Seconds that it has flown.
    pub(super) age: f64,
    pub(super) victim_count: u32,
    pub(super) fate: Fate,
}

#[derive(Clone, Default)]
pub(super) struct PoolState {
    /// In the order of their ids.
    pub shots: Vec<Projectile>,
    /// How many of those are flying.
    pub count: usize,
    /// Whom each shot has struck, in order, if it pierces.
    pub victims: FxHashMap<u64, Vec<CombatantId>>,
}

#[derive(Clone, Default)]
pub struct Pool {
    pub rules: PoolRules,
    pub(super) state: PoolState,
}

#[inline]
pub(super) fn is_usable(vector: Vec3) -> bool {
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
        self.state.shots.iter().filter(|shot| shot.fate == Fate::Flying)
    }

    /// None once it has ended.
    pub fn get(&self, id: u64) -> Option<&Projectile> {
        Some(&self.state.shots[self.place_of(id)?]).filter(|shot| shot.fate == Fate::Flying)
    }

    /// Whether the game is still to be told of what the shot met in the last step.
    pub fn is_heard(&self, id: u64) -> bool {
        self.place_of(id).is_some_and(|place| self.state.shots[place].fate != Fate::Removed)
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

    pub fn remove(&mut self, id: u64) {
        if self
            .listed_mut(id)
            .is_some_and(|shot| std::mem::replace(&mut shot.fate, Fate::Removed) == Fate::Flying)
        {
            self.state.count -= 1;
        }
    }

    pub fn clear(&mut self) {
        self.state = PoolState::default();
    }

    /// Forgets a strike that never reached the game. A shot that was spent flies on from where it ended.
    pub fn take_back(&mut self, id: u64, victim: CombatantId) {
        if let Some(victims) = self.state.victims.get_mut(&id) {
            victims.retain(|other| *other != victim);
        }
        let Some(shot) = self.listed_mut(id) else { return };
        shot.victim_count = shot.victim_count.saturating_sub(1);
        if shot.fate == Fate::Spent {
            shot.fate = Fate::Flying;
            self.state.count += 1;
        }
    }
}

impl PoolState {
    pub fn keep(&mut self, is_kept: impl Fn(Fate) -> bool) {
        if self.count == self.shots.len() {
            return;
        }
        self.shots.retain(|shot| {
            if !is_kept(shot.fate) && !self.victims.is_empty() {
                self.victims.remove(&shot.id);
            }
            is_kept(shot.fate)
        });
    }
}

#[derive(Clone, Default)]
pub struct Projectiles {
    pub pools: SlotMap<PoolId, Pool>,
    /// The id of the latest shot.
    last_id: u64,
}

#[derive(Clone)]
pub(super) struct SavedProjectiles {
    pools: SecondaryMap<PoolId, PoolState>,
    last_id: u64,
}

impl Projectiles {
    /// Gives the new shot's id. With no combatant, pass the default id.
    pub(crate) fn fire(
        &mut self,
        pool: PoolId,
        [position, velocity]: [Vec3; 2],
        (combatant, team): (CombatantId, i64),
    ) -> Result<u64, FireError> {
        let Pool { rules, state } = self.pools.get_mut(pool).ok_or(FireError::Full(0))?;
        if !is_usable(position) || !is_usable(velocity) {
            return Err(FireError::NotFinite);
        }
        if state.count >= rules.max_count {
            return Err(FireError::Full(rules.max_count));
        }
        // A world that is never stepped never drops the shots that the game removes.
        if state.shots.len() == state.shots.capacity() {
            state.keep(|fate| fate != Fate::Removed);
            state.shots.reserve(state.shots.len() / 2);
        }
        self.last_id += 1;
        let id = self.last_id;
        state.shots.push(Projectile {
            id,
            position,
            velocity,
            combatant,
            team,
            age: 0.0,
            victim_count: 0,
            fate: Fate::Flying,
        });
        state.count += 1;
        Ok(id)
    }

    pub(super) fn shift(&mut self, offset: Vec3) {
        for shot in self.pools.values_mut().flat_map(|pool| &mut pool.state.shots) {
            shot.position += offset;
        }
    }

    /// A combatant that is made anew can be struck again by the shots that have pierced it.
    pub(super) fn forget_victim(&mut self, combatant: CombatantId) {
        for victims in self.pools.values_mut().flat_map(|pool| pool.state.victims.values_mut()) {
            victims.retain(|victim| *victim != combatant);
        }
    }

    pub(super) fn save(&self) -> SavedProjectiles {
        let pools = self.pools.iter().map(|(id, pool)| (id, pool.state.clone())).collect();
        SavedProjectiles { pools, last_id: self.last_id }
    }

    pub(super) fn load(&mut self, saved: &SavedProjectiles) {
        self.last_id = saved.last_id;
        for (id, pool) in &mut self.pools {
            pool.state = saved.pools.get(id).cloned().unwrap_or_default();
        }
    }
}

impl SavedProjectiles {
    /// A world in which nothing was ever fired adds nothing to the hash.
    pub fn hash(&self, hasher: &mut StateHasher) {
        if self.last_id == 0 {
            return;
        }
        let mut shots = Vec::new();
        for pool in self.pools.values() {
            let flying = pool.shots.iter().filter(|shot| shot.fate == Fate::Flying);
            shots.extend(flying.map(|shot| (shot, pool.victims.get(&shot.id))));
        }
        shots.sort_unstable_by_key(|(shot, _)| shot.id);
        hasher.integer(self.last_id);
        for (shot, victims) in shots {
            hasher.integer(shot.id);
            hasher.vector(shot.position);
            hasher.vector(shot.velocity);
            hasher.known_id(shot.combatant);
            hasher.integer(shot.team);
            hasher.float(shot.age);
            hasher.integer(shot.victim_count);
            for victim in victims.into_iter().flatten() {
                hasher.known_id(*victim);
            }
        }
    }
}
