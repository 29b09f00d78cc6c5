use std::rc::Rc;

use godot::classes::MultiMesh;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use hitcone_core::volumes::{Pool, PoolId, PoolRules, Projectile};

use super::hit::CombatHit;
use super::pools::{PoolEntry, SharedPools, draw_shots, remove_pool};
use crate::scene::convert::{count, object, to_core, to_godot};
use crate::scene::thread::{deferred_to_main, refused_off_main};
use crate::scene::{Amount, Handle, Home, World, complain, in_editor, inspector};

/// The most that `max_count` can be.
const MOST_SHOTS: i64 = 1 << 20;

/// Flies many swept spheres, with no node for each. They strike `CombatHurtbox3D`s as a hitbox does.
///
/// Shots are in global space, so the node's own transform does nothing. They stand still while it is paused or out of the tree.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CombatProjectiles3D {
    /// Of each shot. At least a millimetre, which is the gap that counts as a touch.
    #[export(range = (0.001, 2.0, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Amount::new("CombatProjectiles3D.radius", 0.05).at_least(0.001).at_most(1000.0))]
    radius: Amount,
    /// Metres a second that each shot gains in a second.
    #[export]
    #[var(set)]
    gravity: Vector3,
    /// A shot that has flown this long ends, and `expired` is emitted.
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Amount::new("CombatProjectiles3D.lifetime", 5.0))]
    lifetime: Amount,
    /// The hurtbox layers that shots strike. 0 strikes nothing.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = u32::MAX.into())]
    mask: i64,
    /// Equal teams never strike each other. With 0, each shot has the team that its combatant had when it was fired.
    #[export]
    #[var(set)]
    team: i64,
    /// The physics layers of the bodies that stop a shot.
    #[export(flags_3d_physics)]
    #[var(set)]
    body_mask: i64,
    /// If false, shots pass through the physics bodies of combatants that have hurtboxes.
    #[export]
    #[var(set)]
    stops_at_fighters: bool,
    /// A shot ends at this many victims. Above 1 it pierces, and 0 is no limit. It strikes each victim once.
    #[export(range = (0.0, 16.0, 1.0, or_greater, suffix = "victims"))]
    #[var(set)]
    #[init(val = 1)]
    max_victims: i64,
    /// `fire` is refused while this many shots are in flight.
    #[export(range = (1.0, 1048576.0, 1.0, suffix = "shots"))]
    #[var(set)]
    #[init(val = 65_536)]
    max_count: i64,
    /// After each step, its instances are placed on the shots, in global space and with -Z along the flight. Its counts and buffer are overwritten.
    #[export]
    #[var(set)]
    multimesh: Option<Gd<MultiMesh>>,
    home: Option<Home<PoolId>>,
    is_in_world: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for CombatProjectiles3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as Told;
        match what {
            Told::ENTER_WORLD => self.enter_world(),
            Told::EXIT_WORLD => {
                self.is_in_world = false;
                self.sync();
            }
            Told::PREDELETE => self.leave_for_good(),
            Told::PAUSED | Told::UNPAUSED | Told::DISABLED | Told::ENABLED => self.sync(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_harmless = self.mask as u32 == 0 && self.body_mask as u32 == 0;
        is_harmless
            .then(|| inspector::sentence("its masks are empty, so its shots meet nothing"))
            .into_iter()
            .collect()
    }
}

#[godot_api]
impl CombatProjectiles3D {
    /// A shot struck a victim. `hit.projectile_id` names it, and `hit.hitbox` is null.
    #[signal]
    fn hit_landed(hit: Gd<CombatHit>);

    /// A shot ended at a body on `body_mask`, which is `hit.collider`.
    #[signal]
    fn blocked(hit: Gd<CombatHit>);

    /// A shot came to the end of its `lifetime`.
    #[signal]
    fn expired(id: i64, position: Vector3, payload: Variant);

    /// Adds a shot, in global space, and gives its id, or 0 if it is refused. It never strikes `combatant`, which may be null. Its hits carry `payload`.
    #[func]
    fn fire(&self, origin: Vector3, velocity: Vector3, combatant: Variant, payload: Variant) -> i64 {
        if refused_off_main("CombatProjectiles3D.fire") {
            return 0;
        }
        self.try_fire(origin, velocity, &combatant, payload).unwrap_or_else(|cause| {
            complain(&self.to_gd(), format!("fire: {cause}"));
            0
        })
    }

