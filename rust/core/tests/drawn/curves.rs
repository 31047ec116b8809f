use glam::{DVec3, dvec3};
use leash_core::drawn::Shape;
use proptest::prelude::*;

use crate::stage::{Stage, assert_near};
use crate::{point_within, seeded};

fn level(shape: Shape, span: f64, length: f64) -> Stage {
    Stage::new(shape, DVec3::ZERO, DVec3::X * span, length)
}

#[test]
fn a_catenary_sags_as_its_equation_says() {
    // With a = 1 the curve is cosh x: over ±w it is 2 sinh w long and cosh w - 1 deep.
    for half in [0.05_f64, 0.5, 1.18, 3.0, 6.0] {
        let stage = level(Shape::Catenary, 2.0 * half, 2.0 * half.sinh());
        assert_near(-stage.lowest() / (half.cosh() - 1.0), 1.0, 1e-6);
    }
}

#[test]
fn a_catenary_between_uneven_ends_lies_on_cosh() {
    let on_curve = |x: f64| dvec3(x, x.cosh(), 0.0);
    let stage = Stage::new(Shape::Catenary, on_curve(-0.5), on_curve(2.0), 2.0_f64.sinh() + 0.5_f64.sinh());
    for point in stage.line().points {
        assert_near(point.y, point.x.cosh(), 1e-6);
    }
}

#[test]
fn a_folded_rope_hangs_half_its_slack_below_the_lower_end_as_an_open_loop() {
    for drop in [0.0, 3.0] {
        let stage = Stage::new(Shape::Catenary, DVec3::ZERO, DVec3::NEG_Y * drop, 8.0);
        assert_near(stage.lowest(), -drop - (8.0 - drop) / 2.0, 0.08);
        let breadth = stage.line().bounds().half_extents().with_y(0.0).max_element();
        assert!((0.08..0.2).contains(&breadth), "{breadth}");
    }
}

#[test]
fn sag_grows_smoothly_from_straight_to_its_limit() {
    let droop = |step: i32| -level(Shape::Sag, 8.0 - 0.08 * f64::from(step), 8.0).lowest();
    assert_eq!(droop(0), 0.0);
    assert_near(droop(100), 0.6, 1e-9);
    for step in 0..100 {
        assert!((0.0..0.02).contains(&(droop(step + 1) - droop(step))));
    }
}

#[test]
fn a_short_rope_sags_no_further_than_it_reaches() {
    assert_near(level(Shape::Sag, 0.0, 0.4).lowest(), -0.2, 1e-9);
}

#[test]
fn samples_face_along_the_rope_and_are_found_again() {
    let line = level(Shape::Catenary, 8.0, 10.0).line();
    let (middle, basis) = line.sample(0.5).unwrap();
    assert_near(middle.x, 4.0, 1e-9);
    assert!(basis.z_axis.abs_diff_eq(DVec3::NEG_X, 1e-6) && basis.y_axis.abs_diff_eq(DVec3::Y, 1e-6));
    for ratio in [0.0, 0.13, 0.7, 1.0] {
        assert_near(line.closest_ratio(line.sample(ratio).unwrap().0 + DVec3::Z), ratio, 1e-9);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_catenary_is_as_long_as_its_rope(b in point_within(5.0), flatten in 0..3, slack in 0.0..20.0) {
        let b = b * [DVec3::ONE, DVec3::Y, DVec3::ZERO][flatten as usize];
        let length = b.length() + slack;
        let drawn = Stage::new(Shape::Catenary, DVec3::ZERO, b, length).line().length();
        prop_assert!((drawn - length).abs() < 0.02 * length, "{drawn} for {length}");
    }

    #[test]
    fn every_shape_passes_through_the_corners_and_fits_its_mesh(
        corners in prop::collection::vec(prop_oneof![point_within(3.0), Just(DVec3::ZERO)], 2..12),
        length in prop_oneof![0.0..60.0, Just(0.0)],
        segments in 1_usize..40,
        shape in prop::sample::select(vec![Shape::Sag, Shape::Catenary, Shape::Simulated]),
    ) {
        let mut stage = level(shape, 0.0, length);
        stage.route.corners.clone_from(&corners);
        stage.look.segments = segments;
        let line = stage.line();
        prop_assert!(line.points.iter().all(|point| point.is_finite()));
        prop_assert!(corners.iter().all(|corner| line.points.contains(corner)));
        prop_assert!(line.points.len() + 2 <= line.rings);
    }
}
