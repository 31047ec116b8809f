//! Splits a scene into groups of ropes that share movable bodies.

use std::ops::Range;

use crate::body::Kind;
use crate::scene::Scene;

/// A group with more ropes is ordered from one of its far ends, which keeps its matrix narrow.
const SMALL_GROUP: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Groups {
    /// Link and body indices, group after group, each in breadth-first order.
    links: Vec<usize>,
    bodies: Vec<usize>,
    ranges: Vec<(Range<usize>, Range<usize>)>,
    /// For each body, its latest entry in `ties`: a link, and the body's entry before it.
    latest_tie: Vec<Option<usize>>,
    ties: Vec<(usize, Option<usize>)>,
    link_seen: Vec<bool>,
    body_seen: Vec<bool>,
}

impl Groups {
    pub fn find(&mut self, scene: &Scene) {
        self.links.clear();
        self.bodies.clear();
        self.ranges.clear();
        self.ties.clear();
        refill(&mut self.latest_tie, scene.bodies.len(), None);
        refill(&mut self.body_seen, scene.bodies.len(), false);
        refill(&mut self.link_seen, scene.links.len(), false);
        for link in 0..scene.links.len() {
            for body in movable_bodies(scene, link) {
                self.ties.push((link, self.latest_tie[body]));
                self.latest_tie[body] = Some(self.ties.len() - 1);
            }
        }
        for link in 0..scene.links.len() {
            if self.link_seen[link] {
                continue;
            }
            let (first_link, first_body) = (self.links.len(), self.bodies.len());
            self.spread(scene, link);
            if self.links.len() - first_link > SMALL_GROUP {
                let farthest = self.links[self.links.len() - 1];
                self.links.drain(first_link..).for_each(|link| self.link_seen[link] = false);
                self.bodies.drain(first_body..).for_each(|body| self.body_seen[body] = false);
                self.spread(scene, farthest);
            }
            self.ranges.push((first_link..self.links.len(), first_body..self.bodies.len()));
        }
    }

    /// Each group's links and bodies.
    pub fn iter(&self) -> impl Iterator<Item = (&[usize], &[usize])> {
        self.ranges.iter().map(|(links, bodies)| (&self.links[links.clone()], &self.bodies[bodies.clone()]))
    }

    fn spread(&mut self, scene: &Scene, start: usize) {
        let mut next = self.links.len();
        self.link_seen[start] = true;
        self.links.push(start);
        while let Some(&link) = self.links.get(next) {
            next += 1;
            for body in movable_bodies(scene, link) {
                if std::mem::replace(&mut self.body_seen[body], true) {
                    continue;
                }
                self.bodies.push(body);
                let mut tie = self.latest_tie[body];
                while let Some((other, before)) = tie.map(|tie| self.ties[tie]) {
                    if !std::mem::replace(&mut self.link_seen[other], true) {
                        self.links.push(other);
                    }
                    tie = before;
                }
            }
        }
    }
}

fn movable_bodies(scene: &Scene, link: usize) -> impl Iterator<Item = usize> {
    let points = &scene.points[scene.links[link].points.clone()];
    points.iter().filter_map(|point| point.body).filter(|&body| scene.bodies[body].kind != Kind::Static)
}

pub(super) fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}
