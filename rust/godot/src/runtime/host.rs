//! Answers the world's questions from the engine's nodes.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DVec3, Vec3};
use godot::classes::{CharacterBody3D, Engine, World3D};
use godot::prelude::*;
use leash_core::body::{Contact, Kind, SolverBody};
use leash_core::character::CharacterState;
use leash_core::prefetch;
use leash_core::solver::Blocked;
use leash_world::peers::Peer;
use leash_world::{
    Action, BodyClass, BodyId, BodySettings, BodySnapshot, FoundJoint, Host, Need, NodeId, Output, Pose,
    Presence, Reading, Sweep,
};
use slotmap::SecondaryMap;

use super::exits;
use crate::draw::Moment;
use crate::engine::bodies::{
    Dynamic, FallSpeed, Heartbeat, Joints, MotionTester, Movable, Riders, census, read_character,
};
use crate::engine::convert::{to_core, to_pose};
use crate::engine::direct::{Live, live};
use crate::engine::node_ref::{NodeRef, alive, body_of, is_under, node_id};
use crate::engine::{claims, tree};

/// The part of a body's node that paid to prefetch in Godot 4.6. A wrong guess costs only time.
const NODE_BYTES: Range<usize> = 640..1280;

#[derive(Default)]
pub struct EngineHost {
    bodies: SecondaryMap<BodyId, BodyNode>,
    tester: Option<MotionTester>,
    riders: Riders,
    joints: Joints,
    heartbeat: Option<Heartbeat>,
    /// The settings of every attachable.
    pub attachables: HashMap<NodeId, BodySettings>,
    /// Attachables that could not become their objects' children yet, by object.
    pub(super) awaited_attachables: HashMap<NodeId, NodeId>,
}

/// The engine's side of one of the world's bodies.
struct BodyNode {
    id: NodeId,
    spatial: NodeRef,
    /// Of the node, for prefetching.
    address: usize,
    movable: Option<Movable>,
    dynamic: Option<Dynamic>,
    fall_speed: Option<Box<FallSpeed>>,
}

impl EngineHost {
    /// The attachable that the object is waiting for, or else the first among its children.
    pub fn attachable_under(&self, object: &Gd<Node>) -> Option<NodeId> {
        let is_attachable = |node: &NodeId| self.attachables.contains_key(node);
        let awaited = self.awaited_attachables.get(&node_id(object)).copied().filter(is_attachable);
        awaited
            .or_else(|| object.get_children().iter_shared().map(|child| node_id(&child)).find(is_attachable))
    }

    /// As [`Host::pose`], at the moment given.
    pub fn pose_at(&self, moment: Moment, node: NodeId, record: BodyId) -> Option<Pose> {
        self.on_spatial(node, record, |node| moment.transform_of(node)).map(to_pose)
    }

    /// As [`Host::tied_place`], at the moment given.
    #[inline(always)]
    pub fn tied_place_at(&self, moment: Moment, node: NodeId, record: BodyId, local: Vec3) -> Option<DVec3> {
        self.on_spatial(
            node,
            record,
            #[inline(always)]
            |node| Some(to_pose(moment.transform_in_tree(node)).place(local)),
        )
    }

    /// Call in every tick. Returns whether the engine's bodies are ready for its forces.
    pub fn start_tick(&mut self, world: Option<Gd<World3D>>, dt: f64, is_paused: bool) -> bool {
        if self.bodies.is_empty() {
            self.heartbeat = None;
            return true;
        }
        self.heartbeat = self.heartbeat.take().or_else(|| world.map(Heartbeat::new));
        let Some(heartbeat) = &mut self.heartbeat else { return true };
        if let steps @ 1.. = heartbeat.take_empty_steps() {
            let present = self.bodies.values_mut().filter(|body| body.spatial.in_tree().is_some());
            let moved = present.filter(|body| body.movable.as_ref().is_some_and(Movable::is_dynamic));
            moved
                .filter_map(|body| body.dynamic.as_mut())
                .for_each(|dynamic| dynamic.cancel_own_forces(steps));
        }
        self.joints.start_tick(Engine::singleton().get_physics_frames() + 1, dt, census::take_new_joints());
        dt > 0.0 && heartbeat.take_beat(is_paused)
    }

