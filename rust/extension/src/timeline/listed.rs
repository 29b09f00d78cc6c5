//! The windows that boxes and targets list in `clip_windows`. A script may change such a table in place, so it is
//! read at each frame.

use std::cell::RefCell;

use godot::prelude::*;
use hitcone_core::timeline::{Clip, Window};
use hitcone_core::volumes::{ListedWindows, WindowOwner};
use rustc_hash::FxHashMap;

use crate::scene::World;

type Tables = RefCell<FxHashMap<WindowOwner, AnyDictionary>>;

pub fn set_listed_windows(world: &World, owner: WindowOwner, table: Option<AnyDictionary>) {
    let tables = world.store::<Tables>();
    match table {
        Some(table) => tables.borrow_mut().insert(owner, table),
        None => tables.borrow_mut().remove(&owner),
    };
}

/// Gives `work` the function by which the simulation asks for listed windows.
pub fn with_listed_windows(world: &World, work: impl FnOnce(ListedWindows)) {
    let tables = world.store::<Tables>();
    work(&|owner, clip| tables.borrow().get(&owner).map(|table| listed_in(table, clip)).unwrap_or_default());
}

pub(super) fn listed_in(table: &AnyDictionary, clip: &Clip) -> Vec<Window> {
    if table.is_empty() {
        return Vec::new();
    }
    table.get(clip.name.as_str()).and_then(|listed| read_listed(&listed)).unwrap_or_default()
}

pub(super) fn read_listed(listed: &Variant) -> Option<Vec<Window>> {
    let pairs = match listed.get_type() {
        VariantType::VECTOR2 => vec![listed.clone()],
        VariantType::PACKED_VECTOR2_ARRAY => {
            listed.to::<PackedVector2Array>().as_slice().iter().map(Vector2::to_variant).collect()
        }
        _ => listed.try_to::<AnyArray>().ok()?.iter_shared().collect(),
    };
    let window = |pair: Variant| {
        let Vector2 { x: start, y: end } = pair.try_to_relaxed().ok()?;
        (0.0 <= start && start <= end).then(|| Window { start: start.into(), end: end.into() })
    };
    pairs.into_iter().map(window).collect()
}
