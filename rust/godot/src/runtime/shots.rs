//! The grappling hooks that are in flight. Their lines are only drawings: they are no Leash, pull
//! nothing, and are neither saved nor sent.

use glam::{DVec3, Vec3};
use godot::prelude::*;
use leash_core::drawn::Route;
use leash_world::flight::Flight;
use leash_world::{BodyId, NodeId};

use super::{EngineHost, read, signals, with};
use crate::draw::{Moment, RopeDrawing};
use crate::engine::node_ref::{alive, is_under};

pub struct Shot {
    pub flight: Flight,
    pub course: Course,
    pub muzzle: NodeId,
    pub drawing: RopeDrawing,
    /// The grapple is not paused, so the hook is between two ticks' places.
    pub is_running: bool,
}

#[derive(Clone, Copy)]
pub enum Course {
    /// To a point that is local to this node.
    Target(NodeId, Vec3),
    /// To whatever a ray between these points hits. Only a tick may ask that of threaded physics.
    Ray(Vector3, Vector3),
    /// To the flight's goal, where there is nothing to hook.
    Wide,
}

pub fn start(grapple: NodeId, shot: Shot) {
    drop(with(|runtime| runtime.shots.insert(grapple, shot)));
}

pub fn is_flying(grapple: NodeId) -> bool {
    read(|runtime| runtime.shots.contains_key(&grapple))
}

pub fn tip(grapple: NodeId) -> Option<DVec3> {
    read(|runtime| Some(runtime.shots.get(&grapple)?.flight.tip(1.0)))
}

pub fn edit<R>(grapple: NodeId, action: impl FnOnce(&mut Shot) -> R) -> Option<R> {
    with(|runtime| runtime.shots.get_mut(&grapple).map(action))
}

/// Returns whether there was a shot. It is dropped outside, since a style's script may run as it goes.
pub fn end(grapple: NodeId) -> bool {
    is_flying(grapple) && with(|runtime| runtime.shots.remove(&grapple)).is_some()
}

/// Ends the grapple's shot, if it has one. The signal waits in the queue.
pub fn miss(grapple: NodeId) {
    if end(grapple) {
        signals::queue(grapple, "missed", &[]);
    }
}

pub fn miss_all_under(root: &Gd<Node>) {
    let grapples: Vec<_> = read(|runtime| runtime.shots.keys().copied().collect());
    let is_inside = |grapple: &NodeId| alive::<Node>(*grapple).is_some_and(|node| is_under(&node, root));
    grapples.into_iter().filter(is_inside).for_each(miss);
}

impl Shot {
    /// From the hook to the muzzle. It has no corners while that is away.
    pub(super) fn route(&self, host: &EngineHost, moment: Moment) -> Route {
        let Some(muzzle) = host.pose_at(moment, self.muzzle, BodyId::default()) else {
            return Route::default();
        };
        let (tip, muzzle) = (self.flight.tip(moment.blend_if(self.is_running)), muzzle.place(Vec3::ZERO));
        Route { taut: true, ..Route::between(tip, muzzle, tip.distance(muzzle)) }
    }
}
