//! Picks a rope's stations, and gives the solver a rope for each span and a slip for each station.

use glam::{DMat3, DVec3};

use super::mark::{Corner, CornerKind, Mark};
use super::{Layout, Spans};
use crate::body::{Kind, Response, Rigid, SolverBody};
use crate::polyline::path_length;
use crate::rope::{Mode, RopeState, Settings, Winch};
use crate::solver::{STOP, Slip, SlipHold, SolverData, SolverStation, Span};

/// The most by which one station's friction multiplies a tension.
const GREATEST_RATIO: f64 = 1e4;
/// m. Bends nearer than this to a tie are no station, since nothing would stop the two from crossing.
const BEND_CLEARANCE: f64 = 0.1;
/// A slip's mass, as a share of the lightest thing on its rope.
const SLIP_MASS: f64 = 1e-4;
/// A climb stalls at this share of the breaking force, and at this (m/s², 50 g) times the mass on the rope.
const CLIMBING_SHARE: f64 = 0.9;
const GREATEST_CLIMB: f64 = 490.0;
/// m. No span is shorter.
const SHORTEST: f64 = 1e-3;

/// What is on a rope, as far as its division goes.
#[derive(Clone, Copy)]
struct Burden {
    /// kg of the lightest thing that forces move, and of all of them; the rope itself counts.
    lightest: f64,
    mass: f64,
    /// Something on it feels its law.
    is_sprung: bool,
}

impl Spans {
    /// Whether a rope of these settings needs dividing whatever its path.
    pub fn are_needed(settings: &Settings) -> bool {
        settings.mass_per_length > 0.0 || settings.reel_slip_force.is_finite()
    }

    /// Replaces one of the solver's ropes by its spans. `corners` go with its stations, and `gravity` is in m/s².
    pub fn divide(
        &mut self,
        data: &mut SolverData,
        rope: usize,
        corners: &[Corner],
        layout: Layout,
        gravity: DVec3,
        dt: f64,
    ) {
        let (whole, range) = (data.ropes[rope].state, data.ropes[rope].stations.clone());
        self.draw_in_slack(corners, layout);
        let growth = self.follow_length(layout);
        self.weight = gravity * whole.settings.mass_per_length;
        let burden = Burden::of(data, &data.stations[range.clone()], &whole.settings);
        let stations = pick_stations(corners, &whole.settings, burden, gravity);
        self.follow_corners(corners, &stations, &data.stations[range.clone()], layout);

        self.first_rope = data.ropes.len();
        let count = (stations.len() - 1).max(1);
        let feeder = if layout.feeds_at_b { count - 1 } else { 0 };
        for (index, &(_, ratio)) in stations.iter().enumerate() {
            let ropes = [index.checked_sub(1), (index < count).then_some(index)];
            let hold = self.hold(index, ratio, &whole, burden, layout, dt);
            self.marks[index].slip = hold.map(|hold| {
                let mass = SLIP_MASS * burden.lightest / ratio;
                let body = add_slip_body(data, mass, self.marks[index].speed);
                data.slips.push(Slip {
                    body,
                    ropes: ropes.map(|span| Some(self.first_rope + span?)),
                    hold,
                    last_step: 0.0,
                });
                data.slips.len() - 1
            });
        }
        for index in 0..count {
            let [from, to] = [index, index + 1].map(|index| index.min(stations.len() - 1));
            let first = data.stations.len();
            data.stations.extend_from_within(range.start + stations[from].0..=range.start + stations[to].0);
            // A rope with one station is a span of no length, for the sake of its tails.
            data.stations.extend((from == to).then_some(data.stations[first]));
            let path =
                path_length(data.stations[first..].iter().map(|station| station.position - station.travel));
            let is_fed =
                index == feeder && self.marks[if layout.feeds_at_b { to } else { from }].kind.is_end();
            let state = self.span_state([from, to], &whole, is_fed.then_some(growth), path, dt);
            let has_character =
                data.stations[first..].iter().any(|station| is_kind(data, station, Kind::Character));
            data.add_rope(if burden.is_sprung || has_character { state } else { passing_on(state) }, first);
            let [start, end] = [from, to].map(|mark| &self.marks[mark]);
            let tails = [
                start.distance * f64::from(index == 0),
                (self.length - end.distance) * f64::from(index + 1 == count),
            ];
            data.spans.push(Span {
                slips: [start.slip, end.slip.filter(|_| from != to)],
                has_stop: from != to && !start.kind.is_bend() && !end.kind.is_bend(),
                mass: (end.distance - start.distance) * whole.settings.mass_per_length,
                tails: tails.map(|length| length * whole.settings.mass_per_length),
                gravity,
                forces: [DVec3::ZERO; 2],
            });
            let last = data.ropes.len() - 1;
            data.ropes[last].span = Some(data.spans.len() - 1);
        }
        data.ropes[rope].is_divided = true;
    }

