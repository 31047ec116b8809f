//! The direction along which a rope pushes between each corner and the next.
//!
//! That is the leg's direction as the tick starts, unless the leg is *short*: its ends move by much of its
//! length in one tick. A push along the old direction could then add energy, so it goes along the one
//! that they are heading for, and is taken as linear.

use glam::DVec3;

use super::Group;
use super::plan::StationMotion;

/// A leg is short if its ends would move by more than this share of its length, relative to each other.
const SHORT_SHARE: f64 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leg {
    /// From this corner to the next, as the tick starts.
    pub vector: DVec3,
    pub along: DVec3,
    pub is_short: bool,
}

impl Leg {
    /// `ends` are where the two corners would be after the tick with no rope.
    pub fn between(from: &StationMotion, to: &StationMotion, ends: [DVec3; 2]) -> Self {
        let (vector, free) = (to.from - from.from, ends[1] - ends[0]);
        let is_short = vector.distance_squared(free) > SHORT_SHARE * SHORT_SHARE * vector.length_squared();
        Self { vector, along: if is_short { free } else { vector }.normalize_or_zero(), is_short }
    }
}

impl Group<'_> {
    pub(super) fn legs(&self, rope: usize) -> &[Leg] {
        let stations = &self.data.ropes[rope].stations;
        &self.work.legs[stations.start..stations.end - 1]
    }

    /// Call while the bodies are at their free velocities.
    pub(super) fn aim_legs(&mut self, rope: usize) {
        let stations = self.data.ropes[rope].stations.clone();
        for index in stations.start..stations.end - 1 {
            let [from, to] = [index, index + 1].map(|index| &self.work.stations[index]);
            let ends = [from, to].map(|station| station.end(&self.work.motions, self.dt));
            self.work.legs[index] = Leg::between(from, to, ends);
        }
    }

    /// The direction in which a move of the corner lengthens the path: its part of the rope's `J`.
    pub(super) fn outward(&self, rope: usize, corner: usize) -> DVec3 {
        let along = |leg: Option<usize>| {
            leg.and_then(|leg| self.legs(rope).get(leg)).map_or(DVec3::ZERO, |leg| leg.along)
        };
        along(corner.checked_sub(1)) - along(Some(corner))
    }

    /// The path's length (m) after the tick, to first order, with the bodies at their free or next velocities.
    pub(super) fn linear_length(&self, rope: usize, free: bool) -> f64 {
        let legs = self.stations(rope).windows(2).zip(self.legs(rope));
        legs.map(|(pair, leg)| {
            leg.along.dot(leg.vector + self.linear_move(&pair[1], free) - self.linear_move(&pair[0], free))
        })
        .sum()
    }

    /// What the true length (m) after the tick adds to that, but for short legs.
    pub(super) fn curve(&self, rope: usize) -> f64 {
        let end = |station: &StationMotion| station.end(&self.work.motions, self.dt);
        let legs = self.stations(rope).windows(2).zip(self.legs(rope));
        let curves = legs.map(|(pair, leg)| {
            let after = end(&pair[1]) - end(&pair[0]);
            let linear = leg.vector + self.linear_move(&pair[1], false) - self.linear_move(&pair[0], false);
            (if leg.is_short { leg.along.dot(after) } else { after.length() }) - leg.along.dot(linear)
        });
        curves.sum()
    }

    fn linear_move(&self, station: &StationMotion, free: bool) -> DVec3 {
        station.driven().map_or(station.travel, |body| {
            let motion = &self.work.motions[body];
            let velocity = if free { motion.free } else { motion.next };
            (velocity.linear + velocity.angular.cross(station.lever)) * self.dt
        })
    }
}
