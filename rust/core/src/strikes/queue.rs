//! The touches of one step that have yet to be judged, in the order of time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use crate::cone::ConeSwingId;
use crate::geometry::Impact;
use crate::ids::BoxId;
use crate::sort_key;

/// A cone swing's strike, in the attack of this serial number.
#[derive(Clone, Copy)]
pub(crate) struct ConeStrike {
    pub swing: ConeSwingId,
    pub serial: u64,
    /// The attack's progress as the step began and as it ended.
    pub progress: [f64; 2],
    /// True for a second look of a window, at targets whose i-frames have just ended.
    pub is_second_look: bool,
}

/// At one moment, these come in the order in which they stand here. So two blades that are found crossed have
/// parried each other, and a blow lands on a victim that is flush with a wall.
#[derive(Clone, Copy)]
pub(super) enum Item {
    Opening(BoxId),
    Cone(ConeStrike),
    Clash([(BoxId, Impact); 2]),
    ShotClash {
        flight: usize,
        hitbox: BoxId,
        impact: Impact,
    },
    /// The place of a hitbox and a hurtbox among the step's pairs, and the end of the hitbox's span.
    Blade {
        pair: usize,
        impact: Impact,
        until: f32,
        /// True if they touched from the first moment at which they were looked at.
        had_begun: bool,
    },
    /// The place of a shot among the step's flights.
    Shot {
        flight: usize,
        hurtbox: BoxId,
        impact: Impact,
    },
    Wall {
        hitbox: BoxId,
        wall: u64,
        impact: Impact,
    },
    ShotAtWall {
        flight: usize,
        wall: u64,
        impact: Impact,
        wall_velocity: Vec3,
        gap: f32,
    },
    Expiry(usize),
}

impl Item {
    fn rank(&self) -> u8 {
        match self {
            Self::Opening(_) => 0,
            Self::Cone(_) => 1,
            Self::Clash(_) | Self::ShotClash { .. } => 2,
            Self::Blade { .. } => 3,
            Self::Shot { .. } => 4,
            Self::Wall { .. } => 5,
            Self::ShotAtWall { .. } | Self::Expiry(_) => 6,
        }
    }
}

/// Breaks a tie between two items of one kind and one moment, as when a blade becomes live inside two boxes.
#[derive(Clone, Copy, Default)]
pub(super) struct Tie {
    /// The order of the striker.
    pub first: u64,
    /// Metres from it to what it touches.
    pub gap: f32,
    /// The order of that.
    pub second: u64,
}

/// The fraction, the rank, the tie and the item's place.
type Key = (u32, u8, u64, u32, u64, u32);

#[derive(Default)]
pub(super) struct Queue {
    keys: BinaryHeap<Reverse<Key>>,
    items: Vec<Item>,
}

impl Queue {
    #[inline]
    pub fn push(&mut self, fraction: f32, tie: Tie, item: Item) {
        let place = self.items.len() as u32;
        self.keys.push(Reverse((
            sort_key(fraction),
            item.rank(),
            tie.first,
            sort_key(tie.gap),
            tie.second,
            place,
        )));
        self.items.push(item);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f32, Item)> {
        let Some(Reverse((fraction, .., place))) = self.keys.pop() else {
            self.items.clear();
            return None;
        };
        Some((f32::from_bits(fraction), self.items[place as usize]))
    }

    pub fn shift(&mut self, offset: Vec3) {
        for item in &mut self.items {
            match item {
                Item::Opening(_) | Item::Cone(_) | Item::Expiry(_) => {}
                Item::Clash(sides) => sides.iter_mut().for_each(|(_, impact)| impact.point += offset),
                Item::Blade { impact, .. }
                | Item::Shot { impact, .. }
                | Item::Wall { impact, .. }
                | Item::ShotClash { impact, .. }
                | Item::ShotAtWall { impact, .. } => {
                    impact.point += offset;
                }
            }
        }
    }
}
