//! A run of simulated rope: evenly spaced points, moved by Verlet integration.

use glam::DVec3;

use super::contacts::{Search, Surface};
use super::curve::{Drape, STRAIGHT_SLACK};
use super::relax::{Relaxation, Scratch};
use super::route::{length_of, resample};
use super::tail::Tail;
use super::wind::AIR_DRAG;
use crate::prefetch;
use crate::solid::{Bounds, Obstacle};

/// The fibres' resistance to any motion that the rope's ends do not share, in 1/s.
const INNER_DRAG: f64 = 0.6;
/// Resistance that ends the last of a swing, in 1/s, and the speed in m/s below which it sets in.
const SETTLING_DRAG: f64 = 3.0;
const SETTLING_SPEED: f64 = 0.25;
/// A strand sleeps once no point has moved this far, in m, for this long, in s.
const SLEEP_DISTANCE: f64 = 0.002;
const SLEEP_TIME: f64 = 0.5;
/// Left alone for this long, in s, a strand doubles that distance each second: whatever still moves
/// is a link rocking on an edge.
const PATIENCE: f64 = 6.0;
const MAX_SLEEP_DISTANCE: f64 = 0.05;
/// An error below this share of a step's motion cannot be seen.
const BLUR: f64 = 0.05;
/// An end that has moved less than this, in m, does not wake it.
const WAKE_DISTANCE: f64 = 2e-4;
/// Longer ticks are divided, in s, but into no more steps than this.
const LONGEST_STEP: f64 = 1.0 / 48.0;
const MAX_STEPS: f64 = 8.0;
/// New slack comes no faster than a rope would fall into it, in m/s² and m/s, or it would whip.
const FEED_ACCELERATION: f64 = 8.0;
const FEED_SPEED: f64 = 8.0;
/// The rope holds its own weight out over about this many diameters, or this many links if that is
/// more: a bend any tighter than a link would show as a zigzag.
const STIFF_WIDTHS: f64 = 4.0;
const STIFF_LINKS: f64 = 0.7;
/// How much stiffer a bend is at a right angle than when slight.
const KINK_STIFFENING: f64 = 4.0;
/// The most of a bend that one step undoes. Bending is explicit, and unstable from 1/12.
const BEND_LIMIT: f64 = 0.07;
const EARTH_GRAVITY: f64 = 9.8;
/// Sideways push on compressed links, in m/s², and its turn from link to link, in radians.
/// Without it a straight rope could not choose a side to buckle to.
const COIL_ACCELERATION: f64 = 2.0;
const COIL_TURN: f64 = 0.8;
/// That push does work, so it ends this long after the last disturbance, in s.
const COIL_TIME: f64 = 1.0;
/// Links are never shorter than this, in m, so that each has a direction.
const SHORTEST_LINK: f64 = 1e-4;
/// Allowance for moves that a point's speed does not foretell, in m/s.
const SURPRISE_SPEED: f64 = 3.0;

/// What a strand is asked to do in one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task<'a> {
    /// The load's path from the strand's first point to its last, without the loose ends.
    pub path: &'a [DVec3],
    pub pinned: [bool; 2],
    /// Rope beyond the path's length, in m.
    pub slack: f64,
    /// Gravity and wind, in m/s².
    pub pull: DVec3,
    pub radius: f64,
    pub segments: usize,
    pub dt: f64,
}

