use glam::DVec3;
use leash_core::drawn::{Line, Ray};
use leash_core::polyline::closest_on_segment;
use proptest::prelude::*;

use crate::{point_within, seeded};

/// m.
const STEP: f64 = 0.005;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_ray_touches_where_a_marching_ball_does(
        points in proptest::collection::vec(point_within(2.0), 2..6),
        from in point_within(3.0),
        to in point_within(3.0),
        radius in 0.0..1.0,
    ) {
        let (line, ray) = (Line { points, radius: 0.1, ..Line::default() }, Ray::new(from, to, radius));
        let gap = |travel: f64| {
            let centre: DVec3 = from + ray.heading * travel;
            let gaps = line.points.windows(2).map(|pair| closest_on_segment(pair[0], pair[1], centre).distance(centre));
            gaps.fold(f64::INFINITY, f64::min) - radius - line.radius
        };
        let hit = ray.hit(&line);
        let free = hit.map_or(ray.length, |hit| hit.travel);
        prop_assert!((0..(free / STEP) as usize).all(|step| gap(step as f64 * STEP) > 0.0));
        if let Some(hit) = hit {
            prop_assert!(gap(hit.travel) < 1e-6 && hit.travel <= ray.length + 1e-9);
            prop_assert!(line.sample(hit.ratio).unwrap().0.distance(hit.position) < 1e-6);
        }
    }
}
