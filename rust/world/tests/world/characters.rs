use glam::{DVec3, dvec3};
use leash_core::body::Kind;
use leash_core::rope::Settings;
use leash_world::{NodeId, RopeId};

use crate::game::*;

#[test]
fn a_swing_keeps_its_length_and_energy() {
    let mut game = Game::default();
    let (hook, player) = (game.post(DVec3::ZERO), game.add(Kind::Character, dvec3(3.0, -4.0, 0.0), 0.0));
    let rope = game.tie(hook, player, Settings { max_length: 5.0, ..Settings::default() });
    game.run(10.0, |game| {
        let node = game.nodes[player];
        let height = node.position.y - 0.5 * DT * node.velocity.y;
        assert_near(0.5 * node.velocity.length_squared() + G * height, -4.0 * G, 0.02 * G);
        assert_near(game.rope(rope).length(), 5.0, 1e-3);
        game.run_script(player, DVec3::ZERO);
    });
}

#[test]
fn a_walker_stops_at_the_end_of_its_lead_and_stays_on_the_floor() {
    let mut game = Game::default();
    game.nodes.floor = Some(0.0);
    let (post, dog) = (game.post(dvec3(0.0, 3.0, 0.0)), game.add(Kind::Character, DVec3::ZERO, 0.0));
    let rope = game.tie(post, dog, Settings { max_length: 5.0, ..Settings::default() });
    game.run(3.0, |game| {
        assert!(game.rope(rope).length() < 5.001 && game.nodes[dog].position.y < 1e-4);
        game.run_script(dog, DVec3::X * 4.0);
    });
    assert_near(game.nodes[dog].position.x, 4.0, 0.002);
}

#[test]
fn a_walker_holds_a_load_up_to_its_strength_and_is_dragged_by_more() {
    for (mass, holds) in [(50.0, true), (70.0, false)] {
        let mut game = Game::default();
        game.nodes.floor = Some(0.0);
        let load = game.add(Kind::Dynamic, DVec3::NEG_Y * 5.0, mass);
        let (wheel, player) = (game.post(DVec3::ZERO), game.add(Kind::Character, DVec3::X * 10.0, 0.0));
        game.nodes[player].on_floor = true;
        let rope = game.tie(load, player, cable(15.0));
        game.edit(rope).path.set_guides(vec![wheel]);
        game.edit(rope).rebind();
        game.run(1.0, |game| game.run_script(player, DVec3::ZERO));
        // 600 N of strength against 490 and 686 N of weight.
        assert_eq!(game.nodes[load].position.y > -5.01, holds, "{mass} kg");
    }
}

/// Swings from 60° on 5 m, by a script whose velocity for the tick is `script(velocity)`.
fn swing_by(mut script: impl FnMut(DVec3) -> DVec3, seconds: f64) -> (Game, RopeId, NodeId) {
    let mut game = Game::default();
    let hook = game.post(DVec3::ZERO);
    let player = game.add(Kind::Character, DVec3::new(18.75_f64.sqrt(), -2.5, 0.0), 80.0);
    let rope = game.tie(hook, player, cable(5.0));
    game.run(seconds, |game| game.slide(player, script(game.nodes[player].velocity)));
    (game, rope, player)
}

#[test]
fn scripts_that_erase_their_speed_swing_with_a_pendulums_period() {
    // T = 2π √(L/g) (1 + θ²/16 + 11 θ⁴/3072).
    let angle = 60_f64.to_radians();
    let period = |gravity: f64| {
        std::f64::consts::TAU
            * (5.0 / gravity).sqrt()
            * (1.0 + angle.powi(2) / 16.0 + 11.0 * angle.powi(4) / 3072.0)
    };
    let mut own_fall = 0.0;
    let scripts: [(f64, &mut dyn FnMut(DVec3) -> DVec3); 4] = [
        (G, &mut |velocity| DVec3::Y * (velocity.y - G * DT)),
        (G, &mut |velocity| velocity * DVec3::new(0.85, 1.0, 0.85) - DVec3::Y * G * DT),
        (30.0, &mut |velocity| DVec3::Y * (velocity.y - 30.0 * DT)),
        (G, &mut |_| {
            own_fall += G * DT;
            DVec3::NEG_Y * own_fall
        }),
    ];
    for (gravity, script) in scripts {
        let (game, _, player) = swing_by(script, 0.5 * period(gravity));
        let far_side = DVec3::new(-(18.75_f64.sqrt()), -2.5, 0.0);
        assert_near(game.nodes[player].position.distance(far_side), 0.0, 0.1);
    }
}

#[test]
fn a_character_that_lets_go_keeps_its_level_speed_until_it_lands() {
    let script = |velocity: DVec3| DVec3::Y * (velocity.y - G * DT);
    let (mut game, rope, player) = swing_by(script, 1.2);
    let speed = game.nodes[player].velocity.x;
    assert_near(speed, -(2.0 * G * 2.5).sqrt(), 0.1);
    game.edit(rope).state.settings.max_length = 100.0;
    game.nodes.floor = Some(-10.0);
    game.run(0.9, |game| {
        assert_near(game.nodes[player].velocity.x, speed, 1e-3);
        game.slide(player, script(game.nodes[player].velocity));
    });
    game.run(0.3, |game| game.slide(player, script(game.nodes[player].velocity)));
    assert_eq!(game.nodes[player].velocity, DVec3::ZERO);
}