    /// Makes the marks those of `stations`.
    fn follow_corners(
        &mut self,
        corners: &[Corner],
        stations: &[(usize, f64)],
        solved: &[SolverStation],
        layout: Layout,
    ) {
        let matched = self.match_marks(corners);
        for (index, mark) in matched.iter().enumerate().filter_map(|(index, mark)| Some((index, (*mark)?))) {
            let (mark, here) = (&mut self.marks[mark], corners[index].position);
            // The last bend on a collider comes and goes, and slides, and the rope does not go with it.
            if let (CornerKind::Bend(_), Some(last)) = (mark.kind, mark.position) {
                let moved = here - solved[index].travel - last;
                let [inward, outward] = [index - 1, index]
                    .map(|leg| (corners[leg + 1].position - corners[leg].position).normalize_or_zero());
                mark.distance +=
                    if moved.dot(inward + outward) > 0.0 { moved.dot(inward) } else { moved.dot(outward) };
            }
        }
        let distances = self.locate(corners, layout);
        let old = std::mem::take(&mut self.marks);
        self.marks.extend(stations.iter().map(|&(index, _)| Mark {
            distance: distances[index],
            position: Some(corners[index].position),
            ..matched[index].map_or(Mark::new(corners[index].kind, 0.0), |mark| old[mark])
        }));
        let restored = std::mem::take(&mut self.restored);
        if self.marks.iter().filter(|mark| !mark.kind.is_end()).count() == restored.len() {
            let inner = self.marks.iter_mut().filter(|mark| !mark.kind.is_end());
            inner
                .zip(restored)
                .for_each(|(mark, distance)| mark.distance = distance.clamp(0.0, layout.length));
        }
        for index in 1..self.marks.len() {
            self.marks[index].distance = self.marks[index].distance.max(self.marks[index - 1].distance);
            self.marks[index - 1].loan.length += std::mem::take(&mut self.marks[index].loan_before);
        }
    }

    /// What holds the rope at a station, if it can run there. `ratio` is the station's `κ`.
    fn hold(
        &mut self,
        index: usize,
        ratio: f64,
        whole: &RopeState,
        burden: Burden,
        layout: Layout,
        dt: f64,
    ) -> Option<SlipHold> {
        let (settings, room) = (&whole.settings, self.room(index));
        let excess = self.marks[index.saturating_sub(1)..=index]
            .iter()
            .map(|mark| mark.state.history.excess)
            .fold(0.0, f64::max);
        let mark = &mut self.marks[index];
        let hold = match mark.kind {
            CornerKind::Guide(_) | CornerKind::Bend(_) => {
                Some(SlipHold::Friction { share: 1.0 - ratio.recip(), most: mark.friction })
            }
            CornerKind::Grip(_) => {
                let (speed, most) =
                    (mark.climb.next_speed(mark.speed, room, dt), mark.climb.acting().slip_force);
                let drive = settings
                    .reel_max_force
                    .min(CLIMBING_SHARE * settings.strength() + excess)
                    .min(GREATEST_CLIMB * burden.mass);
                if burden.mass == 0.0 {
                    // Only kinematic bodies are on it, and nothing could stall the climb.
                    (mark.speed, mark.distance) = (speed, mark.distance + speed * dt);
                    return None;
                }
                (speed != 0.0 || most.is_finite()).then_some(SlipHold::Grip { speed, drive, most })
            }
            end => {
                let (outward, top_speed) = (
                    if layout.feeds_at_b { 1.0 } else { -1.0 },
                    (settings.reel_slip_length - layout.length) / dt,
                );
                let slips = (end == CornerKind::EndB) == layout.feeds_at_b
                    && settings.reel_slip_force.is_finite()
                    && top_speed > 1e-6;
                slips.then_some(SlipHold::Drum {
                    outward,
                    most: settings.reel_slip_force,
                    top_speed: top_speed.min(1e6),
                })
            }
        };
        let hold = hold.filter(|_| burden.mass > 0.0);
        mark.speed *= f64::from(hold.is_some());
        hold
    }

