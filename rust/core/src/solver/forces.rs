//! Stage one: the tensions that act on dynamic bodies and on characters.
//!
//! A rope pushes along its present direction but aims at its true length after the tick (SHAKE),
//! which is what keeps a swing's energy. That length is not linear in the velocities, so the
//! linear problem is solved in passes, each with the curvature that the one before it found.

use glam::DVec3;

use super::Group;
use super::system::Twist;
use super::tolerances::{
    DAMPED_CURVE, EXACT_CURVE, HURRIED_CURVE, ROPE_WORK, SETTLED_CURVE, SETTLED_FORCE, TICK_WORK,
};

/// Each fallback with its most passes, and how far (m) the curvature may still move after them
/// before the tick is redone in the next fallback.
const FALLBACKS: [(Fallback, usize, f64); 3] = [
    (Fallback::Exact, 10, EXACT_CURVE),
    (Fallback::Damped, 12, DAMPED_CURVE),
    (Fallback::Linear, 3, f64::INFINITY),
];

/// How the passes treat what is not linear.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fallback {
    /// Keeps energy.
    Exact,
    /// Damps sideways motion: loses energy, but tames a whip.
    Damped,
    /// Ignores curvature as well: stretches for a tick, but cannot diverge.
    Linear,
}

/// What the last pass changed.
#[derive(Default)]
struct PassChange {
    curve: f64,
    forces: bool,
    /// Rows that are not a rope's law would be other ones now.
    rows: bool,
}

