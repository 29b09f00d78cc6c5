//! Lock-on: the targeter, its marks and its traffic.

mod link;
mod mark;
mod state;
mod surroundings;
mod system;
mod targeter;

pub use mark::LockMark;
pub use targeter::LockOnTargeter3D;
