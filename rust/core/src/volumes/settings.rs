//! What the caller says of each box. A load leaves these as they are, and the state keeps a copy of some to compare with.

use glam::Affine3A;

use super::carriers::CarrierId;
use super::guard::Guard;
use crate::combatants::{CombatantId, TargetId};
use crate::geometry::Shape;
use crate::timeline::{Clip, MixerId, Window};

slotmap::new_key_type! {
    pub struct HitboxId;
    pub struct HurtboxId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VolumeId {
    Hit(HitboxId),
    Hurt(HurtboxId),
}

/// What can have a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WindowOwner {
    Hit(HitboxId),
    Hurt(HurtboxId),
    Target(TargetId),
}

/// Gives the windows that their owner has in a clip beyond those of its markers.
pub type ListedWindows<'a> = &'a dyn Fn(WindowOwner, &Clip) -> Vec<Window>;

/// What hitboxes and hurtboxes have in common.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// A box with no shape does nothing.
    pub shape: Option<Shape>,
    pub combatant: CombatantId,
    /// 0 takes the combatant's.
    pub team: i64,
    pub enabled: bool,
    /// A paused box neither strikes nor is struck, and keeps its contacts.
    pub paused: bool,
    /// The caller's number for what the box rides. The jump from one mount to another is not swept.
    pub mount: u32,
    /// With none, the box goes on one arc from each pose to the next.
    pub carrier: Option<CarrierId>,
    /// The carrier that has its combatant's pose, by which a guard tells where a blow comes from.
    pub origin: Option<CarrierId>,
    /// Where it is now. It matters only when `paused` changes: with it, the pause loses no part of the sweep.
    pub pose: Option<Affine3A>,
}

impl Setup {
    /// An enabled box.
    pub fn new(shape: Shape, combatant: CombatantId) -> Self {
        Self { shape: Some(shape), combatant, enabled: true, ..Self::default() }
    }
}

/// Where a hitbox's windows come from.
#[derive(Clone, Debug, PartialEq)]
pub struct HitWindow {
    /// With one that does not exist, the window stays closed.
    pub mixer: MixerId,
    /// The name in the markers `hitbox:NAME`.
    pub name: String,
}

/// Where the windows of a hurtbox or a target come from, and what they do.
#[derive(Clone, Debug, PartialEq)]
pub struct DefenceWindow {
    /// With one that does not exist, the window stays closed.
    pub mixer: MixerId,
    /// The name in the markers `hurtbox:NAME`.
    pub name: String,
    /// True if a window that reaches its clip's end stays open while the clip rests there.
    pub holds: bool,
    /// True for i-frames, which a target's windows must be. If false, the box can be struck only inside, as for a parry.
    pub is_immune_inside: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HitRules {
    /// The hurtbox layers that it strikes.
    pub mask: u32,
    /// True if it has swings of its own, and does not share its combatant's.
    pub independent: bool,
    /// Seconds after which it strikes a victim again; 0 is never.
    pub rehit_seconds: f64,
    /// With no window: true if it strikes a victim again after a whole step apart.
    pub rearm_on_exit: bool,
    /// Victims in one swing; 0 is no limit.
    pub max_victims: usize,
    pub swept: bool,
    pub meets_walls: bool,
    /// If false it glances off each wall once in a swing, and goes on.
    pub stops_at_walls: bool,
    /// True if it meets the hitboxes of foes that clash too.
    pub clashes: bool,
    pub stops_at_clash: bool,
    /// True if its carrier holds it out, as an arm does a sword. A wall between the two then stops it.
    pub is_held_out: bool,
    /// With a window: true if it is swept along its clip's own path.
    pub follows_clip: bool,
    /// True if a window that reaches its clip's end stays open while the clip rests there.
    pub holds_window: bool,
    /// With one, it strikes only while that is open.
    pub window: Option<HitWindow>,
}

impl Default for HitRules {
    fn default() -> Self {
        Self {
            mask: u32::MAX,
            independent: false,
            rehit_seconds: 0.0,
            rearm_on_exit: true,
            max_victims: 0,
            swept: true,
            meets_walls: false,
            stops_at_walls: true,
            clashes: false,
            stops_at_clash: true,
            is_held_out: false,
            follows_clip: true,
            holds_window: false,
            window: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HurtRules {
    pub layer: u32,
    /// Of a victim's hurtboxes that one swing touches in one step, the highest is struck.
    pub priority: i64,
    /// A combatant's hurtboxes with the same number keep together, as those of one skeleton do. It changes
    /// only the cost of a step.
    pub rig: Option<u64>,
    /// With none, it takes blows from every side.
    pub guard: Option<Guard>,
}

impl Default for HurtRules {
    fn default() -> Self {
        Self { layer: 1, priority: 0, rig: None, guard: None }
    }
}
