//! An ImmediateMesh that is built once, and whose buffers are then overwritten in place.

use std::sync::atomic::Ordering;

use godot::classes::mesh::PrimitiveType;
use godot::classes::rendering_server::{ArrayFormat, ArrayType};
use godot::classes::{ImmediateMesh, Material, RenderingServer};
use godot::obj::EngineBitfield;
use godot::prelude::*;
use leash_core::drawn::tube::{ATTRIBUTE_BYTES, NORMAL_BYTES, POSITION_BYTES};
use leash_core::solid::Bounds;

use super::counters::MESH_BUILDS;
use crate::engine::convert::to_godot;

/// Culling bounds are this much larger than the rope, in m, since every change of them costs a
/// move in the renderer's tree.
const BOUNDS_MARGIN: f64 = 0.5;

/// The vertices of a mesh that belong to one rope.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Region {
    pub mesh: Rid,
    pub first: usize,
    pub count: usize,
    /// Vertices in the whole mesh.
    pub total: usize,
}

pub(super) struct Strip {
    pub mesh: Gd<ImmediateMesh>,
    pub rid: Rid,
    vertices: usize,
    material: Option<Gd<Material>>,
    bounds: Bounds,
}

impl Strip {
    pub fn new() -> Self {
        let mesh = ImmediateMesh::new_gd();
        Self { rid: mesh.get_rid(), mesh, vertices: 0, material: None, bounds: Bounds::EMPTY }
    }

    /// Tells whether it had to build, which leaves the buffers blank. Building costs an engine call
    /// for each vertex.
    pub fn fit(&mut self, vertices: usize) -> bool {
        if vertices == self.vertices {
            return false;
        }
        self.vertices = vertices;
        // A script may listen to a lent mesh, and must not run while ropes are drawn.
        self.mesh.set_block_signals(true);
        self.mesh.clear_surfaces();
        if vertices > 0 {
            self.mesh.surface_begin_ex(PrimitiveType::TRIANGLE_STRIP).material(self.material.as_ref()).done();
            self.mesh.surface_set_normal(Vector3::UP);
            self.mesh.surface_set_tangent(Plane::new(Vector3::RIGHT, 1.0));
            self.mesh.surface_set_color(Color::WHITE);
            self.mesh.surface_set_uv(Vector2::ZERO);
            self.mesh.surface_set_uv2(Vector2::ZERO);
            (0..vertices).for_each(|_| self.mesh.surface_add_vertex(Vector3::ZERO));
            self.mesh.surface_end();
            MESH_BUILDS.fetch_add(1, Ordering::Relaxed);
        }
        self.mesh.set_block_signals(false);
        if self.mesh.has_connections("changed") {
            self.mesh.call_deferred("emit_changed", &[]);
        }
        true
    }

    /// For a mesh that scripts can reach, and so may have cleared or added to.
    pub fn distrust(&mut self) {
        if self.mesh.get_surface_count() != i32::from(self.vertices > 0) {
            self.vertices = usize::MAX;
        }
    }

    pub fn set_material(&mut self, material: &Gd<Material>) {
        if self.material.as_ref() != Some(material) {
            if self.mesh.get_surface_count() > 0 {
                self.mesh.surface_set_material(0, material);
            }
            self.material = Some(material.clone());
        }
    }

    /// Omni and spot lights draw their shadows again only for an instance that has changed, and new
    /// vertices do not count. Setting its bounds does, so that is done anyway unless it `is_marked`.
    pub fn enclose(&mut self, server: &mut Gd<RenderingServer>, tube: &Bounds, is_marked: bool) {
        let fits = self.bounds.contains(tube) && tube.grown(3.0 * BOUNDS_MARGIN).contains(&self.bounds);
        if !fits {
            self.bounds = tube.grown(BOUNDS_MARGIN);
        }
        if !fits || !is_marked {
            let size = self.bounds.max - self.bounds.min;
            server.mesh_set_custom_aabb(self.rid, Aabb::new(to_godot(self.bounds.min), to_godot(size)));
        }
    }
}

/// Whether this engine lays its buffers out as the core writes them. Godot 4.2 and later do.
pub(super) fn layout_is_known(server: &Gd<RenderingServer>) -> bool {
    let format = ArrayFormat::VERTEX
        | ArrayFormat::NORMAL
        | ArrayFormat::TANGENT
        | ArrayFormat::COLOR
        | ArrayFormat::TEX_UV
        | ArrayFormat::TEX_UV2;
    let format = ArrayFormat::from_ord(format.ord() | ArrayFormat::FLAG_FORMAT_CURRENT_VERSION.ord());
    let vertices = 3;
    let found = [
        server.mesh_surface_get_format_vertex_stride(format, vertices),
        server.mesh_surface_get_format_offset(format, vertices, ArrayType::NORMAL.ord()) / vertices as u32,
        server.mesh_surface_get_format_normal_tangent_stride(format, vertices),
        server.mesh_surface_get_format_attribute_stride(format, vertices),
    ];
    found.map(|bytes| bytes as usize) == [POSITION_BYTES, POSITION_BYTES, NORMAL_BYTES, ATTRIBUTE_BYTES]
}
