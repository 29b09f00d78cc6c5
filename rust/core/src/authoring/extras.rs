//! What the Blender add-on writes under `hitcone` in the `extras` of a glTF node or animation.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use thiserror::Error;

use super::ShapeKind;
use crate::timeline::{
    BoxKind, MarkerError, WindowName, marker_name, marker_spacing, parse_marker, windows_from_markers,
};

/// A float, because Godot hands every JSON number on as one.
const VERSION: f64 = 1.0;
pub const MAX_EXTRAS_BYTES: usize = 1 << 16;
/// In one clip.
pub const MAX_MARKERS: usize = 512;

#[derive(Debug, Error)]
pub enum ExtrasError {
    #[error("its mark is broken: {0}")]
    Broken(#[from] serde_json::Error),
    #[error("its mark has format version {0}, and this Hitcone reads version {VERSION}")]
    Version(f64),
    #[error("its mark is longer than {MAX_EXTRAS_BYTES} bytes, or has more than {MAX_MARKERS} markers")]
    TooLarge,
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, ExtrasError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: f64,
    }
    if json.len() > MAX_EXTRAS_BYTES {
        return Err(ExtrasError::TooLarge);
    }
    match serde_json::from_str::<Versioned>(json)?.version {
        VERSION => Ok(serde_json::from_str(json)?),
        other => Err(ExtrasError::Version(other)),
    }
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct VolumeExtras {
    pub role: BoxKind,
    pub shape: ShapeKind,
    pub tag: String,
    /// Only a hitbox has a use for it.
    #[serde(default)]
    pub window: String,
    /// Only a hurtbox has a use for it.
    #[serde(default)]
    pub hurt_window: String,
}

impl VolumeExtras {
    pub fn parse(json: &str) -> Result<Self, ExtrasError> {
        parse(json)
    }

    /// The hit window that it names; else, of the model's, the one called as it is, or the only one.
    pub fn window_among<'a>(&'a self, windows: &'a BTreeSet<String>) -> Option<&'a str> {
        let named = Some(&self.window).filter(|window| !window.is_empty());
        let only = || windows.first().filter(|_| windows.len() == 1);
        named.or_else(|| windows.get(&self.tag)).or_else(only).map(String::as_str)
    }
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct ClipExtras {
    /// Names, and seconds on the glTF animation's own clock.
    markers: Vec<(String, f64)>,
}

/// The markers of the part of a clip that begins at `start`. A window that only touches the part is left out.
pub fn slice_markers(markers: Vec<(String, f64)>, start: f64, length: f64) -> Vec<(String, f64)> {
    ClipExtras { markers }.place_within(start, length, 0.001).0
}

impl ClipExtras {
    pub fn parse(json: &str) -> Result<Self, ExtrasError> {
        Some(parse::<Self>(json)?)
            .filter(|marks| marks.markers.len() <= MAX_MARKERS)
            .ok_or(ExtrasError::TooLarge)
    }

    /// The names of the windows that it has markers for, whole or not.
    pub fn window_names(&self) -> impl Iterator<Item = WindowName<'_>> {
        self.markers.iter().filter_map(|(marker, _)| Some(parse_marker(marker)?.0))
    }

    /// The markers for a clip that shows `length` seconds from `start` on, and the faults of those left out.
    ///
    /// Blender lets markers share a name or a frame, and Godot lets them share neither. So a repeated
    /// pair is numbered, and markers on one frame are set a hair apart.
    pub fn place(&self, start: f64, length: f64) -> (Vec<(String, f64)>, Vec<MarkerError>) {
        self.place_within(start, length, 0.0)
    }

    /// A window is kept if it reaches at least `margin` seconds into the clip.
    fn place_within(&self, start: f64, length: f64, margin: f64) -> (Vec<(String, f64)>, Vec<MarkerError>) {
        let mut in_order: Vec<_> = self.markers.iter().collect();
        in_order.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut rounds: Vec<Vec<(&str, f64)>> = Vec::new();
        let mut uses = rustc_hash::FxHashMap::<&str, usize>::default();
        for (marker, time) in in_order {
            let round = uses.entry(marker).or_default();
            rounds.resize(rounds.len().max(*round + 1), Vec::new());
            rounds[*round].push((marker, *time));
            *round += 1;
        }
        let (mut windows, mut faults) = (Vec::new(), Vec::new());
        for (name, window) in rounds.into_iter().flat_map(windows_from_markers) {
            match window {
                Ok(window) if window.end < start + margin || window.start > start + length - margin => {
                    faults.push(MarkerError::Outside(marker_name(name, 1)));
                }
                Ok(window) => windows.push((name, window)),
                Err(fault) => faults.push(fault),
            }
        }
        windows.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.start.total_cmp(&b.1.start)));
        let mut placed = Vec::new();
        for of_one_name in windows.chunk_by(|a, b| a.0 == b.0) {
            for (number, (name, window)) in (1..).zip(of_one_name) {
                let opener = marker_name(*name, number);
                let end = format!("{opener}:end");
                placed.extend([(opener, window.start), (end, window.end)]);
            }
        }
        placed.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut earliest = 0.0;
        for (_, time) in &mut placed {
            *time = (*time - start).min(length).max(earliest);
            earliest = *time + marker_spacing(*time);
        }
        (placed, faults)
    }
}
