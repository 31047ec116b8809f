//! Splits a scene into groups of ropes that share movable bodies.

use std::ops::Range;

use super::data::SolverData;
use crate::body::Kind;

/// A group with more ropes is ordered from one of its far ends, which keeps its matrix narrow.
const SMALL_GROUP: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Groups {
    /// Link and body indices, group after group, each in breadth-first order.
    ropes: Vec<usize>,
    bodies: Vec<usize>,
    ranges: Vec<(Range<usize>, Range<usize>)>,
    /// For each body, its latest entry in `ties`: a link, and the body's entry before it.
    latest_tie: Vec<Option<usize>>,
    ties: Vec<(usize, Option<usize>)>,
    rope_seen: Vec<bool>,
    body_seen: Vec<bool>,
}

impl Groups {
    pub fn find(&mut self, data: &SolverData) {
        self.ropes.clear();
        self.bodies.clear();
        self.ranges.clear();
        self.ties.clear();
        refill(&mut self.latest_tie, data.bodies.len(), None);
        refill(&mut self.body_seen, data.bodies.len(), false);
        refill(&mut self.rope_seen, data.ropes.len(), false);
        for rope in 0..data.ropes.len() {
            for body in movable_bodies(data, rope) {
                self.ties.push((rope, self.latest_tie[body]));
                self.latest_tie[body] = Some(self.ties.len() - 1);
            }
        }
        for rope in 0..data.ropes.len() {
            if self.rope_seen[rope] {
                continue;
            }
            let (first_rope, first_body) = (self.ropes.len(), self.bodies.len());
            self.spread(data, rope);
            if self.ropes.len() - first_rope > SMALL_GROUP {
                let farthest = self.ropes[self.ropes.len() - 1];
                self.ropes.drain(first_rope..).for_each(|rope| self.rope_seen[rope] = false);
                self.bodies.drain(first_body..).for_each(|body| self.body_seen[body] = false);
                self.spread(data, farthest);
            }
            self.ranges.push((first_rope..self.ropes.len(), first_body..self.bodies.len()));
        }
    }

    /// Each group's ropes and bodies.
    pub fn iter(&self) -> impl Iterator<Item = (&[usize], &[usize])> {
        self.ranges.iter().map(|(ropes, bodies)| (&self.ropes[ropes.clone()], &self.bodies[bodies.clone()]))
    }

    fn spread(&mut self, data: &SolverData, start: usize) {
        let mut next = self.ropes.len();
        self.rope_seen[start] = true;
        self.ropes.push(start);
        while let Some(&rope) = self.ropes.get(next) {
            next += 1;
            for body in movable_bodies(data, rope) {
                if std::mem::replace(&mut self.body_seen[body], true) {
                    continue;
                }
                self.bodies.push(body);
                let mut tie = self.latest_tie[body];
                while let Some((other, before)) = tie.map(|tie| self.ties[tie]) {
                    if !std::mem::replace(&mut self.rope_seen[other], true) {
                        self.ropes.push(other);
                    }
                    tie = before;
                }
            }
        }
    }
}

fn movable_bodies(data: &SolverData, rope: usize) -> impl Iterator<Item = usize> {
    let stations = &data.stations[data.ropes[rope].stations.clone()];
    stations.iter().filter_map(|station| station.body).filter(|&body| data.bodies[body].kind != Kind::Static)
}

pub(super) fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}
