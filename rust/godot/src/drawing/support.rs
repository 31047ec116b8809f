//! What a sleeping rope lies on.

use godot::prelude::*;

use crate::node_ref::NodeRef;
use crate::obstacles::collider_node;

/// A collider under a sleeping rope, and where it was when the rope fell asleep.
pub(super) struct Support {
    pub collider: u64,
    node: NodeRef,
    place: Option<Transform3D>,
}

impl Support {
    pub fn new(collider: u64) -> Self {
        let node = NodeRef::from(collider_node(collider));
        Self { collider, place: node.transform(), node }
    }

    pub fn has_moved(&self) -> bool {
        self.node.transform() != self.place
    }
}
