//! One physics tick: read each body once, solve, write each body once.

use std::cell::Cell;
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
use crate::obstacles::Spaces;
use crate::tether::{self, Fastening, SharedTether, Tether};

/// Scratch space that is kept between ticks.
#[derive(Default)]
pub struct Stepper {
    tick: u64,
    scene: Scene,
    solver: Solver,
    tester: MotionTester,
    pub spaces: Spaces,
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
        for shared in tethers {
            tether::watch(shared);
            if shared.borrow().meets_obstacles() {
                let space = shared.borrow().space;
                tether::meet_obstacles(shared, self.spaces.obstacles(space));
            }
        }
        self.spaces.end_tick(tethers.is_empty());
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
        for leg in 0..tether.guides.fastenings.len() + 2 {
            let point = tether.fastenings_mut().nth(leg).map(|fastening| self.read_point(fastening, dt));
            self.scene.points.extend(point);
            for bend in tether.bends_on(leg) {
                let point = self.read_bend(bend, tether.wrapping.site(bend), dt);
                self.scene.points.push(point);
            }
        }
        self.scene.add_link(tether.rope, first);
    }

    /// The site's index among the scene's bodies, and its transform, if it is a body that can move.
    fn read_body(&mut self, site: &SharedSite, dt: f64) -> Option<(usize, Transform3D)> {
        let mut carrier = site.carrier.borrow_mut();
        if !carrier.can_move() {
            return None;
        }
        if carrier.read_on != self.tick {
            carrier.read(self.tick, site.traits.get(), dt, &mut self.scene);
            self.sites.push(Rc::clone(site));
        }
        Some((carrier.index, carrier.transform))
    }

    fn read_point(&mut self, fastening: &mut Fastening, dt: f64) -> Point {
        let mut response = fastening.response;
        let mut known = None;
        let body = fastening.site.as_ref().and_then(|site| {
            if response == Response::Auto {
                response = site.traits.get().response;
            }
            let (index, transform) = self.read_body(site, dt)?;
            known = Some((site.id, transform));
            Some(index)
        });
        let position = fastening.position_given(known);
        let travel = fastening.last_position.replace(position).map_or(DVec3::ZERO, |last| position - last);
        Point { body, position, travel, response, pulls_at_centre: fastening.hand.is_some() }
    }

    fn read_bend(&mut self, bend: &Bend, site: Option<&SharedSite>, dt: f64) -> Point {
        let body = site.and_then(|site| self.read_body(site, dt)).map(|(index, _)| index);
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
        let (link, mut tether) = (&self.scene.links[index], self.pulling[index].borrow_mut());
        tether.rope = link.rope;
        tether.nap = link
            .events
            .rested
            .map(|group| Rc::clone(self.naps.entry(group).or_insert_with(|| Rc::new(Cell::new(true)))));
        let nap = tether.nap.clone();
        let points = &self.scene.points[link.points.clone()];
        let mut corner = 0;
        for leg in 0..tether.guides.fastenings.len() + 2 {
            let Point { body, position, .. } = points[corner];
            corner += 1 + tether.bends_on(leg).count();
            if let (Some(body), Some(fastening)) = (body, tether.fastenings_mut().nth(leg)) {
                fastening.last_position = Some(position + self.scene.bodies[body].outcome.shift);
            }
        }
        for body in points.iter().filter_map(|point| point.body) {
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
