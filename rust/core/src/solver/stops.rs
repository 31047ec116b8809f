//! A load that is hauled into a guide stops there, since its knot cannot pass.
//!
//! A leg between two ties holds at least [`STOP`] of rope, so a path needs `Σ max(leg, STOP)`. Where a leg
//! would be shorter, the rope in it becomes an unknown of its own: a *slip* of next to no mass. The law
//! counts that in place of the leg; one row keeps the leg within it, and another keeps it above `STOP`.

use super::system::{Row, Term, Twist};
use super::tolerances::TOUCHING;
use super::{Group, law};

/// m. Ends, guides and grips stay this far apart along their rope.
pub const STOP: f64 = 0.05;
/// A slip is this many times as easy to move as the ends of its leg.
const SLIP_MOBILITY: f64 = 1e3;

impl Group<'_> {
    /// Call when the rope's corners have their roles.
    pub(super) fn place_stops(&mut self, rope: usize) {
        let (stations, settings) =
            (self.data.ropes[rope].stations.clone(), &self.data.ropes[rope].state.settings);
        if stations.len() == 2 || settings.pushes() {
            return;
        }
        for index in self.leg_indices(rope) {
            let is_tied = !self.data.stations[index].is_bend && !self.data.stations[index + 1].is_bend;
            if is_tied && self.work.stations[index].driven() != self.work.stations[index + 1].driven() {
                self.work.stations[index].least_leg = STOP;
            }
        }
    }

    /// Stops the legs that are too short, now or at the bodies' next velocities. Returns whether any is new.
    pub(super) fn find_stops(&mut self, rope: usize) -> bool {
        let mut any = false;
        for index in self.leg_indices(rope) {
            let (least, leg) = (self.work.stations[index].least_leg, self.work.legs[index]);
            if least > 0.0
                && !leg.is_stopped
                && leg.vector.length().min(self.linear_leg(index, false)) < least + TOUCHING
            {
                (self.work.legs[index].is_stopped, any) = (true, true);
            }
        }
        any
    }

    /// Gives each stopped leg its slip, and adds that to the law's terms.
    pub(super) fn push_slips(&mut self, rope: usize) {
        for index in self.leg_indices(rope) {
            if self.work.legs[index].is_stopped {
                let parts = self.leg_parts(index).map(|(body, part)| part.dot(self.response(body, part)));
                let mobility = SLIP_MOBILITY * parts.sum::<f64>().max(self.mass.recip());
                let direction = Twist::along_x(1.0);
                let term =
                    Term { slot: self.work.system.add_slot(), direction, response: direction * mobility };
                self.work.legs[index].slip_term = self.work.system.terms.len();
                self.work.system.terms.push(term);
            }
        }
    }

    pub(super) fn push_stop_rows(&mut self, rope: usize) {
        for index in self.leg_indices(rope) {
            let (leg, least) = (self.work.legs[index], self.work.stations[index].least_leg);
            if !leg.is_stopped {
                continue;
            }
            let slip = self.work.system.terms[leg.slip_term];
            let terms = self.push_terms(self.leg_parts(index));
            self.work.system.terms.push(Term {
                direction: slip.direction * -1.0,
                response: slip.response * -1.0,
                ..slip
            });
            let rope_in_it = leg.vector.length().max(least);
            let within = (terms.start..terms.end + 1, self.linear_leg(index, true) + leg.curve - rope_in_it);
            for (terms, excess) in [within, (terms.end..terms.end + 1, least - rope_in_it)] {
                self.work.system.rows.push(Row {
                    terms,
                    excess: excess / self.dt,
                    compliance: law::rigid_compliance(self.mass),
                    upper: f64::INFINITY,
                    free: true,
                    ..Row::default()
                });
            }
        }
    }

    /// The bodies at a leg's ends, each with the direction in which it lengthens the leg.
    fn leg_parts(&self, index: usize) -> impl Iterator<Item = (usize, Twist)> + use<> {
        let along = self.work.legs[index].along;
        let ends = [(self.work.stations[index], -along), (self.work.stations[index + 1], along)];
        ends.into_iter().filter_map(|(end, outward)| Some((end.driven()?, Twist::at(end.lever, outward))))
    }
}
