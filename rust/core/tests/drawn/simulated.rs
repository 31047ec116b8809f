use glam::{DVec3, dvec3};
use leash_core::drawn::{SavedStrand, Shape, ShapeError, length_of};
use leash_core::solid::Solid;
use proptest::prelude::*;

use crate::stage::{Stage, assert_near};
use crate::{point_within, seeded};

const RADIUS: f64 = 0.02;

fn over_a_box() -> Stage {
    Stage::simulated(dvec3(-3.0, 1.2, 0.0), dvec3(3.0, 1.2, 0.0), 10.0)
        .with_floor()
        .with(Solid::cuboid(dvec3(0.5, 0.5, 2.0)), dvec3(0.0, 0.5, 0.0))
}

/// Runs one tick, and returns the speed of the fastest point.
fn top_speed(stage: &mut Stage) -> f64 {
    let before = stage.line().points;
    stage.tick();
    let moves = before.iter().zip(stage.line().points).map(|(before, after)| before.distance(after));
    moves.fold(0.0, f64::max) / stage.dt
}

#[test]
fn it_settles_into_the_catenary() {
    let mut stage = Stage::simulated(DVec3::ZERO, DVec3::X * 8.0, 8.0);
    stage.tick();
    stage.route.length = 10.0;
    stage.run(8.0);
    assert_near(stage.lowest(), -2.654, 0.05);
    assert!(!stage.rope.is_moving());
}

#[test]
fn it_rests_over_a_box_at_any_tick_length_and_segment_count() {
    for (dt, segments) in
        [(1.0 / 60.0, 18), (1.0 / 30.0, 18), (1.0 / 240.0, 18), (0.1, 18), (0.001, 18), (1.0 / 60.0, 100)]
    {
        let mut stage = over_a_box();
        (stage.dt, stage.look.segments) = (dt, segments);
        stage.run(8.0);
        println!("{segments} segments, ticks of {dt} s");
        assert_near(stage.line().length(), 10.0, 0.05);
        assert_near(stage.clearance(0), RADIUS, 0.002);
        assert_near(stage.clearance(1), RADIUS, 0.002);
        assert!(stage.line().sample(0.5).unwrap().0.y > 1.0);
        assert!(!stage.rope.is_moving());
        assert_eq!(stage.rope.supports(), [0, 1]);
    }
}

#[test]
fn it_hangs_over_a_pole_thinner_than_a_segment() {
    let mut stage = Stage::simulated(dvec3(-2.0, 3.0, 0.0), dvec3(2.3, 3.0, 0.0), 9.0)
        .with(Solid::cuboid(dvec3(0.05, 0.05, 3.0)), dvec3(0.0, 2.0, 0.0));
    stage.route.length = 4.3;
    stage.tick();
    stage.route.length = 9.0;
    stage.run(12.0);
    assert_near(stage.clearance(0), RADIUS, 0.003);
    assert!(!stage.rope.is_moving());
}

#[test]
fn a_long_fall_does_not_pass_a_floor_with_no_thickness() {
    let corners = [dvec3(-50.0, 0.0, -50.0), dvec3(50.0, 0.0, -50.0), dvec3(0.0, 0.0, 50.0)];
    let mut stage = Stage::simulated(dvec3(-2.0, 10.0, 0.0), dvec3(2.0, 10.0, 0.0), 30.0)
        .with(Solid::trimesh(&corners, true).unwrap(), DVec3::ZERO);
    stage.run(10.0);
    assert_near(stage.lowest(), RADIUS, 0.002);
}

#[test]
fn it_lands_on_a_floor_that_appears_just_after_it() {
    let mut stage = Stage::simulated(DVec3::Y, dvec3(2.0, 1.0, 0.0), 9.0);
    stage.tick();
    stage = stage.with_floor();
    stage.run(4.0);
    assert_near(stage.lowest(), RADIUS, 0.002);
}

#[test]
fn a_rope_tied_inside_the_floor_still_lies_on_it() {
    let mut stage = Stage::simulated(dvec3(0.0, -0.1, 0.0), dvec3(4.0, 1.0, 0.0), 7.0).with_floor();
    stage.run(6.0);
    assert!(stage.line().points[3..].iter().all(|point| point.y > RADIUS - 0.002));
    assert!(!stage.rope.is_moving());
}

