use glam::DVec3;
use leash_core::body::{Kind, Response};
use leash_world::Event;

use crate::game::*;

#[test]
fn two_kinematic_ends_share_the_overshoot_equally() {
    let mut game = Game::default();
    let [a, b] = [0.0, 2.0].map(|x| game.add(Kind::Kinematic, DVec3::X * x, 0.0));
    game.tie(a, b, cable(2.0));
    let mut pushed = 0.0;
    game.run(1.0, |game| {
        assert_near(game.nodes[a].position.x, pushed / 2.0, 1e-4);
        assert_near(game.nodes[b].position.x, 2.0 + pushed / 2.0, 1e-4);
        game.nodes[b].position.x += 3.0 * DT;
        pushed += 3.0 * DT;
    });
}

#[test]
fn a_floor_stops_a_kinematic_end_and_it_slides_along() {
    let mut game = Game::default();
    game.nodes.floor = Some(0.0);
    let (winch, cart) = (game.post(DVec3::new(4.0, -3.0, 0.0)), game.add(Kind::Kinematic, DVec3::ZERO, 0.0));
    let rope = game.tie(winch, cart, cable(5.0));
    game.run(1.0, |game| {
        assert!(game.nodes[cart].position.y > -1e-6 && game.rope(rope).length() < 5.001);
        game.nodes[winch].position.x += DT;
    });
    assert_near(game.nodes[cart].position.x, 1.0, 0.002);
}

#[test]
fn an_anchored_end_is_never_moved_and_gets_its_sync_back() {
    let mut game = Game::default();
    let (lift, load) =
        (game.add(Kind::Kinematic, DVec3::ZERO, 0.0), game.add(Kind::Dynamic, DVec3::NEG_Y, 10.0));
    let rope = game.tie(lift, load, cable(2.0));
    game.tick();
    assert_eq!((game.count(Event::MayMove(lift)), game.synced.len()), (1, 0));
    game.edit(rope).path.ends[0].response = Response::Anchor;
    game.edit(rope).rebind();
    game.run(2.0, |game| assert_eq!(game.nodes[lift].position, DVec3::ZERO));
    assert_eq!(game.synced, [lift]);
    assert_near(game.rope(rope).state.tension, 10.0 * G, 0.1);
}
