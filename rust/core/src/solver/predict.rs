//! Where each body goes this tick if no rope pulls.
//!
//! Both engines integrate `v₁ = v (1 - damp·dt) + (g + F/m) dt`, then `x₁ = x + v₁ dt`. A character
//! has moved already, so its tick runs from where last tick left it to where it is now.

use glam::DVec3;

use super::Group;
use super::system::Twist;
use crate::body::{Kind, Outcome, SolverBody, rounding_at};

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

impl Group<'_> {
    pub(super) fn predict_bodies(&mut self) {
        for (slot, &index) in self.bodies.iter().enumerate() {
            let body = &mut self.data.bodies[index];
            let motion = &mut self.work.motions[index];
            *motion = BodyMotion { slot, ..BodyMotion::default() };
            body.outcome = Outcome::default();
            match body.kind {
                Kind::Dynamic => {
                    motion.start = Twist { linear: body.velocity, angular: body.rigid.spin };
                    motion.free = free_velocity(body, self.dt);
                    self.mass += body.mass;
                }
                Kind::Character => {
                    self.mass += body.mass;
                    self.has_characters = true;
                }
                Kind::Kinematic | Kind::Static => {}
            }
            motion.next = motion.free;
        }
    }

    /// `M⁻¹ impulse`.
    pub(super) fn response(&self, body: usize, impulse: Twist) -> Twist {
        let rigid = &self.data.bodies[body].rigid;
        match self.stance(body) {
            Some(stance) => Twist { linear: stance.mobility * impulse.linear, angular: DVec3::ZERO },
            None => Twist {
                linear: rigid.inverse_mass * impulse.linear,
                angular: rigid.inverse_inertia * impulse.angular,
            },
        }
    }
}

fn free_velocity(body: &mut SolverBody, dt: f64) -> Twist {
    let unseen = unseen_acceleration(body);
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

/// The engine does not report `apply_force` or its joints' forces, so they are inferred from how
/// far last tick's prediction missed. Only what two ticks agree on counts, which leaves out knocks.
fn unseen_acceleration(body: &mut SolverBody) -> Twist {
    let memory = &mut body.memory;
    let (Some(position), Some(expected)) = (memory.position, memory.velocity) else {
        memory.unseen = Default::default();
        return Twist::default();
    };
    // A script may have changed the velocity since the engine's step; the position tells what it was.
    let by_position = (body.position - position) / memory.dt;
    let untouched =
        by_position.distance(body.velocity) * memory.dt <= 4.0 * rounding_at(body.position) + 1e-7;
    let actual = if untouched { body.velocity } else { by_position };
    for (estimates, miss) in memory.unseen.iter_mut().zip([actual - expected, body.rigid.spin - memory.spin])
    {
        *estimates = [(agreed(*estimates) + miss / memory.dt).clamp_length_max(MOST_UNSEEN), estimates[0]];
    }
    Twist { linear: agreed(memory.unseen[0]), angular: agreed(memory.unseen[1]) }
}

/// On each axis, the smaller of the two if they point the same way, else nothing.
fn agreed([a, b]: [DVec3; 2]) -> DVec3 {
    a.min(b).max(DVec3::ZERO) + a.max(b).min(DVec3::ZERO)
}