    /// Whether the shot is in flight.
    #[func]
    fn has_projectile(&self, id: i64) -> bool {
        self.with_pool(|pool| pool.get(id as u64).is_some()).unwrap_or(false)
    }

    /// The shots in flight, oldest first.
    #[func]
    fn get_projectile_ids(&self) -> PackedInt64Array {
        let ids = self.with_pool(|pool| pool.flying().map(|shot| shot.id as i64).collect::<Vec<_>>());
        ids.unwrap_or_default().into()
    }

    /// How many shots are in flight.
    #[func]
    fn get_count(&self) -> i64 {
        self.with_pool(|pool| pool.count() as i64).unwrap_or(0)
    }

    /// Where the last step left the shot, in global space.
    #[func]
    fn get_projectile_position(&self, id: i64) -> Vector3 {
        self.shot("get_projectile_position", id).map_or(Vector3::ZERO, |shot| to_godot(shot.position))
    }

    /// Metres a second.
    #[func]
    fn get_projectile_velocity(&self, id: i64) -> Vector3 {
        self.shot("get_projectile_velocity", id).map_or(Vector3::ZERO, |shot| to_godot(shot.velocity))
    }

    /// Steers a shot, from the next step on.
    #[func]
    fn set_projectile_velocity(&self, id: i64, velocity: Vector3) {
        if deferred_to_main(&self.to_gd(), "set_projectile_velocity", &[&id, &velocity])
            || self.shot("set_projectile_velocity", id).is_none()
        {
            return;
        }
        if let Some(Err(_)) = self.with_pool(|pool| pool.set_velocity(id as u64, to_core(velocity))) {
            complain(&self.to_gd(), "set_projectile_velocity: velocity must be finite, and under 1e9");
        }
    }

    /// Ends a shot, and no more is emitted of it. One that has ended already is passed over.
    #[func(gd_self)]
    fn remove(this: Gd<Self>, id: i64) {
        if deferred_to_main(&this, "remove", &[&id]) {
            return;
        }
        let Some((world, pool)) = this.bind().pool() else { return };
        this.bind().with_pool(|pool| pool.remove(id as u64));
        let pools = world.store::<SharedPools>();
        let payload =
            pools.borrow_mut().entries.get_mut(pool).and_then(|entry| entry.payloads.remove(&(id as u64)));
        // A payload may be the last reference to an object whose script runs as it is freed.
        drop(payload);
    }

    /// Ends every shot, and no more is emitted of them.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        if deferred_to_main(&this, "clear", &[]) {
            return;
        }
        let Some((world, pool)) = this.bind().pool() else { return };
        this.bind().with_pool(Pool::clear);
        draw_shots(&world);
        let pools = world.store::<SharedPools>();
        let payloads =
            pools.borrow_mut().entries.get_mut(pool).map(|entry| std::mem::take(&mut entry.payloads));
        drop(payloads);
    }

    #[func]
    fn set_radius(&mut self, radius: f64) {
        self.radius.set(radius);
        self.sync();
    }

    #[func]
    fn set_gravity(&mut self, gravity: Vector3) {
        if !gravity.length_squared().is_finite() {
            return complain(&self.to_gd(), format!("gravity must be finite; it stays {}", self.gravity));
        }
        self.gravity = gravity;
        self.sync();
    }

    #[func]
    fn set_lifetime(&mut self, seconds: f64) {
        self.lifetime.set(seconds);
        self.sync();
    }

    #[func]
    fn set_mask(&mut self, mask: i64) {
        self.mask = mask;
        self.sync();
    }

    #[func]
    fn set_team(&mut self, team: i64) {
        self.team = team;
        self.sync();
    }

    #[func]
    fn set_body_mask(&mut self, body_mask: i64) {
        self.body_mask = body_mask;
        self.sync();
    }

    #[func]
    fn set_stops_at_fighters(&mut self, stops: bool) {
        self.stops_at_fighters = stops;
        self.sync();
    }

    #[func]
    fn set_max_victims(&mut self, victims: i64) {
        self.max_victims = victims;
        self.sync();
    }

    #[func]
    fn set_max_count(&mut self, count: i64) {
        if !(1..=MOST_SHOTS).contains(&count) {
            return complain(
                &self.to_gd(),
                format!("max_count must be from 1 to {MOST_SHOTS}; it stays {}", self.max_count),
            );
        }
        self.max_count = count;
        self.sync();
    }

    #[func]
    fn set_multimesh(&mut self, multimesh: Option<Gd<MultiMesh>>) {
        self.multimesh = multimesh;
        self.sync();
    }

    #[func(rename = _sync)]
    fn sync(&mut self) {
        if in_editor() {
            return self.base_mut().update_configuration_warnings();
        }
        if self.home.is_none() || deferred_to_main(&self.to_gd(), "_sync", &[]) {
            return;
        }
        let Some((world, id)) = self.pool() else { return };
        let rules = PoolRules {
            radius: self.radius.get() as f32,
            gravity: to_core(self.gravity),
            lifetime: self.lifetime.get(),
            mask: self.mask as u32,
            team: self.team,
            max_victims: count(self.max_victims),
            max_count: count(self.max_count),
            meets_walls: self.body_mask as u32 != 0,
            is_paused: !self.is_in_world || !self.base().can_process(),
        };
        self.with_pool(|pool| pool.rules = rules);
        if let Some(entry) = world.store::<SharedPools>().borrow_mut().entries.get_mut(id) {
            entry.body_mask = self.body_mask as u32;
            entry.meets_fighters = self.stops_at_fighters;
            entry.set_multimesh(self.multimesh.clone());
        }
    }
}

