use glam::DVec3;

use super::{Bounds, Proximity};

/// Distances closer than this (m) are one: the triangles meet at the nearest point.
const SAME_DISTANCE: f64 = 1e-9;
/// Corners are matched on a grid this fine (m), since exporters round them apart.
pub(super) const WELD: f64 = 1e-5;
/// Twice the area (m²) under which a triangle has no normal to trust.
const SLIVER: f64 = 1e-12;

/// The same for corners that are one.
pub(super) fn weld(corner: DVec3) -> [i64; 3] {
    (corner / WELD).round().as_i64vec3().to_array()
}

/// Anticlockwise from the front.
#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle(pub [DVec3; 3]);

impl Triangle {
    /// Twice the area long.
    pub fn scaled_normal(&self) -> DVec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    pub fn has_area(&self) -> bool {
        (SLIVER..f64::INFINITY).contains(&self.scaled_normal().length())
    }

    /// The third corner, if these [welded](weld) ones are the other two.
    pub fn tip_over(&self, [start, end]: [[i64; 3]; 2]) -> Option<DVec3> {
        let welded = self.0.map(weld);
        let is_tip = |tip: &usize| {
            let side = [welded[(tip + 1) % 3], welded[(tip + 2) % 3]];
            side == [start, end] || side == [end, start]
        };
        (0..3).find(is_tip).map(|tip| self.0[tip])
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.0)
    }

    pub fn sides(&self) -> [(DVec3, DVec3); 3] {
        let [a, b, c] = self.0;
        [(a, b), (b, c), (c, a)]
    }

    /// Whether the point lies straight above or below the triangle.
    fn covers(&self, point: DVec3, normal: DVec3) -> bool {
        // A hair of overlap, so that rounding opens no crack between neighbours.
        let slack = -1e-12 * normal.length_squared();
        let inside = |(from, to): (DVec3, DVec3)| (to - from).cross(point - from).dot(normal) >= slack;
        self.sides().into_iter().all(inside)
    }

    /// The share of the way from `from` to `to` at which it passes through, from either side.
    pub fn cast(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let normal = self.scaled_normal();
        let (start, end) = (normal.dot(from - self.0[0]), normal.dot(to - self.0[0]));
        let share = (start * end < 0.0).then(|| start / (start - end))?;
        self.covers(from.lerp(to, share), normal).then_some(share)
    }

    fn nearest_on_rim(&self, point: DVec3) -> DVec3 {
        let [a, b, c] = self.sides().map(|(from, to)| {
            let side = to - from;
            from + side * (side.dot(point - from) / side.length_squared()).clamp(0.0, 1.0)
        });
        let nearer = |p: DVec3, q: DVec3| {
            if p.distance_squared(point) < q.distance_squared(point) { p } else { q }
        };
        nearer(nearer(a, b), c)
    }
}

/// Finds the nearest of the triangles it is offered.
pub(super) struct Nearest {
    point: DVec3,
    two_sided: bool,
    gap: f64,
    /// The way from the surface to the point, and its cosine with the triangle's normal.
    best: Option<(DVec3, f64)>,
}

impl Nearest {
    pub fn new(point: DVec3, reach: f64, two_sided: bool) -> Self {
        Self { point, two_sided, gap: reach, best: None }
    }

    pub fn offer(&mut self, triangle: &Triangle) {
        let scaled_normal = triangle.scaled_normal();
        let normal = scaled_normal.normalize();
        let height = normal.dot(self.point - triangle.0[0]);
        if height.abs() > self.gap + SAME_DISTANCE {
            return;
        }
        let away = if triangle.covers(self.point, scaled_normal) {
            normal * height
        } else {
            self.point - triangle.nearest_on_rim(self.point)
        };
        let gap = away.length();
        let direction = away.normalize_or(normal);
        let facing = direction.dot(normal);
        // Where triangles meet, the one that faces the point most squarely knows its side.
        let squarer = |(_, best): (DVec3, f64)| facing.abs() + facing * 1e-6 > best.abs() + best * 1e-6;
        let tied = gap < self.gap + SAME_DISTANCE && self.best.is_none_or(squarer);
        if tied || gap < self.gap - SAME_DISTANCE {
            self.gap = gap;
            self.best = Some((direction, facing));
        }
    }

    pub fn finish(self) -> Option<Proximity> {
        /// A point beside the rim of an open mesh is outside, though a little behind its plane.
        const BEHIND: f64 = -0.5;
        let (direction, facing) = self.best?;
        let side = if facing < BEHIND && !self.two_sided { -1.0 } else { 1.0 };
        Some(Proximity { normal: direction * side, distance: self.gap * side })
    }
}
