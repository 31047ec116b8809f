//! The rows by which a character's feet hold it to its script's velocity.
//!
//! Legend: `F` is its strength, `p` the direction of the ropes' net pull, and `α` the angle from the floor
//! to `p`. Along `p` the feet hold `F cos α`, so that it gives way at a tension of `F`.

use glam::DVec3;

use super::FEET_TIME;
use crate::solver::Group;
use crate::solver::system::{Row, Twist};
use crate::solver::tolerances::FEET_COMPLIANCE;

/// The share of its weight that a character's own straining may put on a rope.
const MOST_LIFT: f64 = 0.75;
/// The share of its strength that is left to the feet under a rope that pulls straight down.
const LEAST_GRIP: f64 = 0.3;
/// m/s by which a slide may outrun the rope that causes it, before it counts as a skid.
const MOST_SKID: f64 = 1.5;

impl Group<'_> {
    /// Adds every character's rows.
    pub(in crate::solver) fn push_character_rows(&mut self) {
        self.for_characters(|group, number| {
            let first = group.work.system.rows.len();
            if group.work.stances[number].footed
                && group.work.motions[group.data.characters[number].body].ties > 0.0
            {
                group.push_feet(number);
            }
            group.work.stances[number].feet_rows = first..group.work.system.rows.len();
            group.push_surfaces(number);
            true
        });
    }

    fn push_feet(&mut self, number: usize) {
        let (character, stance) = (&self.data.characters[number], &self.work.stances[number]);
        let (upright, strength) = (stance.upright(character), stance.strength);
        let weight = (-stance.intent.gravity.dot(upright)).max(0.0) * character.settings.mass;
        let way = stance.pull.normalize_or_zero();
        let (rise, level) =
            (way.dot(upright), (way - upright * way.dot(upright)) * character.state.free_axes);
        let side = if upright == DVec3::ZERO { DVec3::X } else { upright.any_orthonormal_vector() };
        let first = if level.length() > 1e-4 { level.normalize() } else { side };
        let second = first.cross(upright).try_normalize().unwrap_or_else(|| first.any_orthonormal_vector());
        let grip = match rise {
            _ if way == DVec3::ZERO => strength,
            ..=0.0 => strength * level.length().max(LEAST_GRIP),
            _ => strength.min(MOST_LIFT * weight / rise) * level.length(),
        };
        let third = match stance.floor {
            Some(floor) => Some((-floor, -weight, f64::INFINITY)),
            None => (upright == DVec3::ZERO).then(|| (first.cross(second), -strength, strength)),
        };
        let (body, ground, wish, held_at) = (character.body, stance.pushed, stance.wish, stance.held_at);
        for (direction, least, most) in
            [(first, -grip, grip), (second, -strength, strength)].into_iter().chain(third)
        {
            let own = Twist::linear(direction);
            let reaction = ground
                .map(|ground| (ground, Twist::at(held_at - self.data.bodies[ground].position, -direction)));
            // The wish holds the ground's velocity as the tick starts, so only its change is added.
            let carried = reaction.map_or(0.0, |(ground, twist)| {
                twist.dot(self.work.motions[ground].free - self.work.motions[ground].start)
            });
            let excess = direction.dot(self.work.motions[body].free.linear - wish) + carried;
            let terms = self.push_terms([(body, own)].into_iter().chain(reaction));
            let (lower, upper) = (least * self.dt, most * self.dt);
            self.work.system.rows.push(Row {
                terms,
                excess,
                compliance: FEET_COMPLIANCE,
                lower,
                upper,
                impulse: 0.0,
                free: true,
            });
        }
    }

    /// Takes each character's pull from the solved rows. Returns whether any that matters has turned.
    pub(in crate::solver) fn read_character_rows(&mut self) -> bool {
        self.for_characters(|group, number| {
            let (system, slot) =
                (&group.work.system, group.work.motions[group.data.characters[number].body].slot);
            let plans =
                group.ropes.iter().map(|&rope| &group.work.plans[rope]).filter(|plan| plan.is_loaded());
            let pulls = plans.flat_map(|plan| {
                let terms = system.terms[system.rows[plan.rows.0].terms.clone()].iter();
                terms.filter(|term| term.slot == slot).map(|term| -term.direction.linear * plan.pull())
            });
            let pull: DVec3 = pulls.sum();
            let stance = &mut group.work.stances[number];
            let before = std::mem::replace(&mut stance.pull, pull).normalize_or_zero();
            for surface in &mut stance.surfaces {
                surface.pressed = system.rows[surface.row].impulse > 0.0;
            }
            stance.footed && pull != DVec3::ZERO && pull.normalize_or_zero().dot(before) < 1.0 - 1e-6
        })
    }

    /// Returns whether the character has to be solved in another way.
    pub(super) fn review_feet(&mut self, number: usize) -> bool {
        let (character, stance) = (&self.data.characters[number], &mut self.work.stances[number]);
        if stance.pull == DVec3::ZERO || stance.feet_rows.is_empty() {
            stance.gives_way = false;
            return false;
        }
        let rows = &self.work.system.rows[stance.feet_rows.clone()];
        let slips = rows.iter().any(|row| row.impulse <= row.lower || row.impulse >= row.upper);
        let starts_to_slip = !std::mem::replace(&mut stance.gives_way, slips) && slips;
        stance.lifted = stance.floor.is_some() && rows[2].impulse <= rows[2].lower;

        let (upright, way) = (stance.upright(character), stance.pull.normalize_or_zero());
        let level = |vector: DVec3| vector - upright * vector.dot(upright);
        let (inward, wish) = (level(way).normalize_or_zero(), stance.wish);
        let slip = level(self.work.motions[character.body].next.linear - wish - self.ground_gain(number));
        // Its own step outward can always be taken back.
        let slip = slip - inward * slip.dot(inward).clamp(0.0, (-wish.dot(inward)).max(0.0));
        // A script that keeps its speed asks for what the ropes gave it last tick.
        let slip = slip + inward * wish.dot(inward).clamp(0.0, character.conduct.slide);
        let stance = &mut self.work.stances[number];
        stance.slide = slip.dot(inward).max(0.0);
        if stance.lifted && stance.ground.take().is_some() {
            stance.pushed = None;
            let light = stance.light;
            self.weigh(number, light);
        } else if stance.light && slip.length() - slip.dot(way) > MOST_SKID {
            self.weigh(number, false);
        } else {
            return starts_to_slip;
        }
        true
    }

    /// Gives a rider's ground what little of the ropes' pull went into the rider's light mass, so that
    /// nobody tows his own raft.
    pub(super) fn pass_on_pull(&mut self, number: usize) {
        let (character, stance) = (&self.data.characters[number], &self.work.stances[number]);
        let Some(ground) = stance.pushed.filter(|_| stance.light && stance.pull != DVec3::ZERO) else {
            return;
        };
        let motion = &self.work.motions[character.body];
        let force = (motion.next.linear - motion.free.linear) * character.settings.mass / FEET_TIME;
        let ground = &mut self.data.bodies[ground];
        ground.outcome.force += force;
        ground.outcome.torque += (stance.held_at - ground.position).cross(force);
    }

    /// How much faster (m/s) the ground under a rider goes after the solve than before it.
    pub(super) fn ground_gain(&self, number: usize) -> DVec3 {
        let stance = &self.work.stances[number];
        let ground = if stance.pull == DVec3::ZERO { stance.ground } else { stance.pushed };
        ground.map_or(DVec3::ZERO, |ground| {
            let gain = self.work.motions[ground].next - self.work.motions[ground].start;
            gain.linear + gain.angular.cross(stance.held_at - self.data.bodies[ground].position)
        })
    }
}
