//! From meshes and marks made in Blender to shapes and hit windows.

mod fit;
mod limbs;
mod marks;

pub use fit::{Fit, FitError, Outline, ShapeKind};
pub use limbs::{Limb, fit_limbs};
pub use marks::{ClipMarks, MAX_MARK_BYTES, MAX_MARKERS, MarkError, Role, VolumeMark};
