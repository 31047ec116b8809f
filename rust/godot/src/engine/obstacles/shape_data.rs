//! A shape's definition, read from its resource or from the physics server.

use std::rc::Rc;

use glam::DVec3;
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D, Engine,
    HeightMapShape3D, PhysicsServer3D, SeparationRayShape3D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::meta::PackedElement;
use godot::prelude::*;
use leash_core::solid::Solid;

use crate::engine::convert::to_core;

const POINTS: VariantType = VariantType::PACKED_VECTOR3_ARRAY;

/// Cheap to clone and to compare, so that a change can be noticed.
#[derive(Clone, PartialEq)]
pub(super) enum ShapeData {
    Box {
        half_extents: Vector3,
    },
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    Hull(Shared<Vector3>),
    Trimesh {
        faces: Shared<Vector3>,
        two_sided: bool,
    },
    HeightMap {
        width: usize,
        heights: Shared<f32>,
    },
    Boundary(Plane),
    /// It has no surface.
    Ray,
}

/// One of the engine's arrays. It is never written to, and the engine copies it before it writes.
#[derive(Clone)]
pub(super) struct Shared<T: PackedElement>(PackedArray<T>);

impl<T: PackedElement> Shared<T> {
    /// `T` is `f32` or `Vector3`.
    #[allow(unsafe_code)]
    fn floats(&self) -> &[f32] {
        const { assert!(size_of::<real>() == size_of::<f32>()) };
        let items = self.0.as_slice();
        // SAFETY: both types are nothing but `f32`s, laid out as in C.
        unsafe { std::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items) / size_of::<f32>()) }
    }
}

impl<T: PackedElement> PartialEq for Shared<T> {
    /// By bits, since a height map's holes are NaN and equal nothing.
    fn eq(&self, other: &Self) -> bool {
        let (these, those) = (self.floats(), other.floats());
        std::ptr::eq(these, those)
            || bytemuck::cast_slice::<_, u32>(these) == bytemuck::cast_slice::<_, u32>(those)
    }
}

/// Lets a solid and its thread read a trimesh where it is.
struct Faces(Shared<Vector3>);

// SAFETY: the array is only read, and the engine counts its references atomically.
#[allow(unsafe_code)]
unsafe impl Send for Faces {}
#[allow(unsafe_code)]
unsafe impl Sync for Faces {}

impl AsRef<[[f32; 3]]> for Faces {
    fn as_ref(&self) -> &[[f32; 3]] {
        self.0.floats().as_chunks().0
    }
}

impl ShapeData {
    /// None for a class that is not known.
    pub fn of_resource(shape: Gd<Shape3D>) -> Option<Self> {
        Some(match_class! { shape,
            shape @ BoxShape3D => Self::Box { half_extents: shape.get_size() / 2.0 },
            shape @ ConcavePolygonShape3D => {
                Self::Trimesh { faces: Shared(shape.get_faces()), two_sided: shape.is_backface_collision_enabled() }
            },
            shape @ ConvexPolygonShape3D => Self::Hull(Shared(shape.get_points())),
            shape @ CylinderShape3D => Self::Cylinder { radius: shape.get_radius(), height: shape.get_height() },
            shape @ CapsuleShape3D => Self::Capsule { radius: shape.get_radius(), height: shape.get_height() },
            shape @ SphereShape3D => Self::Capsule { radius: shape.get_radius(), height: 0.0 },
            shape @ HeightMapShape3D => {
                Self::HeightMap { width: shape.get_map_width() as usize, heights: Shared(shape.get_map_data()) }
            },
            shape @ WorldBoundaryShape3D => Self::Boundary(shape.get_plane()),
            _ @ SeparationRayShape3D => Self::Ray,
            _ => return None,
        })
    }

