//! A *patch* is where two bodies touch: a row for each point, and friction at their middle.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::{Link, Pair, Pairs};
use crate::body::{Contact, Kind, SolverBody, TELEPORT};
use crate::solver::Group;
use crate::solver::characters::Stance;
use crate::solver::data::SolverData;
use crate::solver::system::{Row, Twist};
use crate::solver::tolerances::{PAIR_COMPLIANCE, SETTLED_FORCE};
use crate::touch::SAME_FACE;

/// m/s². Contacts that press on a body with up to this, times its mass, are left to the engine. That keeps
/// them pressed together, so that the engine goes on reporting them.
const ENGINE_PRESSURE: f64 = 18.0;
/// m. A point that is farther from touching has no part in the friction.
const TOUCHING_GAP: f64 = 0.002;
/// With more than this share of the friction across the slip, the slip has another direction.
const VEERING: f64 = 0.1;
/// m/s. A slower slip has no direction.
const LEAST_SLIP: f64 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Patch {
    /// Its part of the pairs' points.
    points: Range<usize>,
    pub normal: DVec3,
    /// N: the sum along the normal in the last pass, or a guess; and the least that matters.
    pressure: f64,
    weight: f64,
    /// The friction rows' impulses in the last pass.
    friction: [f64; 3],
    is_solved: bool,
    /// The other is loose and not in the solve, so it could not be given its part.
    pub is_one_sided: bool,
    /// Which of the first points bore no load in it.
    lifted: u64,
}

impl Pairs {
    pub(super) fn add_patches(&mut self, data: &mut SolverData, stances: &[Stance]) {
        if data.contacts.is_empty() {
            return;
        }
        for (index, body) in data.bodies.iter().enumerate() {
            let mut start = self.points.len();
            self.points.extend(
                body.contacts.clone().filter(|&point| counts(data, stances, index, &data.contacts[point])),
            );
            while let Some(&first) = self.points.get(start).map(|&point| &data.contacts[point]) {
                let mut end = start + 1;
                for candidate in start + 1..self.points.len() {
                    let contact = &data.contacts[self.points[candidate]];
                    if contact.other_id == first.other_id && contact.normal.dot(first.normal) > SAME_FACE {
                        self.points.swap(end, candidate);
                        end += 1;
                    }
                }
                let other = first.other.filter(|&other| data.bodies[other].kind == Kind::Dynamic);
                let weight = body.mass * body.gravity.length();
                let most = |body: usize| data.bodies[body].memory.pressure;
                let known = most(index).min(most(other.unwrap_or(index)));
                let pressure = if known > 0.0 { known } else { weight };
                let patch = Patch {
                    points: start..end,
                    normal: first.normal,
                    pressure,
                    weight,
                    friction: [0.0; 3],
                    is_solved: false,
                    is_one_sided: other.is_none() && first.other_inverse_mass > 0.0,
                    lifted: 0,
                };
                self.all.push(Pair { bodies: (index, other), link: Link::Patch(patch), rows: 0..0 });
                start = end;
            }
        }
        data.bodies.iter_mut().for_each(|body| body.memory.pressure = 0.0);
    }
}

fn counts(data: &SolverData, stances: &[Stance], index: usize, contact: &Contact) -> bool {
    let Some(number) = contact.other else { return true };
    let (body, other) = (&data.bodies[index], &data.bodies[number]);
    if let Some(character) = other.character {
        // A rider is moved out of the way.
        return stances[character].underfoot.is_none_or(|(ground, _)| ground != index);
    }
    // Both report it, and the first is believed.
    let is_known =
        number < index && data.contacts[other.contacts.clone()].iter().any(|own| own.other == Some(index));
    let jump = |body: &SolverBody| {
        body.memory.position.map(|last| body.position - last - body.velocity * body.memory.dt)
    };
    let has_parted = jump(body).zip(jump(other)).is_some_and(|(own, other)| own.distance(other) > TELEPORT);
    other.kind != Kind::Dynamic || !(is_known || has_parted)
}

impl Patch {
    pub fn pressure(&self) -> f64 {
        self.pressure
    }

    /// Returns whether the friction would be another for the new pressure and slip.
    pub fn read(&mut self, rows: &[Row], dt: f64) -> bool {
        let (points, friction) = rows.split_at(self.points.len());
        let pressure = points.iter().map(|row| row.impulse).sum::<f64>() / dt;
        let before = std::mem::replace(&mut self.pressure, pressure);
        self.lifted =
            points.iter().take(64).rev().fold(0, |lifted, row| lifted << 1 | u64::from(row.impulse == 0.0));
        self.friction.iter_mut().zip(friction).for_each(|(kept, row)| *kept = row.impulse);
        let sticks = |row: &Row| row.impulse.abs() * before < row.upper * pressure.min(before);
        let veers = !std::mem::replace(&mut self.is_solved, true)
            && friction[1].impulse.abs() > VEERING * friction[1].upper;
        (veers || (pressure - before).abs() > SETTLED_FORCE * self.weight.max(pressure))
            && !friction.iter().all(sticks)
    }
}

