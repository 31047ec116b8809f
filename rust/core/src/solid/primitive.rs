use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Bounds, Mesh, Proximity, Triangle};

/// How far (m) the corners of a round shape's facets may stand off it.
const FACET_HEIGHT: f64 = 0.005;
/// Facets in a quarter turn: a thin pole stays round enough, and a huge one affordable.
const QUARTER_FACETS: (f64, f64) = (2.0, 16.0);

/// Shapes whose distance has a closed form. A sphere is a capsule with no axis.
#[derive(Clone, Copy, Debug)]
pub(super) enum Primitive {
    Cuboid { half_extents: DVec3 },
    Capsule { radius: f64, half_axis: f64 },
    Cylinder { radius: f64, half_axis: f64 },
}

impl Primitive {
    /// Holds the facets too: they touch the shape along each axis.
    pub fn bounds(&self) -> Bounds {
        let half_extents = match *self {
            Self::Cuboid { half_extents } => half_extents,
            Self::Capsule { radius, half_axis } => DVec3::new(radius, half_axis + radius, radius),
            Self::Cylinder { radius, half_axis } => DVec3::new(radius, half_axis, radius),
        };
        Bounds::centred(DVec3::ZERO, half_extents)
    }

    pub fn proximity(&self, point: DVec3) -> Proximity {
        match *self {
            Self::Cuboid { half_extents } => {
                let Proximity { normal, distance } = to_corner(point.abs() - half_extents);
                Proximity { normal: normal * point.signum(), distance }
            }
            Self::Capsule { radius, half_axis } => {
                let away = point - DVec3::Y * point.y.clamp(-half_axis, half_axis);
                Proximity { normal: away.normalize_or(DVec3::X), distance: away.length() - radius }
            }
            Self::Cylinder { radius, half_axis } => {
                let beyond = DVec2::new(point.xz().length() - radius, point.y.abs() - half_axis);
                let Proximity { normal, distance } = to_corner(beyond.extend(f64::MIN));
                let radial = point.with_y(0.0).normalize_or(DVec3::X);
                Proximity { normal: radial * normal.x + DVec3::Y * normal.y * point.y.signum(), distance }
            }
        }
    }

    /// A polyhedron that encloses the shape, so a rope clear of it is clear of the shape.
    pub fn facets(&self) -> Mesh {
        match *self {
            Self::Cuboid { half_extents } => {
                let profile = [DVec2::new(1.0, -1.0), DVec2::ONE];
                lathe(&profile, 4, |corner| corner.round() * half_extents)
            }
            Self::Cylinder { radius, half_axis } => {
                let profile = [DVec2::new(radius, -half_axis), DVec2::new(radius, half_axis)];
                lathe(&profile, facets_round(radius), |corner| corner)
            }
            Self::Capsule { radius, half_axis } => {
                let facets = facets_round(radius);
                let profile: Vec<_> = (0..facets / 2)
                    .map(|step| polygon_corner(step, facets) * radius)
                    .map(|corner| DVec2::new(corner.y, -corner.x - half_axis.copysign(corner.x)))
                    .collect();
                lathe(&profile, facets, |corner| corner)
            }
        }
    }
}

/// Proximity to the octant in which every coordinate is negative.
fn to_corner(point: DVec3) -> Proximity {
    let outside = point.max(DVec3::ZERO);
    match outside.try_normalize() {
        Some(normal) => Proximity { normal, distance: outside.length() },
        None => Proximity { normal: DVec3::AXES[point.max_position()], distance: point.max_element() },
    }
}

fn facets_round(radius: f64) -> usize {
    let half_angle = (radius / (radius + FACET_HEIGHT)).acos();
    let quarter = (PI / 4.0 / half_angle).ceil();
    4 * quarter.max(QUARTER_FACETS.0).min(QUARTER_FACETS.1) as usize
}

/// A corner of the regular polygon whose sides touch the unit circle, on the axes among others.
fn polygon_corner(step: usize, sides: usize) -> DVec2 {
    let angle = TAU / sides as f64;
    DVec2::from_angle(angle * ((step % sides) as f64 + 0.5)) / (angle / 2.0).cos()
}

/// Turns a profile of (radius, height), from bottom to top, about Y, and closes both ends.
fn lathe(profile: &[DVec2], sides: usize, place: impl Fn(DVec3) -> DVec3) -> Mesh {
    let corner = |ring: usize, step: usize| {
        let round = polygon_corner(step, sides) * profile[ring].x;
        place(DVec3::new(round.x, profile[ring].y, round.y))
    };
    let top = profile.len() - 1;
    let mut triangles = Vec::new();
    for ring in 0..top {
        for step in 0..sides {
            let (low, high) = (corner(ring, step), corner(ring + 1, step + 1));
            triangles.push(Triangle([low, corner(ring + 1, step), high]));
            triangles.push(Triangle([low, high, corner(ring, step + 1)]));
        }
    }
    let fan = 1..sides - 1;
    triangles.extend(fan.clone().map(|s| Triangle([0, s, s + 1].map(|step| corner(0, step)))));
    triangles.extend(fan.map(|s| Triangle([0, s + 1, s].map(|step| corner(top, step)))));
    Mesh::new(triangles.into_iter())
}
