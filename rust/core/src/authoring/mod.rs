//! From meshes, and the glTF extras that the Blender add-on writes, to shapes and hit windows.

mod extras;
mod fit;
mod limbs;

pub use extras::{BoxKind, ClipExtras, ExtrasError, MAX_EXTRAS_BYTES, MAX_MARKERS, VolumeExtras};
pub use fit::{Fit, FitError, Outline, ShapeKind};
pub use limbs::{Limb, fit_limbs};
