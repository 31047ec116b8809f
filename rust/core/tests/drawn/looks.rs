//! Resting, coils, frames and widening.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3A};
use leash_core::drawn::tube::Detail;
use leash_core::drawn::{
    Bearing, Frames, Lens, Line, Lookout, Scenery, Shape, length_of, place_rings, spread_turns,
};
use leash_core::gravity::{Zone, combine};
use leash_core::solid::Solid;
use proptest::prelude::*;

use crate::stage::{Stage, assert_near};

fn rested(mut stage: Stage) -> Stage {
    let reach = stage.rope.reach(&stage.route, &stage.look).unwrap();
    stage.rope.ground.look(&reach, &mut Scenery { surroundings: &mut stage.world, mask: 1 }, |_| None);
    stage
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_curve_stays_out_of_the_floor_and_a_box_below_its_chord(
        heights in prop::array::uniform2(0.6..3.0), span in 1.0..9.0, slack in 0.1..6.0,
        along in 0.1..0.9, half in 0.02..1.0, is_sag in any::<bool>(),
    ) {
        let (a, b) = (DVec3::new(0.0, heights[0], 0.0), DVec3::new(span, heights[1], 0.3));
        let length = a.distance(b) + slack;
        let stage = Stage::new(if is_sag { Shape::Sag } else { Shape::Catenary }, a, b, length);
        let stage = rested(stage.with_floor().with(Solid::cuboid(DVec3::new(half, 0.5, 2.0)), DVec3::X * span * along));
        prop_assert!(stage.clearance(0) > 0.99 * stage.look.radius());
        prop_assert!(stage.clearance(1) > 0.0, "{}", stage.clearance(1));
        prop_assert!(stage.line().length() < 1.001 * length);
    }
}

#[test]
fn a_rope_sinks_into_a_ledge_by_degrees_as_it_tightens() {
    let (a, b) = (DVec3::new(-2.0, 0.1, 0.0), DVec3::new(1.0, -3.0, 0.0));
    let height = |slack: f64| {
        let stage = Stage::new(Shape::Sag, a, b, a.distance(b) + slack);
        let line = rested(stage.with(Solid::cuboid(DVec3::splat(5.0)), DVec3::new(-5.0, -5.0, 0.0))).line();
        let pair = line.points.windows(2).find(|pair| pair[1].x > 0.0).unwrap();
        pair[0].lerp(pair[1], pair[0].x / (pair[0].x - pair[1].x)).y
    };
    let heights: Vec<_> = (1..=120).map(|step| height((f64::from(step) / 100.0).powi(2))).collect();
    assert!(heights.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.1), "{heights:?}");
    assert!(heights[0] < -1.9 && heights[119] > 0.0);
}

#[test]
fn a_still_rope_looks_round_a_few_times_a_second() {
    let stage = Stage::new(Shape::Sag, DVec3::ZERO, DVec3::X, 3.0);
    let (reach, mut lookout) = (stage.rope.reach(&stage.route, &stage.look).unwrap(), Lookout::default());
    let looks = (0..600).map(|tick| f64::from(tick) / 60.0).filter(|&now| {
        let is_due = lookout.is_due(&reach, now);
        if is_due {
            lookout.note(&reach, now);
        }
        is_due
    });
    assert!((40..=85).contains(&looks.count()));
}

#[test]
fn turns_are_a_width_apart_and_stay_on_their_post() {
    let square =
        |step: i32| DVec3::new((f64::from(step) * TAU / 4.0).cos(), 0.0, (f64::from(step) * TAU / 4.0).sin());
    let mut corners: Vec<_> = (0..15).map(square).collect();
    // The path lies at the very foot of the post.
    spread_turns(&mut corners, &[[DVec3::ZERO, DVec3::Y]; 15], 0.04);
    (1..10).for_each(|index| assert_near(corners[index + 4].y - corners[index].y, 0.042, 1e-9));
    assert_near(corners[1].y, 0.0, 1e-9);
}

#[test]
fn links_are_evenly_spaced_and_each_is_turned_from_the_last() {
    let line = Line { points: vec![DVec3::ZERO, DVec3::X * 0.3, DVec3::X * 1.04], ..Line::default() };
    let mut frames = Frames::default();
    frames.lay(&line, &mut Bearing::default());
    let links: Vec<_> = frames.links(0.1, 0.5).collect();
    assert_eq!(links.len(), 10);
    assert_near(frames.length(), length_of(&line.points), 1e-12);
    for pair in links.windows(2) {
        assert_near(pair[1].translation.x - pair[0].translation.x, 0.1, 1e-12);
        assert_near(pair[0].y_axis.angle_between(pair[1].y_axis), 0.5, 1e-9);
    }
}

#[test]
fn only_the_far_part_of_a_cable_is_widened() {
    let line = Line { points: vec![DVec3::Z, DVec3::Z * 500.0], radius: 0.02, rings: 4, ..Line::default() };
    let mut rings = Vec::new();
    place_rings(&line, &mut Vec3A::X.clone(), &mut rings);
    Lens { position: DVec3::ZERO, pixels_per_metre: 1000.0, is_orthogonal: false }.widen(
        &mut rings,
        0.04,
        2.0,
        Detail::Far,
    );
    assert_near(rings[1].axes[0].length().into(), 0.02, 1e-6);
    // Two pixels are a metre there, across the sides of a square.
    assert_near(rings[2].axes[0].length().into(), 0.5 * 2.0_f64.sqrt(), 1e-5);
}

#[test]
fn point_gravity_falls_with_the_square_and_priority_decides() {
    let planet = Zone {
        strength: 8.0,
        towards: DVec3::X * 20.0,
        is_point: true,
        unit_distance: 10.0,
        ..Zone::default()
    };
    assert_eq!(combine(&mut [planet], DVec3::NEG_Y), DVec3::new(2.0, -1.0, 0.0));
    let room = Zone { priority: 1, is_final: true, strength: 3.0, towards: DVec3::Z, ..Zone::default() };
    assert_eq!(combine(&mut [planet, room], DVec3::NEG_Y), DVec3::Z * 3.0);
}
