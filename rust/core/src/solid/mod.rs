//! Collision shapes as plain data, so that one broad query of the engine serves many exact ones.

mod bounds;
mod edge;
mod height_map;
mod mesh;
mod obstacle;
mod primitive;
mod triangle;
mod trimesh;

use std::cell::OnceCell;
use std::ops::ControlFlow;

use glam::DVec3;

pub use bounds::Bounds;
pub use edge::Edge;
use height_map::HeightMap;
use mesh::Mesh;
pub use obstacle::{Obstacle, ObstacleId, Surroundings};
use primitive::Primitive;
use triangle::Triangle;
pub use trimesh::Corners;
use trimesh::Trimesh;

/// Where a point is, seen from the nearest surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proximity {
    /// The way out of the solid, of unit length.
    pub normal: DVec3,
    /// Metres from the surface; negative inside.
    pub distance: f64,
}

/// One collision shape in its own space. Axes and sizes mean what they do in Godot.
#[derive(Debug)]
pub struct Solid(Geometry);

#[derive(Debug)]
enum Geometry {
    /// The facets are built when a rope first needs corners to bend round.
    Primitive(Primitive, OnceCell<Mesh>),
    Hull(Mesh),
    Trimesh {
        mesh: Trimesh,
        two_sided: bool,
    },
    HeightMap(HeightMap),
    HalfSpace {
        normal: DVec3,
        offset: f64,
    },
}

impl Solid {
    pub fn cuboid(half_extents: DVec3) -> Self {
        Self::primitive(Primitive::Cuboid { half_extents })
    }

    pub fn sphere(radius: f64) -> Self {
        Self::capsule(radius, 0.0)
    }

    /// Along Y. The height includes both caps.
    pub fn capsule(radius: f64, height: f64) -> Self {
        let half_axis = (height / 2.0 - radius).max(0.0);
        Self::primitive(Primitive::Capsule { radius, half_axis })
    }

    /// Along Y.
    pub fn cylinder(radius: f64, height: f64) -> Self {
        let half_axis = height / 2.0;
        Self::primitive(Primitive::Cylinder { radius, half_axis })
    }

    /// `None` when the points span no surface.
    pub fn convex_hull(points: &[DVec3]) -> Option<Self> {
        Mesh::hull_of(points).map(|mesh| Self(Geometry::Hull(mesh)))
    }

    /// Three corners a triangle, clockwise from the front. `None` when no triangle has an area.
    pub fn trimesh(corners: &[DVec3], two_sided: bool) -> Option<Self> {
        let corners: Vec<_> = corners.iter().map(|corner| corner.as_vec3().to_array()).collect();
        Self::shared_trimesh(Box::new(corners), two_sided)
    }

    /// As [`Self::trimesh`], without a copy.
    pub fn shared_trimesh(corners: Corners, two_sided: bool) -> Option<Self> {
        Trimesh::new(corners).map(|mesh| Self(Geometry::Trimesh { mesh, two_sided }))
    }

    /// Rows of `width` heights, one unit apart and centred on the origin. NaN makes a hole.
    /// `None` unless they fill at least two rows of two.
    pub fn height_map(width: usize, heights: Vec<f32>) -> Option<Self> {
        HeightMap::new(width, heights).map(|map| Self(Geometry::HeightMap(map)))
    }

    /// Everything with `normal · x < offset`. `None` for a zero normal.
    pub fn world_boundary(normal: DVec3, offset: f64) -> Option<Self> {
        let offset = offset / normal.length();
        let normal = normal.try_normalize()?;
        Some(Self(Geometry::HalfSpace { normal, offset }))
    }

    fn primitive(primitive: Primitive) -> Self {
        Self(Geometry::Primitive(primitive, OnceCell::new()))
    }

    pub fn is_convex(&self) -> bool {
        !matches!(self.0, Geometry::Trimesh { .. } | Geometry::HeightMap(_))
    }

    pub fn is_two_sided(&self) -> bool {
        matches!(self.0, Geometry::Trimesh { two_sided: true, .. })
    }

    fn bounds(&self) -> Bounds {
        match &self.0 {
            Geometry::Primitive(primitive, _) => primitive.bounds(),
            Geometry::Hull(mesh) => mesh.bounds(),
            Geometry::Trimesh { mesh, .. } => mesh.bounds(),
            Geometry::HeightMap(map) => map.bounds(),
            Geometry::HalfSpace { .. } => Bounds::EVERYWHERE,
        }
    }