    fn drop_idle_heartbeat(&mut self) {
        self.heartbeat.take_if(|_| self.bodies.is_empty());
    }

    /// Applies an output that is for a dynamic body.
    pub fn apply(&mut self, Output { body, action, outcome, .. }: &Output) {
        let Some(BodyNode { dynamic: Some(dynamic), movable: Some(movable), .. }) =
            self.bodies.get_mut(*body)
        else {
            return;
        };
        dynamic.prepare(outcome);
        match action {
            Action::Pull => dynamic.pull(outcome),
            Action::Sleep => dynamic.sleep(movable),
            Action::Coast | Action::Move => {}
        }
    }

    /// The body's node if that is in the tree, and what is known of the fall speed that its script keeps.
    pub fn take_for_move(&mut self, body: BodyId) -> Option<(Movable, Option<Box<FallSpeed>>)> {
        let body = self.bodies.get_mut(body)?;
        body.spatial.live().filter(|node| node.is_inside_tree())?;
        Some((body.movable.clone()?, body.fall_speed.take()))
    }

    pub fn keep_fall_speed(&mut self, body: BodyId, fall_speed: Box<FallSpeed>) {
        if let Some(body) = self.bodies.get_mut(body) {
            body.fall_speed = Some(fall_speed);
        }
    }

    fn character(&self, body: BodyId) -> Option<Live<'_, CharacterBody3D>> {
        let Some(Movable::Character(character)) = &self.bodies[body].movable else { return None };
        live(character)
    }

    #[inline(always)]
    fn on_spatial<R>(
        &self,
        node: NodeId,
        record: BodyId,
        read: impl FnOnce(&Live<Node3D>) -> Option<R>,
    ) -> Option<R> {
        let found;
        let spatial = match self.bodies.get(record).filter(|body| body.id == node) {
            Some(body) => body.spatial.live()?,
            None => {
                found = alive(node)?;
                live(&found)?
            }
        };
        read(&spatial)
    }
}

impl Host for EngineHost {
    fn presence(&self, node: NodeId) -> Presence {
        match alive::<Node>(node) {
            None if claims::is_off_limits(node) && claims::exists(node) => Presence::OutsideTree,
            None => Presence::Freed,
            Some(node) if node.is_inside_tree() => Presence::InTree,
            Some(_) => Presence::OutsideTree,
        }
    }

    fn pose(&self, node: NodeId, record: BodyId) -> Option<Pose> {
        self.pose_at(Moment::PHYSICS, node, record)
    }

    fn tied_place(&self, node: NodeId, record: BodyId, local: Vec3) -> Option<DVec3> {
        self.tied_place_at(Moment::PHYSICS, node, record, local)
    }

    fn body_of(&self, node: NodeId) -> Option<NodeId> {
        body_of(&alive::<Node>(node)?).as_ref().map(node_id)
    }

    fn is_under(&self, node: NodeId, root: NodeId) -> bool {
        alive::<Node>(node).zip(alive::<Node>(root)).is_some_and(|(node, root)| is_under(&node, &root))
    }

    fn peer_of(&self, node: NodeId) -> Option<Peer> {
        Some(alive::<Node>(node)?.get_multiplayer_authority())
    }

    fn track(&mut self, body: BodyId, id: NodeId) -> BodyClass {
        let Some(mut node) = alive::<Node>(id) else { return BodyClass::default() };
        exits::listen(&mut node);
        let movable = Movable::of(&node);
        if let Some(Movable::Bone(bone)) = &movable {
            self.joints.meet_bone(bone);
        }
        let class = BodyClass {
            can_move: movable.is_some(),
            is_character: matches!(movable, Some(Movable::Character(_))),
            syncs_to_physics: matches!(movable, Some(Movable::Animatable(_))),
            attachable: self
                .attachable_under(&node)
                .map(|attachable| (attachable, self.attachables[&attachable])),
        };
        let address = live(&node).map_or(0, |node| node.address());
        let spatial = node.try_cast().ok().into();
        self.bodies.insert(body, BodyNode { id, spatial, address, movable, dynamic: None, fall_speed: None });
        class
    }

