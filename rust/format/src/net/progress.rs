//! What changes from tick to tick on a rope, and how much of a keeper's word the authority takes.

use serde::{Deserialize, Serialize};

use super::twins::SentOwnership;
use leash_core::limits::Range;
use leash_core::rope::{Mode, RopeState};
use leash_world::peers::Ownership;

/// A change of tension is news when it passes both this share and this many newtons.
const TENSION_SHARE: f32 = 0.02;
const TENSION_STEP: f32 = 0.5;

/// Where a winch is going (m), and how fast (m/s).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    pub target: f64,
    pub speed: f64,
}

impl Goal {
    pub fn of(rope: &RopeState) -> Option<Self> {
        rope.winch.map(|winch| Self { target: winch.target, speed: winch.speed })
    }

    pub fn set(goal: Option<Self>, rope: &mut RopeState) {
        match goal {
            Some(goal) => rope.reel_to(goal.target, goal.speed),
            None => rope.winch = None,
        }
    }

    /// What a player may ask of a held rope: none of it when `top_speed` is 0.
    pub fn limited(self, longest: f64, top_speed: f64) -> Option<Self> {
        (top_speed > 0.0).then(|| Self { target: self.target.min(longest), speed: self.speed.min(top_speed) })
    }

    pub(super) fn is_sound(self) -> bool {
        Range::NonNegative.allows(self.target) && Range::Speed.allows(self.speed)
    }
}

/// A rope's length, and what is changing it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Length {
    pub metres: f64,
    pub take_up_to: Option<f64>,
    pub winch: Option<Goal>,
}

impl Length {
    pub fn of(rope: &RopeState) -> Self {
        Self { metres: rope.settings.max_length, take_up_to: rope.take_up_to, winch: Goal::of(rope) }
    }

    pub fn set(self, rope: &mut RopeState) {
        rope.settings.max_length = self.metres;
        Goal::set(self.winch, rope);
        rope.take_up_to = self.take_up_to;
    }
}

/// The authority's view of a rope's length and load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Rises with each one sent, so that one which overtakes another is noticed.
    pub stamp: u64,
    /// Rises when the authority overrules the keeper, which otherwise ignores all of this.
    pub epoch: u64,
    #[serde(with = "SentOwnership")]
    pub ownership: Ownership,
    pub length: Length,
    pub tension: f32,
    pub taut: bool,
    /// Counts the times that the winch reached its goal, and wraps round.
    pub arrivals: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    None,
    /// The next message will replace it, so it may be lost.
    Drift,
    Event,
}

fn tension_differs(a: f32, b: f32) -> bool {
    (a == 0.0) != (b == 0.0) || (a - b).abs() > TENSION_STEP.max(TENSION_SHARE * a.abs())
}

impl Progress {
    pub fn change_from(&self, told: &Self) -> Urgency {
        let events = |progress: &Self| {
            (
                progress.epoch,
                progress.ownership,
                progress.length.winch,
                progress.length.take_up_to,
                progress.taut,
                progress.arrivals,
            )
        };
        if events(self) != events(told) {
            Urgency::Event
        } else if self.length != told.length || tension_differs(self.tension, told.tension) {
            Urgency::Drift
        } else {
            Urgency::None
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        let Length { metres, take_up_to, winch } = self.length;
        [metres].into_iter().chain(take_up_to).all(|length| Range::NonNegative.allows(length))
            && winch.is_none_or(Goal::is_sound)
            && self.tension.is_finite()
    }
}

/// What a follower says of a rope that it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub epoch: u64,
    pub length: f64,
    pub reeling: bool,
    pub tension: f32,
    pub taut: bool,
    /// The load (N) that would have snapped it.
    pub overload: Option<f64>,
}

impl Report {
    pub fn of(rope: &RopeState, epoch: u64, overload: Option<f64>) -> Self {
        let (length, reeling) = (rope.settings.max_length, rope.winch.is_some());
        Self { epoch, length, reeling, tension: rope.tension as f32, taut: rope.taut, overload }
    }

    pub fn differs_from(&self, told: &Self) -> bool {
        Self { tension: told.tension, overload: None, ..*self } != Self { overload: None, ..*told }
            || self.overload.is_some()
            || tension_differs(self.tension, told.tension)
    }

    /// Moves the rope's length to the reported one, as far as its winch, slip or ratchet could have.
    /// Returns whether that was all the way.
    pub fn admit_length(&self, rope: &mut RopeState) -> bool {
        let (now, settings) = (rope.settings.max_length, &mut rope.settings);
        let goal = rope.winch.map_or(now, |winch| winch.goal(settings));
        let taken_up = match settings.mode {
            Mode::Ratchet => settings.min_length,
            Mode::Rope => rope.take_up_to.unwrap_or(now),
            Mode::Rod => now,
        };
        let slipped = if settings.reel_slip_force.is_finite() { settings.reel_slip_length } else { now };
        settings.max_length = self.length.clamp(now.min(goal).min(taken_up), now.max(goal).max(slipped));
        rope.take_up_to = rope.take_up_to.filter(|&length| length < settings.max_length);
        settings.max_length == self.length
    }

    pub(super) fn is_sound(&self) -> bool {
        Range::NonNegative.allows(self.length)
            && self.tension.is_finite()
            && self.overload.is_none_or(f64::is_finite)
    }
}
