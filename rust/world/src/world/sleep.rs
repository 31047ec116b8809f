//! Waking. The solver says when a group may sleep; whatever disturbs one member wakes them all.

use leash_core::body::Kind;

use super::{RopeMut, World};
use crate::host::{Host, Presence};
use crate::ids::{BodyId, GroupId, RopeId};
use crate::path::Tie;

impl World {
    pub fn is_asleep(&self, rope: RopeId) -> bool {
        self.rope(rope).is_some_and(|rope| self.sleeps(rope.group))
    }

    pub(crate) fn sleeps(&self, group: Option<GroupId>) -> bool {
        group.is_some_and(|group| self.groups.contains_key(group))
    }

    pub(super) fn wake_rope(&mut self, id: RopeId) {
        let rope = &mut self.ropes[id];
        rope.group.take().and_then(|group| self.groups.remove(group));
        rope.state.wake();
    }

    /// As [`Self::wake_body`], if it sleeps.
    pub(crate) fn wake_group_of(&mut self, id: BodyId) {
        if self.sleeps(self.bodies[id].group) {
            self.wake_body(id);
        }
    }

    /// Wakes the ropes that sleep with it, and the body itself if they held it.
    pub(crate) fn wake_body(&mut self, id: BodyId) {
        let body = &mut self.bodies[id];
        body.last.is_stale = true;
        body.group.take().and_then(|group| self.groups.remove(group));
        if body.last.was_pulled {
            let node = body.node;
            self.keep_awake(node);
        }
    }

    /// Cargo may be kicked or taken away while its group sleeps.
    pub(crate) fn wake_guests_if_disturbed(&mut self, host: &mut dyn Host) {
        for &id in &self.guests {
            let body = &self.bodies[id];
            if self.sleeps(body.group)
                && body.is_coupled
                && (host.presence(body.node) != Presence::InTree || host.has_woken(id))
            {
                body.group.and_then(|group| self.groups.remove(group));
            }
        }
    }

    /// No signal tells of a sleeper whose body wakes, or whose anchor is moved.
    pub(crate) fn wake_if_disturbed(&mut self, id: RopeId, host: &mut dyn Host) {
        let rope = &self.ropes[id];
        let Some(group) = rope.group.filter(|&group| self.groups.contains_key(group)) else { return };
        let has_woken = |body: BodyId| self.bodies[body].last.kind == Kind::Dynamic && host.has_woken(body);
        let woken = rope.path.bodies().any(has_woken);
        let has_moved = |tie: &Tie| tie.last_position != Some(tie.tied_position(host, None));
        if woken || rope.path.ties().any(has_moved) {
            self.groups.remove(group);
        }
    }
}

impl RopeMut<'_> {
    /// Wakes the rope and its group.
    pub fn wake(&mut self) {
        self.world.wake_rope(self.id);
    }

    /// Stops the force at once, and wakes what it held.
    pub(super) fn let_go(&mut self) {
        self.path.ties_mut().for_each(Tie::forget_motion);
        self.wake_with_bodies();
    }

    pub(super) fn wake_with_bodies(&mut self) {
        self.wake();
        self.path.bodies().collect::<Vec<_>>().into_iter().for_each(|body| self.world.wake_body(body));
    }
}
