use glam::DVec3;
use leash_core::body::Kind;
use leash_core::rope::Settings;
use leash_world::Presence;

use crate::game::*;

#[test]
fn a_joined_load_is_held_sleeps_with_its_rope_and_wakes_it_by_going() {
    let mut game = Game::default();
    let (rope, hook) = game.hang(1.0, cable(3.0));
    let load = game.add(Kind::Dynamic, DVec3::NEG_Y * 3.5, 100.0);
    game.nodes.pins.push([hook, load]);
    game.run(2.0, |game| assert_near(game.nodes[load].position.y, -3.5, 1e-3));
    assert_near(game.rope(rope).state.tension, 101.0 * G, 1.0);
    assert!(game.world.is_asleep(rope) && game.nodes[load].asleep);

    game.nodes.pins.clear();
    game.set_presence(load, Presence::Freed);
    game.run(0.2, |game| assert_near(game.nodes[hook].velocity.length(), 0.0, 1e-2));
    assert_near(game.rope(rope).state.tension, G, 0.1);
    assert!(game.world.body(load).is_none());
}

#[test]
fn an_anchor_that_moves_once_in_four_ticks_hoists_steadily() {
    let mut game = Game::default();
    let (rope, load) = game.hang(50.0, cable(3.0));
    let hook = game.rope(rope).path.ends[0].node.unwrap();
    game.tick();
    for frame in 0..20 {
        game.nodes[hook].position.y += 2.0 * 4.0 * DT;
        game.world.follow_anchors(4.0 * DT, DT, &game.nodes);
        for _ in 0..4 {
            game.tick();
            if frame > 4 {
                assert_near(game.nodes[load].velocity.y, 2.0, 1e-3);
                assert_near(game.rope(rope).state.tension, 50.0 * G, 5.0);
            }
        }
    }
}

#[test]
fn a_jump_of_both_ends_is_no_event_and_a_jump_of_one_snaps_the_rope() {
    let mut game = Game::default();
    let (rope, load) = game.hang(50.0, Settings { break_force: 600.0, ..cable(3.0) });
    let hook = game.rope(rope).path.ends[0].node.unwrap();
    game.run(0.2, |_| {});
    [hook, load].into_iter().for_each(|node| game.nodes[node].position += DVec3::new(300.0, 20.0, -400.0));
    game.run(0.2, |game| assert_near(game.nodes[load].velocity.length(), 0.0, 1e-2));
    assert!(!game.rope(rope).is_disposed());
    game.nodes[hook].position.y += 20.0;
    game.tick();
    assert!(game.rope(rope).is_disposed());
}
