//! Between the engine's values and the core's.

use godot::prelude::*;
use hitcone_core::glam::Vec3;

#[inline]
pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

#[inline]
pub fn to_godot(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

/// The number by which the core knows an object.
#[inline]
pub fn key<T: GodotClass>(object: &Gd<T>) -> u64 {
    object.instance_id_unchecked().to_i64() as u64
}

/// An int or a float.
#[inline]
pub fn number(value: &Variant) -> Option<f64> {
    match value.get_type() {
        VariantType::FLOAT => value.try_to().ok(),
        VariantType::INT => value.try_to::<i64>().ok().map(|whole| whole as f64),
        _ => None,
    }
}

/// A living object of that class.
#[inline]
pub fn object<T: GodotClass>(value: &Variant) -> Option<Gd<T>> {
    (value.get_type() == VariantType::OBJECT).then(|| value.try_to().ok())?
}

/// A count that the user may have made negative.
pub fn count(value: i64) -> usize {
    value.max(0) as usize
}
