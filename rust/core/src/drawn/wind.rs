//! The air: its drag on a rope, and its gusts.

use glam::DVec3;

use super::{Look, Shape};

/// Acceleration of a rope per unit of speed through the air, in 1/s: 5 m/s leans it by 17°.
pub(super) const AIR_DRAG: f64 = 0.6;
/// Share of the wind's strength, and rate in rad/s. The rates never line up.
const GUSTS: [(f64, f64); 2] = [(0.25, 1.3), (0.12, 3.1)];
/// m/s at which a gust passes from one catenary to the next.
const GUST_SPEED: f64 = 5.0;

/// The wind at `time` (s), as a multiple of its mean.
pub(super) fn gust(time: f64) -> f64 {
    1.0 + GUSTS.iter().map(|(share, rate)| share * (rate * time).sin()).sum::<f64>()
}

/// The share of the wind that a curve at `place` feels, when its ends move at `velocity`.
///
/// A curve has no inertia, and would jerk with every step of its ends if it trailed them. So only
/// going along with the wind counts.
pub(super) fn felt_share(look: &Look, place: DVec3, velocity: DVec3, time: f64) -> f64 {
    let Some(heading) = look.wind.try_normalize() else { return 1.0 };
    let share = 1.0 - (velocity.dot(heading) / look.wind.length()).clamp(0.0, 1.0);
    if look.shape == Shape::Catenary { share * gust(time - place.dot(heading) / GUST_SPEED) } else { share }
}
