//! A clip, and which of its moments a hitbox strikes in.

use super::{MarkerError, Window, windows_from_markers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Looping {
    Once,
    Repeat,
    PingPong,
}

impl Looping {
    /// The position in a clip of `length` that a time past either end stands for.
    pub fn fold(self, time: f64, length: f64) -> f64 {
        match self {
            _ if (0.0..=length).contains(&time) => time,
            Self::Repeat => time.rem_euclid(length),
            Self::PingPong => length - (time.rem_euclid(2.0 * length) - length).abs(),
            Self::Once => time.max(0.0).min(length),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub name: String,
    /// Seconds.
    pub length: f64,
    pub looping: Looping,
    /// What its markers give, each under its window's name.
    pub windows: Vec<(String, Result<Window, MarkerError>)>,
}

impl Clip {
    /// `markers` are names and seconds, in time order.
    pub fn new<'a>(
        name: &str,
        length: f64,
        looping: Looping,
        markers: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Self {
        let windows =
            windows_from_markers(markers).into_iter().map(|(name, window)| (name.to_owned(), window));
        Self { name: name.to_owned(), length, looping, windows: windows.collect() }
    }

    /// The windows of the markers `hitbox:NAME`, less any whose markers do not pair up.
    pub fn windows_named(&self, name: &str) -> impl Iterator<Item = Window> {
        let named = self.windows.iter().filter(move |(window_name, _)| window_name == name);
        named.filter_map(|(_, window)| window.as_ref().ok().copied())
    }
}
