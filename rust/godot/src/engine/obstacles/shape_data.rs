//! Turns what the physics server knows of a shape into a solid.

use glam::DVec3;
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::ShapeType;
use godot::prelude::*;
use leash_core::solid::Solid;

use crate::engine::convert::to_core;

/// A shape's definition, kept so that a change can be noticed.
pub(super) struct ShapeData {
    kind: ShapeType,
    data: Variant,
}

impl ShapeData {
    pub fn read(shape: Rid) -> Self {
        let server = PhysicsServer3D::singleton();
        Self { kind: server.shape_get_type(shape), data: server.shape_get_data(shape) }
    }

    /// By hash, since a height map's holes are NaN and equal nothing.
    pub fn fingerprint(&self) -> u32 {
        self.data.hash_u32()
    }

    /// How many numbers or points define it.
    pub fn size(&self) -> usize {
        match self.kind {
            ShapeType::CONVEX_POLYGON => self.data.try_to().map(|p: PackedVector3Array| p.len()).ok(),
            ShapeType::CONCAVE_POLYGON => self.field("faces").map(|p: PackedVector3Array| p.len()),
            ShapeType::HEIGHTMAP => self.field("heights").map(|h: PackedFloat32Array| h.len()),
            _ => None,
        }
        .unwrap_or(1)
    }

    /// `None` for an empty shape, and for one with no surface, such as a separation ray.
    pub fn to_solid(&self) -> Option<Solid> {
        match self.kind {
            ShapeType::BOX => Some(Solid::cuboid(to_core(self.data.try_to().ok()?))),
            ShapeType::SPHERE => Some(Solid::sphere(self.data.try_to().ok()?)),
            ShapeType::CAPSULE => Some(Solid::capsule(self.field("radius")?, self.field("height")?)),
            ShapeType::CYLINDER => Some(Solid::cylinder(self.field("radius")?, self.field("height")?)),
            ShapeType::CONVEX_POLYGON => Solid::convex_hull(&points(self.data.try_to().ok()?)),
            ShapeType::CONCAVE_POLYGON => {
                let two_sided = self.field("backface_collision").unwrap_or(false);
                Solid::trimesh(&points(self.field("faces")?), two_sided)
            }
            ShapeType::HEIGHTMAP => {
                let heights: PackedFloat32Array = self.field("heights")?;
                Solid::height_map(self.field::<u32>("width")? as usize, heights.to_vec())
            }
            ShapeType::WORLD_BOUNDARY => {
                let plane: Plane = self.data.try_to().ok()?;
                Solid::world_boundary(to_core(plane.normal), plane.d.into())
            }
            _ => None,
        }
    }

    fn field<T: FromGodot>(&self, key: &str) -> Option<T> {
        self.data.try_to::<VarDictionary>().ok()?.get(key)?.try_to().ok()
    }
}

fn points(packed: PackedVector3Array) -> Vec<DVec3> {
    packed.as_slice().iter().copied().map(to_core).collect()
}
