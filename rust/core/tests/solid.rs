//! Solids against distances known from geometry.

use std::rc::Rc;

use glam::{DAffine3, DQuat, DVec3, dvec3};
use leash_core::solid::{Bounds, Obstacle, ObstacleId, Solid};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn placed(solid: Solid, transform: DAffine3) -> Obstacle {
    Obstacle::new(ObstacleId::default(), Rc::new(solid), transform).unwrap()
}

fn at_origin(solid: Solid) -> Obstacle {
    placed(solid, DAffine3::IDENTITY)
}

fn cube_corners() -> Vec<DVec3> {
    let sign = |bit| if bit == 0 { -1.0 } else { 1.0 };
    (0..8).map(|i| dvec3(sign(i & 1), sign(i & 2), sign(i & 4))).collect()
}

fn cube_trimesh() -> Solid {
    let quads = [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];
    let indices = quads.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]);
    Solid::trimesh(&indices.map(|i| cube_corners()[i]).collect::<Vec<_>>(), false).unwrap()
}

fn cubes() -> [Solid; 3] {
    [Solid::cuboid(DVec3::ONE), Solid::convex_hull(&cube_corners()).unwrap(), cube_trimesh()]
}

fn edge_count(obstacle: &Obstacle) -> usize {
    let mut count = 0;
    obstacle.local_edges_in(&Bounds::at(DVec3::ZERO).grown(100.0), |_| count += 1);
    count
}

#[test]
fn spheres_are_pushed_to_the_surface() {
    let ramp = Solid::height_map(2, vec![0.0, 1.0, 0.0, 1.0]).unwrap();
    let lean = 0.1 / 2.0_f64.sqrt();
    for (solid, centre, expected) in [
        (Solid::sphere(1.0), dvec3(0.0, 0.0, 0.5), dvec3(0.0, 0.0, 1.1)),
        (Solid::capsule(0.5, 3.0), dvec3(0.0, -1.4, 0.0), dvec3(0.0, -1.6, 0.0)),
        (Solid::capsule(0.5, 3.0), dvec3(0.55, 0.9, 0.0), dvec3(0.6, 0.9, 0.0)),
        (Solid::cylinder(1.0, 2.0), dvec3(0.2, -0.9, 0.0), dvec3(0.2, -1.1, 0.0)),
        (Solid::cylinder(1.0, 2.0), dvec3(1.01, 1.01, 0.0), dvec3(1.0 + lean, 1.0 + lean, 0.0)),
        (Solid::world_boundary(DVec3::Y, 2.0).unwrap(), DVec3::X, dvec3(1.0, 2.1, 0.0)),
        (ramp, dvec3(0.2, 0.3, 0.0), dvec3(-lean, 0.5 + lean, 0.0)),
    ] {
        let near = at_origin(solid).proximity(centre, 0.1).unwrap();
        let pushed = centre + near.normal * (0.1 - near.distance);
        assert!(pushed.distance(expected) < 1e-9, "{pushed} for {expected}");
    }
}

#[test]
fn a_cube_has_twelve_edges_that_point_outward() {
    for cube in cubes().map(at_origin) {
        assert_eq!(edge_count(&cube), 12);
        cube.local_edges_in(&Bounds::at(DVec3::ZERO).grown(2.0), |edge| {
            let middle = edge.start.midpoint(edge.end);
            assert!(edge.outward().distance(middle.normalize()) < 1e-6);
        });
    }
}

#[test]
fn flat_terrain_has_edges_only_at_its_rim() {
    assert_eq!(edge_count(&at_origin(Solid::height_map(4, vec![1.0; 16]).unwrap())), 12);
}

#[test]
fn uneven_scale_keeps_distances_to_faces() {
    for cube in cubes() {
        let slab = placed(cube, DAffine3::from_scale(dvec3(10.0, 0.1, 3.0)));
        let near = slab.proximity(dvec3(4.0, 0.13, 1.0), 0.05).unwrap();
        assert!((near.distance - 0.03).abs() < 1e-6 && near.normal.distance(DVec3::Y) < 1e-6);
    }
}

#[test]
fn shapes_without_a_surface_are_refused() {
    assert!(Solid::convex_hull(&[DVec3::ZERO, DVec3::X]).is_none());
    assert!(Solid::convex_hull(&[DVec3::ZERO, DVec3::X, DVec3::NAN, DVec3::Y]).is_none());
    assert!(Solid::trimesh(&[DVec3::X; 3], false).is_none());
    assert!(Solid::height_map(0, vec![]).is_none());
    assert!(Solid::height_map(2, vec![f32::NAN; 4]).is_none());
    let flat = DAffine3::from_scale(dvec3(1.0, 0.0, 1.0));
    assert!(Obstacle::new(ObstacleId::default(), Rc::new(Solid::sphere(1.0)), flat).is_none());
}

fn point(extent: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-extent..extent).prop_map(DVec3::from_array)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_kind_of_cube_is_as_far_as_a_cube_is(local in point(1.5), turn in point(3.0), shift in point(50.0)) {
        let transform = DAffine3::from_rotation_translation(DQuat::from_scaled_axis(turn), shift);
        let beyond = local.abs() - 1.0;
        let expected = beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0);
        for cube in cubes() {
            let near = placed(cube, transform).proximity(transform.transform_point3(local), 2.0).unwrap();
            prop_assert!((near.distance - expected).abs() < 1e-6);
        }
    }

    #[test]
    fn facets_lie_just_outside_round_shapes(direction in point(1.0), radius in 0.05..2.0) {
        for solid in [Solid::sphere(radius), Solid::capsule(radius, 5.0), Solid::cylinder(radius, 5.0)] {
            let obstacle = at_origin(solid);
            let far = direction.normalize() * 10.0;
            let on_facet = far * (1.0 - obstacle.cast(far, DVec3::ZERO).unwrap());
            let gap = obstacle.proximity(on_facet, 1.0).unwrap().distance;
            prop_assert!((-1e-9..0.0101).contains(&gap), "{gap}");
            prop_assert!(obstacle.facet_proximity(on_facet, 1.0).unwrap().distance.abs() < 1e-9);
        }
    }
}
