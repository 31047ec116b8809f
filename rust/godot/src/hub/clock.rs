//! Calls the hub last in each physics tick and each frame.
//!
//! A timer of no length, connected as deferred, fires after every script, skeleton and tween has
//! moved things, whatever their priorities. No node is on the call stack then, so a signal handler
//! may free any of them.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beat {
    Tick,
    Frame,
}

#[derive(Default)]
pub struct Clock {
    armed: [bool; 2],
}

/// Has `action` called once, at the end of the present or the next beat.
pub fn arm(beat: Beat, action: fn()) {
    if super::is_quitting() || super::with(|hub| std::mem::replace(&mut hub.clock.armed[beat as usize], true))
    {
        return;
    }
    let Some(mut tree) = super::scene_tree() else { return };
    let timer = tree.create_timer_ex(0.0).process_always(true).process_in_physics(beat == Beat::Tick).done();
    let fire = Callable::from_fn("leash_clock", move |_| {
        super::with(|hub| hub.clock.armed[beat as usize] = false);
        action();
    });
    if let Some(mut timer) = timer {
        crate::connect::connect(&mut timer, "timeout", &fire, Some(ConnectFlags::DEFERRED));
    }
}