#[test]
fn it_wakes_when_an_end_or_its_support_moves() {
    let mut stage = over_a_box();
    stage.run(8.0);
    stage.route.corners[0].x += 0.01;
    stage.tick();
    assert!(stage.rope.is_moving());
    stage.run(5.0);
    assert!(!stage.rope.is_moving());
    stage.shift_obstacle(1, DVec3::Z * 10.0);
    stage.run(2.0);
    assert_near(stage.line().sample(0.5).unwrap().0.y, RADIUS, 0.002);
}

#[test]
fn it_rides_a_moving_floor() {
    let mut stage = Stage::simulated(dvec3(0.0, 0.1, 0.0), dvec3(2.0, 0.1, 0.0), 6.0).with_floor();
    stage.run(5.0);
    let start = stage.line().points[9];
    let step = dvec3(0.0, 0.5, 0.5) * stage.dt;
    for _ in 0..120 {
        stage.shift_obstacle(0, step);
        stage.route.corners.iter_mut().for_each(|end| *end += step);
        stage.tick();
    }
    assert_near(stage.line().points[9].distance(start + step * 120.0), 0.0, 0.06);
}

#[test]
fn it_stays_round_a_pillar_as_it_tightens_onto_a_bent_path() {
    let mut stage = Stage::simulated(dvec3(-3.0, 1.0, -1.0), dvec3(3.0, 1.0, -1.0), 10.0)
        .with_floor()
        .with(Solid::cuboid(dvec3(0.3, 2.0, 0.3)), DVec3::ZERO);
    stage.route.corners.splice(1..1, [dvec3(-0.32, 1.0, 0.32), dvec3(0.32, 1.0, 0.32)]);
    stage.run(3.0);
    while stage.route.slack() > 0.0 {
        assert!(stage.line().sample(0.5).unwrap().0.z > 0.3 && stage.clearance(1) > 0.0);
        stage.route.length -= stage.dt;
        let speed = top_speed(&mut stage);
        assert!(speed < 10.0, "{speed} m/s");
    }
    assert!(stage.route.corners.iter().all(|corner| stage.line().points.contains(corner)));
}

#[test]
fn it_slips_through_what_its_leash_ignores() {
    let mut stage = Stage::simulated(dvec3(-3.0, 1.0, 2.0), dvec3(3.0, 1.0, 2.0), 6.5)
        .with(Solid::cylinder(0.3, 9.0), DVec3::ZERO);
    for _ in 0..300 {
        stage.route.corners.iter_mut().for_each(|end| end.z -= 0.02);
        stage.tick();
        assert!(stage.line().length() < 6.5 * 1.1, "{}", stage.line().length());
    }
    assert!(stage.line().points.iter().all(|point| point.z < -2.0));
}

#[test]
fn an_unset_end_dangles() {
    for loose in [[true, false], [false, true]] {
        let mut stage = Stage::simulated(DVec3::ZERO, DVec3::ZERO, 3.0);
        stage.route.corners.pop();
        stage.route.loose = loose;
        stage.tick();
        stage.route.corners[0].x = 0.5;
        stage.run(12.0);
        let tip = stage.line().points[if loose[0] { 0 } else { 18 }];
        assert_near(tip.distance(dvec3(0.5, -3.0, 0.0)), 0.0, 0.02);
        stage.look.shape = Shape::Sag;
        assert!(stage.line().points.is_empty());
    }
}

#[test]
fn it_is_threaded_through_its_guides() {
    let mut stage = Stage::simulated(DVec3::ZERO, DVec3::X * 6.0, 9.0);
    stage.route.corners.insert(1, dvec3(2.0, 1.0, 0.0));
    stage.route.guides = vec![1];
    stage.run(2.0);
    assert!(stage.line().points[18].abs_diff_eq(dvec3(2.0, 1.0, 0.0), 1e-9));
    assert_near(stage.line().length(), 9.0, 0.05);
}

