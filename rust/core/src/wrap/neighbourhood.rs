//! The obstacles near one rope, now and a tick ago.

use std::rc::Rc;

use glam::{DAffine3, DVec3};

use super::Course;
use super::knot::Knot;
use crate::solid::{Bounds, Obstacle, ObstacleId, Surroundings};

/// Obstacles are watched from this far (m), which is also the farthest that one may come in a tick
/// and be sure to catch the rope.
const MARGIN: f64 = 0.5;

/// What has become of an obstacle since last tick.
pub(super) enum Change {
    None,
    Moved(DAffine3),
    /// It is new, gone, or of another shape.
    Replaced,
}

#[derive(Debug)]
pub(super) struct Neighbourhood {
    /// Every obstacle in here is known.
    pub region: Bounds,
    /// Sorted by id.
    pub now: Vec<Obstacle>,
    before: Vec<Obstacle>,
    second_look: Vec<Obstacle>,
}

impl Default for Neighbourhood {
    fn default() -> Self {
        Self {
            region: Bounds::EMPTY,
            now: Vec::new(),
            before: Vec::new(),
            second_look: Vec::new(),
        }
    }
}

impl Neighbourhood {
    pub fn forget(&mut self) {
        self.now.clear();
        self.before.clear();
    }

    pub fn refresh(&mut self, knots: &[Knot], course: &Course, world: &mut dyn Surroundings) {
        std::mem::swap(&mut self.now, &mut self.before);
        let points = knots
            .iter()
            .map(|knot| knot.position)
            .chain(course.fixed.iter().copied());
        self.region = Bounds::of(points).grown(MARGIN);
        let mut look_from = |centre: DVec3, found: &mut Vec<Obstacle>| {
            world.obstacles_in(
                &self.region.centred_on(centre),
                course.mask,
                course.excluded,
                found,
            );
        };
        look_from(nearest_on_path(knots, self.region.centre()), &mut self.now);

        // A moving mesh may have swallowed the point that it was looked for from.
        let lost = |old: &Obstacle| {
            !old.solid().is_convex()
                && old.bounds().overlaps(&self.region)
                && find(&self.now, old.id()).is_none()
        };
        if self.before.iter().any(lost) {
            for end in [course.fixed[0], course.fixed[course.fixed.len() - 1]] {
                look_from(end, &mut self.second_look);
                self.now.append(&mut self.second_look);
            }
            self.now.sort_unstable_by_key(Obstacle::id);
            self.now.dedup_by_key(|obstacle| obstacle.id());
        }
    }

    pub fn change(&self, id: ObstacleId) -> Change {
        match (find(&self.before, id), find(&self.now, id)) {
            (Some(old), Some(new)) if old.is_same_as(new) => Change::None,
            (Some(old), Some(new)) if Rc::ptr_eq(old.solid(), new.solid()) => {
                Change::Moved(*new.transform() * *old.inverse_transform())
            }
            _ => Change::Replaced,
        }
    }

    /// The index and motion of each obstacle that has moved.
    pub fn moved(&self) -> impl Iterator<Item = (usize, DAffine3)> + '_ {
        self.now.iter().enumerate().filter_map(|(index, obstacle)| {
            match self.change(obstacle.id()) {
                Change::Moved(motion) => Some((index, motion)),
                _ => None,
            }
        })
    }

    pub fn a_tick_ago(&self, id: ObstacleId, point: DVec3) -> DVec3 {
        match self.change(id) {
            Change::Moved(motion) => motion.inverse().transform_point3(point),
            _ => point,
        }
    }
}

fn find(obstacles: &[Obstacle], id: ObstacleId) -> Option<&Obstacle> {
    obstacles
        .binary_search_by_key(&id, Obstacle::id)
        .ok()
        .map(|index| &obstacles[index])
}

/// The path is in the open, which the middle of its bounds need not be.
fn nearest_on_path(knots: &[Knot], point: DVec3) -> DVec3 {
    let on_span = |span: &[Knot]| {
        let (direction, length) = (span[1].position - span[0].position).normalize_and_length();
        span[0].position + direction * direction.dot(point - span[0].position).clamp(0.0, length)
    };
    let nearer = |a: &DVec3, b: &DVec3| {
        a.distance_squared(point)
            .total_cmp(&b.distance_squared(point))
    };
    knots
        .windows(2)
        .map(on_span)
        .min_by(nearer)
        .unwrap_or(point)
}
