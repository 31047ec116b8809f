//! The one owner of ropes, bodies and groups. The rules that change them are in the modules below.

mod binding;
mod cutting;
mod distances;
mod editing;
mod grips;
mod guests;
mod lifetime;
mod restore;
mod sessions;
mod sleep;
mod time;
mod watch;
mod wrapping;

use std::collections::{HashMap, VecDeque};
use std::ops::{Deref, DerefMut};

use glam::DVec3;
use leash_core::polyline::unit_pull;
use leash_core::prefetch;
use slotmap::{SecondaryMap, SlotMap};

pub use distances::{Place, Push};
pub use restore::Restores;
pub(crate) use wrapping::CourseScratch;

use crate::body::Body;
use crate::event::Event;
use crate::host::{Host, Need};
use crate::ids::{BodyId, GroupId, NodeId, RopeId, SessionId};
use crate::peers::Session;
use crate::rope::{Ending, Rope};

/// One world serves every physics space.
#[derive(Debug, Default)]
pub struct World {
    /// In an editor, ropes have paths and are drawn, but involve no body and never go.
    pub is_editor: bool,
    pub(crate) ropes: SlotMap<RopeId, Rope>,
    pub(crate) bodies: SlotMap<BodyId, Body>,
    pub(crate) groups: SlotMap<GroupId, ()>,
    pub(crate) sessions: SlotMap<SessionId, Session>,
    watches: SecondaryMap<RopeId, watch::Watch>,
    watch_count: u64,
    body_of_node: HashMap<NodeId, BodyId>,
    /// Ropes in the tree, in their order of entry, which is the order in which they are solved.
    /// Those that left stay until [`Self::prune`].
    pub(crate) active: Vec<RopeId>,
    has_leavers: bool,
    /// Bodies that take part in the solve with or without a rope.
    pub(crate) guests: Vec<BodyId>,
    /// Ropes whose nodes came or went.
    exiting: Vec<RopeId>,
    /// How removed ropes ended, until their session has asked.
    endings: HashMap<RopeId, (SessionId, Ending)>,
    owed: restore::Owed,
    pub(crate) events: VecDeque<Event>,
    serial: u64,
    /// The rope that each grip holds.
    grips: HashMap<NodeId, RopeId>,
    /// The length (s) of last tick.
    pub(crate) dt: f64,
    /// s of ticks so far, without those in a pause.
    pub(crate) time: f64,
    /// Seconds of frames that ticks have yet to catch up with.
    frame_time: f64,
}

impl World {
    /// A rope that involves nothing until it enters the tree.
    pub fn add_rope(&mut self, node: NodeId) -> RopeId {
        self.ropes.insert(Rope::new(node))
    }

    pub fn rope(&self, id: RopeId) -> Option<&Rope> {
        self.ropes.get(id)
    }

    /// As [`Self::ropes_in_tree`], but unread, and with those that have left since the last [`Self::prune`].
    pub fn active_ids(&self) -> &[RopeId] {
        &self.active
    }

    /// Prefetches for a pass over the active ropes that has come to `index`. A rope leads to its bodies, and
    /// those to their nodes, so each is asked for one rope later than the last.
    pub fn look_ahead(&self, index: usize, host: &dyn Host, need: Need) {
        let rope = |ahead: usize| self.rope(*self.active.get(index + ahead)?);
        rope(3).into_iter().for_each(prefetch::value);
        let Some((soon, sooner)) = rope(2).zip(rope(1)) else { return };
        for (soon, sooner) in soon.path.ends.iter().zip(&sooner.path.ends) {
            if need == Need::All
                && let Some(body) = soon.body.and_then(|body| self.bodies.get(body))
            {
                prefetch::value(body);
            }
            host.expect(soon.record, sooner.record, need);
        }
    }

    pub fn view<'a>(&'a self, id: RopeId, host: &'a dyn Host) -> Option<RopeView<'a>> {
        Some(RopeView { rope: self.ropes.get(id)?, host })
    }

    pub fn edit<'a>(&'a mut self, id: RopeId, host: &'a mut dyn Host) -> Option<RopeMut<'a>> {
        self.ropes.contains_key(id).then(|| RopeMut::new(self, host, id))
    }

    /// Every rope in the tree, oldest first.
    pub fn ropes_in_tree(&self) -> impl Iterator<Item = (RopeId, &Rope)> {
        self.active.iter().filter_map(|&id| Some((id, self.ropes.get(id).filter(|rope| rope.in_tree)?)))
    }

    /// How many ropes were in the tree at the last [`Self::prune`], or have entered since.
    pub fn active_count(&self) -> usize {
        self.active.len()
    }

