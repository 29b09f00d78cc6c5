use godot::prelude::*;
use hitcone_core::volumes::HurtRules;

use super::hit::CombatHit;
use super::registry::BoxRules;
use super::shared::volume_class;
use crate::scene::Handle;

volume_class! {
    /// A shape that a `CombatHitbox3D` can strike, and that a `CombatQuery3D` can find.
    ///
    /// Disable it for invulnerability.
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
    }
}

impl CombatHurtbox3D {
    fn box_rules(&self, _combatant: &Handle) -> BoxRules {
        BoxRules::Hurt(HurtRules { layer: self.layer as u32, priority: self.priority })
    }

    fn own_problems(&self) -> Option<String> {
        (self.layer == 0).then(|| "it is on no layer, so nothing can strike it".into())
    }
}
