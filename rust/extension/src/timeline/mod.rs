//! Which clips a mixer plays, and how far each moved in a frame. Mixers are only ever read.

mod clip;
mod defence;
mod graph;
mod listed;
mod mixers;
mod player;
mod playheads;
mod rehearsal;
mod route;
mod tracks;
mod tree;
mod watch;
mod window;

pub use clip::library_hint;
pub use defence::{Defence, has_defences, relink_defences, remove_defence, set_defence};
pub use listed::{set_listed_windows, with_listed_windows};
pub use mixers::Mixers;
pub use playheads::{HeldClip, Playheads};
pub use rehearsal::rehearse;
pub use route::{Route, Routes};
pub use watch::{is_halted, mixer_of, prune, watch};
pub use window::{WindowLink, WindowSource};
