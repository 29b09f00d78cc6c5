//! Finds the bodies that a hitbox meets, also where hitbox and body ride one vehicle.
//!
//! The physics server has each body at one place. A cabin's wall is therefore met by the way that the
//! hitbox takes on board, with the vehicle standing where the server has that wall: where it was at the
//! last step, or where it is now if the game has told the server already.

use std::collections::BTreeMap;

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::prelude::*;
use hitcone_core::geometry::{Carriage, Path, Touch};
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::volumes::{Fighters, HitboxId, Volumes, WallProbe};
use rustc_hash::FxHashSet;

use super::bodies::sweep_bodies;
use super::registry::{HitEntry, Registry};
use super::wall_survey::survey;
use crate::scene::convert::{from_key, key, to_affine};
use crate::scene::{BodyHit, Handle, Rays, World, combatant};

struct Search<'a> {
    world: &'a World,
    hitbox: &'a HitEntry,
    probe: &'a WallProbe<'a>,
}

/// The number by which the simulation knows a body. One node, such as a `GridMap`, may be many bodies to the server.
pub fn wall_number(body: &BodyHit) -> u64 {
    /// No node's key has this bit, which marks a reference-counted object.
    const NO_NODE: u64 = 1 << 63;
    body.collider.as_ref().map_or(body.rid.to_u64() | NO_NODE, key)
}

/// None for a body that has been freed, or that only the physics server knows.
pub fn wall_node(number: u64) -> Option<Gd<Node>> {
    from_key(number)
}

/// Which bodies are walls to the blows of one combatant.
pub struct WallRule<'a> {
    pub world: &'a World,
    pub fighters: &'a Fighters,
    /// If false, the bodies of combatants that have hurtboxes are left out.
    pub meets_fighters: bool,
}

impl WallRule<'_> {
    pub fn is_wall(&self, body: Option<&Gd<Node>>, own: &Handle) -> bool {
        let Some(body) = body else { return true };
        let is_a_fighters = || self.world.owner_of(body, |id| self.fighters.has_hurtboxes(id)).is_some();
        !combatant::owns(own, body) && (self.meets_fighters || !is_a_fighters())
    }
}

/// The live hitboxes that a map of the walls shows to be near none, unless a vehicle moves them.
pub fn hitboxes_in_open_air(world: &World, registry: &Registry, volumes: &Volumes) -> FxHashSet<HitboxId> {
    let (mut by_mask, mut clear) = (BTreeMap::<u32, Vec<_>>::new(), FxHashSet::default());
    for (id, capsule) in volumes.wall_seekers() {
        if let Some(hitbox @ HitEntry { walls: Some(walls), .. }) = registry.hitboxes.get(id) {
            by_mask.entry(walls.mask).or_default().push((id, capsule, hitbox, walls.meets_fighters));
        }
    }
    for (mask, seekers) in by_mask {
        let Some(survey) = survey(world, mask, seekers.iter().map(|(_, capsule, ..)| *capsule)) else {
            continue;
        };
        for (id, capsule, hitbox, meets_fighters) in seekers {
            let rule = WallRule { world, fighters: &volumes.fighters, meets_fighters };
            let is_on_the_move =
                hitbox.vehicles.iter().any(|(id, _)| volumes.carriers.carriage(Some(*id)).is_some());
            if !is_on_the_move
                && !survey
                    .is_any_near(&capsule, |body| rule.is_wall(body, &hitbox.entry.identity.combatant()))
            {
                clear.insert(id);
            }
        }
    }
    clear
}

/// Earliest first. For a hitbox that stops, only the first is sure to be there.
pub fn bodies_met(world: &World, hitbox: &HitEntry, probe: &WallProbe) -> Vec<(u64, Touch)> {
    let mut found = find_bodies(world, hitbox, probe);
    found.sort_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction));
    found.into_iter().map(|(body, touch)| (wall_number(&body), touch)).collect()
}

