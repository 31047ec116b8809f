//! The closed form for the usual case: one straight rope whose bodies, or characters, touch nothing.
//!
//! Its two rows share a direction, so the system is a single number `A = J M⁻¹ Jᵀ`.

use glam::DVec3;

use super::Group;
use super::characters::Stance;
use super::law::{self, Load, RowLaw};
use super::legs::Leg;
use super::plan::Plan;
use super::predict::{BodyMotion, response};
use super::station::{Role, StationMotion};
use super::system::Twist;
use super::tolerances::{RESOLVED_STIFFNESS, SETTLED_CURVE};
use crate::body::{Outcome, Rigid};
use crate::rope::Settings;

const MOST_PASSES: usize = 5;

impl Group<'_> {
    /// Does what [`Self::solve_forces`] does, or nothing. Returns whether the case was its own.
    pub(super) fn solve_lone_rope(&mut self) -> bool {
        let (&[rope], false) = (self.ropes, self.work.skips_closed_form) else { return false };
        let (&[a, b], mut plan) = (self.stations(rope), self.work.plans[rope]) else { return false };
        if !plan.pulls_by_force()
            || plan.pin.is_some()
            || self.is_busy(rope)
            || !self.characters().all(|number| self.work.stances[number].is_plain_mass())
            || !self.work.pairs.is_empty()
            || a.body == b.body
            || a.role == Role::Kinematic
            || b.role == Role::Kinematic
        {
            return false;
        } else if self.has_characters {
            // A winch has slowed their swing since the plan was made.
            plan.path_after = self.predicted_length(rope);
        }
        let settings = &self.data.ropes[rope].state.settings;
        if !plan.is_engaged(settings) {
            return false;
        }
        let as_rigid =
            |stance: &Stance| Rigid { inverse_mass: stance.mobility.diagonal(), ..Rigid::default() };
        let characters = [a, b].map(|station| self.stance(station.driven()?).map(as_rigid));
        let ends = [(&a, &characters[0]), (&b, &characters[1])].map(|(station, character)| End {
            station,
            body: station.driven().map(|body| {
                (character.as_ref().unwrap_or(&self.data.bodies[body].rigid), self.work.motions[body].free)
            }),
        });
        let Some(pulls) = solve(settings, &mut plan, ends, self.load(0.0, 0.0)) else { return false };
        self.work.plans[rope] = plan;
        self.for_characters(|group, number| {
            group.work.stances[number].pull = DVec3::ZERO;
            true
        });
        for (station, pull) in [a, b].iter().zip(pulls) {
            let Some(body) = station.driven() else { continue };
            pull.write(&mut self.work.motions[body], &mut self.data.bodies[body].outcome);
            if let Some(number) = self.data.bodies[body].character {
                self.work.stances[number].pull = pull.force.linear;
            }
        }
        true
    }
}

/// One end of the rope, with the body that it drives and that body's velocity without the rope.
#[derive(Clone, Copy)]
pub(super) struct End<'a> {
    pub station: &'a StationMotion,
    pub body: Option<(&'a Rigid, Twist)>,
}

impl End<'_> {
    /// Where it ends the tick without the rope.
    #[inline(always)]
    pub fn free_place(&self, dt: f64) -> DVec3 {
        let station = self.station;
        match self.body {
            Some((_, free)) => station.carried(free, dt),
            None => station.from + station.travel,
        }
    }
}

/// What the rope does to the body at one end.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    force: Twist,
    velocity: Twist,
}

impl Pull {
    #[inline(always)]
    pub fn write(self, motion: &mut BodyMotion, outcome: &mut Outcome) {
        (motion.next, motion.solved) = (self.velocity, true);
        Twist { linear: outcome.force, angular: outcome.torque } = self.force;
    }
}

