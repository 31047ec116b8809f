//! Finds the impulses: minimises `½ λᵀ H λ - excessᵀ λ` within the rows' bounds.
//!
//! Rows are either free or held at a bound. Each round solves the free rows exactly, holds those
//! that left their bounds, and then frees held rows that want to move inward. The accepted answer
//! only ever improves, so running out of work leaves a valid one.

use super::system::System;
use super::tolerances::{FEWEST_ROUNDS, HELD_ROW_MISS, MOST_ROUNDS, SOLVE_WORK};

#[derive(Debug, Default)]
pub(super) struct ActiveSet {
    trial: Vec<f64>,
    /// `excess - H trial`.
    residual: Vec<f64>,
    step: Vec<f64>,
}

impl ActiveSet {
    /// Leaves the impulses in the rows, and the velocities that they remove in `responses`.
    /// Returns the work it took.
    pub fn solve(&mut self, system: &mut System) -> usize {
        for row in &mut system.rows {
            row.impulse = row.impulse.clamp(row.lower, row.upper);
            let inside = row.lower < row.impulse && row.impulse < row.upper;
            row.free = inside || (row.free && row.lower < row.upper && row.impulse < row.upper);
        }
        let mut best = self.restart(system);
        // Holding every offender at once is fast but can go uphill; then go one bound at a time.
        let mut careful = false;
        let mut work = 0;
        for round in 0..MOST_ROUNDS {
            work += system.solve_free(&self.residual, &mut self.step);
            let hit_a_bound =
                if careful { self.step_to_first_bound(system) } else { self.step_and_clamp(system) };
            let cost = self.evaluate(system);
            let improved = cost <= best + 1e-12 * best.abs();
            if improved {
                best = cost;
                for (row, impulse) in system.rows.iter_mut().zip(&self.trial) {
                    row.impulse = *impulse;
                }
            }
            if round >= FEWEST_ROUNDS && work > SOLVE_WORK {
                break;
            } else if hit_a_bound {
                continue;
            } else if !improved && !careful {
                careful = true;
                self.restart(system);
                for row in &mut system.rows {
                    row.free = row.lower < row.impulse && row.impulse < row.upper;
                }
            } else if !self.free_eager_rows(system) {
                break;
            }
        }
        if system.rows.iter().zip(&self.trial).any(|(row, trial)| row.impulse != *trial) {
            self.restart(system);
        }
        work
    }

    /// Goes back to the accepted impulses, and returns their cost.
    fn restart(&mut self, system: &mut System) -> f64 {
        self.trial.clear();
        self.trial.extend(system.rows.iter().map(|row| row.impulse));
        self.evaluate(system)
    }

    fn evaluate(&mut self, system: &mut System) -> f64 {
        system.multiply(&self.trial, &mut self.residual);
        let mut cost = 0.0;
        for ((row, impulse), entry) in system.rows.iter().zip(&self.trial).zip(&mut self.residual) {
            cost += impulse * (0.5 * *entry - row.excess);
            *entry = row.excess - *entry;
        }
        cost
    }

    fn step_and_clamp(&mut self, system: &mut System) -> bool {
        let mut hit = false;
        for ((row, impulse), step) in system.rows.iter_mut().zip(&mut self.trial).zip(&self.step) {
            let wanted = *impulse + step;
            *impulse = wanted.clamp(row.lower, row.upper);
            if *impulse != wanted {
                row.free = false;
                hit = true;
            }
        }
        hit
    }

    fn step_to_first_bound(&mut self, system: &mut System) -> bool {
        let bound = |index: usize, system: &System| {
            let row = &system.rows[index];
            if self.step[index] > 0.0 { row.upper } else { row.lower }
        };
        let moving = || (0..self.step.len()).filter(|&index| self.step[index] != 0.0);
        let shares = moving().map(|index| (bound(index, system) - self.trial[index]) / self.step[index]);
        let share = shares.fold(1.0, f64::min);
        for index in moving() {
            let bound = bound(index, system);
            if (bound - self.trial[index]) / self.step[index] <= share {
                self.trial[index] = bound;
                system.rows[index].free = false;
            } else {
                self.trial[index] += share * self.step[index];
            }
        }
        share < 1.0
    }

    fn free_eager_rows(&self, system: &mut System) -> bool {
        let mut any = false;
        for ((row, &impulse), &residual) in system.rows.iter_mut().zip(&self.trial).zip(&self.residual) {
            let eager = (residual > HELD_ROW_MISS && impulse < row.upper)
                || (residual < -HELD_ROW_MISS && impulse > row.lower);
            if eager && !row.free {
                row.free = true;
                any = true;
            }
        }
        any
    }
}
