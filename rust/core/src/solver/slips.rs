//! The rows that hold rope back as it runs through a station: friction, a grip, or a winch's drum.
//!
//! Friction's bound `b` is the share `c = 1 - 1/κ` of the greater tension `T`, which depends on `b`. Slipping
//! stations take a Newton step between passes, `(I - c ∂T/∂b) Δb = c T - b`. Plain substitution would need
//! about `κ` passes.

use super::data::{Slip, SlipHold};
use super::plan::Stage;
use super::stops::STOP;
use super::system::{Row, Twist};
use super::{Group, law};

/// A slip's `γ`, as a share of an inextensible rope's: it must not creep.
const SLIP_COMPLIANCE: f64 = 1e-3;
/// Friction has settled when it is this near its share of the slack side's tension, or this near (N).
const SETTLED_SHARE: f64 = 1e-3;
const SETTLED_FRICTION: f64 = 1e-6;
/// Any more stations that slip in one group take plain steps.
const MOST_NEWTON: usize = 32;

/// A station that slips under friction.
struct Slipping {
    slip: usize,
    row: usize,
    /// The sign of its row's impulse, `c`, the rope on its tight side, and `c T - b` in N.
    sign: f64,
    share: f64,
    tight: Option<usize>,
    miss: f64,
}

impl Group<'_> {
    pub(super) fn push_slip_rows(&mut self) {
        self.work.friction_rows.clear();
        for &rope in self.ropes {
            let Some(&span) = self.data.span_of(rope) else { continue };
            let [first, last] = span.slips;
            for slip in first.filter(|&slip| self.data.slips[slip].ropes[0].is_none()).into_iter().chain(last)
            {
                self.push_hold(slip);
            }
            if span.has_stop && span.slips != [None; 2] {
                let room = (self.data.ropes[rope].state.settings.max_length - STOP).max(0.0)
                    + self.work.plans[rope].reel;
                let excess = (self.slipped(rope, |motion| motion.free) - room) / self.dt;
                let terms = self
                    .push_terms(self.data.slips_of(rope).map(|(body, sign)| (body, Twist::along_x(sign))));
                let compliance = law::rigid_compliance(self.mass);
                self.work.system.rows.push(Row {
                    terms,
                    excess,
                    compliance,
                    upper: f64::INFINITY,
                    ..Row::default()
                });
            }
        }
    }

    fn push_hold(&mut self, slip: usize) {
        let Slip { body, hold, .. } = self.data.slips[slip];
        match hold {
            SlipHold::Friction { share: 0.0, .. } => {}
            SlipHold::Friction { most, .. } => {
                self.work.friction_rows.push((slip, self.work.system.rows.len()));
                self.push_speed_row(body, 1.0, 0.0, [most, most]);
            }
            SlipHold::Grip { speed: 0.0, most, .. } => self.push_speed_row(body, 1.0, 0.0, [most, most]),
            SlipHold::Grip { speed, drive, most } => {
                let speed = speed.abs().min(self.room_to_climb(slip, speed)).copysign(speed);
                self.push_speed_row(body, speed.signum(), speed.abs(), [drive.min(most), most]);
                self.push_speed_row(body, speed.signum(), 0.0, [(most - drive).max(0.0), 0.0]);
            }
            SlipHold::Drum { outward, most, top_speed } => {
                self.push_speed_row(body, outward, 0.0, [f64::INFINITY, most]);
                self.push_speed_row(body, outward, top_speed, [0.0, f64::INFINITY]);
            }
        }
    }

    /// m/s. A span that cannot draw its climber on, as over a lip, gives the grip only its slack.
    fn room_to_climb(&self, slip: usize, speed: f64) -> f64 {
        let is_waiting = |&rope: &usize| {
            let is_on_lip =
                |(_, number): (usize, usize)| self.data.characters[number].conduct.climb.is_some();
            self.work.plans[rope].stage == Stage::Idle || self.characters_on(rope).any(is_on_lip)
        };
        self.data.slips[slip].ropes[usize::from(speed > 0.0)].filter(is_waiting).map_or(
            f64::INFINITY,
            |rope| {
                let plan = &self.work.plans[rope];
                (self.data.ropes[rope].state.settings.max_length
                    - plan.path_before.max(plan.path_free - self.slipped(rope, |motion| motion.free)))
                .max(0.0)
                    / self.dt
            },
        )
    }

    /// Holds a slip to `speed` along `sign`, with up to these forces (N) forward and backward.
    fn push_speed_row(&mut self, body: usize, sign: f64, speed: f64, [forward, backward]: [f64; 2]) {
        let terms = self.push_terms([(body, Twist::along_x(sign))]);
        self.work.system.rows.push(Row {
            terms,
            excess: sign * self.work.motions[body].free.linear.x - speed,
            compliance: SLIP_COMPLIANCE * law::rigid_compliance(self.mass),
            lower: -forward * self.dt,
            upper: backward * self.dt,
            ..Row::default()
        });
    }

    /// The rope (m) that climbing grips mean to take out of a span in this tick.
    pub(super) fn climbed(&self, rope: usize) -> f64 {
        let speed = |slip: Option<usize>| match slip.map(|slip| self.data.slips[slip].hold) {
            Some(SlipHold::Grip { speed, .. }) => speed,
            _ => 0.0,
        };
        self.data
            .span_of(rope)
            .map_or(0.0, |span| (speed(span.slips[0]) - speed(span.slips[1])).max(0.0) * self.dt)
    }

    /// The greater of the tensions (N) at a slip, and the rope that has it, unless that is a tail.
    fn tight_side(&self, slip: &Slip) -> (f64, Option<usize>) {
        let [before, after] = [0, 1].map(|side| match (slip.ropes[side], slip.ropes[1 - side]) {
            (Some(rope), _) => (self.end_tension(rope, 1 - side), Some(rope)),
            (None, other) => {
                let span = other.and_then(|rope| self.data.span_of(rope));
                (span.map_or(0.0, |span| span.tails[side] * span.gravity.length()), None)
            }
        });
        if before.0 > after.0 { before } else { after }
    }

    /// Gives each friction its bound for the next pass. Returns whether one is needed.
    pub(super) fn update_friction(&mut self) -> bool {
        let (mut slipping, mut is_wrong) = (Vec::new(), false);
        for index in 0..self.work.friction_rows.len() {
            let (slip, row) = self.work.friction_rows[index];
            let (tension, tight) = self.tight_side(&self.data.slips[slip]);
            let speed = self.work.motions[self.data.slips[slip].body].next.linear.x;
            let SlipHold::Friction { share, most } = &mut self.data.slips[slip].hold else { continue };
            let (force, miss) = (self.work.system.rows[row].impulse / self.dt, *share * tension - *most);
            let margin = SETTLED_SHARE * (1.0 - *share) * tension + SETTLED_FRICTION;
            if force.abs() < *most * (1.0 - 1e-12) {
                is_wrong |= force.abs() > *share * tension + margin;
                *most += miss;
            } else {
                is_wrong |= miss.abs() > margin;
                let sign = if force == 0.0 { speed } else { force }.signum();
                slipping.push(Slipping { slip, row, sign, share: *share, tight, miss });
            }
        }
        let steps = (is_wrong && slipping.len() <= MOST_NEWTON).then(|| self.newton_steps(&slipping));
        for (index, station) in slipping.iter().enumerate() {
            let step = steps.as_ref().map(|steps| steps[index]).filter(|step| step.is_finite());
            let Slip { hold, last_step, .. } = &mut self.data.slips[station.slip];
            if let SlipHold::Friction { most, .. } = hold {
                // Newton would leap for ever between a slack tail and a belayer who gives way, so a step
                // that turns back goes half way at most.
                let step = step.unwrap_or(station.miss).max(-*most);
                let limit = if step * *last_step < 0.0 { 0.5 * last_step.abs() } else { f64::INFINITY };
                *last_step = step.abs().min(limit).copysign(step);
                *most += *last_step;
            }
        }
        is_wrong
    }

    fn newton_steps(&mut self, slipping: &[Slipping]) -> Vec<f64> {
        let (system, count) = (&mut self.work.system, slipping.len());
        system.rows.iter_mut().for_each(|row| row.free = row.lower < row.impulse && row.impulse < row.upper);
        let mut matrix = vec![vec![0.0; count + 1]; count];
        let (mut unit, mut push, mut change) = (vec![0.0; system.rows.len()], Vec::new(), Vec::new());
        for (column, moved) in slipping.iter().enumerate() {
            unit[moved.row] = -moved.sign;
            system.multiply(&unit, &mut push);
            system.solve_free(&push, &mut change);
            unit[moved.row] = 0.0;
            for (line, station) in slipping.iter().enumerate() {
                let plan =
                    station.tight.map(|rope| &self.work.plans[rope]).filter(|plan| plan.pulls_by_force());
                let gain: f64 = plan.map_or(0.0, |plan| change[plan.rows.0..][..plan.rows.1].iter().sum());
                matrix[line][column] = f64::from(line == column) - station.share * gain;
                matrix[line][count] = station.miss;
            }
        }
        eliminate(matrix)
    }
}

/// Solves the equations whose last column is the right-hand side, by Gauss and Jordan with row swaps.
fn eliminate(mut matrix: Vec<Vec<f64>>) -> Vec<f64> {
    let count = matrix.len();
    for column in 0..count {
        let size = |line: &usize| matrix[*line][column].abs();
        let best = (column..count).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(column);
        matrix.swap(column, best);
        let pivot = matrix[column].clone();
        for (_, line) in matrix.iter_mut().enumerate().filter(|(index, _)| *index != column) {
            let factor = line[column] / pivot[column];
            line.iter_mut().zip(&pivot).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    matrix.iter().enumerate().map(|(index, line)| line[count] / line[index]).collect()
}
