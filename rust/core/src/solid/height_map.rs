use glam::{DVec3, IVec2, Vec3Swizzles, ivec2};

use super::{Bounds, Edge, Proximity, Triangle};

/// The two triangles of a cell, split as Godot splits them.
const HALVES: [[IVec2; 3]; 2] =
    [[ivec2(0, 0), ivec2(0, 1), ivec2(1, 0)], [ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)]];

/// The three edges that a grid point owns: start, end, and the tips of the faces on either side.
const EDGES: [[IVec2; 4]; 3] = [
    [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, -1)],
    [ivec2(0, 0), ivec2(0, 1), ivec2(1, 0), ivec2(-1, 1)],
    [ivec2(1, 0), ivec2(0, 1), ivec2(0, 0), ivec2(1, 1)],
];

/// Terrain. Triangles and edges are made on demand, since there may be millions.
#[derive(Debug)]
pub(super) struct HeightMap {
    size: IVec2,
    heights: Vec<f32>,
    bounds: Bounds,
}

impl HeightMap {
    pub fn new(width: usize, heights: Vec<f32>) -> Option<Self> {
        let depth = heights.len().checked_div(width)?;
        let size = ivec2(width.try_into().ok()?, depth.try_into().ok()?);
        let ground = || heights.iter().copied().filter(|height| is_ground(*height));
        let (low, high) = (ground().reduce(f32::min)?, ground().reduce(f32::max)?);
        let half = (size - 1).as_dvec2() / 2.0;
        let bounds = Bounds {
            min: DVec3::new(-half.x, low.into(), -half.y),
            max: DVec3::new(half.x, high.into(), half.y),
        };
        (size.min_element() >= 2).then_some(Self { size, heights, bounds })
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn triangles_in(&self, region: &Bounds, mut visit: impl FnMut(&Triangle)) {
        for cell in self.cells_in(region) {
            for triangle in HALVES.iter().filter_map(|half| self.triangle(cell, half)) {
                if triangle.bounds().overlaps(region) {
                    visit(&triangle);
                }
            }
        }
    }

    pub fn edges_in(&self, region: &Bounds, mut visit: impl FnMut(&Edge)) {
        for cell in self.cells_in(region) {
            for offsets in &EDGES {
                let [Some(start), Some(end), left, right] = offsets.map(|o| self.corner(cell + o)) else {
                    continue;
                };
                let (Some(left), Some(right)) = (left.or(right), right.or(left)) else {
                    continue;
                };
                if Bounds::at(start).including(end).overlaps(region) {
                    Edge::between(start, end, &[left, right]).inspect(&mut visit);
                }
            }
        }
    }

    /// For a point under the ground: the plane of the triangle straight above it.
    pub fn depth_under_surface(&self, point: DVec3) -> Option<Proximity> {
        let on_grid = (point - self.bounds.min).xz();
        let within = on_grid - on_grid.floor();
        let half = &HALVES[usize::from(within.element_sum() > 1.0)];
        let cell = on_grid.floor().as_ivec2().clamp(IVec2::NEG_ONE, self.size);
        let triangle = self.triangle(cell, half)?;
        let normal = triangle.scaled_normal().normalize();
        let distance = normal.dot(point - triangle.0[0]);
        (distance < 0.0).then_some(Proximity { normal, distance })
    }

    fn cells_in(&self, region: &Bounds) -> impl Iterator<Item = IVec2> + use<> {
        let cell = |point: DVec3| (point - self.bounds.min).xz().floor().as_ivec2();
        let first = cell(region.min).max(IVec2::ZERO);
        let last = cell(region.max).min(self.size - 1);
        (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| ivec2(x, z)))
    }

    fn triangle(&self, cell: IVec2, half: &[IVec2; 3]) -> Option<Triangle> {
        let [a, b, c] = half.map(|offset| self.corner(cell + offset));
        Some(Triangle([a?, b?, c?]))
    }

    fn corner(&self, at: IVec2) -> Option<DVec3> {
        let on_map = at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all();
        let height = on_map.then(|| self.heights[self.index(at)]).filter(|h| is_ground(*h))?;
        let flat = self.bounds.min.xz() + at.as_dvec2();
        Some(DVec3::new(flat.x, height.into(), flat.y))
    }

    fn index(&self, at: IVec2) -> usize {
        at.y as usize * self.size.x as usize + at.x as usize
    }
}

/// Holes are NaN, or the largest float.
fn is_ground(height: f32) -> bool {
    height.abs() < f32::MAX
}
