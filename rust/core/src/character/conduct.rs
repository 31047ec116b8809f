//! What is remembered of a character from one tick to the next, and how its next step is told from that.

use glam::DVec3;

use super::CharacterState;
use super::habit::Habit;
use crate::body::{SolverBody, rounding_at};

/// A move is a teleport if it is longer than this (m) plus this many times what its speed explains.
const LONGEST_STEP: f64 = 0.5;
const SPEED_MARGIN: f64 = 4.0;
/// A script that has done nothing for this many ticks has stopped. One that runs in frames may skip more.
const IDLE_TICKS: u32 = 2;
const IDLE_TICKS_IN_FRAMES: u32 = 16;

/// The default means "never seen". Velocities are in m/s.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conduct {
    /// m/s of its platform in the last tick.
    pub(crate) platform: DVec3,
    /// Where last tick left it, how it really moved, and the velocity that its script was left.
    pub(crate) position: Option<DVec3>,
    pub(crate) velocity: DVec3,
    pub(crate) handed: DVec3,
    pub(crate) carried: bool,
    /// The ropes' net force (N) on it.
    pub(crate) pull: DVec3,
    /// Where it left the floor, while it stands or hops.
    pub(crate) takeoff: Option<DVec3>,
    /// Its feet slipped, and they did so with its whole mass behind them.
    pub(crate) gave_way: bool,
    pub(crate) skids: bool,
    /// How fast ropes slid it along the floor.
    pub(crate) slide: f64,
    /// The speed across the rope that a surface has given it, and the rope's direction then.
    pub(crate) surplus: f64,
    pub(crate) way: DVec3,
    /// The normals of what it was pressed against.
    pub(crate) pressed: [Option<DVec3>; 2],
    pub(crate) climb: Option<Climb>,
    /// Its script uses `move_and_slide`, so the engine knows its floor.
    pub(crate) slides: bool,
    pub(super) habit: Habit,
    pub(super) stood: bool,
    pub(super) answer: DVec3,
    slid: DVec3,
    /// Ticks since its script last did anything; none if it never has.
    idle_ticks: Option<u32>,
    runs_in_frames: bool,
    frames: Frames,
}

/// What its script did between ticks.
#[derive(Clone, Copy, Debug, Default)]
struct Frames {
    /// Seconds for which it ran.
    time: f64,
    /// m from last tick's place: where its own moves would have taken it, and where it was left.
    wanted: DVec3,
    shown: DVec3,
}

/// The way over a wall's lip: up, and then in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Climb {
    /// m yet to go.
    pub rise: DVec3,
    pub inward: DVec3,
    pub speed: f64,
}

/// What the script did since last tick.
pub(super) struct Step {
    /// m from where last tick left it.
    pub moved: DVec3,
    pub answer: DVec3,
    /// The seconds for which it ran, if it did and there is a tick to compare with.
    pub time: Option<f64>,
    pub is_idle: bool,
}

impl Conduct {
    pub fn is_carried(&self) -> bool {
        self.carried
    }

    /// For a character that a game has put back at `position`, in a swing at `velocity`.
    pub fn resume(&mut self, position: DVec3, velocity: DVec3) {
        self.forget_motion();
        (self.position, self.velocity, self.handed, self.answer) =
            (Some(position), velocity, velocity, velocity);
        (self.carried, self.idle_ticks) = (true, Some(0));
    }

    /// After a teleport. The script's habits stay known.
    pub fn forget_motion(&mut self) {
        self.habit.interrupt();
        *self = Self { habit: self.habit, slides: self.slides, ..Self::default() };
    }

    /// Everything has been moved by `shift`, and the character is now at `position`.
    pub fn follow_origin(&mut self, position: DVec3, shift: DVec3) {
        // Each of its ropes says so.
        if self.position.is_some_and(|last| position.distance(last + shift) < position.distance(last)) {
            [&mut self.position, &mut self.takeoff].into_iter().flatten().for_each(|place| *place += shift);
        }
    }

    /// Call at the end of a frame of `time` seconds, which is `behind` seconds short of the next tick. If
    /// the script has moved a carried character in it, returns where to put that: on last tick's way,
    /// which is known to be clear.
    pub fn follow_frame(
        &mut self,
        position: DVec3,
        velocity: DVec3,
        time: f64,
        behind: f64,
    ) -> Option<DVec3> {
        let from = self.position?;
        let moved = position - from - self.frames.shown;
        // The tick tells a teleport from a move of the whole level.
        if is_rounding(moved, position) || self.is_teleport(moved, velocity, time) {
            return None;
        }
        let shown = if self.carried { -self.velocity * behind } else { position - from };
        self.frames = Frames { time: self.frames.time + time, wanted: self.frames.wanted + moved, shown };
        self.carried.then_some(from + shown)
    }

    fn is_teleport(&self, moved: DVec3, velocity: DVec3, time: f64) -> bool {
        let speed = velocity.length().max(self.handed.length()).max(self.slid.length());
        moved.length() > LONGEST_STEP + SPEED_MARGIN * speed * time
    }

    pub(super) fn read_step(&mut self, body: &SolverBody, state: &CharacterState, dt: f64) -> Step {
        let frames = std::mem::take(&mut self.frames);
        let has_slid = std::mem::replace(&mut self.slid, state.slid) != state.slid;
        let moved = self.position.map(|last| body.position - last);
        let Some(moved) = moved.filter(|&moved| !self.is_teleport(moved - frames.shown, body.velocity, dt))
        else {
            self.forget_motion();
            // A jump that its velocity does not explain leaves an overshoot, and no speed to throw back.
            let runs = state.slid != DVec3::ZERO;
            (self.velocity, self.answer, self.slid) = (body.velocity, body.velocity, state.slid);
            self.idle_ticks = (runs || body.velocity != DVec3::ZERO).then_some(0);
            return Step {
                moved: body.velocity * dt,
                answer: body.velocity,
                time: None,
                is_idle: self.idle_ticks.is_none(),
            };
        };
        let own_move = moved - frames.shown + frames.wanted;
        let has_answered = !is_rounding(body.velocity - self.handed, self.handed);
        if !has_answered && is_rounding(own_move, body.position) {
            self.idle_ticks = self.idle_ticks.map(|ticks| ticks.saturating_add(1));
            let most = if self.runs_in_frames { IDLE_TICKS_IN_FRAMES } else { IDLE_TICKS };
            let is_idle = self.idle_ticks.is_none_or(|ticks| ticks >= most);
            let answer = if self.runs_in_frames && !is_idle { body.velocity } else { DVec3::ZERO };
            // Feet would answer a move of mere rounding with their whole strength.
            let moved = if self.carried || self.runs_in_frames { moved } else { DVec3::ZERO };
            return Step { moved, answer, time: None, is_idle };
        }
        // A script that moves in ticks may be nudged in a frame as well.
        self.runs_in_frames = frames.time > 0.0 && is_rounding(moved - frames.shown, body.position);
        self.idle_ticks = Some(0);
        let time = if self.runs_in_frames { frames.time } else { dt };
        let follows_velocity =
            own_move.distance(body.velocity * time) < 4.0 * rounding_at(body.position) + 1e-6;
        // Some scripts never touch `velocity`.
        let answer =
            if has_answered || has_slid || follows_velocity { body.velocity } else { own_move / time };
        Step { moved, answer, time: Some(time), is_idle: false }
    }
}

/// Whether a difference in `value` is too small for the engine's numbers to show.
fn is_rounding(difference: DVec3, value: DVec3) -> bool {
    difference.length() <= 4.0 * rounding_at(value) + 1e-9
}
