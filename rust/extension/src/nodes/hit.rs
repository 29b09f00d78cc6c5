//! What a hit says, and the members that `CombatHit` and `CombatHit2D` have in common.

use godot::prelude::*;
use hitcone_core::geometry::Impact;
use hitcone_core::{Outcome, sort_key};

use super::{CombatHit, CombatHit2D};
use crate::boxes::Identity;
use crate::engine::{Handle, Space};

/// A hit in the core's units, before it is made an object of either class.
pub struct HitFacts {
    pub attacker: Handle,
    pub victim: Handle,
    /// The hitbox, and the hurtbox or the rival.
    pub boxes: [Handle; 2],
    pub hitbox_tag: StringName,
    pub hurtbox_tag: StringName,
    pub payload: Variant,
    pub outcome: Outcome,
    pub impact: Impact,
    pub projectile_id: u64,
    pub distance: f32,
    pub collider: Handle,
}

impl HitFacts {
    #[inline]
    pub fn new(striker: Option<&Identity>, struck: Option<&Identity>, impact: &Impact) -> Self {
        let parts = |identity: Option<&Identity>| match identity {
            Some(known) => (known.node.clone(), known.combatant.clone(), known.tag.clone()),
            None => Default::default(),
        };
        let ((hitbox, attacker, hitbox_tag), (hurtbox, victim, hurtbox_tag)) =
            (parts(striker), parts(struck));
        Self {
            attacker,
            victim,
            boxes: [hitbox, hurtbox],
            hitbox_tag,
            hurtbox_tag,
            payload: striker.or(struck).map(|identity| Variant::clone(&identity.payload)).unwrap_or_default(),
            outcome: Outcome::Hit,
            impact: *impact,
            projectile_id: 0,
            distance: 0.0,
            collider: Handle::default(),
        }
    }

    /// For one that was made with a rival in the hurtbox's place.
    pub fn of_a_clash(self) -> Self {
        Self { hurtbox_tag: StringName::default(), ..self }
    }

    /// Near to far.
    pub fn rank(&self) -> (u32, u32) {
        (sort_key(self.impact.fraction), sort_key(self.distance))
    }

    pub fn into_variant(self, space: Space) -> Variant {
        match space {
            Space::Solid => CombatHit::made_of(self).to_variant(),
            Space::Flat => CombatHit2D::made_of(self).to_variant(),
        }
    }
}

