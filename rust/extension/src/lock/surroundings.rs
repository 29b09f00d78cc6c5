//! What a targeter can see of its world. Only the engine is asked here, never a script.

use std::rc::Rc;

use godot::prelude::*;
use hitcone_core::are_allies;
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::lock::{
    Aim, Audience, LockRules, Ray, Reason, Sensor, Sighting, Situation, TargetName, Track,
};

use crate::scene::convert::{from_key, key};
use crate::scene::{CombatTarget3D, Handle, Rays, TargetKind, TargetView, World, combatant};

/// Metres short of a ground point at which its sight line ends, so that the ground itself is no cover.
const GROUND_SLACK: f32 = 0.5;

/// The targets that a decision needs. Reading them all is the costly part.
#[derive(Clone, Copy)]
pub enum Scope {
    EveryTarget,
    One(u64),
    NoTarget,
}

pub struct Surroundings {
    pub world: Rc<World>,
    pub node: Gd<Node3D>,
    pub combatant: Handle,
    pub team: i64,
    pub mask: u32,
    pub sensor: Sensor,
    pub rules: LockRules,
    /// The camera's pose, or the targeter's own.
    pub view: Affine3A,
    pub audience: Audience,
    pub retargets: bool,
}

impl Surroundings {
    fn judge(&self, view: TargetView) -> Result<TargetView, Reason> {
        if view.combatant == self.combatant || are_allies(self.team, view.team) {
            Err(Reason::Friendly)
        } else if view.kind == TargetKind::Item || !view.body.center().is_finite() {
            Err(Reason::TargetGone)
        } else {
            Ok(view)
        }
    }

    /// The part, if it is a living foe in this world.
    pub fn foe(&self, part: u64) -> Result<TargetView, Reason> {
        let part =
            from_key::<CombatTarget3D>(part).filter(|part| self.world.contains(&part.clone().upcast()));
        self.judge(part.and_then(|part| self.world.targets.borrow().view(&part)).ok_or(Reason::TargetGone)?)
    }

    pub fn center_of(&self, part: u64) -> Vec3 {
        Handle::<CombatTarget3D>::from(from_key(part)).center().unwrap_or_default()
    }

    fn sees(&self, rays: &Rays, point: Vec3, owner: &Handle) -> bool {
        let from = self.sensor.position;
        let to = if owner.key() == 0 {
            point.move_towards(from, GROUND_SLACK + from.distance(point) * 0.001)
        } else {
            point
        };
        rays.is_clear(from, to, &[&self.combatant, owner])
    }

    pub fn observer(&self) -> impl Fn(u64) -> Result<Sighting, Reason> {
        let rays = Rays::new(&self.world, self.mask);
        move |part| {
            let foe = self.foe(part)?;
            let visible = !self.rules.has_datalink && self.sees(&rays, foe.body.center(), &foe.combatant);
            Ok(Sighting { distance: self.sensor.position.distance(foe.body.center()), visible })
        }
    }

    /// Reads the targets in `scope`, and runs `decide` on them.
    pub fn consider<R>(&self, scope: Scope, decide: impl FnOnce(&Situation) -> R) -> R {
        let (mut tracks, mut friends) = (Vec::new(), Vec::new());
        let views: Vec<_> = match scope {
            Scope::EveryTarget => self.world.targets.borrow().living().collect(),
            Scope::One(part) => self.foe(part).into_iter().collect(),
            Scope::NoTarget => Vec::new(),
        };
        for view in
            views.into_iter().filter(|view| view.combatant != self.combatant && view.kind != TargetKind::Item)
        {
            let (id, body, priority) = (view.part.key(), view.body, view.priority as f32);
            match self.judge(view) {
                Ok(_) => tracks.push(Track {
                    id,
                    center: body.center(),
                    size: body.radius.hypot(body.height / 2.0) as f32,
                    priority,
                }),
                Err(_) => friends.push(body.foot),
            }
        }
        let rays = Rays::new(&self.world, self.mask);
        let owner = |part: Option<u64>| {
            part.and_then(|part| self.foe(part).ok()).map(|foe| foe.combatant).unwrap_or_default()
        };
        decide(&Situation {
            sensor: self.sensor,
            tracks: &tracks,
            friends: &friends,
            sees: &|point, part| self.sees(&rays, point, &owner(part)),
        })
    }

    pub fn ray(&self) -> Ray {
        Ray {
            origin: self.view.translation.into(),
            direction: (-self.view.matrix3.z_axis).normalize_or_zero().into(),
        }
    }

    /// Casts the aim ray, which passes through the combatant's own parts.
    pub fn aim(&self, cursor: Option<u64>, favourite: Option<u64>) -> Aim<u64> {
        let ray = self.ray();
        if !ray.starts_near(self.sensor.home, self.sensor.max_origin_offset) {
            crate::scene::warn(
                &self.node,
                "its camera is farther from its combatant than max_origin_offset, so every aim is refused",
            );
        }
        let hit = Rays::new(&self.world, self.mask).first(
            ray.origin,
            ray.origin + ray.direction * self.sensor.aim_range,
            &[&self.combatant],
        );
        let hit = hit.map(|hit| (hit.point, hit.collider.and_then(|body| self.part_hit(&body, hit.point))));
        Aim { ray, hit, cursor, favourite }
    }

    /// The hostile part nearest to where a body was hit, of the combatant that the body belongs to.
    fn part_hit(&self, body: &Gd<Node>, point: Vec3) -> Option<u64> {
        let targets = self.world.targets.borrow();
        let mut owners = std::iter::once(body.clone()).chain(combatant::ancestors(body));
        let owner =
            owners.find(|node| targets.has_parts(key(node)) && combatant::owns(&Handle::new(node), body))?;
        let foes = targets.parts_of(key(&owner)).filter_map(|part| self.judge(targets.view(part)?).ok());
        foes.min_by(|a, b| a.body.center().distance(point).total_cmp(&b.body.center().distance(point)))
            .map(|foe| foe.part.key())
    }

    /// The parts that a node stands for: itself, or those of a combatant with the highest priority first.
    pub fn parts_of(&self, node: &Gd<Node>) -> Vec<u64> {
        if node.is_dynamic_class_of::<CombatTarget3D>() {
            return vec![key(node)];
        }
        let targets = self.world.targets.borrow();
        let mut parts: Vec<_> = targets.parts_of(key(node)).filter_map(|part| targets.view(part)).collect();
        parts.sort_by_key(|part| std::cmp::Reverse(part.priority));
        parts.iter().map(|view| view.part.key()).collect()
    }

    /// Parts made in code have names that differ between peers, so a part goes by its number.
    pub fn name_of(&self, part: u64) -> TargetName {
        let name = || {
            let owner = from_key::<CombatTarget3D>(part)?
                .bind()
                .get_resolved_combatant()
                .filter(|owner| owner.is_inside_tree())?;
            let number =
                self.world.targets.borrow().parts_of(key(&owner)).position(|other| key(other) == part)?;
            Some(TargetName {
                path: self.node.get_path_to(&owner).to_string(),
                part: number.try_into().ok()?,
            })
        };
        name().unwrap_or_default()
    }

    /// 0 if there is no such part.
    pub fn find(&self, name: &TargetName) -> u64 {
        let owner = name.is_well_formed().then(|| self.node.get_node_or_null(&name.path)).flatten();
        owner
            .and_then(|owner| {
                self.world.targets.borrow().parts_of(key(&owner)).nth(name.part.into()).map(key)
            })
            .unwrap_or(0)
    }
}
