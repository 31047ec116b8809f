use glam::{DVec3, dvec3};
use leash_core::body::Kind;
use leash_core::rope::Settings;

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
