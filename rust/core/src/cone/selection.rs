//! From the targets inside a cone to the ones that are marked and struck.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::Cone;
use crate::combatants::CombatantId;

/// Metres: the radius given to every ground item.
pub const ITEM_RADIUS: f64 = 0.3;

/// One part of a combatant, found inside a cone.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting<T> {
    pub combatant: CombatantId,
    /// Metres: from a cone's apex on the level, or from the middle of a blast.
    pub distance: f64,
    /// Breaks ties: the lower wins.
    pub order: u64,
    pub part: T,
}

/// Sorts near to far, and keeps each combatant once, at its nearest part.
pub fn nearest_first<T>(sightings: &mut Vec<Sighting<T>>) {
    sightings.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.order.cmp(&b.order)));
    if sightings.len() > 1 {
        let mut seen = FxHashSet::with_capacity_and_hasher(sightings.len(), Default::default());
        sightings.retain(|sighting| seen.insert(sighting.combatant));
    }
}

/// Of targets sorted near to far, the places of those after the first `direct` that a thrown
/// weapon would bounce to from the nearest.
pub fn bounce_targets(
    feet: impl Iterator<Item = Vec3>,
    direct: usize,
    bounces: usize,
    radius: f64,
) -> impl Iterator<Item = usize> {
    let mut primary = None;
    feet.enumerate()
        .filter(move |&(place, foot)| {
            let gap = primary.get_or_insert(foot).distance(foot);
            place >= direct && f64::from(gap) <= radius
        })
        .map(|(place, _)| place)
        .take(bounces)
}

/// What a technique raises the weapon's values to. It never lowers them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Technique {
    pub reach: f64,
    pub half_angle_deg: f64,
    pub count: usize,
}

impl Technique {
    pub fn widen(&self, cone: Cone) -> Cone {
        Cone {
            reach: cone.reach.max(self.reach),
            half_angle_deg: cone.half_angle_deg.max(self.half_angle_deg),
            ..cone
        }
    }
}

impl Cone {
    /// The cone, aimed from the feet, in which the panel names ground items.
    pub fn for_items(&self, range: f64) -> Cone {
        Cone { reach: range, vertical_deg: 90.0, ..*self }
    }
}
