//! The inertia that Godot Physics will give a body on its first step, and does not report before.

use glam::{DMat3, DVec3};
use godot::classes::rigid_body_3d::CenterOfMassMode;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConvexPolygonShape3D, CylinderShape3D, RigidBody3D, Shape3D, SphereShape3D,
};
use godot::prelude::*;

use crate::engine::convert::{matrix_to_core, to_core};

/// One shape: m³, its origin in the body, and its inertia about that for each kg, in m².
struct ShapeMass {
    volume: f64,
    origin: DVec3,
    gyration: DMat3,
}

/// The volume and the principal gyration. The engine takes all but a sphere's from its bounding box.
fn measure(shape: Gd<Shape3D>) -> Option<(f64, DVec3)> {
    use std::f64::consts::PI;
    let boxed = |size: DVec3| (size.length_squared() - size * size) / 12.0;
    let upright = |radius: f64, height: f64| boxed(DVec3::new(2.0 * radius, height, 2.0 * radius));
    match_class! { shape,
        shape @ BoxShape3D => Some((to_core(shape.get_size()).element_product(), boxed(to_core(shape.get_size())))),
        shape @ SphereShape3D => {
            let radius = f64::from(shape.get_radius());
            Some((4.0 / 3.0 * PI * radius.powi(3), DVec3::splat(0.4 * radius * radius)))
        },
        shape @ CapsuleShape3D => {
            let (radius, height) = (f64::from(shape.get_radius()), f64::from(shape.get_height()));
            Some((PI * radius * radius * (height - 2.0 / 3.0 * radius), upright(radius, height)))
        },
        shape @ CylinderShape3D => {
            let (radius, height) = (f64::from(shape.get_radius()), f64::from(shape.get_height()));
            Some((PI * radius * radius * height, upright(radius, height)))
        },
        shape @ ConvexPolygonShape3D => {
            let points = shape.get_points();
            let points = || points.as_slice().iter().copied().map(to_core);
            let size = points().reduce(DVec3::max)? - points().reduce(DVec3::min)?;
            Some((size.element_product(), boxed(size)))
        },
        _ => None,
    }
}

fn parts(rigid: &mut Gd<RigidBody3D>) -> Vec<ShapeMass> {
    let mut parts = Vec::new();
    for owner in rigid.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        let transform = rigid.shape_owner_get_transform(owner);
        let turn = matrix_to_core(transform.basis);
        let count =
            if rigid.is_shape_owner_disabled(owner) { 0 } else { rigid.shape_owner_get_shape_count(owner) };
        for (volume, gyration) in
            (0..count).filter_map(|index| measure(rigid.shape_owner_get_shape(owner, index)?))
        {
            let gyration = turn * DMat3::from_diagonal(gyration) * turn.transpose();
            parts.push(ShapeMass { volume, origin: to_core(transform.origin), gyration });
        }
    }
    parts
}

/// In world space: the centre of mass from the body's origin, and the inverse inertia about it.
/// None for a body with no solid shape.
pub(super) fn foresee(rigid: &Gd<RigidBody3D>) -> Option<(DVec3, DMat3)> {
    let parts = parts(&mut rigid.clone());
    let volume: f64 = parts.iter().map(|part| part.volume).sum();
    let centre = match rigid.get_center_of_mass_mode() {
        CenterOfMassMode::CUSTOM => to_core(rigid.get_center_of_mass()),
        _ => parts.iter().map(|part| part.origin * part.volume / volume).sum(),
    };
    let about_centre = parts.iter().map(|part| {
        let arm = part.origin - centre;
        let parallel_axis =
            DMat3::IDENTITY * arm.length_squared() - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        (part.gyration + parallel_axis) * (f64::from(rigid.get_mass()) * part.volume / volume)
    });
    let custom = to_core(rigid.get_inertia());
    let inertia = if custom.min_element() > 0.0 { DMat3::from_diagonal(custom) } else { about_centre.sum() };
    let turn = matrix_to_core(rigid.get_global_basis());
    inertia.determinant().is_normal().then(|| (turn * centre, turn * inertia.inverse() * turn.transpose()))
}