impl Task<'_> {
    pub fn ends(&self) -> [DVec3; 2] {
        [self.path[0], self.path[self.path.len() - 1]]
    }

    pub fn length(&self) -> f64 {
        length_of(self.path) + self.slack
    }

    pub fn is_taut(&self) -> bool {
        self.pinned == [true; 2] && self.slack < STRAIGHT_SLACK
    }

    /// Appends the rope at rest on the ground.
    pub fn hang(&self, ground: &[Obstacle], points: &mut Vec<DVec3>) {
        let Self { path, slack, pull, segments, radius, .. } = *self;
        if self.pinned == [true; 2] {
            return Drape { path, slack, sag: None, pull, segments, width: 2.0 * radius, ground }
                .hang(points);
        }
        let (mut line, is_loose_first) = (path.to_vec(), !self.pinned[0]);
        if is_loose_first {
            line.reverse();
        }
        let (start, down) = (line[line.len() - 1], pull.normalize_or(DVec3::NEG_Y));
        Tail { start, down, length: slack, radius, links: segments, ground }.lay(&mut line);
        if is_loose_first {
            line.reverse();
        }
        points.extend(resample(&line, segments));
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Strand {
    pub points: Vec<DVec3>,
    /// The points one tick ago, for drawing between ticks.
    pub before: Vec<DVec3>,
    /// In m/s.
    pub velocities: Vec<DVec3>,
    /// The rope in this strand now, in m. It lags while rope is paid out.
    pub length: f64,
    tensions: Vec<f64>,
    pressures: Vec<f64>,
    feed_speed: f64,
    /// Speed of the fastest point, in m/s.
    top_speed: f64,
    /// Where the points were when `still_time` began.
    resting_place: Vec<DVec3>,
    still_time: f64,
    /// Time since anything from outside last acted on it, in s.
    alone_time: f64,
    /// The last tick's gravity and wind.
    pull: DVec3,
}

impl Strand {
    pub fn new(points: Vec<DVec3>, velocities: Vec<DVec3>, length: f64) -> Self {
        Self {
            before: points.clone(),
            resting_place: points.clone(),
            pressures: vec![0.0; points.len()],
            tensions: vec![0.0; points.len() - 1],
            top_speed: velocities.iter().map(|velocity| velocity.length()).fold(0.0, f64::max),
            points,
            velocities,
            length,
            ..Self::default()
        }
    }

    /// At rest along a polyline.
    pub fn along(line: &[DVec3], segments: usize) -> Self {
        Self::new(resample(line, segments).collect(), vec![DVec3::ZERO; segments + 1], length_of(line))
    }

    /// Hanging at rest, as if nothing were in its way.
    pub fn hanging(task: &Task) -> Self {
        // A finer curve than the strand's own, so that its points can be spaced evenly.
        let mut curve = Vec::new();
        Task { segments: 4 * task.segments, ..*task }.hang(&[], &mut curve);
        Self { length: task.length(), ..Self::along(&curve, task.segments) }
    }

    /// For a strand with no room to hang. It starts on its path, and a tail lies where it would fall.
    pub fn hindered(task: &Task, surfaces: &[Surface]) -> Self {
        if task.pinned[0] == task.pinned[1] {
            return Self::along(task.path, task.segments);
        }
        let ground: Vec<_> = surfaces.iter().map(|surface| surface.obstacle.clone()).collect();
        let mut curve = Vec::new();
        task.hang(&ground, &mut curve);
        Self::along(&curve, task.segments)
    }

    pub fn is_clear(&self, task: &Task, surfaces: &[Surface], scratch: &mut Scratch) -> bool {
        !self.touches(task, surfaces, scratch) && !self.crosses(task, surfaces)
    }

    /// Whether any link passes into or out of a surface, further than `task.radius` from its ends.
    fn crosses(&self, task: &Task, surfaces: &[Surface]) -> bool {
        self.points.windows(2).any(|pair| {
            let [from, to] = [0, 1].map(|end| pair[end].move_towards(pair[1 - end], task.radius));
            surfaces.iter().any(|surface| surface.obstacle.cast(from, to).is_some())
        })
    }

    /// Whether it is in or on any of the surfaces.
    pub fn touches(&self, task: &Task, surfaces: &[Surface], scratch: &mut Scratch) -> bool {
        let search =
            Search { points: &self.points, pinned: task.pinned, radius: task.radius, travel: task.radius };
        search.find(surfaces, &mut scratch.contacts);
        !scratch.contacts.is_empty()
    }

    pub fn prefetch(&self, for_a_tick: bool) {
        [&*self.points, &self.before].into_iter().for_each(prefetch::value);
        if for_a_tick {
            [&*self.velocities, &self.resting_place].into_iter().for_each(prefetch::value);
            [&*self.tensions, &self.pressures].into_iter().for_each(prefetch::value);
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.still_time >= SLEEP_TIME
    }

    pub fn wake(&mut self) {
        self.still_time = 0.0;
        self.alone_time = 0.0;
    }

    /// Whether a sleeping strand can stay as it is.
    pub fn is_settled(&self, task: &Task) -> bool {
        self.is_asleep()
            && self.end_travel(task) < WAKE_DISTANCE
            && (task.length() - self.length).abs() < WAKE_DISTANCE
            && self.points.len() == task.segments + 1
    }

    /// From each pinned end to where it should be.
    pub fn end_moves(&self, task: &Task) -> impl Iterator<Item = DVec3> + use<> {
        let now = [self.points[0], self.points[self.points.len() - 1]];
        [0, 1].map(|end| task.pinned[end].then(|| task.ends()[end] - now[end])).into_iter().flatten()
    }

    /// Of each pinned end, in m a tick.
    pub fn end_speeds(&self, task: &Task) -> impl Iterator<Item = f64> + use<> {
        let speed = |point: usize| self.points[point].distance(self.before[point]);
        let speeds = [speed(0), speed(self.points.len() - 1)];
        [0, 1].map(|end| task.pinned[end].then_some(speeds[end])).into_iter().flatten()
    }

    /// Moves it whole, as it is.
    pub fn translate(&mut self, shift: DVec3) {
        self.points
            .iter_mut()
            .chain(&mut self.before)
            .chain(&mut self.resting_place)
            .for_each(|point| *point += shift);
    }

    /// How far the further of the pinned ends is from where it should be, in m.
    pub fn end_travel(&self, task: &Task) -> f64 {
        self.end_moves(task).map(DVec3::length).fold(0.0, f64::max)
    }

    /// A box that holds the strand through the coming tick.
    pub fn reach(&self, task: &Task) -> Bounds {
        let margin = task.radius + self.travel(task.dt) + self.end_travel(task);
        Bounds::of(self.points.iter().copied()).grown(margin)
    }

    fn travel(&self, dt: f64) -> f64 {
        (1.5 * self.top_speed + SURPRISE_SPEED) * dt
    }

    pub fn tick(&mut self, task: &Task, surfaces: &[Surface], scratch: &mut Scratch) {
        if self.points.len() != task.segments + 1 {
            *self = Self { length: self.length, ..Self::along(&self.points, task.segments) };
        }
        let disturbed = self.end_travel(task) > WAKE_DISTANCE
            || (task.length() - self.length).abs() > WAKE_DISTANCE
            || task.pull != self.pull
            || surfaces.iter().any(|surface| surface.motion.is_some());
        self.alone_time = if disturbed { 0.0 } else { self.alone_time + task.dt };
        self.pull = task.pull;
        self.before.copy_from_slice(&self.points);
        if task.is_taut() {
            self.straighten(task);
        } else {
            let steps = (task.dt / LONGEST_STEP).ceil().min(MAX_STEPS);
            let dt = (task.dt / steps).min(2.0 * LONGEST_STEP);
            let length = self.feed(task);
            for remaining in (1..=steps as usize).rev() {
                let fraction = 1.0 / remaining as f64;
                let [first, last] = task.ends();
                let ends =
                    [self.points[0].lerp(first, fraction), self.points[task.segments].lerp(last, fraction)];
                self.length += (length - self.length) * fraction;
                self.step(&Task { path: &ends, dt, ..*task }, surfaces, scratch);
            }
        }
        self.note_stillness(task.dt);
    }

    fn note_stillness(&mut self, dt: f64) {
        let distance =
            (SLEEP_DISTANCE * (self.alone_time - PATIENCE).max(0.0).exp2()).min(MAX_SLEEP_DISTANCE);
        let stays = |(point, place): (&DVec3, &DVec3)| point.abs_diff_eq(*place, distance);
        if self.feed_speed * SLEEP_TIME < SLEEP_DISTANCE
            && self.points.iter().zip(&self.resting_place).all(stays)
        {
            self.still_time += dt;
        } else {
            self.still_time = 0.0;
            self.resting_place.copy_from_slice(&self.points);
        }
        if self.is_asleep() {
            self.velocities.fill(DVec3::ZERO);
            self.before.copy_from_slice(&self.points);
        }
    }

    /// The length to reach by the end of this tick.
    fn feed(&mut self, task: &Task) -> f64 {
        let speed = (self.feed_speed + FEED_ACCELERATION * task.dt).min(FEED_SPEED);
        let length = task.length().min(self.length + speed * task.dt).max(length_of(task.path));
        self.feed_speed = ((length - self.length) / task.dt).max(0.0);
        length
    }

    fn straighten(&mut self, task: &Task) {
        // It keeps only the motion of its ends: the jump onto the path must not fling it afterwards.
        let [first, last] = task.ends();
        let ends = [first - self.points[0], last - self.points[task.segments]].map(|moved| moved / task.dt);
        for (index, point) in resample(task.path, task.segments).enumerate() {
            self.points[index] = point;
            self.velocities[index] = ends[0].lerp(ends[1], index as f64 / task.segments as f64);
        }
        self.top_speed = ends[0].length().max(ends[1].length());
        self.length = length_of(task.path);
        self.feed_speed = 0.0;
    }

    fn step(&mut self, task: &Task, surfaces: &[Surface], scratch: &mut Scratch) {
        let link_length = (self.length / task.segments as f64).max(SHORTEST_LINK);
        let travel = self.travel(task.dt) + self.end_travel(task);
        let search = Search { points: &self.points, pinned: task.pinned, radius: task.radius, travel };
        search.find(surfaces, &mut scratch.contacts);
        scratch.start.clone_from(&self.points);
        self.coast(task, link_length, scratch);
        for (end, index) in [0, task.segments].into_iter().enumerate() {
            if task.pinned[end] {
                self.points[index] = task.ends()[end];
            }
        }
        Relaxation {
            points: &mut self.points,
            tensions: &mut self.tensions,
            pressures: &mut self.pressures,
            blur: BLUR * self.top_speed * task.dt,
            pinned: task.pinned,
            link_length,
            dt: task.dt,
        }
        .run(scratch);
        let mut fastest: f64 = 0.0;
        for ((velocity, point), start) in self.velocities.iter_mut().zip(&self.points).zip(&scratch.start) {
            *velocity = (point - start) * task.dt.recip();
            fastest = fastest.max(velocity.length_squared());
        }
        self.top_speed = fastest.sqrt();
    }

    /// Carries the points on at their speed, and works out where forces would take them from there.
    fn coast(&mut self, task: &Task, link_length: f64, scratch: &mut Scratch) {
        let dt = task.dt;
        let settling = (1.0 - self.top_speed / SETTLING_SPEED).max(0.0);
        let inner = (INNER_DRAG + SETTLING_DRAG * settling) * dt;
        let ends = self.end_moves(task).sum::<DVec3>() / self.end_moves(task).count().max(1) as f64;
        // A jump of the ends is no speed, so they count for no more than they had a step ago.
        let ends = ends
            .clamp_length_max(self.velocities[0].length().max(self.velocities[task.segments].length()) * dt);
        // The air's own speed is in the task's pull.
        let kept = (1.0 + inner + AIR_DRAG * dt).recip();
        for (point, velocity) in self.points.iter_mut().zip(&self.velocities) {
            *point += (velocity * dt + ends * inner) * kept;
        }
        let unbound = &mut scratch.unbound;
        unbound.clear();
        unbound.extend(self.points.iter().map(|point| point + task.pull * (dt * dt)));
        // A beam's stiffness per mass is g × overhang³, and its force the fourth derivative.
        let overhang = (STIFF_WIDTHS * 2.0 * task.radius / link_length).max(STIFF_LINKS);
        let springiness = EARTH_GRAVITY * dt * dt * overhang.powi(3) / link_length;
        let stiffening = KINK_STIFFENING / (2.0 * link_length * link_length);
        // Taken where the points are heading: from where they were, it would keep an elbow spinning.
        for (index, three) in self.points.windows(3).enumerate() {
            let bend = three[0] + three[2] - 2.0 * three[1];
            let share = springiness * (1.0 + stiffening * bend.length_squared());
            let straightening = bend * (share * BEND_LIMIT / (share + BEND_LIMIT));
            unbound[index] -= straightening;
            unbound[index + 1] += 2.0 * straightening;
            unbound[index + 2] -= straightening;
        }
        if self.alone_time > COIL_TIME {
            return;
        }
        let pressed = -COIL_ACCELERATION * dt * dt;
        for (index, _) in self.tensions.iter().enumerate().filter(|(_, tension)| **tension < pressed) {
            let (sin, cos) = (index as f64 * COIL_TURN).sin_cos();
            unbound[index] += DVec3::new(cos, 0.0, sin) * pressed;
        }
    }
}
