//! Stage two: shifts kinematic bodies and characters until their ropes fit.
//!
//! Each rope proposes the smallest shifts that would bring it to its allowed length. A body takes
//! the average of its ropes' proposals, which settles without jitter even when they conflict. The
//! sum is then swept through the world, and what a wall refuses is shared out again.

use glam::DVec3;

use super::Group;
use super::plan::{Stage, gradient};
use super::station::Role;
use super::tolerances::{FITS, JAMMED};
use crate::body::Kind;
use crate::polyline::path_length;

const MOST_PASSES: usize = 64;
const MOST_SWEEP_ROUNDS: usize = 3;
const MOST_SLIDES: usize = 3;
/// A body that floors and walls deflect may move this many times the rope's excess.
const MOST_GAIN: f64 = 3.3;
/// A body that can follow less of the pull than this (squared cosine) does not try.
const LEAST_FOLLOWING: f64 = 1e-3;
/// A surface this near (cosine) to a character's floor is not a wall.
const FLOOR_LIKE: f64 = 0.7;
/// A rope steeper than this (the sine of its elevation) shifts a character off the floor.
const LIFTING_SLOPE: f64 = 0.95;

/// A body during stage two. Vectors are in m.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mover {
    /// The shift wanted so far, and the part that has been swept.
    shift: DVec3,
    swept: DVec3,
    /// The part of `shift` that goes into the velocity of a character that is moved as a kinematic body.
    carried: DVec3,
    limit: f64,
    wall: Option<DVec3>,
    /// This pass's proposals: their sums for `shift` and `carried`, and their number.
    proposed: (DVec3, DVec3, f64),
}

/// What a rope asks of stage two.
#[derive(Clone, Copy, Debug)]
pub(super) struct MoveTarget {
    rope: usize,
    /// The span (m) to reach, and whether a shorter one is wrong too.
    span: f64,
    both_ways: bool,
    /// How far a character goes for each metre that a kinematic body does; 0 if it stays.
    characters: f64,
    /// The share of the excess that arose this tick. Only that becomes velocity, so that a rope
    /// made too short does not act as a catapult.
    fresh: f64,
}

