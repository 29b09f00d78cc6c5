use std::cell::Cell;

use godot::classes::AnimationMixer;
use godot::prelude::*;
use godot::register::property::Var;
use hitcone_core::timeline::BoxKind;
use hitcone_core::volumes::{Guard, HurtRules, VolumeId, WindowOwner};

use super::hit::CombatHit;
use super::registry::BoxRules;
use super::shared::volume_class;
use crate::scene::convert::to_core;
use crate::scene::thread::deferred_to_main;
use crate::scene::{Amount, Handle, Table, complain};
use crate::timeline::{Defence, Playheads, WindowSource, set_defence};

volume_class! {
    /// A shape that a `CombatHitbox3D` can strike, and that a `CombatQuery3D` can find.
    ///
    /// With a window it is a parry, and with a guard a shield. To make a whole fighter invulnerable, use its `CombatTarget3D`.
    pub struct CombatHurtbox3D {
        /// The layers that it is on. They are Hitcone's own, apart from the physics layers.
        #[export(flags_3d_physics)]
        #[var(set)]
        #[init(val = 1)]
        layer: i64,
        /// When one blow touches several of a victim's hurtboxes in one step, the highest is reported.
        #[export]
        #[var(set)]
        priority: i64,
        /// Takes only the blows that come from within this angle of `guard_direction`. 180 takes all.
        #[export_group(name = "Guard", prefix = "guard_")]
        #[export(range = (0.0, 180.0, 0.1, degrees))]
        #[var(set)]
        #[init(val = Amount::new("CombatHurtbox3D.guard_half_angle_deg", 180.0).at_most(180.0))]
        guard_half_angle_deg: Amount,
        /// The way that it faces, in its own space.
        #[export]
        #[var(set)]
        #[init(val = Vector3::BACK)]
        guard_direction: Vector3,
        /// Can be struck only between a clip's markers `hurtbox:NAME` and `hurtbox:NAME:end`. Further windows are `hurtbox:NAME:2` and so on.
        #[export_group(name = "Window")]
        #[export]
        #[var(set, pub)]
        hurt_window: StringName,
        /// Turns the window round: the box can be struck only outside it.
        #[export]
        #[var(set)]
        immune_in_window: bool,
        /// Windows for clips without markers: a clip's name, and an Array of `Vector2(start, end)` in seconds.
        #[export]
        #[var(get, set)]
        clip_windows: Table,
        /// Plays the clips. If empty: the combatant's active `AnimationTree`, else its `AnimationPlayer`.
        #[export]
        #[var(set)]
        animation_mixer: Handle<AnimationMixer>,
        /// Keeps a window that reaches its clip's end open for as long as the clip holds its last frame.
        #[export]
        #[var(set)]
        hold_window: bool,
        /// True once a script may hold `clip_windows`, and so fill it in place.
        is_table_shared: Cell<bool>,
    }

    impl {
        /// A hitbox struck this box. It comes before the hitbox's `hit_landed`, so a handler can answer in `hit.result`.
        #[signal]
        fn hit_received(hit: Gd<CombatHit>);

        #[func]
        fn set_layer(&mut self, layer: i64) {
            self.layer = layer;
            self.sync();
        }

        #[func]
        fn set_priority(&mut self, priority: i64) {
            self.priority = priority;
            self.sync();
        }

        #[func]
        fn set_guard_half_angle_deg(&mut self, degrees: f64) {
            self.guard_half_angle_deg.set(degrees);
            self.sync();
        }

        #[func]
        fn set_guard_direction(&mut self, direction: Vector3) {
            if to_core(direction).try_normalize().is_none() {
                return complain(&self.to_gd(), format!("guard_direction must be finite and not zero; it stays {}", self.guard_direction));
            }
            self.guard_direction = direction;
            self.sync();
        }

        #[func]
        pub fn set_hurt_window(&mut self, name: StringName) {
            self.hurt_window = name;
            self.sync();
        }

        #[func]
        fn set_immune_in_window(&mut self, immune: bool) {
            self.immune_in_window = immune;
            self.sync();
        }

        #[func]
        fn get_clip_windows(&self) -> AnyDictionary {
            if !self.is_table_shared.replace(true)
                && let Some((world, VolumeId::Hurt(id))) = self.volume_id()
                && !deferred_to_main(&self.to_gd(), "_sync", &[])
            {
                set_defence(world, WindowOwner::Hurt(id), self.defence(&self.get_resolved_combatant().into()));
            }
            self.clip_windows.clone()
        }

        #[func]
        fn set_clip_windows(&mut self, windows: AnyDictionary) {
            Var::var_set(&mut self.clip_windows, windows);
            self.is_table_shared.set(true);
            self.sync();
        }

        #[func]
        fn set_animation_mixer(&mut self, mixer: Option<Gd<AnimationMixer>>) {
            self.animation_mixer = mixer.into();
            self.sync();
        }

        #[func]
        fn set_hold_window(&mut self, hold: bool) {
            self.hold_window = hold;
            self.sync();
        }
    }
}

impl CombatHurtbox3D {
    fn window_source(&self, combatant: Handle) -> WindowSource {
        WindowSource {
            kind: BoxKind::Hurtbox,
            name: self.hurt_window.to_string(),
            table: self.clip_windows.clone(),
            mixer: self.animation_mixer.clone(),
            combatant,
        }
    }

    /// Whether its window would keep blows off, with the scene's clips where they are held.
    pub fn is_immune_at(&self, playheads: &Playheads) -> bool {
        let window = self.window_source(self.get_resolved_combatant().into());
        window.is_set() && playheads.is_inside(&window) == self.immune_in_window
    }

    pub fn guard(&self) -> Option<Guard> {
        Guard::new(to_core(self.guard_direction), self.guard_half_angle_deg.get() as f32)
    }

    fn defence(&self, combatant: &Handle) -> Option<Defence> {
        (self.is_table_shared.get() || !self.hurt_window.is_empty()).then(|| Defence {
            node: Handle::new(&self.to_gd().upcast()),
            source: self.window_source(combatant.clone()),
            holds: self.hold_window,
            is_immune_inside: self.immune_in_window,
        })
    }

    fn box_rules(&self, combatant: &Handle) -> BoxRules {
        let rules =
            HurtRules { layer: self.layer as u32, priority: self.priority, rig: None, guard: self.guard() };
        BoxRules::Hurt { rules, defence: self.defence(combatant) }
    }

    fn own_problems(&self) -> impl Iterator<Item = String> {
        let window = self.window_source(self.get_resolved_combatant().into()).warning();
        window
            .into_iter()
            .chain((self.layer == 0).then(|| "it is on no layer, so nothing can strike it".into()))
    }
}
