use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use hitcone_core::cone::Body;

use super::convert::to_core;
use super::thread::deferred_to_main;
use super::{Amount, Handle, TargetView, World, combatant, complain, inspector, next_order};

#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind {
    Enemy,
    Container,
    Item,
}

struct Membership {
    world: Rc<World>,
    order: u64,
    combatant: Handle,
}

/// Makes its combatant a target for cones and lock-on, with no script and no group.
///
/// Put it at the foot of what it describes. Several on one combatant are its parts: a cone counts the
/// combatant once, at its nearest part.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CombatTarget3D {
    /// Who this is a part of. If empty: the nearest `CharacterBody3D` above, else another body, else the parent of the nearest skeleton, else the parent.
    #[export]
    #[var(set)]
    combatant: Handle,
    /// The name on the info panel. If empty, the combatant's node name.
    #[export]
    display_name: GString,
    /// A target that is not alive is neither aimed at nor struck by a cone.
    #[export]
    #[init(val = true)]
    #[var(set)]
    alive: bool,
    /// Shown on the info panel. Hitcone never changes it.
    #[export(range = (0.0, 1000.0, 1.0, or_greater, or_less, suffix = "HP"))]
    hp: i64,
    /// The full length of the info panel's bar.
    #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "HP"))]
    max_hp: i64,
    /// Adds to the reach of any cone that tests this target.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "m"))]
    #[init(val = Amount::new("CombatTarget3D.radius", Body::DEFAULT_RADIUS))]
    #[var(set)]
    radius: Amount,
    /// The target is tested, and aimed at, half this far above the node.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "m"))]
    #[init(val = Amount::new("CombatTarget3D.height", Body::DEFAULT_HEIGHT))]
    #[var(set)]
    height: Amount,
    /// Equal teams are allies; 0 is nobody's ally. The combatant's boxes and targeters take it if theirs is 0.
    #[export]
    #[var(set)]
    team: i64,
    /// Lock-on prefers a higher priority.
    #[export]
    #[var(set)]
    priority: i64,
    /// One of the `KIND_` constants.
    #[export(enum = (Enemy, Container, Item))]
    #[var(set)]
    kind: i64,
    membership: Option<Membership>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for CombatTarget3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.join(next_order(), self.get_resolved_combatant().into()),
            Node3DNotification::EXIT_WORLD => _ = self.leave(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        inspector::warnings([(
            self.max_hp > 0 && self.hp > self.max_hp,
            "hp is greater than max_hp, so the bar will stay full.",
        )])
    }
}

#[godot_api]
impl CombatTarget3D {
    /// Aimed at, struck, and shown with its name and HP.
    #[constant]
    const KIND_ENEMY: i64 = 0;
    /// Aimed at and struck, but never shown on the info panel.
    #[constant]
    const KIND_CONTAINER: i64 = 1;
    /// Named on the info panel when near, and never struck or snapped to.
    #[constant]
    const KIND_ITEM: i64 = 2;

    /// The node that this target is handed back as.
    #[func]
    pub fn get_resolved_combatant(&self) -> Option<Gd<Node>> {
        combatant::resolve(&self.base(), &self.combatant)
    }

    #[func]
    fn set_combatant(&mut self, combatant: Option<Gd<Node>>) {
        self.combatant = combatant.into();
        self.rejoin();
    }

    /// Joins the world anew with the present settings, in the same place in its order.
    #[func(rename = _rejoin)]
    fn rejoin(&mut self) {
        if self.membership.is_none() || deferred_to_main(&self.to_gd(), "_rejoin", &[]) {
            return;
        }
        // A chosen combatant that has been freed stays chosen, so that the parent does not get its parts.
        let is_chosen = self.combatant.key() != 0;
        let combatant = if is_chosen { self.combatant.clone() } else { self.get_resolved_combatant().into() };
        if let Some(order) = self.leave() {
            self.join(order, combatant);
        }
    }

    #[func]
    fn set_team(&mut self, team: i64) {
        self.team = team;
        self.rejoin();
    }

    #[func]
    fn set_alive(&mut self, alive: bool) {
        self.alive = alive;
        self.publish();
    }

    #[func]
    fn set_radius(&mut self, radius: f64) {
        self.radius.set(radius);
        self.publish();
    }

    #[func]
    fn set_height(&mut self, height: f64) {
        self.height.set(height);
        self.publish();
    }

    #[func]
    fn set_priority(&mut self, priority: i64) {
        self.priority = priority;
        self.publish();
    }

    #[func]
    fn set_kind(&mut self, kind: i64) {
        if (Self::KIND_ENEMY..=Self::KIND_ITEM).contains(&kind) {
            self.kind = kind;
            self.publish();
        } else {
            complain(&self.to_gd(), "kind must be one of the KIND_ constants");
        }
    }
}

impl CombatTarget3D {
    fn join(&mut self, order: u64, combatant: Handle) {
        let Some(world) = World::of(&self.to_gd()) else { return };
        world.targets.borrow_mut().teams.add_part(combatant.key(), order, self.team);
        self.membership = Some(Membership { world, order, combatant });
        self.publish();
    }

    /// The world keeps a copy of the settings, because borrowing a node costs more than reading its place.
    fn publish(&self) {
        let Some(Membership { world, order, combatant }) = &self.membership else { return };
        if deferred_to_main(&self.to_gd(), "_rejoin", &[]) {
            return;
        }
        let view = TargetView {
            part: Handle::new(&self.to_gd()),
            combatant: combatant.clone(),
            order: *order,
            body: self.body_at(Vector3::ZERO),
            team: self.team,
            priority: self.priority,
            kind: self.kind(),
        };
        world.targets.borrow_mut().describe(view, self.alive);
    }

    fn leave(&mut self) -> Option<u64> {
        let Membership { world, order, combatant } = self.membership.take()?;
        world.targets.borrow_mut().remove(order, combatant.key());
        Some(order)
    }

    pub fn kind(&self) -> TargetKind {
        [TargetKind::Enemy, TargetKind::Container, TargetKind::Item][self.kind as usize]
    }

    pub fn body_at(&self, foot: Vector3) -> Body {
        Body { foot: to_core(foot), radius: self.radius.get(), height: self.height.get() }
    }

    pub(super) fn order(&self) -> Option<u64> {
        Some(self.membership.as_ref()?.order)
    }

    /// The name, HP and full HP for the info panel.
    pub fn details(&self) -> (GString, i64, i64) {
        let fallback = || self.get_resolved_combatant().map(|node| GString::from(&node.get_name()));
        let name = Some(self.display_name.clone()).filter(|name| !name.is_empty()).or_else(fallback);
        (name.unwrap_or_default(), self.hp, self.max_hp)
    }
}

impl Handle<CombatTarget3D> {
    /// The point that is aimed at, unless the part has left the tree.
    pub fn center(&self) -> Option<hitcone_core::glam::Vec3> {
        self.in_tree().map(|part| part.bind().body_at(part.get_global_position()).center())
    }
}