/// Each further field comes with the function that makes it of the facts.
macro_rules! hit_class {
    (
        $(#[$($doc:tt)*])* pub struct $class:ident { $($(#[$($attribute:tt)*])* $field:ident: $type:ident = $make:path;)* }
        vector: $vector:ident, hitbox: $hitbox:ident, hurtbox: $hurtbox:ident,
    ) => {
        use godot::prelude::*;
        use hitcone_core::Outcome;
        use $crate::engine::convert::living;
        use $crate::engine::{Handle, Kept, Vector};
        use $crate::nodes::{HitFacts, $hitbox, $hurtbox};

        $(#[$($doc)*])*
        #[derive(GodotClass)]
        #[class(no_init)]
        pub struct $class {
            /// The combatant of the hitbox, the shot or the cone. Null for a query.
            #[var(no_set)]
            attacker: Handle,
            /// The hurtbox's combatant, or the rival's. Null for a body.
            #[var(no_set)]
            victim: Handle,
            /// The box that struck. Null for a query, a shot or a cone.
            #[var(get, no_set)]
            hitbox: PhantomVar<Option<Gd<$hitbox>>>,
            /// The box that was struck. Null for a body, a clash or a cone.
            #[var(get, no_set)]
            hurtbox: PhantomVar<Option<Gd<$hurtbox>>>,
            /// For a clash: the other hitbox, or the one that cut a shot.
            #[var(get, no_set)]
            rival: PhantomVar<Option<Gd<$hitbox>>>,
            /// The id of the shot that struck. 0 for a ray, a blast or any other blow.
            #[var(no_set)]
            projectile_id: i64,
            /// The hitbox's `tag`, or else the name of the node whose shot or swing it is.
            #[var(no_set)]
            hitbox_tag: StringName,
            /// The hurtbox's `tag`.
            #[var(no_set)]
            hurtbox_tag: StringName,
            /// The `payload` of the hitbox or the shot, or for a query the hurtbox's.
            #[var(get, no_set, usage_flags = [NIL_IS_VARIANT])]
            payload: Variant,
            /// One of the `OUTCOME_` constants: what the victim made of the blow.
            #[var(no_set)]
            outcome: i64,
            /// Where they touched, on the surface that was struck, in world space.
            #[var(no_set)]
            point: $vector,
            /// The unit normal out of the surface that was struck.
            #[var(no_set)]
            normal: $vector,
            /// The unit direction of the blow against what it met, at that point. Where neither moved, from the attacker to the victim.
            #[var(no_set)]
            direction: $vector,
            /// The speed of the hitbox against what it met, at that point. 0 for a query.
            #[var(no_set)]
            speed: f32,
            /// The blow's own velocity at that point, in world space, whatever the victim's.
            #[var(no_set)]
            velocity: $vector,
            /// How far through the step or the cast it came, from 0 to 1.
            #[var(no_set)]
            fraction: f32,
            /// How far it lies along a ray or a cast, or from the centre of a blast or an overlap to the nearest point of what it met.
            #[var(no_set)]
            distance: f32,
            /// The physics body that was met, if it was one.
            #[var(no_set)]
            collider: Handle,
            /// Free for the victim's handler to set, and the attacker's to read: the damage that was dealt, say.
            #[var(get, usage_flags = [NIL_IS_VARIANT])]
            result: Kept,
            $($(#[$($attribute)*])* $field: $type,)*
            /// A cast is dear, so it waits until one is read.
            boxes: [Handle; 2],
        }

        #[godot_api]
        impl $class {
            /// The blow struck home.
            #[constant]
            const OUTCOME_HIT: i64 = Outcome::Hit as i64;
            /// The victim's guard took it.
            #[constant]
            const OUTCOME_GUARDED: i64 = Outcome::Guarded as i64;
            /// It met the victim's guard inside the parry window.
            #[constant]
            const OUTCOME_PARRIED: i64 = Outcome::Parried as i64;
            /// The victim's i-frames turned it away. Only its target's `hit_evaded` tells of such a blow.
            #[constant]
            const OUTCOME_EVADED: i64 = Outcome::Evaded as i64;

            #[func]
            fn get_payload(&self) -> Variant {
                living(&self.payload)
            }

            #[func]
            fn get_result(&self) -> Variant {
                living(&self.result)
            }

            #[func]
            fn get_hitbox(&self) -> Option<Gd<$hitbox>> {
                self.boxes[0].get()?.try_cast().ok()
            }

            #[func]
            fn get_rival(&self) -> Option<Gd<$hitbox>> {
                self.boxes[1].get()?.try_cast().ok()
            }

            #[func]
            fn get_hurtbox(&self) -> Option<Gd<$hurtbox>> {
                self.boxes[1].get()?.try_cast().ok()
            }
        }

        impl $class {
            #[inline]
            pub fn made_of(facts: HitFacts) -> Gd<Self> {
                let (impact, space) = (facts.impact, $vector::SPACE);
                Gd::from_object(Self {
                    $($field: $make(&facts),)*
                    attacker: facts.attacker,
                    victim: facts.victim,
                    hitbox: PhantomVar::default(),
                    hurtbox: PhantomVar::default(),
                    rival: PhantomVar::default(),
                    boxes: facts.boxes,
                    hitbox_tag: facts.hitbox_tag,
                    hurtbox_tag: facts.hurtbox_tag,
                    payload: facts.payload,
                    outcome: facts.outcome as i64,
                    point: $vector::from_core(impact.point),
                    normal: $vector::from_direction(impact.normal),
                    direction: $vector::from_direction(impact.direction),
                    fraction: impact.fraction,
                    projectile_id: facts.projectile_id as i64,
                    speed: space.to_units(impact.speed),
                    velocity: $vector::from_core(impact.velocity),
                    distance: space.to_units(facts.distance),
                    collider: facts.collider,
                    result: Kept::default(),
                })
            }
        }
    };
}

pub(super) use hit_class;
