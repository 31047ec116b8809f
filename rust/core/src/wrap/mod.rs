//! Keeps a rope's path bent round obstacles.
//!
//! The path runs through fixed points (ends and guides) and bends. A bend sits just outside a
//! convex edge. Every change of the path is swept, so nothing tunnels, whatever the speed:
//!
//! 1. `motion` moves the fixed points and the obstacles to where they are now.
//! 2. `thread` lets go of bends that hold nothing, and slides the rest to the shortest path, which
//!    `slide` finds.
//!
//! Both rest on `hull`, which pulls a corner of the path tight over whatever is in its way.

mod contacts;
mod hull;
mod lift;
mod motion;
mod neighbourhood;
mod slide;
mod thread;
mod vertex;

use glam::DVec3;

pub use contacts::WrapEvent;
use contacts::WrappedColliders;
use motion::MotionSweep;
use neighbourhood::{Neighbourhood, Viewpoint};
use thread::Thread;
use vertex::{Vertex, VertexKind};

use crate::polyline::closest_on_segment;
use crate::solid::{Bounds, Obstacle, Surroundings};

/// The most bends on one rope. With no bend to spare, it passes through what it meets next.
pub const MAX_BENDS: usize = 256;

/// How far (m) a bend stands off its edge: well above f32's rounding a kilometre from the origin.
pub const CLEARANCE: f64 = 0.002;

/// A shape this near (m) to a tie point is what the rope is tied to.
const TIE_REACH: f64 = 0.05;

crate::numbered! {
    /// What a rope does about things that come between its ends.
    Obstruction {
        Ignore = "OBSTRUCTION_IGNORE",
        Wrap = "OBSTRUCTION_WRAP",
        Break = "OBSTRUCTION_BREAK",
    }
}

/// What a rope runs between in this tick, and what may get in its way.
#[derive(Clone, Copy, Debug)]
pub struct Course<'a> {
    /// End A, the guides, then end B.
    pub fixed: &'a [DVec3],
    pub mask: u32,
    /// Colliders that never count.
    pub excluded: &'a [u64],
}

/// A place where the rope turns round an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bend {
    /// The bend lies between this fixed point and the next.
    pub leg: usize,
    pub collider: u64,
    pub position: DVec3,
    /// Where this point of the obstacle was a tick ago. Sliding is not motion of the obstacle.
    pub previous: DVec3,
    /// Times a drawn rope's radius, how far to lift it off the obstacle. Zero until a restored bend
    /// has found its edge.
    pub outward: DVec3,
    /// The ways to the two ends of its edge. Zero likewise.
    pub edge: [DVec3; 2],
}

impl Bend {
    /// A bend that is known only by its place.
    pub fn at(leg: usize, collider: u64, position: DVec3) -> Self {
        Self { leg, collider, position, previous: position, outward: DVec3::ZERO, edge: [DVec3::ZERO; 2] }
    }
}

/// One rope's bends, kept from tick to tick.
#[derive(Debug, Default)]
pub struct Wrap {
    path: Thread,
    near: Neighbourhood,
    motion: MotionSweep,
    contacts: WrappedColliders,
    /// The fixed points, lifted clear of any surface they lie on. Empty while the path's are not.
    lifted: Vec<DVec3>,
    slid: f64,
}

impl Wrap {
    /// Brings the bends up to date. Call it once a tick, before the solve.
    pub fn update(&mut self, course: &Course, world: &mut dyn Surroundings) {
        self.slid = 0.0;
        if self.look_around(course, Viewpoint::Middle, world) {
            self.follow(course);
        }
    }