    /// Forgets the places of ropes that have left the tree. One that is back by then keeps its own.
    pub fn prune(&mut self) {
        if std::mem::take(&mut self.has_leavers) {
            self.active.retain(|&id| {
                self.ropes.get_mut(id).is_some_and(|rope| {
                    rope.is_active = rope.in_tree;
                    rope.is_active
                })
            });
        }
    }

    pub fn is_idle(&self) -> bool {
        self.active.is_empty() && self.guests.is_empty() && self.owed.is_empty()
    }

    pub fn body_id(&self, node: NodeId) -> Option<BodyId> {
        self.body_of_node.get(&node).copied()
    }

    pub fn body(&self, node: NodeId) -> Option<&Body> {
        self.bodies.get(self.body_id(node)?)
    }

    /// The ropes that involve the node in any way, oldest first.
    pub fn ropes_on(&self, node: NodeId) -> impl Iterator<Item = (RopeId, &Rope)> {
        self.body(node).into_iter().flat_map(Body::ropes).map(|id| (id, &self.ropes[id]))
    }

    /// The ropes that the object's attachable lists, oldest first.
    pub fn ropes_listed_on(&self, object: NodeId) -> impl Iterator<Item = (RopeId, &Rope)> {
        let body = self.body_id(object).unwrap_or_default();
        self.ropes_on(object).filter(move |(_, rope)| rope.listed.contains(&body))
    }

    /// The ropes in a tool's hand, newest last.
    pub fn held_by(&self, tool: NodeId) -> Vec<RopeId> {
        let holders = self.ropes_on(tool).filter_map(|(id, rope)| Some((id, rope.holder?)));
        let mut held: Vec<_> = holders.filter(|(_, holder)| holder.tool == tool).collect();
        held.sort_by_key(|(_, holder)| holder.since);
        held.into_iter().map(|(id, _)| id).collect()
    }

    /// The nodes that the rope involves, but for those that it only wraps.
    pub fn nodes_of(&self, rope: RopeId) -> impl Iterator<Item = NodeId> {
        self.rope(rope).into_iter().flat_map(|rope| &rope.bodies).map(|&body| self.bodies[body].node)
    }

    /// The sum of all ropes' forces on an object, in N.
    pub fn force_on(&self, object: NodeId, host: &dyn Host) -> DVec3 {
        let body = self.body_id(object);
        let force = |(_, rope): (RopeId, &Rope)| {
            let (points, bodies): (Vec<_>, Vec<_>) = rope.path.places(host).into_iter().unzip();
            let carried = (0..points.len()).filter(|&index| bodies[index] == body);
            let spans = rope.path.spans.as_ref().filter(|_| rope.pulls());
            let forces = spans.map(|spans| spans.forces(&rope.corners(&points, |_| 0.0)));
            let force = |index| {
                forces.as_ref().map_or_else(
                    || unit_pull(&points, index) * rope.state.tension,
                    |forces| forces.get(index).copied().unwrap_or_default(),
                )
            };
            carried.map(force).sum::<DVec3>()
        };
        self.ropes_on(object).map(force).sum()
    }

    /// A number larger than any before it.
    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }
}

/// A rope, with the host that knows where its nodes are.
#[derive(Clone, Copy)]
pub struct RopeView<'a> {
    rope: &'a Rope,
    pub host: &'a dyn Host,
}

impl RopeView<'_> {
    pub fn points(&self) -> Vec<DVec3> {
        self.path.points(self.host)
    }

    /// The path's length, in m.
    pub fn length(&self) -> f64 {
        self.path.length(self.host)
    }
}

impl Deref for RopeView<'_> {
    type Target = Rope;

    fn deref(&self) -> &Rope {
        self.rope
    }
}

/// A rope, with all that a change to it can touch.
pub struct RopeMut<'a> {
    pub world: &'a mut World,
    pub(crate) host: &'a mut dyn Host,
    pub id: RopeId,
}

impl<'a> RopeMut<'a> {
    fn new(world: &'a mut World, host: &'a mut dyn Host, id: RopeId) -> Self {
        world.watches.remove(id);
        Self { world, host, id }
    }

    pub fn view(&self) -> RopeView<'_> {
        RopeView { rope: self, host: self.host }
    }

    fn tell(&mut self, event: Event) {
        self.world.events.push_back(event);
    }
}

impl Deref for RopeMut<'_> {
    type Target = Rope;

    fn deref(&self) -> &Rope {
        &self.world.ropes[self.id]
    }
}

impl DerefMut for RopeMut<'_> {
    fn deref_mut(&mut self) -> &mut Rope {
        &mut self.world.ropes[self.id]
    }
}
