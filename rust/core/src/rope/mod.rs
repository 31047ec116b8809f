//! A rope's settings, and the state that it carries from tick to tick.

mod load_window;
mod settings;
mod winch;

pub use settings::{Mode, Settings};
pub use winch::Winch;

use crate::tick::Tick;
use load_window::LoadWindow;

crate::numbered! {
    /// Why a leash went.
    Reason {
        Disposed = "REASON_DISPOSED",
        Snapped = "REASON_SNAPPED",
        EndLost = "REASON_END_LOST",
        Dropped = "REASON_DROPPED",
        Unequipped = "REASON_UNEQUIPPED",
        Obstructed = "REASON_OBSTRUCTED",
        Loose = "REASON_LOOSE",
    }
}

/// Slack (m) that a ratchet leaves alone, so that rounding never walks it shorter.
const RATCHET_PLAY: f64 = 1e-3;
/// A rope with less slack (m) than this is taut.
const TAUT_SLACK: f64 = 1e-3;
/// A taut rope counts as slack again after this much slack (m) for [`SLACK_DELAY`] seconds, or at
/// once after [`PLAIN_SLACK`], so that a dragged crate's jerks do not make the signals chatter.
const SMALL_SLACK: f64 = 0.02;
const SLACK_DELAY: f64 = 0.1;
const PLAIN_SLACK: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RopeState {
    pub settings: Settings,
    pub winch: Option<Winch>,
    /// The length (m) down to which a rope that started too long takes up its slack.
    pub take_up_to: Option<f64>,
    /// N; negative when a rod pushes.
    pub tension: f64,
    pub taut: bool,
    /// The slack (m) that bends gave by sliding in this tick. The load takes it up, not a ratchet.
    pub slid: f64,
    pub(crate) history: History,
}

/// What last tick left for this one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct History {
    /// The length after last tick, and how much the game had shortened it before that tick.
    pub length: Option<f64>,
    pub shortened: f64,
    /// The forces (N) of the rope's two rows, for a warm start.
    pub pulls: [f64; 2],
    /// The sums of those forces in the last two ticks, newest first.
    pub recent: [Option<f64>; 2],
    /// The part (N) of its pull that did not count against `break_force`.
    pub excess: f64,
    /// Seconds for which everything on the rope has been still.
    pub still_time: f64,
    /// A wall kept an end from following the rope.
    pub jammed: bool,
    pub slack_time: f64,
    /// The running mean (N) of what counts against `break_force`, and that over `break_window`.
    pub mean_load: f64,
    pub load: LoadWindow,
    /// Last tick's length, in seconds.
    pub dt: f64,
}

impl History {
    fn slack_time_after(&self, overshoot: f64, dt: f64) -> f64 {
        if overshoot < -SMALL_SLACK { self.slack_time + dt } else { 0.0 }
    }

    /// The least of the last three ticks' pulls (N), if the newest is `pull`. That leaves out a catch.
    /// `unknown` stands in for ticks that it has not seen.
    pub fn lasting_pull(&self, pull: f64, unknown: f64) -> f64 {
        let least = self
            .recent
            .into_iter()
            .fold(pull.abs(), |least, other| least.min(other.unwrap_or(unknown).abs()));
        least.copysign(pull)
    }
}

impl RopeState {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Starts the winch towards `length` (m) at `speed` (m/s).
    pub fn reel_to(&mut self, length: f64, speed: f64) {
        self.take_up_to = None;
        // A script may call this every tick, which must not restart the ease-in.
        let length_now = self.settings.max_length;
        let running = self.winch.filter(|winch| (winch.target < length_now) == (length < length_now));
        let started = running.unwrap_or(Winch {
            load_weight: (self.tension.abs() - self.history.excess).max(0.0),
            ..Winch::default()
        });
        self.winch = Some(Winch { target: length, speed, ..started });
    }

    /// Makes the rope at least `path_length` long, to take up slack until it is `length` again.
    pub fn reach(&mut self, path_length: f64, length: f64) {
        self.settings.max_length = path_length.max(length);
        self.take_up_to = (path_length > length).then_some(length);
    }

