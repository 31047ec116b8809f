use std::rc::Rc;

use glam::{DAffine3, DVec3, dvec3};
use leash_core::rope::Reason;
use leash_core::solid::{Obstacle, ObstacleId, Solid};
use leash_core::wrap::Obstruction;
use leash_world::{Event, NodeId, RopeId};

use crate::game::*;

/// A rope from (-3, 0, 0) to a walker that is about to go behind a 2 m pillar at the origin.
fn by_a_pillar(obstruction: Obstruction) -> (Game, RopeId, NodeId, NodeId) {
    let mut game = Game::default();
    let [a, walker, pillar] =
        [dvec3(-3.0, 0.0, 0.0), dvec3(3.0, 0.0, 5.0), DVec3::ZERO].map(|at| game.post(at));
    let (id, solid) =
        (ObstacleId { collider: pillar.0, shape: 0 }, Rc::new(Solid::cuboid(dvec3(1.0, 9.0, 1.0))));
    game.obstacles.0.extend(Obstacle::new(id, solid, DAffine3::IDENTITY));
    let rope = game.tie(a, walker, cable(20.0));
    game.edit(rope).set_obstruction(obstruction);
    (game, rope, walker, pillar)
}

#[test]
fn a_rope_takes_the_shortest_way_round_and_tells_of_the_pillar_once_each_way() {
    let (mut game, rope, walker, pillar) = by_a_pillar(Obstruction::Wrap);
    for speed in [-5.0, 5.0] {
        game.run(1.0, |game| {
            // The line from A grazes the near corner at z = 3, and the far one is passed below z = 1.
            let (z, to_corner) = (game.nodes[walker].position.z, 5f64.sqrt());
            let shortest = match z {
                3.0.. => z.hypot(6.0),
                1.0.. => to_corner + (z - 1.0).hypot(4.0),
                _ => to_corner + 2.0 + (z - 1.0).hypot(2.0),
            };
            assert_near(game.rope(rope).length(), shortest, 0.01);
            game.nodes[walker].position.z += speed * DT;
        });
        assert_eq!(game.world.body(pillar).is_some(), speed < 0.0);
    }
    assert_eq!(game.events.iter().filter(|event| matches!(event, Event::Wrapped { .. })).count(), 1);
    assert_eq!(game.count(Event::Unwrapped { rope, collider: pillar }), 1);
}

#[test]
fn a_rope_that_may_not_bend_goes_when_it_touches_the_corner() {
    let (mut game, rope, walker, _) = by_a_pillar(Obstruction::Break);
    game.run(1.0, |game| {
        let z = game.nodes[walker].position.z;
        assert!((z - 3.0).abs() < 0.1 || game.rope(rope).is_disposed() == (z < 3.0), "at {z}");
        game.nodes[walker].position.z -= 5.0 * DT;
    });
    assert_eq!(game.count(Event::Disposed(rope, Reason::Obstructed)), 1);
}
