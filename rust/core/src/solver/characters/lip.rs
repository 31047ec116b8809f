//! Takes a character that is drawn up a wall over its lip, which no pull towards a low hook could.

use glam::{DMat3, DVec3};

use crate::character::{Character, Climb};
use crate::solver::Group;

/// m that it goes in from the lip, and the least speed (m/s) of the climb.
const INWARD: f64 = 0.3;
const LEAST_SPEED: f64 = 1.0;

impl Group<'_> {
    /// Starts a climb at `speed` (m/s) if there is standing room just over the wall.
    pub(super) fn look_for_ledge(&mut self, number: usize, wall: DVec3, speed: f64) {
        let Character { body, settings, state, .. } = self.data.characters[number];
        let from = self.data.bodies[body].outcome.shift;
        // Hands that hold the rope over the body's origin leave it that much lower under the lip.
        let stance = &self.work.stances[number];
        let hands =
            (stance.held_at + stance.intent.moved - self.data.bodies[body].position).dot(state.up).max(0.0);
        let rise = state.up * (settings.climb_height + hands) * f64::from(settings.climb_height > 0.0);
        let inward = (-wall.reject_from_normalized(state.up) * state.free_axes).normalize_or_zero() * INWARD;
        let mut sweep = |offset, motion| self.sweeper.sweep(body, from + offset, motion, None);
        if rise == DVec3::ZERO
            || inward == DVec3::ZERO
            || sweep(DVec3::ZERO, rise).is_some()
            || sweep(rise, inward).is_some()
        {
            return;
        }
        let top = sweep(rise + inward, -rise).filter(|top| state.is_floor(top.normal));
        self.data.characters[number].conduct.climb = top.map(|top| Climb {
            rise: rise + top.travel.project_onto_normalized(state.up),
            inward,
            speed: speed.max(LEAST_SPEED),
        });
    }

    /// A climbing character goes its own way, and no rope can move it.
    pub(super) fn follow_climb(&mut self, number: usize) {
        let Character { body, conduct, .. } = &mut self.data.characters[number];
        conduct.climb.take_if(|climb| climb.inward == DVec3::ZERO);
        let Some(climb) = &mut conduct.climb else { return };
        let left = if climb.rise == DVec3::ZERO { &mut climb.inward } else { &mut climb.rise };
        let step = left.clamp_length_max(climb.speed * self.dt);
        *left -= step;
        let (stance, motion) = (&mut self.work.stances[number], &mut self.work.motions[*body]);
        (stance.mobility, stance.wish, motion.free.linear) = (DMat3::ZERO, step / self.dt, step / self.dt);
        (motion.start, motion.next, conduct.surplus) = (motion.free, motion.free, 0.0);
    }
}