    /// For a rope that may not bend: follows it as [`Self::update`] does, and tells whether
    /// anything has come in its way. `is_own` tells the colliders that it is tied to.
    pub fn is_obstructed(
        &mut self,
        course: &Course,
        is_own: impl Fn(u64) -> bool,
        world: &mut dyn Surroundings,
    ) -> bool {
        if !self.look_around(course, Viewpoint::End, world) {
            return false;
        }
        let is_own = |obstacle: &Obstacle| is_own(obstacle.id().collider);
        self.near.now.retain(|obstacle| {
            let holds_tie = |point: &DVec3| {
                let near = obstacle.proximity(*point, TIE_REACH);
                near.is_some_and(|near| near.distance < -lift::deepest(obstacle) || is_own(obstacle))
            };
            !(obstacle.solid().is_convex() && course.fixed.iter().any(holds_tie))
        });
        self.follow(course);
        // A mesh has no inside to tell by, and a rope tied inside its own has to cross it.
        let pierced = |obstacle: &Obstacle| {
            self.lifted.windows(2).any(|span| obstacle.cast(span[0], span[1]).is_some())
                && (obstacle.solid().is_convex() || !is_own(obstacle))
        };
        self.bends().next().is_some() || self.near.now.iter().any(pierced)
    }

    /// From end A to end B.
    pub fn bends(&self) -> impl Iterator<Item = Bend> + '_ {
        let mut leg = 0;
        self.path.vertices.iter().skip(1).filter_map(move |vertex| {
            let position = vertex.position;
            match &vertex.kind {
                VertexKind::Fixed => {
                    leg += 1;
                    None
                }
                VertexKind::Loose { collider } => Some(Bend::at(leg, *collider, position)),
                VertexKind::OnEdge(contact) => Some(Bend {
                    previous: self.near.a_tick_ago(contact.obstacle, position),
                    outward: contact.edge.mitre(),
                    edge: [contact.edge.start - position, contact.edge.end - position],
                    ..Bend::at(leg, contact.obstacle.collider, position)
                }),
            }
        })
    }

    /// The whole path as the next update would make it, for fixed points that have moved since the
    /// last. `None` when there is nothing to tell, or when the last look round does not suffice.
    pub fn preview(&self, fixed: &[DVec3]) -> Option<Vec<DVec3>> {
        let Neighbourhood { now: obstacles, region, .. } = &self.near;
        let known = fixed.len() == self.lifted.len()
            && fixed.iter().all(|point| region.contains(&Bounds::at(*point)))
            && self.near.moved().next().is_none();
        if !known || fixed == self.lifted {
            return None;
        }
        let lifted: Vec<_> = fixed.iter().map(|&point| lift::clear_of(obstacles, point)).collect();
        let mut path = self.path.copy();
        MotionSweep::default().advance(&mut path, &self.near, &lifted);
        path.settle(obstacles, region);
        path.fixed_mut().zip(fixed).for_each(|(vertex, &point)| vertex.position = point);
        Some(path.vertices.iter().map(|vertex| vertex.position).collect())
    }

    /// How much shorter (m) the last update made the path by moving its bends.
    pub fn slid(&self) -> f64 {
        self.slid
    }

    /// Reports the colliders that the rope has met or left since the last call.
    pub fn report_contacts(&mut self, report: impl FnMut(WrapEvent)) {
        self.contacts.compare(&self.path.vertices, report);
    }

    /// Forgets the bends, and where everything was.
    pub fn reset(&mut self) {
        self.path.vertices.clear();
        self.near.forget();
    }

    /// For a rope whose ends have swapped.
    pub fn reverse(&mut self) {
        self.path.vertices.reverse();
    }

    /// Lays the rope through saved bends. The next update finds their edges again, and drops those
    /// that have none.
    pub fn restore(&mut self, fixed: &[DVec3], bends: &[Bend]) {
        self.reset();
        let usable = |bend: &&Bend| bend.leg < fixed.len().saturating_sub(1) && bend.position.is_finite();
        for (leg, &point) in fixed.iter().enumerate() {
            self.path.vertices.push(Vertex::new(point, VertexKind::Fixed));
            for bend in bends.iter().filter(usable).take(MAX_BENDS).filter(|bend| bend.leg == leg) {
                self.path
                    .vertices
                    .push(Vertex::new(bend.position, VertexKind::Loose { collider: bend.collider }));
            }
        }
        self.lifted.clear();
    }

    /// Changes the fixed points, and keeps the bends. Each of `fixed` is the index of a point that stays,
    /// in rising order, or the place of a new one. The next update draws the rope out to the new ones,
    /// and pulls it tight from those that have gone.
    pub fn change_fixed(&mut self, fixed: &[Result<usize, DVec3>]) {
        if self.path.vertices.is_empty() {
            return;
        }
        let mut numbers = 0..;
        let vertices = self.path.vertices.iter();
        let mut line: Vec<_> = vertices
            .map(|vertex| match &vertex.kind {
                VertexKind::Fixed => {
                    let number = numbers.next();
                    (vertex.position, fixed.iter().position(|point| point.ok() == number).ok_or(0))
                }
                VertexKind::Loose { collider } => (vertex.position, Err(*collider)),
                VertexKind::OnEdge(contact) => (vertex.position, Err(contact.obstacle.collider)),
            })
            .collect();
        for (index, place) in
            fixed.iter().enumerate().filter_map(|(index, point)| Some((index, point.err()?)))
        {
            let first = line.iter().rposition(|(_, point)| point.is_ok_and(|point| point < index));
            let last = line.iter().position(|(_, point)| point.is_ok_and(|point| point > index));
            let Some((first, last)) = first.zip(last) else {
                // It is on a tail, which wraps nothing.
                line.insert(first.map_or(last.unwrap_or(0), |first| first + 1), (place, Ok(index)));
                continue;
            };
            let nearest = (first..last).map(|at| (at, closest_on_segment(line[at].0, line[at + 1].0, place)));
            let nearest = nearest.min_by(|a, b| a.1.distance(place).total_cmp(&b.1.distance(place)));
            nearest.into_iter().for_each(|(at, point)| line.insert(at + 1, (point, Ok(index))));
        }
        let (mut points, mut bends) = (Vec::new(), Vec::new());
        for (position, point) in line {
            match point {
                Ok(_) => points.push(position),
                Err(collider) => {
                    bends.extend(points.len().checked_sub(1).map(|leg| Bend::at(leg, collider, position)))
                }
            }
        }
        self.restore(&points, &bends);
    }

    /// False when there is nothing more to do in this tick.
    fn look_around(&mut self, course: &Course, viewpoint: Viewpoint, world: &mut dyn Surroundings) -> bool {
        if course.fixed.len() < 2 || !course.fixed.iter().all(|point| point.is_finite()) {
            self.reset();
            return false;
        }
        if self.path.fixed_mut().count() != course.fixed.len() {
            self.restore(course.fixed, &[]);
        }
        if self.near.coast(course.fixed) {
            self.path.fixed_mut().zip(course.fixed).for_each(|(vertex, &point)| vertex.position = point);
            self.lifted.clear();
            return false;
        }
        self.near.refresh(&self.path.vertices, course, viewpoint, world);
        true
    }

    fn follow(&mut self, course: &Course) {
        let obstacles = &self.near.now;
        if self.lifted.is_empty() {
            for vertex in self.path.fixed_mut() {
                vertex.position = lift::clear_of(obstacles, vertex.position);
            }
        }
        self.lifted.clear();
        self.lifted.extend(course.fixed.iter().map(|&point| lift::clear_of(obstacles, point)));
        self.path.capacity = course.fixed.len() + MAX_BENDS;
        self.motion.advance(&mut self.path, &self.near, &self.lifted);
        if self.path.vertices.len() > course.fixed.len() {
            let before = self.path.length();
            self.path.settle(obstacles, &self.near.region);
            self.slid = (before - self.path.length()).max(0.0);
        }
    }
}
