//! One drawn rope: what it remembers between ticks, and the line it shows.

use std::slice;

use glam::DVec3;

use super::curve::{Drape, LOOP_WIDTH, STRAIGHT_SLACK};
use super::legs::Legs;
use super::nearby::Nearby;
use super::rings::{CAP_RINGS, FAN_RINGS};
use super::strand::{Strand, Task};
use super::wind::{self, AIR_DRAG};
use super::{
    Ground, Line, Look, Reach, Route, SavedStrand, Scenery, Scratch, Shape, ShapeError, length_of, snap,
};
use crate::prefetch;
use crate::solid::Bounds;

/// How often a sleeping rope looks for things that have come near, in s.
const WATCH_INTERVAL: f64 = 0.25;
/// An end that moves further than this in one tick, in m, has been teleported.
const TELEPORT_DISTANCE: f64 = 5.0;
/// Ends whose jumps differ by less, in m, have been moved together.
const SAME_SHIFT: f64 = 1.0;
/// Sharp turns that a simulated rope can show rounded at one time. Any more are mitred.
const SIMULATED_FANS: usize = 2;
/// Likewise for the corners of a path. Where there are more, most are slight.
const CORNER_FANS: usize = 8;
/// The texture stretches with an elastic rope, up to this factor.
const TEXTURE_STRETCH: f64 = 3.0;
/// For this many ticks a new rope is laid again when obstacles appear: CSG and GridMap make their
/// shapes a frame after they enter the tree.
const PROVISIONAL_TICKS: u8 = 12;
/// A tail that is laid on the floor strays by about this many links from where it would hang.
const COIL_LINKS: f64 = 4.0;
/// A free curve is longer than the line through its points by less than this factor.
const RESTING_LENGTH: f64 = 1.02;
/// With less slack than this share of its length, a rope moves as a whole with its ends.
const NEARLY_TAUT: f64 = 0.05;

#[derive(Debug, Default)]
pub struct DrawnRope {
    /// What it rests on while it is drawn as a curve.
    pub ground: Ground,
    /// The share of the wind that it feels as a curve. None is all.
    breeze: Option<f64>,
    strands: Vec<Strand>,
    nearby: Nearby,
    /// The colliders that it lay on when it fell asleep.
    supports: Vec<u64>,
    /// Time since the snap, in s.
    snapped: Option<f64>,
    /// Time simulated, in s.
    clock: f64,
    /// Time until a sleeping rope next looks round, in s.
    until_watch: f64,
    /// The route and look that it sleeps on. While they last, a tick need not read its points.
    slept_on: (Route, Option<Look>),
    /// How many of its [`PROVISIONAL_TICKS`] are left.
    provisional: u8,
    /// The last tick's loose ends and gravity. A change in either wakes it, though nothing has moved.
    hung_by: ([bool; 2], DVec3),
}

impl DrawnRope {
    /// Whether [`Self::tick`] has anything to do.
    #[inline]
    pub fn needs_ticks(&self, look: &Look) -> bool {
        look.shape == Shape::Simulated || self.is_snapped() || !self.strands.is_empty()
    }

    /// Whether its line can change even though its route does not.
    pub fn is_moving(&self) -> bool {
        self.is_snapped()
            || self.slept_on.1.is_none() && self.strands.iter().any(|strand| !strand.is_asleep())
    }

    /// Asks the CPU for what a tick or a frame reads through it.
    pub fn prefetch(&self, for_a_tick: bool) {
        prefetch::value(self.ground.obstacles());
        if self.slept_on.1.is_none() {
            self.strands.iter().for_each(|strand| strand.prefetch(for_a_tick));
            prefetch::value(if for_a_tick { &self.nearby.surfaces[..] } else { &[] });
        }
    }

    pub fn is_snapped(&self) -> bool {
        self.snapped.is_some()
    }

    /// Whether a snapped rope has thinned to nothing.
    pub fn has_faded(&self, look: &Look) -> bool {
        self.snapped.is_some_and(|age| age >= look.fade_time)
    }

    /// The colliders under a sleeping rope. Call [`Self::wake`] as soon as one moves or goes.
    pub fn supports(&self) -> &[u64] {
        &self.supports
    }

