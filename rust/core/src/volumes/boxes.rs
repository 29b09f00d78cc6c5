//! What is known about each hitbox and hurtbox.

use glam::Affine3A;

use super::ledger::Hold;
use crate::geometry::{Aabb, Envelope, Motion, PoseError, Shape};
use crate::timeline::{WindowPhase, WindowSpans};

slotmap::new_key_type! {
    pub struct HitboxId;
    pub struct HurtboxId;
    /// Hurtboxes of one combatant that keep together, such as those of one skeleton.
    pub struct RigId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VolumeId {
    Hit(HitboxId),
    Hurt(HurtboxId),
}

/// What hitboxes and hurtboxes have in common.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// A box with no shape does nothing.
    pub shape: Option<Shape>,
    pub combatant: u64,
    pub team: i64,
    pub enabled: bool,
    /// A paused box neither strikes nor is struck, and keeps its contacts.
    pub paused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HitRules {
    pub mask: u32,
    pub independent: bool,
    pub rehit_seconds: f64,
    pub rearm_on_exit: bool,
    /// Victims in one swing; 0 is no limit.
    pub max_victims: usize,
    pub swept: bool,
    /// Strikes only while its window is open.
    pub windowed: bool,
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
            windowed: false,
        }
    }
}

impl HitRules {
    pub(super) fn has_own_ledger(&self) -> bool {
        self.independent || self.rehit_seconds > 0.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HurtRules {
    pub layer: u32,
    pub priority: i64,
}

impl Default for HurtRules {
    fn default() -> Self {
        Self { layer: 1, priority: 0 }
    }
}

pub(super) struct Volume<T> {
    pub setup: Setup,
    pub label: T,
    /// Breaks ties: the lower wins.
    pub order: u64,
    /// World space, at the last step and at this one.
    pub poses: [Affine3A; 2],
    pub envelope: Envelope,
    /// The step at which the pose was last given, if it was a usable one.
    pub placed_at: Option<u64>,
    /// The first step whose pose a sweep may start from.
    pub sweeps_from: u64,
    /// The last step after which the box was switched off, however briefly.
    pub dropped_after: Option<u64>,
    /// True if the box teleported in this step, so there is nothing to sweep.
    pub has_teleported: bool,
}

impl<T> Volume<T> {
    pub fn new(label: T, order: u64, step: u64) -> Self {
        Self {
            setup: Setup::default(),
            label,
            order,
            poses: [Affine3A::IDENTITY; 2],
            envelope: Envelope::default(),
            placed_at: None,
            sweeps_from: step + 1,
            dropped_after: None,
            has_teleported: true,
        }
    }

    pub fn is_on(&self) -> bool {
        self.setup.enabled && self.setup.shape.is_some()
    }

    /// Its shape, if it takes part in `step`.
    #[inline]
    pub fn shape_in(&self, step: u64) -> Option<&Shape> {
        let takes_part = self.setup.enabled && !self.setup.paused && self.placed_at == Some(step);
        if takes_part { self.setup.shape.as_ref() } else { None }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        if self.is_on() && self.placed_at.is_some() { self.envelope.aabb() } else { Aabb::EMPTY }
    }

    pub fn motion(&self) -> Motion {
        Motion::new(&self.poses[0], &self.poses[1])
    }

    pub fn configure(&mut self, setup: Setup, step: u64) {
        let (was_on, was_paused, combatant) = (self.is_on(), self.setup.paused, self.setup.combatant);
        self.setup = setup;
        if (!was_on && self.is_on()) || (was_paused && !self.setup.paused) {
            self.sweeps_from = step + 1;
        }
        if was_on && (!self.is_on() || combatant != self.setup.combatant) {
            self.dropped_after = Some(step);
        }
        if let Some(shape) = &self.setup.shape {
            self.envelope = Envelope::of_shape(shape, &self.poses[0], &self.poses[1]);
        }
    }

    /// Takes this step's pose. If the last step's was never read, `carry` leads from this one to it.
    #[inline]
    pub fn place(
        &mut self,
        pose: &Affine3A,
        step: u64,
        carry: Option<&Affine3A>,
        teleport_distance: f32,
    ) -> Result<(), PoseError> {
        if let Err(error) = PoseError::check(pose) {
            self.placed_at = None;
            self.sweeps_from = step + 1;
            return Err(error);
        }
        let before = match self.placed_at {
            _ if self.sweeps_from >= step => None,
            Some(last) if last + 1 == step => Some(self.poses[1]),
            _ => carry.map(|carry| *carry * *pose),
        };
        let before = before.filter(|before| {
            before.translation.distance_squared(pose.translation) <= teleport_distance.powi(2)
        });
        self.has_teleported = before.is_none();
        self.poses = [before.unwrap_or(*pose), *pose];
        self.placed_at = Some(step);
        if let Some(shape) = &self.setup.shape {
            self.envelope = Envelope::of_shape(shape, &self.poses[0], pose);
        }
        Ok(())
    }
}

pub(super) struct Hitbox<T> {
    pub volume: Volume<T>,
    pub rules: HitRules,
    /// When in this step the window was open.
    pub window: WindowSpans,
    /// The fraction of this step at which a wall stopped it.
    pub stops_at: Option<f32>,
    /// A wall stopped it at an earlier step of this swing.
    pub stopped: bool,
    /// How the ledger last counted it.
    pub hold: Hold,
    /// The number of its swing, if it does not share its combatant's.
    pub own_swing: u64,
    /// How many victims this box has had in the swing `counted_swing`.
    pub victim_count: usize,
    pub counted_swing: u64,
    /// Seconds that it has run.
    pub clock: f64,
}

impl<T> Hitbox<T> {
    pub fn is_active(&self) -> bool {
        self.present_hold() == Hold::Active
    }

    pub fn present_hold(&self) -> Hold {
        if !self.volume.is_on() || self.stopped {
            return Hold::None;
        }
        match self.window.phase {
            _ if !self.rules.windowed => Hold::Active,
            WindowPhase::Open | WindowPhase::Cued => Hold::Active,
            WindowPhase::Suspended => Hold::Suspended,
            WindowPhase::Closed => Hold::None,
        }
    }

    /// The spans of this step in which it can strike.
    pub fn spans(&self) -> impl Iterator<Item = [f32; 2]> {
        let whole = (!self.rules.windowed).then_some([0.0, 1.0]);
        let windows =
            self.window.spans.iter().filter(|_| self.rules.windowed).map(|span| [span.start, span.end]);
        let limit = if self.stopped { -1.0 } else { self.stops_at.unwrap_or(1.0) };
        let cut = whole.into_iter().chain(windows).filter(move |span| span[0] <= limit);
        cut.map(move |[start, end]| [start, end.min(limit)])
    }

    /// Whether it was still striking when this step ended.
    pub fn ends_live(&self) -> bool {
        self.is_active() && self.stops_at.is_none()
    }
}

pub(super) struct Hurtbox<T> {
    pub volume: Volume<T>,
    pub rules: HurtRules,
    pub rig: RigId,
    /// Its place among the rig's members.
    pub slot: usize,
}
