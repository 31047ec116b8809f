//! Sorts out each rope before the solve: what its corners ride on, and so which stage it is for.

use glam::DVec3;

use super::Group;
use super::predict::BodyMotion;
use super::station::{Role, StationMotion};
use super::system::Twist;
use super::tolerances::{FITS, TOUCHING};
use crate::body::{Response, rounding_at};
use crate::polyline::path_length;
use crate::rope::{Mode, RopeState, Settings};
use crate::tick::Tick;

/// m. A walker's rope that is this much longer than its tension explains has seen a jump.
const JUMP: f64 = 0.1;

/// The rope (m) that a path needs, with each corner at `place`.
fn needed_length(stations: &[StationMotion], place: impl Fn(&StationMotion) -> DVec3) -> f64 {
    let mut last = (place(&stations[0]), stations[0].least_leg);
    let legs = stations[1..].iter().map(|station| {
        let (from, least) = std::mem::replace(&mut last, (place(station), station.least_leg));
        from.distance(last.0).max(least)
    });
    legs.sum()
}

/// How the path's length grows as corner `index` moves: `∂ span / ∂ position`.
pub(super) fn gradient(count: usize, index: usize, position: impl Fn(usize) -> DVec3) -> DVec3 {
    let here = position(index);
    let away_from = |other: usize| (here - position(other)).normalize_or_zero();
    let before = if index > 0 { away_from(index - 1) } else { DVec3::ZERO };
    before + if index + 1 < count { away_from(index + 1) } else { DVec3::ZERO }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stage {
    /// It has a dynamic body or a character that is a plain weight, and pulls by its law.
    Forces,
    /// It holds characters, and no dynamic body but their own ground. It does not stretch.
    Stiff,
    /// It only shifts bodies.
    #[default]
    Moves,
    /// It is left out of this tick.
    Idle,
    Snapped,
}

/// The roles that occur along a rope.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Roles {
    /// Something on it is to feel its law.
    pub sprung: bool,
    pub character: bool,
    pub kinematic: bool,
}

/// What [a pin](super::pins) keeps from pass to pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pin {
    /// m: how far apart its ends may be after the tick, and what their turning adds to the rows.
    pub length: f64,
    pub curve: DVec3,
    /// The direction from its first end to its second, and `T` in N.
    pub along: DVec3,
    pub tension: f64,
    /// 1/kg: the `γ` of its stretch.
    pub compliance: f64,
}

/// A rope during the solve. Lengths are in m and forces in N.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    pub stage: Stage,
    pub roles: Roles,
    /// The path's length as the tick starts, and as it is predicted to end without ropes and with them.
    pub path_before: f64,
    pub path_free: f64,
    pub path_after: f64,
    /// How much the game has shortened it in a steady way since last tick, as a tween does.
    pub followed: f64,
    /// The winch's change of length, and the force with which it may reel in.
    pub reel: f64,
    pub reel_limit: f64,
    /// When the winch has a row of its own: the span at which the rope holds without it.
    pub held_length: Option<f64>,
    /// Overshoot that forces leave alone. Stage two closes it by position, so that it adds no speed.
    pub stale: f64,
    /// The part of this tick's overshoot that is left alone, or to a kinematic end.
    pub conceded: f64,
    /// The forces of its two rows, and the largest sum of them so far.
    pub pulls: [f64; 2],
    pub peak: f64,
    /// A pass has tried it as taut.
    pub was_tried: bool,
    /// The part of `path_after` that is not linear in the velocities.
    pub curve: f64,
    /// Its first row in the system, and how many it has.
    pub rows: (usize, usize),
    /// What it reports, and what counts against its `break_force`.
    pub tension: f64,
    pub load: f64,
    pub pin: Option<Pin>,
    /// How far a heavy span hangs: `z` of its catenary.
    pub sag: f64,
    /// A wall keeps an end from following it.
    pub jammed: bool,
}

impl Plan {
    pub fn pulls_by_force(&self) -> bool {
        matches!(self.stage, Stage::Forces | Stage::Stiff)
    }

    pub fn is_loaded(&self) -> bool {
        self.pulls != [0.0; 2]
    }

    /// Whether the rope starts the tick at full length, or would end it there.
    pub fn is_engaged(&self, settings: &Settings) -> bool {
        let length = settings.max_length + self.reel.min(0.0);
        settings.mode == Mode::Rod || self.path_before.max(self.path_after) > length - TOUCHING
    }

    /// The fastest (m/s) that the rope would lengthen.
    pub fn separation(&self, dt: f64) -> f64 {
        ((self.path_after - self.path_before).abs() + self.followed - self.reel.min(0.0)) / dt
    }