    /// Forgets past ticks: after a teleport, a change of ends, or a time without pulling.
    pub fn forget_motion(&mut self) {
        self.history = History::default();
    }

    /// For a rope that no longer pulls. Returns whether it was taut.
    pub fn stop_pulling(&mut self) -> bool {
        self.forget_motion();
        self.tension = 0.0;
        std::mem::take(&mut self.taut)
    }

    /// Makes the next tick take the present length as given, not as a steady change to follow.
    pub fn forget_length(&mut self) {
        self.history.length = None;
    }

    /// Takes the settings and readings of `other`, and keeps its own memory of past ticks.
    pub fn revert_to(&mut self, other: &Self) {
        *self = Self { history: self.history, ..*other };
    }

    /// Starts the wait before sleep again.
    pub fn wake(&mut self) {
        self.history.still_time = 0.0;
    }

    /// Shortens a ratchet, or a rope that started too long, to the path's present length.
    pub(crate) fn take_up_slack(&mut self, path_length: f64, rounding: f64) {
        let settings = &mut self.settings;
        let paying_out = self.winch.is_some_and(|winch| winch.target > settings.max_length);
        let shortest = match (settings.mode, self.take_up_to) {
            (Mode::Ratchet, _) if !paying_out => settings.min_length,
            (Mode::Rope, Some(length)) => length,
            _ => return,
        };
        if path_length + self.slid < settings.max_length - RATCHET_PLAY - rounding {
            settings.max_length = path_length.max(shortest).min(settings.max_length);
        }
        self.take_up_to = self.take_up_to.filter(|&length| length < settings.max_length);
    }

    /// Takes this tick's force (N) into a running `mean`.
    fn mean_with(&self, mean: f64, force: f64, tick: Tick) -> f64 {
        // A swing's velocity is the chord of last tick. Turning it is an impulse of that tick's size.
        let shrinking = tick.dt / self.history.dt;
        let most =
            if shrinking < 1.0 - 1e-6 { mean.abs().max(force.abs() * shrinking) } else { f64::INFINITY };
        (1.0 - tick.weight()) * mean + tick.weight() * force.clamp(-most, most)
    }

    /// The tension that counts against `break_force` if this tick ends with `tension`.
    pub(crate) fn load_with(&self, tension: f64, tick: Tick) -> f64 {
        let tension = self.mean_with(self.history.mean_load, tension.abs(), tick);
        if self.settings.break_window <= tick.dt {
            return tension;
        }
        let mut load = self.history.load;
        load.record(tension, tick.dt, self.settings.break_window);
        load.mean()
    }

    /// Ends the tick with `tension`, of which `load` counts against `break_force`, and with the path
    /// `overshoot` metres longer than the rope.
    pub(crate) fn record(&mut self, tension: f64, load: f64, overshoot: f64, tick: Tick) {
        let is_plain = self.history.dt == 0.0 || tension == 0.0 && overshoot < -TAUT_SLACK;
        self.tension = if is_plain { tension } else { self.mean_with(self.tension, tension, tick) };
        self.history.mean_load = self.mean_with(self.history.mean_load, load, tick);
        self.taut = self.is_taut_after(overshoot, tick.dt);
        let (history, dt) = (&mut self.history, tick.dt);
        if self.settings.break_window > dt {
            history.load.record(history.mean_load, dt, self.settings.break_window);
        }
        history.dt = dt;
        history.length = Some(self.settings.max_length);
        history.slack_time = history.slack_time_after(overshoot, dt);
    }

    /// Whether it is taut once a tick of `dt` seconds has ended with this overshoot (m).
    pub(crate) fn is_taut_after(&self, overshoot: f64, dt: f64) -> bool {
        let is_slack =
            self.history.slack_time_after(overshoot, dt) >= SLACK_DELAY || overshoot < -PLAIN_SLACK;
        overshoot > -TAUT_SLACK || self.settings.mode == Mode::Rod || self.taut && !is_slack
    }
}
