//! Decides when a group may sleep. A rope's force keeps its load awake, so the engine never would.

use glam::DVec3;

use super::{Group, rounding_at};
use crate::body::{Body, Kind};
use crate::scene::Events;

/// A group sleeps after this long (s) with every body under these speeds (m/s and rad/s).
const REST_TIME: f64 = 1.0;
const REST_SPEED: f64 = 0.02;
const REST_SPIN: f64 = 0.05;
/// m/s. A body still creeping along a rope faster than this has not found its stretch yet.
const REST_CREEP: f64 = 1e-3;

impl Group<'_> {
    pub(super) fn check_rest(&mut self, number: usize) {
        let still = self.bodies.iter().all(|&body| is_still(&self.scene.bodies[body]))
            && self.links.iter().all(|&link| self.rope_is_still(link));
        let mut rested = true;
        for &link in self.links {
            let time = &mut self.scene.links[link].rope.history.still_time;
            *time = if still { *time + self.dt } else { 0.0 };
            rested &= *time >= REST_TIME;
        }
        if rested {
            self.links.iter().for_each(|&link| self.scene.links[link].events.rested = Some(number));
        }
    }

    fn rope_is_still(&self, index: usize) -> bool {
        let (link, plan) = (&self.scene.links[index], &self.work.plans[index]);
        let rounding = rounding_at(self.knots(index)[0].from);
        link.rope.winch.is_none()
            && link.rope.history.shortened == 0.0
            && link.events == Events::default()
            && (!plan.is_loaded()
                || (plan.span_after - plan.span_before).abs() < REST_CREEP * self.dt + rounding)
            && self.knots(index).iter().all(|knot| knot.travel == DVec3::ZERO)
    }
}

fn is_still(body: &Body) -> bool {
    match body.kind {
        // A body that no rope pulls is left for the engine to put to sleep, as if it had no rope.
        Kind::Dynamic if body.outcome.force == DVec3::ZERO => body.rigid.asleep,
        Kind::Dynamic => {
            body.rigid.can_sleep
                && body.velocity.length() < REST_SPEED
                && body.rigid.spin.length() < REST_SPIN
        }
        Kind::Kinematic | Kind::Static => body.outcome.shift == DVec3::ZERO,
        Kind::Character => false,
    }
}
