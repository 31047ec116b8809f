//! Measures of a line through points.

use glam::DVec3;

/// Length of the line through the points.
pub fn path_length(points: impl IntoIterator<Item = DVec3>) -> f64 {
    let mut points = points.into_iter();
    let Some(mut previous) = points.next() else { return 0.0 };
    points.map(|point| std::mem::replace(&mut previous, point).distance(point)).sum()
}

/// The point at `ratio` of the way along a path; the origin for an empty one.
pub fn point_along(path: &[DVec3], ratio: f64) -> DVec3 {
    let mut left = ratio * path_length(path.iter().copied());
    for pair in path.windows(2) {
        let length = pair[0].distance(pair[1]);
        if left < length {
            return pair[0].lerp(pair[1], left / length);
        }
        left -= length;
    }
    path.last().copied().unwrap_or_default()
}

/// The force of one newton of tension on corner `index` of a path.
pub fn unit_pull(path: &[DVec3], index: usize) -> DVec3 {
    let towards =
        |other: Option<&DVec3>| other.map_or(DVec3::ZERO, |other| (*other - path[index]).normalize_or_zero());
    towards(path[..index].last()) + towards(path.get(index + 1))
}

/// The point of the segment from `from` to `to` that is nearest to `point`.
pub fn closest_on_segment(from: DVec3, to: DVec3, point: DVec3) -> DVec3 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}
