//! Between the engine's 32-bit maths types and the core's 64-bit ones.

use glam::{DAffine3, DMat3, DVec3};
use godot::prelude::*;

pub fn to_core(vector: Vector3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

pub fn to_godot(vector: DVec3) -> Vector3 {
    Vector3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

pub fn matrix_to_core(basis: Basis) -> DMat3 {
    DMat3::from_cols(to_core(basis.col_a()), to_core(basis.col_b()), to_core(basis.col_c()))
}

pub fn transform_to_godot(transform: DAffine3) -> Transform3D {
    let DAffine3 { matrix3: basis, translation } = transform;
    let [x, y, z, origin] = [basis.x_axis, basis.y_axis, basis.z_axis, translation].map(to_godot);
    Transform3D::from_cols(x, y, z, origin)
}

/// `local` in world space, without rounding the sum to 32 bits.
pub fn place(transform: Transform3D, local: Vector3) -> DVec3 {
    to_core(transform.origin) + to_core(transform.basis * local)
}
