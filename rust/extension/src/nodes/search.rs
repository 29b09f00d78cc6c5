//! The searches of a query, through the core's hurtboxes and the engine's bodies.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::prelude::*;
use hitcone_core::Simulation;
use hitcone_core::geometry::{Impact, PoseError, Touch};
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::queries::{Found, Probe, Search};
use hitcone_core::walls::SURFACE_DEPTH;
use rustc_hash::FxHashMap;

use super::hit::HitFacts;
use crate::boxes::{BoxTable, ShapeSource, WallSettings};
use crate::engine::convert::{key, object};
use crate::engine::thread::refused_off_main;
use crate::engine::{Amount, BodyHit, Handle, List, Space, Vector, direct, report, scene_tree};
use crate::walls::WallSearch;
use crate::world::World;

/// A body, its touch, and the metres to that.
type BodyFound = (BodyHit, Touch, f32);

thread_local! {
    /// By each object's key. To bind an object wakes a condition variable, which takes a fifth of a ray's time.
    static QUERIES: RefCell<FxHashMap<u64, Weak<Query>>> = RefCell::default();
}

pub(super) struct Query {
    pub hurt_mask: Cell<i64>,
    pub body_mask: Cell<i64>,
    pub meets_one_way: Cell<bool>,
    pub exclude: RefCell<List>,
    pub rewind: Cell<Amount>,
    /// The time that `rewind_to` gave, which stands in for `rewind` until that is set again.
    pub rewind_time: Cell<Option<f64>>,
    world: Rc<World>,
    tree: Gd<SceneTree>,
}

/// The first hit of each of many rays.
#[derive(Default)]
pub(super) struct FirstHits<V> {
    distances: Vec<f32>,
    points: Vec<V>,
    normals: Vec<V>,
    hurtboxes: VarArray,
}

impl<V: Vector> FirstHits<V> {
    pub fn into_dictionary(self) -> VarDictionary {
        let mut all = VarDictionary::new();
        all.set("distances", &PackedFloat32Array::from(self.distances));
        all.set("points", &PackedArray::from(self.points).to_variant());
        all.set("normals", &PackedArray::from(self.normals).to_variant());
        all.set("hurtboxes", &self.hurtboxes);
        all
    }
}

fn impact_of(touch: &Touch) -> Impact {
    Impact::new(touch, Vec3::ZERO, Vec3::ZERO)
}

fn hit_on_hurtbox(table: &BoxTable, Found { hurtbox, touch, distance, outcome, .. }: Found) -> HitFacts {
    HitFacts {
        distance,
        outcome,
        ..HitFacts::new(None, Some(&table.entries[hurtbox].identity), &impact_of(&touch))
    }
}

fn hit_on_body((body, touch, distance): BodyFound) -> HitFacts {
    HitFacts { collider: body.collider.into(), distance, ..HitFacts::new(None, None, &impact_of(&touch)) }
}

#[inline]
fn line_of<V: Vector>(call: &str, from: V, to: V) -> Option<[Vec3; 2]> {
    let (from, to) = (from.to_core(), to.to_core());
    if !from.distance(to).is_finite() {
        report(format!("CombatQuery{}.{call}: from and to must be finite", V::SPACE.suffix()));
        return None;
    }
    Some([from, to])
}

impl Query {
    pub fn new(world: Rc<World>) -> Option<Self> {
        Some(Self {
            hurt_mask: Cell::new(u32::MAX.into()),
            body_mask: Cell::new(0),
            meets_one_way: Cell::new(false),
            exclude: RefCell::default(),
            rewind: Cell::new(Amount::new(
                world.space.choose("CombatQuery3D.rewind_seconds", "CombatQuery2D.rewind_seconds"),
                0.0,
            )),
            rewind_time: Cell::new(None),
            world,
            tree: scene_tree()?,
        })
    }

    pub fn register<T: GodotClass>(self: &Rc<Self>, object: &Gd<T>) {
        QUERIES.with_borrow_mut(|queries| {
            hitcone_core::make_room(queries, |_, query| query.strong_count() > 0);
            queries.insert(key(object), Rc::downgrade(self));
        });
    }

    /// That of the object. None if it cannot search now.
    #[inline]
    pub fn ready<T: GodotClass>(object: &Gd<T>, space: Space) -> Option<Rc<Self>> {
        if refused_off_main(space.choose("CombatQuery3D", "CombatQuery2D")) {
            return None;
        }
        // Hurtboxes alone would be a wrong answer where bodies are asked for: a shot would pass through walls.
        let query = QUERIES.with_borrow(|queries| queries.get(&key(object))?.upgrade())?;
        (query.body_mask.get() == 0 || !space.refused_outside_physics("a query with a body_mask"))
            .then_some(query)
    }

    fn walls(&self) -> WallSettings {
        WallSettings {
            mask: self.body_mask.get() as u32,
            meets_fighters: true,
            meets_one_way: self.meets_one_way.get(),
        }
    }

    pub fn rewind_seconds(&self) -> f64 {
        match self.rewind_time.get() {
            None => self.rewind.get().get(),
            Some(time) => (self.world.simulation.borrow().time() - time).max(0.0),
        }
    }

    pub fn first_on_ray<V: Vector>(&self, from: V, to: V) -> Option<HitFacts> {
        let (line @ [from, to], excluded) = (line_of("raycast", from, to)?, self.excluded());
        let hit = self.search(Probe::Ray(from, to), &excluded, |search, simulation, table| {
            Some(hit_on_hurtbox(table, search.first(simulation)?))
        });
        let Some(body) = self.bodies_on(line, &excluded, 1).pop().map(hit_on_body) else { return hit };
        Some(hit.filter(|hit| hit.rank() <= body.rank()).unwrap_or(body))
    }

