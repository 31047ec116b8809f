//! The grapple's plain debug line.

use godot::classes::base_material_3d::ShadingMode;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{ImmediateMesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

/// Adds a hidden child that draws a line from the origin to (1, 0, 0).
pub fn add_to(parent: &mut Gd<Node3D>) -> Gd<MeshInstance3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_albedo(Color::MAGENTA);
    let mut mesh = ImmediateMesh::new_gd();
    mesh.surface_begin_ex(PrimitiveType::LINES).material(&material).done();
    mesh.surface_add_vertex(Vector3::ZERO);
    mesh.surface_add_vertex(Vector3::RIGHT);
    mesh.surface_end();
    let mut line = MeshInstance3D::new_alloc();
    line.set_name("DevLine");
    line.set_mesh(&mesh);
    line.set_as_top_level(true);
    line.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    parent.add_child_ex(&line).internal(InternalMode::BACK).done();
    line
}

/// Stretches the line between two points, or hides it.
pub fn show(line: &mut Gd<MeshInstance3D>, ends: Option<(Vector3, Vector3)>) {
    let placed = ends.and_then(|(from, to)| Some((from, to - from, (to - from).try_normalized()?)));
    if let Some((from, span, along)) = placed {
        let (first, second) = crate::engine::convert::to_core(along).normalize().any_orthonormal_pair();
        let [first, second] = [first, second].map(crate::engine::convert::to_godot);
        line.set_transform(Transform3D::new(Basis::from_cols(span, first, second), from));
    }
    line.set_visible(placed.is_some());
}
