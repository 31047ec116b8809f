//! One tick of every rope in a world. `docs/physics.md` derives the equations.
//!
//! Each group of connected ropes goes through two stages:
//!
//! 1. [`forces`] finds the tensions that dynamic bodies and hanging characters feel.
//! 2. [`moves`] shifts kinematic bodies and characters by their share of what is left.

mod active_set;
mod character;
mod data;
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
mod tolerances;

use crate::body::Kind;
use active_set::ActiveSet;
pub use data::{Blocked, SolverData, SolverRope, SolverStation, Sweeper, TickEvents};
use groups::Groups;
use moves::{MoveTarget, Mover};
use plan::{Plan, Stage, StationMotion};
use predict::BodyMotion;
use rows::ContactRows;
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
    /// Lone ropes go through the general solve too.
    skips_closed_form: bool,
    /// These three run parallel to the scene's points, bodies and ropes.
    stations: Vec<StationMotion>,
    motions: Vec<BodyMotion>,
    plans: Vec<Plan>,
    contacts: Vec<ContactRows>,
    movers: Vec<Mover>,
    targets: Vec<MoveTarget>,
    system: System,
    active_set: ActiveSet,
}

/// One group during one tick.
struct Group<'a> {
    ropes: &'a [usize],
    bodies: &'a [usize],
    data: &'a mut SolverData,
    work: &'a mut Work,
    sweeper: &'a mut dyn Sweeper,
    dt: f64,
    /// kg of everything that forces move.
    mass: f64,
}

impl Solver {
    /// One that never takes the lone rope's short cut, against which that can be checked.
    pub fn without_closed_form() -> Self {
        Self { work: Work { skips_closed_form: true, ..Work::default() }, ..Self::default() }
    }

    /// Fills in each body's outcome and each rope's events, and advances the ropes by `dt` seconds.
    pub fn step(&mut self, data: &mut SolverData, dt: f64, sweeper: &mut dyn Sweeper) {
        self.groups.find(data);
        let work = &mut self.work;
        work.stations.resize(data.stations.len(), StationMotion::default());
        work.motions.resize(data.bodies.len(), BodyMotion::default());
        work.plans.resize(data.ropes.len(), Plan::default());
        for (number, (ropes, bodies)) in self.groups.iter().enumerate() {
            Group { ropes, bodies, data, work, sweeper, dt, mass: 0.0 }.step(number);
        }
    }
}

impl Group<'_> {
    fn step(&mut self, number: usize) {
        self.predict_bodies();
        for &rope in self.ropes {
            self.data.ropes[rope].events = TickEvents::default();
            self.plan(rope);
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
        for &rope in self.ropes {
            self.advance_winch(rope);
        }
        self.solve_moves();
        self.write_outcomes();
        for &rope in self.ropes {
            self.ask_for_detail(rope);
            self.record(rope);
        }
        self.check_rest(number);
    }

    fn read_tensions(&mut self) {
        for &rope in self.ropes {
            let plan = self.work.plans[rope];
            let pull = plan.pulls[0] + plan.pulls[1];
            self.work.plans[rope].tension = match plan.stage {
                Stage::Snapped => 0.0,
                Stage::Forces => pull,
                Stage::Weights => self.hanging_tension(rope, pull),
                Stage::Moves => {
                    let settings = &self.data.ropes[rope].state.settings;
                    let length = settings.max_length + plan.reel;
                    let law = settings.law(plan.path_before - length, plan.path_after - length, self.dt);
                    if plan.roles.airborne && law > 0.0 { self.hanging_tension(rope, law) } else { law }
                }
            };
        }
    }

    /// Snaps the most overloaded rope, or all of them. Returns whether any went.
    fn snap_overloaded(&mut self, all: bool) -> bool {
        let mut worst: Option<(usize, f64, f64)> = None;
        for &rope in self.ropes {
            let (state, plan) = (&self.data.ropes[rope].state, &self.work.plans[rope]);
            let strength = state.settings.strength();
            if plan.stage == Stage::Snapped || strength.is_infinite() {
                continue;
            }
            let load = state.load_with(plan.tension.abs().max(law::strain(&state.settings, plan)), self.dt);
            if load > strength {
                if worst.is_none_or(|(_, _, ratio)| load / strength > ratio) {
                    worst = Some((rope, load, load / strength));
                }
                if all {
                    self.snap(rope, load);
                }
            }
        }
        worst.map(|(rope, load, _)| self.snap(rope, load)).is_some()
    }

    fn snap(&mut self, rope: usize, load: f64) {
        let plan = &mut self.work.plans[rope];
        (plan.stage, plan.pulls) = (Stage::Snapped, [0.0; 2]);
        self.data.ropes[rope].events.broke = Some(load);
    }

    /// Gives the rope the length that its winch achieved.
    fn advance_winch(&mut self, index: usize) {
        let (rope, plan) = (&mut self.data.ropes[index], &mut self.work.plans[index]);
        let Some(winch) = &mut rope.state.winch else { return };
        plan.reel = law::achieved_reel(plan);
        let settings = &mut rope.state.settings;
        settings.max_length += plan.reel;
        if winch.advance(settings, plan.reel, plan.tension, self.dt) {
            rope.state.winch = None;
            rope.events.reel_finished = true;
        }
    }

    fn write_outcomes(&mut self) {
        for &index in self.bodies {
            let (body, motion) = (&mut self.data.bodies[index], &self.work.motions[index]);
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
        let (rope, plan) = (&mut self.data.ropes[index], &self.work.plans[index]);
        let state = &mut rope.state;
        let was_taut = state.taut;
        state.record(plan.tension, plan.path_after - state.settings.max_length, self.dt);
        state.history.pulls = plan.pulls;
        state.history.loaded_ticks =
            if plan.is_loaded() { state.history.loaded_ticks.saturating_add(1) } else { 0 };
        rope.events.tightened = state.taut && !was_taut;
        rope.events.slackened = was_taut && !state.taut;
    }
}
