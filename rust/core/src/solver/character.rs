//! The rules for characters, whose scripts write their velocity however they like.

use glam::DVec3;

use super::Group;
use super::plan::{Role, gradient};
use crate::body::{Contact, Kind};
use crate::rope::Mode;

/// A script's downward acceleration is weight up to this many g, since games exaggerate gravity.
const MOST_WEIGHT: f64 = 4.0;
const EARTH_GRAVITY: f64 = 9.8;
/// Over a floor in reach, straining outward may lift at most this share of the weight.
const MOST_LIFT: f64 = 0.25;
/// A rope steeper than this (the sine of its elevation) lifts a walker off the floor.
pub(super) const LIFTING_SLOPE: f64 = 0.95;
/// A catch spreads over this many ticks.
const CATCH_TICKS: u32 = 2;
/// m. A wall is looked for this far away.
const WALL_REACH: f64 = 0.01;
/// m. What a walker stands on is looked for this far below it, once its rope has less slack than that.
const GROUND_REACH: f64 = 0.1;
/// A walker that can give less than this share of what is asked is braced, and holds any load.
const LEAST_GIVE: f64 = 0.1;

impl Group<'_> {
    /// Direction and distance from corner `index` to the next along the rope, as the tick starts.
    pub(super) fn rope_from(&self, rope: usize, index: usize) -> (DVec3, f64) {
        let stations = self.stations(rope);
        let neighbour = if index == 0 { 1 } else { index - 1 };
        let pull = -gradient(stations.len(), index, |station| stations[station].from);
        (pull.normalize_or_zero(), stations[index].from.distance(stations[neighbour].from))
    }

    /// The body that a walker stands on, if the rope joins those two and nothing else. The walker's
    /// feet push that body back as hard as the rope pulls it, so the rope must not move it.
    pub(super) fn own_ground(&mut self, rope: usize) -> Option<usize> {
        let (_, grounded) = self.corners_with_role(rope, Role::Grounded).next()?;
        let mut others = self.stations(rope).iter().filter(|station| station.body != Some(grounded));
        let ground = others.next().filter(|station| station.role != Role::Anchor)?.body?;
        let settings = &self.data.ropes[rope].state.settings;
        let may_pull =
            settings.mode == Mode::Rod || self.predicted_length(rope) > settings.max_length - GROUND_REACH;
        let down = -self.data.bodies[grounded].character.up * GROUND_REACH;
        (others.all(|station| station.body == Some(ground))
            && may_pull
            && self.sweeper.meets(grounded, down, ground))
        .then_some(ground)
    }

    /// The tension (N) at which the weakest walker on the rope gives way.
    pub(super) fn pull_limit(&self, rope: usize) -> f64 {
        let limits = self.corners_with_role(rope, Role::Grounded).map(|(index, body)| {
            let body = &self.data.bodies[body];
            let lifts = self.rope_from(rope, index).0.dot(body.character.up) > LIFTING_SLOPE;
            body.character.pull_strength.max(if lifts { body.mass * body.gravity.length() } else { 0.0 })
        });
        limits.fold(f64::INFINITY, f64::min)
    }

    /// Lifts the bound of each rope whose walker should give way but cannot. Returns whether any.
    pub(super) fn brace_blocked_walkers(&mut self) -> bool {
        let mut braced = false;
        for &rope in self.ropes {
            if self.work.plans[rope].walker_gives_way() && !self.any_walker_can_give(rope) {
                self.work.plans[rope].pull_limit = f64::INFINITY;
                braced = true;
            }
        }
        braced
    }

    fn any_walker_can_give(&mut self, rope: usize) -> bool {
        let plan = self.work.plans[rope];
        let needed = (plan.path_after - plan.path_before).abs().max(WALL_REACH);
        for index in 0..self.stations(rope).len() {
            let station = self.stations(rope)[index];
            let Some(body) = station.body.filter(|_| station.role == Role::Grounded) else { continue };
            let pull = self.rope_from(rope, index).0 * (plan.pulls[0] + plan.pulls[1]).signum();
            let reached = self.slide(body, DVec3::ZERO, pull * needed).0;
            if reached.dot(pull) >= LEAST_GIVE * needed {
                return true;
            }
        }
        false
    }

    /// Replaces the velocity that a script gave a character on a taut rope by its momentum plus as
    /// much effort as its strength allows.
    pub(super) fn restrain_efforts(&mut self) {
        for &rope in self.ropes {
            if !self.work.plans[rope].roles.airborne || !self.is_engaged(rope) {
                continue;
            }
            for index in 0..self.stations(rope).len() {
                let station = self.stations(rope)[index];
                if let Some(body) = station
                    .body
                    .filter(|&body| station.role == Role::Airborne && !self.work.motions[body].restrained)
                {
                    let excess = self.excess_effort(rope, index, body);
                    let motion = &mut self.work.motions[body];
                    motion.free.linear -= excess;
                    (motion.start, motion.next, motion.restrained) = (motion.free, motion.free, true);
                }
            }
        }
    }

    /// The velocity that the script added this tick beyond gravity and the character's strength.
    fn excess_effort(&mut self, rope: usize, index: usize, number: usize) -> DVec3 {
        let body = &self.data.bodies[number];
        let Some(momentum) = body.memory.velocity else { return DVec3::ZERO };
        let up = (-body.gravity).normalize_or(body.character.up);
        let gravity = body.gravity.length().max(EARTH_GRAVITY);
        let mut added = body.velocity - momentum;
        if let Some(wall) = body.character.wall {
            added -= wall * added.dot(wall).clamp(0.0, (-momentum.dot(wall)).max(0.0));
        }
        // A jump pushes against the floor, so it is momentum.
        let most_up = if body.memory.was_standing { f64::INFINITY } else { 0.0 };
        added -= up * added.dot(up).clamp(-MOST_WEIGHT * gravity * self.dt, most_up);
        let mut effort = added.clamp_length_max(body.character.pull_strength / body.mass * self.dt);

        // Straining away from a high anchor would hold it aloft: lift = effort · tan(elevation).
        let (along, span) = self.rope_from(rope, index);
        let (outward, level) = (-along.reject_from_normalized(up)).normalize_and_length();
        let surplus = effort.dot(outward) - MOST_LIFT * gravity * self.dt * level / along.dot(up).max(1e-9);
        if surplus > 1e-4 && self.floor_is_in_reach(number, along, span) {
            effort -= outward * surplus;
        }
        added - effort
    }

    /// Whether the character could stand on the floor below it without lengthening its rope.
    fn floor_is_in_reach(&mut self, body: usize, along: DVec3, span: f64) -> bool {
        let up = self.data.bodies[body].character.up;
        let drop = span * (1.0 - along.dot(up));
        drop > WALL_REACH
            && self
                .sweeper
                .sweep(body, DVec3::ZERO, -up * drop)
                .is_some_and(|floor| floor.normal.dot(up) > 0.5)
    }

    /// The wall that a hanging character is pressed against, as a contact without friction.
    pub(super) fn wall_contact(&mut self, index: usize) -> Option<Contact> {
        let (body, motion) = (&mut self.data.bodies[index], &self.work.motions[index]);
        if body.kind != Kind::Character || motion.standing {
            return None;
        }
        let remembered =
            body.memory.wall.and_then(|wall| self.sweeper.sweep(index, DVec3::ZERO, -wall * WALL_REACH));
        body.memory.wall = remembered.map(|blocked| blocked.normal);
        let normal = body.memory.wall.or(body.character.wall)?;
        Some(Contact { normal, other_velocity: motion.travel / self.dt, ..Contact::default() })
    }

    /// What a rope that holds a character in the air reports, when the solver pulled with `pull`.
    /// The jerk of a catch is left out: it comes from the script's velocity, not from a mass.
    pub(super) fn hanging_tension(&mut self, rope: usize, pull: f64) -> f64 {
        let Some((index, number)) = self.corners_with_role(rope, Role::Airborne).next() else { return pull };
        let stations = self.stations(rope);
        let (body, motion) = (&self.data.bodies[number], &self.work.motions[number]);
        let is_end = index == 0 || index + 1 == stations.len();
        let loaded_ropes = self.ropes.iter().filter(|&&other| {
            (other == rope || self.work.plans[other].is_loaded())
                && self.stations(other).iter().any(|station| station.driven().is_some())
        });
        let alone = is_end
            && self.corners_with_role(rope, Role::Airborne).count() == 1
            && loaded_ropes.take(2).count() == 1;
        if pull == 0.0 || self.work.plans[rope].walker_gives_way() {
            return pull;
        } else if !alone {
            let caught = self.data.ropes[rope].state.history.loaded_ticks >= CATCH_TICKS;
            return if caught { pull } else { pull.min(body.mass * body.gravity.length()) };
        }
        let (along, span) = self.rope_from(rope, index);
        let pivot = &stations[if index == 0 { 1 } else { index - 1 }];
        let velocity = 0.5 * (motion.start.linear - body.gravity * self.dt + motion.next.linear)
            - pivot.travel / self.dt;
        let weight = -body.mass * body.gravity.dot(along);
        let mut whirl =
            body.mass * (velocity - along * velocity.dot(along)).length_squared() / span.max(WALL_REACH);
        // Over a floor in reach, its speed is a run and a jump: effort, not a swing.
        let strength = body.character.pull_strength;
        if whirl > strength && self.floor_is_in_reach(number, along, span) {
            whirl = strength;
        }
        if pull > 0.0 { (weight + whirl).max(0.0) } else { (weight + whirl).min(0.0) }
    }
}
