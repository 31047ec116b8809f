//! The two halves of a snapped rope.

use std::f64::consts::TAU;

use glam::DVec3;

use super::Line;
use super::route::{length_of, locate};
use super::strand::Strand;

/// Each half keeps at least this share of the rope, so that both can be seen.
const LEAST_SHARE: f64 = 0.1;
/// Speed at which a broken end flies back, per metre of its half, in 1/s, and at most, in m/s.
const RECOIL_RATE: f64 = 2.2;
const RECOIL_SPEED: f64 = 14.0;
/// Sideways speed as a share of that, in waves along the half. It makes the rope curl as it goes.
const CURL: f64 = 0.45;
const CURL_WAVES: f64 = 1.5;
/// The fewest segments in which a half curls smoothly.
const LEAST_SEGMENTS: usize = 24;

/// Cuts a line where it comes nearest to `place`, and sends each half back towards its end.
pub(super) fn part(line: &Line, place: DVec3, segments: usize) -> [Strand; 2] {
    let ratio = line.closest_ratio(place).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
    let (index, fraction) = locate(&line.points, ratio * length_of(&line.points));
    let cut = [line.points[index].lerp(line.points[index + 1], fraction)];
    let (at_a, at_b) = line.points.split_at(index + 1);
    let share = |ratio: f64| ((segments as f64 * ratio).round() as usize).max(LEAST_SEGMENTS);
    [
        recoil(&[at_a, &cut].concat(), share(ratio), false),
        recoil(&[&cut, at_b].concat(), share(1.0 - ratio), true),
    ]
}

fn recoil(half: &[DVec3], segments: usize, broken_first: bool) -> Strand {
    let Strand { points, length, .. } = Strand::along(half, segments);
    let speed = (RECOIL_RATE * length).min(RECOIL_SPEED);
    let velocities = (0..=segments).map(|index| {
        let onward =
            (points[(index + 1).min(segments)] - points[index.saturating_sub(1)]).normalize_or(DVec3::X);
        let along = index as f64 / segments as f64;
        let (freedom, home) = if broken_first { (1.0 - along, onward) } else { (along, -onward) };
        let side = home.cross(DVec3::Y).normalize_or(DVec3::X);
        let (sin, cos) = (freedom * CURL_WAVES * TAU).sin_cos();
        (home + (side * sin - side.cross(home) * cos) * CURL) * (speed * freedom)
    });
    let velocities = velocities.collect();
    Strand::new(points, velocities, length)
}
