//! The whole tick of a rope that is alone with its two ends, while nothing befalls it.
//!
//! Most ropes spend most ticks so. This applies a group's rules in a group's order and gives the same
//! numbers, but works on the caller's own records and fills no list.

use glam::DVec3;

use super::data::SolverStation;
use super::detail::Needs;
use super::law::Load;
use super::lone::{self, End, Pull};
use super::pins::PIN_LENGTH;
use super::plan::{Plan, Stage};
use super::predict::{BodyMotion, estimate_unseen};
use super::rest::is_still;
use super::station::{Role, StationMotion};
use super::tension::overload;
use crate::body::{Kind, Outcome, SolverBody, Unseen};
use crate::rope::{Mode, RopeState};
use crate::tick::Tick;

/// An end, with its body if it has one. Nothing else may act on that body.
pub type LoneEnd<'a> = (&'a SolverStation, Option<&'a mut SolverBody>);

/// Whether the rope keeps its length, and is no pin. [`step`] takes no other.
pub fn is_plain(state: &RopeState) -> bool {
    let length = state.settings.max_length;
    length >= PIN_LENGTH
        && state.winch.is_none()
        && state.take_up_to.is_none()
        && state.settings.mode != Mode::Ratchet
        && state.history.length.is_none_or(|last| last <= length)
}

/// Does what [`Solver::step`](super::Solver::step) would, and returns true. Or else changes nothing: when the
/// rope tightens, slackens, snaps, shifts a body or comes to rest, or its force has no closed form.
#[must_use]
pub fn step(state: &mut RopeState, [a, b]: [LoneEnd; 2], tick: Tick) -> bool {
    let is_simple = |body: &&mut SolverBody| body.kind != Kind::Character && body.contacts.is_empty();
    if !(is_plain(state) && a.1.as_ref().is_none_or(is_simple) && b.1.as_ref().is_none_or(is_simple)) {
        return false;
    }
    let dt = tick.dt;
    let mut load = Load { dt, mass: 0.0, driving: 0.0, separation: 0.0, crowded_mobility: 0.0 };
    let (mut a, mut b) = (Tied::new(a, &mut load), Tied::new(b, &mut load));
    let ends = [a.end(), b.end()];
    let is_sprung = ends[0].body.is_some() || ends[1].body.is_some();
    let path_free = ends[0].free_place(dt).distance(ends[1].free_place(dt));
    let mut plan = Plan {
        stage: if is_sprung { Stage::Forces } else { Stage::Moves },
        path_before: a.station.from.distance(b.station.from),
        path_free,
        path_after: path_free,
        ..Plan::default()
    };
    if plan.is_engaged(&state.settings) {
        if !is_sprung || a.station.role == Role::Kinematic || b.station.role == Role::Kinematic {
            return false;
        }
        plan.pulls = state.history.pulls;
        let Some([on_a, on_b]) = lone::solve(&state.settings, &mut plan, ends, load) else { return false };
        a.take(on_a);
        b.take(on_b);
    }
    plan.tension = if is_sprung { plan.pull() } else { plan.by_law(&state.settings, dt) };
    plan.load = plan.tension.abs();
    if overload(state, &plan, tick).is_some()
        || state.is_taut_after(plan.path_after - state.settings.max_length, dt) != state.taut
        || a.is_still() && b.is_still()
    {
        return false;
    }
    let driven = a.driven().into_iter().chain(b.driven()).map(|body| (body, 1.0));
    let needs = Needs::of(&plan, &state.settings, driven, dt);
    a.write(needs, dt);
    b.write(needs, dt);
    (state.history.shortened, state.history.still_time) = (0.0, 0.0);
    plan.record(state, tick);
    true
}

/// One end, and what is to be written to its body.
struct Tied<'a> {
    /// Only one that can move.
    body: Option<&'a mut SolverBody>,
    station: StationMotion,
    motion: BodyMotion,
    unseen: Unseen,
    outcome: Outcome,
}

impl<'a> Tied<'a> {
    /// Adds its body to `load`.
    #[inline(always)]
    fn new((station, body): LoneEnd<'a>, load: &mut Load) -> Self {
        let body = body.filter(|body| body.kind != Kind::Static);
        let (mut motion, mut unseen) = (BodyMotion::default(), Unseen::default());
        if let Some(body) = body.as_deref().filter(|body| body.kind == Kind::Dynamic) {
            unseen = estimate_unseen(body);
            load.mass += body.mass;
            load.driving += motion.predict(body, &unseen, load.dt);
        }
        let station =
            StationMotion::new(station, station.response, body.as_deref().zip(Some(&motion)), load.dt);
        Self { body, station, motion, unseen, outcome: Outcome::default() }
    }

    #[inline(always)]
    fn driven(&self) -> Option<&SolverBody> {
        self.body.as_deref().filter(|_| self.station.role == Role::Dynamic)
    }

    #[inline(always)]
    fn end(&self) -> End<'_> {
        End { station: &self.station, body: self.driven().map(|body| (&body.rigid, self.motion.free)) }
    }

    #[inline(always)]
    fn take(&mut self, pull: Pull) {
        if self.driven().is_some() {
            pull.write(&mut self.motion, &mut self.outcome);
            self.outcome.is_held = self.outcome.has_force();
        }
    }

    #[inline(always)]
    fn is_still(&self) -> bool {
        self.station.travel == DVec3::ZERO
            && self.body.as_ref().is_none_or(|body| is_still(body, &self.outcome, true))
    }

    #[inline(always)]
    fn write(self, needs: Needs, dt: f64) {
        let Some(body) = self.body else { return };
        (body.outcome, body.memory.unseen) = (self.outcome, self.unseen);
        if self.station.role == Role::Dynamic {
            needs.tell(&self.station, &mut body.outcome);
        }
        self.motion.remember(body, dt);
    }
}
