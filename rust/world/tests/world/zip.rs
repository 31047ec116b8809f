use leash_world::zip::{Zip, ZipOrder};

use crate::game::*;

const ORDER: ZipOrder = ZipOrder { speed: 5.0, shortest: 1.0, longest: 30.0 };

#[test]
fn a_zip_arrives_once_and_holds() {
    let (mut game, mut zip, mut arrivals) = (Game::default(), Zip::default(), 0);
    let (rope, load) = game.hang(80.0, cable(10.0));
    for _ in 0..180 {
        arrivals += u32::from(zip.tick(&mut game.edit(rope), ORDER, true));
        game.run(DT, |_| ());
    }
    assert_near(game.rope(rope).state.settings.max_length, 1.0, 1e-9);
    assert!(game.nodes[load].position.y > -1.001);
    assert_eq!(arrivals, 1);
}

#[test]
fn a_zip_leaves_the_winch_to_its_owner_and_to_a_later_command() {
    let (mut game, mut zip) = (Game::default(), Zip::default());
    let (rope, _) = game.hang(80.0, cable(10.0));
    Zip::default().tick(&mut game.edit(rope), ORDER, false);
    assert_eq!(game.rope(rope).state.winch, None);
    zip.tick(&mut game.edit(rope), ORDER, true);
    game.edit(rope).reel_to(1.0, 2.0);
    zip.tick(&mut game.edit(rope), ORDER, true);
    assert_eq!(game.rope(rope).state.winch.map(|winch| winch.speed), Some(2.0));
}
