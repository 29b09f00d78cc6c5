//! The boxes of one world: what the core knows of each, and where its pose is read from.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Shape3D;
use godot::prelude::*;
use hitcone_core::geometry::Shape;
use hitcone_core::teams::InheritedTeam;
use hitcone_core::volumes::{HitRules, HitboxId, HurtRules, HurtboxId, RigId, Setup, VolumeId, Volumes};
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

use super::gather::Rig;
use super::mount::Mount;
use super::shared::Membership;
use crate::scene::{Handle, World, shapes};
use crate::timeline::{WindowFeed, WindowSource};

/// What a hit says about a box. It outlives the node, for the contacts that end with it.
pub struct BoxIdentity {
    pub node: Handle<Node3D>,
    pub details: RefCell<Details>,
}

#[derive(Clone, Default)]
pub struct Details {
    pub combatant: Handle,
    pub tag: StringName,
    pub payload: Variant,
}

impl BoxIdentity {
    pub fn new(node: &Gd<Node3D>) -> Rc<Self> {
        Rc::new(Self { node: Handle::new(node), details: RefCell::default() })
    }

    pub fn describe(&self, combatant: Handle, tag: StringName, payload: Variant) {
        self.details.replace(Details { combatant, tag, payload });
    }

    pub fn combatant(&self) -> Handle {
        self.details.borrow().combatant.clone()
    }
}

pub enum BoxRules {
    Hit { rules: HitRules, body_mask: u32, window: WindowSource },
    Hurt(HurtRules),
}

/// A box's settings, as its node has them.
pub struct Description {
    pub shape: Option<Gd<Shape3D>>,
    pub mount: Result<Mount, String>,
    pub enabled: bool,
    pub paused: bool,
    pub team: i64,
    pub box_rules: BoxRules,
}

pub struct Entry {
    pub label: Rc<BoxIdentity>,
    /// Both are there, or the box has a problem.
    pub placed: Option<(Mount, Shape)>,
    pub enabled: bool,
    paused: bool,
    team: i64,
    inherited_team: InheritedTeam,
}

impl Entry {
    /// Its mount, if its pose is worth reading.
    #[inline]
    pub fn mount(&self, even_if_disabled: bool) -> Option<&Mount> {
        self.placed.as_ref().filter(|_| self.enabled || even_if_disabled).map(|(mount, _)| mount)
    }
}

pub struct HitEntry {
    pub entry: Entry,
    /// The physics layers that stop it, and its shape as the engine needs it.
    pub walls: Option<(u32, Gd<Shape3D>)>,
    pub window: WindowSource,
    pub feed: Option<WindowFeed>,
}

#[derive(Default)]
pub struct Registry {
    pub core: Volumes<Rc<BoxIdentity>>,
    pub hitboxes: SecondaryMap<HitboxId, HitEntry>,
    pub hurtboxes: SecondaryMap<HurtboxId, Entry>,
    /// The hurtboxes of one combatant on one skeleton.
    pub rigs: SecondaryMap<RigId, Rig>,
    /// By skeleton and combatant.
    rig_ids: FxHashMap<(usize, u64), RigId>,
    rig_of: SecondaryMap<HurtboxId, (usize, u64)>,
    /// Hurtboxes that ride no bone.
    pub boneless: SecondaryMap<HurtboxId, ()>,
    /// Boxes that no step has seen where they are now.
    pub fresh: Vec<VolumeId>,
    /// Reported at the next step, as a box made in code gets its settings one by one.
    pub problems: FxHashMap<VolumeId, String>,
    teams_revision: u64,
}