#[test]
fn paying_out_far_from_the_origin_does_not_whip() {
    for (speed, on_floor) in [(3.0, false), (3.0, true), (1e4, false), (1e4, true)] {
        let mut stage = Stage::simulated(dvec3(1000.0, 1.0, 0.0), dvec3(1001.5, 1.0, 0.0), 2.0);
        if on_floor {
            stage = stage.with_floor();
        }
        stage.run(1.0);
        let mut fastest: f64 = 0.0;
        for _ in 0..600 {
            stage.route.length = (stage.route.length + speed * stage.dt).min(20.0);
            fastest = fastest.max(top_speed(&mut stage));
        }
        println!("at {speed} m/s, on a floor: {on_floor}, fastest {fastest}");
        // No point has cause to outrun the rope that is fed in, at up to 8 m/s.
        assert!(fastest < 1.5 * speed.min(8.0));
        assert_near(stage.line().length(), 20.0, 0.1);
    }
}

#[test]
fn a_snap_throws_both_halves_back_and_thins_them_away() {
    let mut stage = Stage::new(Shape::Sag, DVec3::ZERO, DVec3::X * 8.0, 8.0);
    stage.rope.snap(&stage.route, &stage.look, DVec3::X * 4.0);
    stage.run(0.2);
    let line = stage.line();
    let halves: Vec<_> = line.pieces().collect();
    assert_eq!((halves[0][0], *halves[1].last().unwrap()), (DVec3::ZERO, DVec3::X * 8.0));
    assert!(halves[0].last().unwrap().x < 3.5 && halves[1][0].x > 4.5, "{halves:?}");
    assert_near(length_of(halves[0]), 4.0, 0.08);
    assert!(line.radius < RADIUS && !stage.rope.has_faded(&stage.look));
    stage.run(0.22);
    assert!(stage.line().points.is_empty() && stage.rope.has_faded(&stage.look));
}

#[test]
fn a_saved_shape_comes_back_and_a_damaged_one_is_refused() {
    let mut stage = over_a_box();
    stage.run(8.0);
    let mut saved: Vec<SavedStrand> = stage.rope.save();
    let mut loaded = over_a_box();
    loaded.rope.restore(&saved).unwrap();
    assert_eq!(loaded.line(), stage.line());
    loaded.run(1.0);
    assert_near(loaded.line().points[5].distance(stage.line().points[5]), 0.0, 0.01);
    saved[0].length = f64::NAN;
    assert_eq!(loaded.rope.restore(&saved), Err(ShapeError::Range));
    saved[0].velocities.pop();
    assert_eq!(loaded.rope.restore(&saved), Err(ShapeError::Count));
    assert_near(loaded.line().length(), 10.0, 0.05);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_rope_carried_about_keeps_its_length_stays_on_the_floor_and_comes_to_rest(
        stops in prop::collection::vec(point_within(1.0), 4),
        length in 1.0..20.0,
        speed in 1.0..10.0,
        segments in 8_usize..48,
        rate in prop::sample::select(vec![30.0, 60.0, 144.0]),
    ) {
        let anchor = DVec3::Y * 0.5;
        let mut stage = Stage::simulated(anchor, anchor + DVec3::X * 0.5, length).with_floor();
        (stage.dt, stage.look.segments) = (1.0 / rate, segments);
        stage.run(4.0);
        for stop in stops {
            let stop = anchor + dvec3(stop.x, stop.y.abs() * 0.3, stop.z).clamp_length_max(0.99) * length;
            while stage.route.corners[1] != stop {
                stage.route.corners[1] = stage.route.corners[1].move_towards(stop, speed * stage.dt);
                stage.tick();
                let drawn = stage.line().length();
                prop_assert!((drawn - length).abs() < 0.02 * length, "{drawn} m");
                prop_assert!(stage.lowest() > 0.0, "at {}", stage.lowest());
            }
        }
        stage.run(15.0);
        prop_assert!(!stage.rope.is_moving(), "{} m/s", top_speed(&mut stage));
    }

    #[test]
    fn nothing_makes_it_blow_up(
        moves in prop::collection::vec((prop_oneof![point_within(3.0), Just(DVec3::ZERO)], prop_oneof![0.0..12.0, Just(0.0)]), 8),
        segments in 1_usize..40,
        dt in 0.001..0.3,
    ) {
        let mut stage = over_a_box();
        (stage.dt, stage.look.segments) = (dt, segments);
        stage.route.corners[0] = DVec3::ZERO;
        for (end, length) in moves {
            (stage.route.corners[1], stage.route.length) = (end, length);
            for _ in 0..20 {
                stage.tick();
                let points = stage.line().points;
                prop_assert!(points.iter().all(|point| point.length() < 15.0), "{points:?}");
            }
        }
    }
}
