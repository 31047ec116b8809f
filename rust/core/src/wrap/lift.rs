//! Lifts tie points off the surfaces they lie on, so that no span is ever exactly in one.

use glam::DVec3;

use super::CLEARANCE;
use crate::solid::Obstacle;

/// A point this deep (m) is still on the surface: Jolt lets bodies sink by 0.02.
const DEEPEST: f64 = 0.03;
/// Pushes that get a point out of an inside corner.
const PUSHES: usize = 4;

/// The depth past which a point is inside the obstacle on purpose, as at the centre of a thin post.
pub(super) fn deepest(obstacle: &Obstacle) -> f64 {
    let half_thickness = obstacle.bounds().half_extents().min_element();
    // A flat mesh has no middle.
    if half_thickness < CLEARANCE { DEEPEST } else { DEEPEST.min(half_thickness / 2.0) }
}

/// The nearest place clear of all surfaces. A point deep inside an obstacle stays there.
pub(super) fn clear_of(obstacles: &[Obstacle], point: DVec3) -> DVec3 {
    out_of(obstacles, point, deepest).unwrap_or_else(|| {
        // Near a seam, the nearest way out of one tile leads into the next. Look along the axes.
        let directions = [DVec3::Y, DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z, DVec3::NEG_Y];
        [DEEPEST / 8.0, DEEPEST / 2.0, DEEPEST]
            .into_iter()
            .flat_map(|distance| directions.map(|direction| point + direction * distance))
            .find_map(|start| out_of(obstacles, start, deepest).filter(|out| !is_inside(obstacles, *out)))
            .unwrap_or(point)
    })
}

/// Pushes a point out of the obstacles that it is less than `depth` into. `None` if it stays stuck.
pub(super) fn out_of(
    obstacles: &[Obstacle],
    mut point: DVec3,
    depth: impl Fn(&Obstacle) -> f64,
) -> Option<DVec3> {
    for _ in 0..PUSHES {
        let mut pushed = false;
        for obstacle in obstacles {
            if let Some(near) = obstacle.facet_proximity(point, depth(obstacle).max(CLEARANCE))
                && (-depth(obstacle)..CLEARANCE * 0.999).contains(&near.distance)
            {
                point += near.normal * (CLEARANCE - near.distance);
                pushed = true;
            }
        }
        if !pushed {
            return Some(point);
        }
    }
    None
}

fn is_inside(obstacles: &[Obstacle], point: DVec3) -> bool {
    obstacles.iter().any(|obstacle| obstacle.facet_proximity(point, 0.0).is_some())
}

/// The share of the way at which a point moving between these meets a surface.
pub(super) fn first_hit(obstacles: &[Obstacle], from: DVec3, to: DVec3) -> Option<f64> {
    obstacles.iter().filter_map(|obstacle| obstacle.cast(from, to)).reduce(f64::min)
}
