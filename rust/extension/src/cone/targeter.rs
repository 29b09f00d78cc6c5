use std::cell::{Cell, RefCell};
use std::f64::consts::PI;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};
use hitcone_core::cone::weapons::RowError;
use hitcone_core::cone::{Aim, Technique, pitch_towards, yaw_towards};
use hitcone_core::glam::Vec3;
use hitcone_core::teams::InheritedTeam;

use super::gather::{Candidate, Snapshot};
use super::parts::FoundParts;
use super::rows::Row;
use super::scan::{Findings, Scanner};
use super::system::Cones;
use super::{info, library};
use crate::scene::convert::{count, key, object, to_core, to_godot};
use crate::scene::thread::refused_off_main;
use crate::scene::{
    Amount, Handle, List, Table, World, combatant, complain, emit, in_editor, inspector, names, next_order,
};

struct Membership {
    world: Rc<World>,
    order: u64,
    combatant: Handle,
    inherited_team: Cell<InheritedTeam>,
}

/// The table's row with `weapon_overrides` applied, and what it was made from.
struct Overridden {
    from: (Arc<Row>, u32),
    row: Arc<Row>,
}

/// Finds what a fighter's weapon cone holds, once a physics tick.
///
/// Put it at the fighter's feet; its own yaw is the facing. It sees every `CombatTarget3D` and the
/// scripted members of its groups, and skips allies.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ConeTargeter3D {
    /// A targeter that is not enabled finds nothing, and its swings strike nothing.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// Who aims. If empty: the nearest `CharacterBody3D` above, else another body, else the parent of the nearest skeleton, else the parent.
    #[export]
    #[var(set)]
    combatant: Handle,
    /// Targets of this team are skipped. 0 takes the team of the combatant's `CombatTarget3D`.
    #[export]
    team: i64,
    /// The row of the weapon table that gives the cone.
    #[export]
    weapon_type: i64,
    /// Keys that replace those of the weapon's row, for this targeter alone.
    #[export]
    weapon_overrides: Table,
    /// Faces +Z, as imported models do. If false, faces -Z.
    #[export]
    #[init(val = true)]
    use_model_front: bool,
    /// Tilts the cone, and shots with no target, with this node's pitch: for aiming by camera, or up a slope.
    #[export]
    follow_pitch: bool,
    /// Measures both angles to the nearest part of a target's cylinder, and not to its centre.
    #[export]
    aim_at_cylinder: bool,
    /// How far above this node the weapon is held.
    #[export(range = (0.0, 3.0, 0.001, or_greater, or_less, suffix = "m"))]
    #[init(val = Amount::signed("ConeTargeter3D.origin_height", 1.0))]
    origin_height: Amount,
    /// Groups of scripted enemies, which are read by `is_alive`, `enemy_data` and `hurtbox`.
    #[export]
    #[init(val = List::from(array!["enemies"]))]
    enemy_groups: List<StringName>,
    /// The group of scripted ground items, which are read by `element_state`.
    #[export]
    #[init(val = "drops".into())]
    item_group: StringName,
    /// How near an item must be to become the primary target.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "m"))]
    #[init(val = Amount::new("ConeTargeter3D.item_info_range", 2.0))]
    item_info_range: Amount,
    /// The physics layers that hide a target.
    #[export(flags_3d_physics)]
    sight_mask: i64,
    /// Called with each combatant inside the cone; one for which it returns false is skipped.
    #[var]
    #[init(val = Callable::invalid())]
    filter: Callable,
    /// Raises the weapon's reach, for reticles and the panel only.
    #[export_group(name = "Technique", prefix = "extended_")]
    #[export(range = (0.0, 30.0, 0.001, or_greater, suffix = "m"))]
    #[init(val = Amount::new("ConeTargeter3D.extended_range", 0.0))]
    extended_range: Amount,
    /// Raises the weapon's horizontal half-angle, for reticles and the panel only.
    #[export(range = (0.0, 180.0, 0.01, degrees))]
    #[init(val = Amount::new("ConeTargeter3D.extended_angle_deg", 0.0))]
    extended_angle_deg: Amount,
    /// Raises the number of reticles.
    #[export(range = (0.0, 16.0, 1.0, or_greater, suffix = "targets"))]
    extended_count: i64,
    findings: Rc<Findings>,
    pub(super) parts: FoundParts,
    overridden: RefCell<Option<Overridden>>,
    membership: Option<Membership>,
    /// A filter or a handler that asks for a scan in the middle of one would never return.
    scanning: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for ConeTargeter3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.join(),
            Node3DNotification::EXIT_WORLD => self.leave(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "weapon_type" {
            // Commas and colons are the separators of the drop-down's list.
            let label = |(id, row): (i64, Arc<Row>)| {
                format!("{id} {}:{id}", row.weapon.name.replace([',', ':'], " "))
            };
            let labels: Vec<_> = library::rows().into_iter().map(label).collect();
            inspector::offer(property, PropertyHint::ENUM, &labels.join(","));
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let refusal = self
            .apply_overrides(&library::row(self.weapon_type))
            .err()
            .map(|error| format!("weapon_overrides: {error}."));
        let load_error = library::last_error();
        inspector::warnings([
            (
                !library::rows().contains_key(&self.weapon_type),
                "The weapon table has no such weapon_type, so its first row is used.",
            ),
            (refusal.is_some(), refusal.as_deref().unwrap_or_default()),
            (!load_error.is_empty(), &load_error),
        ])
    }
}

