use godot::classes::AnimationMixer;
use godot::prelude::*;
use godot::register::property::Var;
use hitcone_core::glam::Affine3A;
use hitcone_core::timeline::BoxKind;
use hitcone_core::volumes::{HitRules, VolumeId};

use super::carrier::poses_through_windows;
use super::explain::explain_pair;
use super::hit::CombatHit;
use super::mount::find_bone;
use super::registry::{BoxRules, SharedRegistry, WallSettings};
use super::shared::volume_class;
use super::trail::Trails;
use crate::scene::convert::{count, to_affine, to_transform};
use crate::scene::thread::{deferred_to_main, refused_off_main};
use crate::scene::{Amount, Handle, Sockets, Support, Table, complain};
use crate::timeline::{Playheads, WindowSource, rehearse};

const MAX_SWEEP_POSES: i64 = 4096;

volume_class! {
    /// A shape that strikes the `CombatHurtbox3D`s that it touches, swept along its path between ticks.
    ///
    /// An attacker strikes each victim once a swing, however many boxes touch. A swing ends when the
    /// attacker has no active hitbox, when a window opens anew, or at `begin_swing`.
    pub struct CombatHitbox3D {
        /// The hurtbox layers that it strikes. 0 strikes nothing.
        #[export(flags_3d_physics)]
        #[var(set)]
        #[init(val = u32::MAX.into())]
        mask: i64,
        /// Tests the whole way from the last tick's pose. If false, only where it is at each tick.
        #[export]
        #[var(set)]
        #[init(val = true)]
        swept: bool,
        /// The physics layers of the bodies that it meets.
        #[export_group(name = "Walls and Clashes")]
        #[export(flags_3d_physics)]
        #[var(set)]
        body_mask: i64,
        /// A body stops it for the rest of its swing. If false, it emits `blocked` once for each body in a swing, and carries on.
        #[export]
        #[var(set)]
        #[init(val = true)]
        stops_at_walls: bool,
        /// If false, it passes through the physics bodies of combatants that have hurtboxes.
        #[export]
        #[var(set)]
        #[init(val = true)]
        stops_at_fighters: bool,
        /// Meets the live hitboxes of foes that clash too, and emits `clashed`.
        #[export]
        #[var(set)]
        clashes: bool,
        /// A clash stops it for the rest of its swing.
        #[export]
        #[var(set)]
        #[init(val = true)]
        stops_at_clash: bool,
        /// Keeps its own record of whom it has struck, apart from its combatant's other hitboxes. Use it for projectiles.
        #[export_group(name = "Repeats")]
        #[export]
        #[var(set)]
        independent: bool,
        /// Strikes a victim that it still touches again after this long. 0 is never. Above 0 it implies `independent`.
        #[export(range = (0.0, 5.0, 0.001, or_greater, suffix = "s"))]
        #[var(set)]
        #[init(val = Amount::new("CombatHitbox3D.rehit_seconds", 0.0))]
        rehit_seconds: Amount,
        /// With no window: strikes a victim anew once the two have been apart for a whole step.
        #[export]
        #[var(set)]
        #[init(val = true)]
        rearm_on_exit: bool,
        /// The most victims that it strikes in one swing, earliest first. 0 is no limit.
        #[export(range = (0.0, 16.0, 1.0, or_greater, suffix = "victims"))]
        #[var(set)]
        max_victims: i64,
        /// Strikes only between a clip's markers `hitbox:NAME` and `hitbox:NAME:end`. Further windows are `hitbox:NAME:2` and so on.
        #[export_group(name = "Window")]
        #[export]
        #[var(set, pub)]
        hit_window: StringName,
        /// Windows for clips without markers: a clip's name, and an Array of `Vector2(start, end)` in seconds.
        #[export]
        #[var(set)]
        clip_windows: Table,
        /// Plays the clips. If empty: the combatant's active `AnimationTree`, else its `AnimationPlayer`.
        #[export]
        #[var(set)]
        animation_mixer: Handle<AnimationMixer>,
        /// With a window: is swept along its clip's own path between ticks. If false, along the arc between two poses.
        #[export]
        #[var(set)]
        #[init(val = true)]
        follow_clip: bool,
        /// Keeps a window that reaches its clip's end open for as long as the clip holds its last frame.
        #[export]
        #[var(set)]
        hold_window: bool,
    }

    impl {
        /// This box struck a victim.
        #[signal]
        fn hit_landed(hit: Gd<CombatHit>);

        /// This box still touches a hurtbox that it touched at the last step.
        #[signal]
        fn hit_stayed(hit: Gd<CombatHit>);

        /// This box stopped touching a hurtbox.
        #[signal]
        fn hit_ended(hit: Gd<CombatHit>);

        /// This box met a body on `body_mask`, which is `hit.collider`.
        #[signal]
        fn blocked(hit: Gd<CombatHit>);

        /// This box met a foe's, which is `hit.rival`. Both emit it.
        #[signal]
        fn clashed(hit: Gd<CombatHit>);

        /// Starts a new swing, in which every victim can be struck again.
        #[func]
        fn begin_swing(&self) {
            if let Some((world, VolumeId::Hit(id))) = self.volume_id()
                && !deferred_to_main(&self.to_gd(), "begin_swing", &[])
            {
                world.simulation.borrow_mut().volumes.begin_swing(id);
            }
        }

        /// Has the next step sweep the box from where it is now, even if it has only just entered the tree or been enabled.
        #[func]
        fn sweep_from_here(&self) {
            if let Some((world, VolumeId::Hit(id))) = self.volume_id()
                && !deferred_to_main(&self.to_gd(), "sweep_from_here", &[])
            {
                world.store::<SharedRegistry>().borrow().sweep_from_here(&mut world.simulation.borrow_mut().volumes, id);
            }
        }

        /// `count` evenly timed global poses, ends included, along the way that it took in the latest frame that had a step. Draw a trail with them.
        #[func]
        fn get_sweep_poses(&self, count: i64) -> Array<Transform3D> {
            if !(2..=MAX_SWEEP_POSES).contains(&count) {
                complain(&self.to_gd(), format!("get_sweep_poses: count must be from 2 to {MAX_SWEEP_POSES}"));
                return Array::new();
            }
            if refused_off_main("CombatHitbox3D.get_sweep_poses") {
                return Array::new();
            }
            let swept = match self.volume_id() {
                Some((world, VolumeId::Hit(id))) => world.store::<Trails>().poses(&world.simulation.borrow().volumes, id, count as usize),
                _ => None,
            };
            match swept {
                Some(poses) => poses.iter().map(to_transform).collect(),
                None => std::iter::repeat_n(self.get_volume_transform(), count as usize).collect(),
            }
        }

        /// Whether it can strike: enabled, not stopped by a body or a clash, and inside its window as of the last step.
        #[func]
        pub fn is_active(&self) -> bool {
            if refused_off_main("CombatHitbox3D.is_active") {
                return false;
            }
            matches!(self.volume_id(), Some((world, VolumeId::Hit(id))) if world.simulation.borrow().volumes.is_active(id))
        }

        /// Says what, other than distance, keeps this box from striking that one.
        #[func]
        fn explain(&self, hurtbox: Option<Gd<super::CombatHurtbox3D>>) -> GString {
            if refused_off_main("CombatHitbox3D.explain") {
                return GString::new();
            }
            let other = hurtbox.and_then(|hurtbox| hurtbox.bind().volume_id().map(|(world, id)| (world.clone(), id)));
            let verdict = match (self.volume_id(), other) {
                (Some((world, VolumeId::Hit(id))), Some((theirs, VolumeId::Hurt(other)))) if std::rc::Rc::ptr_eq(world, &theirs) => {
                    explain_pair(world, id, other)
                }
                _ => None,
            };
            GString::from(&verdict.unwrap_or("they are not in one world".into()))
        }

        #[func]
        fn set_follow_clip(&mut self, follow: bool) {
            self.follow_clip = follow;
            self.sync();
        }

        #[func]
        fn set_hold_window(&mut self, hold: bool) {
            self.hold_window = hold;
            self.sync();
        }

        #[func]
        fn set_mask(&mut self, mask: i64) {
            self.mask = mask;
            self.sync();
        }

        #[func]
        fn set_body_mask(&mut self, body_mask: i64) {
            self.body_mask = body_mask;
            self.sync();
        }

        #[func]
        fn set_stops_at_walls(&mut self, stops: bool) {
            self.stops_at_walls = stops;
            self.sync();
        }

        #[func]
        fn set_stops_at_fighters(&mut self, stops: bool) {
            self.stops_at_fighters = stops;
            self.sync();
        }

        #[func]
        fn set_clashes(&mut self, clashes: bool) {
            self.clashes = clashes;
            self.sync();
        }

        #[func]
        fn set_stops_at_clash(&mut self, stops: bool) {
            self.stops_at_clash = stops;
            self.sync();
        }

        #[func]
        fn set_swept(&mut self, swept: bool) {
            self.swept = swept;
            self.sync();
        }

        #[func]
        fn set_independent(&mut self, independent: bool) {
            self.independent = independent;
            self.sync();
        }

        #[func]
        fn set_rehit_seconds(&mut self, seconds: f64) {
            self.rehit_seconds.set(seconds);
            self.sync();
        }

        #[func]
        fn set_rearm_on_exit(&mut self, rearm: bool) {
            self.rearm_on_exit = rearm;
            self.sync();
        }

        #[func]
        fn set_max_victims(&mut self, victims: i64) {
            self.max_victims = victims;
            self.sync();
        }

        #[func]
        pub fn set_hit_window(&mut self, name: StringName) {
            self.hit_window = name;
            self.sync();
        }

        #[func]
        fn set_clip_windows(&mut self, windows: AnyDictionary) {
            Var::var_set(&mut self.clip_windows, windows);
            self.sync();
        }

        #[func]
        fn set_animation_mixer(&mut self, mixer: Option<Gd<AnimationMixer>>) {
            self.animation_mixer = mixer.into();
            self.sync();
        }
    }
}

