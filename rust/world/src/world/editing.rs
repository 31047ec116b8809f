//! The changes that scripts and tools make to a rope.

use glam::{DVec3, Vec3};
use leash_core::rope::Settings;

use super::RopeMut;
use crate::ids::{BodyId, NodeId};
use crate::path::B;
use crate::release::Release;
use crate::rope::Holder;

/// m. An end this near to its saved place is there, but for rounding.
const SAME_PLACE: f64 = 1e-4;

impl RopeMut<'_> {
    /// An animation may key the same value every frame, which must not keep the rope awake.
    pub fn tune(&mut self, change: impl FnOnce(&mut Settings)) {
        let before = self.state.settings;
        change(&mut self.state.settings);
        if self.state.settings != before {
            self.wake();
        }
    }

    pub fn set_length(&mut self, length: f64) {
        self.state.take_up_to = None;
        self.tune(|settings| settings.max_length = length);
    }

    pub fn reel_to(&mut self, length: f64, speed: f64) {
        self.state.reel_to(length, speed);
        self.wake();
    }

    pub fn set_offset(&mut self, end: usize, offset: Vec3) {
        if std::mem::replace(&mut self.path.ends[end].offset, offset) != offset {
            // Moving the knot is not motion of the end.
            self.path.ends[end].last_position = None;
            self.wake();
        }
    }

    /// Gives an end another node, with the same offset. [`Self::rebind`] must follow.
    pub fn set_node(&mut self, end: usize, node: Option<NodeId>) {
        match self.path.ends[end].node {
            // A scene may load the hand first.
            None => self.path.ends[end].node = node,
            Some(_) => self.tie(end, node, self.path.ends[end].offset),
        }
    }

    /// Moves an end, which takes end B out of any hand. [`Self::rebind`] must follow.
    pub fn tie(&mut self, end: usize, node: Option<NodeId>, offset: Vec3) {
        // An end that is tied off from the hand takes the rope with it. Any other jumps.
        if self.path.ends[end].hand.is_none() {
            self.forget_bends();
        }
        self.path.ends[end].move_to(node, offset);
        if end == B {
            self.leave_holder(Release::Input);
        }
    }

    /// Has the object list the rope, whatever its ends. [`Self::rebind`] must follow.
    pub fn list_on(&mut self, object: NodeId) {
        self.unlisted.retain(|&other| other != object);
        if !self.world.body_id(object).is_some_and(|body| self.listed.contains(&body)) {
            self.also_listed.push(object);
        }
    }

    /// The opposite of [`Self::list_on`].
    pub fn unlist_from(&mut self, object: NodeId) {
        self.also_listed.retain(|&other| other != object);
        if self.path.has_end_on(object, self.host) && !self.unlisted.contains(&object) {
            self.unlisted.push(object);
        }
    }

    /// Makes it the newest rope in a tool's hand. [`Self::rebind`] must follow.
    pub fn give_to(&mut self, tool: NodeId) {
        self.holder = Some(Holder { tool, since: self.world.next_serial(), release: None });
    }

    /// Makes the rope long enough for ends that a tool has just moved.
    pub fn reach(&mut self) {
        self.world.ropes[self.id].path.refresh_guides(self.host);
        self.lengthen_to_path();
        self.state.forget_motion();
        self.must_reach = true;
    }

    pub(super) fn lengthen_to_path(&mut self) {
        let (path_length, length) = (self.path.length(self.host), self.own_length());
        self.state.reach(path_length, length);
    }

    /// After a load: an end that is where it was saved carries on from there, with its speed.
    pub fn resume_from(&mut self, saved: [Option<DVec3>; 2]) {
        for (end, saved) in self.world.ropes[self.id].path.ends.iter_mut().zip(saved) {
            end.last_position =
                end.position(self.host).filter(|now| saved.is_some_and(|at| now.abs_diff_eq(at, SAME_PLACE)));
        }
        for end in self.path.ends.into_iter().filter(|end| end.last_position.is_some()) {
            end.body.inspect(|&body| self.resume_swing(body));
        }
    }

    /// Takes a character's velocity as its momentum, before its script can erase that.
    fn resume_swing(&mut self, id: BodyId) {
        if self.state.tension != 0.0 && self.pulls() && self.host.is_airborne(id) {
            let (position, velocity) =
                (self.host.snapshot(id).pose.origin.as_dvec3(), self.host.character_velocity(id));
            let body = &mut self.world.bodies[id];
            body.conduct.get_or_insert_default().resume(position, velocity);
            body.last.is_resumed = true;
        }
    }

    /// Forgets how the rope and its bodies were moving, after a teleport.
    pub fn forget_motion(&mut self) {
        self.wake();
        self.state.forget_motion();
        self.path.spans.iter_mut().for_each(|spans| spans.forget_motion());
        self.forget_bends();
        for tie in self.world.ropes[self.id].path.ties_mut() {
            tie.last_position = None;
            if let Some(body) = tie.body.map(|body| &mut self.world.bodies[body]) {
                body.last.read.memory = Default::default();
                body.conduct.iter_mut().for_each(|conduct| conduct.forget_motion());
            }
        }
    }
}
