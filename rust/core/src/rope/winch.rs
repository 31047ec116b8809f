//! The winch: how much rope it wants to move in a tick, and how hard it may pull.

use super::Settings;

/// Seconds to reach full speed when reeling in.
const START_TIME: f64 = 0.15;
/// m/s². Braking, and starting to pay out, stay under gravity so that a hanging load keeps the
/// rope taut and is not thrown up to fall back into it.
const GENTLE_ACCELERATION: f64 = 6.0;
/// A fast, unbreakable winch, such as a grapple's, brakes harder rather than for longer than this (s).
const LONGEST_BRAKING: f64 = 0.4;
/// m/s². The least braking, for a rope loaded almost to breaking.
const LEAST_ACCELERATION: f64 = 0.1;
const EARTH_GRAVITY: f64 = 9.8;
/// The winch starts at no more than this share of the breaking force. While its load does not
/// move, the share grows by [`STRAIN_RATE`] a second: only a winch that is stuck snaps its rope.
const STARTING_SHARE: f64 = 0.9;
const STRAIN_RATE: f64 = 0.2;
/// Running under less than this share, it is stuck no more.
const EASED_SHARE: f64 = 0.85;
/// The load is weighed over this long (s), in ticks when the winch accelerates by less than this
/// many g.
const WEIGHING_TIME: f64 = 0.5;
const TELLING_LIFT: f64 = 0.8;
/// m/s. Slower than this, the winch is stuck.
const STUCK_SPEED: f64 = 1e-3;
/// m/s. A stuck winch starts again from the first, and at most doubles its speed each tick up to the second.
/// So a wedged load is not knocked about when it seems to come free.
const WARY_SPEED: f64 = 0.005;
const GOING_SPEED: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Winch {
    /// The length (m) to reach.
    pub target: f64,
    /// Top speed, in m/s.
    pub speed: f64,
    /// The speed (m/s) at which it ran last tick.
    pub present_speed: f64,
    /// The tension (N) that its load gives at a steady speed, as far as it is known.
    pub load_weight: f64,
    /// Seconds spent stuck against the rope's strength.
    pub stuck_time: f64,
    /// It has been stuck, and has yet to get going again.
    pub is_wary: bool,
}

impl Winch {
    /// Where it stops: never below `min_length`, unless the rope is shorter already.
    pub fn goal(&self, settings: &Settings) -> f64 {
        self.target.max(settings.min_length.min(settings.max_length))
    }

    /// The change of length (m) for this tick if nothing resists; negative when reeling in.
    pub(crate) fn wanted_change(&self, settings: &Settings, dt: f64) -> f64 {
        let remaining = self.goal(settings) - settings.max_length;
        let speed = self.speed.min(remaining.abs() / dt);
        if self.speed.is_infinite() {
            return remaining;
        }
        // A weight W braked at `a` pulls W (1 + a/g); use under half of what the rope has to spare.
        // A spring overshoots, and turning from starting to braking can make that four times as much.
        let spare = settings.strength() / self.load_weight.max(1e-9) - 1.0;
        let hurry = if settings.strength().is_finite() { 0.0 } else { self.speed / LONGEST_BRAKING };
        let gentle = GENTLE_ACCELERATION.max(hurry);
        let share = if settings.inextensible { 0.4 } else { 0.15 };
        let braking = gentle.min(share * EARTH_GRAVITY * spare).max(LEAST_ACCELERATION);
        let starting = if remaining < 0.0 { gentle.max(self.speed / START_TIME) } else { braking };
        // The speed from which steps of `braking · dt` stop exactly at the goal.
        let half_step = 0.5 * braking * dt;
        let stoppable = (2.0 * braking * remaining.abs() + half_step * half_step).sqrt() - half_step;
        let speed = speed.min(self.present_speed + starting * dt).min(stoppable.max(2.0 * half_step));
        let speed = if self.is_wary { speed.min(2.0 * self.present_speed + WARY_SPEED) } else { speed };
        (speed * dt).copysign(remaining)
    }

    /// The tension (N) beyond which it takes in no rope, if `excess` of it does not count against
    /// `break_force`.
    pub(crate) fn force_limit(&self, settings: &Settings, excess: f64) -> f64 {
        let share = STARTING_SHARE + STRAIN_RATE * self.stuck_time;
        settings.reel_max_force.min(share * settings.strength() + excess)
    }

    /// Notes that the length changed by `change` (m) under `tension` (N). Returns whether the goal
    /// is reached.
    pub(crate) fn advance(&mut self, settings: &mut Settings, change: f64, tension: f64, dt: f64) -> bool {
        let lifting = (change.abs() / dt - self.present_speed) / dt * -change.signum() / EARTH_GRAVITY;
        if tension > 0.0 && lifting.abs() < TELLING_LIFT {
            let share = if self.load_weight > 0.0 { (dt / WEIGHING_TIME).min(1.0) } else { 1.0 };
            self.load_weight += share * (tension / (1.0 + lifting) - self.load_weight);
        }
        self.present_speed = change.abs() / dt;
        let strains = settings.reel_max_force > STARTING_SHARE * settings.strength();
        let is_stuck = self.present_speed < STUCK_SPEED.min(0.5 * self.speed);
        self.is_wary =
            settings.inextensible && (is_stuck || self.is_wary && self.present_speed < GOING_SPEED);
        if is_stuck {
            self.stuck_time += if strains { dt } else { 0.0 };
        } else if tension < EASED_SHARE * settings.strength() {
            self.stuck_time = 0.0;
        }
        let goal = self.goal(settings);
        let finished = (goal - settings.max_length).abs() < 1e-9;
        if finished {
            settings.max_length = goal;
        }
        finished
    }
}
