//! One targeter's look at the world. Its settings are copied first, so no borrow is held meanwhile.

use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use hitcone_core::are_allies;
use hitcone_core::cone::{Aim, Cone, Sighting, Technique, nearest_first, reticle_places};
use hitcone_core::glam::Vec3;

use super::gather::{Candidate, CandidateKind, Crowd, Snapshot};
use super::rows::Row;
use super::scripted;
use crate::scene::convert::{key, to_godot};
use crate::scene::{Handle, Rays, TargetKind, names};

pub struct Scanner {
    pub row: Arc<Row>,
    pub feet: Vec3,
    pub aim: Aim,
    pub combatant: Handle,
    pub team: i64,
    pub enemy_groups: Vec<StringName>,
    pub item_group: StringName,
    pub item_range: f64,
    pub sight_mask: u32,
    pub filter: Callable,
    pub technique: Technique,
}

/// What a scan found.
#[derive(Clone, Default)]
pub struct Findings {
    /// Inside the weapon's own cone, nearest first.
    pub targets: Vec<Candidate>,
    pub reticles: Vec<Candidate>,
    pub primary: Option<(Candidate, CandidateKind)>,
}

impl Scanner {
    pub fn scan(&self, snapshot: &Snapshot) -> Findings {
        let weapon = &self.row.weapon;
        let targets = self.enemies_in(snapshot, &weapon.cone);
        let wide = self.technique.widen(weapon.cone);
        let widened = (wide != weapon.cone).then(|| self.enemies_in(snapshot, &wide));
        let shown = widened.as_ref().unwrap_or(&targets);

        let feet = shown.iter().map(|target| target.body.foot);
        let reticles =
            reticle_places(weapon, &self.technique, feet).map(|place| shown[place].clone()).collect();
        let enemy = shown.first().map(|enemy| (enemy.clone(), CandidateKind::Enemy));
        let primary = enemy.or_else(|| Some((self.nearest_item(snapshot)?, CandidateKind::Item)));
        Findings { targets, reticles, primary }
    }

    /// Each hostile combatant inside `cone`, at its nearest part, nearest first.
    pub fn enemies_in(&self, snapshot: &Snapshot, cone: &Cone) -> Vec<Candidate> {
        let (aimed, mut found) = (cone.aimed(&self.aim), Vec::new());
        for crowd in self.enemy_crowds(snapshot) {
            crowd.field.scan(&aimed, |index, distance| {
                let candidate = &crowd.measured[index];
                if self.is_foe(candidate) {
                    found.push(sighting(candidate.clone(), distance));
                }
            });
            for candidate in crowd.asked.iter().filter(|candidate| self.is_foe(candidate)) {
                if let Some((distance, hurtbox)) = self.ask(candidate, cone) {
                    found.push(sighting(Candidate { hurtbox, ..candidate.clone() }, distance));
                }
            }
        }
        self.keep_nearest_allowed(snapshot, self.aim.origin, found)
    }

    /// Each hostile combatant within `range` of a point, at its nearest part, nearest first.
    pub fn enemies_near(&self, snapshot: &Snapshot, point: Vec3, range: f64) -> Vec<Candidate> {
        let mut found = Vec::new();
        for crowd in self.enemy_crowds(snapshot) {
            for candidate in
                crowd.measured.iter().chain(&crowd.asked).filter(|candidate| self.is_foe(candidate))
            {
                if let Some(gap) = candidate.body.gap_within(point, range) {
                    found.push(sighting(candidate.clone(), gap));
                }
            }
        }
        self.keep_nearest_allowed(snapshot, point, found)
    }

    fn enemy_crowds(&self, snapshot: &Snapshot) -> impl Iterator<Item = Rc<Crowd>> {
        let groups = self.enemy_groups.iter().map(|group| snapshot.group(group, CandidateKind::Enemy));
        groups.chain([snapshot.target_nodes(CandidateKind::Enemy)])
    }

    fn nearest_item(&self, snapshot: &Snapshot) -> Option<Candidate> {
        let cone = &self.row.weapon.cone;
        let (aimed, mut found) = (cone.for_items(self.item_range).aim(self.feet, self.aim.yaw), Vec::new());
        for crowd in [
            snapshot.group(&self.item_group, CandidateKind::Item),
            snapshot.target_nodes(CandidateKind::Item),
        ] {
            crowd.field.scan(&aimed, |index, distance| {
                let item = &crowd.measured[index];
                if item.combatant != self.combatant && item.body.level_distance(self.feet) <= self.item_range
                {
                    found.push(sighting(item.clone(), distance));
                }
            });
        }
        self.keep_nearest_allowed(snapshot, self.aim.origin, found).into_iter().next()
    }

