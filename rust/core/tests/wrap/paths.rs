use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DQuat, DVec3, dvec3};
use leash_core::solid::{Bounds, Obstacle, Solid, Surroundings};
use leash_core::wrap::{Bend, Course, MAX_BENDS, WrapEvent};

use crate::scene::{Scene, on_circle, prism};

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} for {expected}");
}

/// A wall whose upright edge is the Y axis, from -2 to 2, with the rope bent round it.
fn round_a_wall() -> Scene {
    let mut scene = Scene::default();
    scene.add_at(Solid::cuboid(dvec3(5.0, 2.0, 5.0)), dvec3(-5.0, 0.0, -5.0));
    scene.tie(dvec3(-3.0, 0.0, 1.0), dvec3(2.0, 0.0, 1.0));
    scene.walk_to(dvec3(1.0, 0.0, -3.0));
    scene
}

fn circle(scene: &mut Scene, from: f64, to: f64, height: f64) {
    let steps = ((to - from).abs() / 0.05).ceil() as usize;
    for step in 0..=steps {
        scene.step_to(on_circle(2.0, from + (to - from) * step as f64 / steps as f64, height));
    }
}

fn round_a_pillar(pillar: Solid, turns: f64) -> Scene {
    let mut scene = Scene::default();
    scene.add_at(pillar, DVec3::ZERO);
    scene.tie(dvec3(3.0, 0.0, 0.0), dvec3(2.0, 0.0, 0.0));
    circle(&mut scene, 0.0, turns * TAU, 0.0);
    scene
}

/// From 3 m out, round a pillar of radius 0.5 m, to 2 m out: two tangents and an arc.
fn length_round_pillar(turns: f64) -> f64 {
    let tangents = [3.0_f64, 2.0].map(|d| (d * d - 0.25).sqrt() - 0.5 * (0.5 / d).acos());
    tangents[0] + tangents[1] + 0.5 * turns * TAU
}

fn contacts(scene: &mut Scene) -> Vec<WrapEvent> {
    let mut contacts = Vec::new();
    scene.wrap.report_contacts(|contact| contacts.push(contact));
    contacts
}

#[test]
fn a_bend_slides_to_the_unfolded_straight_line_and_slips_off_the_end() {
    let mut scene = round_a_wall();
    scene.step_to(dvec3(1.0, 3.0, -3.0));
    assert_eq!(scene.bends(), 1);
    assert_near(scene.points()[1].y, 1.5, 1e-6);
    assert_near(scene.length(), (2.0 * 10.0_f64.sqrt()).hypot(3.0), 0.003);
    scene.tie(dvec3(-3.0, 2.5, 1.0), scene.ends[1]);
    assert_eq!(scene.bends(), 0);
}

#[test]
fn two_turns_round_a_pillar_make_a_helix_in_one_tick_and_unwind() {
    for pillar in [Solid::cylinder(0.5, 20.0), Solid::capsule(0.5, 20.0), prism(32, 0.5, 20.0)] {
        let mut scene = round_a_pillar(pillar, 2.0);
        assert_near(scene.length(), length_round_pillar(2.0), 0.05);
        let flat = scene.length();
        scene.step_to(dvec3(2.0, 0.4, 0.0));
        assert_near(scene.length(), flat.hypot(0.4), 1e-5);
        scene.walk_to(dvec3(2.0, 8.0, 0.0));
        assert_near(scene.length(), flat.hypot(8.0), 1e-3);
        assert!(matches!(contacts(&mut scene)[..], [WrapEvent::Wrapped { collider: 0, .. }]));
        circle(&mut scene, 2.0 * TAU, 0.0, 8.0);
        assert_eq!(scene.bends(), 0);
        assert_eq!(contacts(&mut scene), [WrapEvent::Unwrapped { collider: 0 }]);
    }
}

#[test]
fn a_rope_slips_off_a_ball() {
    let mut scene = Scene::default();
    scene.add_at(Solid::sphere(1.0), DVec3::ZERO);
    scene.tie(dvec3(-3.0, 2.0, 0.3), dvec3(3.0, 2.0, 0.3));
    let mut most = 0;
    for step in 0..100 {
        let height = 2.0 - step as f64 * 0.05;
        scene.tie(dvec3(-3.0, height, 0.3), dvec3(3.0, height, 0.3));
        assert!(!scene.is_pierced());
        // No shortest path round the ball is longer than one past its middle.
        assert!(scene.length() < 2.0 * (8.0_f64.sqrt() + (1.0_f64 / 3.0).asin()) + 0.02);
        most = most.max(scene.bends());
    }
    assert!(most > 1);
    assert_eq!(scene.bends(), 0);
}

