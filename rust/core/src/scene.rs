//! One physics world's ropes and bodies for one tick, as flat lists that are reused.

use std::ops::Range;

use glam::DVec3;

use crate::body::{Body, Contact, Response};
use crate::rope::Rope;

#[derive(Debug, Default)]
pub struct Scene {
    pub bodies: Vec<Body>,
    pub contacts: Vec<Contact>,
    pub points: Vec<Point>,
    pub links: Vec<Link>,
}

/// A corner of a rope's path: an end, a guide or a bend. The rope runs through it without friction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    /// Index into [`Scene::bodies`]; none for an anchor.
    pub body: Option<usize>,
    pub position: DVec3,
    /// How far the game moved it since last tick. Dynamic bodies and characters do not need it.
    pub travel: DVec3,
    pub response: Response,
    /// The body takes the pull at its centre of mass, so that it is never turned.
    pub pulls_at_centre: bool,
}

/// A rope and its path.
#[derive(Clone, Debug)]
pub struct Link {
    pub rope: Rope,
    /// Two or more of [`Scene::points`], from end A to end B.
    pub points: Range<usize>,
    pub events: Events,
}

/// What happened to a rope in a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Events {
    /// The tension (N) that snapped it.
    pub broke: Option<f64>,
    pub tightened: bool,
    pub slackened: bool,
    pub reel_finished: bool,
    /// Its whole group is at rest and may sleep. Ropes of one group have the same number.
    pub rested: Option<usize>,
}

impl Scene {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.contacts.clear();
        self.points.clear();
        self.links.clear();
    }

    /// Adds a rope along the points from `first_point` to the last one pushed.
    pub fn add_link(&mut self, rope: Rope, first_point: usize) {
        let points = first_point..self.points.len();
        self.links.push(Link { rope, points, events: Events::default() });
    }
}

/// Where a swept body stopped.
#[derive(Clone, Copy, Debug)]
pub struct Blocked {
    pub travel: DVec3,
    pub normal: DVec3,
}

/// Answers whether a kinematic body or a character can move.
pub trait Sweeper {
    /// Sweeps the body by `motion`, starting `offset` from where it is. Nothing is moved.
    fn sweep(&mut self, body: usize, offset: DVec3, motion: DVec3) -> Option<Blocked>;

    /// Whether `other` is the first thing that the body would meet if it were swept by `motion`.
    fn meets(&mut self, body: usize, motion: DVec3, other: usize) -> bool;
}

/// Length of the line through the points.
pub fn path_length(points: impl IntoIterator<Item = DVec3>) -> f64 {
    let mut points = points.into_iter();
    let Some(mut previous) = points.next() else { return 0.0 };
    points.map(|point| std::mem::replace(&mut previous, point).distance(point)).sum()
}

/// The point at `ratio` of the way along a path; the origin for an empty one.
pub fn point_along(path: &[DVec3], ratio: f64) -> DVec3 {
    let mut left = ratio * path_length(path.iter().copied());
    for pair in path.windows(2) {
        let length = pair[0].distance(pair[1]);
        if left < length {
            return pair[0].lerp(pair[1], left / length);
        }
        left -= length;
    }
    path.last().copied().unwrap_or_default()
}

/// The force of one newton of tension on corner `index` of a path.
pub fn unit_pull(path: &[DVec3], index: usize) -> DVec3 {
    let towards =
        |other: Option<&DVec3>| other.map_or(DVec3::ZERO, |other| (*other - path[index]).normalize_or_zero());
    towards(path[..index].last()) + towards(path.get(index + 1))
}
