//! Frames along a line that neither flip nor twist, from place to place or from one moment to the next.
//!
//! The frame at the middle is carried through time by the least rotation, and from there to both ends.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DMat3, DVec3};

use super::Line;
use super::line::upright;

/// A segment shorter than this, in m, has no direction of its own.
const SHORTEST_SEGMENT: f64 = 1e-6;
/// Below this squared length, the sum of two unit vectors is mostly rounding.
const REVERSAL: f64 = 1e-8;
/// "Up" starts to count at the first of these sines of the angle from the vertical, and counts in full
/// from the second: 30° and 60°.
const LEVEL: (f64, f64) = (0.5, 0.87);
/// Radians that a tilted frame is righted by for each radian that the rope turns.
const RIGHTING: f64 = 0.5;

/// The direction and the Y axis that a rope's middle last had.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bearing(Option<(DVec3, DVec3)>);

impl Bearing {
    /// Least rotations alone would leave the flags on a turning ship's line askew. So a rope that is
    /// near level keeps its tilt as it turns, and slowly loses it.
    fn turn_to(&mut self, forward: DVec3) -> DVec3 {
        let up = self.0.map_or(upright(forward).y_axis, |(before, up)| {
            let carried = carry(up, before, forward);
            let sine = forward.with_y(0.0).length().min(before.with_y(0.0).length());
            let levelness = ((sine - LEVEL.0) / (LEVEL.1 - LEVEL.0)).clamp(0.0, 1.0);
            let [then, now] = [(before, up), (forward, carried)]
                .map(|(axis, up)| angle_about(axis, upright(axis).y_axis, up));
            let drift = (now - then + PI).rem_euclid(TAU) - PI;
            let righting = (RIGHTING * before.distance(forward)).min(1.0) * then.sin();
            let up = rolled(carried, forward, -levelness * (drift + righting));
            up.reject_from_normalized(forward).normalize_or(upright(forward).y_axis)
        });
        self.0 = Some((forward, up));
        up
    }
}

#[derive(Clone, Copy, Debug)]
struct Segment {
    start: DVec3,
    heading: DVec3,
    up: DVec3,
    /// The line's length before it, and its own, in m.
    passed: f64,
    length: f64,
}

#[derive(Debug, Default)]
pub struct Frames(Vec<Segment>);

impl Frames {
    pub fn lay(&mut self, line: &Line, bearing: &mut Bearing) {
        self.0.clear();
        for pair in line.pieces().flat_map(|piece| piece.windows(2)) {
            let (heading, length) = (pair[1] - pair[0]).normalize_and_length();
            if length > SHORTEST_SEGMENT {
                let up = self
                    .0
                    .last()
                    .map_or(upright(heading).y_axis, |last| carry(last.up, last.heading, heading));
                self.0.push(Segment { start: pair[0], heading, up, passed: self.length(), length });
            }
        }
        let Some(middle) = self.at_ratio(0.5) else { return };
        let forward = -middle.z_axis;
        let (sin, cos) = angle_about(forward, middle.y_axis, bearing.turn_to(forward)).sin_cos();
        self.0.iter_mut().for_each(|Segment { heading, up, .. }| *up = *up * cos + heading.cross(*up) * sin);
    }

    /// In m.
    pub fn length(&self) -> f64 {
        self.0.last().map_or(0.0, |last| last.passed + last.length)
    }

    /// With -Z towards B. None for a line of no length.
    pub fn at_ratio(&self, ratio: f64) -> Option<DAffine3> {
        self.at(ratio.clamp(0.0, 1.0) * self.length(), f64::INFINITY)
    }

    /// At the two ends, each with -Z into the rope.
    pub fn ends(&self) -> Option<[DAffine3; 2]> {
        Some([self.at_ratio(0.0)?, self.at_ratio(1.0)? * DAffine3::from_rotation_y(PI)])
    }

    pub fn link_count(&self, spacing: f64) -> usize {
        (self.length() / spacing).round() as usize
    }

    /// The middles of links that follow one another from A, each `twist` radians on from the last.
    pub fn links(&self, spacing: f64, twist: f64) -> impl Iterator<Item = DAffine3> {
        let step = DMat3::from_rotation_z(twist);
        (0..self.link_count(spacing)).scan(DMat3::IDENTITY, move |roll, index| {
            let mut link = self.at((index as f64 + 0.5) * spacing, spacing / 2.0)?;
            link.matrix3 *= std::mem::replace(roll, *roll * step);
            Some(link)
        })
    }

    /// The frame starts to turn at most `rounding` metres before a corner.
    fn at(&self, distance: f64, rounding: f64) -> Option<DAffine3> {
        let index = self.0.partition_point(|segment| segment.passed <= distance).max(1) - 1;
        let own = self.0.get(index)?;
        let along = (distance - own.passed).clamp(0.0, own.length);
        let (other, from_corner) = if 2.0 * along < own.length {
            (index.saturating_sub(1), along)
        } else {
            (index + 1, own.length - along)
        };
        let other = self.0.get(other).unwrap_or(own);
        let nearness = (1.0 - from_corner / rounding.min(own.length / 2.0)).max(0.0);
        let forward = own.heading.lerp(other.heading, nearness / 2.0).normalize_or(own.heading);
        let up = carry(own.up, own.heading, forward);
        Some(DAffine3::from_cols(forward.cross(up), up, -forward, own.start + own.heading * along))
    }
}

/// The least rotation from one direction to another moves a vector across them by a reflection.
fn carry(across: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    let sum = from + to;
    let size = sum.length_squared();
    if size > REVERSAL { across - sum * (2.0 * across.dot(sum) / size) } else { across }
}

fn angle_about(axis: DVec3, from: DVec3, to: DVec3) -> f64 {
    axis.dot(from.cross(to)).atan2(from.dot(to))
}

fn rolled(across: DVec3, axis: DVec3, angle: f64) -> DVec3 {
    across * angle.cos() + axis.cross(across) * angle.sin()
}