    fn keep_nearest_allowed(
        &self,
        snapshot: &Snapshot,
        eye: Vec3,
        mut found: Vec<Sighting<Candidate>>,
    ) -> Vec<Candidate> {
        found.retain(|seen| self.in_sight(snapshot, eye, &seen.part));
        nearest_first(&mut found);
        found.retain(|seen| self.passes_filter(&seen.part));
        found.into_iter().map(|seen| seen.part).filter(|target| target.combatant.peek().is_some()).collect()
    }

    fn is_foe(&self, candidate: &Candidate) -> bool {
        candidate.combatant != self.combatant && !are_allies(self.team, candidate.team)
    }

    fn ask(&self, candidate: &Candidate, cone: &Cone) -> Option<(f64, Handle)> {
        let question = [
            to_godot(self.aim.origin).to_variant(),
            self.aim.yaw.to_variant(),
            self.row.dictionary_for(cone).to_variant(),
        ];
        scripted::ask(&candidate.combatant.get()?, &question, &names())
    }

    fn in_sight(&self, snapshot: &Snapshot, eye: Vec3, candidate: &Candidate) -> bool {
        self.sight_mask == 0
            || Rays::new(snapshot.world, self.sight_mask).is_clear(
                eye,
                candidate.body.center(),
                &[&self.combatant, &candidate.combatant],
            )
    }

    fn passes_filter(&self, candidate: &Candidate) -> bool {
        !self.filter.is_valid()
            || candidate
                .combatant
                .get()
                .is_some_and(|target| self.filter.call(&[target.to_variant()]).booleanize())
    }

    /// Why `node` is, or is not, a target of the weapon's own cone.
    pub fn explain(&self, snapshot: &Snapshot, node: &Gd<Node>) -> String {
        let is_node =
            |candidate: &&Candidate| [candidate.combatant.key(), candidate.part.key()].contains(&key(node));
        let mut verdicts = Vec::new();
        for crowd in self.enemy_crowds(snapshot) {
            verdicts
                .extend(crowd.measured.iter().filter(is_node).map(|part| self.judge(snapshot, part, false)));
            verdicts.extend(crowd.asked.iter().filter(is_node).map(|part| self.judge(snapshot, part, true)));
        }
        let nearest = verdicts.iter().flatten().min_by(|a, b| a.total_cmp(b));
        match (nearest, verdicts.first()) {
            (Some(distance), _) => format!("in the cone, {distance:.2} m from its apex"),
            (None, Some(Err(reason))) => reason.clone(),
            _ => self.why_no_candidate(snapshot, node).to_owned(),
        }
    }

    fn judge(&self, snapshot: &Snapshot, candidate: &Candidate, asked: bool) -> Result<f64, String> {
        let require = |passed: bool, reason: &str| if passed { Ok(()) } else { Err(reason.to_owned()) };
        require(candidate.combatant != self.combatant, "it is the targeter's own combatant")?;
        require(self.is_foe(candidate), "it is an ally")?;
        let (cone, body) = (&self.row.weapon.cone, &candidate.body);
        let distance = if asked {
            self.ask(candidate, cone).ok_or("its hurtbox_in_cone found no part in the cone")?.0
        } else {
            cone.aimed(&self.aim).explain(body).map_err(|miss| miss.to_string())?
        };
        require(self.in_sight(snapshot, self.aim.origin, candidate), "a body on sight_mask hides it")?;
        require(self.passes_filter(candidate), "the filter refused it")?;
        Ok(distance)
    }

    fn why_no_candidate(&self, snapshot: &Snapshot, node: &Gd<Node>) -> &'static str {
        let Some(node) = Some(node).filter(|node| node.is_instance_valid() && node.is_inside_tree()) else {
            return "it is not in the tree";
        };
        let part = node
            .clone()
            .try_cast()
            .ok()
            .or_else(|| snapshot.world.targets.borrow().parts_of(key(node)).next().cloned());
        let kind = part.map(|part| part.bind().kind());
        if node.clone().try_cast().is_ok_and(|placed| !snapshot.world.contains(&placed)) {
            "it is in another World3D"
        } else if kind == Some(TargetKind::Item) || node.is_in_group(&self.item_group) {
            "it is an item, and items are never struck"
        } else if kind.is_some() || self.enemy_groups.iter().any(|group| node.is_in_group(group)) {
            "it is not alive"
        } else {
            "it has no CombatTarget3D and is in none of enemy_groups"
        }
    }
}

fn sighting(part: Candidate, distance: f64) -> Sighting<Candidate> {
    Sighting { combatant: part.combatant.key(), distance, order: part.order, part }
}