impl CombatProjectiles3D {
    fn enter_world(&mut self) {
        let Some(world) = World::of(&self.to_gd()) else { return };
        if self.home.is_none_or(|home| home.world != world.id) {
            self.leave_for_good();
            let id = world.simulation.borrow_mut().volumes.projectiles.pools.insert(Pool::default());
            let pools = world.store::<SharedPools>();
            pools.borrow_mut().nodes.replace(&Handle::new(&self.to_gd().upcast()), id);
            pools.borrow_mut().entries.insert(id, PoolEntry::default());
            self.home = Some(Home { world: world.id, id });
        }
        self.is_in_world = true;
        self.sync();
    }

    fn leave_for_good(&mut self) {
        if let Some(home) = self.home.take()
            && let Some(world) = World::by_id(home.world)
        {
            remove_pool(&world, home.id);
        }
    }

    fn pool(&self) -> Option<(Rc<World>, PoolId)> {
        if refused_off_main("CombatProjectiles3D") {
            return None;
        }
        let home = self.home?;
        Some((World::by_id(home.world)?, home.id))
    }

    fn with_pool<R>(&self, work: impl FnOnce(&mut Pool) -> R) -> Option<R> {
        let (world, id) = self.pool()?;
        world.simulation.borrow_mut().volumes.projectiles.pools.get_mut(id).map(work)
    }

    fn shot(&self, call: &str, id: i64) -> Option<Projectile> {
        let shot = self.with_pool(|pool| pool.get(id as u64).copied()).flatten();
        if shot.is_none() && godot::init::is_main_thread() {
            complain(&self.to_gd(), format!("{call}: no shot in flight has that id; see has_projectile"));
        }
        shot
    }

    fn try_fire(
        &self,
        origin: Vector3,
        velocity: Vector3,
        combatant: &Variant,
        payload: Variant,
    ) -> Result<i64, String> {
        let (world, pool) = self
            .pool()
            .filter(|_| self.is_in_world)
            .ok_or("the node must be in the tree of a running game")?;
        let shooter = match object::<Node>(combatant) {
            Some(node) => Some(world.combatant_id(&Handle::new(&node))),
            None if combatant.is_nil() => None,
            None => return Err("combatant must be a Node that has not been freed, or null".into()),
        };
        let fired = world.simulation.borrow_mut().fire(pool, to_core(origin), to_core(velocity), shooter);
        let id = fired.map_err(|error| error.to_string())?;
        if !payload.is_nil()
            && let Some(entry) = world.store::<SharedPools>().borrow_mut().entries.get_mut(pool)
        {
            entry.payloads.insert(id, payload);
        }
        Ok(id as i64)
    }
}
