//! What the ropes cost, for profiling.

use std::time::Duration;

use godot::classes::Performance;
use godot::prelude::*;

#[derive(Default)]
pub struct Statistics {
    /// How long the last tick's step took.
    pub solver_time: Duration,
    has_monitors: bool,
}

/// The debugger's custom monitors, each with its key in [`to_dictionary`].
const MONITORS: [(&str, &str); 3] = [
    ("Leash/Ropes", "ropes"),
    ("Leash/Awake ropes", "awake_ropes"),
    ("Leash/Solver time (µs)", "solver_usec"),
];

pub fn add_monitors() {
    if !super::with(|runtime| std::mem::replace(&mut runtime.statistics.has_monitors, true)) {
        for (name, key) in MONITORS {
            let read = Callable::from_fn("leash_monitor", move |_| to_dictionary().get_or_nil(key));
            Performance::singleton().add_custom_monitor(name, &read);
        }
    }
}

pub fn remove_monitors() {
    if super::with(|runtime| runtime.statistics.has_monitors) {
        let mut performance = Performance::singleton();
        for (name, _) in MONITORS {
            if performance.has_custom_monitor(name) {
                performance.remove_custom_monitor(name);
            }
        }
    }
}

pub fn to_dictionary() -> VarDictionary {
    super::with(|runtime| {
        let mut figures = VarDictionary::new();
        figures.set("ropes", runtime.world.active_count() as i64);
        figures.set("awake_ropes", runtime.stepper.awake as i64);
        figures.set("solver_usec", runtime.statistics.solver_time.as_secs_f64() * 1e6);
        for (name, count) in crate::draw::statistics() {
            figures.set(name, count);
        }
        figures
    })
}