    /// The state of the span between two marks, whose path is this long (m). The one that has the winch is
    /// told by how much the game has lengthened the rope.
    fn span_state(
        &mut self,
        [from, to]: [usize; 2],
        whole: &RopeState,
        growth: Option<f64>,
        path: f64,
        dt: f64,
    ) -> RopeState {
        let own = if from == to { self.length } else { self.marks[to].distance - self.marks[from].distance }
            .max(SHORTEST);
        let (mark, settings) = (&mut self.marks[from], whole.settings);
        let paid = mark.loan.pay_back(path - own, dt);
        let (length, scale) = (own + mark.loan.length, self.length.max(own) / own);
        let others = self.length - length;
        let mut state = mark.state;
        state.settings = Settings {
            max_length: length,
            min_length: settings.min_length - others,
            stiffness: settings.stiffness * scale,
            damping: settings.damping * scale,
            mode: if growth.is_some() && from != to { settings.mode } else { Mode::Rope },
            break_force: if mark.loan.is_running() { 0.0 } else { settings.break_force },
            ..settings
        };
        state.history.length = Some(length + paid - growth.unwrap_or(0.0));
        state.history.shortened = state.history.shortened.max(paid);
        state.history.still_time = whole.history.still_time;
        // It stalls when a grip has come up to it.
        let winch = whole
            .winch
            .filter(|winch| growth.is_some() && (own > STOP || winch.target > self.length || others < STOP));
        state.winch = winch.map(|winch| Winch { target: winch.target - others, ..winch });
        state.take_up_to = whole.take_up_to.filter(|_| growth.is_some()).map(|length| length - others);
        mark.state = state;
        state
    }
}

impl Burden {
    fn of(data: &SolverData, stations: &[SolverStation], settings: &Settings) -> Self {
        let is_moved = |station: &&SolverStation| {
            is_kind(data, station, Kind::Dynamic) || is_kind(data, station, Kind::Character)
        };
        let bodies = stations.iter().filter(is_moved).filter_map(|station| station.body);
        let own = Some(settings.mass_per_length * settings.max_length).filter(|mass| *mass > 0.0);
        let masses = bodies.map(|body| data.bodies[body].mass).chain(own);
        let feels_law = |station: &SolverStation| {
            is_kind(data, station, Kind::Dynamic) || station.response == Response::Weight
        };
        Self {
            lightest: masses.clone().fold(f64::INFINITY, f64::min),
            mass: masses.sum(),
            is_sprung: stations.iter().any(feels_law)
                || !stations.iter().any(|station| is_kind(data, station, Kind::Character)),
        }
    }
}

fn is_kind(data: &SolverData, station: &SolverStation, kind: Kind) -> bool {
    station.response != Response::Anchor && station.body.is_some_and(|body| data.bodies[body].kind == kind)
}

/// A span with no body, of a rope that holds only characters: it neither stretches nor judges their jerks.
fn passing_on(mut state: RopeState) -> RopeState {
    (state.settings.inextensible, state.settings.break_force) = (true, 0.0);
    state
}

/// The corners that are stations, each with its `κ`.
fn pick_stations(
    corners: &[Corner],
    settings: &Settings,
    burden: Burden,
    gravity: DVec3,
) -> Vec<(usize, f64)> {
    let is_heavy = settings.mass_per_length > 0.0;
    let last = corners.len() - 1;
    let needs_guides = is_heavy
        || !corners[0].kind.is_end()
        || !corners[last].kind.is_end()
        || corners.iter().any(|corner| corner.kind.grip().is_some());
    // Beyond the outermost corners, tails hang.
    let towards = |index: usize, other: Option<usize>| {
        let other = other.and_then(|other| corners.get(other));
        other.map_or(gravity, |other| other.position - corners[index].position).normalize_or_zero()
    };
    let (mut stations, mut start, mut exponent) = (Vec::new(), 0, 0.0);
    for (index, corner) in corners.iter().enumerate() {
        let bend = towards(index, index.checked_sub(1)).dot(-towards(index, Some(index + 1)));
        exponent += corner.friction * bend.clamp(-1.0, 1.0).acos();
        if corner.runs_on_into(corners.get(index + 1)) {
            continue;
        }
        let is_clear = |bend: usize, tie: usize| {
            corners[tie].kind.is_bend()
                || corners[bend].position.distance(corners[tie].position) > BEND_CLEARANCE
        };
        let (is_station, ratio) = match corner.kind {
            CornerKind::Guide(_) => (
                index % last.max(1) == 0 || burden.mass > 0.0 && (exponent > 0.0 || needs_guides),
                exponent.exp(),
            ),
            CornerKind::Bend(_) => {
                let holds = burden.mass > 0.0 && (exponent > 0.0 || is_heavy);
                (holds && is_clear(start, start - 1) && is_clear(index, index + 1), exponent.exp())
            }
            _ => (true, 1.0),
        };
        stations.extend(is_station.then_some((index, ratio.min(GREATEST_RATIO))));
        (start, exponent) = (index + 1, 0.0);
    }
    stations
}

fn add_slip_body(data: &mut SolverData, mass: f64, speed: f64) -> usize {
    let rigid = Rigid {
        inverse_mass: DVec3::X / mass,
        inverse_inertia: DMat3::ZERO,
        asleep: speed == 0.0,
        ..Rigid::default()
    };
    data.bodies.push(SolverBody {
        kind: Kind::Dynamic,
        velocity: DVec3::X * speed,
        mass,
        rigid,
        ..SolverBody::default()
    });
    data.bodies.len() - 1
}
