//! Works out which nodes a rope involves, and keeps the bodies' records in step with that.

use super::{RopeMut, World};
use crate::body::{Body, BodySettings, LastTick};
use crate::event::Event;
use crate::host::{Host, Presence};
use crate::ids::{BodyId, NodeId, RopeId};
use crate::path::{A, B, Tie};
use crate::rope::Status;

impl World {
    /// Records that the rope involves the node.
    pub(super) fn join(&mut self, node: NodeId, rope: RopeId, host: &mut dyn Host) -> BodyId {
        let body = self.track(node, host);
        self.bodies[body].ropes.insert(self.ropes[rope].serial, rope);
        body
    }

    /// The node's record, made if it has none.
    pub(super) fn track(&mut self, node: NodeId, host: &mut dyn Host) -> BodyId {
        *self.body_of_node.entry(node).or_insert_with(|| {
            self.bodies.insert_with_key(|id| {
                let class = host.track(id, node);
                Body {
                    node,
                    settings: class.attachable.map(|(_, settings)| settings).unwrap_or_default(),
                    attachable: class.attachable.map(|(attachable, _)| attachable),
                    can_move: class.can_move,
                    syncs_to_physics: class.syncs_to_physics,
                    ropes: Default::default(),
                    group: None,
                    last: LastTick::default(),
                    is_character: class.is_character,
                    conduct: None,
                    is_guest: false,
                    ridden: None,
                    is_coupled: false,
                }
            })
        })
    }

    pub(super) fn leave(&mut self, body: BodyId, rope: RopeId, host: &mut dyn Host) {
        self.bodies[body].ropes.remove(&self.ropes[rope].serial);
        self.review_movers(body);
        self.untrack_if_unused(body, host);
    }

    pub(super) fn untrack_if_unused(&mut self, body: BodyId, host: &mut dyn Host) {
        if self.bodies[body].ropes.is_empty() && !self.bodies[body].is_guest {
            self.body_of_node.remove(&self.bodies[body].node);
            self.bodies.remove(body);
            host.untrack(body);
        }
    }

    /// Gives an object an attachable's settings, if ropes involve it.
    pub fn attach(&mut self, object: NodeId, attachable: NodeId, settings: BodySettings) {
        let Some(id) = self.body_id(object) else { return };
        let body = &mut self.bodies[id];
        body.attachable = Some(attachable);
        if std::mem::replace(&mut body.settings, settings) != settings {
            body.ropes().collect::<Vec<_>>().into_iter().for_each(|rope| self.wake_rope(rope));
            self.review_movers(id);
        }
    }

    /// Leaves the object as it would be with no attachable, if this one was its own.
    pub fn detach(&mut self, object: NodeId, attachable: NodeId) {
        let own = |&id: &BodyId| self.bodies[id].attachable == Some(attachable);
        if let Some(id) = self.body_id(object).filter(own) {
            (self.bodies[id].attachable, self.bodies[id].settings) = Default::default();
            self.wake_body(id);
        }
    }
}

