//! Between the engine's 32-bit maths types and Leash's own.

use glam::{DAffine3, DMat3, DVec3, Mat3, Vec3};
use godot::prelude::*;
use leash_format::save::Vector;
use leash_world::Pose;

pub fn to_core(vector: Vector3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

pub fn to_godot(vector: DVec3) -> Vector3 {
    Vector3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

pub fn matrix_to_core(basis: Basis) -> DMat3 {
    DMat3::from_cols(to_core(basis.col_a()), to_core(basis.col_b()), to_core(basis.col_c()))
}

pub fn to_affine(transform: Transform3D) -> DAffine3 {
    DAffine3::from_mat3_translation(matrix_to_core(transform.basis), to_core(transform.origin))
}

pub fn transform_to_godot(transform: DAffine3) -> Transform3D {
    let DAffine3 { matrix3: basis, translation } = transform;
    let [x, y, z, origin] = [basis.x_axis, basis.y_axis, basis.z_axis, translation].map(to_godot);
    Transform3D::from_cols(x, y, z, origin)
}

pub fn to_single(vector: Vector3) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

pub fn from_single(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.to_array())
}

pub fn to_saved(vector: Vector3) -> Vector {
    Vector(vector.to_array())
}

#[inline(always)]
pub fn to_pose(Transform3D { basis, origin }: Transform3D) -> Pose {
    let [x, y, z] = basis.rows;
    Pose {
        basis: Mat3::from_cols(to_single(x), to_single(y), to_single(z)).transpose(),
        origin: to_single(origin),
    }
}

pub fn from_pose(Pose { basis, origin }: Pose) -> Transform3D {
    let [x, y, z, origin] = [basis.x_axis, basis.y_axis, basis.z_axis, origin].map(from_single);
    Transform3D::from_cols(x, y, z, origin)
}
