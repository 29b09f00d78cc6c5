//! Answers what a tick asks of the scene. The simulation is borrowed meanwhile, and no script runs.

use hitcone_core::Few;
use hitcone_core::boxes::{ClipBase, ClipKeys, ClipSpace, Fighters, Poses};
use hitcone_core::combatants::TargetId;
use hitcone_core::geometry::PoseError;
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::projectiles::Flights;
use hitcone_core::timeline::{Clip, Leg, Window};
use hitcone_core::walls::{Capsule, Seeker, ShotWay, WallProbe, WallTouch};
use hitcone_core::windows::WindowOwner;
use hitcone_core::{BoxId, Scene};
use rustc_hash::FxHashMap;

use super::store::World;
use crate::boxes::{BoxTable, Entry, WallSettings, update_skeletons};
use crate::engine::{BodyHit, scene_tree};
use crate::walls::{PhysicsWorld, Surveyor, WallRule, WallSearch};

impl World {
    pub fn draws_boxes(&self) -> bool {
        self.stepping.debug_draw.get() || scene_tree().is_some_and(|tree| tree.is_debugging_collisions_hint())
    }

    /// Before a query, which sees a hurtbox that no step has seen where it is now. This may run the scripts of modifiers.
    #[inline]
    pub fn preview_fresh_hurtboxes(&self) {
        if !self.simulation.borrow().boxes.has_fresh_hurtboxes() {
            return;
        }
        if !self.stepping.auto_step.get() {
            update_skeletons(&self.attachments, &self.boxes);
        }
        self.simulation.borrow_mut().boxes.preview_fresh_hurtboxes(|id| self.boxes.borrow().pose_of(id));
    }

    pub fn search_walls<R: Default>(
        &self,
        fighters: &Fighters,
        search: impl FnOnce(&mut WallSearch) -> R,
    ) -> R {
        let Some(world) = PhysicsWorld::of(self.id, self.space) else { return R::default() };
        search(&mut WallSearch {
            world,
            nodes: &self.nodes.borrow(),
            fighters,
            surveyor: &mut self.surveyor.borrow_mut(),
        })
    }

    /// The nearest bodies on a line that `count`, at most `most`.
    pub fn bodies_across(
        &self,
        settings: WallSettings,
        line: [Vec3; 2],
        counts: impl Fn(&BodyHit) -> bool,
        most: usize,
    ) -> Vec<BodyHit> {
        let Some(world) = PhysicsWorld::of(self.id, self.space) else { return Vec::new() };
        self.surveyor.borrow_mut().bodies_across(&world, settings, line, counts, most)
    }

    /// None for a hitbox that meets no walls, or a pool that is gone.
    fn wall_rule<'a>(&self, table: &'a BoxTable, seeker: Seeker) -> Option<WallRule<'a>> {
        Some(match seeker {
            Seeker::Hitbox { id, is_carried } => {
                let Entry { identity, ride, walls, .. } = table.entries.get(id)?;
                let carriers = if is_carried { &ride.as_ref()?.supports[..] } else { &[] };
                WallRule { settings: walls.as_ref()?.0, combatant: identity.combatant.clone(), carriers }
            }
            Seeker::Shot(pool, combatant) => WallRule {
                settings: self.pools.borrow().entries.get(pool)?.walls,
                combatant: self.combatant(combatant),
                carriers: &[],
            },
        })
    }
}

/// A game turns its hitbox to where it aims as it starts a sprite's attack. That turn is no part of the blow.
fn hold_from_start(pose: &Affine3A, leg: &Leg, keys: &mut ClipKeys) -> Option<ClipBase> {
    if leg.is_jump || leg.span[0] == 0.0 || ![0.0, leg.clip.length].contains(&leg.times[0]) {
        return None;
    }
    keys.extend(leg.times.map(|time| (time, Affine3A::IDENTITY)));
    Some(ClipBase { space: ClipSpace::Carrier, pose: *pose })
}

impl Scene for World {
    fn read_poses(&self, poses: &mut Poses) {
        let refused = self.boxes.borrow().read_poses(poses, self.draws_boxes());
        self.faults.borrow_mut().extend(refused.into_iter().map(|node| (node, PoseError.to_string())));
    }

    #[inline]
    fn target_pose(&self, target: TargetId) -> Option<Affine3A> {
        self.nodes.borrow().target_pose(target)
    }

    fn place_of(&self, id: BoxId) -> Option<Affine3A> {
        let table = self.boxes.borrow();
        let Entry { ride, mount, .. } = table.entries.get(id)?;
        ride.as_ref()?.place(mount.as_ref()?)
    }

