//! The closed form for the usual case: one straight rope whose bodies touch nothing.
//!
//! Its two rows share a direction, so the system is a single number `A = J M⁻¹ Jᵀ`.

use glam::DVec3;

use super::Group;
use super::law::{self, RowLaw};
use super::legs::Leg;
use super::plan::{Role, Stage, StationMotion};
use super::system::Twist;
use super::tolerances::{RESOLVED_STIFFNESS, SETTLED_CURVE};

const MOST_PASSES: usize = 5;

impl Group<'_> {
    /// Does what [`Self::solve_forces`] does, or nothing. Returns whether the case was its own.
    pub(super) fn solve_lone_rope(&mut self) -> bool {
        let (&[rope], false) = (self.ropes, self.work.skips_closed_form) else { return false };
        let (&[a, b], mut plan) = (self.stations(rope), self.work.plans[rope]) else { return false };
        let simple = |station: &StationMotion| matches!(station.role, Role::Dynamic | Role::Anchor);
        if plan.stage != Stage::Forces
            || plan.pin.is_some()
            || self.is_busy(rope)
            || self.has_characters
            || !self.work.pairs.is_empty()
            || a.body == b.body
            || !simple(&a)
            || !simple(&b)
            || !self.is_engaged(rope)
        {
            return false;
        }

        let dt = self.dt;
        let free_end = |station: StationMotion| {
            station.driven().map_or(station.from + station.travel, |body| {
                station.carried(self.work.motions[body].free, dt)
            })
        };
        let Leg { along, is_short: false, .. } = Leg::between(&a, &b, [a, b].map(free_end)) else {
            return false;
        };
        let mut ends = [(a, -along), (b, along)].map(|(station, outward)| End::new(self, station, outward));
        let mobility = ends[0].mobility + ends[1].mobility;
        let lengthening = ends[0].free_speed + ends[1].free_speed;
        let separation =
            ((plan.path_after - plan.path_before).abs() + plan.followed - plan.reel.min(0.0)) / dt;
        let load = self.load(separation, mobility);
        let settings = &self.data.ropes[rope].state.settings;
        let laws = law::rows(settings, &mut plan, load);

        // The general solve starts from this, and goes by it in adding stiffness rows.
        let linear_pull =
            impulses(&laws, plan.path_before + lengthening * dt, mobility, dt).iter().sum::<f64>() / dt;
        // The free motion's curvature is a good first guess, since the rope acts along its length.
        let mut curve = plan.path_after - plan.path_before - lengthening * dt;
        for _ in 0..MOST_PASSES {
            let impulses = impulses(&laws, plan.path_before + curve + lengthening * dt, mobility, dt);
            let impulse = impulses[0] + impulses[1];
            let [end_a, end_b] = ends.each_mut().map(|end| end.pull(impulse, dt));
            plan.path_after = end_a.distance(end_b);
            let guess = std::mem::replace(
                &mut curve,
                plan.path_after - plan.path_before - (lengthening - mobility * impulse) * dt,
            );
            if (curve - guess).abs() >= SETTLED_CURVE {
                continue;
            }
            plan.peak = (plan.pulls[0] + plan.pulls[1]).max(impulse / dt);
            plan.pulls = impulses.map(|impulse| impulse / dt);
            let sideways = (ends[0].inverse_mass + ends[1].inverse_mass) / plan.path_before;
            let softest = sideways.max(ends[0].turning).max(ends[1].turning);
            let resolved = plan.peak.max(linear_pull.abs()) * softest * dt * dt <= RESOLVED_STIFFNESS;
            if !resolved || law::is_strained(settings, &plan, self.mass) {
                return false;
            }
            self.work.plans[rope] = plan;
            ends.iter().for_each(|end| end.write(self, impulse / dt));
            return true;
        }
        false
    }
}

/// Solves `(span - A (λ₀ + λ₁) dt - spanᵢ)/dt = γᵢ λᵢ` within the rows' bounds.
fn impulses(laws: &[RowLaw; 2], span: f64, mobility: f64, dt: f64) -> [f64; 2] {
    let excess = laws.map(|law| (span - law.span) / dt);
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

/// One end of the rope.
#[derive(Default)]
struct End {
    station: StationMotion,
    /// `J`, `M⁻¹ Jᵀ`, and the body's velocity without the rope and with it.
    direction: Twist,
    response: Twist,
    free: Twist,
    next: Twist,
    mobility: f64,
    /// m/s at which it would lengthen the rope.
    free_speed: f64,
    /// Upper bounds of `1/m`, and of `|lever|/I`.
    inverse_mass: f64,
    turning: f64,
}

impl End {
    fn new(group: &Group, station: StationMotion, outward: DVec3) -> Self {
        let Some(index) = station.driven() else {
            return Self { station, free_speed: outward.dot(station.travel) / group.dt, ..Self::default() };
        };
        let (body, free) = (&group.data.bodies[index], group.work.motions[index].free);
        let direction = Twist::at(station.lever, outward);
        let response = group.response(index, direction);
        let inertia = &body.rigid.inverse_inertia;
        let turning = station.lever.length()
            * (inertia.x_axis.abs() + inertia.y_axis.abs() + inertia.z_axis.abs()).max_element();
        Self {
            station,
            direction,
            response,
            free,
            next: free,
            mobility: direction.dot(response),
            free_speed: direction.dot(free),
            inverse_mass: body.rigid.inverse_mass.max_element() + turning * station.lever.length(),
            turning,
        }
    }

    /// Where it ends the tick under this impulse.
    fn pull(&mut self, impulse: f64, dt: f64) -> DVec3 {
        if self.station.driven().is_none() {
            return self.station.from + self.station.travel;
        }
        self.next = self.free - self.response * impulse;
        self.station.carried(self.next, dt)
    }

    fn write(&self, group: &mut Group, tension: f64) {
        let Some(body) = self.station.driven() else { return };
        let (motion, outcome) = (&mut group.work.motions[body], &mut group.data.bodies[body].outcome);
        (motion.next, motion.solved) = (self.next, true);
        Twist { linear: outcome.force, angular: outcome.torque } = self.direction * -tension;
    }
}
