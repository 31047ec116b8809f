//! Stage one: the tensions that act on dynamic bodies and on characters in the air.
//!
//! A rope pushes along its present direction but aims at its true length after the tick (SHAKE),
//! which is what keeps a swing's energy. That length is not linear in the velocities, so the
//! linear problem is solved in passes, each with the curvature that the one before it found.

use super::Group;
use super::plan::Role;
use super::system::Twist;

/// The passes stop when the curvature moves less (m), and the forces by less than this share.
pub(super) const SETTLED_CURVE: f64 = 1e-6;
const SETTLED_FORCE: f64 = 1e-3;
/// Multiply-adds after which a large group takes no more passes, and settles for this curvature (m).
const MOST_WORK: usize = 120_000_000;
const HURRIED_CURVE: f64 = 2e-3;
/// Each manner with its most passes, and how far (m) the curvature may still move after them
/// before the tick is redone in the next manner.
const MANNERS: [(Manner, usize, f64); 3] =
    [(Manner::Exact, 10, 1e-4), (Manner::Damped, 12, 2e-3), (Manner::Linear, 3, f64::INFINITY)];

/// How the passes treat what is not linear.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// Keeps energy.
    Exact,
    /// Damps sideways motion: loses energy, but tames a whip.
    Damped,
    /// Ignores curvature as well: stretches for a tick, but cannot diverge.
    Linear,
}

/// What the last pass changed.
#[derive(Default)]
struct Change {
    curve: f64,
    forces: bool,
}

impl Group<'_> {
    /// Leaves the forces in the plans and the outcomes, and the velocities in the motions.
    pub(super) fn solve_forces(&mut self) {
        if !self.solve_lone_rope() && self.reset_to_free_motion() {
            self.gather_grips();
            let separation = self.links.iter().map(|&link| {
                let plan = &self.work.plans[link];
                ((plan.span_after - plan.span_before).abs() + plan.followed - plan.reel.min(0.0)) / self.dt
            });
            let separation = separation.fold(0.0, f64::max);
            for (manner, passes, acceptable) in MANNERS {
                if self.run_passes(manner, passes, separation) <= acceptable {
                    break;
                }
            }
            self.write_forces();
        }
    }

    /// Returns whether any rope has something to hold.
    fn reset_to_free_motion(&mut self) -> bool {
        let mut changed = false;
        for &body in self.bodies {
            let motion = &mut self.work.motions[body];
            changed |= motion.solved || motion.restrained;
            (motion.next, motion.solved) = (motion.free, false);
            let outcome = &mut self.scene.bodies[body].outcome;
            (outcome.force, outcome.torque) = Default::default();
        }
        let mut engaged = false;
        for &link in self.links {
            if changed {
                self.work.plans[link].span_after = self.predicted_span(link);
            }
            engaged |= self.work.plans[link].pulls_by_force() && self.is_engaged(link);
        }
        if !engaged {
            self.links.iter().for_each(|&link| self.work.plans[link].pulls = [0.0; 2]);
        }
        engaged
    }

    /// Returns how far the curvature moved in the last pass.
    fn run_passes(&mut self, manner: Manner, passes: usize, separation: f64) -> f64 {
        for &link in self.links {
            let plan = &mut self.work.plans[link];
            let [first, second] = self.scene.links[link].rope.history.pulls;
            (plan.curve, plan.peak) = (0.0, first + second);
        }
        let mut change = Change::default();
        let mut work = 0;
        for pass in 0..passes {
            let sensitive = self.build_rows(manner, separation);
            work += self.work.active_set.solve(&mut self.work.system);
            change = self.read_rows(manner);
            let stiffened = !sensitive && change.forces && self.needs_stiffness_rows(manner);
            if change.curve < SETTLED_CURVE && !(change.forces && sensitive) && !stiffened {
                break;
            } else if pass > 0 && work > MOST_WORK {
                // Out of time: a small leftover is better than another manner's passes.
                return if change.curve < HURRIED_CURVE { 0.0 } else { change.curve };
            }
        }
        change.curve
    }

    fn read_rows(&mut self, manner: Manner) -> Change {
        let mut change = Change::default();
        for &body in self.bodies {
            let motion = &mut self.work.motions[body];
            motion.next = motion.free - self.work.system.responses[motion.slot];
            motion.solved = true;
        }
        let differs = |old: f64, new: f64| (new - old).abs() > SETTLED_FORCE * new.abs().max(old.abs());
        for &link in self.links {
            let span_after = self.predicted_span(link);
            let linear_span =
                self.work.plans[link].span_before + self.lengthening(link, |motion| motion.next) * self.dt;
            let plan = &mut self.work.plans[link];
            plan.span_after = span_after;
            if !plan.pulls_by_force() {
                continue;
            }
            let (first, count) = plan.rows;
            let pull = |row: usize| {
                if row < count { self.work.system.rows[first + row].impulse / self.dt } else { 0.0 }
            };
            let pulls = [pull(0), pull(1)];
            change.forces |= differs(plan.pulls[0] + plan.pulls[1], pulls[0] + pulls[1]);
            change.forces |= plan.roles.walker && differs(plan.pulls[0], pulls[0]);
            plan.pulls = pulls;
            plan.peak = plan.peak.max(pulls[0] + pulls[1]);
            if manner != Manner::Linear {
                let curve = span_after - linear_span;
                let length = self.scene.links[link].rope.settings.max_length + plan.reel.min(0.0);
                // A rope that stays slack does not care how its ends curve.
                if plan.is_loaded() || span_after > length {
                    change.curve = change.curve.max((curve - plan.curve).abs());
                }
                plan.curve = curve;
            }
        }
        for grip in &mut self.work.grips {
            let impulses = [0, 1, 2].map(|axis| self.work.system.rows[grip.first_row + axis].impulse);
            change.forces |=
                (impulses[0] - grip.impulses[0]).abs() > SETTLED_FORCE * grip.weight.max(impulses[0]);
            grip.impulses = impulses;
        }
        change
    }

    /// Contacts are the engine's to apply; only the ropes' rows become forces.
    fn write_forces(&mut self) {
        let system = &mut self.work.system;
        for grip in &self.work.grips {
            system.rows[grip.first_row..grip.first_row + 3].iter_mut().for_each(|row| row.impulse = 0.0);
        }
        for row in system.rows.iter().filter(|row| row.impulse != 0.0) {
            for term in &system.terms[row.terms.clone()] {
                let Twist { linear, angular } = term.direction * (-row.impulse / self.dt);
                let outcome = &mut self.scene.bodies[self.bodies[term.slot]].outcome;
                outcome.force += linear;
                outcome.torque += angular;
            }
        }
    }

    /// The corners of the rope that have the role, each with its body.
    pub(super) fn corners_with_role(&self, link: usize, role: Role) -> impl Iterator<Item = (usize, usize)> {
        let knots = self.knots(link).iter().enumerate();
        knots.filter(move |(_, knot)| knot.role == role).filter_map(|(index, knot)| Some((index, knot.body?)))
    }
}
