use std::rc::Rc;

use godot::classes::Shape3D;
use godot::prelude::*;
use hitcone_core::geometry::{Motion, PoseError, Touch};
use hitcone_core::volumes::{Probe, Search};

use super::bodies::BodySweep;
use super::hit::CombatHit;
use super::system::VolumeSystem;
use crate::scene::convert::{object, to_affine, to_core};
use crate::scene::thread::refused_off_main;
use crate::scene::{
    Amount, BodyHit, Handle, List, Rays, World, refused_outside_physics, report, scene_tree, shapes,
};

/// Casts rays and shapes through the hurtboxes and bodies of one world, and gives every hit, near to far.
///
/// Hurtboxes are seen as of the last step; one that has never been stepped, where it is. Keep one and reuse it.
#[derive(GodotClass)]
#[class(no_init)]
pub struct CombatQuery3D {
    /// The hurtbox layers to find. 0 finds none.
    #[var]
    hurt_mask: i64,
    /// The physics layers of bodies to find. 0 finds none.
    #[var]
    body_mask: i64,
    /// Hurtboxes, bodies or whole combatants to pass through.
    #[var]
    exclude: List,
    /// Sees the hurtboxes as they were this long ago, within `CombatWorld3D.history_seconds`. Bodies are not rewound.
    #[var]
    rewind_seconds: Amount,
    world: Rc<World>,
    system: Rc<VolumeSystem>,
    tree: Gd<SceneTree>,
}

#[godot_api]
impl CombatQuery3D {
    /// A new query of the world that `node` is in, or null if it is not in the tree.
    #[func]
    fn of(node: Option<Gd<Node>>) -> Option<Gd<Self>> {
        let world = World::of(&node?)?;
        let rewind_seconds = Amount::new("CombatQuery3D.rewind_seconds", 0.0);
        Some(Gd::from_object(Self {
            hurt_mask: u32::MAX.into(),
            body_mask: 0,
            exclude: List::default(),
            rewind_seconds,
            system: world.system(),
            world,
            tree: scene_tree()?,
        }))
    }

    /// All that the shape touches on its way from one pose to the other, along the arc if it turns.
    #[func]
    fn cast_shape(
        &self,
        shape: Option<Gd<Shape3D>>,
        from: Transform3D,
        to: Transform3D,
    ) -> Array<Gd<CombatHit>> {
        if self.is_refused() {
            return Array::new();
        }
        self.sweep(shape, from, to).unwrap_or_else(|cause| {
            report(format!("CombatQuery3D cannot use that shape: {cause}"));
            Array::new()
        })
    }

    /// All that the shape touches at one pose.
    #[func]
    fn overlap_shape(&self, shape: Option<Gd<Shape3D>>, at: Transform3D) -> Array<Gd<CombatHit>> {
        self.cast_shape(shape, at, at)
    }

    /// All that the ray passes through.
    #[func]
    fn raycast_all(&self, from: Vector3, to: Vector3) -> Array<Gd<CombatHit>> {
        if self.is_refused() {
            return Array::new();
        }
        let (from, to) = (to_core(from), to_core(to));
        let length = from.distance(to);
        if !length.is_finite() {
            report("CombatQuery3D.raycast_all: from and to must be finite");
            return Array::new();
        }
        let rays = (self.body_mask != 0).then(|| Rays::new(&self.world, self.body_mask as u32));
        let bodies = rays.iter().flat_map(|rays| rays.pierce(from, to)).map(|body| {
            let touch = Touch {
                fraction: from.distance(body.point) / length,
                point: body.point,
                normal: body.normal,
                direction: (to - from) / length,
            };
            (body, touch)
        });
        self.collect(Probe::Ray(from, to), bodies)
    }
}

impl CombatQuery3D {
    /// Hurtboxes alone would be a wrong answer where bodies are asked for: a shot would pass through walls.
    fn is_refused(&self) -> bool {
        refused_off_main("CombatQuery3D")
            || (self.body_mask != 0 && refused_outside_physics("a query with a body_mask"))
    }

    fn sweep(
        &self,
        resource: Option<Gd<Shape3D>>,
        from: Transform3D,
        to: Transform3D,
    ) -> Result<Array<Gd<CombatHit>>, String> {
        let (shape, from, to) = (shapes::to_core_shape(resource.as_ref())?, to_affine(from), to_affine(to));
        PoseError::check(&from).and(PoseError::check(&to)).map_err(|error| error.to_string())?;
        let resource = resource.filter(|_| self.body_mask != 0);
        let bodies = resource.and_then(|resource| {
            BodySweep::new(
                &self.world,
                self.body_mask as u32,
                (&resource, &shape),
                Motion::new(&from, &to),
                [0.0, 1.0],
            )
        });
        Ok(self.collect(Probe::Shape(&shape, &from, &to), bodies.into_iter().flatten()))
    }

    fn collect(&self, probe: Probe, bodies: impl Iterator<Item = (BodyHit, Touch)>) -> Array<Gd<CombatHit>> {
        let excluded: Vec<Handle> =
            self.exclude.iter_shared().filter_map(|node| Some(Some(object(&node)?).into())).collect();
        let found = {
            let mut registry = self.system.registry.borrow_mut();
            registry.prepare_query(&probe);
            let sees_paused = self.tree.is_instance_valid() && self.tree.is_paused();
            registry.core.query(&Search {
                probe,
                mask: self.hurt_mask as u32,
                rewind_seconds: self.rewind_seconds.get(),
                sees_paused,
            })
        };
        let is_excluded = |key: u64| excluded.iter().any(|node| node.key() == key);
        let hurtboxes = found.iter().filter(|found| {
            !is_excluded(found.label.node.key()) && !is_excluded(found.label.combatant().key())
        });
        let hits = hurtboxes.map(|found| {
            CombatHit::new(None, Some(&found.label), &found.touch).with_distance(found.distance)
        });
        if self.body_mask == 0 {
            return hits.map(CombatHit::into_gd).collect();
        }
        let mut hits: Vec<_> = hits.collect();
        let excluded: Vec<_> = excluded.iter().collect();
        for (body, touch) in bodies.filter(|(body, _)| !body.belongs_to(&excluded)) {
            hits.push(
                CombatHit::new(None, None, &touch)
                    .with_collider(body.collider.into())
                    .with_distance(probe.distance_to(&touch)),
            );
        }
        hits.sort_by_key(CombatHit::rank);
        hits.into_iter().map(CombatHit::into_gd).collect()
    }
}
