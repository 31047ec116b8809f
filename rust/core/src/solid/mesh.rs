use std::cell::OnceCell;

use glam::DVec3;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::transformation::try_convex_hull;

use super::triangle::weld;
use super::{Bounds, Edge, Proximity, Triangle};

/// The triangles of a convex shape, with their edges and planes worked out on first use.
#[derive(Debug)]
pub(super) struct Mesh {
    triangles: Indexed<Triangle>,
    bounds: Bounds,
    edges: OnceCell<Indexed<Edge>>,
    planes: OnceCell<Vec<(DVec3, f64)>>,
}

impl Mesh {
    pub fn new(triangles: impl Iterator<Item = Triangle>) -> Self {
        let triangles: Vec<_> = triangles.filter(Triangle::has_area).collect();
        Self {
            bounds: Bounds::of(triangles.iter().flat_map(|triangle| triangle.0)),
            triangles: Indexed::new(triangles, Triangle::bounds),
            edges: OnceCell::new(),
            planes: OnceCell::new(),
        }
    }

    pub fn hull_of(points: &[DVec3]) -> Option<Self> {
        if !points.iter().all(|point| point.is_finite()) {
            return None;
        }
        let points: Vec<_> = points.iter().copied().map(to_parry).collect();
        let (corners, faces) = try_convex_hull(&points).ok()?;
        let corner = |index: u32| DVec3::from_array(corners[index as usize].to_array().map(f64::from));
        let mesh = Self::new(faces.iter().map(|face| Triangle(face.map(corner))));
        (!mesh.is_empty()).then_some(mesh)
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.items.is_empty()
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn triangles_in(&self, region: &Bounds, visit: impl FnMut(&Triangle)) {
        self.triangles.within(region, visit);
    }

    pub fn edges_in(&self, region: &Bounds, visit: impl FnMut(&Edge)) {
        self.edges().within(region, visit);
    }

    pub fn has_edge_in(&self, region: &Bounds) -> bool {
        self.edges().tree.intersect_aabb(&to_aabb(region)).next().is_some()
    }

    fn edges(&self) -> &Indexed<Edge> {
        self.edges.get_or_init(|| Indexed::new(self.find_edges(), Edge::bounds))
    }

    /// The face whose plane the point is farthest in front of.
    pub fn outermost_plane(&self, point: DVec3) -> Option<Proximity> {
        self.planes
            .get_or_init(|| self.find_planes())
            .iter()
            .map(|&(normal, offset)| Proximity { normal, distance: normal.dot(point) - offset })
            .max_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn find_planes(&self) -> Vec<(DVec3, f64)> {
        let mut planes: Vec<(DVec3, f64)> = Vec::new();
        for triangle in &self.triangles.items {
            let normal = triangle.scaled_normal().normalize();
            if !planes.last().is_some_and(|(last, _)| last.abs_diff_eq(normal, 1e-9)) {
                planes.push((normal, normal.dot(triangle.0[0])));
            }
        }
        planes
    }

    fn find_edges(&self) -> Vec<Edge> {
        let mut sides = Vec::with_capacity(3 * self.triangles.items.len());
        for &Triangle([a, b, c]) in &self.triangles.items {
            for [start, end, tip] in [[a, b, c], [b, c, a], [c, a, b]] {
                let (from, to) = (weld(start), weld(end));
                sides.push(((from.min(to), from.max(to)), [start, end, tip]));
            }
        }
        sides.sort_by_key(|(key, _)| *key);
        let mut edges = Vec::new();
        for shared in sides.chunk_by(|a, b| a.0 == b.0) {
            let [start, end, _] = shared[0].1;
            let tips: Vec<_> = shared.iter().map(|(_, corners)| corners[2]).collect();
            edges.extend(Edge::between(start, end, &tips));
        }
        edges
    }
}

/// Items that can be looked up by region.
#[derive(Debug)]
struct Indexed<T> {
    items: Vec<T>,
    tree: Bvh,
}

impl<T> Indexed<T> {
    fn new(items: Vec<T>, bounds: impl Fn(&T) -> Bounds) -> Self {
        let leaves: Vec<_> = items.iter().map(|item| to_aabb(&bounds(item))).collect();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves), items }
    }

    fn within(&self, region: &Bounds, mut visit: impl FnMut(&T)) {
        // Rounding to f32 keeps order, so boxes that overlap still do.
        for index in self.tree.intersect_aabb(&to_aabb(region)) {
            visit(&self.items[index as usize]);
        }
    }
}

fn to_parry(point: DVec3) -> Vector {
    Vector::from_array(point.as_vec3().to_array())
}

fn to_aabb(bounds: &Bounds) -> Aabb {
    Aabb::new(to_parry(bounds.min), to_parry(bounds.max))
}