impl CombatHitbox3D {
    fn window_source(&self, combatant: Handle) -> WindowSource {
        WindowSource {
            kind: BoxKind::Hitbox,
            name: self.hit_window.to_string(),
            table: self.clip_windows.clone(),
            mixer: self.animation_mixer.clone(),
            combatant,
        }
    }

    /// Whether it would strike with the scene's clips where they are held.
    pub fn is_live_at(&self, playheads: &Playheads) -> bool {
        let window = self.window_source(self.get_resolved_combatant().into());
        !window.is_set() || playheads.is_inside(&window)
    }

    /// Its global poses through each of its windows, in the clip that the scene holds.
    pub fn window_poses(&self, playheads: &Playheads) -> Vec<Vec<Affine3A>> {
        let (node, pose) = (self.to_gd().upcast(), to_affine(self.get_volume_transform()));
        let window = self.window_source(self.get_resolved_combatant().into());
        let bone = || find_bone(&self.base(), &self.skeleton, &self.bone).ok();
        let mut held = playheads.held_clips(&window).filter(|held| !held.windows.is_empty());
        held.find_map(|held| poses_through_windows(&node, bone(), &pose, &held)).unwrap_or_default()
    }

    /// Its poses through each of its windows in a clip, as seen from its combatant when that clip begins.
    pub fn rehearse(&self, clip: &StringName) -> Result<Vec<Vec<Affine3A>>, String> {
        let (nearest, offset) = if self.bone.is_empty() {
            (Support::Node(self.to_gd().upcast()), Affine3A::IDENTITY)
        } else {
            let (skeleton, bone) = find_bone(&self.base(), &self.skeleton, &self.bone)?;
            (Support::Bone(skeleton, bone), to_affine(self.base().get_transform()))
        };
        let sockets = self.volume_id().map(|(world, _)| world.store::<Sockets>());
        let window = self.window_source(self.get_resolved_combatant().into());
        rehearse(&window, clip, &nearest.chain(sockets.as_deref()), offset)
    }

