//! Grows a batch from its tied bodies, through joints and through contacts with loose bodies.

use leash_core::body::Kind;

use super::batch::Batch;
use crate::host::{Host, Presence};
use crate::ids::NodeId;
use crate::world::World;

/// How many bodies may join through each tied one, nearest first. Any more are felt only by their push.
pub const MOST_NEIGHBOURS: usize = 48;

impl Batch {
    pub fn add_neighbours(&mut self, world: &mut World, host: &mut dyn Host) {
        self.joints.clear();
        for tied in 0..self.bodies.len() {
            let first = self.bodies.len();
            let (mut body, mut next) = (tied, first);
            while body < self.bodies.len() {
                self.meet_company(body, first + MOST_NEIGHBOURS, world, host);
                (body, next) = (next, next + 1);
            }
        }
        for found in 0..self.joints.len() {
            let (nodes, mut joint) = (self.joints[found].nodes, self.joints[found].joint);
            joint.bodies = nodes.map(|node| self.index_of(node?, world));
            if joint.bodies.map(|body| body.is_some()) == nodes.map(|node| node.is_some()) {
                self.data.joints.push(joint);
            }
        }
        for contact in 0..self.data.contacts.len() {
            self.data.contacts[contact].other =
                self.index_of(NodeId(self.data.contacts[contact].other_id), world);
        }
    }

    /// Reads what the body is joined to and what it touches, while the batch has fewer than `most` bodies.
    fn meet_company(&mut self, index: usize, most: usize, world: &mut World, host: &mut dyn Host) {
        if self.data.bodies[index].kind != Kind::Dynamic {
            return;
        }
        let first = self.joints.len();
        host.find_joints(self.bodies[index], &mut self.joints);
        for found in first..self.joints.len() {
            for node in self.joints[found].nodes.into_iter().flatten() {
                self.meet(node, most, world, host);
                self.index_of(node, world).inspect(|&joined| self.data.bodies[joined].is_cargo = false);
            }
        }
        for contact in self.data.bodies[index].contacts.clone() {
            let contact = self.data.contacts[contact];
            if contact.other_inverse_mass > 0.0 {
                self.meet(NodeId(contact.other_id), most, world, host);
            }
        }
    }

    fn meet(&mut self, node: NodeId, most: usize, world: &mut World, host: &mut dyn Host) {
        if self.index_of(node, world).is_some()
            || self.bodies.len() >= most
            || host.presence(node) != Presence::InTree
        {
            return;
        }
        let id = world.invite(node, host);
        world.wake_group_of(id);
        if world.ropes_on(node).any(|(_, rope)| rope.pulls() && rope.path.bodies().any(|body| body == id)) {
            // Its ropes slept, or have been solved without it. They join in from the next tick.
            world.bodies[id].is_coupled = true;
        } else if let Some(index) = self.read_body(id, &mut world.bodies[id], host) {
            self.data.bodies[index].is_cargo = true;
        }
    }
}
