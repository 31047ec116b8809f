//! Reads a movement script's habits from what it does to the velocity that it is handed.
//!
//! Legend: `u` is the velocity that the script was handed, `w` its answer, `Δ = w - u`, and `τ` the time
//! that it ran for. What lasts is a habit: gravity, or effort. What does not is a jump or a knock.

use glam::DVec3;

/// m/s². Two ticks whose fall differs by less agree, and a smaller gravity is none.
pub(super) const STEADY: f64 = 0.05;
/// m/s². A harder fall is a velocity that the script has put back, not gravity.
const MOST_GRAVITY: f64 = 100.0;
/// m/s. A smaller one-off change is noise.
const LEAST_IMPULSE: f64 = 0.5;
/// m/s. A constant fall is a clamp, not a hold, if it is faster than the first, or faster than the
/// body's by the second.
const TERMINAL_SPEED: f64 = 10.0;
const TERMINAL_LEAD: f64 = 5.0;
/// Braking of more than this many times the character's strength is no steering.
const ERASING: f64 = 3.0;
/// The share by which a held stick's push may change in a tick.
const PUSH_DRIFT: f64 = 0.1;
/// m/s. Velocities this near are the same but for rounding, and a slower one tells nothing.
const SAME_SPEED: f64 = 1e-5;
const TELLING_SPEED: f64 = 0.05;

/// One run of the script while it is off the floor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    /// `u` and `w`, in m/s.
    pub handed: DVec3,
    pub answer: DVec3,
    /// The answer before this one.
    pub last_answer: DVec3,
    /// `τ` and the tick's length, in seconds.
    pub time: f64,
    pub dt: f64,
    pub up: DVec3,
    /// m/s².
    pub world_gravity: DVec3,
    pub most_effort: f64,
    /// Its motion mode has no floor.
    pub floats: bool,
    /// A rope pulled it last tick.
    pub taut: bool,
    /// Its braking is effort, whatever its habit.
    pub brakes_by_effort: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Habit {
    /// m/s² against `up`, once two ticks have agreed on it.
    pub fall: Option<f64>,
    /// It falls by a speed of its own, and not from the one that it is handed.
    pub own_fall: bool,
    /// It leaves its level velocity alone unless it is steered.
    pub keeps: bool,
    /// It has met a floor that does not bear it, so a jump is not believed until it falls again.
    pub met_false_floor: bool,
    /// Last run's fall, measured from `u` and from the answer before.
    falls: Option<[f64; 2]>,
    /// The last three runs, oldest first.
    history: Option<[LevelRun; 3]>,
}

/// The level parts of a run, in m/s.
#[derive(Clone, Copy, Debug)]
struct LevelRun {
    handed: DVec3,
    answer: DVec3,
    change: DVec3,
    /// The part of `change` that is steering, and not erasure of `u`.
    push: DVec3,
}

impl Habit {
    /// Forgets the last runs, and keeps what was learned from them.
    pub fn interrupt(&mut self) {
        (self.falls, self.history) = (None, None);
    }

    /// m/s². A script that falls as the world does also leans as the world's gravity does.
    pub fn gravity(&self, up: DVec3, world_gravity: DVec3, floats: bool) -> DVec3 {
        match self.fall {
            None if floats => DVec3::ZERO,
            None => -up * world_gravity.length(),
            Some(fall) if fall >= STEADY && (fall + world_gravity.dot(up)).abs() < STEADY => world_gravity,
            Some(_) if floats => DVec3::ZERO,
            Some(fall) => -up * fall,
        }
    }

    /// What the run makes of `momentum` (m/s), before this tick's gravity.
    pub fn advance(&mut self, momentum: DVec3, run: &Run) -> DVec3 {
        let rise = self.rise(momentum.dot(run.up), run);
        momentum.reject_from_normalized(run.up) + self.level_change(run) + run.up * rise
    }

