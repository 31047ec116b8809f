//! One tick of every rope in a world. `docs/physics.md` derives the equations.
//!
//! Each group of connected ropes goes through two stages:
//!
//! 1. [`forces`] finds the tensions that dynamic bodies and [`characters`] feel.
//! 2. [`moves`] closes what overshoot is left by shifting kinematic bodies and characters.
//!
//! A rope that is alone with its two ends needs no group in most ticks: see [`steady`].

mod active_set;
mod catenary;
mod characters;
mod data;
mod detail;
mod forces;
mod groups;
mod knots;
mod law;
mod legs;
mod lone;
mod moves;
mod neighbours;
mod pins;
mod plan;
mod predict;
mod rest;
mod row;
mod rows;
mod skyline;
mod slips;
mod station;
pub mod steady;
mod stops;
mod system;
mod tension;
mod tolerances;
mod weight;

use active_set::ActiveSet;
use characters::Stance;
pub use data::{Blocked, SolverData, SolverRope, SolverStation, Sweeper, TickEvents};
pub(crate) use data::{Slip, SlipHold, Span};
use groups::Groups;
use legs::Leg;
use moves::{MoveTarget, Mover};
use neighbours::Pairs;
use plan::{Plan, Stage};
use predict::BodyMotion;
use station::StationMotion;
pub use stops::STOP;
use system::System;
use tolerances::JAMMED_SHARE;

use crate::tick::Tick;

/// Snapping one rope can overload the next. After this many in a tick, all overloaded ones go.
const SNAPS_ONE_BY_ONE: usize = 4;
/// How often a tick may be solved again for what its characters turn out to do or meet.
const MOST_REVIEWS: usize = 6;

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
    /// These run parallel to the data's stations, bodies, characters and ropes.
    stations: Vec<StationMotion>,
    legs: Vec<Leg>,
    motions: Vec<BodyMotion>,
    stances: Vec<Stance>,
    plans: Vec<Plan>,
    pairs: Pairs,
    /// One group's slips with friction, each with its row.
    friction_rows: Vec<(usize, usize)>,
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
    /// `dt` is the tick's.
    tick: Tick,
    dt: f64,
    /// kg of everything that forces move.
    mass: f64,
    /// N: the sum of the forces that the game applies to those.
    driving: f64,
    has_characters: bool,
}

impl Solver {
    /// One that never takes the lone rope's short cut, against which that can be checked.
    pub fn without_closed_form() -> Self {
        Self { work: Work { skips_closed_form: true, ..Work::default() }, ..Self::default() }
    }

    /// Fills in each body's outcome and each rope's events, and advances the ropes by a tick.
    pub fn step(&mut self, data: &mut SolverData, tick: Tick, sweeper: &mut dyn Sweeper) {
        let work = &mut self.work;
        data.couplings.clear();
        characters::find_floors(data, &mut work.stances, sweeper);
        work.pairs.find(data, &work.stances);
        self.groups.find(data);
        work.legs.resize(data.stations.len(), Leg::default());
        work.stations.resize(data.stations.len(), StationMotion::default());
        work.motions.resize(data.bodies.len(), BodyMotion::default());
        work.plans.resize(data.ropes.len(), Plan::default());
        for (number, (ropes, bodies)) in self.groups.iter().enumerate() {
            Group {
                ropes,
                bodies,
                data,
                work,
                sweeper,
                tick,
                dt: tick.dt,
                mass: 0.0,
                driving: 0.0,
                has_characters: false,
            }
            .step(number);
        }
    }
}

impl Group<'_> {
    fn step(&mut self, number: usize) {
        self.predict_bodies();
        self.predict_characters();
        for &rope in self.ropes {
            self.data.ropes[rope].events = TickEvents::default();
            self.plan(rope);
        }
        self.ropes.iter().for_each(|&rope| self.tie_characters(rope));
        let (mut reviews, mut snaps) = (0, 0);
        loop {
            self.solve_forces();
            if reviews < MOST_REVIEWS && self.review_characters() {
                reviews += 1;
                continue;
            }
            self.read_tensions();
            self.read_span_forces();
            if !self.snap_overloaded(snaps >= SNAPS_ONE_BY_ONE) {
                break;
            }
            snaps += 1;
        }
        self.move_characters();
        self.ropes.iter().for_each(|&rope| self.advance_winch(rope));
        self.solve_moves();
        self.write_outcomes();
        self.remember_characters();
        self.ask_for_detail();
        self.ropes.iter().for_each(|&rope| self.record(rope));
        self.check_rest(number);
    }

    /// Gives the rope the length that its winch achieved.
    fn advance_winch(&mut self, index: usize) {
        if self.data.ropes[index].state.winch.is_none() {
            return;
        } else if self.work.plans[index].roles.character {
            self.work.plans[index].path_after = self.predicted_length(index);
        }
        let (rope, plan) = (&mut self.data.ropes[index], &mut self.work.plans[index]);
        let (Some(winch), settings) = (&mut rope.state.winch, &mut rope.state.settings) else { return };
        let wanted = plan.reel;
        plan.reel = law::achieved_reel(settings, plan);
        plan.jammed = plan.stage == Stage::Stiff && wanted < 0.0 && plan.reel > JAMMED_SHARE * wanted;
        settings.max_length += plan.reel;
        let run = if wanted < 0.0 { plan.reel.min(0.0) } else { plan.reel };
        if winch.advance(settings, run, plan.load.copysign(plan.tension), self.dt) {
            rope.state.winch = None;
            rope.events.reel_finished = true;
        }
    }

    fn write_outcomes(&mut self) {
        let is_pulled = self.is_pulled();
        for &index in self.bodies {
            let (body, motion) = (&mut self.data.bodies[index], &self.work.motions[index]);
            let outcome = &mut body.outcome;
            outcome.is_held = outcome.has_force() || is_pulled && outcome.is_coupled;
            motion.remember(body, self.dt);
        }
    }

    fn record(&mut self, index: usize) {
        let rope = &mut self.data.ropes[index];
        let was_taut = rope.state.taut;
        self.work.plans[index].record(&mut rope.state, self.tick);
        rope.events.tightened = rope.state.taut && !was_taut;
        rope.events.slackened = was_taut && !rope.state.taut;
    }
}
