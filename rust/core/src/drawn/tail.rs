//! Lays a rope's free end: straight down while there is room, and then in a coil on what it meets.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};

use crate::solid::Obstacle;

/// The coil's turn from one link to the next, in radians, and how much each link eases that.
const COIL_TURN: f64 = 0.7;
const COIL_OPENING: f64 = 0.97;
/// The furthest from straight down that a link may point, in radians: up a slope of 45°.
const STEEPEST: f64 = 0.75 * PI;
/// These find a link's slope to a tenth of a degree.
const BISECTIONS: usize = 10;

pub(super) struct Tail<'a> {
    pub start: DVec3,
    /// A unit vector.
    pub down: DVec3,
    /// Both in m.
    pub length: f64,
    pub radius: f64,
    pub links: usize,
    pub ground: &'a [Obstacle],
}

impl Tail<'_> {
    /// Appends the far end of each link.
    pub fn lay(&self, points: &mut Vec<DVec3>) {
        let link = self.length / self.links as f64;
        let (mut point, mut heading, mut turn) = (self.start, self.down.any_orthonormal_vector(), COIL_TURN);
        let turned = |heading: DVec3, angle: f64| DQuat::from_axis_angle(self.down, angle) * heading;
        for _ in 0..self.links {
            let end =
                |heading: DVec3, slope: f64| point + (self.down * slope.cos() + heading * slope.sin()) * link;
            let mut headings = (0..4).map(|quarter| turned(heading, turn + FRAC_PI_2 * f64::from(quarter)));
            if self.is_clear(point, end(heading, 0.0)) {
                point = end(heading, 0.0);
            } else if let Some(open) = headings.find(|heading| self.is_clear(point, end(*heading, STEEPEST)))
            {
                let (mut blocked, mut clear) = (0.0, STEEPEST);
                for _ in 0..BISECTIONS {
                    let slope = f64::midpoint(blocked, clear);
                    *(if self.is_clear(point, end(open, slope)) { &mut clear } else { &mut blocked }) = slope;
                }
                (point, heading, turn) = (end(open, clear), open, turn * COIL_OPENING);
            }
            points.push(point);
        }
    }

    /// A rope that is tied inside something passes through that until it is out.
    fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.ground.iter().all(|obstacle| {
            let is_buried = || obstacle.proximity(from, self.radius).is_some_and(|near| near.distance < 0.0);
            obstacle.proximity(to, self.radius).is_none() && obstacle.cast(from, to).is_none() || is_buried()
        })
    }
}