    /// The tension (N) that the rope's law gives for the free motion.
    pub fn by_law(&self, settings: &Settings, dt: f64) -> f64 {
        let length = settings.max_length + self.reel;
        settings.law(self.path_before - length, self.path_free - length, dt)
    }

    pub fn pull(&self) -> f64 {
        self.pulls[0] + self.pulls[1]
    }

    /// Ends the rope's tick.
    #[inline(always)]
    pub fn record(&self, state: &mut RopeState, tick: Tick) {
        state.record(self.tension, self.load, self.path_after - state.settings.max_length, tick);
        state.history.pulls = self.pulls;
        state.history.recent = [Some(self.pull()), state.history.recent[0]];
        state.history.excess =
            if self.roles.character { (self.pull().abs() - self.load).max(0.0) } else { 0.0 };
        state.history.jammed = self.jammed;
    }
}

impl Group<'_> {
    pub(super) fn stations(&self, rope: usize) -> &[StationMotion] {
        &self.work.stations[self.data.ropes[rope].stations.clone()]
    }

    pub(super) fn predicted_length(&self, rope: usize) -> f64 {
        let path = needed_length(self.stations(rope), |station| station.end(&self.work.motions, self.dt));
        path + self.slipped(rope, |motion| motion.next)
    }

    /// The rope (m) that leaves a span in the tick at these velocities. It counts as more path.
    pub(super) fn slipped(&self, rope: usize, velocity: fn(&BodyMotion) -> Twist) -> f64 {
        let speeds =
            self.data.slips_of(rope).map(|(body, sign)| sign * velocity(&self.work.motions[body]).linear.x);
        speeds.fold(0.0, |sum, speed| sum + speed * self.dt)
    }

    /// Whether it is a span with slips or weight, which has work whether or not it is taut.
    pub(super) fn is_busy(&self, rope: usize) -> bool {
        self.data
            .span_of(rope)
            .is_some_and(|span| span.slips != [None; 2] || span.mass > 0.0 || span.tails != [0.0; 2])
    }

    pub(super) fn is_engaged(&self, rope: usize) -> bool {
        self.work.plans[rope].is_engaged(&self.data.ropes[rope].state.settings)
    }

    pub(super) fn plan(&mut self, rope: usize) {
        let stations = self.data.ropes[rope].stations.clone();
        for station in stations.clone() {
            self.work.stations[station] = self.station(station, self.data.stations[station].response);
        }
        let mut roles = Roles::default();
        for index in stations {
            let station = self.work.stations[index];
            let is_underfoot = || {
                self.characters_on(rope)
                    .any(|(_, number)| self.work.stances[number].underfoot.map(|at| at.0) == station.body)
            };
            let is_only_ridden = || {
                let mut stances = self.characters_on(rope).map(|(_, number)| &self.work.stances[number]);
                stances.any(|stance| stance.ground == station.body && stance.pushed.is_none())
            };
            match station.role {
                Role::Anchor => continue,
                Role::Dynamic if self.has_characters && is_only_ridden() => {
                    self.work.stations[index] = self.station(index, Response::Anchor);
                    continue;
                }
                Role::Dynamic => roles.sprung |= !(self.has_characters && is_underfoot()),
                Role::Character => {
                    roles.character = true;
                    roles.sprung |= self.data.stations[index].response == Response::Weight;
                }
                // Feet push it back as hard as the rope pulls it.
                Role::Kinematic if is_underfoot() => {
                    self.work.stations[index].role = Role::Anchor;
                    continue;
                }
                Role::Kinematic => roles.kinematic = true,
            }
            station.body.inspect(|&body| self.work.motions[body].ties += 1.0);
        }
        let stage = match roles {
            Roles { sprung: true, .. } => Stage::Forces,
            Roles { character: true, .. } => Stage::Stiff,
            _ if self.is_busy(rope) => Stage::Forces,
            _ => Stage::Moves,
        };
        self.place_stops(rope);
        let path_before = needed_length(self.stations(rope), |station| station.from);
        let path_after = self.predicted_length(rope);
        let rounding = rounding_at(self.stations(rope)[0].from);

        let state = &mut self.data.ropes[rope].state;
        let shortened = state.history.length.map_or(0.0, |last| (last - state.settings.max_length).max(0.0));
        let followed = shortened.min(std::mem::replace(&mut state.history.shortened, shortened));
        state.take_up_slack(path_before, 4.0 * rounding);
        let pulls = if stage == Stage::Moves { [0.0; 2] } else { state.history.pulls };
        let has_winch = state.winch.is_some();
        self.work.plans[rope] = Plan {
            stage,
            roles,
            path_before,
            path_free: path_after,
            path_after,
            followed,
            pulls,
            ..Plan::default()
        };
        if roles.character {
            self.excuse_overshoot(rope);
        }
        if has_winch {
            self.plan_winch(rope);
        }
        self.plan_pin(rope);
    }

    /// Finds the overshoot of a character's rope that is not for forces to close.
    fn excuse_overshoot(&mut self, rope: usize) {
        let (plan, state) = (self.work.plans[rope], &self.data.ropes[rope].state);
        let settings = &state.settings;
        let signed = |length: f64| if settings.pushes() { length } else { length.max(0.0) };
        let overshoot = signed(plan.path_before - settings.max_length - plan.followed);
        let stale = if plan.stage == Stage::Stiff {
            if overshoot.abs() > TOUCHING { overshoot } else { 0.0 }
        } else {
            // Feet would have given way before the rope stretched so far, so something has jumped.
            let stances = self.characters_on(rope).map(|(_, number)| &self.work.stances[number]);
            let weakest = stances
                .filter(|stance| stance.footed)
                .map(|stance| stance.strength)
                .fold(f64::INFINITY, f64::min);
            let tension = weakest.max(state.tension.abs());
            let stretch =
                if settings.inextensible && tension.is_finite() { 0.0 } else { tension / settings.stiffness };
            if overshoot.abs() > stretch + JUMP { overshoot - stretch.copysign(overshoot) } else { 0.0 }
        };
        let shares = plan.stage == Stage::Stiff && plan.roles.kinematic;
        let conceded = if shares { 0.5 * signed(plan.path_free - settings.max_length - stale) } else { 0.0 };
        // Feet would answer the least pull to close what is left with their whole strength.
        let is_footed = self.characters_on(rope).any(|(_, number)| self.work.stances[number].footed);
        let play = if is_footed && plan.stage == Stage::Stiff && overshoot != 0.0 {
            overshoot - stale + FITS.copysign(overshoot)
        } else {
            0.0
        };
        (self.work.plans[rope].stale, self.work.plans[rope].conceded) = (stale, conceded + play);
    }

    /// Direction and distance from corner `index` to the next along the rope, as the tick starts.
    pub(super) fn rope_from(&self, rope: usize, index: usize) -> (DVec3, f64) {
        let stations = self.stations(rope);
        let neighbour = if index == 0 { 1 } else { index - 1 };
        let pull = -gradient(stations.len(), index, |station| stations[station].from);
        (pull.normalize_or_zero(), stations[index].from.distance(stations[neighbour].from))
    }

    fn station(&self, index: usize, response: Response) -> StationMotion {
        let station = &self.data.stations[index];
        let body = station.body.map(|body| (&self.data.bodies[body], &self.work.motions[body]));
        StationMotion::new(station, response, body, self.dt)
    }

    /// Decides how much rope the winch tries to move.
    fn plan_winch(&mut self, rope: usize) {
        let state = &self.data.ropes[rope].state;
        let (Some(winch), settings) = (state.winch, &state.settings) else { return };
        let plan = self.work.plans[rope];
        let wanted = winch.wanted_change(settings, self.dt);
        let limit = winch.force_limit(settings, state.history.excess);
        let spare = limit - state.tension.abs();
        let limited_by_its_row = plan.pulls_by_force()
            && (settings.inextensible || plan.stage == Stage::Stiff)
            && !settings.pushes()
            && self.data.span_of(rope).is_none_or(|span| span.mass == 0.0)
            && !(plan.stage == Stage::Stiff && state.history.jammed);
        let reel = if wanted >= 0.0 || limited_by_its_row {
            wanted
        } else if spare <= 0.0 || state.history.jammed {
            0.0
        } else if plan.stage == Stage::Forces {
            // Take in the slack, what the load gives by itself, and half of what the spare force
            // would add by stretching the rope and speeding up the load.
            let coasting = self.stations(rope).iter().map(|station| match station.driven() {
                Some(body) => station.carried(self.work.motions[body].start, self.dt),
                None => station.from + station.travel,
            });
            let given = (settings.max_length.max(plan.path_before) - path_length(coasting)).max(0.0);
            let stretch = if settings.inextensible { 0.0 } else { settings.stiffness.recip() };
            wanted.max(-given - 0.5 * spare * (stretch + self.dt * self.dt / self.mass))
        } else {
            wanted
        };
        let plan = &mut self.work.plans[rope];
        (plan.reel, plan.reel_limit) = (reel, limit);
        plan.held_length = (reel < 0.0 && limited_by_its_row).then_some(plan.path_before);
    }
}