#[test]
fn no_speed_tunnels_through_a_thin_pole() {
    let mut scene = Scene::default();
    scene.add_at(Solid::cylinder(0.005, 4.0), DVec3::ZERO);
    scene.tie(dvec3(-3.0, 0.0, 0.0), dvec3(3.0, 0.0, 40.0));
    scene.step_to(dvec3(3.0, 0.0, -40.0));
    assert_near(scene.length(), 3.0 + 3.0_f64.hypot(40.0), 0.02);
}

#[test]
fn a_moving_pole_catches_carries_and_leaves_the_rope() {
    let mut scene = Scene::default();
    let pole = scene.add_at(Solid::cylinder(0.05, 4.0), dvec3(0.0, 0.0, -0.7));
    scene.tie(dvec3(-3.0, 0.0, 0.0), dvec3(3.0, 0.0, 0.0));
    for step in 1..=10 {
        let position = dvec3(0.0, 0.0, -0.7 + 0.465 * step as f64);
        scene.place(pole, DAffine3::from_translation(position));
        scene.tick();
    }
    assert_near(scene.length(), 10.0, 0.03);
    assert!(scene.wrap.bends().all(|bend| (bend.position - bend.previous).distance(DVec3::Z * 0.465) < 1e-9));
    scene.world.clear();
    scene.tick();
    assert_eq!(scene.bends(), 0);
}

#[test]
fn a_rope_keeps_its_turns_on_a_fast_turning_vehicle() {
    let mut scene = round_a_pillar(Solid::cylinder(0.5, 4.0), 2.0);
    let (ends, length) = (scene.ends, scene.length());
    for step in 1..60 {
        let turn = DQuat::from_rotation_z(0.05 * step as f64);
        let vehicle = DAffine3::from_rotation_translation(turn, DVec3::X * 0.45 * step as f64);
        scene.place(0, vehicle);
        scene.tie(vehicle.transform_point3(ends[0]), vehicle.transform_point3(ends[1]));
        assert_near(scene.length(), length, 1e-6);
    }
}

#[test]
fn seams_in_a_tiled_floor_and_pillar_catch_nothing() {
    for height in [0.0, -0.01, 1.0] {
        let mut scene = Scene::default();
        for tile in 0..64 {
            let corner = dvec3((tile % 8) as f64 - 4.0, -1.0, (tile / 8) as f64 - 4.0);
            scene.add_at(Solid::cuboid(DVec3::splat(0.5)), corner + 0.5);
        }
        for cell in 0..12 {
            let corner = dvec3((cell % 2) as f64 - 1.0, (cell / 4) as f64, (cell / 2 % 2) as f64 - 1.0);
            scene.add_at(Solid::cuboid(DVec3::splat(0.5)), corner + 0.5);
        }
        scene.tie(dvec3(3.0, height, 0.0), dvec3(2.0, height, 0.0));
        circle(&mut scene, 0.0, TAU, height);
        let flat = 5.0_f64.sqrt() + 6.0 + 2.0_f64.sqrt();
        assert_eq!(scene.bends(), 4);
        assert_near(scene.length(), flat, 0.02);
        scene.walk_to(dvec3(2.0, height + 1.9, 0.0));
        assert_near(scene.length(), flat.hypot(1.9), 0.02);
        circle(&mut scene, TAU, 0.0, height);
        assert_eq!(scene.bends(), 0);
    }
}

#[test]
fn a_rope_wedges_under_a_leaning_post_and_not_in_the_floor() {
    let mut scene = Scene::default();
    scene.add_at(Solid::world_boundary(DVec3::Y, 0.0).unwrap(), DVec3::ZERO);
    scene.add(Solid::cuboid(dvec3(0.1, 5.0, 0.1)), DAffine3::from_rotation_z(-PI / 4.0));
    scene.tie(dvec3(2.0, 0.1, 2.0), dvec3(2.0, 0.1, -2.0));
    for step in 0..100 {
        let x = 2.0 - 0.05 * step as f64;
        scene.tie(dvec3(x, 0.1, 2.0), dvec3(x, 0.1, -2.0));
        assert!(!scene.is_pierced());
    }
    assert_eq!(scene.bends(), 2);
    assert!(scene.wrap.bends().all(|bend| (0.0..0.01).contains(&bend.position.y)));
}

#[test]
fn an_end_that_cuts_a_corner_between_ticks_takes_the_rope_round_it() {
    let mut scene = round_a_wall();
    scene.walk_to(dvec3(2.0, 0.0, 1.0));
    scene.walk_to(dvec3(-0.2, 0.0, 0.0));
    scene.step_to(dvec3(0.0, 0.0, -0.3));
    assert_near(scene.length(), 10.0_f64.sqrt() + 0.3, 0.005);
}