impl RopeMut<'_> {
    /// Call after anything changes about the rope's nodes.
    pub fn rebind(&mut self) {
        if self.serial == 0 {
            // Until then its nodes may belong to a loader thread.
            if !self.in_tree && self.also_listed.is_empty() {
                return;
            }
            self.serial = self.world.next_serial();
        }
        self.drop_lost_grips();
        self.world.ropes[self.id].path.refresh_guides(self.host);
        if self.world.is_editor {
            return self.note_hanging();
        }
        self.wake_with_bodies();
        let (mut old, old_listed) = (std::mem::take(&mut self.bodies), std::mem::take(&mut self.listed));
        // The next tick joins the wrapped ones again.
        let colliders = self.path.wrapping.iter_mut().flat_map(|wrapping| &mut wrapping.colliders);
        colliders.filter_map(|collider| collider.body.take()).for_each(|body| push_new(&mut old, body));
        if self.is_disposed() {
            self.path.ends.iter_mut().for_each(|end| end.body = None);
            self.path.ties_mut().for_each(|tie| tie.body = None);
        } else {
            self.join_bodies();
        }
        self.update_status();

        let (rope, bodies, listed) = (self.id, self.bodies.clone(), self.listed.clone());
        for &body in old_listed.iter().filter(|body| !listed.contains(body)) {
            let attachable = self.world.bodies[body].attachable;
            self.world.events.extend(attachable.map(|attachable| Event::Unlisted { rope, attachable }));
        }
        for &body in listed.iter().filter(|body| !old_listed.contains(body)) {
            self.tell(Event::Listed { rope, object: self.world.bodies[body].node });
        }
        for &body in old.iter().filter(|body| !bodies.contains(body)) {
            self.world.leave(body, rope, self.host);
        }
        bodies.into_iter().for_each(|body| self.world.review_movers(body));
    }

    /// None for a node that has been freed.
    fn join(&mut self, node: Option<NodeId>) -> Option<BodyId> {
        let node = node.filter(|&node| self.host.presence(node) != Presence::Freed)?;
        let body = self.world.join(node, self.id, self.host);
        push_new(&mut self.bodies, body);
        Some(body)
    }

    fn join_bodies(&mut self) {
        self.path.ends.iter_mut().for_each(|end| end.body = None);
        let mut ties: Vec<Tie> = self.path.ties().copied().collect();
        for tie in &mut ties {
            tie.record = self.join(tie.node).unwrap_or_default();
            self.join(tie.hand.and_then(|hand| hand.body));
        }
        self.join(self.holder.map(|holder| holder.tool));
        for tie in &mut ties {
            tie.body = self.join(tie.object(self.host));
            // Ropes that sleep on this body now have company.
            tie.body.inspect(|&body| self.world.wake_body(body));
        }
        self.path.ties_mut().zip(ties).for_each(|(tie, joined)| *tie = joined);

        for body in self.path.ends.map(|end| end.body).into_iter().flatten() {
            let node = self.world.bodies[body].node;
            // A rope outside the tree holds only what left with it.
            let holds = self.in_tree || self.host.presence(node) != Presence::InTree;
            if holds && !self.unlisted.contains(&node) {
                push_new(&mut self.listed, body);
            }
        }
        for object in self.also_listed.clone() {
            self.join(Some(object)).inspect(|&body| push_new(&mut self.listed, body));
        }
    }

    fn note_hanging(&mut self) {
        let is_gripped = self.path.grips().next().is_some();
        let set_ends = self.path.ends.iter().filter(|end| end.node.is_some()).count();
        self.path.hangs = set_ends < 2 && (is_gripped || set_ends == 1 && self.state.settings.dangles);
    }

    fn update_status(&mut self) {
        self.note_hanging();
        let ends = &self.path.ends;
        let on_one_body = ends[A].body.filter(|&body| ends[B].body == Some(body));
        let is_away = |node| self.host.presence(node) != Presence::InTree;
        let is_live = self.in_tree && !self.is_disposed();
        let status = if !is_live {
            Status::Loose
        } else if ends.iter().flat_map(Tie::nodes).chain(self.path.grips()).any(is_away) {
            Status::Waiting
        } else if ends.iter().any(|end| end.node.is_none()) && !self.path.hangs {
            Status::Loose
        } else if on_one_body.is_some_and(|body| self.world.bodies[body].can_move)
            && self.path.guides().is_empty()
        {
            Status::Looped
        } else {
            Status::Tied
        };
        self.tied_at = self.tied_at.or((status == Status::Tied).then_some(self.world.time));
        if std::mem::replace(&mut self.status, status) != status && status == Status::Looped {
            self.tell(Event::Looped(self.id));
        }
        if is_live && matches!(status, Status::Loose | Status::Looped) {
            self.forget_bends();
        }
        if !self.pulls() {
            self.let_go();
            self.path.spans.iter_mut().for_each(|spans| spans.forget_motion());
            if self.state.stop_pulling() && !self.is_disposed() {
                self.tell(Event::Slackened(self.id));
            }
        }
    }
}

fn push_new(list: &mut Vec<BodyId>, body: BodyId) {
    if !list.contains(&body) {
        list.push(body);
    }
}