    fn untrack(&mut self, body: BodyId) {
        let Some(mut body) = self.bodies.remove(body) else { return };
        if self.bodies.is_empty() && self.heartbeat.is_some() {
            // No tick may come to do this.
            tree::defer(|| super::with(|runtime| runtime.host.drop_idle_heartbeat()));
        }
        // With physics on its own thread, a body's state outlives its node and must not be touched.
        if let Some(mut node) = alive::<Node>(body.id) {
            body.dynamic.iter_mut().for_each(Dynamic::stop_reporting_contacts);
            exits::stop_listening(&mut node);
        }
    }

    fn expect(&self, soon: BodyId, sooner: BodyId, need: Need) {
        match (self.bodies.get(soon), need) {
            (Some(body), Need::All) => prefetch::value(body),
            (Some(body), Need::Pose) => prefetch::value(&body.spatial),
            (None, _) => {}
        }
        let Some(body) = self.bodies.get(sooner) else { return };
        prefetch::bytes(body.address, NODE_BYTES);
        body.dynamic.iter().filter(|_| need == Need::All).for_each(Dynamic::prefetch);
    }

    fn snapshot(&self, body: BodyId) -> BodySnapshot {
        self.bodies[body].movable.as_ref().and_then(Movable::snapshot).unwrap_or(BodySnapshot::LOST)
    }

    fn describe(
        &mut self,
        body: BodyId,
        Reading { pose, afresh, dt }: Reading,
        to: &mut SolverBody,
        contacts: &mut Vec<Contact>,
    ) {
        let BodyNode { movable: Some(movable), dynamic, .. } = &mut self.bodies[body] else { return };
        if dynamic.is_none() {
            *dynamic = Dynamic::new(movable);
        }
        let Some(dynamic) = dynamic else { return to.kind = Kind::Static };
        if afresh {
            dynamic.expire();
        }
        if to.memory.is_blank() {
            dynamic.forget_motion();
        }
        dynamic.read(movable, pose, to, contacts, dt);
    }

    fn describe_character(&self, body: BodyId, to: &mut SolverBody) -> CharacterState {
        self.character(body).map(|character| read_character(&character, to)).unwrap_or_default()
    }

    fn character_velocity(&self, body: BodyId) -> DVec3 {
        self.character(body).map_or(DVec3::ZERO, |character| to_core(character.get_velocity()))
    }

    fn find_riders(&mut self, riders: &mut Vec<(NodeId, NodeId)>) {
        self.riders.find(self.tester.get_or_insert_default(), riders);
    }

    fn has_company(&self, body: BodyId) -> bool {
        let body = &self.bodies[body];
        self.joints.is_on(body.id) || body.dynamic.as_ref().is_some_and(Dynamic::has_contacts)
    }

    fn find_joints(&mut self, body: BodyId, joints: &mut Vec<FoundJoint>) {
        self.joints.find(self.bodies[body].id, joints);
    }

    fn gravity(&self) -> DVec3 {
        tree::gravity()
    }

    fn velocity_at(&self, body: BodyId, point: DVec3) -> Option<DVec3> {
        let body = self.bodies.get(body).filter(|body| body.spatial.in_tree().is_some())?;
        body.movable
            .as_ref()?
            .velocity_at(point, body.dynamic.as_ref().map_or(Vector3::ZERO, Dynamic::centre))
    }

    fn is_running(&self, node: NodeId) -> bool {
        alive::<Node>(node).is_some_and(|node| node.is_inside_tree() && node.can_process())
    }

    fn has_woken(&mut self, body: BodyId) -> bool {
        let body = &mut self.bodies[body];
        body.dynamic
            .as_mut()
            .zip(body.movable.as_ref())
            .is_some_and(|(dynamic, movable)| dynamic.has_woken(movable))
    }

    fn is_airborne(&self, body: BodyId) -> bool {
        self.character(body).is_some_and(|character| !character.is_on_floor())
    }

    fn rigid_mass(&self, body: BodyId) -> Option<f64> {
        self.bodies[body].movable.as_ref()?.rigid_mass()
    }

    fn sweep(&mut self, body: BodyId, sweep: Sweep) -> Option<(Blocked, NodeId)> {
        let rid = self.bodies[body].movable.as_ref()?.rid()?;
        self.tester.get_or_insert_default().sweep(rid, sweep)
    }
}
