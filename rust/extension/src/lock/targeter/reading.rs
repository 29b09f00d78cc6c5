//! The targeter's properties and place, as the core wants them.

use godot::prelude::*;
use hitcone_core::glam::Vec3;
use hitcone_core::lock::{Audience, LockRules, Sensor, Weights};

use super::LockOnTargeter3D;
use crate::lock::surroundings::Surroundings;
use crate::scene::convert::{count, to_affine, to_core};
use crate::scene::thread::refused_off_main;
use crate::scene::{Amount, combatant};

impl LockOnTargeter3D {
    pub(super) fn rules(&self) -> LockRules {
        LockRules {
            single: self.mode == Self::MODE_SINGLE,
            max_marks: count(self.max_marks),
            range: self.sensor_range.get() as f32,
            has_datalink: self.has_datalink,
            near: (self.lock_near.get(), self.lock_time_near.get()),
            far: (self.lock_far.get(), self.lock_time_far.get()),
            decay_seconds: self.decay_seconds.get(),
        }
    }

    /// Where the combatant stands.
    pub(super) fn home(&self) -> Vec3 {
        let combatant = self
            .membership
            .as_ref()
            .map_or_else(|| self.get_resolved_combatant(), |(_, _, combatant)| combatant.in_tree());
        let placed = combatant
            .filter(|combatant| !combatant::is_level(combatant))
            .and_then(|combatant| combatant.try_cast::<Node3D>().ok());
        to_core(
            placed.map_or_else(|| self.base().get_global_position(), |placed| placed.get_global_position()),
        )
    }

    /// Where the cursor of `MODE_MULTI` is.
    pub fn cursor_position(&self) -> Option<Vec3> {
        let cursor = self.state.cursor?;
        Some(self.surroundings()?.foe(cursor).ok()?.body.center())
    }

    pub(in crate::lock) fn is_in_a_world(&self) -> bool {
        self.membership.is_some()
    }

    pub(in crate::lock) fn surroundings(&self) -> Option<Surroundings> {
        if refused_off_main("LockOnTargeter3D") {
            return None;
        }
        let (world, _, combatant) = self.membership.clone()?;
        let (node, rules, amount) =
            (self.to_gd().upcast::<Node3D>(), self.rules(), |amount: &Amount| amount.get() as f32);
        let (pose, camera) = (
            node.get_global_transform(),
            self.camera.in_tree().or_else(|| node.get_viewport()?.get_camera_3d()),
        );
        let team = world.targets.borrow().team_of(&combatant, self.team, &self.inherited_team);
        let sensor = Sensor {
            position: to_core(pose.origin),
            home: self.home(),
            max_origin_offset: amount(&self.max_origin_offset),
            aim_range: amount(&self.aim_range),
            range: rules.range,
            cone_deg: amount(&self.sensor_cone_deg),
            allows_points: self.allow_ground_points && !rules.single,
            friendly_clearance: amount(&self.friendly_clearance),
            needs_sight: rules.single && !self.has_datalink,
            weights: Weights {
                angle: amount(&self.angle_weight),
                distance: amount(&self.distance_weight),
                priority: amount(&self.priority_weight),
                stickiness: amount(&self.stickiness),
            },
        };
        let view = to_affine(camera.map_or(pose, |camera| camera.get_camera_transform()));
        Some(Surroundings {
            world,
            node,
            combatant,
            team,
            mask: self.aim_mask as u32,
            sensor,
            rules,
            view,
            audience: Audience { controlling_peer: self.controlling_peer, shares: self.share_marks },
            retargets: self.retarget_on_loss,
        })
    }
}
