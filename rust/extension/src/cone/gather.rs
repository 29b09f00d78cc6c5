//! Reads the targets of a world once, for every cone that asks.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use hitcone_core::cone::{Body, ITEM_RADIUS, TargetField};
use rustc_hash::FxHashMap;

use super::scripted;
use crate::scene::convert::{key, to_core};
use crate::scene::{CombatTarget3D, Handle, TargetKind, TargetView, World, names, next_order};

/// Something that a cone can find: a `CombatTarget3D`, or a member of a group.
#[derive(Clone)]
pub struct Candidate {
    pub combatant: Handle,
    /// The node at the candidate's foot.
    pub part: Handle<Node3D>,
    /// Whether `part` is a `CombatTarget3D`.
    pub has_target_node: bool,
    /// The part that the candidate's own `hurtbox_in_cone` chose.
    pub hurtbox: Handle,
    pub body: Body,
    pub team: i64,
    pub order: u64,
}

impl Candidate {
    pub fn of_target(view: TargetView) -> Self {
        let TargetView { part, combatant, order, body, team, .. } = view;
        Self {
            combatant,
            part: part.upcast(),
            has_target_node: true,
            hurtbox: Handle::default(),
            body,
            team,
            order,
        }
    }

    pub fn target_node(&self) -> Option<Gd<CombatTarget3D>> {
        self.part.get()?.try_cast().ok()
    }

    /// The hurtbox that it chose, else its `CombatTarget3D`. A plain scripted target has neither.
    pub fn found_by(&self) -> Handle {
        if self.has_target_node { self.part.clone().upcast() } else { self.hurtbox.clone() }
    }

    /// The point to draw a reticle on, as the target stands now.
    pub fn live_center(&self) -> Option<hitcone_core::glam::Vec3> {
        let chosen = self.hurtbox.in_tree().and_then(|hurtbox| hurtbox.try_cast::<Node3D>().ok());
        match chosen {
            Some(hurtbox) => Some(to_core(hurtbox.get_global_position())),
            None => {
                Some(Body { foot: to_core(self.part.in_tree()?.get_global_position()), ..self.body }.center())
            }
        }
    }
}

/// Candidates of one source, with their places in a field.
#[derive(Default)]
pub struct Crowd {
    pub measured: Vec<Candidate>,
    pub field: TargetField,
    /// Those that test the cone themselves.
    pub asked: Vec<Candidate>,
}

impl Crowd {
    fn new(measured: Vec<Candidate>, asked: Vec<Candidate>) -> Self {
        let mut field = TargetField::default();
        field.rebuild(measured.iter().map(|candidate| candidate.body));
        Self { measured, field, asked }
    }
}

/// The order in which group members were first seen, which stands in for their entering the tree.
#[derive(Default)]
pub struct Arrivals(FxHashMap<u64, u64>);

impl Arrivals {
    fn order(&mut self, member: u64) -> u64 {
        hitcone_core::make_room(&mut self.0, |member, _| {
            InstanceId::from_i64(*member as i64).lookup_validity()
        });
        *self.0.entry(member).or_insert_with(next_order)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum CandidateKind {
    Enemy,
    Item,
}

/// One moment's targets. Each source is read when a cone first asks for it.
pub struct Snapshot<'a> {
    pub world: &'a World,
    tree: Gd<SceneTree>,
    arrivals: &'a RefCell<Arrivals>,
    target_nodes: OnceCell<[Rc<Crowd>; 2]>,
    groups: RefCell<Vec<(StringName, CandidateKind, Rc<Crowd>)>>,
}

impl<'a> Snapshot<'a> {
    pub fn new(world: &'a World, tree: Gd<SceneTree>, arrivals: &'a RefCell<Arrivals>) -> Self {
        Self { world, tree, arrivals, target_nodes: OnceCell::new(), groups: RefCell::default() }
    }

    pub fn target_nodes(&self, kind: CandidateKind) -> Rc<Crowd> {
        let crowds = self.target_nodes.get_or_init(|| {
            let (mut enemies, mut items) = (Vec::new(), Vec::new());
            for mut view in self.world.targets.borrow().living() {
                if view.kind == TargetKind::Item {
                    view.body.radius = ITEM_RADIUS;
                    items.push(Candidate::of_target(view));
                } else {
                    enemies.push(Candidate::of_target(view));
                }
            }
            [enemies, items].map(|candidates| Rc::new(Crowd::new(candidates, Vec::new())))
        });
        crowds[kind as usize].clone()
    }

    pub fn group(&self, name: &StringName, kind: CandidateKind) -> Rc<Crowd> {
        let known = self
            .groups
            .borrow()
            .iter()
            .find(|known| known.0 == *name && known.1 == kind)
            .map(|known| known.2.clone());
        known.unwrap_or_else(|| {
            let crowd = Rc::new(self.read_group(name, kind));
            self.groups.borrow_mut().push((name.clone(), kind, crowd.clone()));
            crowd
        })
    }

    fn read_group(&self, name: &StringName, kind: CandidateKind) -> Crowd {
        let (names, mut measured, mut asked) = (names(), Vec::new(), Vec::new());
        let members: Vec<Handle> =
            self.tree.get_nodes_in_group(name).iter_shared().map(|node| Some(node).into()).collect();
        for combatant in members {
            let Some(node) = combatant.get() else { continue };
            // Where a member has a CombatTarget3D, that speaks for it.
            let speaks = |placed: &Gd<Node3D>| {
                self.world.contains(placed) && !self.world.targets.borrow().has_parts(key(placed))
            };
            let Some(placed) = node.clone().try_cast::<Node3D>().ok().filter(speaks) else { continue };
            let foot = to_core(placed.get_global_position());
            let list = if kind == CandidateKind::Enemy && node.has_method(&names.hurtbox_in_cone) {
                &mut asked
            } else {
                &mut measured
            };
            let body = match kind {
                CandidateKind::Enemy if scripted::is_alive(&node, &names) => {
                    scripted::body(&node, foot, &names, |_| true)
                }
                CandidateKind::Item if scripted::is_available(&node, &names) => {
                    Some(Body { foot, radius: ITEM_RADIUS, height: 0.0 })
                }
                _ => None,
            };
            let Some(body) = body else { continue };
            let order = self.arrivals.borrow_mut().order(combatant.key());
            list.push(Candidate {
                combatant,
                part: Some(placed).into(),
                has_target_node: false,
                hurtbox: Handle::default(),
                body,
                team: 0,
                order,
            });
        }
        Crowd::new(measured, asked)
    }
}
