//! One tick of every rope in a world. `docs/physics.md` derives the equations.
//!
//! Each group of connected ropes goes through two stages:
//!
//! 1. [`forces`] finds the tensions that dynamic bodies and hanging characters feel.
//! 2. [`moves`] shifts kinematic bodies and characters by their share of what is left.

mod active_set;
mod character;
mod forces;
mod groups;
mod law;
mod lone;
mod moves;
mod plan;
mod predict;
mod rest;
mod rows;
mod skyline;
mod system;

use glam::DVec3;

use crate::body::Kind;
use crate::scene::{Events, Scene, Sweeper};
use active_set::ActiveSet;
use groups::Groups;
use moves::{Demand, Mover};
use plan::{Class, Knot, Plan};
use predict::Motion;
use rows::Grip;
use system::System;

/// Snapping one rope can overload the next. After this many in a tick, all overloaded ones go.
const SNAPS_ONE_BY_ONE: usize = 4;

/// Holds only scratch space, so a steady tick allocates nothing.
#[derive(Debug, Default)]
pub struct Solver {
    groups: Groups,
    work: Work,
}

#[derive(Debug, Default)]
struct Work {
    /// These three run parallel to the scene's points, bodies and links.
    knots: Vec<Knot>,
    motions: Vec<Motion>,
    plans: Vec<Plan>,
    grips: Vec<Grip>,
    movers: Vec<Mover>,
    demands: Vec<Demand>,
    system: System,
    active_set: ActiveSet,
}

/// One group during one tick.
struct Group<'a> {
    links: &'a [usize],
    bodies: &'a [usize],
    scene: &'a mut Scene,
    work: &'a mut Work,
    sweeper: &'a mut dyn Sweeper,
    dt: f64,
    /// kg of everything that forces move.
    mass: f64,
}

impl Solver {
    /// Fills in each body's outcome and each link's events, and advances the ropes by `dt` seconds.
    pub fn step(&mut self, scene: &mut Scene, dt: f64, sweeper: &mut dyn Sweeper) {
        self.groups.find(scene);
        let work = &mut self.work;
        work.knots.resize(scene.points.len(), Knot::default());
        work.motions.resize(scene.bodies.len(), Motion::default());
        work.plans.resize(scene.links.len(), Plan::default());
        for (number, (links, bodies)) in self.groups.iter().enumerate() {
            Group { links, bodies, scene, work, sweeper, dt, mass: 0.0 }.step(number);
        }
    }
}

impl Group<'_> {
    fn step(&mut self, number: usize) {
        self.predict_bodies();
        for &link in self.links {
            self.scene.links[link].events = Events::default();
            self.plan(link);
        }
        self.restrain_efforts();
        let mut snaps = 0;
        loop {
            self.solve_forces();
            if self.brace_blocked_walkers() {
                continue;
            }
            self.read_tensions();
            if !self.snap_overloaded(snaps >= SNAPS_ONE_BY_ONE) {
                break;
            }
            snaps += 1;
        }
        for &link in self.links {
            self.settle_length(link);
        }
        self.solve_moves();
        self.write_outcomes();
        for &link in self.links {
            self.ask_for_detail(link);
            self.record(link);
        }
        self.check_rest(number);
    }

    fn read_tensions(&mut self) {
        for &link in self.links {
            let plan = self.work.plans[link];
            let pull = plan.pulls[0] + plan.pulls[1];
            self.work.plans[link].tension = match plan.class {
                Class::Snapped => 0.0,
                Class::Forces => pull,
                Class::Weights => self.hanging_tension(link, pull),
                Class::Moves => {
                    let settings = &self.scene.links[link].rope.settings;
                    let length = settings.max_length + plan.reel;
                    let law = settings.law(plan.span_before - length, plan.span_after - length, self.dt);
                    if plan.roles.weight && law > 0.0 { self.hanging_tension(link, law) } else { law }
                }
            };
        }
    }

    /// Snaps the most overloaded rope, or all of them. Returns whether any went.
    fn snap_overloaded(&mut self, all: bool) -> bool {
        let mut worst: Option<(usize, f64, f64)> = None;
        for &link in self.links {
            let (rope, plan) = (&self.scene.links[link].rope, &self.work.plans[link]);
            let strength = rope.settings.strength();
            if plan.class == Class::Snapped || strength.is_infinite() {
                continue;
            }
            let load = rope.load_with(plan.tension.abs().max(law::strain(&rope.settings, plan)), self.dt);
            if load > strength {
                if worst.is_none_or(|(_, _, ratio)| load / strength > ratio) {
                    worst = Some((link, load, load / strength));
                }
                if all {
                    self.snap(link, load);
                }
            }
        }
        worst.map(|(link, load, _)| self.snap(link, load)).is_some()
    }

    fn snap(&mut self, link: usize, load: f64) {
        let plan = &mut self.work.plans[link];
        (plan.class, plan.pulls) = (Class::Snapped, [0.0; 2]);
        self.scene.links[link].events.broke = Some(load);
    }

    /// Gives the rope the length that its winch achieved.
    fn settle_length(&mut self, index: usize) {
        let (link, plan) = (&mut self.scene.links[index], &mut self.work.plans[index]);
        let Some(winch) = &mut link.rope.winch else { return };
        plan.reel = law::achieved_reel(plan);
        let settings = &mut link.rope.settings;
        settings.max_length += plan.reel;
        if winch.advance(settings, plan.reel, plan.tension, self.dt) {
            link.rope.winch = None;
            link.events.reel_finished = true;
        }
    }

    fn write_outcomes(&mut self) {
        for &index in self.bodies {
            let (body, motion) = (&mut self.scene.bodies[index], &self.work.motions[index]);
            body.memory.dt = self.dt;
            body.memory.spin = motion.next.angular;
            body.memory.position = Some(body.position + body.outcome.shift);
            body.memory.velocity = match body.kind {
                Kind::Dynamic => motion.solved.then_some(motion.next.linear),
                _ => Some(body.velocity + body.outcome.velocity_change),
            };
        }
    }

    fn record(&mut self, index: usize) {
        let (link, plan) = (&mut self.scene.links[index], &self.work.plans[index]);
        let rope = &mut link.rope;
        let was_taut = rope.taut;
        rope.record(plan.tension, plan.span_after - rope.settings.max_length, self.dt);
        rope.history.pulls = plan.pulls;
        rope.history.loaded_ticks =
            if plan.is_loaded() { rope.history.loaded_ticks.saturating_add(1) } else { 0 };
        link.events.tightened = rope.taut && !was_taut;
        link.events.slackened = was_taut && !rope.taut;
    }
}

/// The engine's positions are 32-bit floats; this is their step (m) at `position`.
fn rounding_at(position: DVec3) -> f64 {
    position.abs().max_element() * f64::from(f32::EPSILON)
}