    pub fn all_on_ray<V: Vector>(&self, from: V, to: V) -> Vec<HitFacts> {
        let Some(line @ [from, to]) = line_of("raycast_all", from, to) else { return Vec::new() };
        let excluded = self.excluded();
        self.all(Probe::Ray(from, to), &excluded, self.bodies_on(line, &excluded, usize::MAX))
    }

    /// A ray that is not finite misses.
    pub fn first_on_rays<V: Vector>(&self, starts: &[V], ends: &[V]) -> FirstHits<V> {
        let lines: Vec<_> =
            starts.iter().zip(ends).map(|(from, to)| line_of("raycast_many", *from, *to)).collect();
        let (excluded, mut hits) = (self.excluded(), FirstHits::default());
        hits.hurtboxes.resize(lines.len(), &Variant::nil());
        self.search(Probe::Ray(Vec3::ZERO, Vec3::ZERO), &excluded, |search, simulation, table| {
            for (place, line) in lines.iter().enumerate() {
                let found = line.and_then(|[from, to]| {
                    Search { probe: Probe::Ray(from, to), ..search }.first(simulation)
                });
                let body = line.and_then(|line| self.bodies_on(line, &excluded, 1).pop());
                let (touch, distance) = match (found, body) {
                    (Some(found), body)
                        if body.as_ref().is_none_or(|(.., distance)| found.distance <= *distance) =>
                    {
                        hits.hurtboxes.set(place, &table.entries[found.hurtbox].identity.node.to_variant());
                        (found.touch, found.distance)
                    }
                    (_, Some((_, touch, distance))) => (touch, distance),
                    _ => (Touch::default(), f32::INFINITY),
                };
                hits.distances.push(V::SPACE.to_units(distance));
                hits.points.push(V::from_core(touch.point));
                hits.normals.push(V::from_direction(touch.normal));
            }
        });
        hits
    }

    pub fn sweep(
        &self,
        resource: &ShapeSource,
        from: Affine3A,
        to: Affine3A,
    ) -> Result<Vec<HitFacts>, String> {
        let shape = resource.to_core()?;
        PoseError::check(&from).and(PoseError::check(&to)).map_err(|error| error.to_string())?;
        let (excluded, walls) = (self.excluded(), self.walls());
        let cast = |search: &mut WallSearch| {
            (walls.mask != 0).then(|| search.all_met_by_cast(walls, resource.solid(), &shape, [&from, &to]))
        };
        let mut bodies = self
            .world
            .search_walls(self.world.simulation.borrow().boxes.fighters(), cast)
            .unwrap_or_default();
        let owners: Vec<_> = excluded.iter().collect();
        bodies.retain(|(body, ..)| !body.belongs_to(&owners));
        Ok(self.all(Probe::Shape(&shape, &from, &to), &excluded, bodies))
    }

    fn excluded(&self) -> Vec<Handle> {
        self.exclude.borrow().iter_shared().filter_map(|node| Some(Some(object(&node)?).into())).collect()
    }

    #[inline]
    fn bodies_on(&self, [from, to]: [Vec3; 2], excluded: &[Handle], most: usize) -> Vec<BodyFound> {
        if self.body_mask.get() == 0 {
            return Vec::new();
        }
        // A ray of no length finds what a short one starts in.
        let line = [from, if from == to { from + Vec3::X * 4.0 * SURFACE_DEPTH } else { to }];
        let owners: Vec<_> = excluded.iter().collect();
        let along = |body: BodyHit| {
            let touch = body.touch_along(line);
            (body, touch, touch.fraction * touch.travel)
        };
        self.world
            .bodies_across(self.walls(), line, |body| !body.belongs_to(&owners), most)
            .into_iter()
            .map(along)
            .filter(|(.., distance)| from != to || *distance == 0.0)
            .collect()
    }

    /// Near to far.
    fn all(&self, probe: Probe, excluded: &[Handle], bodies: Vec<BodyFound>) -> Vec<HitFacts> {
        let mut hits: Vec<_> = self.search(probe, excluded, |search, simulation, table| {
            search.all(simulation).into_iter().map(|found| hit_on_hurtbox(table, found)).collect()
        });
        if !bodies.is_empty() {
            hits.extend(bodies.into_iter().map(hit_on_body));
            hits.sort_by_key(HitFacts::rank);
        }
        hits
    }

    #[inline]
    fn search<R>(
        &self,
        probe: Probe,
        excluded: &[Handle],
        run: impl FnOnce(Search, &mut Simulation, &BoxTable) -> R,
    ) -> R {
        // The last step's own time asks for its record, and not for what the game has changed since.
        let least_rewind = if self.rewind_time.get().is_some() { f64::MIN_POSITIVE } else { 0.0 };
        let rewind_seconds = self.rewind_seconds().max(least_rewind);
        self.world.preview_fresh_hurtboxes();
        let table = self.world.boxes.borrow();
        let is_wanted = |id| {
            let is_its = |node: &Handle| {
                let identity = &table.entries[id].identity;
                node.key() == identity.node.key() || node.key() == identity.combatant.key()
            };
            !excluded.iter().any(is_its) && (rewind_seconds > 0.0 || !table.is_collider_disabled(id))
        };
        let search = Search {
            probe,
            mask: self.hurt_mask.get() as u32,
            rewind_seconds,
            sees_paused: direct::is_paused(&self.tree),
            is_wanted: &is_wanted,
            target_pose: &|id| self.world.nodes.borrow().target_pose(id),
        };
        run(search, &mut self.world.simulation.borrow_mut(), &table)
    }
}
