use glam::DVec3;
use leash_core::body::Kind;
use leash_core::rope::Reason;
use leash_world::{Host, NodeId, Presence, RopeId};

use crate::game::*;

/// Two loads, one under the other, that have hung until they slept.
fn sleeping_chain() -> (Game, [RopeId; 2], [NodeId; 2]) {
    let mut game = Game::default();
    let (upper, first) = game.hang(10.0, cable(2.0));
    let second = game.add(Kind::Dynamic, DVec3::NEG_Y * 4.0, 5.0);
    let lower = game.tie(first, second, cable(2.0));
    game.run(0.9, |game| assert!(!game.world.is_asleep(upper)));
    game.run(0.5, |_| ());
    (game, [upper, lower], [first, second])
}

#[test]
fn a_still_group_sleeps_and_keeps_its_tensions() {
    let (mut game, [upper, lower], [_, second]) = sleeping_chain();
    game.run(1.0, |game| {
        assert!(game.stepper.awake == 0 && game.nodes[second].asleep);
        assert_near(game.rope(upper).state.tension, 15.0 * G, 0.1);
        assert_near(game.rope(lower).state.tension, 5.0 * G, 0.1);
    });
}

#[test]
fn whatever_disturbs_one_member_wakes_the_whole_group() {
    type Disturbance = fn(&mut Game, RopeId, NodeId);
    let disturbances: [Disturbance; 3] = [
        |game, _, load| game.nodes[load].asleep = false,
        |game, _, _| game.nodes[NodeId(1)].position.x += 0.01,
        |game, rope, _| game.edit(rope).set_length(2.1),
    ];
    for disturb in disturbances {
        let (mut game, [_, lower], [_, second]) = sleeping_chain();
        disturb(&mut game, lower, second);
        game.tick();
        assert_eq!(game.stepper.awake, 2);
    }
}

#[test]
fn writing_the_present_length_wakes_nothing() {
    let (mut game, [upper, _], _) = sleeping_chain();
    game.run(0.5, |game| {
        game.edit(upper).set_length(2.0);
        assert!(game.world.is_asleep(upper));
    });
}

#[test]
fn a_sleeping_load_falls_when_its_rope_goes() {
    let (mut game, [_, lower], [_, second]) = sleeping_chain();
    game.edit(lower).dispose(Reason::Disposed);
    game.run(0.5, |_| ());
    assert_near(game.nodes[second].velocity.y, -0.5 * G, 1e-6);
}

#[test]
fn a_steady_tick_of_the_world_allocates_nothing() {
    let mut game = Game::default();
    for _ in 0..20 {
        let (_, load) = game.hang(10.0, cable(2.0));
        game.nodes[load].velocity.x = 1.0;
    }
    game.run(1.0, |_| ());
    assert_eq!(allocation_counter::measure(|| game.run(1.0, |_| ())).count_total, 0);
}

#[test]
fn a_sleepers_stillness_lasts_until_its_route_may_have_changed() {
    type Change = fn(&mut Game, RopeId, NodeId);
    let changes: [Change; 4] = [
        |game, _, load| game.nodes[load].position.x += 0.01,
        |game, _, _| game.nodes[NodeId(1)].position.x += 0.01,
        |game, rope, _| game.edit(rope).set_length(2.1),
        |game, _, load| game.set_presence(load, Presence::Freed),
    ];
    for change in changes {
        let mut game = Game::default();
        let (rope, load) = game.hang(10.0, cable(2.0));
        let stillness = |game: &Game| {
            game.world.stillness(rope, |node, record, local| game.nodes.tied_place(node, record, local))
        };
        game.run(0.9, |game| assert_eq!(stillness(game), None));
        game.run(0.5, |_| ());
        let asleep = stillness(&game);
        game.run(0.5, |game| assert!(asleep.is_some() && stillness(game) == asleep));
        change(&mut game, rope, load);
        game.run(3.0, |game| assert_ne!(stillness(game), asleep));
    }
}