#[godot_api]
impl ConeTargeter3D {
    /// The primary target changed; `target` is null if there is none now.
    #[signal]
    fn primary_target_changed(target: Option<Gd<Node>>);

    /// The targets that carry a reticle, or their order, changed.
    #[signal]
    fn reticles_changed(targets: Array<Gd<Node>>);

    /// Scans now, with fresh reads, instead of at the end of the tick.
    #[func(gd_self)]
    fn refresh(this: Gd<Self>) {
        let handle = Handle::new(&this);
        Self::with_snapshot(&this, |cones, snapshot| Self::update(&handle, cones, snapshot));
    }

    /// The combatants inside the weapon's own cone, nearest first.
    #[func]
    fn get_targets(&self) -> Array<Gd<Node>> {
        combatants(&self.findings.targets)
    }

    /// What the panel is about: the nearest enemy or container, else the nearest item, else null.
    #[func]
    fn get_primary_target(&self) -> Option<Gd<Node>> {
        self.findings.primary.as_ref()?.0.combatant.get()
    }

    /// The combatants that carry a reticle: the nearest few, then those that a throw would bounce to.
    #[func]
    fn get_reticle_targets(&self) -> Array<Gd<Node>> {
        combatants(&self.findings.reticles)
    }

    /// The `CombatTarget3D`, or the hurtbox from `hurtbox_in_cone`, by which `target` was last found. Null if there is none.
    ///
    /// Inside a handler of `target_hit` it is the part that was struck.
    #[func]
    fn get_part(&self, target: Variant) -> Option<Gd<Node>> {
        self.parts.of(key(&object::<Node>(&target)?))
    }

    /// The living foes within `radius` of a global point, nearest first, whatever the cone: for a blast, or a shot that chains.
    ///
    /// A target's distance is that of its centre, less its radius. `filter` applies, and `sight_mask` from the point.
    #[func(gd_self)]
    fn get_targets_near(this: Gd<Self>, point: Vector3, radius: f64) -> Array<Gd<Node>> {
        if !point.is_finite() || radius.is_nan() || radius < 0.0 {
            complain(&this, "get_targets_near: point must be finite, and radius 0 or more");
            return Array::new();
        }
        let handle = Handle::new(&this);
        let found = Self::with_snapshot(&this, |_, snapshot| {
            Self::with_scanner(&handle, |scanner| scanner.enemies_near(snapshot, to_core(point), radius))
        });
        let found = found.flatten().unwrap_or_default();
        if let Some(mut targeter) = handle.get() {
            targeter.bind_mut().parts.remember(&found);
        }
        combatants(&found)
    }

    /// `{kind, name, hp, max_hp}` for an enemy, `{kind, name}` for an item, and `{}` for a container or nothing.
    #[func(gd_self)]
    pub fn get_primary_target_info(this: Gd<Self>) -> VarDictionary {
        let primary = this.bind().findings.primary.clone();
        primary.and_then(|(target, kind)| info::describe(&target, kind)).unwrap_or_default()
    }

    /// The global yaw, in radians, at which this node would face the nearest of `get_targets()`. With none, its present yaw.
    #[func]
    fn get_snap_yaw(&self) -> f64 {
        let (feet, front) = self.stance();
        let aim = self.findings.targets.iter().find_map(Candidate::live_center);
        let yaw = aim.and_then(|aim| yaw_towards(aim - feet)).or(yaw_towards(front)).unwrap_or(0.0);
        if self.use_model_front { yaw } else { yaw - PI.copysign(yaw) }
    }

