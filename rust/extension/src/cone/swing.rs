use std::rc::Rc;
use std::sync::Arc;

use godot::classes::AnimationMixer;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use hitcone_core::cone::{Shot, Swing};

use super::delivery::{Damage, has_lost_hurtbox};
use super::gather::Candidate;
use super::rows::Row;
use super::scan::Scanner;
use super::system::Cones;
use super::targeter::ConeTargeter3D;
use crate::scene::convert::to_godot;
use crate::scene::thread::deferred_to_main;
use crate::scene::{Handle, World, complain, emit, inspector, next_order};
use crate::timeline::{ClipProgress, Mixers};

/// What moves a swing on.
enum Pace {
    Seconds(f64),
    Clip(ClipProgress),
}

struct Attack {
    /// Tells this attack from one that a handler started meanwhile.
    serial: u64,
    swing: Swing,
    pace: Pace,
    row: Arc<Row>,
    damage: Damage,
}

/// One attack step, which strikes the targets of a `ConeTargeter3D` at the weapon's damaging frame.
///
/// A swing ends with `finished` or `interrupted`. It waits while the node is paused or off the tree, and if the node is freed it emits neither.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct ConeSwing {
    /// Gives the weapon and the cone. If empty, the parent.
    #[export]
    targeter: Handle<ConeTargeter3D>,
    /// Plays the clips of `start_clip`. If empty: the combatant's active `AnimationTree`, else its `AnimationPlayer`.
    #[export]
    animation_mixer: Handle<AnimationMixer>,
    /// Moves on by itself each physics tick. If false, call `advance`.
    #[export]
    #[init(val = true)]
    auto_advance: bool,
    /// Stays live until `damage_end_frac`, striking each target once, instead of striking on one frame.
    #[export]
    use_damage_window: bool,
    /// Calls `take_hit` on each target's `hurtbox`, as well as emitting `target_hit`.
    #[export]
    #[init(val = true)]
    call_take_hit: bool,
    attack: Option<Attack>,
    /// Rises at each `interrupt()`, which also drops the hits that are still being delivered.
    interruptions: u64,
    membership: Option<(Rc<Cones>, u64)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for ConeSwing {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                self.membership =
                    World::of(&self.to_gd()).map(|world| (world.system::<Cones>(), next_order()));
                if let Some((cones, order)) = &self.membership {
                    cones.swings.borrow_mut().insert(*order, Handle::new(&self.to_gd()));
                }
            }
            NodeNotification::EXIT_TREE => {
                if let Some((cones, order)) = self.membership.take() {
                    cones.swings.borrow_mut().remove(&order);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        inspector::warnings([(self.find_targeter().is_none(), NO_TARGETER)])
    }
}

const NO_TARGETER: &str = "Set targeter to a ConeTargeter3D, or make this node a child of one.";

#[godot_api]
impl ConeSwing {
    /// One single hit landed on `target`. A step with several hits emits it for each.
    #[signal]
    fn target_hit(target: Gd<Node>, damage: VarDictionary);

    /// A ranged weapon fires one shot. `target` is the nearest in the cone, or null.
    #[signal]
    fn projectile_requested(
        origin: Vector3,
        direction: Vector3,
        target: Option<Gd<Node>>,
        damage: VarDictionary,
    );

    /// The swing ran to its end.
    #[signal]
    fn finished();

    /// The swing was interrupted, or another was started over it.
    #[signal]
    fn interrupted();

    /// Starts a step, counted from 1, that lasts `duration` seconds.
    ///
    /// Keys missing from `damage` are filled in: `damage`, `accuracy`, `element` and `element_level` with
    /// defaults; `hits`, `max_targets` and `knockback` from the weapon's row.
    #[func(gd_self)]
    fn start(this: Gd<Self>, combo_step: i64, duration: f64, damage: AnyDictionary) {
        if deferred_to_main(&this, "start", &[&combo_step, &duration, &damage]) {
            return;
        }
        let usable = duration > 0.0 && duration.is_finite();
        let pace = if usable {
            Ok(Pace::Seconds(duration))
        } else {
            Err("duration must be a finite number above 0".into())
        };
        Self::begin(this, combo_step, pace, &damage);
    }