    fn facets(&self) -> Option<&Mesh> {
        match &self.0 {
            Geometry::Primitive(primitive, mesh) => Some(mesh.get_or_init(|| primitive.facets())),
            Geometry::Hull(mesh) => Some(mesh),
            Geometry::Trimesh { .. } | Geometry::HeightMap(_) | Geometry::HalfSpace { .. } => None,
        }
    }

    /// May be `None` when the point is farther out than `reach`.
    fn proximity(&self, point: DVec3, reach: f64) -> Option<Proximity> {
        match &self.0 {
            Geometry::Primitive(primitive, _) => Some(primitive.proximity(point)),
            Geometry::Hull(mesh) => {
                let plane = mesh.outermost_plane(point)?;
                if plane.distance <= 0.0 || plane.distance > reach {
                    return Some(plane);
                }
                self.nearest_triangle(point, reach, true)
            }
            Geometry::Trimesh { two_sided, .. } => self.nearest_triangle(point, reach, *two_sided),
            Geometry::HeightMap(map) => {
                self.nearest_triangle(point, reach, false).or_else(|| map.depth_under_surface(point))
            }
            Geometry::HalfSpace { normal, offset } => {
                Some(Proximity { normal: *normal, distance: normal.dot(point) - offset })
            }
        }
    }

    fn facet_proximity(&self, point: DVec3, reach: f64) -> Option<Proximity> {
        match self.facets() {
            Some(mesh) => mesh.outermost_plane(point),
            None => self.proximity(point, reach),
        }
    }

    fn nearest_triangle(&self, point: DVec3, reach: f64, two_sided: bool) -> Option<Proximity> {
        let mut nearest = triangle::Nearest::new(point, reach, two_sided);
        self.triangles_in(&Bounds::at(point).grown(reach), |found| nearest.offer(found));
        nearest.finish()
    }

    fn triangles_in(&self, region: &Bounds, visit: impl FnMut(&Triangle)) {
        match (&self.0, self.facets()) {
            (Geometry::HeightMap(map), _) => map.triangles_in(region, visit),
            (Geometry::Trimesh { mesh, .. }, _) => mesh.triangles_in(region, visit),
            (_, Some(mesh)) => mesh.triangles_in(region, visit),
            (_, None) => {}
        }
    }

    fn edges_in(&self, region: &Bounds, mut visit: impl FnMut(&Edge)) {
        match (&self.0, self.facets()) {
            (Geometry::HeightMap(map), _) => map.edges_in(region, visit),
            (Geometry::Trimesh { mesh, .. }, _) => {
                _ = mesh.edges_in(region, |edge| {
                    visit(edge);
                    ControlFlow::Continue(())
                });
            }
            (_, Some(mesh)) => mesh.edges_in(region, visit),
            (_, None) => {}
        }
    }

    /// Terrain is taken to have one, since finding out could cost more than it saves.
    fn has_edge_in(&self, region: &Bounds) -> bool {
        match &self.0 {
            Geometry::HeightMap(map) => map.bounds().overlaps(region),
            Geometry::Trimesh { mesh, .. } => mesh.edges_in(region, |_| ControlFlow::Break(())).is_break(),
            _ => self.facets().is_some_and(|mesh| mesh.has_edge_in(region)),
        }
    }

    /// Only a way in counts, unless `either_way`.
    fn cast(&self, from: DVec3, to: DVec3, either_way: bool) -> Option<f64> {
        let counts = |normal: DVec3| either_way || normal.dot(to - from) < 0.0;
        if let Geometry::HalfSpace { normal, offset } = self.0 {
            let (start, end) = (normal.dot(from) - offset, normal.dot(to) - offset);
            return (start * end < 0.0 && counts(normal)).then(|| start / (start - end));
        }
        if let (Geometry::Primitive(Primitive::Cuboid { half_extents }, _), false) = (&self.0, either_way) {
            return Bounds::centred(DVec3::ZERO, *half_extents).entry(from, to);
        }
        let mut first: Option<f64> = None;
        self.triangles_in(&Bounds::at(from).including(to), |triangle| {
            if let Some(hit) = triangle.cast(from, to).filter(|_| counts(triangle.scaled_normal())) {
                first = Some(first.map_or(hit, |earlier| earlier.min(hit)));
            }
        });
        first
    }
}
