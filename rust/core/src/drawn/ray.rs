//! Where a thick ray meets a drawn rope.

use glam::DVec3;

use super::Line;
use crate::polyline::closest_on_segment;

/// m. Two approaches that differ by less are equally near, and the earlier one counts.
const SAME_GAP: f64 = 1e-9;

/// A ball that travels along a segment.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub from: DVec3,
    /// A unit vector.
    pub heading: DVec3,
    /// Both in m.
    pub length: f64,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// How far the ball goes until it touches the rope, in m.
    pub travel: f64,
    /// Where the centre line comes nearest to the ray in that meeting, and the ratio of that point.
    pub position: DVec3,
    pub ratio: f64,
}

impl Ray {
    pub fn new(from: DVec3, to: DVec3, radius: f64) -> Self {
        Self { from, heading: (to - from).normalize_or(DVec3::X), length: from.distance(to), radius }
    }

    /// The first meeting. A rope may cross the ray more than once.
    pub fn hit(&self, line: &Line) -> Option<RayHit> {
        let reach = self.radius + line.radius;
        let end = self.from + self.heading * self.length;
        if self.passes_by(line, reach) {
            return None;
        }
        let mut first: Option<RayHit> = None;
        // Neighbouring segments that are within reach are one meeting: its hit, gap and depth.
        let mut meeting: Option<(RayHit, f64, f64)> = None;
        let mut passed = 0.0;
        for pair in line.pieces().flat_map(|piece| piece.windows(2)) {
            let (a, b) = (pair[0], pair[1]);
            let position = self.nearest_on(a, b);
            let on_ray = closest_on_segment(self.from, end, position);
            let gap = position.distance(on_ray);
            if gap <= reach {
                let depth = on_ray.distance(self.from);
                let travel = self.entry(a, b, reach).min(depth);
                let here = (RayHit { travel, position, ratio: passed + a.distance(position) }, gap, depth);
                let best = meeting.get_or_insert(here);
                let travel = travel.min(best.0.travel);
                if gap < best.1 - SAME_GAP || gap < best.1 + SAME_GAP && depth < best.2 {
                    *best = here;
                }
                best.0.travel = travel;
            }
            if gap > reach || closest_on_segment(self.from, end, b).distance(b) > reach {
                first = earlier(first, meeting.take().map(|meeting| meeting.0));
            }
            passed += a.distance(b);
        }
        let hit = earlier(first, meeting.map(|meeting| meeting.0))?;
        Some(RayHit { ratio: if passed > 0.0 { hit.ratio / passed } else { 0.0 }, ..hit })
    }

    /// Whether all of the line is out of reach on one side of the ray. Most near misses are.
    fn passes_by(&self, line: &Line, reach: f64) -> bool {
        let [first, .., last] = line.points[..] else { return true };
        let side = self.heading.cross(last - first).normalize_or_zero();
        let offsets = line.points.iter().map(|point| (*point - self.from).dot(side));
        offsets.clone().all(|offset| offset > reach) || offsets.clone().all(|offset| offset < -reach)
    }

    /// The point from `a` to `b` that is nearest to the ray.
    fn nearest_on(&self, a: DVec3, b: DVec3) -> DVec3 {
        let across = (b - a).reject_from_normalized(self.heading);
        let is_parallel = across.length_squared() < SAME_GAP * SAME_GAP;
        let share = if is_parallel { 0.0 } else { (self.from - a).dot(across) / across.length_squared() };
        let guess = if is_parallel { self.from } else { a.lerp(b, share.clamp(0.0, 1.0)) };
        let depth = (guess - self.from).dot(self.heading).clamp(0.0, self.length);
        closest_on_segment(a, b, self.from + self.heading * depth)
    }

    /// How far along the ray enters a capsule that it is known to touch, in m.
    fn entry(&self, a: DVec3, b: DVec3, radius: f64) -> f64 {
        // When |offset + t velocity| falls to the radius, unless that is all in the past.
        let enters = |offset: DVec3, velocity: DVec3| {
            let (speed, closing) = (velocity.length_squared(), -offset.dot(velocity));
            let outside = offset.length_squared() - radius * radius;
            let root = (closing * closing - speed * outside).sqrt();
            if outside <= 0.0 { Some(0.0) } else { Some(outside / (closing + root)).filter(|t| *t >= 0.0) }
        };
        let axis = (b - a).normalize_or(DVec3::X);
        let side =
            enters((self.from - a).reject_from_normalized(axis), self.heading.reject_from_normalized(axis))
                .filter(|&t| (0.0..=a.distance(b)).contains(&(self.from + self.heading * t - a).dot(axis)));
        let caps = [a, b].map(|centre| enters(self.from - centre, self.heading));
        caps.into_iter().chain([side]).flatten().fold(f64::INFINITY, f64::min)
    }
}

fn earlier(one: Option<RayHit>, other: Option<RayHit>) -> Option<RayHit> {
    one.into_iter().chain(other).min_by(|a, b| a.travel.total_cmp(&b.travel))
}
