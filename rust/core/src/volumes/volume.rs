//! What hitboxes and hurtboxes share: their settings, their state, and their way through a step.
//!
//! Some changes of settings have side effects. Disabling a box ends its contacts, for one. A game that
//! rolls back also changes settings only to restore them, and that must have none. So the state holds
//! the [`Status`] that it has taken account of. It differs from the settings only after a load, and until
//! the two agree again a change is taken for restoring.

use glam::{Affine3, Affine3A, Vec3};

use super::broad::Slot;
use super::carriers::{CarrierId, Carriers};
use super::guard::Guard;
use super::settings::Setup;
use crate::combatants::CombatantId;
use crate::geometry::{Aabb, Carriage, Envelope, Path, PoseError, Shape};
use crate::timeline::MixerId;

/// The settings whose change has side effects. The default is that of a box that is out of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Status {
    /// None while the box is out of the world.
    pub combatant: Option<CombatantId>,
    /// True if it is enabled and has a shape.
    pub is_on: bool,
    pub is_paused: bool,
    pub mount: u32,
    /// True for a hitbox that does not share its combatant's swing.
    pub has_own_swing: bool,
    /// A windowed hitbox's mixer, and a hash of the window's name.
    pub window: Option<(MixerId, u32)>,
}

impl Status {
    pub fn of(setup: &Setup) -> Self {
        Self {
            combatant: Some(setup.combatant),
            is_on: setup.enabled && setup.shape.is_some(),
            is_paused: setup.paused,
            mount: setup.mount,
            ..Self::default()
        }
    }

    pub fn is_present(&self) -> bool {
        self.combatant.is_some()
    }

    /// The combatant whose swing a hitbox shares, unless it has its own.
    pub fn sharer(&self) -> Option<CombatantId> {
        if self.has_own_swing { None } else { self.combatant }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct VolumeState {
    pub status: Status,
    /// Rises in the order in which boxes entered the world. It breaks ties: the lower wins.
    pub order: u64,
    /// World space, as of the step `placed_at`.
    pub pose: Affine3,
    /// True if that is a mirror image. No motion leads from one hand to the other.
    pub is_mirrored: bool,
    /// None if the box has never had a pose, or its last one was not usable.
    pub placed_at: Option<u64>,
    /// The first step whose pose a sweep may start from.
    pub sweeps_from: u64,
    /// The first step whose contacts may last. Earlier ones ended when it was switched off, however briefly.
    pub touches_from: u64,
}

impl VolumeState {
    /// Where the sweep of the step after `step` starts. None if it has no start, and tests one pose only.
    #[inline]
    pub fn start_after(&self, step: u64) -> Option<&Affine3> {
        let is_usable = self.status.is_on && self.placed_at == Some(step) && self.sweeps_from <= step;
        is_usable.then_some(&self.pose)
    }
}

#[derive(Clone, Default)]
pub(super) struct Volume {
    pub shape: Option<Shape>,
    pub team: i64,
    pub carrier: Option<CarrierId>,
    /// What the settings are now.
    pub wanted: Status,
    /// The order that it was given when it last entered the world. The state takes it up with the settings.
    pub entered_as: u64,
    pub state: VolumeState,
    /// World space, where the last step's sweep began.
    pub from: Affine3,
    pub envelope: Envelope,
    /// True if the box teleported in the last step, so there was nothing to sweep.
    pub has_teleported: bool,
    /// True while it is in the list of boxes that no step has seen where they are.
    pub is_fresh: bool,
    /// True if a query has looked at it since it was last put in that list.
    pub is_previewed: bool,
}

impl Volume {
    pub fn combatant(&self) -> CombatantId {
        self.wanted.combatant.unwrap_or_default()
    }

    /// True from a load until the game has put the settings back as they were.
    pub fn is_restoring(&self) -> bool {
        self.state.status != self.wanted
    }

    /// Its shape, if it takes part in `step`.
    #[inline]
    pub fn shape_in(&self, step: u64) -> Option<&Shape> {
        let takes_part = self.wanted.is_on && !self.wanted.is_paused && self.state.placed_at == Some(step);
        if takes_part { self.shape.as_ref() } else { None }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        if self.wanted.is_on && self.state.placed_at.is_some() { self.envelope.aabb() } else { Aabb::EMPTY }
    }

    fn carriage<'a>(&self, carriers: &'a Carriers) -> Option<&'a Carriage> {
        if self.has_teleported { None } else { carriers.carriage(self.carrier) }
    }

