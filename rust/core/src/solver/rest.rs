//! Decides when a group may sleep. A rope's force keeps its load awake, so the engine never would.

use glam::DVec3;

use super::Group;
use super::data::TickEvents;
use super::predict::agreed;
use super::tolerances::{REST_CREEP, REST_PUSH, REST_SPEED, REST_SPIN, REST_TIME, TOUCHING};
use crate::body::{Kind, Outcome, SolverBody, rounding_at};

impl Group<'_> {
    pub(super) fn check_rest(&mut self, number: usize) {
        let still = self.bodies.iter().all(|&index| {
            let body = &self.data.bodies[index];
            is_still(body, &body.outcome, self.work.motions[index].ties > 0.0)
        }) && self.ropes.iter().all(|&rope| self.rope_is_still(rope));
        let mut rested = !self.ropes.is_empty();
        for &rope in self.ropes {
            let time = &mut self.data.ropes[rope].state.history.still_time;
            *time = if still { *time + self.dt } else { 0.0 };
            rested &= *time >= REST_TIME;
        }
        // A script that pushes a body would wake it at once.
        let bodies = self.bodies.iter().map(|&body| &self.data.bodies[body]);
        let push = bodies.map(|body| agreed(body.memory.unseen[0]) * body.mass);
        if rested && push.sum::<DVec3>().length() <= REST_PUSH * self.mass {
            self.ropes.iter().for_each(|&rope| self.data.ropes[rope].events.rested = Some(number));
            self.bodies.iter().for_each(|&body| self.data.bodies[body].outcome.rested = Some(number));
        }
    }

    fn rope_is_still(&self, index: usize) -> bool {
        let (rope, plan) = (&self.data.ropes[index], &self.work.plans[index]);
        let rounding = rounding_at(self.stations(index)[0].from);
        let settings = &rope.state.settings;
        let has_found_its_stretch = (plan.path_after - plan.path_before).abs()
            < REST_CREEP * self.dt + rounding
            || settings.inextensible && (plan.path_before - settings.max_length).abs() < TOUCHING;
        rope.state.winch.is_none()
            && self.climbed(index) == 0.0
            && rope.state.history.shortened == 0.0
            && rope.events == TickEvents::default()
            && (!plan.is_loaded() || has_found_its_stretch)
            && self.stations(index).iter().all(|station| station.travel == DVec3::ZERO)
    }
}

#[inline(always)]
pub(super) fn is_still(body: &SolverBody, outcome: &Outcome, is_tied: bool) -> bool {
    match body.kind {
        // A body that no rope pulls is left for the engine to put to sleep, as if it had no rope.
        Kind::Dynamic if !outcome.is_held => body.rigid.asleep,
        Kind::Dynamic => {
            body.rigid.can_sleep
                && body.velocity.length() < REST_SPEED
                && body.rigid.spin.length() < REST_SPIN
        }
        Kind::Kinematic | Kind::Static => outcome.shift == DVec3::ZERO,
        // A rider weighs nothing on its ground.
        Kind::Character => !is_tied,
    }
}
