//! Moves each character at its solved velocity, and decides who is in charge of it next.

use glam::DVec3;

use crate::character::Character;
use crate::solver::Group;

/// m/s. A rope that changes a character's velocity by less leaves it to its script.
const LEAST_CHANGE: f64 = 1e-4;
/// m/s off the floor at which a standing character has been lifted.
const LIFTING_SPEED: f64 = 0.01;
/// A surface turns the speed at which a rope is drawn into at most this many times as much across it.
const MOST_GAIN: f64 = 2.0;
/// m/s. A rope that is drawn more slowly starts no climb.
const LEAST_DRAW: f64 = 0.05;

impl Group<'_> {
    /// Leaves each character's move in its outcome, and as its velocity in the motions.
    pub(in crate::solver) fn move_characters(&mut self) {
        self.for_characters(|group, number| {
            let up = group.data.characters[number].state.up;
            let (Character { body, conduct, .. }, stance) =
                (group.data.characters[number], &group.work.stances[number]);
            let solved = group.work.motions[body].next.linear;
            let is_pulled = stance.pull != DVec3::ZERO
                && solved.distance(stance.wish + group.ground_gain(number)) > LEAST_CHANGE;
            let is_shoving = stance.shoved.is_some();
            group.pass_on_pull(number);
            if is_pulled || conduct.carried || conduct.surplus > 0.0 || is_shoving {
                group.take_charge(number, solved);
            } else {
                group.leave_to_script(number);
            }
            let (stance, conduct) = (&group.work.stances[number], &mut group.data.characters[number].conduct);
            if stance.floor.is_some() && !conduct.carried {
                // A step, or the engine's push out of a body, is no momentum.
                conduct.velocity += (stance.intent.answer - conduct.velocity).project_onto_normalized(up);
            }
            let is_sliding = conduct.velocity.dot(conduct.velocity - stance.wish) > 1e-3;
            conduct.skids = stance.footed && !stance.light && is_pulled && is_sliding;
            let mut pressed = stance.pressed().filter(|_| stance.pull != DVec3::ZERO);
            conduct.pressed = [pressed.next(), pressed.next()];
            (conduct.pull, conduct.gave_way, conduct.slide) = (stance.pull, stance.gives_way, stance.slide);
            group.work.motions[body].next.linear =
                (stance.intent.moved + group.data.bodies[body].outcome.shift) / group.dt;
            true
        });
    }

    fn leave_to_script(&mut self, number: usize) {
        let gain = self.ground_gain(number);
        self.data.characters[number].conduct.velocity = self.work.stances[number].wish + gain;
        self.ride(number, gain * self.dt);
    }

    /// Moves a rider by `motion` along its ground, and puts it where that will be after the engine's
    /// step. To the engine it is an immovable lid, so the two must never press on each other.
    /// Returns whether it rides a body that ropes pull.
    fn ride(&mut self, number: usize, motion: DVec3) -> bool {
        let (Character { body, state, .. }, stance) =
            (self.data.characters[number], &self.work.stances[number]);
        let (Some(ground), Some((_, gap)), Some(floor)) = (stance.ground, stance.underfoot, stance.floor)
        else {
            return false;
        };
        let (deck, next) = (&self.data.bodies[ground], self.work.motions[ground].next);
        if deck.outcome.force == DVec3::ZERO && stance.pull == DVec3::ZERO {
            return false;
        }
        let velocity = next.linear + next.angular.cross(self.data.bodies[body].position - deck.position);
        let level = motion.reject_from_normalized(state.up);
        let rise = (velocity * self.dt - level).dot(floor) / floor.dot(state.up).max(0.1) - gap;
        let motion = (level + state.up * rise) * state.free_axes;
        self.data.bodies[body].outcome.shift = self.slide(body, DVec3::ZERO, motion, Some(ground)).0;
        true
    }

    fn take_charge(&mut self, number: usize, solved: DVec3) {
        let (Character { body, state, settings, .. }, kept) =
            (self.data.characters[number], self.kept_velocity(number));
        let stance = self.work.stances[number].clone();
        let is_pulled = stance.pull != DVec3::ZERO;
        let lifted = stance.floor.is_some_and(|floor| {
            (solved - stance.wish - self.ground_gain(number)).dot(floor) > LIFTING_SPEED
        });
        let lands = stance.pressed().any(|normal| state.is_floor(normal));
        let draw = solved.dot(stance.pull.normalize_or_zero()).abs().min(stance.drawn);
        let stopped = stance
            .pressed()
            .fold(solved, |velocity, normal| velocity - normal * velocity.dot(normal).min(0.0));
        let (moving, velocity) = self.without_gain(number, [solved, stopped], draw);

        let motion = (moving - kept) * self.dt;
        if !self.ride(number, motion) {
            let offset = kept * self.dt - stance.intent.moved;
            self.data.bodies[body].outcome.shift = if stance.clear_move == Some(motion) {
                offset + motion
            } else {
                self.slide(body, offset, motion, stance.shoved).0
            };
        }
        let character = &self.data.characters[number];
        let wall = stance.pressed().find(|&wall| stance.pull.dot(wall) < 0.0);
        // Hands or a winch that have stalled under the lip are still trying.
        let is_hauling = |&rope: &usize| self.climbed(rope) > 0.0 || self.work.plans[rope].reel < 0.0;
        let holds = |rope: &&usize| self.characters_on(**rope).any(|(_, other)| other == number);
        let is_drawn = draw > LEAST_DRAW || wall.is_some() && self.ropes.iter().filter(holds).any(is_hauling);
        if let Some(wall) = wall.filter(|_| character.conduct.carried && !lands && is_drawn) {
            self.look_for_ledge(number, wall, draw);
        }

        let character = &mut self.data.characters[number];
        let is_handed_back =
            !is_pulled && stance.shoved.is_none() && (!settings.carry_momentum || character.flies_true());
        let is_off_its_feet = lifted || !(stance.floor.is_some() || stance.light);
        let conduct = &mut character.conduct;
        conduct.carried =
            conduct.climb.is_some() || stance.jolted || is_off_its_feet && !lands && !is_handed_back;
        conduct.velocity = velocity;
        // On the floor only the level part is given: an upward one would defeat floor snapping.
        let read = &self.data.bodies[body];
        let platform = if stance.floor.is_some() && !lifted { state.platform } else { DVec3::ZERO };
        let change = velocity - platform - self.ground_gain(number) - read.velocity;
        let outcome = &mut self.data.bodies[body].outcome;
        outcome.velocity_change =
            if stance.floor.is_some() && !lifted { change.reject_from_normalized(state.up) } else { change };
        let character = &self.data.characters[number];
        outcome.lands = lands && character.conduct.slides;
        outcome.has_own_fall = character.conduct.carried && character.has_own_fall();
    }

    /// Neither surfaces nor winches add speed across the rope. Takes the velocities (m/s) at which the
    /// character would move in this tick and go on, and returns them without such a gain.
    fn without_gain(&mut self, number: usize, [moving, velocity]: [DVec3; 2], draw: f64) -> (DVec3, DVec3) {
        let (character, stance) = (&mut self.data.characters[number], &self.work.stances[number]);
        let conduct = &mut character.conduct;
        conduct.way = stance.pull.normalize_or(conduct.way);
        let across = |velocity: DVec3| velocity - conduct.way * velocity.dot(conduct.way);
        let own = across(self.work.motions[character.body].free.linear).length();
        let (earned, speed) = ((own - conduct.surplus).max(0.0), across(velocity).length());
        if stance.is_braced() && stance.pull != DVec3::ZERO {
            // It is wedged on. The winch waits for it, and the gain is taken back on parting.
            let share = (earned.max(MOST_GAIN * draw) / speed.max(1e-9)).min(1.0);
            conduct.surplus = (speed * share - earned).max(0.0);
            (moving * share, velocity * share)
        } else if conduct.surplus > 0.0 {
            let slowed = velocity + across(velocity).clamp_length_max(earned) - across(velocity);
            conduct.surplus = 0.0;
            (slowed, slowed)
        } else {
            (moving, velocity)
        }
    }

    /// Call once each character's outcome is final.
    pub(in crate::solver) fn remember_characters(&mut self) {
        self.for_characters(|group, number| {
            let character = &mut group.data.characters[number];
            let body = &group.data.bodies[character.body];
            character.conduct.position = Some(body.position + body.outcome.shift);
            character.conduct.handed = body.velocity + body.outcome.velocity_change;
            true
        });
    }
}
