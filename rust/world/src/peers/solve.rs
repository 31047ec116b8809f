//! One peer's part in solving a rope. It alters the scene for the solve, and puts it back after.
//!
//! When one peer owns all of a rope's bodies, it solves the rope as it would alone. A rope that is
//! *shared* between peers cannot be solved so. Each would hold its own body at the rope's length from
//! where it last saw the other, neither would see any stretch, and nobody could drag anything. Stretch
//! is the only way that a pull crosses the network, so a shared rope is made to stretch:
//!
//! - Another peer's body becomes a *ghost*: a dynamic body of its mass, whose outcome is dropped. The
//!   rope is elastic, and soft enough for the delay. Both peers see one stretch, and so one tension.
//! - Where no body is dynamic or in the air, each peer closes the overshoot at a set rate instead,
//!   which shares the motion evenly.

use glam::{DMat3, DVec3};

use super::Peer;
use leash_core::body::{Kind, Response, Rigid, SolverBody};
use leash_core::polyline::path_length;
use leash_core::rope::{Mode, RopeState, Settings};
use leash_core::solver::{SolverData, TickEvents};

/// N/m. A shared rope may always be this stiff, which is a default rope's stiffness.
const SOFT: f64 = 400.0;
/// rad/s. Beyond [`SOFT`], its lightest body bounces no faster: a quarter swing outlasts the delay.
const FASTEST_BOUNCE: f64 = 5.0;
/// s. A spring that is seen this late feeds in energy as a damper of `-stiffness · delay` would.
const DELAY: f64 = 0.2;
/// s. The time in which a body that is moved by position would close a shared rope's overshoot.
const CLOSING_TIME: f64 = 0.25;
/// s. Positions arrive in steps, so a ghost trails its body by this time.
const SMOOTHING: f64 = 0.05;
/// m. A longer step is a teleport, and no sign of speed.
const TELEPORT: f64 = 5.0;
/// m/s. A slower ghost is still, so that its rope can sleep.
const STILL: f64 = 1e-3;
/// s. A keeper's overloaded rope holds for this long while the authority decides.
const VERDICT_TIME: f64 = 1.0;

/// Who solves a rope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ownership {
    /// None for the authority.
    pub keeper: Option<Peer>,
    /// Its bodies belong to more than one peer.
    pub shared: bool,
}

/// What the engine knows of a body besides its motion.
#[derive(Clone, Copy, Debug)]
pub struct Owner {
    /// None when its peer is not playing, so that nobody moves it.
    pub peer: Option<Peer>,
    /// The same number on every tick.
    pub body: u64,
    /// kg.
    pub mass: f64,
    /// Forces move it on its own peer, though it may be frozen here.
    pub rigid: bool,
}

#[derive(Clone, Copy, Debug)]
struct Track {
    body: u64,
    position: DVec3,
}

#[derive(Clone, Debug, Default)]
pub struct PeerSolve {
    pub me: Peer,
    pub is_authority: bool,
    /// The authority works it out on each tick, and tells the followers.
    pub ownership: Ownership,
    /// m. The overshoot that the authority puts down to lag, on a rope that it does not solve alone.
    pub allowance: f64,
    /// The load (N) that would have snapped a follower's rope, until that is reported.
    pub overload: Option<f64>,
    pub arrivals: u8,
    holding_for: f64,
    tracks: Vec<Track>,
    /// The rope as it was before [`Self::split`].
    whole: RopeState,
    /// m. What [`Self::ease`] added to its length.
    lent: f64,
}

impl PeerSolve {
    pub fn new(me: Peer, is_authority: bool) -> Self {
        Self { me, is_authority, ..Self::default() }
    }

    pub fn is_keeper(&self) -> bool {
        self.ownership.keeper.map_or(self.is_authority, |keeper| keeper == self.me)
    }

    pub(crate) fn pulls_here(&self) -> bool {
        self.is_keeper() || self.ownership.shared
    }

    /// Call before the solve, once the scene has all its real bodies. Ghosts go after them.
    pub fn split(&mut self, data: &mut SolverData, rope: usize, owner_of: impl Fn(usize) -> Owner, dt: f64) {
        let corners = data.ropes[rope].stations.clone();
        let (mut mine, mut theirs) = (Vec::new(), Vec::new());
        for corner in corners.clone() {
            let Some(body) = data.stations[corner].body else { continue };
            let (owner, pulled) = (owner_of(body), data.stations[corner].response != Response::Anchor);
            if owner.peer != Some(self.me) {
                data.stations[corner].response = Response::Anchor;
                theirs.extend((pulled && owner.peer.is_some()).then_some((corner, body, owner)));
            } else if pulled && data.bodies[body].kind != Kind::Static {
                mine.push((body, owner));
            }
        }
        if self.is_authority {
            let first = theirs.first().and_then(|(.., owner)| owner.peer);
            let shared =
                first.is_some() && (!mine.is_empty() || theirs.iter().any(|(.., owner)| owner.peer != first));
            self.ownership = Ownership { keeper: first.filter(|_| !shared), shared };
        }

        let span = path_length(data.stations[corners].iter().map(|station| station.position));
        self.holding_for = (self.holding_for - dt).max(0.0);
        let state = &mut data.ropes[rope].state;
        self.whole = *state;
        if !self.is_keeper() {
            (state.winch, state.take_up_to, state.settings.reel_slip_force) = (None, None, f64::INFINITY);
            state.settings.mode = if state.settings.mode == Mode::Rod { Mode::Rod } else { Mode::Rope };
        }
        if !self.is_keeper() || self.holding_for > 0.0 {
            state.settings.break_force = 0.0;
        }
        if !self.ownership.shared {
            return self.tracks.clear();
        }

        let is_weight = |body: &SolverBody| {
            body.kind == Kind::Dynamic
                || body.character.is_some_and(|number| data.characters[number].state.floor.is_none())
        };
        let by_force = mine.iter().any(|&(body, _)| is_weight(&data.bodies[body]))
            || theirs.iter().any(|(.., owner)| owner.rigid);
        let masses =
            mine.iter().map(|(_, owner)| owner.mass).chain(theirs.iter().map(|(.., owner)| owner.mass));
        soften(&mut state.settings, masses.fold(f64::INFINITY, f64::min));
        self.tracks.retain(|track| theirs.iter().any(|(.., owner)| owner.body == track.body));
        let mut trails: Vec<(u64, DVec3)> = Vec::new();
        for (corner, body, owner) in theirs {
            let known = trails.iter().find(|known| known.0 == owner.body).map(|known| known.1);
            let trail = known.unwrap_or_else(|| self.follow(owner.body, data.stations[corner].position, dt));
            trails.push((owner.body, trail));
            let velocity = trail / SMOOTHING;
            let station = &mut data.stations[corner];
            if by_force {
                // A damper that saw the other body later than the spring does would feed a swing.
                station.position -= trail;
                (station.body, station.response, station.pulls_at_centre) =
                    (Some(data.bodies.len()), Response::Auto, true);
                data.bodies.push(ghost(data.bodies[body].position, velocity, owner.mass));
            } else {
                (station.body, station.travel) = (None, velocity * dt);
            }
        }
        if !by_force {
            self.ease(data, rope, span, dt);
        }
    }