/// Gives the plan its forces. None if the case is too hard for this, and then the plan is spoilt.
/// Of `load`, only what belongs to the whole group is read.
#[inline(always)]
pub(super) fn solve(settings: &Settings, plan: &mut Plan, [a, b]: [End; 2], load: Load) -> Option<[Pull; 2]> {
    let dt = load.dt;
    let leg = Leg::between(a.station, b.station, [a.free_place(dt), b.free_place(dt)]);
    if leg.is_short {
        return None;
    }
    let (a, b) = (Side::new(a, -leg.along, dt), Side::new(b, leg.along, dt));
    let mobility = a.mobility + b.mobility;
    let lengthening = a.free_speed + b.free_speed;
    let load = Load { separation: plan.separation(dt), crowded_mobility: mobility, ..load };
    let laws = law::rows(settings, plan, load);

    // The general solve starts from this, and goes by it in adding stiffness rows.
    let linear = impulses(&laws, plan.path_before + lengthening * dt, mobility, dt);
    // The free motion's curvature is a good first guess, since the rope acts along its length.
    let mut curve = plan.path_after - plan.path_before - lengthening * dt;
    for _ in 0..MOST_PASSES {
        let impulses = impulses(&laws, plan.path_before + curve + lengthening * dt, mobility, dt);
        let impulse = impulses[0] + impulses[1];
        plan.path_after = a.place(impulse, dt).distance(b.place(impulse, dt));
        let found = plan.path_after - plan.path_before - (lengthening - mobility * impulse) * dt;
        if (std::mem::replace(&mut curve, found) - found).abs() >= SETTLED_CURVE {
            continue;
        }
        plan.peak = plan.pull().max(impulse / dt);
        plan.pulls = [impulses[0] / dt, impulses[1] / dt];
        let sideways = (a.inverse_mass + b.inverse_mass) / plan.path_before;
        let softest = sideways.max(a.turning).max(b.turning);
        let strongest = plan.peak.max(((linear[0] + linear[1]) / dt).abs());
        let resolved = strongest * softest * dt * dt <= RESOLVED_STIFFNESS;
        return (resolved && !law::is_strained(settings, plan, load.mass))
            .then(|| [a.pull(impulse, dt), b.pull(impulse, dt)]);
    }
    None
}

/// Solves `(span - A (λ₀ + λ₁) dt - spanᵢ)/dt = γᵢ λᵢ` within the rows' bounds.
#[inline(always)]
fn impulses(laws: &[RowLaw; 2], span: f64, mobility: f64, dt: f64) -> [f64; 2] {
    let excess = [(span - laws[0].span) / dt, (span - laws[1].span) / dt];
    let bounded = |row: usize, impulse: f64| impulse.clamp(laws[row].least * dt, laws[row].most * dt);
    let beside =
        |row: usize, other: f64| (excess[row] - mobility * other) / (mobility + laws[row].compliance);
    // The second row at its best for a free first row, then each in turn for the other's value.
    // With two unknowns in a box, that is exact.
    let coupling = mobility / (mobility + laws[0].compliance);
    let second = (excess[1] - coupling * excess[0]) / (laws[1].compliance + coupling * laws[0].compliance);
    let first = bounded(0, beside(0, bounded(1, second)));
    [first, bounded(1, beside(1, first))]
}

/// An end's part in the row.
struct Side<'a> {
    end: End<'a>,
    /// `J` and `M⁻¹ Jᵀ`.
    direction: Twist,
    response: Twist,
    mobility: f64,
    /// m/s at which it would lengthen the rope.
    free_speed: f64,
    /// Upper bounds of `1/m`, and of `|lever|/I`.
    inverse_mass: f64,
    turning: f64,
}

impl<'a> Side<'a> {
    #[inline(always)]
    fn new(end: End<'a>, outward: DVec3, dt: f64) -> Self {
        let (lever, none) = (end.station.lever, Twist::default());
        let Some((rigid, free)) = end.body else {
            let free_speed = outward.dot(end.station.travel) / dt;
            return Self {
                end,
                direction: none,
                response: none,
                mobility: 0.0,
                free_speed,
                inverse_mass: 0.0,
                turning: 0.0,
            };
        };
        if lever == DVec3::ZERO {
            let (direction, response) = (Twist::linear(outward), Twist::linear(rigid.inverse_mass * outward));
            let (mobility, free_speed) = (outward.dot(response.linear), outward.dot(free.linear));
            let inverse_mass = rigid.inverse_mass.max_element();
            return Self { end, direction, response, mobility, free_speed, inverse_mass, turning: 0.0 };
        }
        let direction = Twist::at(lever, outward);
        let response = response(rigid, direction);
        let inertia = &rigid.inverse_inertia;
        let turning = lever.length()
            * (inertia.x_axis.abs() + inertia.y_axis.abs() + inertia.z_axis.abs()).max_element();
        Self {
            end,
            direction,
            response,
            mobility: direction.dot(response),
            free_speed: direction.dot(free),
            inverse_mass: rigid.inverse_mass.max_element() + turning * lever.length(),
            turning,
        }
    }

    #[inline(always)]
    fn velocity(&self, impulse: f64) -> Twist {
        self.end.body.map_or(Twist::default(), |(_, free)| free - self.response * impulse)
    }

    /// Where it ends the tick under this impulse.
    #[inline(always)]
    fn place(&self, impulse: f64, dt: f64) -> DVec3 {
        match self.end.body {
            Some(_) => self.end.station.carried(self.velocity(impulse), dt),
            None => self.end.free_place(dt),
        }
    }

    #[inline(always)]
    fn pull(&self, impulse: f64, dt: f64) -> Pull {
        Pull { force: self.direction * -(impulse / dt), velocity: self.velocity(impulse) }
    }
}