    pub fn wake(&mut self) {
        self.strands.iter_mut().for_each(Strand::wake);
        self.slept_on.1 = None;
        self.supports.clear();
    }

    /// Forgets the simulated shape; the next tick lays the rope afresh.
    pub fn reset(&mut self) {
        self.strands.clear();
        self.slept_on.1 = None;
        self.nearby.forget();
        self.supports.clear();
    }

    /// Parts the rope where it comes nearest to `place`. From then on only the first and last
    /// corners of its routes count.
    pub fn snap(&mut self, route: &Route, look: &Look, place: DVec3) {
        if self.is_snapped() {
            return;
        }
        let mut line = Line::default();
        self.trace(route, look, 1.0, &mut line);
        self.reset();
        if line.points.len() > 1 {
            self.strands.extend(snap::part(&line, place, look.segments));
        }
        self.snapped = Some(0.0);
        self.provisional = 0;
    }

    /// Lets a simulated rope that nothing holds fall from where it is, and fade. Returns its route from now on.
    pub fn let_fall(&mut self, look: &Look, gravity: DVec3) -> Option<Route> {
        let points: Vec<_> = self.strands.iter().flat_map(|strand| strand.points.iter().copied()).collect();
        let velocity =
            self.strands.iter().flat_map(|strand| &strand.velocities).sum::<DVec3>() / points.len() as f64;
        let (middle, corners) = (*points.get(points.len() / 2)?, vec![points[0], points[points.len() - 1]]);
        self.reset();
        self.strands.extend(snap::part(&Line { points, ..Line::default() }, middle, look.segments));
        self.strands.iter_mut().for_each(|half| half.velocities.fill(velocity));
        (self.snapped, self.provisional) = (Some(0.0), 0);
        Some(Route { corners, loose: [true; 2], hangs: true, gravity, ..Route::default() })
    }

    /// Adds `velocity` (m/s) to the simulated rope at `place`, and less to the rope beside it.
    pub fn push(&mut self, place: DVec3, velocity: DVec3) {
        self.wake();
        for strand in &mut self.strands {
            let width = 2.0 * strand.length / strand.points.len() as f64;
            for (point, own) in strand.points.iter().zip(&mut strand.velocities) {
                *own += velocity * (1.0 - point.distance(place) / width.max(1e-9)).max(0.0);
            }
        }
    }

    /// Empty unless the rope is simulated and whole.
    pub fn save(&self) -> Vec<SavedStrand> {
        let strands = self.strands.iter().filter(|_| !self.is_snapped());
        strands.map(SavedStrand::of).collect()
    }

    /// A shape that turns out not to fit the route is dropped at the next tick.
    pub fn restore(&mut self, saved: &[SavedStrand]) -> Result<(), ShapeError> {
        saved.iter().try_for_each(SavedStrand::check)?;
        *self = Self::default();
        self.strands.extend(saved.iter().map(SavedStrand::to_strand));
        Ok(())
    }

    fn legs<'a>(&self, route: &'a Route, look: &'a Look, dt: f64) -> Legs<'a> {
        let mut pull = route.gravity;
        if look.wind != DVec3::ZERO {
            let is_curve = look.shape != Shape::Simulated && !self.is_snapped();
            let share = if is_curve { self.breeze.unwrap_or(1.0) } else { wind::gust(self.clock) };
            pull += look.wind * (AIR_DRAG * share);
        }
        let halves = match &self.strands[..] {
            [a, b] if self.is_snapped() => Some([a, b].map(|half| (half.length, half.points.len() - 1))),
            _ => None,
        };
        Legs { route, look, pull, dt, halves }
    }

    /// Tells a curve how fast its ends move, in m/s, and the time, in s. Returns whether that changes it.
    pub fn feel_wind(&mut self, route: &Route, look: &Look, velocity: DVec3, time: f64) -> bool {
        let share = wind::felt_share(&look.on(route), route.corners[0], velocity, time);
        self.breeze.replace(share) != Some(share)
    }

    /// Whether it is drawn as a curve: by its shape, or since it has yet to be simulated.
    pub fn is_curve(&self, route: &Route, look: &Look) -> bool {
        let shape = look.on(route).shape;
        self.strands.is_empty() && !self.is_snapped() && (shape == Shape::Simulated || !route.dangles())
    }

