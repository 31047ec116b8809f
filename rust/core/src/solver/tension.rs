//! What each rope reports, and what counts against its `break_force`.
//!
//! The two differ for a character. What its script adds to the tension is left out of the break test:
//! its straining, a gravity stronger than the world's, and a swing that the script itself would erase.

use glam::DVec3;

use super::plan::{Plan, Stage};
use super::station::Role;
use super::{Group, law};
use crate::body::Response;
use crate::rope::RopeState;
use crate::tick::Tick;

/// m. Keeps `v²/span` finite, and is the least drop to a floor that is worth looking for.
const SHORT: f64 = 0.01;

/// A character's pull (N) on one rope, by mechanics.
#[derive(Clone, Copy, Default)]
struct Burden {
    /// With the world's gravity, and with no more swing than its script keeps.
    counted: f64,
    excess: f64,
}

/// The load (N) that snaps the rope in this tick, if one does.
#[inline(always)]
pub(super) fn overload(state: &RopeState, plan: &Plan, tick: Tick) -> Option<f64> {
    let strength = state.settings.strength();
    let load = || state.load_with(plan.load.max(law::strain(&state.settings, plan)), tick);
    (plan.stage != Stage::Snapped && strength.is_finite()).then(load).filter(|&load| load > strength)
}

impl Group<'_> {
    pub(super) fn read_tensions(&mut self) {
        for &rope in self.ropes {
            let (plan, state) = (self.work.plans[rope], &self.data.ropes[rope].state);
            let by_law = plan.by_law(&state.settings, self.dt);
            let (tension, load) = match plan.stage {
                Stage::Idle | Stage::Snapped => (0.0, 0.0),
                Stage::Moves => (by_law, by_law.abs()),
                Stage::Forces if !plan.roles.character => (plan.pull(), plan.pull().abs()),
                Stage::Forces => (plan.pull(), self.load_of_characters(rope, plan.pull().abs())),
                Stage::Stiff => {
                    let bodies = self
                        .characters_on(rope)
                        .map(|(_, number)| &self.data.bodies[self.data.characters[number].body]);
                    let weight = bodies
                        .map(|body| body.mass * body.gravity.length())
                        .fold(state.tension.abs(), f64::max);
                    let lasting = state.history.lasting_pull(plan.pull(), weight);
                    let all_stand = self.characters_on(rope).all(|(_, number)| {
                        self.work.stances[number].floor.is_some() || self.work.stances[number].intent.flies
                    });
                    let load =
                        if all_stand { by_law.abs() } else { self.load_of_characters(rope, lasting.abs()) };
                    (if plan.roles.kinematic && all_stand { by_law } else { lasting }, load)
                }
            };
            (self.work.plans[rope].tension, self.work.plans[rope].load) = (tension, load);
        }
    }

    /// Snaps the most overloaded rope, or all of them. Returns whether any went.
    pub(super) fn snap_overloaded(&mut self, all: bool) -> bool {
        let mut worst: Option<(usize, f64, f64)> = None;
        for &rope in self.ropes {
            let (state, plan) = (&self.data.ropes[rope].state, &self.work.plans[rope]);
            if let Some(load) = overload(state, plan, self.tick) {
                let strength = state.settings.strength();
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

    /// The corners of the rope at which it pulls a character, each with that character's number.
    pub(super) fn characters_on(&self, rope: usize) -> impl Iterator<Item = (usize, usize)> + use<'_> {
        let pulled =
            self.stations(rope).iter().enumerate().filter(|(_, station)| station.role == Role::Character);
        pulled.filter_map(|(index, station)| Some((index, self.data.bodies[station.body?].character?)))
    }

    /// The part of `tension` (N) that counts against a rope with characters on it.
    fn load_of_characters(&mut self, rope: usize, tension: f64) -> f64 {
        let (mut load, first) = (tension, self.data.ropes[rope].stations.start);
        let is_loaded = |&&other: &&usize| self.work.plans[other].is_loaded();
        let is_alone = self.work.plans[rope].stage == Stage::Stiff
            && self.characters_on(rope).count() == 1
            && self.ropes.iter().filter(is_loaded).take(2).count() == 1;
        if !is_alone && self.work.plans[rope].stage == Stage::Stiff {
            let efforts = self.characters().map(|number| {
                let (stance, mass) = (&self.work.stances[number], self.data.characters[number].settings.mass);
                if stance.footed { 0.0 } else { stance.strength.min(mass * stance.intent.effort) }
            });
            load = (load - efforts.sum::<f64>()).max(0.0);
        }
        for index in 0..self.stations(rope).len() {
            let Some((_, number)) = self.characters_on(rope).find(|&(corner, _)| corner == index) else {
                continue;
            };
            let stance = &self.work.stances[number];
            if self.data.stations[first + index].response == Response::Weight && !stance.footed || load == 0.0
            {
                continue;
            } else if stance.footed && !is_alone {
                let most = stance.strength.max(self.burden(rope, index, number).counted);
                load = if self.work.stances[number].is_braced() { load } else { load.min(most) };
            } else {
                let Burden { counted, excess } = self.burden(rope, index, number);
                load = if is_alone { load.min(counted) } else { (load - excess).max(0.0) };
            }
        }
        load
    }

    /// Weight along the rope, and `m v²/span`.
    fn burden(&mut self, rope: usize, index: usize, number: usize) -> Burden {
        let (character, stance) = (&self.data.characters[number], &self.work.stances[number]);
        let (body, motion) = (&self.data.bodies[character.body], &self.work.motions[character.body]);
        let (along, span) = self.rope_from(rope, index);
        let pivot = self.stations(rope)[if index == 0 { 1 } else { index - 1 }];
        let pivot_velocity =
            pivot.driven().map_or(pivot.travel / self.dt, |body| self.work.motions[body].next.linear);
        let velocity = 0.5 * (motion.start.linear - stance.intent.gravity * self.dt + motion.next.linear)
            - pivot_velocity;
        let whirl = body.mass * (velocity - along * velocity.dot(along)).length_squared() / span.max(SHORT);
        let own_weight = -body.mass * stance.intent.gravity.dot(along);
        let weight = own_weight * (body.gravity.length() / stance.intent.gravity.length()).min(1.0);
        let mut kept =
            if character.keeps_momentum() || !character.settings.carry_momentum { whirl } else { 0.0 };
        // Over a floor in reach, its speed is a run and a jump: effort, not a swing.
        let (strength, limit) = (stance.strength, self.data.ropes[rope].state.settings.strength());
        if kept > strength && weight + kept > limit && self.floor_is_in_reach(number, along, span) {
            kept = strength;
        }
        let sign = self.work.plans[rope].pull().signum();
        Burden {
            counted: (sign * (weight + kept)).max(0.0),
            excess: (own_weight - weight + whirl - kept).max(0.0),
        }
    }

    /// Whether the character could stand on the floor below it without lengthening its rope.
    fn floor_is_in_reach(&mut self, number: usize, along: DVec3, span: f64) -> bool {
        let character = &self.data.characters[number];
        let drop = span * (1.0 - along.dot(character.state.up));
        let below = || self.sweeper.sweep(character.body, DVec3::ZERO, -character.state.up * drop, None);
        (drop > SHORT).then(below).flatten().is_some_and(|floor| character.state.is_floor(floor.normal))
    }
}