fn find_bodies(world: &World, hitbox: &HitEntry, probe: &WallProbe) -> Vec<(BodyHit, Touch)> {
    let search = Search { world, hitbox, probe };
    let moving = hitbox
        .vehicles
        .iter()
        .find_map(|(id, node)| Some((probe.carriers.carriage(Some(*id))?, node.peek()?)));
    let Some((carriage, vehicle)) = moving else {
        return search.along(probe.path, &Affine3A::IDENTITY, |_| true);
    };
    let rides = |body: &BodyHit| {
        body.collider
            .as_ref()
            .is_some_and(|body| vehicle.instance_id() == body.instance_id() || vehicle.is_ancestor_of(body))
    };
    let on_board = |moment: f32| {
        let from_world =
            |t: f32| carriage.motion.displacement_at(moment) * carriage.motion.displacement_at(t).inverse();
        let is_there = |body: &BodyHit| rides(body) && has_been_moved(body, carriage) == (moment > 0.0);
        let mut found =
            search.along(&probe.path.on_board(carriage, moment), &from_world(probe.span[0]), is_there);
        for (_, touch) in &mut found {
            let to_world = from_world(touch.fraction).inverse();
            touch.point = to_world.transform_point3(touch.point);
            touch.normal = to_world.transform_vector3(touch.normal);
        }
        found
    };
    let found =
        [search.along(probe.path, &Affine3A::IDENTITY, |body| !rides(body)), on_board(0.0), on_board(1.0)];
    found.into_iter().flatten().collect()
}

/// Whether the server has the body nearer to where its node is than to where the vehicle had it a step ago.
fn has_been_moved(body: &BodyHit, vehicle: &Carriage) -> bool {
    let Some(node) = body.collider.clone().and_then(|node| node.try_cast::<Node3D>().ok()) else {
        return false;
    };
    let known = PhysicsServer3D::singleton().body_get_state(body.rid, BodyState::TRANSFORM);
    let (known, now) =
        (to_affine(known.try_to().unwrap_or_default()), to_affine(node.get_global_transform()));
    let gap = |pose: Affine3A| {
        Vec3::AXES
            .map(|point| pose.transform_point3(point).distance(known.transform_point3(point)))
            .iter()
            .sum::<f32>()
    };
    gap(now) <= gap(vehicle.motion.displacement_at(1.0).inverse() * now)
}

impl Search<'_> {
    /// `from_world` takes the probe's arm to where `path` is.
    fn along(
        &self,
        path: &Path,
        from_world: &Affine3A,
        counts: impl Fn(&BodyHit) -> bool,
    ) -> Vec<(BodyHit, Touch)> {
        let Some(walls) = &self.hitbox.walls else { return Vec::new() };
        let WallProbe { shape, span, arm, stops, fighters, .. } = *self.probe;
        let own = self.hitbox.entry.identity.combatant();
        let carrier =
            self.hitbox.entry.ride.as_ref().map(|ride| ride.carrier.clone().upcast()).unwrap_or_default();
        let rule = WallRule { world: self.world, fighters, meets_fighters: walls.meets_fighters };
        let is_met = |body: &BodyHit| rule.is_wall(body.collider.as_ref(), &own) && counts(body);
        let (mut found, most) = (Vec::new(), if stops { 1 } else { usize::MAX });
        if let Some([from, to]) = arm.map(|arm| arm.map(|end| from_world.transform_point3(end))) {
            let rays = Rays::new(self.world, walls.mask);
            for body in
                rays.pierce(from, to).filter(|body| is_met(body) && !body.belongs_to(&[&carrier])).take(most)
            {
                let (point, normal, direction) = (body.point, body.normal, (to - from).normalize());
                found.push((body, Touch { fraction: span[0], point, normal, direction, travel: 0.0 }));
            }
        }
        if found.len() < most {
            let swept = sweep_bodies(self.world, walls.mask, (&walls.shape, shape), path, span);
            found.extend(swept.filter(|(body, _)| is_met(body)).take(most));
        }
        found
    }
}
