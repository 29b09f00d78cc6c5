//! The controls that show what the systems found.

mod info_panel;
mod plate;
mod reticles;
mod style;