impl Group<'_> {
    pub(super) fn solve_moves(&mut self) {
        if self.bodies.iter().all(|&body| self.data.bodies[body].kind == Kind::Dynamic) {
            return;
        }
        let mut targets = std::mem::take(&mut self.work.targets);
        targets.clear();
        targets.extend(self.ropes.iter().filter_map(|&rope| self.target(rope)));
        self.work.movers.resize(self.data.bodies.len(), Mover::default());
        self.bodies.iter().for_each(|&body| self.work.movers[body] = Mover::default());
        self.limit_shifts(&targets);
        for _ in 0..MOST_SWEEP_ROUNDS {
            for _ in 0..MOST_PASSES {
                targets.iter().for_each(|target| self.propose(target));
                if !self.accept_proposals() {
                    break;
                }
            }
            if !self.sweep_shifts() {
                break;
            }
        }
        for target in &targets {
            self.work.plans[target.rope].jammed |= self.excess(target).abs() > JAMMED;
        }
        self.work.targets = targets;
        self.write_shifts();
    }

    fn target(&self, rope: usize) -> Option<MoveTarget> {
        let (plan, settings) = (&self.work.plans[rope], &self.data.ropes[rope].state.settings);
        let length = settings.max_length;
        let (both_ways, stale) = (settings.pushes(), plan.stale.abs());
        let (span, characters) = match plan.stage {
            Stage::Moves => (length, 0.0),
            // Each takes half of what is stale, and the character has had its half of the rest.
            Stage::Stiff if plan.roles.kinematic => {
                (length, stale / (stale + 2.0 * plan.conceded.abs()).max(FITS))
            }
            Stage::Stiff if stale > 0.0 => (length, 1.0),
            Stage::Forces if stale > 0.0 => (plan.path_after - plan.stale, 1.0),
            Stage::Forces if plan.roles.kinematic && (both_ways || plan.path_after > length) => {
                (0.5 * (length + plan.path_after), 0.0)
            }
            Stage::Forces | Stage::Stiff | Stage::Idle | Stage::Snapped => return None,
        };
        let growth = plan.path_after - plan.path_before + plan.followed - plan.reel;
        let excess = plan.path_after - span;
        let fresh = if excess.abs() > FITS { (growth / excess).clamp(0.0, 1.0) } else { 1.0 };
        Some(MoveTarget { rope, span, both_ways, characters, fresh })
    }

    /// Nothing moves much farther than the group's ropes are out.
    fn limit_shifts(&mut self, targets: &[MoveTarget]) {
        let excess: f64 = targets.iter().map(|target| self.excess(target).abs()).sum();
        for &body in self.bodies {
            self.work.movers[body].limit = self.work.motions[body].travel.length() + MOST_GAIN * excess;
        }
    }

    fn shifted(&self, rope: usize, index: usize) -> DVec3 {
        let station = &self.stations(rope)[index];
        station.end(&self.work.motions, self.dt)
            + station.body.map_or(DVec3::ZERO, |body| self.work.movers[body].shift)
    }

    fn excess(&self, target: &MoveTarget) -> f64 {
        let corners = 0..self.stations(target.rope).len();
        let path = path_length(corners.map(|index| self.shifted(target.rope, index)));
        let excess = path + self.slipped(target.rope, |motion| motion.next) - target.span;
        if target.both_ways { excess } else { excess.max(0.0) }
    }

    /// A Newton step on the rope's length, shared by inverse mass.
    fn propose(&mut self, target: &MoveTarget) {
        let excess = self.excess(target);
        if excess.abs() <= FITS {
            return;
        }
        let corners = 0..self.stations(target.rope).len();
        let total: f64 =
            corners.clone().filter_map(|index| self.way(target, index, excess)).map(|way| way.2).sum();
        for index in corners {
            if let Some((body, way, _)) = self.way(target, index, excess) {
                let step = way * (excess.abs() / total);
                let fresh = if self.stations(target.rope)[index].role == Role::Kinematic {
                    target.fresh
                } else {
                    0.0
                };
                let proposed = &mut self.work.movers[body].proposed;
                *proposed = (proposed.0 + step, proposed.1 + step * fresh, proposed.2 + 1.0);
            }
        }
    }

    /// The body at a corner, the way it moves for this rope, and how fast that closes the excess.
    fn way(&self, target: &MoveTarget, index: usize, excess: f64) -> Option<(usize, DVec3, f64)> {
        let (rope, stations) = (target.rope, self.stations(target.rope));
        let number = stations[index].body?;
        let body = &self.data.bodies[number];
        // Characters share by mass, but a kinematic body has none.
        let share = match stations[index].role {
            Role::Kinematic => 1.0,
            Role::Character if self.work.plans[rope].roles.kinematic => target.characters,
            Role::Character => target.characters / body.mass,
            Role::Anchor | Role::Dynamic => 0.0,
        };
        let pull = -gradient(stations.len(), index, |station| self.shifted(rope, station)) * excess.signum();
        let mut way = pull;
        if let Some(state) = body.character.map(|character| &self.data.characters[character].state) {
            // Moving along the direction that the tick started with keeps a swing's speed.
            let earlier =
                -gradient(stations.len(), index, |station| stations[station].from) * excess.signum();
            if state.floor.is_none() && earlier.dot(pull) > 0.9 * pull.length_squared() {
                way = earlier;
            }
            if let Some(floor) = state.floor.filter(|&floor| !self.lifts(rope, index, floor, excess)) {
                way = way.reject_from_normalized(floor);
            }
            way *= state.free_axes;
        }
        if let Some(wall) = self.work.movers[number].wall {
            way -= wall * way.dot(wall).min(0.0);
        }
        let closing = way.dot(pull);
        (closing > LEAST_FOLLOWING && share > 0.0).then_some((number, way * share, closing * share))
    }

    /// Whether the rope leaves the character no place on its floor.
    fn lifts(&self, rope: usize, index: usize, floor: DVec3, excess: f64) -> bool {
        let (along, span) = self.rope_from(rope, index);
        let plan = &self.work.plans[rope];
        let stations = self.stations(rope);
        // Its own steps can always be taken back along the floor, however steep the rope.
        let own_step = -stations[index].travel.dot(along);
        let stale = plan.path_before - self.data.ropes[rope].state.settings.max_length;
        let only_walked = plan.path_after - plan.path_before - plan.reel + stale
            <= own_step + stations[index].travel.length_squared() / span.max(JAMMED) + 1e-4;
        let slope =
            along.dot(floor) * excess.signum() * span / (span - stale.clamp(0.0, 0.5 * span)).max(FITS);
        slope > LIFTING_SLOPE && !only_walked
    }

    /// Returns whether anything moved.
    fn accept_proposals(&mut self) -> bool {
        let mut moved = false;
        for &body in self.bodies {
            let mover = &mut self.work.movers[body];
            let (shift, carried, count) = std::mem::take(&mut mover.proposed);
            if count > 0.0 {
                let limited = (mover.shift + shift / count).clamp_length_max(mover.limit);
                moved |= limited.distance(mover.shift) > 0.1 * FITS;
                mover.shift = limited;
                mover.carried = (mover.carried + carried / count).clamp_length_max(mover.limit);
            }
        }
        moved
    }

    /// Returns whether a wall got in the way.
    fn sweep_shifts(&mut self) -> bool {
        let mut blocked = false;
        for &body in self.bodies {
            let Mover { shift, swept, .. } = self.work.movers[body];
            if shift == swept {
                continue;
            }
            // Stage one may have moved a character already.
            let before = self.data.bodies[body].outcome.shift;
            let ignored = self.stance(body).and_then(|stance| stance.shoved.or(stance.ground));
            let (reached, wall) = self.slide(body, before + swept, shift - swept, ignored);
            let reached = reached - before;
            let mover = &mut self.work.movers[body];
            (mover.shift, mover.swept) = (reached, reached);
            if let Some(wall) = wall {
                mover.wall = Some(wall);
                mover.carried -= wall * mover.carried.dot(wall).min(0.0);
                blocked = true;
            }
        }
        blocked
    }

    /// Sweeps a body and slides it along what it hits. Returns the offset reached and the last wall.
    pub(super) fn slide(
        &mut self,
        body: usize,
        mut offset: DVec3,
        mut motion: DVec3,
        ignored: Option<usize>,
    ) -> (DVec3, Option<DVec3>) {
        let floor =
            self.data.bodies[body].character.and_then(|number| self.data.characters[number].state.floor);
        let mut wall = None;
        for _ in 0..MOST_SLIDES {
            let blocked = (motion != DVec3::ZERO).then(|| self.sweeper.sweep(body, offset, motion, ignored));
            let Some(blocked) = blocked.flatten() else { return (offset + motion, wall) };
            // The travel includes the push out of anything it had sunk into, which would block every slide.
            let done = (blocked.travel.dot(motion) / motion.length_squared()).clamp(0.0, 1.0);
            offset += blocked.travel;
            motion = (motion * (1.0 - done)).reject_from_normalized(blocked.normal);
            if floor.is_none_or(|floor| floor.dot(blocked.normal) < FLOOR_LIKE) {
                wall = Some(blocked.normal);
            }
            if motion.length() < FITS {
                break;
            }
        }
        (offset, wall)
    }

    fn write_shifts(&mut self) {
        for &index in self.bodies {
            let (body, mover, motion) =
                (&mut self.data.bodies[index], &self.work.movers[index], &self.work.motions[index]);
            body.outcome.shift += mover.shift;
            let Some(character) = body.character.map(|number| &self.data.characters[number]) else {
                continue;
            };
            let (direction, mut speed) = (mover.carried / self.dt).normalize_and_length();
            if character.state.floor.is_some() || motion.travel == DVec3::ZERO {
                // Never faster than it really went: a script that does not move it would pile speed up.
                let went = (motion.travel + mover.shift).dot(direction) / self.dt;
                speed = speed.min((went - body.velocity.dot(direction)).max(0.0));
            }
            body.outcome.velocity_change += direction * speed;
        }
    }
}
