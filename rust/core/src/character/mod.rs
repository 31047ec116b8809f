//! A character: a body in the ordinary solve, whose script is a motor of limited strength.
//!
//! It is either *on its feet* (standing, in a hop, or flying), where the script says where it goes, or
//! *carried*, where its momentum does. `docs/characters.md` has the whole model.

mod conduct;
mod habit;

use glam::DVec3;

pub(crate) use conduct::Climb;
pub use conduct::Conduct;
use habit::{Run, STEADY};

use crate::body::SolverBody;

/// What a user sets on a character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterSettings {
    /// kg.
    pub mass: f64,
    /// The tension (N) at which it gives way.
    pub pull_strength: f64,
    pub carry_momentum: bool,
    /// m.
    pub climb_height: f64,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self { mass: 80.0, pull_strength: 600.0, carry_momentum: true, climb_height: 1.5 }
    }
}

/// What the engine says of a character after its script has run.
#[derive(Clone, Copy, Debug)]
pub struct CharacterState {
    pub up: DVec3,
    /// The normal of the floor that it stands on.
    pub floor: Option<DVec3>,
    /// The normal of a wall or ceiling that its own move ran into.
    pub wall: Option<DVec3>,
    /// The cosine of the steepest slope that is a floor.
    pub floor_cosine: f64,
    /// Its motion mode has no floor.
    pub floats: bool,
    /// m/s at which its last `move_and_slide` took it; zero if it makes none.
    pub slid: DVec3,
    /// m/s of the floor that it stands on.
    pub platform: DVec3,
    /// 1 on each free world axis, and 0 on each locked one.
    pub free_axes: DVec3,
}

impl Default for CharacterState {
    fn default() -> Self {
        Self {
            up: DVec3::Y,
            floor: None,
            wall: None,
            floor_cosine: std::f64::consts::FRAC_1_SQRT_2,
            floats: false,
            slid: DVec3::ZERO,
            platform: DVec3::ZERO,
            free_axes: DVec3::ONE,
        }
    }
}

impl CharacterState {
    pub(crate) fn is_floor(&self, normal: DVec3) -> bool {
        !self.floats && normal.dot(self.up) >= self.floor_cosine
    }
}

/// What a [`SolverBody`] has besides, if it is a character.
#[derive(Clone, Copy, Debug, Default)]
pub struct Character {
    /// Index into the solver's bodies.
    pub body: usize,
    pub settings: CharacterSettings,
    pub state: CharacterState,
    /// The caller keeps it from one tick to the next.
    pub conduct: Conduct,
}

/// What a character would do in this tick with no rope.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Intent {
    /// m from where last tick left it to where it is.
    pub moved: DVec3,
    /// m/s that its script asks for, and that its momentum and habits give.
    pub answer: DVec3,
    pub momentum: DVec3,
    /// m/s².
    pub gravity: DVec3,
    /// m/s² that its steering and knocks add to its momentum.
    pub effort: f64,
    /// It has no weight, and goes where its script says.
    pub flies: bool,
}

/// m. A hop is over when the character is this far below where it left the floor.
const HOP_DEPTH: f64 = 0.1;

impl Character {
    /// Reads what the script did since last tick.
    pub(crate) fn read_intent(&mut self, body: &SolverBody, dt: f64) -> Intent {
        let Self { settings, state, conduct, .. } = self;
        let step = conduct.read_step(body, state, dt);
        let (stands, mut momentum) = (state.floor.is_some(), conduct.velocity);
        let habit = &mut conduct.habit;
        // The floor takes a fall, and a jump starts on it, so those ticks tell nothing.
        if std::mem::replace(&mut conduct.stood, stands) || stands {
            habit.interrupt();
            habit.met_false_floor = conduct.carried;
            habit.fall = habit.fall.filter(|&fall| fall >= STEADY);
        } else if let Some(time) = step.time {
            // What a wall took is not the script's doing. One that moves away may have taken nothing.
            let into_wall = state.wall.map_or(DVec3::ZERO, |wall| {
                wall * (conduct.handed - step.answer).dot(wall).clamp(conduct.handed.dot(wall).min(0.0), 0.0)
            });
            // The engine lets an overhang take only level speed, and the rest must not pass for a jump.
            let lost = (conduct.handed + habit.gravity(state.up, body.gravity, state.floats) * time
                - step.answer)
                .dot(state.up);
            let kept = (into_wall.dot(state.up) - lost.max(0.0)).max(0.0);
            let run = Run {
                handed: conduct.handed - into_wall + state.up * kept,
                answer: step.answer,
                last_answer: conduct.answer,
                time,
                dt,
                up: state.up,
                world_gravity: body.gravity,
                most_effort: settings.pull_strength / settings.mass,
                floats: state.floats,
                taut: conduct.pull != DVec3::ZERO,
                brakes_by_effort: !settings.carry_momentum,
            };
            momentum = habit.advance(momentum, &run);
        }
        if step.time.is_some() {
            conduct.answer = step.answer;
        }
        let gravity = habit.gravity(state.up, body.gravity, state.floats);
        let is_still = step.is_idle && !stands;
        // The engine gives no gravity on a body's first tick.
        let is_known = habit.fall.is_some() || state.floats;
        let flies = !stands && (is_still || gravity.length() < STEADY && !habit.keeps && is_known);
        conduct.carried &= !flies || conduct.climb.is_some();

        let from = body.position - step.moved;
        if stands && !conduct.carried {
            // `is_on_floor` can stay true through a jump's first tick.
            conduct.takeoff = Some(if step.moved.dot(state.up) > 0.0 { from } else { body.position });
        }
        conduct.takeoff = conduct.takeoff.filter(|&at| stands || (at - from).dot(state.up) < HOP_DEPTH);
        if conduct.takeoff.is_some() {
            // Straining outward would hold it aloft on a high anchor.
            let outward = -conduct.pull.reject_from_normalized(state.up).normalize_or_zero();
            momentum -= outward * (momentum - conduct.velocity).dot(outward).max(0.0);
        }
        let effort = (momentum - conduct.velocity).reject_from_normalized(state.up).length() / dt;
        let gravity = if is_still { DVec3::ZERO } else { gravity };
        Intent {
            moved: step.moved,
            answer: step.answer,
            momentum: momentum + gravity * dt,
            gravity,
            effort,
            flies,
        }
    }

    /// Whether its script would fly as a stone does if it were left in charge.
    pub(crate) fn flies_true(&self) -> bool {
        self.conduct.habit.keeps && !self.conduct.habit.own_fall
    }

    /// Whether its script keeps a swing's speed by itself.
    pub(crate) fn keeps_momentum(&self) -> bool {
        self.conduct.habit.keeps
    }

    /// Whether its script falls by a speed of its own, which no rope has changed.
    pub(crate) fn has_own_fall(&self) -> bool {
        self.conduct.habit.own_fall
    }
}
