//! A big trimesh answers as its shape says, in any order of triangles and while it is being indexed.

use std::rc::Rc;

use glam::{DAffine3, DVec3, dvec3};
use leash_core::solid::{Bounds, Obstacle, ObstacleId, Solid};

const SIDE: usize = 100;

/// A square of ridges along Z, 1 m high at each odd X. `stride` shuffles the triangles.
fn ridges(stride: usize) -> Obstacle {
    let halves = [[(0, 0), (1, 0), (0, 1)], [(1, 0), (1, 1), (0, 1)]];
    let count = 2 * SIDE * SIDE;
    let mut corners: Vec<_> = (0..count)
        .map(|index| index * stride % count)
        .flat_map(|index| {
            let (x, z) = (index / 2 / SIDE, index / 2 % SIDE);
            halves[index % 2].map(|(dx, dz)| dvec3((x + dx) as f64, ((x + dx) % 2) as f64, (z + dz) as f64))
        })
        .collect();
    corners.splice(300..300, [DVec3::NAN, DVec3::X, DVec3::Y, DVec3::ONE, DVec3::ONE, DVec3::ONE]);
    let solid = Rc::new(Solid::trimesh(&corners, false).unwrap());
    Obstacle::new(ObstacleId::default(), solid, DAffine3::IDENTITY).unwrap()
}

#[test]
fn each_crease_and_rim_is_one_edge() {
    for stride in [1, 7919] {
        let ground = ridges(stride);
        assert_eq!(*ground.bounds(), Bounds { min: DVec3::ZERO, max: dvec3(100.0, 1.0, 100.0) });
        let mut count = 0;
        ground.local_edges_in(ground.bounds(), |_| count += 1);
        // A line along Z at each X, and the two rims along X.
        assert_eq!(count, (SIDE + 1) * SIDE + 2 * SIDE);
    }
}

#[test]
fn casts_and_distances_find_the_slope() {
    for stride in [1, 7919] {
        let ground = ridges(stride);
        for step in 0..50 {
            let foot = dvec3(2.0 * f64::from(step) + 0.25, 0.0, 99.3 - 1.9 * f64::from(step));
            assert!((ground.cast(foot + DVec3::Y, foot).unwrap() - 0.75).abs() < 1e-9);
            let near = ground.proximity(foot + DVec3::Y * 0.35, 0.2).unwrap();
            assert!((near.distance - 0.1 / 2f64.sqrt()).abs() < 1e-9);
            assert!(!ground.has_edge_in(&Bounds::at(foot + DVec3::Y * 0.25).grown(0.05)));
        }
    }
}
