use glam::DVec3;
use leash_core::body::Kind;
use leash_core::rope::{Reason, Settings};
use leash_world::GripRelease;
use leash_world::NodeId;
use leash_world::grapple::Release;
use leash_world::{Event, Presence};

use crate::game::*;

#[test]
fn a_rope_stops_pulling_as_its_end_leaves_and_goes_when_the_frame_ends() {
    for presence in [Presence::Freed, Presence::OutsideTree] {
        let mut game = Game::default();
        let (rope, load) = game.hang(10.0, cable(2.0));
        game.tick();
        game.set_presence(load, presence);
        assert!(!game.rope(rope).pulls() && !game.rope(rope).is_disposed());
        game.run(0.1, |_| ());
        assert_eq!(game.count(Event::Disposed(rope, Reason::EndLost)), 1);
        assert!(game.nodes.tracked.is_empty());
    }
}

#[test]
fn an_end_that_is_back_within_the_frame_keeps_its_rope() {
    let mut game = Game::default();
    let (rope, load) = game.hang(10.0, cable(2.0));
    game.run(0.5, |game| {
        game.set_presence(load, Presence::OutsideTree);
        game.set_presence(load, Presence::InTree);
        assert_near(game.nodes[load].position.y, -2.0, 1e-3);
    });
    assert_eq!((game.count(Event::Tightened(rope)), game.count(Event::Slackened(rope))), (1, 0));
}

#[test]
fn a_rope_waits_for_an_end_that_has_never_been_in_the_tree() {
    let mut game = Game::default();
    let [a, b] = [DVec3::ZERO, DVec3::X].map(|at| game.post(at));
    game.nodes[b].presence = Presence::OutsideTree;
    let rope = game.tie(a, b, cable(2.0));
    game.run(0.5, |game| assert!(!game.rope(rope).pulls() && !game.rope(rope).is_disposed()));
    game.set_presence(b, Presence::InTree);
    game.tick();
    assert!(game.rope(rope).pulls());
}

#[test]
fn an_overload_breaks_the_rope_and_then_disposes_it_once() {
    let mut game = Game::default();
    let (rope, _) = game.hang(200.0, Settings { break_force: 1500.0, ..cable(2.0) });
    game.run(0.5, |game| game.edit(rope).rebind());
    game.edit(rope).dispose(Reason::Dropped);
    game.tick();
    game.events.retain(|event| matches!(event, Event::Broke { .. } | Event::Disposed(..)));
    let [Event::Broke { tension, .. }, Event::Disposed(_, Reason::Snapped)] = game.events[..] else {
        panic!("{:?}", game.events);
    };
    assert_near(tension, 200.0 * G, 1.0);
}

#[test]
fn losing_the_tool_releases_what_it_holds() {
    let mut game = Game::default();
    let ((rope, _), tool) = (game.hang(10.0, cable(2.0)), game.post(DVec3::X));
    game.edit(rope).give_to(tool);
    game.edit(rope).rebind();
    assert_eq!(game.world.held_by(tool), [rope]);
    game.set_presence(tool, Presence::Freed);
    game.tick();
    assert_eq!(game.count(Event::Released { tool, reason: Release::Unequipped }), 1);
    assert_eq!(game.count(Event::Disposed(rope, Reason::Unequipped)), 1);
}

#[test]
fn the_id_of_a_removed_rope_finds_nothing_when_its_slot_is_used_again() {
    let mut game = Game::default();
    let (old, load) = game.hang(10.0, cable(2.0));
    game.world.remove_rope(old, &mut game.nodes);
    let (new, _) = game.hang(10.0, cable(2.0));
    game.tick();
    assert!(game.world.rope(old).is_none() && game.world.body(load).is_none());
    assert_eq!(game.world.ropes_in_tree().map(|(id, _)| id).collect::<Vec<_>>(), [new]);
}

#[test]
fn a_cut_piece_that_is_freed_before_it_enters_the_tree_lets_go_of_its_grip() {
    let mut game = Game::default();
    let (rope, _) = game.hang(10.0, cable(4.0));
    let grip = game.add(Kind::Dynamic, DVec3::NEG_Y * 3.0, 1.0);
    assert!(game.edit(rope).grab(grip, 3.0, Default::default()));
    game.edit(rope).rebind();
    let piece = game.world.add_rope(NodeId(99));
    game.edit(rope).cut(2.0, piece, false);
    game.edit(rope).rebind();
    assert_eq!(game.world.rope_held_by(grip), Some(piece));
    game.world.remove_rope(piece, &mut game.nodes);
    game.tick();
    assert_eq!(game.count(Event::GripReleased(grip, GripRelease::RopeLost)), 1);
    assert_eq!(game.world.rope_held_by(grip), None);
}
