//! Takes the path from last tick's world to this tick's.
//!
//! Obstacles that moved together are swept together, in their own frame: last tick's path is
//! carried along with them, and each vertex goes from there to where it now belongs.

use glam::{DAffine3, DVec3};

use super::lift::first_hit;
use super::neighbourhood::{Neighbourhood, ObstacleChange};
use super::thread::Thread;
use super::vertex::{Vertex, VertexKind};
use super::{CLEARANCE, lift};
use crate::solid::Obstacle;

/// Motions that differ by less than this, in any element of their matrix, are one.
const SAME_MOTION: f64 = 1e-5;
/// The most points added to a move that cuts a corner. Every second one halves the cut.
const DETOURS: u32 = 32;

#[derive(Debug, Default)]
pub(super) struct MotionSweep {
    /// Obstacles yet to be swept: an index, and the motion since last tick.
    pending: Vec<(usize, DAffine3)>,
    group: Vec<Obstacle>,
}

impl MotionSweep {
    pub fn advance(&mut self, path: &mut Thread, near: &Neighbourhood, fixed: &[DVec3]) {
        for vertex in &mut path.vertices {
            vertex.origin = Some(vertex.position);
            vertex.target = vertex.position;
            ride(vertex, near);
        }
        for (vertex, &point) in path.fixed_mut().zip(fixed) {
            vertex.target = point;
        }

        self.pending.clear();
        self.pending.extend(near.moved());
        if self.pending.is_empty() {
            return sweep(path, &near.now, &DAffine3::IDENTITY);
        }
        while let Some(&(_, motion)) = self.pending.first() {
            let together = self.pending.extract_if(.., |(_, other)| other.abs_diff_eq(motion, SAME_MOTION));
            self.group.clear();
            self.group.extend(together.map(|(index, _)| near.now[index].clone()));
            sweep(path, &self.group, &motion);
            place_on_old_path(&mut path.vertices);
        }
        // Last, so that a rope pinched between a moving thing and the level stays out of the level.
        let still = |obstacle: &&Obstacle| !matches!(near.change(obstacle.id()), ObstacleChange::Moved(_));
        self.group.clear();
        self.group.extend(near.now.iter().filter(still).cloned());
        sweep(path, &self.group, &DAffine3::IDENTITY);
    }
}

/// Aims a bend at where its obstacle has taken it.
fn ride(vertex: &mut Vertex, near: &Neighbourhood) {
    let VertexKind::OnEdge(contact) = &mut vertex.kind else {
        return;
    };
    match near.change(contact.obstacle) {
        ObstacleChange::None => {}
        ObstacleChange::Moved(motion) => {
            contact.edge = contact.edge.transformed(&motion);
            vertex.target = motion.transform_point3(vertex.position);
        }
        ObstacleChange::Replaced => vertex.detach(),
    }
}

fn sweep(path: &mut Thread, obstacles: &[Obstacle], motion: &DAffine3) {
    for vertex in &mut path.vertices {
        vertex.position = vertex.origin.map_or(vertex.position, |origin| motion.transform_point3(origin));
    }
    let mut index = 0;
    while let Some(vertex) = path.vertices.get(index) {
        if vertex.position != vertex.target {
            let mut detours = if vertex.is_fixed() { DETOURS } else { 0 };
            index = move_round_corners(path, index, vertex.target, obstacles, &mut detours);
        }
        index += 1;
    }
}

/// An end that went round a corner between two ticks seems to have cut through it.
fn move_round_corners(
    path: &mut Thread,
    mut index: usize,
    to: DVec3,
    obstacles: &[Obstacle],
    detours: &mut u32,
) -> usize {
    let from = path.vertices[index].position;
    if *detours > 0
        && let Some(entry) = first_hit(obstacles, from, to)
        && let Some(exit) = first_hit(obstacles, to, from)
        && (1.0 - exit - entry) * from.distance(to) > CLEARANCE / 100.0
    {
        let inside = from.lerp(to, (entry + 1.0 - exit) / 2.0);
        if let Some(outside) = lift::out_of(obstacles, inside, |_| from.distance(to)) {
            *detours -= 1;
            index = move_round_corners(path, index, outside, obstacles, detours);
            return move_round_corners(path, index, to, obstacles, detours);
        }
    }
    path.move_knot(index, to, obstacles)
}

/// Gives each new bend a place on last tick's path, from which the next sweep can start it.
fn place_on_old_path(vertices: &mut [Vertex]) {
    for index in 1..vertices.len() {
        if vertices[index].origin.is_some() {
            continue;
        }
        let next = vertices[index..].iter().find_map(|vertex| Some((vertex.origin?, vertex.position)));
        if let (Some(start), Some((end, ahead))) = (vertices[index - 1].origin, next) {
            let here = vertices[index].position;
            let (behind, ahead) = (here.distance(vertices[index - 1].position), here.distance(ahead));
            vertices[index].origin = Some(start.lerp(end, behind / (behind + ahead).max(f64::MIN_POSITIVE)));
        }
    }
}
