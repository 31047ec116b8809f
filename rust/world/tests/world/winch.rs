use leash_core::rope::Settings;
use leash_world::Event;

use crate::game::*;

#[test]
fn a_winch_lifts_at_its_speed_and_tells_once_that_it_has_arrived() {
    let mut game = Game::default();
    let (rope, load) = game.hang(50.0, cable(10.0));
    game.edit(rope).reel_to(4.0, 2.0);
    let mut time = 0.0;
    game.run(5.0, |game| {
        assert_near(game.rope(rope).length(), game.rope(rope).state.settings.max_length, 1e-3);
        if (0.5..2.5).contains(&time) {
            assert_near(game.nodes[load].velocity.y, 2.0, 1e-3);
            assert_near(game.rope(rope).state.tension, 50.0 * G, 1.0);
        }
        time += DT;
    });
    assert_eq!((game.rope(rope).state.settings.max_length, game.count(Event::ReelFinished(rope))), (4.0, 1));
}

#[test]
fn a_winch_weaker_than_its_load_stalls_and_holds() {
    let mut game = Game::default();
    let (rope, load) = game.hang(50.0, Settings { reel_max_force: 400.0, ..cable(10.0) });
    game.edit(rope).reel_to(4.0, 2.0);
    game.run(3.0, |game| assert_near(game.nodes[load].position.y, -10.0, 1e-3));
    assert_eq!(game.count(Event::ReelFinished(rope)), 0);
}
