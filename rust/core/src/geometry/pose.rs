//! Which poses the geometry can work with.

use glam::{Affine3A, Vec3A};
use thiserror::Error;

#[derive(Clone, Copy, Debug, Error, PartialEq)]
#[error("its transform has a zero scale, or is not finite, or is flat or too large")]
pub struct PoseError;

impl PoseError {
    /// Accepts a pose that can be inverted and that lies where there is still some precision.
    pub fn check(pose: &Affine3A) -> Result<(), Self> {
        Self::check_mirrored(pose).map(drop)
    }

    /// The same, and gives whether the pose is a mirror image.
    #[inline]
    pub(crate) fn check_mirrored(pose: &Affine3A) -> Result<bool, Self> {
        let [x, y, z] = [pose.matrix3.x_axis, pose.matrix3.y_axis, pose.matrix3.z_axis];
        let sizes = Vec3A::new(x.length_squared(), y.length_squared(), z.length_squared());
        let is_in_range = sizes.cmpgt(Vec3A::splat(1e-12))
            & sizes.cmplt(Vec3A::splat(1e12))
            & pose.translation.abs().cmplt(Vec3A::splat(1e9));
        let determinant = pose.matrix3.determinant();
        let has_volume = determinant.powi(2) > sizes.element_product() * 1e-8;
        if is_in_range.all() && has_volume { Ok(determinant < 0.0) } else { Err(Self) }
    }
}
