//! With Visible Collision Shapes on, draws each rope's load path, its bends and its tension.

use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::base_material_3d::{BillboardMode, Flags, ShadingMode};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::label_3d::DrawFlags;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{ImmediateMesh, Label3D, MeshInstance3D, StandardMaterial3D};
use godot::global::{HorizontalAlignment, VerticalAlignment};
use godot::prelude::*;
use leash_core::polyline::point_along;
use leash_core::rope::RopeState;
use leash_world::RopeId;

use crate::engine::convert::to_godot;
use crate::engine::node_ref::alive;
use crate::engine::tree;
use crate::runtime;

/// The name of a leash's internal child, and of that one's label.
const VIEW: &str = "DebugView";
const LABEL: &str = "Tension";

const SLACK: Color = Color::from_rgb(0.3, 0.75, 1.0);
const TAUT: Color = Color::from_rgb(0.3, 1.0, 0.3);
const SNAPPING: Color = Color::from_rgb(1.0, 0.15, 0.1);
const BEND: Color = Color::MAGENTA;
/// m. Half the width of the cross on each corner.
const CROSS: f32 = 0.1;
/// With a fixed size, this makes the label about a thirtieth of the view's height.
const LABEL_PIXEL_SIZE: f32 = 0.002;

static WAS_ON: AtomicBool = AtomicBool::new(false);

/// Call once a frame. It adds nodes, which can run scripts.
pub fn draw() {
    let on = !tree::in_editor() && tree::scene_tree().is_some_and(|tree| tree.is_debugging_collisions_hint());
    if WAS_ON.swap(on, Ordering::Relaxed) || on {
        let ropes: Vec<_> =
            runtime::read(|runtime| runtime.world.ropes_in_tree().map(|(id, _)| id).collect());
        ropes.into_iter().for_each(|rope| draw_rope(rope, on));
    }
}

fn draw_rope(id: RopeId, on: bool) {
    let read = runtime::view(id, |rope| {
        let path = if on && !rope.is_disposed() { rope.points() } else { Vec::new() };
        Some((alive::<Node3D>(rope.node)?, path, rope.state, rope.path.bends().to_vec()))
    });
    let Some((leash, path, rope, bends)) = read.flatten() else { return };
    let view = leash.try_get_node_as::<MeshInstance3D>(VIEW);
    if path.is_empty() {
        return view.into_iter().for_each(|mut view| view.queue_free());
    }
    let view = view.unwrap_or_else(|| add_view(leash));
    if !view.is_instance_valid() {
        return;
    }
    let color = color_of(&rope);
    if let Some(mut mesh) = view.get_mesh().and_then(|mesh| mesh.try_cast::<ImmediateMesh>().ok()) {
        mesh.clear_surfaces();
        mesh.surface_begin(PrimitiveType::LINES);
        mesh.surface_set_color(color);
        path.windows(2).flatten().for_each(|corner| mesh.surface_add_vertex(to_godot(*corner)));
        path.iter().for_each(|corner| add_cross(&mut mesh, to_godot(*corner), CROSS));
        mesh.surface_set_color(BEND);
        bends.iter().for_each(|bend| add_cross(&mut mesh, to_godot(bend.position), 2.0 * CROSS));
        mesh.surface_end();
    }
    if let Some(mut label) = view.try_get_node_as::<Label3D>(LABEL) {
        label.set_text(&format!("{:.0} N", rope.tension));
        label.set_modulate(color);
        label.set_position(to_godot(point_along(&path, 0.5)));
    }
}

/// Blue while slack, then from green to red as the tension nears the breaking point.
fn color_of(rope: &RopeState) -> Color {
    let load = (rope.tension.abs() / rope.settings.strength()).min(1.0);
    if rope.taut { TAUT.lerp(SNAPPING, load) } else { SLACK }
}

fn add_cross(mesh: &mut Gd<ImmediateMesh>, centre: Vector3, size: f32) {
    for axis in [Vector3::RIGHT, Vector3::UP, Vector3::BACK] {
        mesh.surface_add_vertex(centre - axis * size);
        mesh.surface_add_vertex(centre + axis * size);
    }
}

fn add_view(mut leash: Gd<Node3D>) -> Gd<MeshInstance3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    // The path runs inside the drawn rope.
    material.set_flag(Flags::DISABLE_DEPTH_TEST, true);

    let mut label = Label3D::new_alloc();
    label.set_name(LABEL);
    label.set_billboard_mode(BillboardMode::ENABLED);
    label.set_draw_flag(DrawFlags::FIXED_SIZE, true);
    label.set_draw_flag(DrawFlags::DISABLE_DEPTH_TEST, true);
    label.set_vertical_alignment(VerticalAlignment::BOTTOM);
    label.set_horizontal_alignment(HorizontalAlignment::LEFT);
    label.set_pixel_size(LABEL_PIXEL_SIZE);

    let mut view = MeshInstance3D::new_alloc();
    view.set_name(VIEW);
    view.set_mesh(&ImmediateMesh::new_gd());
    view.set_material_override(&material);
    view.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    view.set_as_top_level(true);
    view.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    view.add_child(&label);
    leash.add_child_ex(&view).internal(InternalMode::BACK).done();
    view
}