impl Registry {
    pub fn entry(&self, id: VolumeId) -> Option<&Entry> {
        match id {
            VolumeId::Hit(id) => self.hitboxes.get(id).map(|hitbox| &hitbox.entry),
            VolumeId::Hurt(id) => self.hurtboxes.get(id),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (VolumeId, &Entry)> {
        let hitboxes = self.hitboxes.iter().map(|(id, hitbox)| (VolumeId::Hit(id), &hitbox.entry));
        hitboxes.chain(self.hurtboxes.iter().map(|(id, entry)| (VolumeId::Hurt(id), entry)))
    }

    /// Adds the box, or brings it up to date.
    pub fn update(&mut self, member: &Membership, description: Description) -> VolumeId {
        let Description { shape: resource, mount, enabled, paused, team, box_rules } = description;
        let placed = shapes::to_core_shape(resource.as_ref()).and_then(|shape| Ok((mount?, shape)));
        let problem = placed.as_ref().err().cloned();
        let combatant = member.combatant.key();
        let before = member.id.and_then(|id| self.entry(id));
        let mut inherited_team = before.map(|entry| entry.inherited_team).unwrap_or_default();
        let resolved_team = inherited_team.resolve(&member.world.targets.borrow().teams, combatant, team);
        let label = member.label.clone();
        let entry = Entry { label, placed: placed.ok(), enabled, paused, team, inherited_team };
        let shape = entry.placed.as_ref().map(|(_, shape)| shape.clone());
        let setup = Setup { shape, combatant, team: resolved_team, enabled, paused };
        let runs = |entry: &Entry| entry.mount(false).is_some() && !entry.paused;
        let starts = runs(&entry) && !before.is_some_and(runs);
        let is_new = member.id.is_none();

        let id = match box_rules {
            BoxRules::Hit { rules, body_mask, window } => {
                let id = match member.id {
                    Some(VolumeId::Hit(id)) => id,
                    _ => self.core.add_hitbox(member.label.clone(), setup.clone(), rules),
                };
                self.core.configure_hitbox(id, setup, rules);
                let kept = self
                    .hitboxes
                    .remove(id)
                    .filter(|before| before.window.is_same(&window))
                    .and_then(|before| before.feed);
                let feed = rules.windowed.then(|| kept.unwrap_or_else(|| WindowFeed::new(window.clone())));
                let walls = resource.filter(|_| body_mask != 0).map(|shape| (body_mask, shape));
                self.hitboxes.insert(id, HitEntry { entry, walls, window, feed });
                VolumeId::Hit(id)
            }
            BoxRules::Hurt(rules) => {
                let id = match member.id {
                    Some(VolumeId::Hurt(id)) => id,
                    _ => self.core.add_hurtbox(member.label.clone(), setup.clone(), rules, None),
                };
                self.core.configure_hurtbox(id, setup, rules);
                self.hurtboxes.insert(id, entry);
                self.assign_rig(id, combatant);
                VolumeId::Hurt(id)
            }
        };
        if starts || is_new {
            self.mark_fresh(id);
        }
        match problem {
            Some(problem) => self.problems.insert(id, problem),
            None => self.problems.remove(&id),
        };
        id
    }

    /// Puts a hurtbox in the rig of its skeleton, or among those that ride no bone.
    fn assign_rig(&mut self, id: HurtboxId, combatant: u64) {
        let poses = self.hurtboxes[id].mount(true).and_then(Mount::poses).cloned();
        let key = poses.as_ref().map(|poses| (Rc::as_ptr(poses).addr(), combatant));
        let before = self.rig_of.get(id).copied();
        if let Some((key, poses)) = key.zip(poses) {
            let rig = *self.rig_ids.entry(key).or_insert_with(|| self.core.add_rig());
            self.core.move_to_rig(id, Some(rig));
            if let Some(entry) = self.rigs.entry(rig) {
                entry.or_insert_with(|| Rig::new(poses)).forget_members();
            }
            self.rig_of.insert(id, key);
            self.boneless.remove(id);
        } else {
            if self.rig_of.remove(id).is_some() {
                self.core.move_to_rig(id, None);
            }
            self.boneless.insert(id, ());
        }
        if before != key {
            self.tidy_rig(before);
        }
    }

    fn tidy_rig(&mut self, key: Option<(usize, u64)>) {
        let Some((key, &rig)) = key.and_then(|key| Some((key, self.rig_ids.get(&key)?))) else { return };
        if self.core.rig_members(rig).is_empty() {
            self.rig_ids.remove(&key);
            self.rigs.remove(rig);
        } else {
            self.rigs[rig].forget_members();
        }
    }

    pub fn remove(&mut self, id: VolumeId) {
        self.core.remove(id);
        self.problems.remove(&id);
        match id {
            VolumeId::Hit(id) => _ = self.hitboxes.remove(id),
            VolumeId::Hurt(id) => {
                self.hurtboxes.remove(id);
                self.boneless.remove(id);
                let key = self.rig_of.remove(id);
                self.tidy_rig(key);
            }
        }
    }

    pub fn reset_sweep(&mut self, id: VolumeId) {
        self.core.reset_sweep(id);
        self.mark_fresh(id);
    }

    fn mark_fresh(&mut self, id: VolumeId) {
        // A world that is never stepped never empties the list.
        if self.fresh.len() > 2 * (self.hitboxes.len() + self.hurtboxes.len()) {
            let mut seen = rustc_hash::FxHashSet::default();
            let mut fresh = std::mem::take(&mut self.fresh);
            fresh.retain(|id| self.entry(*id).is_some() && seen.insert(*id));
            self.fresh = fresh;
        }
        self.fresh.push(id);
    }

    /// Passes on the teams of `CombatTarget3D`s that have come, gone or changed.
    pub fn refresh_teams(&mut self, world: &World) {
        let teams = &world.targets.borrow().teams;
        if self.teams_revision == teams.revision() {
            return;
        }
        self.teams_revision = teams.revision();
        let hitboxes = self.hitboxes.iter_mut().map(|(id, hitbox)| (VolumeId::Hit(id), &mut hitbox.entry));
        let hurtboxes = self.hurtboxes.iter_mut().map(|(id, entry)| (VolumeId::Hurt(id), entry));
        for (id, entry) in hitboxes.chain(hurtboxes) {
            let team = entry.inherited_team.resolve(teams, entry.label.combatant().key(), entry.team);
            self.core.set_team(id, team);
        }
    }
}
