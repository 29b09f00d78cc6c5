use godot::classes::AnimationMixer;
use godot::prelude::*;
use godot::register::property::Var;
use hitcone_core::volumes::{HitRules, VolumeId};

use super::hit::CombatHit;
use super::registry::BoxRules;
use super::shared::volume_class;
use crate::scene::convert::count;
use crate::scene::thread::{deferred_to_main, refused_off_main};
use crate::scene::{Amount, Handle, Table};
use crate::timeline::{Playheads, WindowSource};

volume_class! {
    /// A shape that strikes the `CombatHurtbox3D`s that it touches, swept along its arc between ticks.
    ///
    /// An attacker strikes each victim once a swing, however many boxes touch. A swing ends when the
    /// attacker has no active hitbox, when a window opens anew, or at `begin_swing`.
    pub struct CombatHitbox3D {
        /// The hurtbox layers that it strikes. 0 strikes nothing.
        #[export(flags_3d_physics)]
        #[var(set)]
        #[init(val = u32::MAX.into())]
        mask: i64,
        /// The physics layers of bodies that stop it for the rest of its swing.
        #[export(flags_3d_physics)]
        #[var(set)]
        body_mask: i64,
        /// Tests the whole way from the last tick's pose. If false, only where it is at each tick.
        #[export]
        #[var(set)]
        #[init(val = true)]
        swept: bool,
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

        /// A body on `body_mask` stopped this box. It is `hit.collider`.
        #[signal]
        fn blocked(hit: Gd<CombatHit>);

        /// Starts a new swing, in which every victim can be struck again.
        #[func]
        fn begin_swing(&self) {
            if let Some((system, VolumeId::Hit(id))) = self.volume_id()
                && !deferred_to_main(&self.to_gd(), "begin_swing", &[])
            {
                system.registry.borrow_mut().core.begin_swing(id);
            }
        }

        /// Whether it can strike: enabled, not stopped by a body, and inside its window as of the last step.
        #[func]
        pub fn is_active(&self) -> bool {
            if refused_off_main("CombatHitbox3D.is_active") {
                return false;
            }
            matches!(self.volume_id(), Some((system, VolumeId::Hit(id))) if system.registry.borrow().core.is_active(id))
        }

        /// Says what, other than distance, keeps this box from striking that one.
        #[func]
        fn explain(&self, hurtbox: Option<Gd<super::CombatHurtbox3D>>) -> GString {
            if refused_off_main("CombatHitbox3D.explain") {
                return GString::new();
            }
            let other = hurtbox.and_then(|hurtbox| hurtbox.bind().volume_id().map(|(system, id)| (system.clone(), id)));
            let verdict = match (self.volume_id(), other) {
                (Some((system, VolumeId::Hit(id))), Some((theirs, VolumeId::Hurt(other)))) if std::rc::Rc::ptr_eq(system, &theirs) => {
                    system.registry.borrow().core.verdict(id, other)
                }
                _ => None,
            };
            GString::from(&verdict.map_or("they are not in one world".into(), |verdict| verdict.to_string()))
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

    fn box_rules(&self, combatant: &Handle) -> BoxRules {
        let window = self.window_source(combatant.clone());
        let rules = HitRules {
            mask: self.mask as u32,
            independent: self.independent,
            rehit_seconds: self.rehit_seconds.get(),
            rearm_on_exit: self.rearm_on_exit,
            max_victims: count(self.max_victims),
            swept: self.swept,
            windowed: window.is_set(),
        };
        BoxRules::Hit { rules, body_mask: self.body_mask as u32, window }
    }

    fn own_problems(&self) -> impl Iterator<Item = String> {
        let window =
            Some(self.window_source(self.get_resolved_combatant().into())).filter(WindowSource::is_set);
        let window = window.and_then(|window| window.problem(window.mixers().current().as_ref()));
        window.into_iter().chain((self.mask == 0).then(|| "its mask is empty, so it strikes nothing".into()))
    }
}