    /// Its way through the last step, if it follows no clip.
    pub fn trace(&self, shape: &Shape, carriers: &Carriers, path: &mut Path) {
        path.trace(shape, &self.from.into(), &self.pose(), self.carriage(carriers));
    }

    /// The velocity that its carrier gave a point of it at a fraction of the last step, in metres a step.
    pub fn carried_velocity(&self, carriers: &Carriers, fraction: f32, point: Vec3) -> Vec3 {
        self.carriage(carriers).map_or(Vec3::ZERO, |carriage| carriage.motion.velocity_at(fraction, point))
    }

    #[inline]
    pub fn pose(&self) -> Affine3A {
        self.state.pose.into()
    }

    #[inline]
    pub fn fit_envelope(&mut self, carriage: Option<&Carriage>) {
        let Some(shape) = &self.shape else { return };
        let (from, to) = (self.from.into(), self.pose());
        self.envelope = match carriage {
            Some(carriage) => Envelope::carried(shape, &from, &to, carriage),
            None => Envelope::of_shape(shape, &from, &to),
        };
    }

    /// Has the state take account of the settings, after `step`.
    pub fn apply_settings(&mut self, step: u64) {
        let (before, after) = (self.state.status, self.wanted);
        let state = &mut self.state;
        state.status = after;
        if !before.is_present() {
            state.order = self.entered_as;
            state.placed_at = None;
        }
        let has_started = (!before.is_on && after.is_on) || (before.is_paused && !after.is_paused);
        if has_started || before.mount != after.mount {
            state.sweeps_from = step + 1;
        }
        if before.is_on && (!after.is_on || before.combatant != after.combatant) {
            state.touches_from = step + 1;
        }
    }

    /// Takes the pose of `step`. A way longer than `longest_sweep` metres is a teleport.
    #[inline]
    pub fn place(
        &mut self,
        pose: &Affine3A,
        step: u64,
        longest_sweep: Option<f32>,
        carriers: &Carriers,
    ) -> Result<(), PoseError> {
        let carriage = carriers.carriage(self.carrier);
        let start = self.state.start_after(step.wrapping_sub(1));
        let is_at_rest = |start: &Affine3| *start == Affine3::from(*pose) && *start == self.from;
        if start.is_some_and(is_at_rest)
            && !self.has_teleported
            && longest_sweep.is_some()
            && carriage.is_none()
        {
            self.state.placed_at = Some(step);
            return Ok(());
        }
        let Ok(is_mirrored) = PoseError::check_mirrored(pose) else {
            self.state.placed_at = None;
            return Err(PoseError);
        };
        let sweeps = match (start, longest_sweep) {
            (Some(start), Some(longest)) => {
                is_mirrored == self.state.is_mirrored
                    && start.translation.distance_squared(pose.translation.into()) <= longest.powi(2)
            }
            _ => false,
        };
        self.has_teleported = !sweeps;
        let last = std::mem::replace(&mut self.state.pose, (*pose).into());
        self.from = if sweeps { last } else { self.state.pose };
        self.state.is_mirrored = is_mirrored;
        self.state.placed_at = Some(step);
        self.fit_envelope(if sweeps { carriage } else { None });
        Ok(())
    }
}

#[derive(Clone, Default)]
pub(super) struct Hurtbox {
    pub volume: Volume,
    pub layer: u32,
    pub priority: i64,
    /// Few have one, so it is kept out of line.
    pub guard: Option<Box<Guard>>,
    /// None while it is out of the world.
    pub slot: Option<Slot>,
}
