//! One physics tick: read each body once, solve, write each body once.

use std::cell::Cell;
use std::rc::Rc;

use glam::DVec3;
use leash_core::body::{Kind, Response};
use leash_core::scene::{Events, Link, Point, Scene};
use leash_core::solver::Solver;

use super::signals;
use super::sites::SharedSite;
use crate::bodies::{self, MotionTester};
use crate::tether::{self, Fastening, SharedTether, Tether};

/// Scratch space that is kept between ticks.
#[derive(Default)]
pub struct Stepper {
    tick: u64,
    scene: Scene,
    solver: Solver,
    tester: MotionTester,
    /// The site of each of the scene's bodies, and the tether of each of its links.
    sites: Vec<SharedSite>,
    pulling: Vec<SharedTether>,
    /// For each body, whether its group has just gone to sleep.
    resting: Vec<bool>,
    /// The shared flag of each group that has, by the group's number.
    naps: std::collections::HashMap<usize, Rc<Cell<bool>>>,
}

impl Stepper {
    pub fn awake(&self) -> usize {
        self.scene.links.len()
    }

    pub fn step(&mut self, tethers: &[SharedTether], dt: f64) {
        self.tick += 1;
        self.scene.clear();
        // All sleepers are checked first, since one that wakes takes its whole group along.
        tethers.iter().for_each(tether::watch);
        for shared in tethers {
            let mut tether = shared.borrow_mut();
            if tether.pulls() && !tether.is_asleep() {
                self.read_rope(&mut tether, dt);
                self.pulling.push(Rc::clone(shared));
            }
        }
        self.solver.step(&mut self.scene, dt, &mut self.tester.over(&self.sites));
        self.resting.clear();
        self.resting.resize(self.sites.len(), false);
        for index in 0..self.pulling.len() {
            self.write_rope(index);
        }
        self.write_bodies();
        for (shared, link) in self.pulling.iter().zip(&self.scene.links) {
            announce(shared, link);
        }
        self.pulling.clear();
        self.sites.clear();
        self.naps.clear();
    }

    fn read_rope(&mut self, tether: &mut Tether, dt: f64) {
        if tether.nap.take().is_some() {
            tether.rope.stir();
        }
        let first = self.scene.points.len();
        for fastening in tether.fastenings_mut() {
            let point = self.read_point(fastening, dt);
            self.scene.points.push(point);
        }
        self.scene.add_link(tether.rope, first);
    }

    fn read_point(&mut self, fastening: &mut Fastening, dt: f64) -> Point {
        let mut response = fastening.response;
        let mut known = None;
        let body = fastening.site.as_ref().and_then(|site| {
            if response == Response::Auto {
                response = site.traits.get().response;
            }
            let mut carrier = site.carrier.borrow_mut();
            if !carrier.can_move() {
                return None;
            }
            if carrier.read_on != self.tick {
                carrier.read(self.tick, site.traits.get(), dt, &mut self.scene);
                self.sites.push(Rc::clone(site));
            }
            known = Some((site.id, carrier.transform));
            Some(carrier.index)
        });
        let position = fastening.position_given(known);
        let travel = fastening.last_position.replace(position).map_or(DVec3::ZERO, |last| position - last);
        Point { body, position, travel, response, pulls_at_centre: fastening.hand.is_some() }
    }

    fn write_rope(&mut self, index: usize) {
        let (link, mut tether) = (&self.scene.links[index], self.pulling[index].borrow_mut());
        tether.rope = link.rope;
        tether.nap = link
            .events
            .rested
            .map(|group| Rc::clone(self.naps.entry(group).or_insert_with(|| Rc::new(Cell::new(true)))));
        let nap = tether.nap.clone();
        for (fastening, point) in tether.fastenings_mut().zip(&self.scene.points[link.points.clone()]) {
            let Some(body) = point.body else { continue };
            fastening.last_position = Some(point.position + self.scene.bodies[body].outcome.shift);
            if nap.is_some() && self.scene.bodies[body].kind != Kind::Static {
                self.resting[body] = true;
                self.sites[body].carrier.borrow_mut().nap.clone_from(&nap);
            }
        }
    }

    fn write_bodies(&mut self) {
        for ((site, body), &resting) in self.sites.iter().zip(&self.scene.bodies).zip(&self.resting) {
            site.carrier.borrow_mut().write(body, resting);
        }
        // Moving a node can run its script, so this comes last and holds no borrow.
        for (site, body) in self.sites.iter().zip(&self.scene.bodies) {
            bodies::shift(site, &body.outcome);
        }
    }
}

fn announce(shared: &SharedTether, link: &Link) {
    let Events { broke, tightened, slackened, reel_finished, .. } = link.events;
    if let Some(tension) = broke {
        return tether::snap(shared, tension);
    }
    for (happened, signal) in
        [(tightened, "tightened"), (slackened, "slackened"), (reel_finished, "reel_finished")]
    {
        if happened {
            signals::queue(shared.borrow().node, signal, &[]);
        }
    }
}
