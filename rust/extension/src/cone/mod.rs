//! Cone targeting: the drop-in classes, the weapon table and the nodes.

mod delivery;
mod gather;
mod info;
pub mod library;
mod manager;
mod parts;
mod rows;
mod scan;
mod scripted;
mod swing;
mod system;
mod targeter;
mod targeting;

pub use swing::ConeSwing;
pub use targeter::ConeTargeter3D;
