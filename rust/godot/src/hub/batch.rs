//! Ropes that are solved together: read each body once, solve, write each body once.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use glam::DVec3;
use godot::builtin::Transform3D;
use leash_core::body::{Kind, Response};
use leash_core::scene::{Events, Link, Point, Scene};
use leash_core::solver::Solver;
use leash_core::wrap::Bend;

use super::signals;
use super::sites::SharedSite;
use crate::bodies::{self, MotionTester};
use crate::sync;
use crate::tether::{self, Fastening, SharedTether, Tether};

/// Scratch space that is kept between ticks.
#[derive(Default)]
pub struct Batch {
    /// The number of the present tick, and its length in seconds.
    tick: u64,
    dt: f64,
    scene: Scene,
    solver: Solver,
    tester: MotionTester,
    /// The site of each of the scene's bodies, and the tether of each of its links.
    sites: Vec<SharedSite>,
    pulling: Vec<SharedTether>,
    /// The shared flag of each group that has just gone to sleep, by the group's number.
    naps: HashMap<usize, Rc<Cell<bool>>>,
}

impl Batch {
    pub fn start_tick(&mut self, dt: f64) {
        (self.tick, self.dt) = (self.tick + 1, dt);
    }

    /// Reads a rope, and those of its bodies that are not in the batch yet.
    pub fn add(&mut self, shared: &SharedTether) {
        let tether = &mut *shared.borrow_mut();
        if tether.nap.take().is_some() {
            tether.rope.stir();
        }
        let first = self.scene.points.len();
        for leg in 0..tether.guides.fastenings.len() + 2 {
            let point = self.read_point(tether.fastening_mut(leg));
            self.scene.points.push(point);
            for bend in tether.bends_on(leg) {
                let point = self.read_bend(bend, tether.wrapping.site(bend));
                self.scene.points.push(point);
            }
        }
        self.scene.add_link(tether.rope, first);
        self.pulling.push(Rc::clone(shared));
    }

    /// Solves and writes what was added, and empties the batch. This can run scripts.
    pub fn finish(&mut self) {
        sync::split(&self.pulling, &self.sites, &mut self.scene, self.dt);
        self.solver.step(&mut self.scene, self.dt, &mut self.tester.over(&self.sites));
        sync::rejoin(&self.pulling, &self.sites, &mut self.scene);
        for index in 0..self.pulling.len() {
            self.write_rope(index);
        }
        for (site, body) in self.sites.iter().zip(&self.scene.bodies) {
            site.carrier.borrow_mut().write(body);
        }
        // Moving a node can run its script, so this comes last and holds no borrow.
        for (site, body) in self.sites.iter().zip(&self.scene.bodies) {
            bodies::shift(site, &body.outcome);
        }
        for (shared, link) in self.pulling.iter().zip(&self.scene.links) {
            announce(shared, link);
        }
        self.scene.clear();
        self.pulling.clear();
        self.sites.clear();
        self.naps.clear();
    }

    /// The site's index among the scene's bodies, and its transform, if it is a body that can move.
    fn read_body(&mut self, site: &SharedSite) -> Option<(usize, Transform3D)> {
        let mut carrier = site.carrier.borrow_mut();
        if !carrier.can_move() {
            return None;
        }
        if !self.sites.get(carrier.index).is_some_and(|read| Rc::ptr_eq(read, site)) {
            carrier.read(self.tick, site.traits.get(), self.dt, &mut self.scene);
            self.sites.push(Rc::clone(site));
        }
        Some((carrier.index, carrier.transform))
    }

    fn read_point(&mut self, fastening: &mut Fastening) -> Point {
        let mut response = fastening.response;
        let mut known = None;
        let body = fastening.site.as_ref().and_then(|site| {
            if response == Response::Auto {
                response = site.traits.get().response;
            }
            let (index, transform) = self.read_body(site)?;
            known = Some((site.id, transform));
            Some(index)
        });
        let position = fastening.position_given(known);
        let travel = fastening.last_position.replace(position).map_or(DVec3::ZERO, |last| position - last);
        Point { body, position, travel, response, pulls_at_centre: fastening.hand.is_some() }
    }

    fn read_bend(&mut self, bend: &Bend, site: Option<&SharedSite>) -> Point {
        let body = site.and_then(|site| self.read_body(site)).map(|(index, _)| index);
        // What ropes did to the body last tick is not the game's doing.
        let shifted = site.map_or(DVec3::ZERO, |site| site.carrier.borrow().last_shift);
        Point {
            body,
            position: bend.position,
            travel: bend.position - bend.previous - shifted,
            response: site.map_or(Response::Anchor, |site| site.traits.get().response),
            pulls_at_centre: false,
        }
    }

    fn write_rope(&mut self, index: usize) {
        let (link, tether): (_, &mut Tether) =
            (&self.scene.links[index], &mut self.pulling[index].borrow_mut());
        tether.rope = link.rope;
        let points = &self.scene.points[link.points.clone()];
        let mut corner = 0;
        for leg in 0..tether.guides.fastenings.len() + 2 {
            let Point { body, position, .. } = points[corner];
            corner += 1 + tether.bends_on(leg).count();
            if let Some(body) = body {
                tether.fastening_mut(leg).last_position =
                    Some(position + self.scene.bodies[body].outcome.shift);
            }
        }
        let Some(group) = link.events.rested else { return };
        let nap = self.naps.entry(group).or_insert_with(|| Rc::new(Cell::new(true)));
        tether.nap = Some(Rc::clone(nap));
        for body in points.iter().filter_map(|point| point.body) {
            if self.scene.bodies[body].kind != Kind::Static {
                self.sites[body].carrier.borrow_mut().nap = Some(Rc::clone(nap));
            }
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
