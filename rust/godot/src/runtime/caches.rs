//! Lets go of the copies of the engine's shapes when nothing needs them.

use super::with;
use crate::engine::tree;

/// Seconds. The shape of a level that has gone must not stay in memory, though no tick may come.
const SWEEP_INTERVAL: f64 = 2.0;

/// Call at the end of each tick. With no ropes it may be the last, even in a pause.
pub fn tidy() {
    with(|runtime| {
        if runtime.world.active_count() == 0 {
            runtime.spaces.rest();
        }
        if runtime.spaces.has_big_solids() && !std::mem::replace(&mut runtime.is_sweep_due, true) {
            tree::after(SWEEP_INTERVAL, sweep);
        }
    });
}

fn sweep() {
    with(|runtime| {
        runtime.is_sweep_due = false;
        runtime.spaces.sweep();
    });
    tidy();
}
