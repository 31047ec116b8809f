//! What the ropes cost, for profiling.

use std::time::Duration;

use godot::prelude::*;

#[derive(Default)]
pub struct Statistics {
    /// Ropes that went through the solver in the last tick, and how long that tick took.
    pub awake: usize,
    pub solver_time: Duration,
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
