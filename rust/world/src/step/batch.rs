//! Ropes that are solved together: read each body once, solve, write each body once.

use glam::DVec3;
use leash_core::body::{DROWSY_SPEED, Kind};
use leash_core::solver::{Solver, SolverData, SolverStation, TickEvents};
use leash_core::spans::SpanEvent;

use super::sweeper::BodySweeper;
use super::{Action, Output, Pace};
use crate::event::Event;
use crate::host::{FoundJoint, Host};
use crate::ids::{BodyId, GroupId, RopeId};
use crate::path::Station;
use crate::peers::Owner;
use crate::world::World;

/// Scratch space that is kept between ticks.
#[derive(Debug, Default)]
pub(super) struct Batch {
    /// The number of the present tick.
    pub tick: u64,
    pub pace: Pace,
    /// The share of what anchors moved in frames that is still left after this tick.
    pub kept_share: f64,
    pub data: SolverData,
    solver: Solver,
    /// The world's names for the data's bodies and ropes.
    pub bodies: Vec<BodyId>,
    pub ropes: Vec<RopeId>,
    /// How many more ropes have been [stepped where they are](super::alone).
    pub stepped: usize,
    pub span_events: Vec<(RopeId, SpanEvent)>,
    pub joints: Vec<FoundJoint>,
    /// The groups that have just gone to sleep, by the solver's numbers for them.
    sleepers: Vec<Option<GroupId>>,
    pub outputs: Vec<Output>,
}

impl Batch {
    pub fn start_tick(&mut self, pace: Pace, kept_share: f64) {
        (self.tick, self.pace, self.kept_share) = (self.tick + 1, pace, kept_share);
    }

    pub fn len(&self) -> usize {
        self.ropes.len() + self.stepped
    }

    pub fn clear(&mut self) {
        self.data.clear();
        self.bodies.clear();
        self.ropes.clear();
        self.stepped = 0;
        self.span_events.clear();
        self.sleepers.clear();
        self.outputs.clear();
    }

    pub fn solve(&mut self, world: &mut World, host: &mut dyn Host) {
        if self.ropes.is_empty() && self.bodies.is_empty() {
            return;
        }
        self.split_among_peers(world, host);
        self.divide(world, host);
        let mut sweeper = BodySweeper { ids: &self.bodies, world, host };
        self.solver.step(&mut self.data, self.pace.tick, &mut sweeper);
        self.rejoin(world);
        for (index, &id) in self.ropes.iter().enumerate() {
            if let Some(net) = &mut world.ropes[id].net {
                net.solve.rejoin(&mut self.data, index, self.bodies.len());
            }
        }
        (0..self.ropes.len()).for_each(|index| self.write_rope(index, world));
        (0..self.bodies.len()).for_each(|index| self.write_body(index, world));
        for character in &self.data.characters {
            let id = self.bodies[character.body];
            **world.bodies[id].conduct.get_or_insert_default() = character.conduct;
            world.keep(id);
        }
    }

    /// Lets the solver pull only this peer's bodies.
    fn split_among_peers(&mut self, world: &mut World, host: &dyn Host) {
        for (index, &id) in self.ropes.iter().enumerate() {
            let Some(net) = &mut world.ropes[id].net else { continue };
            let session = &world.sessions[net.session];
            let owner_of = |index: usize| {
                let (body, mass) = (&world.bodies[self.bodies[index]], host.rigid_mass(self.bodies[index]));
                Owner {
                    peer: host.peer_of(body.node).filter(|&peer| session.is_playing(peer)),
                    body: body.node.0,
                    mass: mass.unwrap_or(body.settings.mass),
                    rigid: mass.is_some(),
                }
            };
            net.solve.split(&mut self.data, index, owner_of, self.pace.tick.dt);
        }
    }

    fn write_rope(&mut self, index: usize, world: &mut World) {
        let (solved, rope) = (&self.data.ropes[index], &mut world.ropes[self.ropes[index]]);
        // A winch that waits was left out.
        let waiting = rope.state.winch.filter(|_| !solved.events.reel_finished);
        rope.state = solved.state;
        rope.state.winch = solved.state.winch.or(waiting);
        let stations = &self.data.stations[solved.stations.clone()];
        let mut solved_stations = stations.iter();
        rope.path.visit_mut(|station| {
            if let (
                Station::End(tie) | Station::Guide(tie),
                Some(&SolverStation { body: Some(body), position, .. }),
            ) = (station, solved_stations.next())
            {
                tie.last_position = Some(position + self.data.bodies[body].outcome.shift);
            }
        });
        let Some(number) = solved.events.rested else { return };
        self.sleepers.resize(self.sleepers.len().max(number + 1), None);
        rope.group = Some(*self.sleepers[number].get_or_insert_with(|| world.groups.insert(())));
        for body in stations.iter().filter_map(|station| station.body) {
            if self.data.bodies[body].kind != Kind::Static {
                world.bodies[self.bodies[body]].group = rope.group;
            }
        }
    }

    fn write_body(&mut self, index: usize, world: &mut World) {
        let (id, solved) = (self.bodies[index], &self.data.bodies[index]);
        let body = &mut world.bodies[id];
        if let Some(number) = solved.outcome.rested.filter(|_| solved.outcome.is_coupled) {
            body.group = self.sleepers.get(number).copied().flatten();
        }
        let read = &mut body.last.read;
        (read.kind, read.memory, read.outcome) = (solved.kind, solved.memory, solved.outcome);
        self.put_out(id, world);
    }

    /// Lists what the host is to do for the outcome in the body's record.
    #[inline(always)]
    pub fn put_out(&mut self, id: BodyId, world: &mut World) {
        let body = &mut world.bodies[id];
        let (last, node) = (&mut body.last, body.node);
        let outcome = &last.read.outcome;
        (body.is_coupled, last.shift) = (outcome.is_coupled, outcome.shift);
        let action = match last.read.kind {
            Kind::Dynamic if outcome.is_held && body.group.is_some() => Action::Sleep,
            Kind::Dynamic if !outcome.is_held => Action::Coast,
            Kind::Dynamic => Action::Pull,
            _ if outcome.shift == DVec3::ZERO && outcome.velocity_change == DVec3::ZERO && !outcome.lands => {
                return;
            }
            _ => Action::Move,
        };
        self.outputs.extend([Output { body: id, node, action, outcome: *outcome }]);
        if action == Action::Coast && last.was_pulled && last.read.velocity.length() < DROWSY_SPEED {
            world.wake_body(id);
            world.bodies[id].last.was_pulled = false;
        } else if action != Action::Move {
            last.was_pulled = outcome.is_held;
        }
    }

    pub fn announce(&self, world: &mut World, host: &mut dyn Host) {
        for (&id, solved) in self.ropes.iter().zip(&self.data.ropes) {
            let TickEvents { broke, tightened, slackened, reel_finished, .. } = solved.events;
            if let Some(tension) = broke {
                let distance = self.span_events.iter().find_map(|event| match *event {
                    (rope, SpanEvent::BrokeAt(distance)) if rope == id => Some(distance),
                    _ => None,
                });
                let distance = distance.unwrap_or(0.5 * solved.state.settings.max_length);
                world.edit(id, host).into_iter().for_each(|mut rope| rope.overload(tension, distance));
            } else if tightened || slackened || reel_finished {
                world.events.extend(tightened.then_some(Event::Tightened(id)));
                world.events.extend(slackened.then_some(Event::Slackened(id)));
                world.events.extend(reel_finished.then_some(Event::ReelFinished(id)));
            }
        }
    }
}
