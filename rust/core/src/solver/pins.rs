//! A rope so short that its direction means nothing from one tick to the next is a *pin*.
//!
//! Its ends are held by three rows, as by a spring of no length whose stiffness `T/L` lets them part by
//! the rope's length `L` under the tension `T`. Each pass takes `T` from the one before.

use glam::DVec3;

use super::law;
use super::plan::{Pin, Stage};
use super::system::{Row, Twist};
use super::Group;

/// m. A rope that is to be shorter than the first is a pin, and so is a rod shorter than the second.
const PIN_LENGTH: f64 = 0.02;
const PIN_ROD: f64 = 1e-3;
/// A pin has settled when it misses its length by less than this share of it, plus this (m).
const SETTLED_SHARE: f64 = 0.01;
const SETTLED_GAP: f64 = 1e-5;

impl Group<'_> {
    /// Call when the rope's winch has been planned.
    pub(super) fn plan_pin(&mut self, rope: usize) {
        let (plan, settings) = (&self.work.plans[rope], &self.data.ropes[rope].state.settings);
        let longest = if settings.pushes() { PIN_ROD } else { PIN_LENGTH };
        if settings.max_length >= longest || plan.stage != Stage::Forces || plan.roles.character || self.stations(rope).len() > 2 {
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
        let is_stiff = settings.inextensible || self.stations(rope).iter().filter_map(|end| end.driven()).any(|body| compliance * self.data.bodies[body].mass < 1.0);
        if !is_stiff || length.max(if settings.inextensible { 0.0 } else { plan.path_before }) >= PIN_LENGTH {
            return;
        }
        let tension = if plan.is_loaded() || !self.is_engaged(rope) { plan.pull().abs() } else { f64::INFINITY };
        let plan = &mut self.work.plans[rope];
        if plan.held_length.take().is_some() && plan.pull() >= plan.reel_limit {
            plan.reel = 0.0;
        }
        plan.pin = Some(Pin { length: (length + plan.reel).max(0.0), curve: DVec3::ZERO, tension, compliance });
    }

    pub(super) fn push_pin_rows(&mut self, rope: usize, pin: Pin, separation: f64) {
        let (first, dt) = (self.data.ropes[rope].stations.start, self.dt);
        let (ends, gap) = ([0, 1].map(|end| self.work.stations[first + end]), self.linear_gap(first, true) + pin.curve);
        let most = if pin.tension > 0.0 { law::greatest_pull(self.load(separation, 0.0)) * dt } else { 0.0 };
        let compliance = pin.compliance + if pin.tension > 0.0 { pin.length / (pin.tension * dt * dt) } else { 0.0 };
        self.work.plans[rope].rows = (self.work.system.rows.len(), 3);
        for axis in DVec3::AXES {
            let parts = ends.into_iter().zip([-axis, axis]);
            let terms = self.push_terms(parts.filter_map(|(end, axis)| Some((end.driven()?, Twist::at(end.lever, axis)))));
            self.work.system.rows.push(Row { terms, excess: gap.dot(axis) / dt, compliance, lower: -most, upper: most, ..Row::default() });
        }
    }

    /// Returns the pin's pull (N), how far (m) its curvature has moved, and whether it is yet to settle.
    pub(super) fn read_pin(&mut self, rope: usize, mut pin: Pin, follows_curve: bool) -> (f64, f64, bool) {
        let (first, dt) = (self.data.ropes[rope].stations.start, self.dt);
        let rows = &self.work.system.rows[self.work.plans[rope].rows.0..][..3];
        let pull = DVec3::from_array([0, 1, 2].map(|axis| rows[axis].impulse)).length() / dt;
        let mobility: f64 = rows.iter().map(|row| self.work.system.mobility(row.terms.clone())).sum();
        let linear = self.linear_gap(first, false);
        let gap = ((linear + pin.curve).length() - pin.compliance * pull * dt * dt).max(0.0);
        // Both guesses fall short of the true change, so the bolder is taken.
        let guesses = [pull * gap / pin.length.max(1e-12), pull + (gap - pin.length) / (mobility * dt * dt).max(1e-30)];
        let is_settled = (gap - pin.length).abs() < SETTLED_SHARE * pin.length + SETTLED_GAP || pull == 0.0 && gap < pin.length;
        pin.tension = match gap > pin.length {
            _ if pin.length < SETTLED_GAP => f64::INFINITY,
            true => guesses[0].max(guesses[1]),
            false if pin.tension.is_infinite() => guesses[1].max(0.0),
            false => guesses[0].min(guesses[1]).max(0.0),
        };
        let [from, to] = [0, 1].map(|end| self.work.stations[first + end].end(&self.work.motions, dt));
        let curve = if follows_curve { to - from - linear } else { DVec3::ZERO };
        let moved = std::mem::replace(&mut pin.curve, curve).distance(curve);
        self.work.plans[rope].pin = Some(pin);
        (pull, moved, !is_settled)
    }
}
