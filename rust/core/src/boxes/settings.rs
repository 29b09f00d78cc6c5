//! What the caller says of each box. A load leaves these as they are.

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use slotmap::{SecondaryMap, SlotMap};

use super::guard::Guard;
use crate::combatants::CombatantId;
use crate::geometry::Shape;
use crate::ids::{BoxId, CarrierId};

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
    /// The carrier that has its combatant's pose.
    pub origin: Option<CarrierId>,
    /// Where it, or its carrier, is now. It matters only when `paused` changes: if it is the same at both ends of a
    /// pause, that loses no part of the sweep.
    pub pose: Option<Affine3A>,
}

impl Setup {
    /// An enabled box.
    pub fn new(shape: Shape, combatant: CombatantId) -> Self {
        Self { shape: Some(shape), combatant, enabled: true, ..Self::default() }
    }
}

/// How a hitbox is attached to its combatant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Attachment {
    /// Its combatant does not move it, as an archer does not move an arrow.
    Loose,
    #[default]
    Body,
    /// A bone moves it. That bone's joint is at this point of the hitbox's own space.
    Limb(Vec3),
}

#[derive(Clone, Debug, PartialEq)]
pub struct HitRules {
    /// The hurtbox layers that it strikes.
    pub mask: u32,
    /// True if it has swings of its own, and does not share its carrier's.
    pub independent: bool,
    /// Seconds after which it strikes a victim again; 0 is never. Above 0 it has swings of its own.
    pub rehit_seconds: f64,
    /// With no window: true if it strikes a victim again once it has been clear of it.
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
    /// With a window: true if it is swept along its clip's own path.
    pub follows_clip: bool,
    pub attachment: Attachment,
    /// A point of its holder's upright axis, in the holder's space. A wall between that axis and the hitbox stops it.
    pub axis: Vec3,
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
            follows_clip: true,
            attachment: Attachment::Body,
            axis: Vec3::ZERO,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HurtRules {
    pub layer: u32,
    /// A blow that meets another hurtbox of its victim is taken by this one, if it is near and the higher.
    pub priority: i64,
    /// A combatant's hurtboxes with the same number keep together, as those of one skeleton do. It changes
    /// only the cost of a step.
    pub rig: Option<u64>,
    /// With none, it takes blows from every side.
    pub guard: Option<Guard>,
    /// With a window: true if it can be struck only outside that, and false if only inside.
    pub is_immune_in_window: bool,
}

impl Default for HurtRules {
    fn default() -> Self {
        Self { layer: 1, priority: 0, rig: None, guard: None, is_immune_in_window: false }
    }
}

/// The settings whose change has side effects. The default is that of a box that is out of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Status {
    /// None while the box is out of the world.
    pub combatant: Option<CombatantId>,
    pub carrier: Option<CarrierId>,
    pub mount: u32,
    /// The carrier that has its combatant's pose.
    pub origin: Option<CarrierId>,
    /// It has no effect but through `is_on`. It is here so that a box is restored only once both are.
    pub is_enabled: bool,
    /// True if it is enabled, has a shape, and its combatant is not dead.
    pub is_on: bool,
    pub is_paused: bool,
    /// These two are a hitbox's.
    pub has_own_swing: bool,
    pub is_windowed: bool,
}

impl Status {
    #[inline]
    pub fn takes_part(&self) -> bool {
        self.is_on && !self.is_paused
    }
}

#[derive(Clone, Default)]
pub(crate) struct BoxSettings {
    pub shape: Option<Shape>,
    pub team: i64,
    pub status: Status,
    /// The order that it was given when it last entered the world. The state takes it up with the status.
    pub entered_as: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub boxes: SlotMap<BoxId, BoxSettings>,
    /// These two keep the rules of a box that has left the world, since a blow of its own may still be due.
    pub hitboxes: FxHashMap<BoxId, HitRules>,
    pub hurtboxes: SecondaryMap<BoxId, HurtRules>,
    pub carriers: SlotMap<CarrierId, ()>,
    /// The last order that was given to a box.
    pub entered: u64,
}