    fn rise(&mut self, rise: f64, run: &Run) -> f64 {
        let [handed, answer, last_answer] = [run.handed, run.answer, run.last_answer].map(|v| v.dot(run.up));
        let falls = [(handed - answer) / run.time, (last_answer - answer) / run.time];
        self.met_false_floor &= answer > handed.max(0.0);
        if self.met_false_floor {
            return rise;
        }
        let last_falls = self.falls.replace(falls);
        let agrees =
            |index: usize| last_falls.is_some_and(|last| (falls[index] - last[index]).abs() < STEADY);
        let is_plausible = falls[0].abs() < MOST_GRAVITY;
        let steady = [agrees(0) && is_plausible, agrees(1)];
        if steady[0] != steady[1] {
            self.own_fall = steady[1];
        } else if steady[0] && !run.taut {
            // With no rope at work, the two agree for a script that builds on what it is handed.
            self.own_fall |= (falls[0] - falls[1]).abs() * run.time > LEAST_IMPULSE;
        }
        let (fall, is_steady) = (falls[usize::from(self.own_fall)], steady[usize::from(self.own_fall)]);
        let is_clamped = fall < STEADY && answer < (-TERMINAL_SPEED).max(handed - TERMINAL_LEAD);
        // A script that falls faster than it rises would pump a swing.
        let would_pump = run.taut && fall > STEADY && self.fall.is_some_and(|known| fall < known);
        if is_steady && !is_clamped && !would_pump {
            self.fall = Some(fall.max(-run.most_effort));
        }
        let gravity = -self.gravity(run.up, run.world_gravity, run.floats).dot(run.up);
        let is_jump = !is_steady && last_falls.is_some() && (fall - gravity).abs() * run.time > LEAST_IMPULSE;
        // A first run under a rope's pull cannot tell stronger gravity from a fall speed of its own.
        let is_first_guess = self.fall.is_none() && is_plausible && (last_falls.is_some() || !run.taut);
        let is_trusted = last_falls.is_some() && !run.taut || is_first_guess;
        match self.own_fall {
            true if is_jump && answer > 0.0 => answer + gravity * run.dt,
            false if is_jump || is_trusted => rise + (gravity - fall) * run.time,
            _ => rise,
        }
    }

    /// The effort and the knock (m/s) that the run adds to the level momentum.
    fn level_change(&mut self, run: &Run) -> DVec3 {
        let level = |vector: DVec3| vector.reject_from_normalized(run.up);
        let lean = level(self.gravity(run.up, run.world_gravity, run.floats)) * run.time;
        let (handed, answer) = (level(run.handed), level(run.answer) - lean);
        let change = answer - handed;
        let was_pulled = handed.distance(level(run.last_answer)) > 100.0 * SAME_SPEED;
        self.keeps |= change.length() < SAME_SPEED && handed.length() > TELLING_SPEED && was_pulled;
        let push = if self.keeps || run.brakes_by_effort { change } else { self.steering(handed, change) };

        let newest = LevelRun { handed, answer, change, push };
        let history = self.history.map_or([newest; 3], |[_, second, third]| [second, third, newest]);
        self.history = Some(history);
        let usual = |part: fn(LevelRun) -> DVec3| median(history.map(part));
        let usual_change = usual(|run| run.change);
        let braking = -usual_change.dot(handed.normalize_or_zero()) / (run.most_effort * run.time);
        let was_keeping = self.keeps;
        self.keeps &= braking <= 1.0 || braking.is_nan();
        if was_keeping && braking > ERASING && !run.brakes_by_effort {
            // It has gone over to erasing its speed, and that must not be taken for a held stick.
            self.history = None;
            return DVec3::ZERO;
        }
        // A knock stands out both in the change and in the answer. A new habit does in neither.
        let outliers = [history[1].change - usual_change, history[1].answer - usual(|run| run.answer)];
        let knock = median([outliers[0], outliers[1], DVec3::ZERO]);
        let effort = (usual(|run| run.push) / run.time).clamp_length_max(run.most_effort) * run.dt;
        level(effort + if knock.length() > LEAST_IMPULSE { knock } else { DVec3::ZERO })
    }

    /// What is left of `change` without the erasure of `handed`.
    fn steering(&self, handed: DVec3, change: DVec3) -> DVec3 {
        let heading = handed.normalize_or_zero();
        let slowing = (-change.dot(heading)).clamp(0.0, handed.length());
        let is_held = |last: &LevelRun| {
            let size = last.push.length();
            size > SAME_SPEED
                && change.distance(last.change) < handed.distance(last.handed) + PUSH_DRIFT * size
        };
        // Godot's template brakes each world axis by the same amount.
        let brake = DVec3::splat(change.abs().max_element());
        match self.history.map(|[.., last]| last).filter(is_held) {
            // While the stick is still held it pushes on the way back too, or it would pump the swing.
            Some(last) => change + heading * (last.push - change).dot(heading).clamp(0.0, slowing),
            None if (change + handed.clamp(-brake, brake)).length() < 10.0 * SAME_SPEED => DVec3::ZERO,
            None => change + heading * slowing,
        }
    }
}

/// On each axis.
fn median([a, b, c]: [DVec3; 3]) -> DVec3 {
    c.clamp(a.min(b), a.max(b))
}