    /// Lengthens the rope for this tick, so that only a share of its overshoot is closed.
    fn ease(&mut self, data: &mut SolverData, rope: usize, span: f64, dt: f64) {
        let state = &mut data.ropes[rope].state;
        let overshoot = span - state.settings.max_length;
        let overshoot = if state.settings.mode == Mode::Rod { overshoot } else { overshoot.max(0.0) };
        self.lent = overshoot * (1.0 - dt / CLOSING_TIME).max(0.0);
        state.settings.max_length += self.lent;
        state.winch.iter_mut().for_each(|winch| winch.target = winch.goal(&self.whole.settings) + self.lent);
        state.forget_length();
    }

    /// Smooths the path of a point on another peer's body. Returns how far (m) the point is ahead of that.
    fn follow(&mut self, body: u64, position: DVec3, dt: f64) -> DVec3 {
        let Some(track) = self.tracks.iter_mut().find(|track| track.body == body) else {
            self.tracks.push(Track { body, position });
            return DVec3::ZERO;
        };
        let trail = (position - track.position) * SMOOTHING / (SMOOTHING + dt);
        let trail = if (STILL * SMOOTHING..TELEPORT).contains(&trail.length()) { trail } else { DVec3::ZERO };
        track.position = position - trail;
        trail
    }

    /// Call after the solve. The scene had `real_bodies` before any ghost.
    pub fn rejoin(&mut self, data: &mut SolverData, rope: usize, real_bodies: usize) {
        let rope = &mut data.ropes[rope];
        let stations = &mut data.stations[rope.stations.clone()];
        stations
            .iter_mut()
            .for_each(|station| station.body = station.body.filter(|&body| body < real_bodies));
        let (state, whole) = (&mut rope.state, &self.whole);
        let lent = std::mem::take(&mut self.lent);
        if self.is_keeper() {
            let mut max_length = state.settings.max_length;
            if lent != 0.0 {
                let change = max_length - (whole.settings.max_length + lent);
                let reached = whole.winch.filter(|_| rope.events.reel_finished);
                max_length = reached.map_or((whole.settings.max_length + change).max(0.0), |winch| {
                    winch.goal(&whole.settings)
                });
                state.winch.iter_mut().zip(whole.winch).for_each(|(winch, own)| winch.target = own.target);
                state.forget_length();
                // The solver saw only the overshoot that it was to close.
                state.tension += whole.settings.stiffness.min(SOFT) * lent;
            }
            state.settings = Settings { max_length, ..whole.settings };
            self.arrivals = self.arrivals.wrapping_add(rope.events.reel_finished.into());
        } else {
            state.revert_to(whole);
            rope.events = TickEvents { rested: rope.events.rested, ..TickEvents::default() };
        }
        if !self.is_authority {
            if let Some(load) = rope.events.broke.take() {
                (self.overload, self.holding_for) = (Some(load), VERDICT_TIME);
            }
        } else if self.ownership != Ownership::default() {
            // A follower that hides its load, or ignores the rope, still snaps it by stretching it.
            let span = path_length(stations.iter().map(|station| station.position));
            let stiffness = if state.settings.inextensible { SOFT } else { state.settings.stiffness };
            let load = stiffness * (span - state.settings.max_length - self.allowance);
            rope.events.broke = rope.events.broke.or((load > state.settings.strength()).then_some(load));
        }
    }
}

fn soften(settings: &mut Settings, lightest: f64) {
    let stiffest = SOFT.max(lightest * FASTEST_BOUNCE * FASTEST_BOUNCE).min(1e12);
    settings.stiffness = if settings.inextensible { stiffest } else { settings.stiffness.min(stiffest) };
    settings.damping = settings.stiffness * DELAY;
    settings.inextensible = false;
}

fn ghost(position: DVec3, velocity: DVec3, mass: f64) -> SolverBody {
    let rigid = Rigid {
        inverse_mass: DVec3::splat(mass.recip()),
        inverse_inertia: DMat3::ZERO,
        asleep: velocity == DVec3::ZERO,
        ..Rigid::default()
    };
    SolverBody { kind: Kind::Dynamic, position, velocity, mass, rigid, ..SolverBody::default() }
}
