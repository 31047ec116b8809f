//! Splits a scene into groups: ropes, and the movable bodies that act on each other through them.

use std::ops::Range;

use super::data::SolverData;
use crate::body::Kind;

/// A group with more ropes is ordered from one of its far ends, which keeps its matrix narrow.
const SMALL_GROUP: usize = 6;

/// What joins a body to others.
#[derive(Clone, Copy, Debug)]
enum Link {
    Rope(usize),
    Body(usize),
}

#[derive(Debug, Default)]
pub(super) struct Groups {
    /// Rope and body indices, group after group, each in breadth-first order.
    ropes: Vec<usize>,
    bodies: Vec<usize>,
    ranges: Vec<(Range<usize>, Range<usize>)>,
    /// For each body, its latest entry in `links`: a link, and the body's entry before it.
    latest_link: Vec<Option<usize>>,
    links: Vec<(Link, Option<usize>)>,
    rope_seen: Vec<bool>,
    body_seen: Vec<bool>,
}

impl Groups {
    pub fn find(&mut self, data: &SolverData) {
        self.ropes.clear();
        self.bodies.clear();
        self.ranges.clear();
        self.links.clear();
        refill(&mut self.latest_link, data.bodies.len(), None);
        refill(&mut self.body_seen, data.bodies.len(), false);
        refill(&mut self.rope_seen, data.ropes.len(), false);
        let ropes = (0..data.ropes.len()).filter(|&rope| !data.ropes[rope].is_divided);
        for rope in ropes.clone() {
            movable_bodies(data, rope).for_each(|body| self.link(body, Link::Rope(rope)));
        }
        for &[a, b] in data
            .couplings
            .iter()
            .filter(|pair| pair.iter().all(|&body| data.bodies[body].kind != Kind::Static))
        {
            self.link(a, Link::Body(b));
            self.link(b, Link::Body(a));
        }
        // A character that has let go may still be carried.
        let characters = data.characters.iter().map(|character| Link::Body(character.body));
        for start in ropes.map(Link::Rope).chain(characters) {
            let (first_rope, first_body) = (self.ropes.len(), self.bodies.len());
            if !self.spread(data, start) {
                continue;
            }
            if self.ropes.len() - first_rope > SMALL_GROUP {
                let farthest = self.ropes[self.ropes.len() - 1];
                self.ropes.drain(first_rope..).for_each(|rope| self.rope_seen[rope] = false);
                self.bodies.drain(first_body..).for_each(|body| self.body_seen[body] = false);
                self.spread(data, Link::Rope(farthest));
            }
            self.ranges.push((first_rope..self.ropes.len(), first_body..self.bodies.len()));
        }
    }

    /// Each group's ropes and bodies.
    pub fn iter(&self) -> impl Iterator<Item = (&[usize], &[usize])> {
        self.ranges.iter().map(|(ropes, bodies)| (&self.ropes[ropes.clone()], &self.bodies[bodies.clone()]))
    }

    fn link(&mut self, body: usize, link: Link) {
        self.links.push((link, self.latest_link[body]));
        self.latest_link[body] = Some(self.links.len() - 1);
    }

    /// Adds all that `start` reaches. Returns false if that is in a group already.
    fn spread(&mut self, data: &SolverData, start: Link) -> bool {
        let (mut next_rope, mut next_body) = (self.ropes.len(), self.bodies.len());
        let is_new = self.add(start);
        loop {
            if let Some(&body) = self.bodies.get(next_body) {
                next_body += 1;
                let mut entry = self.latest_link[body];
                while let Some((link, before)) = entry.map(|entry| self.links[entry]) {
                    self.add(link);
                    entry = before;
                }
            } else if let Some(&rope) = self.ropes.get(next_rope) {
                next_rope += 1;
                movable_bodies(data, rope).for_each(|body| _ = self.add(Link::Body(body)));
            } else {
                return is_new;
            }
        }
    }

    /// Returns whether it was in no group.
    fn add(&mut self, link: Link) -> bool {
        let (seen, list, index) = match link {
            Link::Rope(rope) => (&mut self.rope_seen, &mut self.ropes, rope),
            Link::Body(body) => (&mut self.body_seen, &mut self.bodies, body),
        };
        let is_new = !std::mem::replace(&mut seen[index], true);
        list.extend(is_new.then_some(index));
        is_new
    }
}

fn movable_bodies(data: &SolverData, rope: usize) -> impl Iterator<Item = usize> {
    let stations = &data.stations[data.ropes[rope].stations.clone()];
    let tied = stations.iter().filter_map(|station| station.body);
    tied.filter(|&body| data.bodies[body].kind != Kind::Static)
        .chain(data.slips_of(rope).map(|(body, _)| body))
}

fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}
