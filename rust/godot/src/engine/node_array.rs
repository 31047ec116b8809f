//! An array of nodes that scripts share, and may change in place.

use godot::builtin::AnyArray;
use godot::prelude::*;
use leash_world::NodeId;

use super::claims;
use super::node_ref::is_freed;

pub struct NodeArray {
    array: Array<Option<Gd<Node3D>>>,
    /// The array's hash when it was last looked at.
    seen: u32,
}

impl NodeArray {
    pub fn new(nodes: impl IntoIterator<Item = Option<Gd<Node3D>>>) -> Self {
        let array: Array<_> = nodes.into_iter().collect();
        Self { seen: array.hash_u32(), array }
    }

    /// Freed nodes become null, since `duplicate()` and `pack()` would read them and crash.
    pub fn share(&mut self) -> AnyArray {
        let entries = self.array.clone().upcast_any_array();
        for (index, node) in entries.iter_shared().enumerate() {
            if is_freed(&node) && !self.array.is_read_only() {
                self.array.set(index, None::<&Gd<Node3D>>);
            }
        }
        entries
    }

    /// Whether it has changed since this was last asked.
    pub fn take_change(&mut self) -> bool {
        let hash = self.array.hash_u32();
        std::mem::replace(&mut self.seen, hash) != hash
    }

    /// Of those that are neither null nor freed. It touches no node.
    pub fn ids(&self) -> Vec<NodeId> {
        let entries = self.array.clone().upcast_any_array();
        let ids = entries.iter_shared().filter_map(|node| node.object_id_unchecked());
        ids.map(|id| NodeId(id.to_i64() as u64)).filter(|&node| claims::exists(node)).collect()
    }
}
