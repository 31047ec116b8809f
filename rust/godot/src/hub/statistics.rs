//! What the ropes cost, for profiling.

use std::time::Duration;

use godot::classes::Performance;
use godot::prelude::*;

#[derive(Default)]
pub struct Statistics {
    /// Ropes that went through the solver in the last tick, and how long that tick took.
    pub awake: usize,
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
    if !super::with(|hub| std::mem::replace(&mut hub.statistics.has_monitors, true)) {
        for (name, key) in MONITORS {
            let read = Callable::from_fn("leash_monitor", move |_| to_dictionary().get_or_nil(key));
            Performance::singleton().add_custom_monitor(name, &read);
        }
    }
}

pub fn remove_monitors() {
    if super::with(|hub| hub.statistics.has_monitors) {
        let mut performance = Performance::singleton();
        for (name, _) in MONITORS {
            if performance.has_custom_monitor(name) {
                performance.remove_custom_monitor(name);
            }
        }
    }
}

pub fn to_dictionary() -> VarDictionary {
    super::with(|hub| {
        let mut figures = VarDictionary::new();
        figures.set("ropes", hub.tethers.len() as i64);
        figures.set("awake_ropes", hub.statistics.awake as i64);
        figures.set("solver_usec", hub.statistics.solver_time.as_secs_f64() * 1e6);
        for (name, count) in crate::drawing::statistics() {
            figures.set(name, count);
        }
        figures
    })
}
