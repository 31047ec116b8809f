//! What lies under a rope that is drawn as a curve, and when to ask the world about it again.

use glam::{DAffine3, DVec3};

use super::Scenery;
use super::route::length_of;
use crate::solid::{Bounds, Obstacle};

/// A rope looks round at least this often, in s, and after it has moved this far, in m.
const LONGEST_WAIT: f64 = 0.25;
const MARGIN: f64 = 0.5;
/// A new rope waits this long, in s, and doubles that each time: CSG and GridMap make their shapes
/// a frame after they enter the tree.
const FIRST_WAIT: f64 = 0.004;
/// A long rope looks in pieces of about this length, in m, since one box round it may hold a town.
const PIECE: f64 = 12.0;
const MOST_PIECES: f64 = 16.0;

/// The room that a slack rope may take.
#[derive(Clone, Copy, Debug)]
pub struct Reach<'a> {
    pub path: &'a [DVec3],
    /// From the path to the lowest that the rope can hang.
    pub droop: DVec3,
    /// How far it may stray from the sheet between those, in m.
    pub girth: f64,
}

impl Reach<'_> {
    pub fn bounds(&self) -> Bounds {
        self.under(Bounds::of(self.path.iter().copied()))
    }

    /// Half way along the path, and half way down.
    pub fn middle(&self) -> DVec3 {
        self.path[0].midpoint(self.path[self.path.len() - 1]) + self.droop / 2.0
    }

    fn under(&self, path: Bounds) -> Bounds {
        path.including(path.min + self.droop).including(path.max + self.droop).grown(self.girth)
    }

    fn landmarks(&self) -> [DVec3; 4] {
        let [first, middle, last] =
            [0, self.path.len() / 2, self.path.len() - 1].map(|index| self.path[index]);
        [first, middle, last, first + self.droop]
    }

    fn pieces(&self) -> f64 {
        (length_of(self.path) / PIECE).ceil().clamp(1.0, MOST_PIECES)
    }

    /// Boxes that together hold the rope until it has moved by [`MARGIN`].
    fn regions(&self) -> Vec<Bounds> {
        let piece = (length_of(self.path) / self.pieces()).max(PIECE);
        let (mut boxes, mut room) = (vec![Bounds::at(self.path[0])], piece);
        for pair in self.path.windows(2) {
            let steps = (pair[0].distance(pair[1]) / piece).ceil().clamp(1.0, MOST_PIECES);
            let step = (pair[1] - pair[0]) / steps;
            for start in (0..steps as usize).map(|index| pair[0] + step * index as f64) {
                if step.length() > room {
                    boxes.push(Bounds::at(start));
                    room = piece;
                }
                room -= step.length();
                boxes.last_mut().into_iter().for_each(|last| *last = last.including(start + step));
            }
        }
        boxes.into_iter().map(|path| self.under(path).grown(MARGIN)).collect()
    }
}

/// Tells when a rope is due to look round.
#[derive(Debug, Default)]
pub struct Lookout {
    landmarks: Option<[DVec3; 4]>,
    /// Both in s.
    due_at: f64,
    wait: f64,
}

impl Lookout {
    /// Whether time alone makes a look due.
    pub fn is_late(&self, now: f64) -> bool {
        now >= self.due_at
    }

    pub fn is_due(&self, reach: &Reach, now: f64) -> bool {
        let stays = |(then, now): (&DVec3, DVec3)| then.distance_squared(now) < MARGIN * MARGIN;
        self.is_late(now) || self.landmarks.is_none_or(|then| !then.iter().zip(reach.landmarks()).all(stays))
    }

    /// A rope in many pieces looks as many times less often, and so costs no more than a short one.
    pub fn note(&mut self, reach: &Reach, now: f64) {
        // Ropes that are made together drift apart, so that no frame has all their looks.
        let own = 0.5 + 0.5 * reach.path[0].dot(DVec3::new(0.61, 0.37, 0.23)).rem_euclid(1.0);
        self.wait = (2.0 * self.wait).max(FIRST_WAIT).min(LONGEST_WAIT * reach.pieces() * own);
        (self.landmarks, self.due_at) = (Some(reach.landmarks()), now + self.wait);
    }
}

#[derive(Debug, Default)]
pub struct Ground {
    /// Sorted by id.
    obstacles: Vec<Obstacle>,
    /// The pose that the collider of each had when it was placed. None if that cannot be asked.
    poses: Vec<Option<DAffine3>>,
    is_moving: bool,
}

impl Ground {
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// Whether any of it had moved when last seen.
    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    pub fn forget(&mut self) {
        if !self.obstacles.is_empty() {
            *self = Self::default();
        }
    }

    /// Asks the world afresh, and tells whether anything has changed. `pose_of` gives a collider's pose.
    pub fn look(
        &mut self,
        reach: &Reach,
        scenery: &mut Scenery,
        pose_of: impl Fn(u64) -> Option<DAffine3>,
    ) -> bool {
        let (mut all, mut found) = (Vec::new(), Vec::new());
        for region in reach.regions() {
            scenery.find(&region, &mut found);
            all.append(&mut found);
        }
        all.sort_unstable_by_key(Obstacle::id);
        all.dedup_by_key(|obstacle| obstacle.id());
        let is_same = all.len() == self.obstacles.len()
            && all.iter().zip(&self.obstacles).all(|(a, b)| a.is_same_as(b));
        if !is_same {
            self.poses = all.iter().map(|obstacle| pose_of(obstacle.id().collider)).collect();
            self.obstacles = all;
        }
        self.is_moving = !is_same;
        !is_same
    }

    /// Takes each obstacle along with its collider, and tells whether any has moved or gone.
    pub fn follow(&mut self, pose_of: impl Fn(u64) -> Option<DAffine3>) -> bool {
        let mut has_moved = false;
        for index in (0..self.obstacles.len()).rev() {
            let (obstacle, Some(then)) = (&self.obstacles[index], self.poses[index]) else { continue };
            let now = pose_of(obstacle.id().collider);
            if now == Some(then) {
                continue;
            }
            has_moved = true;
            let place = |now: DAffine3| now * then.inverse() * *obstacle.transform();
            match now.and_then(|now| Obstacle::new(obstacle.id(), obstacle.solid().clone(), place(now))) {
                Some(moved) => (self.obstacles[index], self.poses[index]) = (moved, now),
                None => drop((self.obstacles.remove(index), self.poses.remove(index))),
            }
        }
        self.is_moving |= has_moved;
        has_moved
    }
}
