//! Makes a strand's points obey its length, its contacts and friction, all at once.
//!
//! Passes over one link at a time leave a long rope stretched by an amount that depends on the tick
//! rate. Here every link and contact is a stiff spring, and Newton's method finds their balance with
//! each point's inertia. Tension is carried between iterations as a sideways stiffness, which keeps
//! a nearly straight rope stable (Tournier et al., "Stable Constrained Dynamics", 2015).
//!
//! Each point has mass 1 and the step lasts 1, so a force is in metres: the move it would cause.

use glam::DVec3;

use super::chain::{self, PointEquation, Stiffness};
use super::contacts::SurfaceContact;
use crate::solid::Obstacle;

/// Stretches a link by about 10 µm under the weight of 18 points at 60 Hz.
const LINK_STIFFNESS: f64 = 2e4;
/// Softer than the links, so a rope dragged against something its leash ignores slips through it.
const CONTACT_STIFFNESS: f64 = 1e3;
/// The hardest that a link pushes, in m/s². Beyond it the link gives, and is not driven into a floor.
const PUSH_LIMIT: f64 = 5e3;
const FRICTION: f64 = 0.6;
/// Friction is viscous below this speed, in m/s. Well under the speed at which a rope sleeps.
const CREEP_SPEED: f64 = 5e-4;
/// The most that a contact presses for friction's sake, in m/s², so a snagged rope still slides.
const GRIP_LIMIT: f64 = 300.0;
/// A rope found inside something leaves at this speed, in m/s, and is not shot out.
const ESCAPE_SPEED: f64 = 1.5;
/// Accepted error in a link's length, as a fraction of it.
const LENGTH_TOLERANCE: f64 = 0.004;
/// Accepted error in a contact, as the acceleration that would cause it in a step, in m/s².
const CONTACT_TOLERANCE: f64 = 0.2;
/// A contact that bore weight in the last step, and is this near in m, is taken to bear it still.
const CLINGING_GAP: f64 = 2e-4;
const MAX_ITERATIONS: usize = 8;
/// The most that a link turns in one iteration, in radians. Further, its linear model is poor.
const MAX_TURN: f64 = 0.6;

/// Working memory, shared by all ropes so that a steady tick allocates nothing.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(super) contacts: Vec<SurfaceContact>,
    /// Where each point would go if nothing held it.
    pub(super) unbound: Vec<DVec3>,
    /// Where each point was when the step began.
    pub(super) start: Vec<DVec3>,
    pub(super) found: Vec<Obstacle>,
    grips: Vec<SurfaceGrip>,
    links: Vec<SegmentSpring>,
    rows: Vec<PointEquation>,
}

#[derive(Clone, Copy, Debug)]
struct SegmentSpring {
    heading: DVec3,
    length: f64,
    stiffness: f64,
}

#[derive(Clone, Copy, Debug)]
struct SurfaceGrip {
    /// Where the contact's place ends up if it does not slip.
    anchor: DVec3,
    /// The most friction it can give.
    limit: f64,
    /// Whether it acts as a spring in this iteration.
    touching: bool,
}

pub(super) struct Relaxation<'a> {
    /// A first guess going in, with pinned ends in place, and the answer coming out.
    pub points: &'a mut [DVec3],
    /// Each link's force, negative in compression; last step's going in.
    pub tensions: &'a mut [f64],
    /// How hard each point is pressed onto things, in m/s²; last step's going in.
    pub pressures: &'a mut [f64],
    pub pinned: [bool; 2],
    /// A further error that the rope's own motion hides, in m.
    pub blur: f64,
    pub link_length: f64,
    pub dt: f64,
}

