//! From meshes, and the glTF extras that the Blender add-on writes, to shapes and hit windows.

mod extras;
mod fit;
mod limbs;

pub use extras::{ClipExtras, ExtrasError, MAX_EXTRAS_BYTES, MAX_MARKERS, VolumeExtras, slice_markers};
pub use fit::{Fit, FitError, Outline, ShapeKind};
pub use limbs::{Limb, fit_limbs};
