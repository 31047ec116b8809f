//! A rope so short that its direction means nothing from one tick to the next is a *pin*.
//!
//! It pulls along the direction that it ends the tick in, which is that of its force. One row holds its
//! length `L` that way, and two across it are springs of `T/L`. Each pass takes the direction and the tension
//! `T` from the one before. With next to no length, all three rows are rigid both ways.

use glam::DVec3;

use super::Group;
use super::law;
use super::plan::{Pin, Stage};
use super::system::{Row, Twist};

/// m. A rope that is to be shorter than the first is a pin, and so is a rod shorter than the second.
pub(super) const PIN_LENGTH: f64 = 0.02;
const PIN_ROD: f64 = 1e-3;
/// m. A shorter pin is closed.
const CLOSED: f64 = 5e-4;
/// A pin has settled when it turns by less than this (rad) in a pass, and its tension by less than this share.
const SETTLED_TURN: f64 = 0.02;
const SETTLED_TENSION: f64 = 0.1;

impl Group<'_> {
    /// Call when the rope's winch has been planned.
    pub(super) fn plan_pin(&mut self, rope: usize) {
        let (plan, settings) = (&self.work.plans[rope], &self.data.ropes[rope].state.settings);
        let longest = if settings.pushes() { PIN_ROD } else { PIN_LENGTH };
        if settings.max_length >= longest
            || plan.stage != Stage::Forces
            || plan.roles.character
            || self.stations(rope).len() > 2
            || self.is_busy(rope)
        {
            return;
        }
        let (length, compliance) = if settings.inextensible {
            let error = (plan.path_before - settings.max_length).max(0.0);
            let (recovered, compliance) = law::recovery(error, self.load(0.0, 0.0));
            (settings.max_length + error - recovered, compliance)
        } else {
            (settings.max_length, (settings.stiffness * self.dt * self.dt).recip())
        };
        // A soft spring of any length is resolved by the tick.
        let is_stiff = settings.inextensible
            || self
                .stations(rope)
                .iter()
                .filter_map(|end| end.driven())
                .any(|body| compliance * self.data.bodies[body].mass < 1.0);
        if !is_stiff || length.max(if settings.inextensible { 0.0 } else { plan.path_before }) >= PIN_LENGTH {
            return;
        }
        let (tension, stations) = (plan.pull().abs(), self.stations(rope));
        let along = (stations[1].from - stations[0].from).normalize_or(DVec3::NEG_Y);
        let plan = &mut self.work.plans[rope];
        if plan.held_length.take().is_some() && plan.pull() >= plan.reel_limit {
            plan.reel = 0.0;
        }
        plan.pin = Some(Pin {
            length: (length + plan.reel).max(0.0),
            curve: DVec3::ZERO,
            along,
            tension,
            compliance,
        });
    }

    pub(super) fn push_pin_rows(&mut self, rope: usize, pin: Pin, separation: f64) {
        let (first, dt) = (self.data.ropes[rope].stations.start, self.dt);
        let (ends, gap) =
            ([0, 1].map(|end| self.work.stations[first + end]), self.linear_gap(first, true) + pin.curve);
        let most = law::greatest_pull(self.load(separation, 0.0)) * dt;
        let rigid = Row { compliance: pin.compliance, lower: -most, upper: most, ..Row::default() };
        let [along, across] = if pin.length < CLOSED {
            [rigid.clone(), rigid]
        } else {
            let give = pin.length / (pin.tension * dt * dt).max(1e-12);
            let most = if pin.tension > 0.0 { most } else { 0.0 };
            [
                Row { excess: -pin.length / dt, lower: 0.0, free: true, ..rigid.clone() },
                Row { compliance: pin.compliance + give, lower: -most, upper: most, ..rigid },
            ]
        };
        self.work.plans[rope].rows = (self.work.system.rows.len(), 3);
        for (axis, row) in axes(pin).into_iter().zip([along, across.clone(), across]) {
            let parts = ends.into_iter().zip([-axis, axis]);
            let terms = self.push_terms(
                parts.filter_map(|(end, axis)| Some((end.driven()?, Twist::at(end.lever, axis)))),
            );
            self.work.system.rows.push(Row { terms, excess: row.excess + gap.dot(axis) / dt, ..row });
        }
    }

    /// Returns the pin's pull (N), how far (m) its curvature has moved, and whether it is yet to settle.
    pub(super) fn read_pin(&mut self, rope: usize, pin: Pin, follows_curve: bool) -> (f64, f64, bool) {
        let (first, dt) = (self.data.ropes[rope].stations.start, self.dt);
        let rows = &self.work.system.rows[self.work.plans[rope].rows.0..];
        let force = axes(pin).into_iter().zip(rows).map(|(axis, row)| axis * row.impulse).sum::<DVec3>() / dt;
        let [from, to] = [0, 1].map(|end| self.work.stations[first + end].end(&self.work.motions, dt));
        let curve = if follows_curve { to - from - self.linear_gap(first, false) } else { DVec3::ZERO };
        let (is_closed, tension) = (pin.length < CLOSED, force.length());
        let along = if rows[0].impulse > 0.0 && pin.tension > 0.0 { force } else { to - from };
        let along = along.normalize_or(pin.along);
        let is_settled = is_closed
            || rows[0].impulse == 0.0 && from.distance(to) < pin.length && tension == 0.0
            || along.distance(pin.along) < SETTLED_TURN
                && (tension - pin.tension).abs() <= SETTLED_TENSION * tension;
        let tension_next =
            if rows[0].impulse > 0.0 || from.distance(to) > pin.length { tension } else { 0.0 };
        self.work.plans[rope].pin = Some(Pin { curve, along, tension: tension_next, ..pin });
        (tension, curve.distance(pin.curve), !is_settled)
    }
}

fn axes(pin: Pin) -> [DVec3; 3] {
    let (first, second) = pin.along.any_orthonormal_pair();
    [pin.along, first, second]
}
