//! What a body touches, kept from tick to tick.
//!
//! The engines report a point only while it is pressed, and a tick late. A point that has just lifted
//! would be an unseen knock when it comes down again, so it is kept while it stays near.

use glam::{DQuat, DVec3};

use crate::body::{Contact, SolverBody};

/// m. A point is kept until it has lifted or slid this far.
const NEAR: f64 = 0.03;
/// However fast it slides, it is kept for this many ticks.
const SLIDING_TICKS: u32 = 2;
/// m. A new point this near to a kept one replaces it.
const SAME_POINT: f64 = 0.05;
/// Points whose normals have a greater cosine are on one face.
pub(crate) const SAME_FACE: f64 = 0.98;
/// Seconds after which a point is forgotten if nothing of its face is reported, since that may have gone.
const MEMORY: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
struct Point {
    contact: Contact,
    /// How far (m) it has slid since it was reported, and the time (s) since its face was.
    slid: DVec3,
    age: f64,
    missed_ticks: u32,
}

#[derive(Debug, Default)]
pub struct Touches {
    points: Vec<Point>,
}

impl Touches {
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.points.clear();
    }

    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.points.iter().map(|point| point.contact)
    }

    /// Takes the points through a step of `dt` seconds, which has left `body` as it is now. `reported` are
    /// the engine's, from before that step. `other_velocity` is none for a thing that has gone.
    pub fn advance(
        &mut self,
        body: &SolverBody,
        dt: f64,
        reported: &[Contact],
        mut other_velocity: impl FnMut(&Contact) -> Option<DVec3>,
    ) {
        self.points.retain_mut(|Point { contact, age, missed_ticks, .. }| {
            *missed_ticks += 1;
            let is_on_face = |new: &Contact| {
                new.other_id == contact.other_id && new.normal.dot(contact.normal) > SAME_FACE
            };
            *age = if reported.iter().any(is_on_face) { 0.0 } else { *age + dt };
            contact.lever = DQuat::from_scaled_axis(body.rigid.spin * dt) * contact.lever;
            let is_same = |new: &Contact| {
                new.other_id == contact.other_id && new.lever.distance(contact.lever) < SAME_POINT
            };
            let is_kept = *age < MEMORY && !reported.iter().any(is_same);
            is_kept && other_velocity(contact).map(|velocity| contact.other_velocity = velocity).is_some()
        });
        self.points.extend(reported.iter().map(|&contact| Point {
            contact,
            slid: DVec3::ZERO,
            age: 0.0,
            missed_ticks: 0,
        }));
        self.points.retain_mut(|Point { contact, slid, missed_ticks, .. }| {
            let travel = (body.velocity + body.rigid.spin.cross(contact.lever) - contact.other_velocity) * dt;
            contact.gap += travel.dot(contact.normal);
            *slid += travel.reject_from_normalized(contact.normal);
            *missed_ticks == 0
                || contact.gap.abs() < NEAR && (slid.length() < NEAR || *missed_ticks <= SLIDING_TICKS)
        });
    }
}
