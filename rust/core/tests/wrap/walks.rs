use glam::{DAffine3, DQuat, DVec3, dvec3};
use leash_core::solid::Solid;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::scene::{Scene, prism};

/// Walks for each test. `LEASH_WALKS` asks for more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("LEASH_WALKS").map_or(40, |count| count.parse().unwrap())
}

struct Dice(TestRng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)))
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / 2.0_f64.powi(32)
    }

    fn within(&mut self, extents: DVec3) -> DVec3 {
        DVec3::from_array(extents.to_array().map(|e| self.between(-e, e)))
    }

    fn solid(&mut self, height: f64) -> Solid {
        let radius = self.between(0.05, 0.8);
        match self.between(0.0, 5.0) as u32 {
            0 => Solid::cuboid(dvec3(radius, height / 2.0, self.between(0.02, 1.0))),
            1 => Solid::cylinder(radius, height),
            2 => Solid::capsule(radius, height),
            3 => prism(self.between(3.0, 12.0) as usize, radius, height),
            _ => {
                let ring: Vec<_> = (0..8).map(|_| self.within(dvec3(0.8, 0.0, 0.8))).collect();
                let top = DVec3::Y * height / 2.0;
                let points: Vec<_> = ring.iter().flat_map(|p| [p + top, p * 0.9 - top]).collect();
                Solid::convex_hull(&points).unwrap()
            }
        }
    }
}

fn is_free(scene: &Scene, from: DVec3, to: DVec3) -> bool {
    let clear = |o: &leash_core::solid::Obstacle| {
        o.cast(from, to).is_none() && o.proximity(to, 1.0).is_none_or(|near| near.distance > 0.04)
    };
    scene.world.iter().all(clear)
}

fn start(scene: &mut Scene, dice: &mut Dice, room: DVec3) {
    let mut spots = std::iter::repeat_with(|| dice.within(room));
    let spot = spots.find(|spot| is_free(scene, *spot, *spot)).unwrap();
    scene.tie(spot, spot);
}

/// Wanders with end B, checking every tick. Returns the steps taken and the most bends seen.
fn wander(scene: &mut Scene, dice: &mut Dice, room: DVec3, seed: u64) -> (Vec<DVec3>, usize) {
    let mut trail = vec![scene.ends[1]];
    let mut most = 0;
    for _ in 0..25 {
        let (goal, stride) = (dice.within(room), dice.between(0.08, 0.6));
        loop {
            let (from, before) = (scene.ends[1], scene.length());
            let to = from.move_towards(goal, stride);
            if from == goal || !is_free(scene, from, to) {
                break;
            }
            scene.step_to(to);
            assert!(!scene.is_pierced(), "seed {seed}, step {}", trail.len());
            assert!(
                scene.length() < before + stride + 0.02,
                "seed {seed}: the path jumped from {before} to {}",
                scene.length()
            );
            trail.push(to);
            most = most.max(scene.bends());
        }
    }
    (trail, most)
}

fn for_each_seed(walk: impl Fn(&mut Scene, &mut Dice, u64) -> usize) {
    let wrapped = |seed: &u64| walk(&mut Scene::default(), &mut Dice::new(*seed), *seed) > 1;
    assert!(seeds().filter(wrapped).count() > seeds().count() / 2, "too few walks met anything");
}

/// The pillars are too tall to slip over, which would make the way back a different knot.
#[test]
fn retracing_a_walk_among_pillars_leaves_no_bend() {
    for_each_seed(|scene, dice, seed| {
        for _ in 0..10 {
            let turn = DQuat::from_rotation_y(dice.between(0.0, 7.0));
            let place = DAffine3::from_rotation_translation(turn, dice.within(dvec3(5.0, 0.0, 5.0)));
            scene.add(dice.solid(12.0), place);
        }
        let room = dvec3(6.0, 3.5, 6.0);
        start(scene, dice, room);
        let (trail, most) = wander(scene, dice, room, seed);
        for &point in trail.iter().rev() {
            scene.step_to(point);
            assert!(!scene.is_pierced(), "seed {seed}");
        }
        assert_eq!(scene.bends(), 0, "seed {seed}");
        most
    });
}

#[test]
fn no_span_passes_through_a_heap_of_tumbled_shapes() {
    for_each_seed(|scene, dice, seed| {
        for _ in 0..14 {
            let turn = DQuat::from_scaled_axis(dice.within(DVec3::splat(3.0)));
            let scale = DVec3::ONE + dice.within(DVec3::splat(0.3));
            let place =
                DAffine3::from_scale_rotation_translation(scale, turn, dice.within(DVec3::splat(3.0)));
            let height = dice.between(0.3, 7.0);
            scene.add(dice.solid(height), place);
        }
        start(scene, dice, DVec3::splat(4.0));
        wander(scene, dice, DVec3::splat(4.0), seed).1
    });
}

#[test]
fn no_span_passes_through_stacked_blocks() {
    for_each_seed(|scene, dice, seed| {
        for _ in 0..70 {
            scene.add_at(Solid::cuboid(DVec3::splat(0.5)), dice.within(dvec3(3.0, 2.0, 3.0)).round());
        }
        start(scene, dice, DVec3::splat(4.0));
        wander(scene, dice, dvec3(4.0, 3.0, 4.0), seed).1
    });
}

#[test]
fn no_span_passes_through_rough_terrain() {
    for_each_seed(|scene, dice, seed| {
        let heights = (0..400).map(|_| dice.between(-1.5, 0.3) as f32).collect();
        scene.add_at(Solid::height_map(20, heights).unwrap(), DVec3::ZERO);
        let room = dvec3(7.0, 0.2, 7.0);
        start(scene, dice, room);
        wander(scene, dice, room, seed).1 + 1
    });
}

/// Each pillar keeps to its own lane, so none pinches the rope against another.
#[test]
fn no_span_passes_through_swaying_pillars() {
    for_each_seed(|scene, dice, seed| {
        let sways: Vec<_> = (0..4).map(|_| dice.within(dvec3(0.1, 0.1, 0.1))).collect();
        let pose = |lane: usize, tick: f64| {
            let sway = sways[lane] * tick;
            let position = dvec3(3.0 * lane as f64 - 4.5, sway.y.sin(), 4.0 * (sway.z + 1.0).sin());
            DAffine3::from_rotation_translation(DQuat::from_rotation_y(sway.x), position)
        };
        for lane in 0..sways.len() {
            scene.add(dice.solid(12.0), pose(lane, 0.0));
        }
        let mut most = 0;
        for tick in 0..200 {
            let tick = f64::from(tick);
            (0..sways.len()).for_each(|lane| scene.place(lane, pose(lane, tick)));
            let wave = dvec3(0.0, (0.13 * tick).sin(), 2.0 * (0.07 * tick).sin());
            scene.tie(DVec3::X * -7.0 + wave, DVec3::X * 7.0 - wave);
            assert!(!scene.is_pierced(), "seed {seed}, tick {tick}");
            most = most.max(scene.bends());
        }
        most
    });
}