    /// Starts a step that keeps pace with a clip, which the game plays itself. Leaving the clip interrupts the swing.
    ///
    /// So does a clip that has not begun to play within two seconds.
    #[func(gd_self)]
    fn start_clip(this: Gd<Self>, combo_step: i64, clip: StringName, damage: AnyDictionary) {
        if deferred_to_main(&this, "start_clip", &[&combo_step, &clip, &damage]) {
            return;
        }
        let pace = this.bind().follow(clip).map(Pace::Clip);
        Self::begin(this, combo_step, pace, &damage);
    }

    /// Moves the swing on by `delta` seconds, or up to where its clip is.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, delta: f64) {
        if deferred_to_main(&this, "advance", &[&delta]) {
            return;
        }
        if !(delta >= 0.0 && delta.is_finite()) {
            return complain(&this, "advance: delta must be a finite number, 0 or more");
        }
        Self::move_on(&Handle::new(&this), delta);
    }

    /// Ends the swing at once. It lands nothing more.
    #[func(gd_self)]
    fn interrupt(mut this: Gd<Self>) {
        if deferred_to_main(&this, "interrupt", &[]) {
            return;
        }
        this.bind_mut().interruptions += 1;
        Self::end(&Handle::new(&this), "interrupted");
    }

    /// Whether a swing has started and not yet ended.
    #[func]
    fn is_swinging(&self) -> bool {
        self.attack.is_some()
    }

    /// The fraction of the swing that has passed, or 0 if there is none.
    #[func]
    fn get_progress(&self) -> f64 {
        self.attack.as_ref().map_or(0.0, |attack| attack.swing.progress())
    }
}

impl ConeSwing {
    fn find_targeter(&self) -> Option<Gd<ConeTargeter3D>> {
        self.targeter.get().or_else(|| self.base().get_parent()?.try_cast().ok())
    }

    fn follow(&self, clip: StringName) -> Result<ClipProgress, String> {
        let has_clip = |mixer: &Gd<AnimationMixer>| mixer.has_animation(&clip);
        let of_combatant =
            || Mixers::below(&self.find_targeter()?.bind().get_resolved_combatant()?, has_clip).current();
        let mixer =
            self.animation_mixer.get().or_else(of_combatant).ok_or("start_clip needs an animation_mixer")?;
        if !has_clip(&mixer) {
            return Err(format!("{} has no clip `{clip}`", mixer.get_name()));
        }
        Ok(ClipProgress::new(&mixer, clip))
    }

    fn prepare(&self, combo_step: i64, pace: Pace, damage: &AnyDictionary) -> Result<Attack, String> {
        let row = self.find_targeter().ok_or(NO_TARGETER)?.bind().row();
        if combo_step < 1 {
            return Err("combo_step counts from 1".into());
        }
        let damage = Damage::new(damage, row.weapon.step(combo_step))?;
        // A gun with no targets still fires.
        let budget = if row.weapon.ranged { 1 } else { damage.max_targets };
        let swing = Swing::new(row.weapon.strike(combo_step, self.use_damage_window), budget);
        Ok(Attack { serial: next_order(), swing, pace, row, damage })
    }

    fn begin(mut this: Gd<Self>, combo_step: i64, pace: Result<Pace, String>, damage: &AnyDictionary) {
        let attack = match pace.and_then(|pace| this.bind().prepare(combo_step, pace, damage)) {
            Ok(attack) => attack,
            Err(cause) => return complain(&this, format!("cannot start: {cause}")),
        };
        // In place before the signal, so that a swing that a handler starts interrupts this one in its turn.
        let replaced = this.bind_mut().attack.replace(attack);
        if replaced.is_some() {
            emit(&Handle::new(&this), &"interrupted".into(), || []);
        }
    }

    fn end(this: &Handle<Self>, signal: &str) {
        if this.get().is_some_and(|mut node| node.bind_mut().attack.take().is_some()) {
            emit(this, &signal.into(), || []);
        }
    }

    /// Runs `change` on the attack, unless the node is gone or has begun another.
    fn with_attack<R>(this: &Handle<Self>, serial: u64, change: impl FnOnce(&mut Attack) -> R) -> Option<R> {
        this.get()?.bind_mut().attack.as_mut().filter(|attack| attack.serial == serial).map(change)
    }

