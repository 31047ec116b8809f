//! What is still owed to bodies after a rope has let go of them.

use std::collections::BTreeMap;

use leash_core::body::Response;

use super::World;
use crate::event::Event;
use crate::ids::{BodyId, NodeId, RopeId};
use crate::rope::Status;

/// Seconds. Godot Physics remembers how long a woken body had been still, and at high tick rates
/// would put it back to sleep in mid-air before gravity gets it going.
const WAKING_TIME: f64 = 0.1;

#[derive(Debug, Default)]
pub(super) struct Owed {
    /// Seconds for which each body is yet to be kept awake.
    waking: BTreeMap<NodeId, f64>,
    /// Bodies that may be due their `sync_to_physics` back.
    unsynced: Vec<NodeId>,
}

impl Owed {
    pub fn is_empty(&self) -> bool {
        self.waking.is_empty() && self.unsynced.is_empty()
    }
}

/// What to do for bodies at the end of a tick.
#[derive(Debug, Default)]
pub struct Restores {
    pub keep_awake: Vec<NodeId>,
    /// No rope may move these any more.
    pub sync_again: Vec<NodeId>,
}

impl World {
    pub fn take_restores(&mut self, dt: f64) -> Restores {
        let keep_awake = self.owed.waking.keys().copied().collect();
        self.owed.waking.retain(|_, time_left| {
            *time_left -= dt;
            *time_left > 0.0
        });
        let mut sync_again = std::mem::take(&mut self.owed.unsynced);
        sync_again.retain(|&node| !self.body_id(node).is_some_and(|body| self.may_be_moved(body)));
        Restores { keep_awake, sync_again }
    }

    pub(super) fn keep_awake(&mut self, node: NodeId) {
        self.owed.waking.insert(node, WAKING_TIME);
        self.events.push_back(Event::TickDue);
    }

    /// Call when the ropes on a body, or their responses, have changed.
    pub(super) fn review_movers(&mut self, body: BodyId) {
        if !self.bodies[body].syncs_to_physics {
            return;
        }
        let node = self.bodies[body].node;
        if self.may_be_moved(body) {
            self.events.push_back(Event::MayMove(node));
        } else {
            self.owed.unsynced.push(node);
            self.events.push_back(Event::TickDue);
        }
    }

    fn may_be_moved(&self, id: BodyId) -> bool {
        let body = &self.bodies[id];
        let yields = |own| body.settings.response_to(own) != Response::Anchor;
        body.ropes().any(|rope: RopeId| {
            let rope = &self.ropes[rope];
            let tied = rope.path.ties().any(|tie| tie.body == Some(id) && yields(tie.response));
            let wrapped = || yields(Response::Auto) && rope.path.wrapped_bodies().any(|body| body == id);
            rope.enabled && matches!(rope.status, Status::Tied | Status::Exiting) && (tied || wrapped())
        })
    }
}
