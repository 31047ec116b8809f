//! Ropes that are solved together: read each body once, solve, write each body once.

use std::slice;

use glam::DVec3;
use leash_core::body::{DROWSY_SPEED, Kind, Outcome, Response, SolverBody};
use leash_core::character::Character;
use leash_core::solver::{Solver, SolverData, SolverStation, TickEvents};
use leash_core::spans::SpanEvent;

use super::sweeper::{BodySweeper, index_among};
use super::{Action, Output, Pace};
use crate::body::Body;
use crate::event::Event;
use crate::host::{BodySnapshot, FoundJoint, Host, Presence, Reading};
use crate::ids::{BodyId, GroupId, NodeId, RopeId};
use crate::path::{Station, Tie};
use crate::peers::Owner;
use crate::world::World;

/// Scratch space that is kept between ticks.
#[derive(Debug, Default)]
pub(super) struct Batch {
    /// The number of the present tick.
    pub tick: u64,
    pub pace: Pace,
    /// The share of what anchors moved in frames that is still left after this tick.
    kept_share: f64,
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

    /// Reads a rope, and those of its bodies that are not in the batch yet.
    pub fn add(&mut self, id: RopeId, world: &mut World, host: &mut dyn Host) {
        let (rope, bodies) = (&mut world.ropes[id], &mut world.bodies);
        rope.leave_group();
        let first = self.data.stations.len();
        rope.path.visit_mut(|station| {
            let station = match station {
                Station::End(tie) | Station::Guide(tie) => {
                    let index = tie.body.and_then(|id| self.read_body(id, &mut bodies[id], host));
                    self.read_tie(tie, tie.body.map(|id| &bodies[id]), index, host)
                }
                Station::Bend(bend, collider) => {
                    let id = collider.and_then(|collider| collider.body);
                    let index = id.and_then(|id| self.read_body(id, &mut bodies[id], host));
                    let body = id.map(|id| &bodies[id]);
                    SolverStation {
                        body: index,
                        position: bend.position,
                        // What ropes did to the body last tick is not the game's doing.
                        travel: bend.position
                            - bend.previous
                            - body.map_or(DVec3::ZERO, |body| body.last.shift),
                        response: body.map_or(Response::Anchor, |body| body.settings.response),
                        pulls_at_centre: false,
                        is_bend: true,
                    }
                }
            };
            self.data.stations.push(station);
        });
        let is_paused = !rope.processing || self.pace.is_paused && !host.is_running(rope.node);
        self.data.add_rope(rope.state, first);
        self.data.ropes[self.ropes.len()].state.winch.take_if(|_| is_paused);
        self.ropes.push(id);
    }

    /// Reads the characters that are carried, and those that ride a body of the batch.
    pub fn add_guests(&mut self, riders: &[(NodeId, NodeId)], world: &mut World, host: &mut dyn Host) {
        for &id in &world.guests {
            let body = &mut world.bodies[id];
            if body.is_carried() && host.presence(body.node) == Presence::InTree {
                self.read_body(id, body, host);
            }
        }
        for &(rider, ground) in riders {
            if self.index_of(ground, world).is_some() && host.presence(rider) == Presence::InTree {
                let id = world.invite(rider, host);
                self.read_body(id, &mut world.bodies[id], host);
            }
        }
    }

    pub fn index_of(&self, node: NodeId, world: &World) -> Option<usize> {
        index_among(&self.bodies, node, world)
    }

    /// `index` is its body's in the data, if that has been read.
    #[inline(always)]
    pub fn read_tie(
        &self,
        tie: &mut Tie,
        body: Option<&Body>,
        index: Option<usize>,
        host: &dyn Host,
    ) -> SolverStation {
        let known =
            body.filter(|body| index.is_some() && tie.node == Some(body.node)).map(|body| &body.last.pose);
        let (position, travel) = tie.advance(tie.tied_position(host, known), self.kept_share);
        SolverStation {
            body: index,
            position,
            travel,
            response: body.map_or(tie.response, |body| body.settings.response_to(tie.response)),
            pulls_at_centre: tie.hand.is_some(),
            is_bend: false,
        }
    }

    /// The body's index in the data, if it is one that can move.
    pub fn read_body(&mut self, id: BodyId, body: &mut Body, host: &mut dyn Host) -> Option<usize> {
        if body.can_move && self.bodies.get(body.last.index) == Some(&id) {
            return Some(body.last.index);
        }
        self.renew(id, body, host).then(|| self.push_body(id, body, host))
    }

    /// Brings the body's own record up to date. Returns whether it can move in this tick.
    #[inline(always)]
    pub fn renew(&mut self, id: BodyId, body: &mut Body, host: &mut dyn Host) -> bool {
        if !body.can_move {
            return false;
        }
        let (BodySnapshot { kind, pose, mass }, last) = (host.snapshot(id), &mut body.last);
        if self.pace.stops(kind) {
            return false;
        }
        let is_new = kind != last.kind || last.number + 1 != self.tick;
        if is_new {
            (last.shift, last.read) = Default::default();
        }
        if !std::mem::take(&mut last.is_resumed) && is_new {
            body.conduct.iter_mut().for_each(|conduct| conduct.forget_motion());
        }
        (last.kind, last.pose, last.number, body.group) = (kind, pose, self.tick, None);
        let read = &mut last.read;
        (read.kind, read.position, read.mass, read.contacts) = (kind, pose.origin.as_dvec3(), mass, 0..0);
        if kind == Kind::Dynamic {
            let reading = Reading {
                pose: &last.pose,
                afresh: std::mem::take(&mut last.is_stale) || is_new,
                dt: self.pace.tick.dt,
            };
            host.describe(id, reading, read, &mut self.data.contacts);
        }
        if !(read.position.is_finite() && read.velocity.is_finite()) {
            (*read, last.is_stale) = (SolverBody::default(), true);
        }
        true
    }

    /// Copies a renewed body into the data, and returns its index there.
    pub fn push_body(&mut self, id: BodyId, body: &mut Body, host: &dyn Host) -> usize {
        let index = self.bodies.len();
        body.last.index = index;
        self.bodies.push(id);
        self.data.bodies.extend_from_slice(slice::from_ref(&body.last.read));
        let read = &mut self.data.bodies[index];
        read.outcome = Outcome::default();
        if read.kind == Kind::Character {
            let state = host.describe_character(id, read);
            if read.velocity.is_finite() {
                let (settings, conduct) = (body.settings.character(), **body.conduct.get_or_insert_default());
                (read.mass, read.character) = (settings.mass, Some(self.data.characters.len()));
                self.data.characters.push(Character { body: index, settings, state, conduct });
            } else {
                *read = SolverBody::default();
            }
        }
        index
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
