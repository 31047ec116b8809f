//! A heavy span pulls as a [catenary](super::catenary), and has half its mass at each end.
//!
//! That mass moves as the rope does, which is not as the station does when rope slips through it. So it is
//! three rows, which pull the rope's own velocity there towards that of a free fall.

use glam::DVec3;

use super::Group;
use super::catenary::{self, Catenary, Tangent};
use super::data::Span;
use super::station::StationMotion;
use super::system::{Row, Twist};

impl Group<'_> {
    pub(super) fn is_heavy(&self, rope: usize) -> bool {
        self.data.span_of(rope).is_some_and(|span| span.mass > 0.0 || span.tails != [0.0; 2])
    }

    /// The corner at a span's start or end, and the direction in which the span pulls it.
    fn span_end(&self, rope: usize, end: usize) -> (StationMotion, DVec3) {
        let corner = end * (self.stations(rope).len() - 1);
        (self.stations(rope)[corner], self.rope_from(rope, corner).0)
    }

    /// m by which its start is above its end.
    fn rise(&self, rope: usize, span: &Span) -> f64 {
        (self.span_end(rope, 1).0.from - self.span_end(rope, 0).0.from).dot(span.gravity.normalize_or_zero())
    }

    /// The law of a span with weight, near the last pass. `mobility` is its bodies', in 1/kg.
    pub(super) fn hang(&mut self, rope: usize, mobility: f64) -> Option<Tangent> {
        let span = self.data.span_of(rope).filter(|span| span.mass * span.gravity.length() > 0.0)?;
        let (plan, settings) = (&self.work.plans[rope], &self.data.ropes[rope].state.settings);
        let sine = (self.rise(rope, span) / plan.path_before.max(1e-9)).clamp(-1.0, 1.0);
        let catenary =
            Catenary { length: settings.max_length, weight: span.mass * span.gravity.length(), sine };
        let mobility = if span.slips == [None; 2] { mobility } else { mobility + span.mass.recip() };
        let stretch = if settings.inextensible { 0.0 } else { settings.stiffness.max(1e-9).recip() };
        let give = mobility * self.dt * self.dt;
        // Before the first pass, the bodies are where no pull would take them.
        let pull = if plan.rows.1 == 0 { 0.0 } else { plan.pull() };
        // The catenary is of the length before the winch's turn, which the law adds.
        let chord = plan.path_after - plan.reel - stretch * pull;
        let (sag, tangent) = catenary.meet(chord, pull, give + stretch);
        self.work.plans[rope].sag = sag;
        Some(tangent)
    }

    /// N with which a span pulls its first and last corners, if they stand still.
    fn span_forces(&self, rope: usize, span: &Span, pull: f64) -> [DVec3; 2] {
        [0, 1].map(|end| {
            self.span_end(rope, end).1 * pull + 0.5 * span.mass * span.gravity + self.leaning(rope, span, end)
        })
    }

    /// N. The higher end bears more than half the weight.
    fn leaning(&self, rope: usize, span: &Span, end: usize) -> DVec3 {
        let mass_per_length = span.mass / self.data.ropes[rope].state.settings.max_length.max(1e-9);
        let rise = self.rise(rope, span) * if end == 0 { 1.0 } else { -1.0 };
        span.gravity * mass_per_length * rise * catenary::lean(self.work.plans[rope].sag)
    }

    /// The tension (N) on one side of a slip, where `end` of the rope is, or a tail.
    pub(super) fn end_tension(&self, rope: usize, end: usize) -> f64 {
        let span = self.data.span_of(rope).expect("only a span has slips");
        let pull = self.work.plans[rope].pull();
        if span.mass > 0.0 { self.span_forces(rope, span, pull)[end].length() } else { pull }
    }

    pub(super) fn push_weight_rows(&mut self, rope: usize) {
        let Some(&span) = self.data.span_of(rope).filter(|_| self.is_heavy(rope)) else { return };
        let down = span.gravity.normalize_or_zero();
        for end in 0..2 {
            let (station, inward) = self.span_end(rope, end);
            let slip = span.slips[end].map(|slip| self.data.slips[slip].body);
            // A slip's speed moves the rope towards end A.
            let sign = if end == 0 { -1.0 } else { 1.0 };
            self.push_lump(station, slip, inward * sign, 0.5 * span.mass, span.gravity);
            self.push_lump(station, slip, down * -sign, span.tails[end], span.gravity);
            let leaning = self.leaning(rope, &span, end);
            // The rows pull a slip along the chord, and the true tension is along the curve.
            let by_rows = self.work.plans[rope].pull() + 0.5 * span.mass * span.gravity.dot(inward);
            let slip =
                slip.map(|slip| (slip, Twist::along_x(sign * (self.end_tension(rope, end) - by_rows))));
            let body = station.driven().map(|body| (body, Twist::at(station.lever, leaning)));
            let terms = self.push_terms(body.into_iter().chain(slip));
            self.work.system.rows.push(Row {
                terms,
                compliance: 1.0,
                lower: -self.dt,
                upper: -self.dt,
                ..Row::default()
            });
        }
    }

    /// `mass` of rope at a corner, which goes along `way` as the slip runs.
    fn push_lump(
        &mut self,
        station: StationMotion,
        slip: Option<usize>,
        way: DVec3,
        mass: f64,
        gravity: DVec3,
    ) {
        if mass == 0.0 || station.driven().or(slip).is_none() {
            return;
        }
        for axis in DVec3::AXES {
            let body = station.driven().map(|body| (body, Twist::at(station.lever, axis)));
            let parts = body.into_iter().chain(slip.map(|slip| (slip, Twist::along_x(way.dot(axis)))));
            let gained = parts.clone().map(|(body, part)| {
                let motion = &self.work.motions[body];
                let last = self.data.bodies[body]
                    .character
                    .map(|number| self.data.characters[number].conduct.velocity);
                part.dot(motion.free - Twist { linear: last.unwrap_or(motion.start.linear), ..motion.start })
            });
            let excess = gained.sum::<f64>() - gravity.dot(axis) * self.dt;
            let terms = self.push_terms(parts);
            let (lower, upper) = (f64::NEG_INFINITY, f64::INFINITY);
            self.work.system.rows.push(Row {
                terms,
                excess,
                compliance: mass.recip(),
                lower,
                upper,
                ..Row::default()
            });
        }
    }

    /// Call when the tensions have been read. A heavy span's is the greater of those at its ends.
    pub(super) fn read_span_forces(&mut self) {
        for &rope in self.ropes {
            let Some(index) = self.data.ropes[rope].span else { continue };
            let forces = self.span_forces(rope, &self.data.spans[index], self.work.plans[rope].tension);
            let span = &mut self.data.spans[index];
            span.forces = forces;
            let tail = span.tails[0].max(span.tails[1]) * span.gravity.length();
            let greatest = forces[0].length().max(forces[1].length()).max(tail);
            if self.is_heavy(rope) {
                let plan = &mut self.work.plans[rope];
                (plan.load, plan.tension) = (plan.load + greatest - plan.tension, greatest);
            }
        }
    }
}
