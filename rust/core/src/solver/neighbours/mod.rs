//! Bodies that act on each other without a rope: through joints, and where they touch.
//!
//! The engine's own solver cannot pass a rope's pull through a light body to a heavy one. So most of these
//! rows are applied as forces too, which leaves the engine little to do.

mod contacts;
mod joints;

use std::ops::Range;

use super::Group;
use super::characters::Stance;
use super::data::SolverData;
use super::system::Twist;
use contacts::Patch;
use joints::JointRows;

/// The share of a body's unseen forces that each of its pairs leaves it in a tick.
const UNSEEN_KEPT: f64 = 0.998;

/// Two bodies of the solve, or one and something that forces do not move.
#[derive(Clone, Debug)]
pub(super) struct Pair {
    bodies: (usize, Option<usize>),
    link: Link,
    rows: Range<usize>,
}

impl Pair {
    fn each_body(&self) -> impl Iterator<Item = usize> + use<> {
        [self.bodies.0].into_iter().chain(self.bodies.1)
    }
}

#[derive(Clone, Debug)]
enum Link {
    Joint(JointRows),
    Patch(Patch),
}

#[derive(Debug, Default)]
pub(super) struct Pairs {
    /// In the order of their first bodies.
    all: Vec<Pair>,
    /// One group's, each with the last slot that it has a term in, and in that order.
    present: Vec<(usize, usize)>,
    /// Indices into the data's contacts, patch after patch.
    points: Vec<usize>,
}

impl Pairs {
    /// Finds the tick's pairs, and couples their bodies.
    pub fn find(&mut self, data: &mut SolverData, stances: &[Stance]) {
        self.all.clear();
        self.points.clear();
        self.add_patches(data, stances);
        self.add_joints(data);
        self.all.sort_unstable_by_key(|pair| pair.bodies);
        data.couplings.extend(self.all.iter().filter_map(|pair| Some([pair.bodies.0, pair.bodies.1?])));
    }

    fn of(&self, body: usize) -> Range<usize> {
        let before = |body: usize| self.all.partition_point(|pair| pair.bodies.0 < body);
        before(body)..before(body + 1)
    }

    pub fn is_empty(&self) -> bool {
        self.present.is_empty()
    }
}

impl Group<'_> {
    /// Picks out the group's pairs. Call once its bodies have their slots.
    pub(super) fn gather_pairs(&mut self) {
        let (pairs, motions) = (&mut self.work.pairs, &self.work.motions);
        pairs.present.clear();
        for &body in if pairs.all.is_empty() { &[] } else { self.bodies } {
            for index in pairs.of(body) {
                let other = pairs.all[index].bodies.1;
                pairs.present.push((motions[body].slot.max(motions[other.unwrap_or(body)].slot), index));
                for body in other.into_iter().flat_map(|other| [body, other]) {
                    self.data.bodies[body].outcome.is_coupled = true;
                }
            }
        }
        pairs.present.sort_unstable();
    }

    /// Adds the pairs from `first` on, as far as the body in `last_slot`. Returns the next.
    pub(super) fn push_pairs(&mut self, first: usize, last_slot: usize, calm: bool) -> usize {
        let mut next = first;
        while let Some(&(_, index)) = self.work.pairs.present.get(next).filter(|(slot, _)| *slot <= last_slot)
        {
            let (start, Pair { bodies, link, .. }) =
                (self.work.system.rows.len(), self.work.pairs.all[index].clone());
            match link {
                Link::Joint(joint) => self.push_joint(&joint, calm),
                Link::Patch(patch) => self.push_patch(bodies, &patch),
            }
            self.work.pairs.all[index].rows = start..self.work.system.rows.len();
            next += 1;
        }
        next
    }

    /// Keeps what the next pass needs. Returns whether any of that has changed.
    pub(super) fn read_pairs(&mut self) -> bool {
        let (pairs, mut changed) = (&mut self.work.pairs, false);
        for &(_, index) in &pairs.present {
            let Pair { link, rows, .. } = &mut pairs.all[index];
            let rows = &self.work.system.rows[rows.clone()];
            changed |= match link {
                Link::Joint(joint) => joint.read(&self.data.joints, rows, self.dt),
                Link::Patch(patch) => patch.read(rows, self.dt),
            };
        }
        changed
    }

    /// Leaves in the pairs' rows what is to be applied: nothing, while no rope pulls.
    pub(super) fn leave_share_to_engine(&mut self) {
        let is_pulled = self.is_pulled();
        let pairs = || self.work.pairs.present.iter().map(|&(_, index)| &self.work.pairs.all[index]);
        pairs().flat_map(Pair::each_body).for_each(|body| self.data.bodies[body].memory.pressure = 0.0);
        for pair in pairs() {
            if let Link::Patch(patch) = &pair.link {
                pair.each_body().for_each(|body| self.data.bodies[body].memory.pressure += patch.pressure());
            }
        }
        for pair in pairs() {
            let rows = &mut self.work.system.rows[pair.rows.clone()];
            let share = match &pair.link {
                Link::Joint(joint) => joint.drop_drives(&self.data.joints, rows),
                Link::Patch(Patch { is_one_sided: true, .. }) => 0.0,
                Link::Patch(_) => pair
                    .each_body()
                    .map(|body| contacts::applied_share(&self.data.bodies[body]))
                    .fold(0.0, f64::max),
            };
            rows.iter_mut().for_each(|row| row.impulse *= if is_pulled { share } else { 0.0 });
        }
    }

    /// The terms of a row on a pair, and how fast (m/s or rad/s) the free velocities go along it.
    fn push_pair_terms(&mut self, parts: [Option<(usize, Twist)>; 2]) -> (Range<usize>, f64) {
        let parts = parts.into_iter().flatten();
        let speed = parts.clone().map(|(body, direction)| direction.dot(self.work.motions[body].free)).sum();
        (self.push_terms(parts), speed)
    }

    /// What a joint or a contact holds cannot be told from its own force, and would wind up.
    pub(super) fn curb_unseen_forces(&mut self) {
        for &(_, index) in &self.work.pairs.present {
            let pair = &self.work.pairs.all[index];
            for body in pair.each_body() {
                let body = &mut self.data.bodies[body];
                let [linear, angular] = &mut body.memory.unseen;
                linear.iter_mut().chain(angular.iter_mut()).for_each(|estimate| *estimate *= UNSEEN_KEPT);
                if let (true, Link::Patch(patch)) = (body.is_cargo, &pair.link) {
                    *linear = linear.map(|estimate| estimate.reject_from_normalized(patch.normal));
                    *angular = Default::default();
                }
            }
        }
    }
}