    /// None unless there is slack to draw.
    pub fn reach<'a>(&self, route: &'a Route, look: &Look) -> Option<Reach<'a>> {
        let (look, slack) = (&look.on(route), route.slack());
        if slack < STRAIGHT_SLACK || !route.is_drawable() {
            return None;
        }
        // Slack rope stays inside the ellipse that has its ends as foci.
        let bulge = 0.5 * (slack * (2.0 * route.span() + slack)).sqrt();
        let depth = match look.shape {
            _ if route.dangles() => slack,
            Shape::Sag => bulge.min(look.sag),
            _ => bulge,
        };
        let droop = self.legs(route, look, 0.0).pull.normalize_or(DVec3::NEG_Y) * depth;
        Some(Reach { path: &route.corners, droop, girth: LOOP_WIDTH * look.width })
    }

    /// The middle of a rope that is being simulated.
    pub fn middle(&self) -> Option<DVec3> {
        let strand = self.strands.get(self.strands.len() / 2)?;
        Some(strand.points[strand.points.len() / 2])
    }

    /// Advances a simulated or snapped rope by `dt` seconds.
    pub fn tick(
        &mut self,
        route: &Route,
        look: &Look,
        dt: f64,
        scenery: &mut Scenery,
        scratch: &mut Scratch,
    ) {
        let look = &look.on(route);
        if !(dt > 0.0 && dt.is_finite()) {
            return;
        }
        if self.until_watch > dt && self.slept_on.1 == Some(*look) && self.slept_on.0 == *route {
            self.until_watch -= dt;
            return;
        }
        self.slept_on.1 = None;
        self.snapped = self.snapped.map(|age| age + dt);
        let simulated =
            if self.is_snapped() { !self.strands.is_empty() } else { look.shape == Shape::Simulated };
        if !simulated || !route.is_drawable() {
            return self.reset();
        }
        self.clock += dt;
        self.ground.forget();
        if std::mem::replace(&mut self.hung_by, (route.loose, route.gravity)) != self.hung_by {
            self.wake();
        }
        self.follow_origin(route, look);
        let legs = self.legs(route, look, dt);
        if !self.fits(legs) {
            if self.is_snapped() {
                return self.reset();
            }
            self.lay(legs, scenery, scratch);
            self.provisional = PROVISIONAL_TICKS;
        } else if self.provisional > 0 {
            self.provisional -= 1;
            if self.nearby.has_newcomers(scenery, &mut scratch.found) {
                self.lay(legs, scenery, scratch);
            }
        }
        let mut elapsed = dt;
        if self.pairs(legs).all(|(strand, task)| strand.is_settled(&task)) {
            if !self.is_disturbed(legs, scenery, scratch) {
                self.slept_on.0.copy_from(route);
                self.slept_on.1 = Some(*look).filter(|_| !self.is_snapped());
                return;
            }
            self.wake();
            elapsed = WATCH_INTERVAL;
        }
        if legs.tasks().all(|task| task.is_taut()) {
            self.nearby.forget();
        } else {
            self.nearby.look(self.region(legs), elapsed, scenery, &mut scratch.found);
        }
        for (strand, task) in self.strands.iter_mut().zip(legs.tasks()) {
            strand.tick(&task, &self.nearby.surfaces, scratch);
        }
        self.note_supports(legs, scratch);
    }

    /// When all its ends have been teleported alike, the rope goes with them.
    pub fn follow_origin(&mut self, route: &Route, look: &Look) {
        if self.strands.is_empty() || !route.is_drawable() {
            return;
        }
        let legs = self.legs(route, look, 0.0);
        let moves = || self.pairs(legs).flat_map(|(strand, task)| strand.end_moves(&task));
        let Some(shift) = moves().next().filter(|first| first.length() >= TELEPORT_DISTANCE) else { return };
        if moves().all(|other| other.distance(shift) < SAME_SHIFT) {
            // The stiller end tells the shift better, and leaves the other its motion.
            let speeds = self.pairs(legs).flat_map(|(strand, task)| strand.end_speeds(&task));
            let stillest =
                moves().zip(speeds).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(shift, |(shift, _)| shift);
            self.strands.iter_mut().for_each(|strand| strand.translate(stillest));
            self.nearby.forget();
        }
    }

    fn pairs<'a>(&self, legs: Legs<'a>) -> impl Iterator<Item = (&Strand, Task<'a>)> {
        self.strands.iter().zip(legs.tasks())
    }

    fn fits(&self, legs: Legs) -> bool {
        self.strands.len() == legs.count()
            && self.pairs(legs).all(|(strand, task)| strand.end_travel(&task) < TELEPORT_DISTANCE)
    }

    fn region(&self, legs: Legs) -> Bounds {
        let boxes = self.pairs(legs).map(|(strand, task)| strand.reach(&task));
        Bounds::of(boxes.flat_map(|bounds| [bounds.min, bounds.max]))
    }

    /// A strand starts out hanging where there is room. Otherwise it starts straight and falls from
    /// there, so that it lands on top of things.
    fn lay(&mut self, legs: Legs, scenery: &mut Scenery, scratch: &mut Scratch) {
        self.reset();
        // Most ropes have one strand, and a list would start with room for four.
        self.strands.reserve_exact(legs.count());
        self.strands.extend(legs.tasks().map(|task| Strand::hanging(&task)));
        let tail = legs.route.slack() / legs.look.segments as f64 * f64::from(legs.route.dangles());
        self.nearby.look(self.region(legs).grown(COIL_LINKS * tail), legs.dt, scenery, &mut scratch.found);
        for (strand, task) in self.strands.iter_mut().zip(legs.tasks()) {
            let surfaces = &self.nearby.surfaces;
            if task.path.len() > 2 || !strand.is_clear(&task, surfaces, scratch) {
                *strand = Strand::hindered(&task, surfaces);
            }
        }
    }

    fn is_disturbed(&mut self, legs: Legs, scenery: &mut Scenery, scratch: &mut Scratch) -> bool {
        self.until_watch -= legs.dt;
        if self.until_watch > 0.0 {
            return false;
        }
        self.until_watch = WATCH_INTERVAL;
        !legs.tasks().all(|task| task.is_taut()) && self.nearby.has_changed(scenery, &mut scratch.found)
    }

    fn note_supports(&mut self, legs: Legs, scratch: &mut Scratch) {
        self.supports.clear();
        if self.is_moving() {
            return;
        }
        for surface in &self.nearby.surfaces {
            if self.pairs(legs).any(|(strand, task)| strand.touches(&task, slice::from_ref(surface), scratch))
            {
                self.supports.push(surface.obstacle.id().collider);
            }
        }
        self.supports.dedup();
        // Ropes that fall asleep together take their turns to look round in different ticks.
        self.until_watch =
            WATCH_INTERVAL * (self.strands[0].points[0].dot(DVec3::new(0.61, 0.37, 0.23))).rem_euclid(1.0);
    }

    /// Writes the rope as it is to be drawn on `route`, `blend` of the way through the last tick.
    pub fn trace(&self, route: &Route, look: &Look, blend: f64, line: &mut Line) {
        let look = &look.on(route);
        line.points.clear();
        line.gap = None;
        line.radius = look.radius();
        line.fibre_length = None;
        line.rings = 0;
        line.supple = self.is_snapped() || look.shape == Shape::Simulated && route.slack() > 0.0;
        if !route.is_drawable() || self.has_faded(look) {
            return;
        }
        let legs = self.legs(route, look, 0.0);
        if let Some(age) = self.snapped {
            return self.trace_halves(legs, age, blend, line);
        }
        let mut length = route.span() + route.slack();
        let mut segments = look.segments;
        let mut fans = usize::from(look.shape == Shape::Catenary);
        if look.shape == Shape::Simulated {
            (segments, fans) = (segments * legs.count(), SIMULATED_FANS);
            length = self.trace_strands(legs, blend, &mut line.points);
        } else if route.dangles() {
            return;
        } else {
            let sag = (look.shape == Shape::Sag).then_some(look.sag);
            let drape = |path, slack, segments| Drape {
                path,
                slack,
                sag,
                pull: legs.pull,
                segments,
                width: look.width,
                ground: self.ground.obstacles(),
            };
            if route.slacks.is_empty() {
                drape(&route.corners, route.slack(), segments).hang(&mut line.points);
            } else {
                for task in legs.tasks() {
                    line.points.pop();
                    drape(task.path, task.slack, segments).hang(&mut line.points);
                }
                segments *= legs.count();
            }
        }
        if !self.ground.obstacles().is_empty() {
            // The rope that would hang below the ground is not drawn.
            length = length.min(RESTING_LENGTH * length_of(&line.points));
        }
        if look.shape != Shape::Sag || route.slack() == 0.0 {
            line.fibre_length = Some(fibre_length(length, route.length));
        }
        // Room for corners doubles, so that a rope winding round a post seldom needs a new mesh.
        let corners = route.corners.len().saturating_sub(2);
        let room = if corners == 0 { 0 } else { corners.max(4).next_power_of_two() };
        line.rings = line.points.len().max(segments + 1 + room)
            + CAP_RINGS
            + (fans + room.min(CORNER_FANS)) * FAN_RINGS;
    }

    /// Returns the length of rope that it drew, in m.
    fn trace_strands(&self, legs: Legs, blend: f64, points: &mut Vec<DVec3>) -> f64 {
        let fits = self.fits(legs);
        let mut length = 0.0;
        for (leg, task) in legs.tasks().enumerate() {
            // Neighbouring strands share the guide between them.
            points.pop();
            if fits && !task.is_taut() {
                follow_ends(&self.strands[leg], &task, blend, points);
                length += self.strands[leg].length;
            } else {
                task.hang(self.ground.obstacles(), points);
                length += task.length();
            }
        }
        length
    }

    fn trace_halves(&self, legs: Legs, age: f64, blend: f64, line: &mut Line) {
        for (strand, task) in self.pairs(legs) {
            line.gap = Some(line.points.len());
            follow_ends(strand, &task, blend, &mut line.points);
        }
        line.radius *= 1.0 - (age / legs.look.fade_time).powi(2);
        line.rings = line.points.len() + 2 * (CAP_RINGS + SIMULATED_FANS * FAN_RINGS);
    }
}