    /// None for a kind or a form that is not known. The forms are those of Godot Physics and Jolt,
    /// and godot-rapier's: a radius and a height as a Vector2, and a trimesh as its bare faces.
    pub fn of_server(shape: Rid) -> Option<Self> {
        let server = PhysicsServer3D::singleton();
        let data = server.shape_get_data(shape);
        let radius_and_height = || {
            let pair = data.try_to::<Vector2>().ok().map(|pair| (pair.x, pair.y));
            pair.or_else(|| field(&data, "radius").zip(field(&data, "height")))
        };
        Some(match server.shape_get_type(shape) {
            ShapeType::BOX => Self::Box { half_extents: data.try_to().ok()? },
            ShapeType::SPHERE => Self::Capsule { radius: data.try_to().ok()?, height: 0.0 },
            // godot-rapier gives a capsule's height first. It is always the greater.
            ShapeType::CAPSULE => {
                radius_and_height().map(|(a, b)| Self::Capsule { radius: a.min(b), height: a.max(b) })?
            }
            ShapeType::CYLINDER => {
                radius_and_height().map(|(radius, height)| Self::Cylinder { radius, height })?
            }
            ShapeType::CONVEX_POLYGON => Self::Hull(packed(&data, POINTS)?),
            ShapeType::CONCAVE_POLYGON => Self::Trimesh {
                faces: packed(&field(&data, "faces").unwrap_or_else(|| data.clone()), POINTS)?,
                // Bare faces do not say which side is the front, and godot-rapier turns them over.
                two_sided: field(&data, "backface_collision").unwrap_or(data.get_type() == POINTS),
            },
            ShapeType::HEIGHTMAP => Self::HeightMap {
                width: field::<u32>(&data, "width")? as usize,
                heights: packed(&field(&data, "heights")?, VariantType::PACKED_FLOAT32_ARRAY)?,
            },
            ShapeType::WORLD_BOUNDARY => Self::Boundary(data.try_to().ok()?),
            ShapeType::SEPARATION_RAY => Self::Ray,
            _ => return None,
        })
    }

    /// How many numbers or points define it.
    pub fn size(&self) -> usize {
        match self {
            Self::Hull(points) | Self::Trimesh { faces: points, .. } => points.0.len(),
            Self::HeightMap { heights, .. } => heights.0.len(),
            _ => 1,
        }
    }

    /// None for an empty shape, and for one with no surface.
    pub fn to_solid(&self, is_jolt: bool) -> Option<Rc<Solid>> {
        let solid = match self {
            Self::Box { half_extents } => Some(Solid::cuboid(to_core(*half_extents))),
            &Self::Capsule { radius, height } => Some(Solid::capsule(radius.into(), height.into())),
            &Self::Cylinder { radius, height } => Some(Solid::cylinder(radius.into(), height.into())),
            Self::Hull(points) => {
                Solid::convex_hull(&points.0.as_slice().iter().copied().map(to_core).collect::<Vec<DVec3>>())
            }
            Self::Trimesh { faces, two_sided } => {
                Solid::shared_trimesh(Box::new(Faces(faces.clone())), *two_sided)
            }
            Self::HeightMap { width, heights } => Solid::height_map(*width, heights.floats().to_vec()),
            Self::Boundary(plane) => {
                let distance = if is_jolt && flips_boundaries() { -plane.d } else { plane.d };
                Solid::world_boundary(to_core(plane.normal), distance.into())
            }
            Self::Ray => None,
        };
        solid.map(Rc::new)
    }
}

/// Before Godot 4.7, Jolt puts a world boundary on the other side of the origin. Ropes meet it where bodies do.
fn flips_boundaries() -> bool {
    Engine::singleton().get_version_info().get_or_nil("hex").try_to::<i64>().is_ok_and(|hex| hex < 0x04_07_00)
}

/// gdext turns a value of any other type into an empty array.
fn packed<T: PackedElement>(data: &Variant, kind: VariantType) -> Option<Shared<T>> {
    (data.get_type() == kind).then(|| Shared(data.to()))
}

fn field<T: FromGodot>(data: &Variant, key: &str) -> Option<T> {
    data.try_to::<VarDictionary>().ok()?.get(key)?.try_to().ok()
}