impl Group<'_> {
    /// Leaves the forces in the plans and the outcomes, and the velocities in the motions.
    pub(super) fn solve_forces(&mut self) {
        if !self.solve_lone_rope() && self.reset_to_free_motion() {
            self.ropes.iter().for_each(|&rope| self.aim_legs(rope));
            let separation = self.ropes.iter().map(|&rope| self.work.plans[rope].separation(self.dt));
            let separation = separation.fold(0.0, f64::max);
            for (fallback, passes, acceptable) in FALLBACKS {
                if self.run_passes(fallback, passes, separation) <= acceptable {
                    break;
                }
            }
            self.write_forces();
        }
    }

    /// Returns whether any rope has something to hold.
    fn reset_to_free_motion(&mut self) -> bool {
        let mut changed = self.has_characters;
        for &body in self.bodies {
            let motion = &mut self.work.motions[body];
            changed |= motion.solved;
            (motion.next, motion.solved) = (motion.free, false);
            let outcome = &mut self.data.bodies[body].outcome;
            (outcome.force, outcome.torque) = Default::default();
        }
        let mut engaged = self.has_surfaces();
        for &rope in self.ropes {
            if changed {
                self.work.plans[rope].path_after = self.predicted_length(rope);
            }
            engaged |= self.work.plans[rope].pulls_by_force() && self.is_engaged(rope) || self.is_busy(rope);
        }
        if !engaged {
            self.ropes.iter().for_each(|&rope| self.work.plans[rope].pulls = [0.0; 2]);
            self.read_character_rows();
        }
        engaged
    }

    /// Returns how far the curvature moved in the last pass.
    fn run_passes(&mut self, fallback: Fallback, passes: usize, separation: f64) -> f64 {
        for &rope in self.ropes {
            let plan = &mut self.work.plans[rope];
            let [first, second] = self.data.ropes[rope].state.history.pulls;
            (plan.curve, plan.peak, plan.was_tried) = (0.0, first + second, false);
            plan.pin.iter_mut().for_each(|pin| pin.curve = DVec3::ZERO);
            self.leg_indices(rope).for_each(|leg| self.work.legs[leg].curve = 0.0);
        }
        let mut change = PassChange::default();
        let mut work = 0;
        for pass in 0..passes {
            let sensitive = self.build_rows(fallback, separation);
            work += self.work.active_set.solve(&mut self.work.system);
            change = self.read_rows(fallback);
            let stiffened = !sensitive && change.forces && self.needs_stiffness_rows(fallback);
            let has_changed = change.forces && sensitive || stiffened || change.rows;
            if change.curve < SETTLED_CURVE && !has_changed {
                break;
            } else if pass > 0
                && work > ROPE_WORK.saturating_mul(self.ropes.len()).clamp(TICK_WORK.0, TICK_WORK.1)
            {
                // Out of time: a small leftover is better than another fallback's passes.
                return if change.curve < HURRIED_CURVE { 0.0 } else { change.curve };
            }
        }
        change.curve
    }

    fn read_rows(&mut self, fallback: Fallback) -> PassChange {
        let mut change = PassChange::default();
        for &body in self.bodies {
            let motion = &mut self.work.motions[body];
            motion.next = motion.free - self.work.system.responses[motion.slot];
            motion.solved = true;
        }
        let differs = |old: f64, new: f64| (new - old).abs() > SETTLED_FORCE * new.abs().max(old.abs());
        for &rope in self.ropes {
            let path_after = self.predicted_length(rope);
            self.work.plans[rope].path_after = path_after;
            let plan = self.work.plans[rope];
            if !plan.pulls_by_force() {
                continue;
            }
            let follows_curve = fallback != Fallback::Linear;
            let (pulls, curve_moved, has_new_rows) = if let Some(pin) = plan.pin {
                let (pull, curve_moved, is_unsettled) = self.read_pin(rope, pin, follows_curve);
                ([pull, 0.0], curve_moved, is_unsettled)
            } else {
                let rows = &self.work.system.rows[plan.rows.0..][..plan.rows.1];
                let pulls = [0, 1].map(|row| rows.get(row).map_or(0.0, |row| row.impulse / self.dt));
                let has_new_stops = self.find_stops(rope);
                (pulls, if follows_curve { self.update_curves(rope) } else { 0.0 }, has_new_stops)
            };
            change.forces |= differs(plan.pull(), pulls[0] + pulls[1]);
            change.rows |= has_new_rows;
            let plan = &mut self.work.plans[rope];
            (plan.pulls, plan.peak) = (pulls, plan.peak.max(pulls[0] + pulls[1]));
            // A rope that stays slack does not care how its ends curve.
            let length = self.data.ropes[rope].state.settings.max_length + plan.reel.min(0.0);
            if plan.is_loaded() || plan.path_before.max(path_after) > length {
                change.curve = change.curve.max(curve_moved);
            }
        }
        change.rows |= self.read_pairs() | self.read_character_rows() | self.update_friction();
        change
    }

    /// Returns how far (m) the curvatures of the rope's rows have moved.
    fn update_curves(&mut self, rope: usize) -> f64 {
        let (mut sum, mut moved) = (0.0, 0.0);
        for index in self.leg_indices(rope) {
            let (curve, leg) = (self.leg_curve(index), &mut self.work.legs[index]);
            if leg.is_stopped {
                moved += (std::mem::replace(&mut leg.curve, curve) - curve).abs();
            } else {
                sum += curve;
            }
        }
        moved + (std::mem::replace(&mut self.work.plans[rope].curve, sum) - sum).abs()
    }

    pub(super) fn is_pulled(&self) -> bool {
        self.ropes.iter().any(|&rope| self.work.plans[rope].is_loaded() || self.is_heavy(rope))
    }

    fn write_forces(&mut self) {
        self.leave_share_to_engine();
        let system = &self.work.system;
        for row in system.rows.iter().filter(|row| row.impulse != 0.0) {
            for term in system.terms[row.terms.clone()].iter().filter(|term| term.slot < self.bodies.len()) {
                let Twist { linear, angular } = term.direction * (-row.impulse / self.dt);
                let outcome = &mut self.data.bodies[self.bodies[term.slot]].outcome;
                outcome.force += linear;
                outcome.torque += angular;
            }
        }
    }
}
