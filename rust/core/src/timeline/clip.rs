//! A clip, and which of its moments its markers make windows of.

use super::{BoxKind, MarkerError, Window, WindowName, windows_from_markers};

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
    /// The caller's number for where it was read from.
    pub source: u64,
    /// Seconds.
    pub length: f64,
    pub looping: Looping,
    /// What its markers give, each under its window's kind and name.
    pub windows: Vec<(BoxKind, String, Result<Window, MarkerError>)>,
}

impl Clip {
    /// `markers` are names and seconds, in time order.
    pub fn new<'a>(
        name: &str,
        length: f64,
        looping: Looping,
        markers: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Self {
        let windows = windows_from_markers(markers)
            .into_iter()
            .map(|((kind, name), window)| (kind, name.to_owned(), window));
        Self { name: name.to_owned(), source: 0, length, looping, windows: windows.collect() }
    }

    /// What each pair of markers with this name gives.
    pub fn marked(&self, wanted: WindowName) -> impl Iterator<Item = &Result<Window, MarkerError>> {
        let named = self.windows.iter().filter(move |(kind, name, _)| (*kind, name.as_str()) == wanted);
        named.map(|(.., window)| window)
    }

    /// The windows with this name, less any whose markers do not pair up.
    pub fn windows_named(&self, name: WindowName) -> impl Iterator<Item = Window> {
        self.marked(name).flatten().copied()
    }
}
