//! Fires the hook, and follows it until it catches or misses.

use glam::Vec3;
use godot::prelude::*;
use leash_world::NodeId;
use leash_world::flight::{Flight, Landing};
use leash_world::grapple::Release;

use super::hook::Hook;
use crate::draw::RopeDrawing;
use crate::engine::convert::{to_core, to_pose};
use crate::engine::node_ref::{alive, node_id};
use crate::nodes::leash::tie_point;
use crate::runtime::sessions::Standing;
use crate::runtime::shots::{self, Course, Shot};
use crate::runtime::signals;

impl Hook {
    /// Returns whether the hook caught, or is on its way to a target. The signals wait in the queue.
    pub fn fire(&self) -> bool {
        let may_fire = self.tool.is_usable() && self.tool.standing() != Standing::Watches;
        let (true, Some(grapple)) = (may_fire, self.tool.node.get()) else { return false };
        let Some(ray) = self.tool.aim_segment() else { return false };
        let id = node_id(grapple);
        let target = self.aimed().and_then(|hit| tie_point(grapple, hit.target.cloned(), hit.position));
        shots::miss(id);
        if self.rules.hook_speed.is_infinite() {
            signals::queue(id, "fired", &[]);
            return self.land(id, target);
        }
        // There is one hook, and it is leaving.
        self.release(Release::Input);
        let course = match &target {
            Some((target, offset)) => Course::Target(node_id(target), self.hooked_offset(*offset)),
            None => Course::Ray(ray.0, ray.1),
        };
        let Some(muzzle) = self.tool.muzzle() else { return false };
        let start = to_core(muzzle.get_global_position());
        // The goal stands for a target that goes before the first tick.
        let flight = Flight::new(start, to_core(ray.1));
        let (muzzle, drawing) = (node_id(&muzzle), RopeDrawing::default());
        shots::start(id, Shot { flight, course, muzzle, drawing, is_running: true });
        signals::queue(id, "fired", &[]);
        target.is_some()
    }

    /// Moves a hook in flight on by a tick.
    pub fn fly(&self) {
        let Some(id) = self.tool.node.id() else { return };
        let (Some(grapple), Some(muzzle)) = (self.tool.node.in_tree(), self.tool.muzzle()) else { return };
        // The authority may have given it a tether meanwhile.
        if !self.tool.held().is_empty() {
            return shots::miss(id);
        }
        let Some(course) = shots::edit(id, |shot| shot.course) else { return };
        let (target, goal) = match course {
            Course::Target(node, offset) => {
                let is_near = |node: &Gd<Node3D>| {
                    node.is_inside_tree() && node.get_world_3d() == grapple.get_world_3d()
                };
                let node = alive(node).filter(is_near);
                let goal = node.as_ref().map(|node| to_pose(node.get_global_transform()).place(offset));
                (node.map(|node| (node, offset)), goal)
            }
            Course::Ray(from, to) => {
                (None, self.tool.cast(from, to, |_| false).map(|hit| to_core(hit.position)))
            }
            Course::Wide => (None, None),
        };
        let travel = self.rules.hook_speed * grapple.get_physics_process_delta_time();
        let hand = to_core(muzzle.get_global_position());
        let landing = shots::edit(id, |shot| {
            shot.course = if target.is_some() { course } else { Course::Wide };
            shot.flight.goal = goal.unwrap_or(shot.flight.goal);
            shot.flight.advance(travel, hand, self.tool.max_range)
        });
        if let Some(landing) = landing.flatten() {
            let target = target.map(|(node, offset)| (node_id(&node), offset));
            shots::end(id);
            let target = target.and_then(|(node, offset)| Some((alive(node)?, offset)));
            self.land(id, target.filter(|_| landing == Landing::AtGoal));
        }
    }

    /// Tells the drawing of a hook in flight how and where it is seen.
    pub fn dress_shot(&self) {
        let (Some(grapple), Some(muzzle)) = (self.tool.node.in_tree(), self.tool.muzzle()) else { return };
        let world = grapple.get_world_3d().filter(|_| grapple.is_visible_in_tree());
        // The style before is dropped outside, since its script may run as it goes.
        drop(shots::edit(node_id(grapple), |shot| {
            (shot.muzzle, shot.is_running) = (node_id(&muzzle), grapple.can_process());
            shot.drawing.scenario = world.map(|world| world.get_scenario());
            shot.drawing.set_style(self.rules.style.clone())
        }));
    }

    fn land(&self, grapple: NodeId, target: Option<(Gd<Node3D>, Vec3)>) -> bool {
        let caught = target.is_some_and(|(target, offset)| self.attach(&target, offset));
        if !caught {
            signals::queue(grapple, "missed", &[]);
        }
        caught
    }
}
