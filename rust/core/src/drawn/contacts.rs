//! Where a strand touches the world, or soon may.
//!
//! Each contact is a plane taken at the start of a step, so a fast rope cannot jump a thin floor.
//! Segments get contacts as well as points, so the rope does not cut across an edge.

use glam::{DAffine3, DVec3};

use crate::solid::{Bounds, Obstacle, Proximity};

/// Change of slope along a segment below which the surface counts as flat.
const FLAT: f64 = 0.02;
/// A segment that leaves a surface more steeply than this cannot touch it between its points.
const GLANCING: f64 = 0.25;
/// A contact nearer to a pinned end than this share of a segment has no leverage.
const LEAST_FREEDOM: f64 = 0.05;
/// Probes spent on narrowing down a segment's nearest point. Two are exact for a box's edge.
const NARROWING_STEPS: usize = 3;

/// Something a simulated rope can lie on.
#[derive(Clone, Debug)]
pub(super) struct Surface {
    pub obstacle: Obstacle,
    /// Maps a place on it to that place's velocity, in m/s. None while it is still.
    pub motion: Option<DAffine3>,
}

/// The place `fraction` of the way along `segment` must keep `normal · place >= offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct SurfaceContact {
    pub segment: usize,
    pub fraction: f64,
    pub normal: DVec3,
    pub offset: f64,
    /// The surface's velocity, in m/s.
    pub velocity: DVec3,
}

impl SurfaceContact {
    /// Its share of the segment's two points.
    pub fn weights(&self) -> [f64; 2] {
        [1.0 - self.fraction, self.fraction]
    }

    pub fn place(&self, points: &[DVec3]) -> DVec3 {
        points[self.segment].lerp(points[self.segment + 1], self.fraction)
    }

    /// Clearance in m; negative when the rope is pressed in.
    pub fn gap(&self, points: &[DVec3]) -> f64 {
        self.normal.dot(self.place(points)) - self.offset
    }
}

pub(super) struct Search<'a> {
    pub points: &'a [DVec3],
    pub pinned: [bool; 2],
    pub radius: f64,
    /// How far any point may move in the step, in m.
    pub travel: f64,
}

impl Search<'_> {
    /// Replaces the contents of `contacts`.
    pub fn find(&self, surfaces: &[Surface], contacts: &mut Vec<SurfaceContact>) {
        contacts.clear();
        if surfaces.is_empty() {
            return;
        }
        let region = Bounds::of(self.points.iter().copied()).grown(self.reach());
        let links = self.points.windows(2).map(|pair| pair[0].distance_squared(pair[1]));
        // A segment within reach of something has both its points within sight of it.
        let sight = self.reach() + links.fold(0.0, f64::max).sqrt();
        for surface in surfaces {
            if surface.obstacle.bounds().overlaps(&region) {
                self.find_on(surface, sight, contacts);
            }
        }
    }

    fn reach(&self) -> f64 {
        self.radius + self.travel
    }

    fn find_on(&self, surface: &Surface, sight: f64, contacts: &mut Vec<SurfaceContact>) {
        let obstacle = &surface.obstacle;
        // A rope tied to the middle of a crate passes through that crate until it is out.
        let inside =
            |point: &&DVec3| obstacle.proximity(**point, sight).is_some_and(|near| near.distance < 0.0);
        let buried = |end: usize, count: usize| if self.pinned[end] { count } else { 0 };
        let first = buried(0, self.points.iter().take_while(inside).count());
        let after = self.points.len() - buried(1, self.points.iter().rev().take_while(inside).count());
        let mut behind = None;
        for index in first..after {
            let ahead = obstacle.proximity(self.points[index], sight);
            if let Some(ahead) = ahead {
                let segment = index.saturating_sub(1);
                contacts.extend(self.contact(surface, segment, (index - segment) as f64, ahead));
                if let Some(behind) = behind
                    && let Some((fraction, near)) =
                        nearest_between(obstacle, &self.points[segment..], [behind, ahead], self.reach())
                {
                    contacts.extend(self.contact(surface, segment, fraction, near));
                }
            }
            behind = ahead;
        }
    }

    fn contact(
        &self,
        surface: &Surface,
        segment: usize,
        fraction: f64,
        near: Proximity,
    ) -> Option<SurfaceContact> {
        // A tie point may lie on the surface itself, so the clearance tapers towards it.
        let mut freedom: f64 = 1.0;
        if self.pinned[0] && segment == 0 {
            freedom = fraction;
        }
        if self.pinned[1] && segment + 2 == self.points.len() {
            freedom = freedom.min(1.0 - fraction);
        }
        if near.distance > self.reach() || freedom < LEAST_FREEDOM {
            return None;
        }
        let place = self.points[segment].lerp(self.points[segment + 1], fraction);
        Some(SurfaceContact {
            segment,
            fraction,
            normal: near.normal,
            offset: near.normal.dot(place) - near.distance + self.radius * freedom,
            velocity: surface.motion.map_or(DVec3::ZERO, |motion| motion.transform_point3(place)),
        })
    }
}

/// Where a segment comes nearest to an edge or a bulge between its points.
///
/// Distance to a convex solid is convex along a line, so its tangents at two places cross below
/// it. The crossing closes in on the minimum, and the blend of the two planes clears the solid.
#[inline(always)]
fn nearest_between(
    obstacle: &Obstacle,
    pair: &[DVec3],
    mut sides: [Proximity; 2],
    reach: f64,
) -> Option<(f64, Proximity)> {
    if sides[0].normal.distance_squared(sides[1].normal) < FLAT * FLAT {
        return None;
    }
    let (heading, length) = (pair[1] - pair[0]).normalize_and_length();
    let slopes = |sides: [Proximity; 2]| sides.map(|side| side.normal.dot(heading));
    let [falling, rising] = slopes(sides);
    if length == 0.0 || rising - falling < FLAT || falling > GLANCING || rising < -GLANCING {
        return None;
    }
    // A segment that lies flat and overhangs is held at the edge, where the slope starts to change.
    let level = 0.0_f64.max(falling + FLAT / 4.0).min(rising - FLAT / 4.0);
    let mut places = [0.0, length];
    let mut steps = 0;
    loop {
        let [falling, rising] = slopes(sides);
        let start = |side: usize, slope: f64| sides[side].distance - slope * places[side];
        let crossing =
            ((start(0, falling) - start(1, rising)) / (rising - falling)).max(places[0]).min(places[1]);
        let blend = (level - falling) / (rising - falling);
        let height = (start(0, falling) + falling * crossing) * (1.0 - blend)
            + (start(1, rising) + rising * crossing) * blend;
        if height > reach {
            return None;
        }
        if steps == NARROWING_STEPS {
            // Opposite planes mean that the rope runs clean through; it has no nearer way out.
            let (normal, size) = sides[0].normal.lerp(sides[1].normal, blend).normalize_and_length();
            return (size > GLANCING)
                .then(|| (crossing / length, Proximity { distance: height / size, normal }));
        }
        let probe = obstacle.proximity(pair[0] + heading * crossing, reach + length)?;
        let side = usize::from(probe.normal.dot(heading) > level);
        (sides[side], places[side]) = (probe, crossing);
        steps += 1;
    }
}
