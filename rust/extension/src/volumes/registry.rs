//! The box nodes of one world: the id of each in the simulation, and where its pose is read from.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Shape3D;
use godot::prelude::*;
use hitcone_core::glam::Affine3A;
use hitcone_core::volumes::{
    CarrierId, HitRules, HitWindow, HitboxId, HurtRules, HurtboxId, Setup, VolumeId, WindowOwner,
};
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SecondaryMap;

use super::carrier::Ride;
use super::identity::BoxIdentity;
use super::mount::Mount;
use super::rigs::{Member, Rigs};
use crate::scene::{Handle, NodeTable, World, shapes};
use crate::timeline::{Defence, WindowLink, WindowSource, remove_defence, set_defence, set_listed_windows};

pub type SharedRegistry = RefCell<Registry>;

pub enum BoxRules {
    Hit { rules: HitRules, walls: Option<WallSettings>, window: WindowSource },
    Hurt { rules: HurtRules, defence: Option<Defence> },
}

/// Which physics bodies a hitbox meets.
pub struct WallSettings {
    pub mask: u32,
    /// The hitbox's, as the engine needs it.
    pub shape: Gd<Shape3D>,
    /// If false, the bodies of combatants that have hurtboxes are left out.
    pub meets_fighters: bool,
}

/// A box's settings, as its node has them.
pub struct Description {
    pub identity: Rc<BoxIdentity>,
    pub shape: Option<Gd<Shape3D>>,
    pub mount: Result<Mount, String>,
    /// Changes when the `bone`, the `skeleton` or a node above the box does.
    pub mount_number: u32,
    /// There is one whenever there is a mount.
    pub ride: Option<Rc<Ride>>,
    /// Where it is, if it has just been paused or let go on.
    pub pose: Option<Affine3A>,
    pub enabled: bool,
    pub paused: bool,
    pub team: i64,
    pub box_rules: BoxRules,
}

/// A box that is in the tree.
pub struct Entry {
    pub identity: Rc<BoxIdentity>,
    /// None while the box has a problem.
    pub mount: Option<Mount>,
    pub ride: Option<Rc<Ride>>,
    pub enabled: bool,
}

impl Entry {
    /// Its mount, if its pose is worth reading.
    #[inline]
    pub fn mount_to_read(&self, even_if_disabled: bool) -> Option<&Mount> {
        if self.enabled || even_if_disabled { self.mount.as_ref() } else { None }
    }
}

pub struct HitEntry {
    pub entry: Entry,
    pub walls: Option<WallSettings>,
    /// With walls: the nodes that move its carrier, farthest first.
    pub vehicles: Vec<(CarrierId, Handle<Node3D>)>,
    pub window: WindowSource,
    /// None if it has no window.
    pub link: Option<WindowLink>,
    pub setup: Setup,
    rules: HitRules,
}

impl HitEntry {
    /// Tells the simulation of its settings, with the mixer that plays its window now.
    pub fn configure(&self, id: HitboxId, world: &World) {
        let window =
            self.link.as_ref().map(|link| HitWindow { mixer: link.mixer(), name: self.window.name.clone() });
        let rules = HitRules { window, ..self.rules.clone() };
        world.simulation.borrow_mut().configure_hitbox(id, self.setup.clone(), rules);
    }
}

#[derive(Default)]
pub struct Registry {
    /// These two also have the boxes that have left the tree.
    hitbox_nodes: NodeTable<HitboxId, Node3D>,
    hurtbox_nodes: NodeTable<HurtboxId, Node3D>,
    pub carriers: NodeTable<CarrierId, Node3D>,
    pub hitboxes: SecondaryMap<HitboxId, HitEntry>,
    pub hurtboxes: SecondaryMap<HurtboxId, Entry>,
    pub rigs: Rigs,
    /// Hurtboxes that ride no bone.
    pub boneless: SecondaryMap<HurtboxId, ()>,
    /// Boxes that have left the tree, and whose contacts the next step may have to end.
    pub departed: FxHashMap<VolumeId, Rc<BoxIdentity>>,
    /// Reported at the next step, as a box made in code gets its settings one by one.
    pub problems: FxHashMap<VolumeId, String>,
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

    /// The box as the last step knew it. If it has left the tree since, that is so even if it has come back.
    pub fn identity_at_last_step(&self, id: VolumeId) -> Option<&Rc<BoxIdentity>> {
        self.departed.get(&id).or_else(|| Some(&self.entry(id)?.identity))
    }

    /// Puts the box in the world, or brings it up to date.
    pub fn update(&mut self, world: &Rc<World>, description: Description) -> VolumeId {
        let Description {
            identity,
            shape: resource,
            mount,
            mount_number,
            ride,
            pose,
            enabled,
            paused,
            team,
            box_rules,
        } = description;
        let (shape, mount, problem) = match (shapes::to_core_shape(resource.as_ref()), mount) {
            (Ok(shape), Ok(mount)) => (Some(shape), Some(mount), None),
            (Err(problem), _) | (_, Err(problem)) => (None, None, Some(problem)),
        };
        let combatant = world.combatant_id(&identity.combatant());
        let carrier = ride.as_ref().map(|ride| self.carrier_id(world, &ride.carrier));
        let origin =
            ride.as_ref().and_then(|ride| ride.origin.as_ref()).map(|node| self.carrier_id(world, node));
        let setup =
            Setup { shape, combatant, team, enabled, paused, mount: mount_number, carrier, origin, pose };
        let entry = Entry { identity, mount, ride, enabled };
        let id = match box_rules {
            BoxRules::Hit { mut rules, walls, window } => {
                let mut vehicles = Vec::new();
                if let Some(ride) = entry.ride.as_ref().filter(|_| walls.is_some()) {
                    rules.is_held_out = ride.is_on_a_limb || window.is_set();
                    vehicles.extend(
                        ride.vehicles.iter().map(|node| (self.carrier_id(world, node), node.clone())),
                    );
                }
                VolumeId::Hit(self.update_hitbox(
                    world,
                    HitEntry { entry, walls, vehicles, window, link: None, setup, rules },
                ))
            }
            BoxRules::Hurt { rules, defence } => {
                let id = self.update_hurtbox(world, entry, setup, rules);
                set_defence(world, WindowOwner::Hurt(id), defence);
                VolumeId::Hurt(id)
            }
        };
        match problem {
            Some(problem) => self.problems.insert(id, problem),
            None => self.problems.remove(&id),
        };
        id
    }

