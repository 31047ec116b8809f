//! The obstacles near one rope, now and a tick ago.

use std::rc::Rc;

use glam::{DAffine3, DVec3};

use super::Course;
use super::vertex::Vertex;
use crate::polyline::closest_on_segment;
use crate::solid::{Bounds, Obstacle, ObstacleId, Surroundings};

/// Obstacles are watched from this far (m), which is also the farthest that one may come in a tick
/// and be sure to catch the rope.
const MARGIN: f64 = 0.5;

/// A rope with no edge near it looks farther and less often, down to once in this many ticks.
const LONGEST_PERIOD: u32 = 4;
/// Metres a tick that such a rope may move before it has to look early.
const DRIFT: f64 = 0.1;

/// A mesh is not seen from inside it.
#[derive(Clone, Copy)]
pub(super) enum Viewpoint {
    /// Makes for the smallest query.
    Middle,
    /// Also finds a mesh that has appeared across the rope.
    End,
}

/// What has become of an obstacle since last tick.
pub(super) enum ObstacleChange {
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
    /// Looks in a row that found no edge, and ticks since the last look.
    empty_looks: u32,
    age: u32,
}

impl Default for Neighbourhood {
    fn default() -> Self {
        Self {
            region: Bounds::EMPTY,
            now: Vec::new(),
            before: Vec::new(),
            second_look: Vec::new(),
            empty_looks: 0,
            age: 0,
        }
    }
}

impl Neighbourhood {
    pub fn forget(&mut self) {
        self.now.clear();
        self.before.clear();
        self.empty_looks = 0;
    }

    /// Spends a tick without looking, if no edge can have come near the fixed points yet.
    pub fn coast(&mut self, fixed: &[DVec3]) -> bool {
        self.age += 1;
        let reach = Bounds::of(fixed.iter().copied()).grown(MARGIN * f64::from(self.age + 1));
        self.empty_looks > 0 && self.age < LONGEST_PERIOD && self.region.contains(&reach)
    }

    pub fn refresh(
        &mut self,
        vertices: &[Vertex],
        course: &Course,
        viewpoint: Viewpoint,
        world: &mut dyn Surroundings,
    ) {
        std::mem::swap(&mut self.now, &mut self.before);
        let points = vertices.iter().map(|vertex| vertex.position).chain(course.fixed.iter().copied());
        let spare_ticks = f64::from(self.empty_looks.min(LONGEST_PERIOD - 1));
        self.region = Bounds::of(points).grown(MARGIN + spare_ticks * (MARGIN + DRIFT));
        let mut look_from = |centre: DVec3, found: &mut Vec<Obstacle>| {
            world.obstacles_in(&self.region.centred_on(centre), course.mask, course.excluded, found);
        };
        let ends = [course.fixed[0], course.fixed[course.fixed.len() - 1]];
        match viewpoint {
            Viewpoint::Middle => look_from(nearest_on_path(vertices, self.region.centre()), &mut self.now),
            Viewpoint::End => look_from(ends[1], &mut self.now),
        }

        // A moving mesh may have swallowed the point that it was looked for from.
        let lost = |old: &Obstacle| {
            !old.solid().is_convex()
                && old.bounds().overlaps(&self.region)
                && find(&self.now, old.id()).is_none()
        };
        if self.before.iter().any(lost) {
            for end in ends {
                look_from(end, &mut self.second_look);
                self.now.append(&mut self.second_look);
            }
            self.now.sort_unstable_by_key(Obstacle::id);
            self.now.dedup_by_key(|obstacle| obstacle.id());
        }
        let has_edge = |obstacle: &Obstacle| obstacle.has_edge_in(&self.region);
        let empty = vertices.len() == course.fixed.len() && !self.now.iter().any(has_edge);
        self.empty_looks = if empty { self.empty_looks.saturating_add(1) } else { 0 };
        self.age = 0;
    }

    pub fn change(&self, id: ObstacleId) -> ObstacleChange {
        match (find(&self.before, id), find(&self.now, id)) {
            (Some(old), Some(new)) if old.is_same_as(new) => ObstacleChange::None,
            (Some(old), Some(new)) if Rc::ptr_eq(old.solid(), new.solid()) => {
                ObstacleChange::Moved(*new.transform() * *old.inverse_transform())
            }
            _ => ObstacleChange::Replaced,
        }
    }

    /// The index and motion of each obstacle that has moved.
    pub fn moved(&self) -> impl Iterator<Item = (usize, DAffine3)> + '_ {
        self.now.iter().enumerate().filter_map(|(index, obstacle)| match self.change(obstacle.id()) {
            ObstacleChange::Moved(motion) => Some((index, motion)),
            _ => None,
        })
    }

    pub fn a_tick_ago(&self, id: ObstacleId, point: DVec3) -> DVec3 {
        match self.change(id) {
            ObstacleChange::Moved(motion) => motion.inverse().transform_point3(point),
            _ => point,
        }
    }
}

fn find(obstacles: &[Obstacle], id: ObstacleId) -> Option<&Obstacle> {
    obstacles.binary_search_by_key(&id, Obstacle::id).ok().map(|index| &obstacles[index])
}

/// The path is in the open, which the middle of its bounds need not be.
fn nearest_on_path(vertices: &[Vertex], point: DVec3) -> DVec3 {
    let on_span = |span: &[Vertex]| closest_on_segment(span[0].position, span[1].position, point);
    let nearer = |a: &DVec3, b: &DVec3| a.distance_squared(point).total_cmp(&b.distance_squared(point));
    vertices.windows(2).map(on_span).min_by(nearer).unwrap_or(point)
}
