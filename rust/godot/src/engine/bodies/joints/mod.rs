//! The game's joints, by body: Joint3D nodes and those of physical bones.

mod freedoms;
mod record;

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::physics_server_3d::JointType;
use godot::classes::{Joint3D, PhysicalBone3D, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;
use leash_core::joint::{Hold, Joint};
use leash_world::{FoundJoint, NodeId};

pub use record::Record;

use super::movable::Movable;
use crate::engine::convert::{matrix_to_core, to_core};
use crate::engine::departures;
use crate::engine::node_ref::{alive, node_id};
use freedoms::Posture;

/// No signal tells that a joint has been given other bodies, so this many are looked at in each tick.
const LOOKS: usize = 128;

#[derive(Default)]
pub struct Joints {
    /// By the joint's node, or by the lower of its two bones.
    known: BTreeMap<NodeId, Known>,
    /// Each body with each of its joints.
    holds: BTreeSet<(NodeId, NodeId)>,
    last_looked_at: u64,
    /// The engine's number for the present tick, and that tick's length in seconds.
    tick: u64,
    dt: f64,
}

struct Known {
    record: Record,
    /// The last ticks in which it was looked at, and in which it was given to the solver.
    looked_at: u64,
    found: u64,
}

impl Joints {
    /// `newcomers` are the joints that have entered the tree.
    pub fn start_tick(&mut self, tick: u64, dt: f64, newcomers: impl IntoIterator<Item = (NodeId, Record)>) {
        (self.tick, self.dt) = (tick, dt);
        for (id, record) in newcomers {
            self.replace(id, Some(record));
            // It may have waited long for a first rope.
            self.known.entry(id).and_modify(|known| known.looked_at = 0);
            self.look_at(id);
        }
        for _ in 0..LOOKS.min(self.known.len()) {
            let next =
                self.known.range(NodeId(self.last_looked_at.saturating_add(1))..).chain(&self.known).next();
            let Some((&id, _)) = next else { return };
            self.last_looked_at = id.0;
            self.look_at(id);
        }
    }

    /// Call when ropes come to involve a bone.
    pub fn meet_bone(&mut self, bone: &Gd<PhysicalBone3D>) {
        if bone.is_inside_tree() && !self.is_on(node_id(bone)) {
            Record::of_bones(bone).into_iter().for_each(|(id, record)| self.replace(id, Some(record)));
        }
    }

    pub fn is_on(&self, body: NodeId) -> bool {
        !self.holds.is_empty() && self.on(body).next().is_some()
    }

    fn on(&self, body: NodeId) -> impl Iterator<Item = NodeId> {
        self.holds.range((body, NodeId(0))..=(body, NodeId(u64::MAX))).map(|&(_, joint)| joint)
    }

    /// Adds the body's joints that have not been found in this tick.
    pub fn find(&mut self, body: NodeId, joints: &mut Vec<FoundJoint>) {
        for id in self.on(body).collect::<Vec<_>>() {
            self.look_at(id);
            if let Some(known) = self.known.get_mut(&id)
                && std::mem::replace(&mut known.found, self.tick) != self.tick
            {
                joints.extend(read(id, &mut known.record, self.dt));
            }
        }
    }

    fn look_at(&mut self, id: NodeId) {
        let Some(known) = self.known.get_mut(&id).filter(|known| known.looked_at != self.tick) else {
            return;
        };
        let is_fresh = std::mem::replace(&mut known.looked_at, self.tick) + 1 == self.tick;
        match alive::<Node>(id).filter(|node| node.is_inside_tree()).map(Gd::try_cast::<Joint3D>) {
            None => self.replace(id, None),
            Some(Ok(joint)) if record::path_hashes(&joint) != known.record.path_hashes => {
                self.replace(id, Some(Record::of_joint(&joint, is_fresh)));
            }
            Some(_) => {}
        }
    }

    fn replace(&mut self, id: NodeId, record: Option<Record>) {
        for body in self.known.remove(&id).into_iter().flat_map(|known| known.record.bodies).flatten() {
            self.holds.remove(&(body, id));
        }
        if let Some(record) = record {
            self.holds.extend(record.bodies.into_iter().flatten().map(|body| (body, id)));
            self.known.insert(id, Known { record, looked_at: self.tick, found: 0 });
        }
    }
}

/// None for a joint that holds nothing now.
fn read(id: NodeId, record: &mut Record, dt: f64) -> Option<FoundJoint> {
    record.bodies.into_iter().flatten().for_each(departures::follow_when_out);
    let body = |side: usize| match record.bodies[side] {
        Some(body) => alive::<PhysicsBody3D>(body).filter(|body| body.is_inside_tree()).map(Some),
        None => Some(None),
    };
    let (bodies, node) = ([body(0)?, body(1)?], alive::<Joint3D>(id));
    if let Some(node) = &node {
        if PhysicsServer3D::singleton().joint_get_type(node.get_rid()) == JointType::MAX {
            return None;
        }
        node.clone().try_cast().iter().for_each(|pin| record.follow_pin(pin));
    }
    let frames = [0, 1].map(|side| record::frame_of(bodies[side].as_ref()) * record.frames[side]);
    let (mut freedoms, frame) = match node {
        Some(node) => (freedoms::of_joint(node, &Posture::of(frames), dt), frames[0]),
        None => (freedoms::of_bone(&*alive::<PhysicalBone3D>(id)?)?, frames[1]),
    };
    for freedom in freedoms.iter_mut().filter(|freedom| !record.is_exact && freedom.hold != Hold::Locked) {
        freedom.hold = Hold::Free;
    }
    let mut joint = Joint {
        pivot: to_core(frames[1].origin),
        axes: matrix_to_core(frame.basis),
        freedoms,
        ..Joint::default()
    };
    let nodes = bodies.map(|body| {
        let body = body?;
        if Movable::of(&body.clone().upcast()).is_some_and(|body| body.is_dynamic()) {
            return Some(node_id(&body));
        }
        let state = PhysicsServer3D::singleton().body_get_direct_state(body.get_rid())?;
        joint.fixed_velocity =
            to_core(state.get_velocity_at_local_position(frames[1].origin - body.get_global_position()));
        joint.fixed_spin = to_core(state.get_angular_velocity());
        None
    });
    (joint.pivot.is_finite() && joint.axes.is_finite()).then_some(FoundJoint { nodes, joint })
}
