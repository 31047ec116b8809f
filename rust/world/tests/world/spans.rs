use std::f64::consts::PI;

use glam::DVec3;
use leash_core::body::Kind;
use leash_core::rope::Settings;
use leash_core::spans::GripSettings;
use leash_world::{Event, GripRelease, NodeId, RopeId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::game::*;

/// Two loads, 20 m below two rings that are 1 m apart.
fn over_rings(game: &mut Game, masses: [f64; 2], friction: f64) -> (RopeId, [NodeId; 2]) {
    let rings = [0.0, 1.0].map(|x| game.post(DVec3::X * x));
    let loads = [0, 1].map(|side| game.add(Kind::Dynamic, DVec3::new(side as f64, -20.0, 0.0), masses[side]));
    let id = game.tie(loads[0], loads[1], Settings { friction, ..cable(41.0) });
    let mut rope = game.edit(id);
    rope.path.set_guides(rings.to_vec());
    rope.rebind();
    (id, loads)
}

/// A rope that hangs from the origin.
fn hanging(game: &mut Game, settings: Settings) -> RopeId {
    let (hook, end) = (game.post(DVec3::ZERO), game.post(DVec3::NEG_Y));
    let id = game.tie(hook, end, settings);
    let mut rope = game.edit(id);
    rope.untie(1);
    rope.rebind();
    id
}

/// A body is its own grip here.
fn grip(game: &mut Game, id: RopeId, at: DVec3, distance: f64, mass: f64, settings: GripSettings) -> NodeId {
    let body = game.add(Kind::Dynamic, at, mass);
    let mut rope = game.edit(id);
    assert!(rope.grab(body, distance, settings));
    rope.rebind();
    body
}

/// Checks the body's downward acceleration (m/s²) on each tick of a second.
fn check_fall(game: &mut Game, body: NodeId, expected: f64) {
    game.run(0.1, |_| ());
    for _ in 0..60 {
        let before = game.nodes[body].velocity.y;
        game.tick();
        assert_near((before - game.nodes[body].velocity.y) / DT, expected, 0.01);
    }
}

#[test]
fn friction_follows_the_capstan_law() {
    for (heavy, friction) in [(30.0, 0.2), (18.0, 0.2), (1000.0, 1.0), (30.0, 0.0)] {
        let mut game = Game::default();
        let (_, loads) = over_rings(&mut game, [10.0, heavy], friction);
        let held = 10.0 * (friction * PI).exp();
        check_fall(&mut game, loads[1], (G * (heavy - held) / (heavy + held)).max(0.0));
    }
}

#[test]
fn a_grip_slips_at_its_force_and_runs_off_a_free_end() {
    let mut game = Game::default();
    let rope = hanging(&mut game, cable(6.0));
    let settings = GripSettings { slip_force: 600.0, ..GripSettings::default() };
    let body = grip(&mut game, rope, DVec3::NEG_Y * 2.0, 2.0, 80.0, settings);
    check_fall(&mut game, body, G - 600.0 / 80.0);
    game.run(1.0, |_| ());
    assert_eq!(game.count(Event::GripReleased(body, GripRelease::RanOut)), 1);
}

#[test]
fn a_climb_stops_short_of_the_next_grip_and_each_span_bears_what_is_below() {
    let mut game = Game::default();
    let rope = hanging(&mut game, cable(10.0));
    grip(&mut game, rope, DVec3::NEG_Y * 4.0, 4.0, 80.0, GripSettings::default());
    let settings = GripSettings { climb_speed: 1.0, ..GripSettings::default() };
    let climber = grip(&mut game, rope, DVec3::NEG_Y * 6.0, 6.0, 50.0, settings);
    game.run(0.5, |_| ());
    game.run(1.0, |game| {
        assert_near(game.nodes[climber].velocity.y, 1.0, 0.01);
        for (distance, mass) in [(2.0, 130.0), (4.2, 50.0), (9.0, 0.0)] {
            assert_near(game.rope(rope).tension_at(distance), mass * G, 5.0);
        }
    });
    game.run(2.0, |_| ());
    assert_near(game.nodes[climber].position.y, -4.05, 0.003);
    assert_eq!(game.count(Event::Blocked(climber)), 1);
}

#[test]
fn a_slipping_winch_lengthens_the_rope_by_the_drop() {
    let mut game = Game::default();
    let (rope, load) = game.hang(50.0, Settings { reel_slip_force: 300.0, ..cable(2.0) });
    check_fall(&mut game, load, G - 300.0 / 50.0);
    assert_near(game.rope(rope).state.settings.max_length, -game.nodes[load].position.y, 1e-3);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    /// Nothing here does work, so what a whip or a stop puts in must stay small.
    #[test]
    fn grips_that_hold_or_slip_gain_no_energy(
        grips in prop::collection::vec((0.5..2.0, -1.0..2.3_f64, prop::option::of(0.0..2.0)), 1..5),
        angle in 0.0..1.5_f64,
    ) {
        let (mut game, way) = (Game::default(), DVec3::new(angle.sin(), -angle.cos(), 0.0));
        let (rope, mut distance, mut bodies) = (hanging(&mut game, cable(12.0)), 0.0, Vec::new());
        for (gap, exponent, holds) in grips {
            let mass = 10.0_f64.powf(exponent);
            let slip_force = holds.map_or(f64::INFINITY, |weights: f64| weights * mass * G);
            distance += gap;
            bodies.push(grip(&mut game, rope, way * distance, distance, mass, GripSettings { slip_force, ..GripSettings::default() }));
        }
        let energy = |game: &Game| {
            let nodes = bodies.iter().map(|&body| game.nodes[body]);
            let joules = nodes.clone().map(|node| node.mass * (0.5 * node.velocity.length_squared() + G * (node.position.y - 0.5 * DT * node.velocity.y)));
            joules.sum::<f64>() / nodes.map(|node| node.mass).sum::<f64>()
        };
        let start = energy(&game);
        for _ in 0..240 {
            game.tick();
            prop_assert!(energy(&game) < start + 0.1, "{} J/kg", energy(&game) - start);
        }
    }
}

#[test]
fn a_taut_rope_whose_ends_are_put_together_moves_with_each_end() {
    let mut game = Game::default();
    let (id, load) = game.hang(10.0, cable(2.0));
    game.run(0.1, |_| ());
    (game.nodes[load].position, game.nodes[load].velocity) = (DVec3::ZERO, DVec3::X * 4.0);
    assert!(game.edit(id).tension_at(0.0) > 0.0);
    assert_near(game.edit(id).velocity_at(0.0).length(), 0.0, 1e-9);
    assert_near(game.edit(id).velocity_at(2.0).distance(DVec3::X * 4.0), 0.0, 1e-9);
}