#[test]
fn a_rope_tied_inside_a_post_turns_freely_and_one_tied_on_it_winds() {
    for (tie, wound) in [(0.0, 0.0), (0.5, 1.0)] {
        for post in [Solid::cylinder(0.5, 4.0), prism(32, 0.5, 4.0)] {
            let mut scene = Scene::default();
            scene.add_at(post, DVec3::ZERO);
            scene.tie(DVec3::X * tie, DVec3::X * 2.0);
            circle(&mut scene, 0.0, TAU, 0.0);
            let wound_length = 3.75_f64.sqrt() + 0.5 * (TAU - 0.25_f64.acos());
            assert_near(scene.length(), 2.0 + wound * (wound_length - 2.0), 0.03);
        }
    }
}

#[test]
fn bends_stop_at_their_limit() {
    let mut scene = round_a_pillar(Solid::cylinder(0.5, 20.0), 1.0);
    let mut most = 0;
    for step in 0..1500 {
        let before = scene.length();
        scene.step_to(on_circle(2.0, step as f64 * 0.06, 0.0));
        assert!(scene.length() < before + 0.121, "the path may grow no faster than its end moves");
        most = most.max(scene.bends());
    }
    assert_eq!(most, MAX_BENDS);
}

#[test]
fn saved_bends_find_their_edges_again() {
    let mut scene = round_a_pillar(Solid::cylinder(0.5, 4.0), 2.0);
    let length = scene.length();
    let rounded = |point: DVec3| point.as_vec3().as_dvec3();
    let saved: Vec<_> =
        scene.wrap.bends().map(|b| Bend::at(b.leg, b.collider, rounded(b.position))).collect();
    scene.wrap = Default::default();
    scene.wrap.restore(&scene.ends, &saved);
    scene.tick();
    assert_near(scene.length(), length, 1e-6);
    circle(&mut scene, 2.0 * TAU, 0.0, 0.0);
    assert_eq!(scene.bends(), 0);
}

#[test]
fn each_leg_between_guides_has_its_own_bends() {
    let mut scene = Scene::default();
    scene.add_at(Solid::cuboid(dvec3(0.1, 5.0, 0.1)), DVec3::ZERO);
    for z in [1.0, -1.0] {
        let fixed = [dvec3(-9.0, 0.0, 5.0), dvec3(-3.0, 0.0, z), dvec3(3.0, 0.0, z)];
        scene.wrap.update(&Course { fixed: &fixed, mask: 1, excluded: &[] }, &mut scene.world);
    }
    assert_eq!(scene.wrap.bends().map(|bend| bend.leg).collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn a_wall_obstructs_but_the_floor_and_the_ropes_own_post_do_not() {
    let mut scene = Scene::default();
    scene.add_at(Solid::cuboid(dvec3(9.0, 0.5, 9.0)), dvec3(0.0, -0.5, 0.0));
    let post = scene.add_at(Solid::cylinder(0.2, 2.0), DVec3::ZERO) as u64;
    scene.add_at(Solid::cuboid(dvec3(0.05, 1.0, 0.05)), dvec3(-4.0, 0.0, 0.0));
    let obstructed = |scene: &mut Scene, end: DVec3| {
        let course = Course { fixed: &[DVec3::X * 0.2, end], mask: 1, excluded: &[] };
        scene.wrap.is_obstructed(&course, |collider| collider == post, &mut scene.world)
    };
    assert!((0..70).all(|step| !obstructed(&mut scene, on_circle(2.0, 0.1 * step as f64, 0.0))));
    assert!(!obstructed(&mut scene, dvec3(-6.0, 0.0, 2.0)));
    assert!(obstructed(&mut scene, dvec3(-6.0, 0.0, -2.0)), "swept past");
    scene.wrap.reset();
    assert!(obstructed(&mut scene, dvec3(-6.0, 0.0, 0.0)), "there from the start");
}

#[test]
fn a_rope_in_the_open_seldom_looks_yet_nothing_slips_past_it() {
    struct Counting(Vec<Obstacle>, usize);
    impl Surroundings for Counting {
        fn obstacles_in(&mut self, region: &Bounds, mask: u32, excluded: &[u64], found: &mut Vec<Obstacle>) {
            self.1 += 1;
            self.0.obstacles_in(region, mask, excluded, found);
        }
    }
    for start in 0..12 {
        let mut scene = Scene::default();
        scene.add_at(Solid::cuboid(dvec3(90.0, 1.0, 90.0)), DVec3::NEG_Y);
        let pole = scene.add_at(Solid::cylinder(0.05, 4.0), DVec3::ZERO);
        let course = Course { fixed: &[DVec3::X * -3.0, DVec3::X * 3.0], mask: 1, excluded: &[] };
        let mut looks = 0;
        for tick in 0..104 {
            let z = 0.49 * (f64::from(tick - 100) + f64::from(start) / 3.0);
            scene.place(pole, DAffine3::from_translation(DVec3::Z * z));
            let mut world = Counting(scene.world.clone(), 0);
            scene.wrap.update(&course, &mut world);
            looks += world.1;
            assert_eq!(scene.bends() > 0, z > -0.05);
        }
        assert!(looks < 45, "{looks}");
    }
}
