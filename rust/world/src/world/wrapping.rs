//! When a rope's bends come and go, and when an obstacle ends it.

use glam::DVec3;
use leash_core::rope::Reason;
use leash_core::solid::Surroundings;
use leash_core::wrap::{Course, Obstruction, WrapEvent};

use super::RopeMut;
use crate::event::Event;
use crate::host::Presence;
use crate::ids::NodeId;
use crate::path::{LocalBend, Wrapping};

/// The lists of a [`Course`], kept between ropes and ticks.
#[derive(Debug, Default)]
pub(crate) struct CourseScratch {
    fixed: Vec<DVec3>,
    excluded: Vec<u64>,
}

impl RopeMut<'_> {
    pub fn set_obstruction(&mut self, obstruction: Obstruction) {
        if obstruction != self.path.obstruction {
            self.forget_bends();
            (self.path.obstruction, self.must_reach) = (obstruction, false);
        }
    }

    pub(super) fn forget_bends(&mut self) {
        let Some(mut wrapping) = self.path.wrapping.take() else { return };
        wrapping.wrap.reset();
        wrapping.bends.clear();
        self.report_contacts(&mut wrapping);
        self.state.slid = 0.0;
        self.wake();
    }

    /// Lays the rope through bends that [`Path::local_bends`](crate::path::Path::local_bends) gave.
    /// Set the obstruction and the ends first. The next tick finds the bends' edges again, and drops
    /// those that have none.
    pub fn restore_bends(&mut self, bends: &[LocalBend]) {
        if self.path.obstruction == Obstruction::Wrap {
            self.world.ropes[self.id].path.wrapping.get_or_insert_default().restore(bends, self.host);
            self.wake();
        }
    }

    /// One tick of a rope that meets obstacles, asleep or not.
    pub(crate) fn meet_obstacles(&mut self, scratch: &mut CourseScratch, obstacles: &mut dyn Surroundings) {
        self.read_course(scratch);
        let course = Course { fixed: &scratch.fixed, mask: self.collision_mask, excluded: &scratch.excluded };
        let mut wrapping = self.path.wrapping.take().unwrap_or_default();
        if wrapping.laid.is_empty() {
            wrapping.laid.extend(self.path.tie_kinds());
        }
        if self.path.obstruction == Obstruction::Wrap {
            self.follow_bends(&mut wrapping, &course, obstacles);
            self.path.wrapping = Some(wrapping);
            if std::mem::take(&mut self.must_reach) {
                self.lengthen_to_path();
            }
        } else if self.enabled && !self.is_replica() {
            if wrapping.wrap.is_obstructed(&course, |collider| self.is_tied_to(NodeId(collider)), obstacles) {
                self.dispose(Reason::Obstructed);
            } else {
                self.path.wrapping = Some(wrapping);
            }
        }
    }

    fn follow_bends(&mut self, wrapping: &mut Wrapping, course: &Course, obstacles: &mut dyn Surroundings) {
        if !wrapping.adopt_restored(course, self.host, obstacles) {
            return self.wake();
        }
        wrapping.wrap.update(course, obstacles);
        self.state.slid = wrapping.wrap.slid();
        if wrapping.read_bends() && self.world.is_asleep(self.id) {
            self.wake();
        }
        self.report_contacts(wrapping);
        wrapping.note_colliders(self.host);
        for collider in wrapping.colliders.iter_mut().filter(|collider| collider.body.is_none()) {
            if self.host.presence(collider.node) == Presence::InTree {
                let body = self.world.join(collider.node, self.id, self.host);
                self.world.wake_body(body);
                collider.body = Some(body);
            }
        }
    }

    /// Fills in the fixed points, and the moving bodies that carry them, which are never obstacles.
    fn read_course(&self, course: &mut CourseScratch) {
        course.fixed.clear();
        course.excluded.clear();
        for tie in self.path.ties() {
            // A swing keeps its energy only if it is pulled along the path that the tick began with,
            // and a character's script has already moved it on.
            let swings = self.state.taut && tie.body.is_some_and(|body| self.host.is_airborne(body));
            let before = tie.last_position.filter(|_| swings);
            course.fixed.push(before.unwrap_or_else(|| tie.tied_position(self.host, None)));
            let moving = tie.body.map(|body| &self.world.bodies[body]).filter(|body| body.can_move);
            // A hand may name no body to pull, and still be part of one.
            let round_hand = || self.host.body_of(tie.hand.and(tie.node)?);
            course.excluded.extend(moving.map(|body| body.node).or_else(round_hand).map(|node| node.0));
        }
    }

    /// Whether the collider is above or under a node that the rope is tied to.
    fn is_tied_to(&self, collider: NodeId) -> bool {
        let mut nodes = self.path.ties().filter_map(|tie| tie.node);
        nodes.any(|node| self.host.is_under(node, collider) || self.host.is_under(collider, node))
    }

    /// Tells of colliders met and left, and leaves those that carry no bend any more.
    fn report_contacts(&mut self, wrapping: &mut Wrapping) {
        let (rope, is_heard) = (self.id, self.path.obstruction == Obstruction::Wrap && !self.is_disposed());
        wrapping.wrap.report_contacts(|event| match event {
            _ if !is_heard => {}
            WrapEvent::Wrapped { collider, position } => {
                self.tell(Event::Wrapped { rope, collider: NodeId(collider), position });
            }
            WrapEvent::Unwrapped { collider } => {
                self.tell(Event::Unwrapped { rope, collider: NodeId(collider) })
            }
        });
        for body in wrapping.drop_bare_colliders() {
            self.world.wake_body(body);
            if self.bodies.contains(&body) {
                self.world.review_movers(body);
            } else {
                self.world.leave(body, rope, self.host);
            }
        }
    }
}
