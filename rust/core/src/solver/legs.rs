//! The direction along which a rope pushes between each corner and the next.
//!
//! That is the leg's direction as the tick starts, unless the leg is *short*: its ends move by much of its
//! length in one tick. A push along the old direction could then add energy, so it goes along the one
//! that they are heading for, and is taken as linear.

use std::ops::Range;

use glam::DVec3;

use super::Group;
use super::station::StationMotion;

/// A leg is short if its ends would move by more than this share of its length, relative to each other.
const SHORT_SHARE: f64 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leg {
    /// From this corner to the next, as the tick starts.
    pub vector: DVec3,
    pub along: DVec3,
    pub is_short: bool,
    /// It has [a slip](super::stops), with this term in the system, and a curvature (m) of its own.
    pub is_stopped: bool,
    pub slip_term: usize,
    pub curve: f64,
}

impl Leg {
    /// `ends` are where the two corners would be after the tick with no rope.
    #[inline(always)]
    pub fn between(from: &StationMotion, to: &StationMotion, ends: [DVec3; 2]) -> Self {
        let (vector, free) = (to.from - from.from, ends[1] - ends[0]);
        let is_short = vector.distance_squared(free) > SHORT_SHARE * SHORT_SHARE * vector.length_squared();
        Self {
            vector,
            along: if is_short { free } else { vector }.normalize_or_zero(),
            is_short,
            ..Self::default()
        }
    }
}

impl Group<'_> {
    /// Each is the index of the leg's first station too.
    pub(super) fn leg_indices(&self, rope: usize) -> Range<usize> {
        let stations = &self.data.ropes[rope].stations;
        stations.start..stations.end - 1
    }

    pub(super) fn legs(&self, rope: usize) -> &[Leg] {
        &self.work.legs[self.leg_indices(rope)]
    }

    /// Call while the bodies are at their free velocities.
    pub(super) fn aim_legs(&mut self, rope: usize) {
        for index in self.leg_indices(rope) {
            let [from, to] = [index, index + 1].map(|index| &self.work.stations[index]);
            let ends = [from, to].map(|station| station.end(&self.work.motions, self.dt));
            self.work.legs[index] = Leg::between(from, to, ends);
        }
        self.find_stops(rope);
    }

    /// The direction in which a move of the corner lengthens the legs that `count`.
    pub(super) fn outward(&self, rope: usize, corner: usize, count: fn(&&Leg) -> bool) -> DVec3 {
        let along = |leg: Option<usize>| {
            leg.and_then(|leg| self.legs(rope).get(leg)).filter(count).map_or(DVec3::ZERO, |leg| leg.along)
        };
        along(corner.checked_sub(1)) - along(Some(corner))
    }

    /// The rope (m) that the path needs after the tick, to first order, with the bodies at their free
    /// velocities and no slip.
    pub(super) fn free_length(&self, rope: usize) -> f64 {
        let lengths = self.leg_indices(rope).map(|index| match self.work.legs[index] {
            Leg { is_stopped: true, vector, .. } => vector.length().max(self.work.stations[index].least_leg),
            _ => self.linear_leg(index, true),
        });
        lengths.sum::<f64>() + self.slipped(rope, |motion| motion.free)
    }

    /// A leg's length (m) after the tick, to first order, at the free or the next velocities.
    pub(super) fn linear_leg(&self, index: usize, free: bool) -> f64 {
        self.work.legs[index].along.dot(self.linear_gap(index, free))
    }

    /// Likewise the vector from its first corner to its second.
    pub(super) fn linear_gap(&self, index: usize, free: bool) -> DVec3 {
        let [from, to] = [index, index + 1].map(|index| &self.work.stations[index]);
        self.work.legs[index].vector + self.linear_move(to, free) - self.linear_move(from, free)
    }

    /// What its true length (m) adds to that at the next velocities, unless it is short.
    pub(super) fn leg_curve(&self, index: usize) -> f64 {
        let [from, to] =
            [index, index + 1].map(|index| self.work.stations[index].end(&self.work.motions, self.dt));
        let leg = &self.work.legs[index];
        (if leg.is_short { leg.along.dot(to - from) } else { from.distance(to) })
            - self.linear_leg(index, false)
    }

    fn linear_move(&self, station: &StationMotion, free: bool) -> DVec3 {
        station.driven().map_or(station.travel, |body| {
            let motion = &self.work.motions[body];
            let velocity = if free { motion.free } else { motion.next };
            (velocity.linear + velocity.angular.cross(station.lever)) * self.dt
        })
    }
}