/// How much texture lies on a rope of `own_length` that is drawn at `drawn_length`, all in m.
pub(super) fn fibre_length(drawn_length: f64, own_length: f64) -> f64 {
    drawn_length.min(own_length).max(drawn_length / TEXTURE_STRETCH)
}

/// Appends a strand's points, bent so that its ends lie where they are drawn in this frame.
fn follow_ends(strand: &Strand, task: &Task, blend: f64, points: &mut Vec<DVec3>) {
    let last = strand.points.len() - 1;
    let step = |index: usize| strand.points[index] - strand.before[index];
    let at_blend = |index: usize| strand.before[index] + step(index) * blend;
    // Ends that are ahead of the tick take along the rope that moves with them, but none that lies still.
    let pinned = || (0..2).filter(|&end| task.pinned[end]);
    let drift = pinned().map(|end| step(end * last)).sum::<DVec3>() / pinned().count().max(1) as f64;
    let ahead = pinned().map(|end| task.ends()[end] - at_blend(end * last)).sum::<DVec3>()
        / pinned().count().max(1) as f64;
    let per_drift = drift / drift.length_squared().max(f64::MIN_POSITIVE);
    let share = |motion: DVec3| motion.dot(per_drift).clamp(0.0, 1.0);
    let lead = drift * share(ahead);
    let led = |now: DVec3, before: DVec3| before + (now - before) * blend + lead * share(now - before);
    let lag = |end: usize| {
        if task.pinned[end] {
            task.ends()[end] - led(strand.points[end * last], strand.before[end * last])
        } else {
            DVec3::ZERO
        }
    };
    let lags = [lag(0), lag(1)];
    // A slack rope gives near the end alone, and so stays on the floor.
    let slackness = (task.slack / (NEARLY_TAUT * task.length())).min(1.0);
    let weight = |nearness: f64| nearness + (nearness.powi(6) - nearness) * slackness;
    points.extend(strand.points.iter().zip(&strand.before).zip(0..).map(|((&now, &before), index)| {
        let along = f64::from(index) / last as f64;
        led(now, before) + lags[0] * weight(1.0 - along) + lags[1] * weight(along)
    }));
}
