//! Takes the path from last tick's world to this tick's.
//!
//! Obstacles that moved together are swept together, in their own frame: last tick's path is
//! carried along with them, and each knot goes from there to where it now belongs.

use glam::{DAffine3, DVec3};

use super::knot::{Knot, Role};
use super::neighbourhood::{Change, Neighbourhood};
use super::path::{Path, first_hit};
use super::{CLEARANCE, lift};
use crate::solid::Obstacle;

/// Motions that differ by less than this, in any element of their matrix, are one.
const SAME_MOTION: f64 = 1e-5;
/// The most points added to a move that cuts a corner. Every second one halves the cut.
const DETOURS: u32 = 32;

#[derive(Debug, Default)]
pub(super) struct Motion {
    /// Obstacles yet to be swept: an index, and the motion since last tick.
    pending: Vec<(usize, DAffine3)>,
    group: Vec<Obstacle>,
}

impl Motion {
    pub fn advance(&mut self, path: &mut Path, near: &Neighbourhood, fixed: &[DVec3]) {
        for knot in &mut path.knots {
            knot.origin = Some(knot.position);
            knot.target = knot.position;
            ride(knot, near);
        }
        for (knot, &point) in path.fixed_mut().zip(fixed) {
            knot.target = point;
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
            place_on_old_path(&mut path.knots);
        }
        // Last, so that a rope pinched between a moving thing and the level stays out of the level.
        let still = |obstacle: &&Obstacle| !matches!(near.change(obstacle.id()), Change::Moved(_));
        self.group.clear();
        self.group.extend(near.now.iter().filter(still).cloned());
        sweep(path, &self.group, &DAffine3::IDENTITY);
    }
}

/// Aims a bend at where its obstacle has taken it.
fn ride(knot: &mut Knot, near: &Neighbourhood) {
    let Role::Seated(seat) = &mut knot.role else {
        return;
    };
    match near.change(seat.obstacle) {
        Change::None => {}
        Change::Moved(motion) => {
            seat.edge = seat.edge.transformed(&motion);
            knot.target = motion.transform_point3(knot.position);
        }
        Change::Replaced => knot.unseat(),
    }
}

fn sweep(path: &mut Path, obstacles: &[Obstacle], motion: &DAffine3) {
    for knot in &mut path.knots {
        knot.position = knot.origin.map_or(knot.position, |origin| motion.transform_point3(origin));
    }
    let mut index = 0;
    while let Some(knot) = path.knots.get(index) {
        if knot.position != knot.target {
            let mut detours = if knot.is_fixed() { DETOURS } else { 0 };
            index = move_round_corners(path, index, knot.target, obstacles, &mut detours);
        }
        index += 1;
    }
}

/// An end that went round a corner between two ticks seems to have cut through it.
fn move_round_corners(
    path: &mut Path,
    mut index: usize,
    to: DVec3,
    obstacles: &[Obstacle],
    detours: &mut u32,
) -> usize {
    let from = path.knots[index].position;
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
fn place_on_old_path(knots: &mut [Knot]) {
    for index in 1..knots.len() {
        if knots[index].origin.is_some() {
            continue;
        }
        let next = knots[index..].iter().find_map(|knot| Some((knot.origin?, knot.position)));
        if let (Some(start), Some((end, ahead))) = (knots[index - 1].origin, next) {
            let here = knots[index].position;
            let (behind, ahead) = (here.distance(knots[index - 1].position), here.distance(ahead));
            knots[index].origin = Some(start.lerp(end, behind / (behind + ahead).max(f64::MIN_POSITIVE)));
        }
    }
}