    fn box_rules(&self, combatant: &Handle) -> BoxRules {
        let window = self.window_source(combatant.clone());
        let rules = HitRules {
            mask: self.mask as u32,
            independent: self.independent,
            rehit_seconds: self.rehit_seconds.get(),
            rearm_on_exit: self.rearm_on_exit,
            max_victims: count(self.max_victims),
            swept: self.swept,
            meets_walls: self.body_mask as u32 != 0,
            stops_at_walls: self.stops_at_walls,
            clashes: self.clashes,
            stops_at_clash: self.stops_at_clash,
            follows_clip: self.follow_clip,
            holds_window: self.hold_window,
            // The registry fills these in, once it has found the carrier and the mixer.
            is_held_out: false,
            window: None,
        };
        let walls = self.shape.clone().filter(|_| rules.meets_walls).map(|shape| WallSettings {
            mask: self.body_mask as u32,
            shape,
            meets_fighters: self.stops_at_fighters,
        });
        BoxRules::Hit { rules, walls, window }
    }

    fn own_problems(&self) -> impl Iterator<Item = String> {
        let window = self.window_source(self.get_resolved_combatant().into()).warning();
        window.into_iter().chain((self.mask == 0).then(|| "its mask is empty, so it strikes nothing".into()))
    }
}
