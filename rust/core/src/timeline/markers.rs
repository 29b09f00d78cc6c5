//! Windows, and the markers that name them: `hitbox:NAME[:NUMBER][:end]`, or the same with `hurtbox:`.

use std::collections::BTreeMap;

use serde::Deserialize;
use thiserror::Error;

const END: &str = ":end";

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd)]
#[serde(rename_all = "lowercase")]
pub enum BoxKind {
    #[default]
    Hitbox,
    Hurtbox,
}

impl BoxKind {
    pub fn marker_prefix(self) -> &'static str {
        match self {
            Self::Hitbox => "hitbox:",
            Self::Hurtbox => "hurtbox:",
        }
    }
}

/// The kind of box that a window is for, and the `NAME` in its markers.
pub type WindowName<'a> = (BoxKind, &'a str);

/// Seconds of a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub start: f64,
    pub end: f64,
}

#[derive(Clone, Debug, Error, PartialEq)]
pub enum MarkerError {
    #[error("marker `{0}` has no `{0}:end`")]
    NoEnd(String),
    #[error("marker `{0}:end` has no `{0}`")]
    NoStart(String),
    #[error("marker `{0}:end` comes before `{0}`")]
    Reversed(String),
    #[error("the window of marker `{0}` lies outside the clip")]
    Outside(String),
}

/// Seconds between two markers that are meant for one moment. Godot takes any closer for the same marker.
pub(crate) fn marker_spacing(time: f64) -> f64 {
    (time * 2e-5).max(1e-4)
}

/// The name of the marker that opens a window; `number` counts from 1.
pub(crate) fn marker_name((kind, name): WindowName, number: usize) -> String {
    let prefix = kind.marker_prefix();
    // After a name with a colon in it, the number says where the name ends.
    if number == 1 && !name.contains(':') {
        format!("{prefix}{name}")
    } else {
        format!("{prefix}{name}:{number}")
    }
}

/// The window that a marker belongs to, the name of its opening marker, and whether it is the end.
pub(crate) fn parse_marker(marker: &str) -> Option<(WindowName<'_>, &str, bool)> {
    let kind = [BoxKind::Hitbox, BoxKind::Hurtbox]
        .into_iter()
        .find(|kind| marker.starts_with(kind.marker_prefix()))?;
    let prefix = kind.marker_prefix();
    let opener = marker.strip_suffix(END).filter(|opener| opener.starts_with(prefix)).unwrap_or(marker);
    let name = opener.strip_prefix(prefix)?;
    let unnumbered = name.rsplit_once(':').filter(|(_, number)| number.parse::<u32>().is_ok());
    Some(((kind, unnumbered.map_or(name, |(window, _)| window)), opener, opener != marker))
}

/// Pairs a clip's markers, which are in time order. Each result names its window.
pub fn windows_from_markers<'a>(
    markers: impl IntoIterator<Item = (&'a str, f64)>,
) -> Vec<(WindowName<'a>, Result<Window, MarkerError>)> {
    let mut pairs = BTreeMap::<_, [Option<f64>; 2]>::new();
    let (mut last, mut moment) = (f64::NEG_INFINITY, 0.0);
    for (marker, time) in markers {
        if let Some((window, opener, is_end)) = parse_marker(marker) {
            if (time - std::mem::replace(&mut last, time)).abs() > 1.5 * marker_spacing(time) {
                moment = time;
            }
            pairs.entry((window, opener)).or_default()[usize::from(is_end)] = Some(moment);
        }
    }
    let check = |opener: &str, times: [Option<f64>; 2]| match times {
        [Some(start), Some(end)] if start <= end => Ok(Window { start, end }),
        [Some(_), Some(_)] => Err(MarkerError::Reversed(opener.to_owned())),
        [Some(_), None] => Err(MarkerError::NoEnd(opener.to_owned())),
        [None, _] => Err(MarkerError::NoStart(opener.to_owned())),
    };
    pairs.into_iter().map(|((window, opener), times)| (window, check(opener, times))).collect()
}
