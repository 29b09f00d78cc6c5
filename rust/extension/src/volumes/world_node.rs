use std::rc::{Rc, Weak};

use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;

use super::hit::CombatHit;
use super::system::VolumeSystem;
use crate::scene::thread::refused_off_main;
use crate::scene::{Handle, World, complain, refused_outside_physics};

/// The hitboxes and hurtboxes of one `World3D`. Get it with `CombatWorld3D.of(node)`; there is nothing to add to a scene.
///
/// It steps once a physics tick, after every `_physics_process`.
#[derive(GodotClass)]
#[class(no_init, base = Node)]
pub struct CombatWorld3D {
    /// Steps by itself each physics tick. If false, call `step`.
    #[var(get, set)]
    auto_step: PhantomVar<bool>,
    /// Draws the boxes, their swept arcs and contact points, and why a touching pair does not hit. Debug > Visible Collision Shapes does too.
    #[var(get, set)]
    debug_draw: PhantomVar<bool>,
    /// Seconds of hurtbox poses to keep for `CombatQuery3D.rewind_seconds`, up to 10.
    #[var(get, set)]
    history_seconds: PhantomVar<f64>,
    world: Weak<World>,
    system: Weak<VolumeSystem>,
    base: Base<Node>,
}

#[godot_api]
impl CombatWorld3D {
    /// Any hitbox of this world struck a victim. It comes after the boxes' own signals.
    #[signal]
    fn hit_landed(hit: Gd<CombatHit>);

    /// A pair of boxes that touched at the last step still does.
    #[signal]
    fn hit_stayed(hit: Gd<CombatHit>);

    /// A pair of boxes stopped touching, also because one was disabled, removed or freed.
    #[signal]
    fn hit_ended(hit: Gd<CombatHit>);

    /// The combat world that `node` is in, or null if it is not in the tree.
    #[func]
    fn of(node: Option<Gd<Node>>) -> Option<Gd<Self>> {
        let (world, root) = node.and_then(|node| Some((World::of(&node)?, node.get_tree().get_root()?)))?;
        let system = world.system::<VolumeSystem>();
        let known = system.node.borrow().get();
        known.or_else(|| {
            let (auto_step, debug_draw, history_seconds) = Default::default();
            let mut node = Gd::from_init_fn(|base| Self {
                auto_step,
                debug_draw,
                history_seconds,
                world: Rc::downgrade(&world),
                system: Rc::downgrade(&system),
                base,
            });
            node.set_name("CombatWorld3D");
            node.set_process_mode(ProcessMode::ALWAYS);
            system.node.replace(Handle::new(&node));
            // The root may be busy adding the very scene that asks.
            let (root, child) = (Handle::new(&root), Handle::new(&node));
            let adopt = move |_: &[&Variant]| {
                if let (Some(mut root), Some(child)) =
                    (root.get(), child.get().filter(|child| child.get_parent().is_none()))
                {
                    root.add_child_ex(&child).force_readable_name(true).internal(InternalMode::BACK).done();
                }
            };
            Callable::from_fn("hitcone_adopt_world", adopt).call_deferred(&[]);
            Some(node)
        })
    }

    /// Steps the boxes once, as if `delta` seconds had passed. It is refused inside a hit handler.
    #[func(gd_self)]
    fn step(this: Gd<Self>, delta: f64) {
        let parts = this.bind().system().and_then(|system| Some((this.bind().world.upgrade()?, system)));
        match parts {
            _ if !(delta >= 0.0 && delta.is_finite()) => {
                complain(&this, "step: delta must be a finite number, 0 or more")
            }
            Some((_, system)) if system.is_stepping.get() => {
                complain(&this, "step cannot be called from a hit handler")
            }
            Some((_, system))
                if system.meets_walls() && refused_outside_physics("a step with a body_mask") => {}
            Some((world, system)) => system.step(&world, delta),
            None => {}
        }
    }

    /// For the benchmark: reads every pose as a step would, and does nothing with them.
    #[func(rename = _read_poses)]
    fn read_poses(&self) {
        self.system().inspect(|system| system.registry.borrow().read_poses_only());
    }

    #[func]
    fn get_auto_step(&self) -> bool {
        self.system().is_some_and(|system| system.auto_step.get())
    }

    #[func]
    fn set_auto_step(&mut self, on: bool) {
        self.system().inspect(|system| system.auto_step.set(on));
    }

    #[func]
    fn get_debug_draw(&self) -> bool {
        self.system().is_some_and(|system| system.debug_draw.get())
    }

    #[func]
    fn set_debug_draw(&mut self, on: bool) {
        self.system().inspect(|system| system.debug_draw.set(on));
    }

    #[func]
    fn get_history_seconds(&self) -> f64 {
        self.system().map_or(0.0, |system| system.history_seconds.get().get())
    }

    #[func]
    fn set_history_seconds(&mut self, seconds: f64) {
        if let Some(system) = self.system() {
            let mut amount = system.history_seconds.get();
            amount.set(seconds);
            system.history_seconds.set(amount);
        }
    }
}

impl CombatWorld3D {
    fn system(&self) -> Option<Rc<VolumeSystem>> {
        if refused_off_main("CombatWorld3D") { None } else { self.system.upgrade() }
    }
}

impl Drop for VolumeSystem {
    fn drop(&mut self) {
        if let Some(node) = self.node.get_mut().get() {
            node.free();
        }
    }
}
