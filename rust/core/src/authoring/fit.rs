//! The shape that a marked mesh stands for.

use glam::{Affine3A, Quat, Vec3};
use serde::Deserialize;
use thiserror::Error;

use crate::geometry::{Shape, ShapeError, corners_of};

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum ShapeKind {
    Box,
    Sphere,
    Capsule,
    Hull,
}

/// A shape's sizes, as an engine takes them. A capsule stands along Y, and its height is from tip to tip.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    Box(Vec3),
    Sphere(f32),
    Capsule { radius: f32, height: f32 },
    Hull(Vec<Vec3>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    pub outline: Outline,
    /// In the space of the points. It is rigid.
    pub pose: Affine3A,
}

#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum FitError {
    #[error("its mesh is flat, so it has no volume")]
    Flat,
    #[error(transparent)]
    Shape(#[from] ShapeError),
}

impl Fit {
    /// All but the hull are sized by the points' bounding box. A capsule lies along its longest side.
    pub fn around(kind: ShapeKind, points: &[Vec3]) -> Result<Self, FitError> {
        if !points.iter().all(|point| point.is_finite()) {
            return Err(ShapeError::BadSize.into());
        } else if !Shape::has_volume(points) {
            return Err(FitError::Flat);
        }
        let (low, high) = corners_of(points);
        let (size, center) = (high - low, low.midpoint(high));
        Shape::cuboid(size)?;
        let mut turn = Quat::IDENTITY;
        let outline = match kind {
            ShapeKind::Box => Outline::Box(size),
            ShapeKind::Sphere => Outline::Sphere(size.max_element() / 2.0),
            ShapeKind::Capsule => {
                let axis = Vec3::AXES[size.max_position()];
                turn = Quat::from_rotation_arc(Vec3::Y, axis);
                Outline::Capsule { radius: (size - size * axis).max_element() / 2.0, height: size.dot(axis) }
            }
            ShapeKind::Hull => {
                let centered: Vec<_> = points.iter().map(|point| point - center).collect();
                let (mut corners, _) =
                    parry3d::transformation::try_convex_hull(&centered).map_err(|_| FitError::Flat)?;
                corners.sort_by_key(|corner| corner.to_array().map(f32::to_bits));
                Shape::hull(&corners)?;
                Outline::Hull(corners)
            }
        };
        Ok(Self { outline, pose: Affine3A::from_rotation_translation(turn, center) })
    }
}