    /// Says which test keeps `node` out of the weapon's cone, and by how much.
    #[func(gd_self)]
    fn explain(this: Gd<Self>, node: Variant) -> GString {
        let Some(node) = object::<Node>(&node) else { return "it is freed, or is no node".into() };
        let handle = Handle::new(&this);
        let verdict = Self::with_snapshot(&this, |_, snapshot| {
            Self::with_scanner(&handle, |scanner| scanner.explain(snapshot, &node))
        });
        verdict.flatten().as_deref().unwrap_or("the targeter is disabled or not in the tree").into()
    }

    /// Pairs of global points that outline the cone, as it is tested. With `extended`, the technique's cone.
    #[func]
    pub fn get_cone_lines(&self, #[opt(default = false)] extended: bool) -> PackedVector3Array {
        let scanner = self.scanner();
        let own = scanner.row.weapon.cone;
        let cone = if extended { scanner.technique.widen(own) } else { own };
        cone.aimed(&scanner.aim).outline().into_iter().flatten().map(to_godot).collect()
    }

    /// The global point from which the cone opens.
    #[func]
    fn get_cone_apex(&self) -> Vector3 {
        let scanner = self.scanner();
        to_godot(scanner.row.weapon.cone.aimed(&scanner.aim).apex())
    }

    /// The node that this targeter aims for, and never at.
    #[func]
    pub fn get_resolved_combatant(&self) -> Option<Gd<Node>> {
        combatant::resolve(&self.base(), &self.combatant)
    }

    #[func]
    fn set_combatant(&mut self, combatant: Option<Gd<Node>>) {
        self.combatant = combatant.into();
        let resolved = self.get_resolved_combatant();
        if let Some(membership) = &mut self.membership {
            membership.combatant = resolved.into();
        }
    }
}

fn combatants(targets: &[Candidate]) -> Array<Gd<Node>> {
    targets.iter().filter_map(|target| target.combatant.get()).collect()
}

fn reticle_holders(findings: &Findings) -> Vec<Handle> {
    findings.reticles.iter().map(|target| target.combatant.clone()).collect()
}

impl ConeTargeter3D {
    fn join(&mut self) {
        let Some(world) = World::of(&self.to_gd()) else { return };
        let order = next_order();
        world.system::<Cones>().targeters.borrow_mut().insert(order, Handle::new(&self.to_gd()));
        let combatant = self.get_resolved_combatant().into();
        self.membership = Some(Membership { world, order, combatant, inherited_team: Cell::default() });
    }

    fn leave(&mut self) {
        let Some(Membership { world, order, .. }) = self.membership.take() else { return };
        let cones = world.system::<Cones>();
        cones.targeters.borrow_mut().remove(&order);
        cones.abandoned.borrow_mut().extend(reticle_holders(&std::mem::take::<Rc<_>>(&mut self.findings)));
    }

    /// The feet, and the direction in which the node faces.
    fn stance(&self) -> (Vec3, Vec3) {
        let base = self.base();
        let pose = if base.is_inside_tree() { base.get_global_transform() } else { base.get_transform() };
        let front = to_core(pose.basis.col_c()) * if self.use_model_front { 1.0 } else { -1.0 };
        (to_core(pose.origin), front)
    }

    fn apply_overrides(&self, row: &Arc<Row>) -> Result<Arc<Row>, RowError> {
        if self.weapon_overrides.is_empty() {
            Ok(row.clone())
        } else {
            row.overridden(&self.weapon_overrides).map(Arc::new)
        }
    }

    /// The weapon in hand. Scripts may change the overrides in place, so their hash is compared.
    pub(crate) fn row(&self) -> Arc<Row> {
        let row = library::row(self.weapon_type);
        if self.weapon_overrides.is_empty() {
            return row;
        }
        let hash = self.weapon_overrides.hash_u32();
        let before = self.overridden.take().filter(|before| Arc::ptr_eq(&before.from.0, &row));
        let current = match before {
            Some(before) if before.from.1 == hash => before.row,
            _ => self.apply_overrides(&row).unwrap_or_else(|error| {
                // The scene dock says it there.
                if !in_editor() {
                    complain(&self.to_gd(), format!("weapon_overrides: {error}"));
                }
                before.map_or(row.clone(), |before| before.row)
            }),
        };
        self.overridden.replace(Some(Overridden { from: (row, hash), row: current.clone() }));
        current
    }

