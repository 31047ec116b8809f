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
    pub(super) fn rope_from(&self, link: usize, index: usize) -> (DVec3, f64) {
        let knots = self.knots(link);
        let neighbour = if index == 0 { 1 } else { index - 1 };
        let pull = -gradient(knots.len(), index, |knot| knots[knot].from);
        (pull.normalize_or_zero(), knots[index].from.distance(knots[neighbour].from))
    }

    /// The body that a walker stands on, if the rope joins those two and nothing else. The walker's
    /// feet push that body back as hard as the rope pulls it, so the rope must not move it.
    pub(super) fn own_ground(&mut self, link: usize) -> Option<usize> {
        let (_, walker) = self.corners_with_role(link, Role::Walker).next()?;
        let mut others = self.knots(link).iter().filter(|knot| knot.body != Some(walker));
        let ground = others.next().filter(|knot| knot.role != Role::Anchor)?.body?;
        let settings = &self.scene.links[link].rope.settings;
        let may_pull =
            settings.mode == Mode::Rod || self.predicted_span(link) > settings.max_length - GROUND_REACH;
        let down = -self.scene.bodies[walker].character.up * GROUND_REACH;
        (others.all(|knot| knot.body == Some(ground)) && may_pull && self.sweeper.meets(walker, down, ground))
            .then_some(ground)
    }

    /// The tension (N) at which the weakest walker on the rope gives way.
    pub(super) fn grip(&self, link: usize) -> f64 {
        let grips = self.corners_with_role(link, Role::Walker).map(|(index, body)| {
            let body = &self.scene.bodies[body];
            let lifts = self.rope_from(link, index).0.dot(body.character.up) > LIFTING_SLOPE;
            body.character.pull_strength.max(if lifts { body.mass * body.gravity.length() } else { 0.0 })
        });
        grips.fold(f64::INFINITY, f64::min)
    }

    /// Lifts the bound of each rope whose walker should give way but cannot. Returns whether any.
    pub(super) fn brace_blocked_walkers(&mut self) -> bool {
        let mut braced = false;
        for &link in self.links {
            if self.work.plans[link].walker_gives_way() && !self.any_walker_can_give(link) {
                self.work.plans[link].grip = f64::INFINITY;
                braced = true;
            }
        }
        braced
    }

    fn any_walker_can_give(&mut self, link: usize) -> bool {
        let plan = self.work.plans[link];
        let needed = (plan.span_after - plan.span_before).abs().max(WALL_REACH);
        for index in 0..self.knots(link).len() {
            let knot = self.knots(link)[index];
            let Some(body) = knot.body.filter(|_| knot.role == Role::Walker) else { continue };
            let pull = self.rope_from(link, index).0 * (plan.pulls[0] + plan.pulls[1]).signum();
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
        for &link in self.links {
            if !self.work.plans[link].roles.weight || !self.is_engaged(link) {
                continue;
            }
            for index in 0..self.knots(link).len() {
                let knot = self.knots(link)[index];
                if let Some(body) =
                    knot.body.filter(|&body| knot.role == Role::Weight && !self.work.motions[body].restrained)
                {
                    let excess = self.excess_effort(link, index, body);
                    let motion = &mut self.work.motions[body];
                    motion.free.linear -= excess;
                    (motion.start, motion.next, motion.restrained) = (motion.free, motion.free, true);
                }
            }
        }
    }

    /// The velocity that the script added this tick beyond gravity and the character's strength.
    fn excess_effort(&mut self, link: usize, index: usize, number: usize) -> DVec3 {
        let body = &self.scene.bodies[number];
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
        let (rope, span) = self.rope_from(link, index);
        let (outward, level) = (-rope.reject_from_normalized(up)).normalize_and_length();
        let surplus = effort.dot(outward) - MOST_LIFT * gravity * self.dt * level / rope.dot(up).max(1e-9);
        if surplus > 1e-4 && self.floor_is_in_reach(number, rope, span) {
            effort -= outward * surplus;
        }
        added - effort
    }

    /// Whether the character could stand on the floor below it without lengthening its rope.
    fn floor_is_in_reach(&mut self, body: usize, rope: DVec3, span: f64) -> bool {
        let up = self.scene.bodies[body].character.up;
        let drop = span * (1.0 - rope.dot(up));
        drop > WALL_REACH
            && self
                .sweeper
                .sweep(body, DVec3::ZERO, -up * drop)
                .is_some_and(|floor| floor.normal.dot(up) > 0.5)
    }

    /// The wall that a hanging character is pressed against, as a contact without friction.
    pub(super) fn wall_contact(&mut self, index: usize) -> Option<Contact> {
        let (body, motion) = (&mut self.scene.bodies[index], &self.work.motions[index]);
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
    pub(super) fn hanging_tension(&mut self, link: usize, pull: f64) -> f64 {
        let Some((index, number)) = self.corners_with_role(link, Role::Weight).next() else { return pull };
        let knots = self.knots(link);
        let (body, motion) = (&self.scene.bodies[number], &self.work.motions[number]);
        let is_end = index == 0 || index + 1 == knots.len();
        let loaded_ropes = self.links.iter().filter(|&&other| {
            (other == link || self.work.plans[other].is_loaded())
                && self.knots(other).iter().any(|knot| knot.driven().is_some())
        });
        let alone = is_end
            && self.corners_with_role(link, Role::Weight).count() == 1
            && loaded_ropes.take(2).count() == 1;
        if pull == 0.0 || self.work.plans[link].walker_gives_way() {
            return pull;
        } else if !alone {
            let caught = self.scene.links[link].rope.history.loaded_ticks >= CATCH_TICKS;
            return if caught { pull } else { pull.min(body.mass * body.gravity.length()) };
        }
        let (rope, span) = self.rope_from(link, index);
        let pivot = &knots[if index == 0 { 1 } else { index - 1 }];
        let velocity = 0.5 * (motion.start.linear - body.gravity * self.dt + motion.next.linear)
            - pivot.travel / self.dt;
        let weight = -body.mass * body.gravity.dot(rope);
        let mut whirl =
            body.mass * (velocity - rope * velocity.dot(rope)).length_squared() / span.max(WALL_REACH);
        // Over a floor in reach, its speed is a run and a jump: effort, not a swing.
        let strength = body.character.pull_strength;
        if whirl > strength && self.floor_is_in_reach(number, rope, span) {
            whirl = strength;
        }
        if pull > 0.0 { (weight + whirl).max(0.0) } else { (weight + whirl).min(0.0) }
    }
}
