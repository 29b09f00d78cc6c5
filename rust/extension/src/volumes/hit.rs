use godot::prelude::*;
use hitcone_core::geometry::Touch;

use super::identity::{BoxIdentity, Details};
// The boxes import this class in turn, for their signals. Only the types are needed either way.
use super::{CombatHitbox3D, CombatHurtbox3D};
use crate::scene::Handle;
use crate::scene::convert::{living, to_godot};

/// One contact: of a hitbox with a hurtbox, a body or a rival hitbox, or of a query with a hurtbox or a body.
///
/// A node that has been freed since reads null.
#[derive(GodotClass)]
#[class(no_init)]
pub struct CombatHit {
    /// The combatant of the hitbox or the shot. Null for a query.
    #[var(no_set)]
    attacker: Handle,
    /// The hurtbox's combatant, or the rival's. Null for a body.
    #[var(no_set)]
    victim: Handle,
    /// The box that struck. Null for a query or a shot.
    #[var(get, no_set)]
    hitbox: PhantomVar<Option<Gd<CombatHitbox3D>>>,
    /// The box that was struck. Null for a body or a clash.
    #[var(get, no_set)]
    hurtbox: PhantomVar<Option<Gd<CombatHurtbox3D>>>,
    /// For a clash: the other hitbox.
    #[var(get, no_set)]
    rival: PhantomVar<Option<Gd<CombatHitbox3D>>>,
    /// The id of the `CombatProjectiles3D` shot that struck, or 0.
    #[var(no_set)]
    projectile_id: i64,
    /// The hitbox's `tag`, or the name of the shot's node.
    #[var(no_set)]
    hitbox_tag: StringName,
    /// The hurtbox's `tag`.
    #[var(no_set)]
    hurtbox_tag: StringName,
    /// The `payload` of the hitbox or the shot, or for a query the hurtbox's.
    #[var(get, no_set, usage_flags = [NIL_IS_VARIANT])]
    payload: Variant,
    /// Where they touched, on the surface that was struck, in world space.
    #[var(no_set)]
    point: Vector3,
    /// The unit normal out of the surface that was struck.
    #[var(no_set)]
    normal: Vector3,
    /// The unit direction of the blow at that point.
    #[var(no_set)]
    direction: Vector3,
    /// Metres a second of the hitbox against what it met, at that point. 0 for a query.
    #[var(no_set)]
    speed: f32,
    /// How far through the step or the cast it came, from 0 to 1.
    #[var(no_set)]
    fraction: f32,
    /// For a query: metres along the cast, or from the centre of an overlap to the point.
    #[var(no_set)]
    distance: f32,
    /// The physics body that was met, if it was one.
    #[var(no_set)]
    collider: Handle,
    /// Free for the victim's handler to set, and the attacker's to read: a parry, say.
    #[var(get, usage_flags = [NIL_IS_VARIANT])]
    result: Variant,
    /// The hitbox, and the hurtbox or the rival. A cast is dear, so it waits until one is read.
    boxes: [Handle<Node3D>; 2],
}

#[godot_api]
impl CombatHit {
    #[func]
    fn get_payload(&self) -> Variant {
        living(&self.payload)
    }

    #[func]
    fn get_result(&self) -> Variant {
        living(&self.result)
    }

    #[func]
    fn get_hitbox(&self) -> Option<Gd<CombatHitbox3D>> {
        self.boxes[0].get()?.try_cast().ok()
    }

    #[func]
    fn get_rival(&self) -> Option<Gd<CombatHitbox3D>> {
        self.boxes[1].get()?.try_cast().ok()
    }

    #[func]
    fn get_hurtbox(&self) -> Option<Gd<CombatHurtbox3D>> {
        self.boxes[1].get()?.try_cast().ok()
    }
}

impl CombatHit {
    pub fn new(hitbox: Option<&BoxIdentity>, hurtbox: Option<&BoxIdentity>, touch: &Touch) -> Self {
        let [striker, struck] = [hitbox, hurtbox].map(|identity| {
            identity.map_or_else(Details::default, |identity| identity.details.borrow().clone())
        });
        Self {
            attacker: striker.combatant,
            victim: struck.combatant,
            hitbox: PhantomVar::default(),
            hurtbox: PhantomVar::default(),
            rival: PhantomVar::default(),
            boxes: [hitbox, hurtbox]
                .map(|identity| identity.map(|identity| identity.node.clone()).unwrap_or_default()),
            hitbox_tag: striker.tag,
            hurtbox_tag: struck.tag,
            payload: if hitbox.is_some() { striker.payload } else { struck.payload },
            point: to_godot(touch.point),
            normal: to_godot(touch.normal),
            direction: to_godot(touch.direction),
            fraction: touch.fraction,
            projectile_id: 0,
            speed: 0.0,
            distance: 0.0,
            collider: Handle::default(),
            result: Variant::nil(),
        }
    }

    pub fn with_collider(self, collider: Handle) -> Self {
        Self { collider, ..self }
    }

    /// For one that was made with a rival in the hurtbox's place.
    pub fn of_a_clash(self) -> Self {
        Self { hurtbox_tag: StringName::default(), ..self }
    }

    pub fn of_projectile(self, id: u64) -> Self {
        Self { projectile_id: id as i64, ..self }
    }

    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    pub fn with_distance(self, distance: f32) -> Self {
        Self { distance, ..self }
    }

    /// Near to far.
    pub fn rank(&self) -> (u32, u32) {
        (self.fraction.to_bits(), self.distance.to_bits())
    }

    pub fn into_gd(self) -> Gd<Self> {
        Gd::from_object(self)
    }
}
