//! Which clips a mixer plays, and how far each moved in a frame. Mixers are only ever read.

mod clip;
mod graph;
mod mixers;
mod player;
mod playheads;
mod progress;
mod tree;
mod watch;
mod window;

pub use mixers::Mixers;
pub use playheads::Playheads;
pub use progress::ClipProgress;
pub use window::{WindowFeed, WindowSource};
