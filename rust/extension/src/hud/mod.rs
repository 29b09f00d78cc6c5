//! The controls that show what the systems found.

mod info_panel;
mod key_label;
mod lock_cross;
mod plate;
mod projection;
mod reticles;
mod style;

pub use key_label::watch_devices;
pub use lock_cross::LockCross;
pub use reticles::TargetReticles;