    /// False, with nothing changed, if the box has a problem or its skeleton has changed.
    pub fn try_to_enable(&mut self, world: &World, id: VolumeId, enabled: bool) -> bool {
        let mount = self.entry(id).and_then(|entry| entry.mount.as_ref());
        if mount.is_none_or(|mount| mount.poses().is_some_and(|poses| poses.is_stale())) {
            return false;
        }
        match id {
            VolumeId::Hit(id) => {
                self.hitboxes[id].entry.enabled = enabled;
                self.hitboxes[id].setup.enabled = enabled;
            }
            VolumeId::Hurt(id) => {
                self.hurtboxes[id].enabled = enabled;
                self.rigs.set_enabled(id, enabled);
            }
        }
        world.simulation.borrow_mut().volumes.set_enabled(id, enabled);
        true
    }

    fn carrier_id(&mut self, world: &World, node: &Handle<Node3D>) -> CarrierId {
        self.carriers.id_or_add(node, || world.simulation.borrow_mut().volumes.carriers.add())
    }

    fn update_hitbox(&mut self, world: &Rc<World>, mut hitbox: HitEntry) -> HitboxId {
        let add = || world.simulation.borrow_mut().volumes.new_hitbox();
        let id = self.hitbox_nodes.id_or_add(&hitbox.entry.identity.node, add);
        let before = self.hitboxes.remove(id);
        if hitbox.window.is_set() {
            let kept =
                before.filter(|before| before.window.is_same(&hitbox.window)).and_then(|before| before.link);
            hitbox.link = Some(kept.unwrap_or_else(|| WindowLink::new(world, hitbox.window.clone())));
        }
        set_listed_windows(
            world,
            WindowOwner::Hit(id),
            hitbox.link.is_some().then(|| hitbox.window.table.clone()),
        );
        hitbox.configure(id, world);
        hitbox.setup.pose = None;
        self.hitboxes.insert(id, hitbox);
        id
    }

    fn update_hurtbox(
        &mut self,
        world: &World,
        entry: Entry,
        setup: Setup,
        mut rules: HurtRules,
    ) -> HurtboxId {
        let volumes = &mut world.simulation.borrow_mut().volumes;
        let id = self.hurtbox_nodes.id_or_add(&entry.identity.node, || volumes.new_hurtbox());
        self.rigs.remove(id);
        if let Some(Mount::Bone { poses, bone, offset }) = &entry.mount {
            rules.rig = Some(poses.key());
            self.rigs.insert(poses, Member { id, bone: *bone, offset: *offset, enabled: entry.enabled });
            self.boneless.remove(id);
        } else {
            self.boneless.insert(id, ());
        }
        volumes.configure_hurtbox(id, setup, rules);
        self.hurtboxes.insert(id, entry);
        id
    }

    /// For a box that leaves the tree.
    pub fn withdraw(&mut self, world: &World, id: VolumeId) {
        world.simulation.borrow_mut().volumes.withdraw(id);
        self.problems.remove(&id);
        let entry = match id {
            VolumeId::Hit(id) => {
                set_listed_windows(world, WindowOwner::Hit(id), None);
                self.hitboxes.remove(id).map(|hitbox| hitbox.entry)
            }
            VolumeId::Hurt(id) => {
                remove_defence(world, WindowOwner::Hurt(id));
                self.rigs.remove(id);
                self.boneless.remove(id);
                self.hurtboxes.remove(id)
            }
        };
        if let Some(entry) = entry {
            self.departed.entry(id).or_insert(entry.identity);
        }
    }

    /// Removes the boxes of freed nodes from the simulation.
    pub fn remove_freed(&mut self, world: &World) {
        let volumes = &mut world.simulation.borrow_mut().volumes;
        self.hitbox_nodes
            .remove_freed(|id| self.hitboxes.contains_key(id), |id| volumes.remove(VolumeId::Hit(id)));
        self.hurtbox_nodes
            .remove_freed(|id| self.hurtboxes.contains_key(id), |id| volumes.remove(VolumeId::Hurt(id)));
    }

    /// Gives the identities that it has let go, to be dropped when no borrow is held.
    pub fn prune(&mut self, world: &World) -> Vec<Rc<BoxIdentity>> {
        if self.hitbox_nodes.has_grown() || self.hurtbox_nodes.has_grown() {
            self.remove_freed(world);
        }
        self.carriers.prune(|id| world.simulation.borrow_mut().volumes.carriers.remove(id));
        // A world that is never stepped never empties `departed`.
        let volumes = &world.simulation.borrow().volumes;
        if self.departed.len() <= 4 * volumes.contacts().len() {
            return Vec::new();
        }
        let touching: FxHashSet<_> = volumes.contacts().flatten().collect();
        self.departed.extract_if(|id, _| !touching.contains(id)).map(|(_, identity)| identity).collect()
    }
}