    pub(crate) fn scanner(&self) -> Scanner {
        let (feet, front) = self.stance();
        // The outline may be asked for on any thread, and it needs nothing of the world.
        let member = self.membership.as_ref().filter(|_| godot::init::is_main_thread());
        Scanner {
            row: self.row(),
            feet,
            aim: Aim {
                origin: feet + Vec3::Y * self.origin_height.get() as f32,
                yaw: yaw_towards(front).unwrap_or(0.0),
                pitch: if self.follow_pitch { pitch_towards(front) } else { 0.0 },
                at_cylinder: self.aim_at_cylinder,
            },
            combatant: member.map(|member| member.combatant.clone()).unwrap_or_default(),
            team: member.map_or(0, |member| {
                member.world.targets.borrow().team_of(&member.combatant, self.team, &member.inherited_team)
            }),
            enemy_groups: self
                .enemy_groups
                .iter_shared()
                .map(|group| group.try_to().unwrap_or_else(|_| StringName::from(&group.stringify())))
                .collect(),
            item_group: self.item_group.clone(),
            item_range: self.item_info_range.get(),
            sight_mask: self.sight_mask as u32,
            filter: self.filter.clone(),
            technique: Technique {
                reach: self.extended_range.get(),
                half_angle_deg: self.extended_angle_deg.get(),
                count: count(self.extended_count),
            },
        }
    }

    /// Runs `look` on targets that are read afresh. `None` off the tree.
    pub(super) fn with_snapshot<R>(this: &Gd<Self>, look: impl FnOnce(&Cones, &Snapshot) -> R) -> Option<R> {
        if refused_off_main("a scan by ConeTargeter3D") {
            return None;
        }
        let world = this.bind().membership.as_ref()?.world.clone();
        let cones = world.system::<Cones>();
        Some(look(&cones, &cones.snapshot(&world, this.get_tree())))
    }

    /// Runs `scan` with no borrow held. `None` if the targeter is disabled or already scanning.
    pub(super) fn with_scanner<R>(this: &Handle<Self>, scan: impl FnOnce(Scanner) -> R) -> Option<R> {
        let mut node = this.get()?;
        let scanner = {
            let mut targeter = node.bind_mut();
            if !targeter.enabled || std::mem::replace(&mut targeter.scanning, true) {
                return None;
            }
            targeter.scanner()
        };
        let outcome = scan(scanner);
        this.get()?.bind_mut().scanning = false;
        Some(outcome)
    }

    /// Scans, then tells the game what changed.
    pub(super) fn update(this: &Handle<Self>, cones: &Cones, snapshot: &Snapshot) {
        let findings =
            Rc::new(Self::with_scanner(this, |scanner| scanner.scan(snapshot)).unwrap_or_default());
        let Some(mut node) = this.get() else { return };
        let before = {
            let mut targeter = node.bind_mut();
            let here = targeter
                .membership
                .as_ref()
                .is_some_and(|member| std::ptr::eq(&*member.world, snapshot.world));
            if targeter.scanning || !here {
                return;
            }
            let primary = findings.primary.iter().map(|(target, _)| target);
            targeter.parts.remember(primary.chain(&findings.reticles).chain(&findings.targets));
            std::mem::replace(&mut targeter.findings, findings.clone())
        };
        let same = |a: &Candidate, b: &Candidate| a.combatant == b.combatant;
        let primary = |findings: &Findings| {
            findings.primary.as_ref().map(|(target, _)| target.combatant.clone()).unwrap_or_default()
        };
        let moved = before.reticles.len() != findings.reticles.len()
            || !before.reticles.iter().zip(&findings.reticles).all(|(a, b)| same(a, b));
        if moved {
            cones.move_reticles(&reticle_holders(&before), &reticle_holders(&findings));
        }
        if primary(&before) != primary(&findings) {
            emit(this, &names().primary_target_changed, || [primary(&findings).to_variant()]);
        }
        if moved {
            emit(this, &names().reticles_changed, || [combatants(&findings.reticles).to_variant()]);
        }
    }

    /// Where the reticles belong now, and whether each is on the primary target.
    pub fn reticle_points(&self) -> Vec<(Vec3, bool)> {
        let points = self.findings.reticles.iter().enumerate();
        points.filter_map(|(place, target)| Some((target.live_center()?, place == 0))).collect()
    }
}
