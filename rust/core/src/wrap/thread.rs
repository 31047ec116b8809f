//! The vertices of one rope, and the swept moves that change them.

use glam::DVec3;

use super::hull::Hull;
use super::slide::Slide;
use super::vertex::Vertex;
use crate::polyline::path_length;
use crate::solid::{Bounds, Obstacle};

/// Rounds of releasing and sliding in a tick. A bend crosses at least one facet a round.
const ROUNDS: usize = 48;
/// Rounds in a row that may fail to shorten the path by [`PROGRESS`] (m) before it counts as snagged.
const PATIENCE: usize = 4;
const PROGRESS: f64 = 1e-5;
/// Moves under this (m) are not worth a sweep.
const SETTLED: f64 = 1e-8;

#[derive(Debug, Default)]
pub(super) struct Thread {
    pub vertices: Vec<Vertex>,
    /// The most vertices allowed.
    pub capacity: usize,
    hull: Hull,
    slide: Slide,
    found: Vec<Vertex>,
    best: Vec<Vertex>,
}

impl Thread {
    pub fn copy(&self) -> Self {
        Self { vertices: self.vertices.clone(), capacity: self.capacity, ..Self::default() }
    }

    pub fn fixed_mut(&mut self) -> impl Iterator<Item = &mut Vertex> {
        self.vertices.iter_mut().filter(|vertex| vertex.is_fixed())
    }

    /// Moves one vertex, bending both its spans round what they meet. Returns its new index.
    pub fn move_knot(&mut self, mut index: usize, to: DVec3, obstacles: &[Obstacle]) -> usize {
        let from = std::mem::replace(&mut self.vertices[index].position, to);
        if let Some(next) = self.vertices.get(index + 1) {
            self.hull.tighten([next.position, from, to], obstacles, &mut self.found);
            self.found.reverse();
            self.insert_found(index + 1);
        }
        if index > 0 {
            let previous = self.vertices[index - 1].position;
            self.hull.tighten([previous, from, to], obstacles, &mut self.found);
            index += self.insert_found(index);
        }
        index
    }

    /// Brings the path to the shortest that it can reach without leaving `region`.
    pub fn settle(&mut self, obstacles: &[Obstacle], region: &Bounds) {
        let mut shortest = f64::INFINITY;
        let mut stalled = 0;
        for _ in 0..ROUNDS {
            self.release(obstacles);
            self.slide.aim(&mut self.vertices, obstacles, region);
            let count = self.vertices.len();
            self.move_to_targets(obstacles);
            let length = self.length();
            stalled = if length < shortest - PROGRESS { 0 } else { stalled + 1 };
            if length < shortest + PROGRESS {
                shortest = length.min(shortest);
                self.best.clone_from(&self.vertices);
            }
            let undisturbed = self.vertices.len() == count && !self.slip(obstacles);
            if stalled == PATIENCE || undisturbed && (1..count - 1).all(|i| self.is_held(i)) {
                break;
            }
        }
        // A rope snagged in a notch is pushed off and caught again for ever, so the last round
        // need not be the best.
        if shortest.is_finite() {
            std::mem::swap(&mut self.vertices, &mut self.best);
        }
    }

    pub fn move_to_targets(&mut self, obstacles: &[Obstacle]) {
        let mut index = 0;
        while let Some(vertex) = self.vertices.get(index) {
            if !vertex.position.abs_diff_eq(vertex.target, SETTLED) {
                index = self.move_knot(index, vertex.target, obstacles);
            }
            index += 1;
        }
    }

    pub fn length(&self) -> f64 {
        path_length(self.vertices.iter().map(|vertex| vertex.position))
    }

    fn is_held(&self, index: usize) -> bool {
        self.vertices[index].is_held(self.vertices[index - 1].position, self.vertices[index + 1].position)
    }

    /// Pulls the path tight at every bend that its edge does not hold.
    fn release(&mut self, obstacles: &[Obstacle]) {
        let mut index = 1;
        while index + 1 < self.vertices.len() {
            if self.is_held(index) {
                index += 1;
                continue;
            }
            let corners = [index - 1, index, index + 1].map(|i| self.vertices[i].position);
            self.hull.tighten(corners, obstacles, &mut self.found);
            self.vertices.remove(index);
            index = match self.insert_found(index) {
                // The bend before has a new neighbour, and may have been held only by the old one.
                0 => (index - 1).max(1),
                added => index + added,
            };
        }
    }

    /// Pushes off the bends that the slide left straining at the end of their edge.
    fn slip(&mut self, obstacles: &[Obstacle]) -> bool {
        let any = self.slide.aim_past_ends(&mut self.vertices, obstacles);
        if any {
            self.move_to_targets(obstacles);
        }
        any
    }

    fn insert_found(&mut self, index: usize) -> usize {
        let added = self.found.len().min(self.capacity.saturating_sub(self.vertices.len()));
        if added > 0 {
            self.vertices.extend_from_slice(&self.found[..added]);
            self.vertices[index..].rotate_right(added);
        }
        self.found.clear();
        added
    }
}
