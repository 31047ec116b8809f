//! Where each body goes this tick if no rope pulls.
//!
//! Both engines integrate `v₁ = v (1 - damp·dt) + (g + F/m) dt`, then `x₁ = x + v₁ dt`. A character
//! has moved already, so its tick runs from where last tick left it to where it is now.

use glam::DVec3;

use super::Group;
use super::system::Twist;
use crate::body::{Kind, Outcome, Rigid, SolverBody, TELEPORT, Unseen, rounding_at};

/// m/s² or rad/s². The most unreported acceleration that is believed.
const MOST_UNSEEN: f64 = 1000.0;

/// A body during the solve.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BodyMotion {
    /// Its number within the group.
    pub slot: usize,
    /// Velocity as the tick starts, after the tick with no ropes, and after it with them.
    pub start: Twist,
    pub free: Twist,
    pub next: Twist,
    /// How many rope corners it carries.
    pub ties: f64,
    /// It went through the force solver this tick.
    pub solved: bool,
    /// A character's own move this tick.
    pub travel: DVec3,
}

impl BodyMotion {
    /// Gives a dynamic body its velocities. Returns the force (N) that the game applies to it.
    #[inline(always)]
    pub fn predict(&mut self, body: &SolverBody, unseen: &Unseen, dt: f64) -> f64 {
        let unseen = Twist { linear: agreed(unseen[0]), angular: agreed(unseen[1]) };
        self.start = Twist { linear: body.velocity, angular: body.rigid.spin };
        self.free = free_velocity(body, unseen, dt);
        self.next = self.free;
        (unseen.linear * body.mass + body.rigid.force).length()
    }

    /// Keeps what next tick's [`estimate_unseen`] compares the body with.
    #[inline(always)]
    pub fn remember(&self, body: &mut SolverBody, dt: f64) {
        body.memory.dt = dt;
        body.memory.spin = self.next.angular;
        body.memory.position = Some(body.position + body.outcome.shift);
        body.memory.velocity = self.solved.then_some(self.next.linear);
    }
}

impl Group<'_> {
    pub(super) fn predict_bodies(&mut self) {
        for (slot, &index) in self.bodies.iter().enumerate() {
            let body = &mut self.data.bodies[index];
            self.work.motions[index] = BodyMotion { slot, ..BodyMotion::default() };
            body.outcome = Outcome::default();
            self.has_characters |= body.kind == Kind::Character;
            self.mass += if matches!(body.kind, Kind::Dynamic | Kind::Character) { body.mass } else { 0.0 };
            if body.kind == Kind::Dynamic {
                body.memory.unseen = estimate_unseen(body);
            }
        }
        let spans = self.ropes.iter().filter_map(|&rope| self.data.span_of(rope));
        self.mass += spans.map(|span| span.mass + span.tails[0] + span.tails[1]).sum::<f64>();
        self.gather_pairs();
        self.curb_unseen_forces();
        for &index in self.bodies {
            let (body, motion) = (&self.data.bodies[index], &mut self.work.motions[index]);
            if body.kind == Kind::Dynamic {
                self.driving += motion.predict(body, &body.memory.unseen, self.dt);
            }
        }
    }

    /// `M⁻¹ impulse`.
    pub(super) fn response(&self, body: usize, impulse: Twist) -> Twist {
        match self.stance(body) {
            Some(stance) => Twist::linear(stance.mobility * impulse.linear),
            None => response(&self.data.bodies[body].rigid, impulse),
        }
    }
}

/// `M⁻¹ impulse` of a dynamic body.
#[inline(always)]
pub(super) fn response(rigid: &Rigid, impulse: Twist) -> Twist {
    Twist { linear: rigid.inverse_mass * impulse.linear, angular: rigid.inverse_inertia * impulse.angular }
}

#[inline(always)]
fn free_velocity(body: &SolverBody, unseen: Twist, dt: f64) -> Twist {
    let rigid = &body.rigid;
    let kept = |damp: f64| (1.0 - damp * dt).max(0.0);
    let linear = body.velocity * kept(rigid.linear_damp)
        + (body.gravity + unseen.linear + rigid.inverse_mass * rigid.force) * dt;
    Twist {
        linear: DVec3::select(rigid.inverse_mass.cmpgt(DVec3::ZERO), linear, DVec3::ZERO),
        angular: rigid.spin * kept(rigid.angular_damp)
            + (unseen.angular + rigid.inverse_inertia * rigid.torque) * dt,
    }
}

/// The engine does not report `apply_force`, so such forces are inferred from how far last tick's
/// prediction missed. Only what two ticks agree on counts, which leaves out knocks.
#[inline(always)]
pub(super) fn estimate_unseen(body: &SolverBody) -> Unseen {
    let memory = &body.memory;
    let (Some(position), Some(expected)) = (memory.position, memory.velocity) else {
        return Unseen::default();
    };
    // A script may have changed the velocity since the engine's step; the position tells what it was.
    let (moved, rate) = (body.position - position, memory.dt.recip());
    let (gap, rounding) =
        (moved.distance_squared(body.velocity * memory.dt), 4.0 * rounding_at(body.position) + 1e-7);
    let is_changed = gap > rounding * rounding && gap < TELEPORT * TELEPORT;
    let actual = if is_changed { moved * rate } else { body.velocity };
    let next = |estimates: [DVec3; 2], miss: DVec3| {
        [(agreed(estimates) + miss * rate).clamp_length_max(MOST_UNSEEN), estimates[0]]
    };
    [next(memory.unseen[0], actual - expected), next(memory.unseen[1], body.rigid.spin - memory.spin)]
}

/// On each axis, the smaller of the two if they point the same way, else nothing.
pub(super) fn agreed([a, b]: [DVec3; 2]) -> DVec3 {
    a.min(b).max(DVec3::ZERO) + a.max(b).min(DVec3::ZERO)
}