/// The share of the contacts on a body that is not left to the engine.
pub(super) fn applied_share(body: &SolverBody) -> f64 {
    (1.0 - ENGINE_PRESSURE * body.mass / body.memory.pressure).max(0.0)
}

impl Group<'_> {
    pub(super) fn push_patch(&mut self, (body, other): (usize, Option<usize>), patch: &Patch) {
        let contact = |group: &Self, point: usize| group.data.contacts[group.work.pairs.points[point]];
        let first = contact(self, patch.points.start);
        let all = patch.points.clone().map(|point| contact(self, point));
        let deepest = all.clone().map(|contact| contact.gap).fold(f64::INFINITY, f64::min);
        let touching = all.filter(|contact| contact.gap <= deepest.max(0.0) + TOUCHING_GAP);
        let count = touching.clone().count() as f64;
        let middle = |part: fn(Contact) -> DVec3| touching.clone().map(part).sum::<DVec3>() / count;
        let (centre, belt) = (middle(|contact| contact.lever), middle(|contact| contact.other_velocity));
        let radius = touching.clone().map(|contact| contact.lever.distance(centre)).sum::<f64>() / count;
        // How fast (rad/s) a fixed floor turns under it, by least squares.
        let turning = touching.map(|contact| {
            let arm = (contact.lever - centre).reject_from_normalized(patch.normal);
            DVec2::new(arm.cross(contact.other_velocity - belt).dot(patch.normal), arm.length_squared())
        });
        let turning = turning.sum::<DVec2>();
        let belt_spin = turning.x / turning.y.max(1e-12);
        // Each lever is from its body's centre before the last step, as the report is, so a ball rolls true.
        let before =
            |body: usize| self.data.bodies[body].position - self.data.bodies[body].velocity * self.dt;
        let apart = other.map_or(DVec3::ZERO, |other| before(body) - before(other));
        // A loose body outside the solve is one mass, which the patch's points share.
        let give = if other.is_none() { first.other_inverse_mass * patch.points.len() as f64 } else { 0.0 };
        let compliance = PAIR_COMPLIANCE / self.mass + give;
        let push = |group: &mut Self, [own, others]: [Twist; 2], fixed_speed: f64, row: Row| {
            let (terms, speed) =
                group.push_pair_terms([Some((body, own)), other.map(|other| (other, others))]);
            let excess = row.excess + speed + if other.is_none() { fixed_speed } else { 0.0 };
            group.work.system.rows.push(Row {
                terms,
                excess,
                compliance: compliance + row.compliance,
                ..row
            });
        };
        let at = |lever: DVec3, axis: DVec3| [Twist::at(lever, -axis), Twist::at(lever + apart, axis)];

        for (number, point) in patch.points.clone().enumerate() {
            let Contact { lever, normal, gap, other_velocity, .. } = contact(self, point);
            let free = number >= 64 || patch.lifted >> number & 1 == 0;
            let row = Row { excess: -gap.max(0.0) / self.dt, upper: f64::INFINITY, free, ..Row::default() };
            push(self, at(lever, normal), normal.dot(other_velocity), row);
        }
        let speed_at = |body: usize, lever: DVec3| {
            let motion = &self.work.motions[body];
            let velocity = if patch.is_solved { motion.next } else { motion.start };
            velocity.linear + velocity.angular.cross(lever)
        };
        let slip = speed_at(body, centre) - other.map_or(belt, |other| speed_at(other, centre + apart));
        let slip = slip.reject_from_normalized(patch.normal);
        let along =
            if slip.length() > LEAST_SLIP { slip.normalize() } else { patch.normal.any_orthonormal_vector() };
        let grip = first.friction * patch.pressure * self.dt;
        // Friction only opposes the slip, so the faster that is, the less it resists a turn: λ = grip · v/slip.
        let yielding = slip.length() / grip.max(1e-12);
        let held = |row: usize| Row {
            lower: -grip,
            upper: grip,
            impulse: patch.friction[row],
            compliance: if row == 0 { 0.0 } else { yielding },
            ..Row::default()
        };
        for (row, axis) in [along, patch.normal.cross(along)].into_iter().enumerate() {
            push(self, at(centre, axis), axis.dot(belt), held(row));
        }
        if radius > 0.0 {
            // Scaled by the radius, so that it is a friction like the other two.
            let about = |sign: f64| Twist::angular(patch.normal * sign * radius);
            push(self, [about(-1.0), about(1.0)], radius * belt_spin, held(2));
        }
    }
}
