//! Reads ropes and their bodies into a batch.

use std::slice;

use glam::DVec3;
use leash_core::body::{Kind, Outcome, Response, SolverBody};
use leash_core::character::Character;
use leash_core::solver::SolverStation;

use super::batch::Batch;
use super::sweeper::index_among;
use crate::body::Body;
use crate::host::{BodySnapshot, Host, Presence, Reading};
use crate::ids::{BodyId, NodeId, RopeId};
use crate::path::{Station, Tie};
use crate::world::World;

impl Batch {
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
}
