//! One physics tick of every rope.

use super::batch::Batch;
use super::prefetch;
use crate::obstacles::Spaces;
use crate::tether::{self, SharedTether};

/// Ropes that share no body are solved this many at a time, while their data is in the CPU's cache.
const LONE_BATCH: usize = 8;

/// Scratch space that is kept between ticks.
#[derive(Default)]
pub struct Stepper {
    batch: Batch,
    pub spaces: Spaces,
    /// Ropes that may share a body with another.
    entangled: Vec<SharedTether>,
}

impl Stepper {
    /// Returns how many ropes were awake.
    pub fn step(&mut self, tethers: &[SharedTether], dt: f64) -> usize {
        self.batch.start_tick(dt);
        let mut awake = 0;
        for shared in prefetch::ahead(tethers, prefetch::for_solving) {
            tether::watch(shared);
            if shared.borrow().meets_obstacles() {
                let space = shared.borrow().space;
                tether::meet_obstacles(shared, self.spaces.obstacles(space));
            }
            let tether = shared.borrow();
            if !tether.pulls() {
                continue;
            } else if !tether.is_alone() {
                self.entangled.push(shared.clone());
            } else if !tether.is_asleep() {
                drop(tether);
                self.batch.add(shared);
                awake += 1;
                if awake % LONE_BATCH == 0 {
                    self.batch.finish();
                }
            }
        }
        self.spaces.end_tick();
        self.batch.finish();
        // All sleepers have been checked by now, and one that woke has taken its whole group along.
        for shared in self.entangled.drain(..) {
            if shared.borrow().pulls() && !shared.borrow().is_asleep() {
                self.batch.add(&shared);
                awake += 1;
            }
        }
        self.batch.finish();
        awake
    }
}
