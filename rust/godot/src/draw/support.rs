//! What a sleeping rope lies on.

use godot::prelude::*;
use leash_world::NodeId;

use crate::engine::node_ref::{NodeRef, alive};

/// A collider under a sleeping rope, and where it was when the rope fell asleep.
pub(super) struct Support {
    pub collider: u64,
    node: NodeRef,
    place: Option<Transform3D>,
}

impl Support {
    pub fn new(collider: u64) -> Self {
        let node = NodeRef::from(alive(NodeId(collider)));
        Self { collider, place: node.transform(), node }
    }

    pub fn has_moved(&self) -> bool {
        self.node.transform() != self.place
    }
}