    fn listed_windows(&self, owner: WindowOwner, clip: &Clip) -> Few<Window> {
        self.timelines.listed_windows(owner, clip)
    }

    fn clip_keys(&self, hitbox: BoxId, pose: &Affine3A, leg: &Leg, keys: &mut ClipKeys) -> Option<ClipBase> {
        let table = self.boxes.borrow();
        let (entry, owner) = (table.entries.get(hitbox)?, WindowOwner::Hitbox(hitbox));
        if self.timelines.follows_sprite(owner) {
            return hold_from_start(pose, leg, keys);
        }
        let mixer = self.timelines.mixer_of(owner)?;
        let (ride, mount) = entry.ride.as_ref().zip(entry.mount.as_ref())?;
        let mut route = ride.route(mount, &self.sockets, mixer, leg)?;
        // A clip knows nothing of a sprite's flip.
        let mirror = mount.mirror();
        let offset = route.offset(&mount.offset(), &mirror.map_or(*pose, |mirror| mirror * *pose))?;
        route.keys(&self.timelines.routes, leg.times, &offset, keys)?;
        route
            .base()
            .map(|base| ClipBase { pose: mirror.map_or(base.pose, |mirror| mirror * base.pose), ..base })
    }

    fn walls_of_hitboxes(&self, probes: &[WallProbe], fighters: &Fighters) -> Vec<(usize, WallTouch)> {
        let (table, mut by_settings, mut met) =
            (self.boxes.borrow(), FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (place, probe) in probes.iter().enumerate() {
            if let (Seeker::Hitbox { id, .. }, Some(rule)) =
                (probe.seeker, self.wall_rule(&table, probe.seeker))
                && let Some((settings, resource)) = &table.entries[id].walls
            {
                by_settings.entry(*settings).or_default().push((place, probe, rule, resource));
            }
        }
        self.search_walls(fighters, |search| {
            for (settings, seekers) in by_settings {
                let sweep = |place: usize| seekers[place].1.bounds;
                search.look_over(settings, (seekers.len(), sweep), || {
                    Capsule::corners((0..seekers.len()).map(sweep))
                });
                for (place, WallProbe { shape, path, span, bounds, .. }, rule, resource) in seekers {
                    met.extend(
                        search
                            .all_met_by_hitbox(&rule, resource.solid(), (shape, path, *span), bounds)
                            .into_iter()
                            .map(|wall| (place, wall)),
                    );
                }
            }
        });
        met
    }

    fn walls_of_shots(&self, flights: &Flights, fighters: &Fighters) -> Vec<(usize, WallTouch)> {
        let (settings, shots) = (self.pools.borrow().entries[flights.pool].walls, flights.shots);
        self.search_walls(fighters, |search| {
            let sweeps = (shots.len(), |place| flights.way_of(&shots[place]).capsule);
            let near = match search.look_over(settings, sweeps, || flights.corners()) {
                Some(walls) => flights.near(walls),
                None => (0..shots.len()).collect(),
            };
            let wall_of = |place: usize| {
                let rule =
                    WallRule { settings, combatant: self.combatant(shots[place].combatant), carriers: &[] };
                Some((place, search.first_met_by_shot(&rule, &flights.way_of(&shots[place]))?))
            };
            near.into_iter().filter_map(wall_of).collect()
        })
    }

    fn wall_of_shot(&self, seeker: Seeker, way: &ShotWay, fighters: &Fighters) -> Option<WallTouch> {
        let table = self.boxes.borrow();
        self.search_walls(fighters, |search| search.first_met_by_shot(&self.wall_rule(&table, seeker)?, way))
    }

    fn wall_across(
        &self,
        seeker: Seeker,
        line: [Vec3; 2],
        moment: f32,
        fighters: &Fighters,
    ) -> Option<WallTouch> {
        let table = self.boxes.borrow();
        self.search_walls(fighters, |search| {
            search.first_across(&self.wall_rule(&table, seeker)?, line, moment)
        })
    }

    fn wall_in_the_way(
        &self,
        seeker: Seeker,
        line: [Vec3; 2],
        moment: Option<f32>,
        fighters: &Fighters,
    ) -> Option<WallTouch> {
        let table = self.boxes.borrow();
        self.search_walls(fighters, |search| {
            search.first_in_the_way(&self.wall_rule(&table, seeker)?, line, moment)
        })
    }

    fn has_wall(&self, wall: u64) -> bool {
        Surveyor::has_wall(wall)
    }
}