    pub(super) fn tick(this: &Handle<Self>, delta: f64) {
        let due = this.peek().is_some_and(|node| node.bind().attack.is_some() && node.bind().auto_advance);
        if due && this.running().is_some() {
            Self::move_on(this, delta);
        }
    }

    fn move_on(this: &Handle<Self>, delta: f64) {
        let Some(serial) = this.get().and_then(|node| Some(node.bind().attack.as_ref()?.serial)) else {
            return;
        };
        let moved = Self::with_attack(this, serial, |attack| {
            let (progress, left) = match &attack.pace {
                Pace::Seconds(duration) => (Some(attack.swing.progress() + delta / duration), false),
                Pace::Clip(clip) => clip.poll(delta),
            };
            if let Some(progress) = progress {
                attack.swing.advance_to(progress);
            }
            left
        });
        let Some(left) = moved else { return };
        while Self::with_attack(this, serial, |attack| attack.swing.next_scan()) == Some(true) {
            Self::strike(this, serial);
        }
        match Self::with_attack(this, serial, |attack| attack.swing.is_over()) {
            Some(true) => Self::end(this, "finished"),
            Some(false) if left => Self::end(this, "interrupted"),
            _ => {}
        }
    }

    /// Scans afresh, with the weapon that the swing began with, and delivers the hits or shots.
    fn strike(this: &Handle<Self>, serial: u64) -> Option<()> {
        let (row, damage, windowed) = Self::with_attack(this, serial, |attack| {
            (attack.row.clone(), attack.damage.clone(), attack.swing.has_window())
        })?;
        let node = this.get()?;
        let (targeter, interruptions, take_hit) = {
            let swing = node.bind();
            (swing.find_targeter()?, swing.interruptions, swing.call_take_hit)
        };
        let handle = Handle::new(&targeter);
        let (scanner, mut targets) = ConeTargeter3D::with_snapshot(&targeter, |_, snapshot| {
            ConeTargeter3D::with_scanner(&handle, |scanner| {
                let scanner = Scanner { row, ..scanner };
                let targets = scanner.enemies_in(snapshot, &scanner.row.weapon.cone);
                (scanner, targets)
            })
        })??;
        handle.get()?.bind_mut().parts.remember(&targets);
        let set_struck =
            |target: Option<Candidate>| std::mem::replace(&mut handle.get()?.bind_mut().parts.struck, target);
        let is_live = || this.peek().is_some_and(|node| node.bind().interruptions == interruptions);
        if scanner.row.weapon.ranged {
            for _ in 0..damage.hits {
                if !is_live() {
                    break;
                }
                Self::fire(this, &scanner, targets.first(), &damage);
            }
            return Some(());
        }
        targets.retain(|target| !(windowed && take_hit && has_lost_hurtbox(target)));
        Self::with_attack(this, serial, |attack| {
            targets.retain(|target| attack.swing.claim(target.combatant.key()))
        })?;
        for target in &targets {
            let outer = set_struck(Some(target.clone()));
            for _ in 0..damage.hits {
                if !is_live() || target.combatant.peek().is_none() {
                    break;
                }
                if take_hit {
                    damage.deliver(target, scanner.feet);
                }
                if target.combatant.peek().is_some() {
                    emit(this, &"target_hit".into(), || [target.combatant.to_variant(), damage.to_variant()]);
                }
            }
            set_struck(outer);
        }
        Some(())
    }

    fn fire(this: &Handle<Self>, scanner: &Scanner, target: Option<&Candidate>, damage: &Damage) {
        let facing = scanner.row.weapon.cone.aimed(&scanner.aim).facing();
        let Shot { origin, direction } =
            Shot::aimed(scanner.aim.origin, facing, target.and_then(Candidate::live_center));
        let target = target.map(|target| target.combatant.to_variant()).unwrap_or_default();
        emit(this, &"projectile_requested".into(), || {
            [to_godot(origin).to_variant(), to_godot(direction).to_variant(), target, damage.to_variant()]
        });
    }
}