impl Relaxation<'_> {
    pub fn run(&mut self, scratch: &mut Scratch) {
        self.take_grips(scratch);
        self.measure_links(scratch);
        for remaining in (0..MAX_ITERATIONS).rev() {
            self.assemble(scratch);
            self.advance(scratch);
            if self.measure_links(scratch) && self.contacts_hold(scratch) || remaining == 0 {
                break;
            }
            for (contact, grip) in scratch.contacts.iter().zip(&mut scratch.grips) {
                grip.touching = contact.gap(self.points) < 0.0;
            }
        }
        self.finish(scratch);
    }

    fn take_grips(&self, scratch: &mut Scratch) {
        scratch.grips.clear();
        for contact in &mut scratch.contacts {
            let escape = (ESCAPE_SPEED + contact.velocity.dot(contact.normal).max(0.0)) * self.dt;
            contact.offset -= (-contact.gap(&scratch.start) - escape).max(0.0);
            let [behind, ahead] = contact.weights();
            let pressure =
                self.pressures[contact.segment] * behind + self.pressures[contact.segment + 1] * ahead;
            scratch.grips.push(SurfaceGrip {
                anchor: contact.place(&scratch.start) + contact.velocity * self.dt,
                limit: FRICTION * pressure.min(GRIP_LIMIT) * self.dt * self.dt,
                touching: contact.gap(self.points) < if pressure > 0.0 { CLINGING_GAP } else { 0.0 },
            });
        }
    }

    /// Notes each link's direction and length, and tells whether all are right.
    fn measure_links(&self, scratch: &mut Scratch) -> bool {
        scratch.links.clear();
        let limit = PUSH_LIMIT * self.dt * self.dt;
        let links = self.points.windows(2).zip(&*self.tensions).map(|(pair, tension)| {
            let (heading, length) = (pair[1] - pair[0]).normalize_and_length();
            let gives = *tension < -limit / 2.0 && (self.link_length - length) * LINK_STIFFNESS > limit;
            let stiffness = if gives { limit / (self.link_length - length) } else { LINK_STIFFNESS };
            SegmentSpring { heading, length, stiffness }
        });
        scratch.links.extend(links);
        let tolerance = LENGTH_TOLERANCE * self.link_length;
        scratch.links.iter().all(|link| (link.length - self.link_length).abs() < tolerance)
    }

    fn contacts_hold(&self, scratch: &Scratch) -> bool {
        scratch.contacts.iter().zip(&scratch.grips).all(|(contact, grip)| {
            let gap = contact.gap(self.points);
            let error = if grip.touching { gap * CONTACT_STIFFNESS } else { -gap };
            error < CONTACT_TOLERANCE * self.dt * self.dt + self.blur
        })
    }

    fn assemble(&self, scratch: &mut Scratch) {
        let rows = &mut scratch.rows;
        rows.clear();
        rows.extend(self.points.iter().zip(&scratch.unbound).map(|(point, unbound)| PointEquation {
            own: Stiffness::uniform(1.0),
            onward: Stiffness::default(),
            force: unbound - point,
        }));
        for (index, (&SegmentSpring { heading, length, stiffness }, tension)) in
            scratch.links.iter().zip(&*self.tensions).enumerate()
        {
            let sideways = (tension.abs() / length.max(self.link_length)).min(LINK_STIFFNESS);
            let pull = heading * (stiffness * (length - self.link_length));
            add_spring(rows, index, [1.0, -1.0], Stiffness::about(heading, stiffness, sideways), pull);
        }
        for (contact, grip) in scratch.contacts.iter().zip(&scratch.grips) {
            if grip.touching {
                let place = contact.place(self.points);
                let gap = contact.normal.dot(place) - contact.offset;
                // Coulomb friction, as the drag that gives its force at the present slip.
                let slip = (place - grip.anchor).reject_from_normalized(contact.normal);
                let drag = grip.limit / slip.length().max(CREEP_SPEED * self.dt);
                let stiffness = Stiffness::about(contact.normal, CONTACT_STIFFNESS, drag);
                let push = contact.normal * (-CONTACT_STIFFNESS * gap) - slip * drag;
                add_spring(rows, contact.segment, contact.weights(), stiffness, push);
            }
        }
    }

    fn advance(&mut self, scratch: &mut Scratch) {
        let rows = &mut scratch.rows;
        let free = usize::from(self.pinned[0])..rows.len() - usize::from(self.pinned[1]);
        for (index, row) in rows.iter_mut().enumerate() {
            if !free.contains(&index) {
                row.force = DVec3::ZERO;
            }
        }
        chain::solve(&mut rows[free]);
        let mut sharpest: f64 = 0.0;
        for ((pair, &SegmentSpring { heading, length, stiffness }), tension) in
            rows.windows(2).zip(&scratch.links).zip(&mut *self.tensions)
        {
            let change = pair[1].force - pair[0].force;
            let stretch = change.dot(heading);
            *tension = stiffness * (length + stretch - self.link_length);
            let arm = length.max(self.link_length);
            sharpest = sharpest.max((change.length_squared() - stretch * stretch) / (arm * arm));
        }
        let fraction = (MAX_TURN / sharpest.sqrt()).min(1.0);
        for (point, row) in self.points.iter_mut().zip(rows) {
            *point += row.force * fraction;
        }
    }

    fn finish(&mut self, scratch: &Scratch) {
        self.pressures.fill(0.0);
        for (contact, grip) in scratch.contacts.iter().zip(&scratch.grips) {
            let depth = (-contact.gap(self.points)).max(0.0);
            for (index, weight) in (contact.segment..).zip(contact.weights()) {
                if grip.touching {
                    self.pressures[index] += weight * CONTACT_STIFFNESS * depth / (self.dt * self.dt);
                } else if weight == 1.0 {
                    // Caught too late for the iterations, it still must not pass a thin floor.
                    self.points[index] += contact.normal * depth;
                }
            }
        }
    }
}

/// A spring that acts with `force` on the sum of two neighbouring points, each with its weight.
#[inline(always)]
fn add_spring(
    rows: &mut [PointEquation],
    index: usize,
    weights: [f64; 2],
    stiffness: Stiffness,
    force: DVec3,
) {
    for (row, weight) in rows[index..index + 2].iter_mut().zip(weights) {
        row.own = row.own + stiffness * (weight * weight);
        row.force += force * weight;
    }
    rows[index].onward = rows[index].onward + stiffness * (weights[0] * weights[1]);
}
