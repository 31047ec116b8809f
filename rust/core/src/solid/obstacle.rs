use std::rc::Rc;

use glam::{DAffine3, DVec3};

use super::{Bounds, Edge, Proximity, Solid};

/// Names one shape of one body for as long as both last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObstacleId {
    /// The node that a ray would report: a physics body, a root CSG node or a GridMap.
    pub collider: u64,
    /// Tells that collider's shapes apart.
    pub shape: u64,
}

/// The world, as far as a rope can touch it.
pub trait Surroundings {
    /// Replaces the contents of `found` with the obstacles on `mask` that overlap `region`, and
    /// perhaps a few near it, sorted by id. Colliders in `excluded` are left out.
    ///
    /// A one-sided mesh may be missed when the region's centre is behind it, so centre the region
    /// on a point in the open: see [`Bounds::centred_on`].
    fn obstacles_in(&mut self, region: &Bounds, mask: u32, excluded: &[u64], found: &mut Vec<Obstacle>);
}

/// A fixed list of obstacles, all on every layer.
impl Surroundings for Vec<Obstacle> {
    fn obstacles_in(&mut self, region: &Bounds, _: u32, excluded: &[u64], found: &mut Vec<Obstacle>) {
        let wanted = |o: &&Obstacle| o.bounds.overlaps(region) && !excluded.contains(&o.id.collider);
        found.clear();
        found.extend(self.iter().filter(wanted).cloned());
        found.sort_unstable_by_key(Obstacle::id);
    }
}

/// A solid placed in the world. Every argument and result is in world space.
#[derive(Clone, Debug)]
pub struct Obstacle {
    id: ObstacleId,
    solid: Rc<Solid>,
    transform: DAffine3,
    inverse: DAffine3,
    bounds: Bounds,
    /// The longest that a metre of the world gets in the solid's space.
    local_metre: f64,
}

impl Obstacle {
    /// The transform may scale. `None` when it flattens the solid, or is not finite.
    pub fn new(id: ObstacleId, solid: Rc<Solid>, transform: DAffine3) -> Option<Self> {
        let inverse = transform.matrix3.determinant().is_normal().then(|| transform.inverse())?;
        let rows = inverse.matrix3.transpose();
        let local_metre = rows.x_axis.length().max(rows.y_axis.length()).max(rows.z_axis.length());
        let bounds = solid.bounds().transformed(&transform);
        inverse.is_finite().then_some(Self { id, solid, transform, inverse, bounds, local_metre })
    }

    pub fn id(&self) -> ObstacleId {
        self.id
    }

    pub fn solid(&self) -> &Rc<Solid> {
        &self.solid
    }

    pub fn transform(&self) -> &DAffine3 {
        &self.transform
    }

    pub fn inverse_transform(&self) -> &DAffine3 {
        &self.inverse
    }

    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    /// Whether both are the same shape in the same place.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.id == other.id && Rc::ptr_eq(&self.solid, &other.solid) && self.transform == other.transform
    }

    /// The nearest surface, if the point is inside or within `reach` of it. A trimesh has no
    /// inside deeper than `reach`. Under uneven scale the distance is exact only over flat faces.
    pub fn proximity(&self, point: DVec3, reach: f64) -> Option<Proximity> {
        self.measure(point, reach, Solid::proximity)
    }

    /// As [`Self::proximity`], but to the facets that [`Self::local_edges_in`] and [`Self::cast`] see.
    pub fn facet_proximity(&self, point: DVec3, reach: f64) -> Option<Proximity> {
        self.measure(point, reach, Solid::facet_proximity)
    }

    /// The share of the way from `from` to `to` at which it first crosses the surface, in or out.
    pub fn cast(&self, from: DVec3, to: DVec3) -> Option<f64> {
        self.crossing(from, to, true)
    }

    /// As [`Self::cast`], but only on a way in, or through the front of a mesh.
    pub fn entry(&self, from: DVec3, to: DVec3) -> Option<f64> {
        self.crossing(from, to, false)
    }

    fn crossing(&self, from: DVec3, to: DVec3, either_way: bool) -> Option<f64> {
        if !self.bounds.overlaps(&Bounds::at(from).including(to)) {
            return None;
        }
        self.solid.cast(self.inverse.transform_point3(from), self.inverse.transform_point3(to), either_way)
    }

    pub fn has_edge_in(&self, region: &Bounds) -> bool {
        self.solid.has_edge_in(&region.transformed(&self.inverse))
    }

    /// Visits the edges that may reach into the region, all in the solid's own space. Round shapes
    /// have facets, just outside them.
    pub fn local_edges_in(&self, region: &Bounds, visit: impl FnMut(&Edge)) {
        self.solid.edges_in(region, visit);
    }

    fn measure(
        &self,
        point: DVec3,
        reach: f64,
        in_solid: impl Fn(&Solid, DVec3, f64) -> Option<Proximity>,
    ) -> Option<Proximity> {
        if !self.bounds.overlaps(&Bounds::at(point).grown(reach)) {
            return None;
        }
        let local_point = self.inverse.transform_point3(point);
        let local = in_solid(&self.solid, local_point, reach * self.local_metre)?;
        // The gradient of the local distance, taken in the world.
        let gradient = self.inverse.matrix3.transpose() * local.normal;
        let metres = gradient.length_recip();
        let distance = local.distance * metres;
        (distance < reach).then_some(Proximity { normal: gradient * metres, distance })
    }
}
