//! Tells the world when a node that ropes involve leaves the tree.

use std::fmt;

use godot::builtin::RustCallable;
use godot::prelude::*;
use leash_world::NodeId;

use crate::engine::connect::connect;
use crate::engine::departures;
use crate::engine::node_ref::{alive, node_id};
use crate::engine::parenting::fetch_stranded;

/// Disposal starts with the first. The second also reaches a rope that a handler of the first ties.
const SIGNALS: [&str; 2] = ["tree_exiting", "tree_exited"];

/// All listeners of one node are equal, so the engine can find the one that is connected.
#[derive(PartialEq, Hash)]
struct Listener(NodeId);

impl fmt::Display for Listener {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("leash_node_left")
    }
}

impl RustCallable for Listener {
    fn invoke(&mut self, _: &[&Variant]) -> Variant {
        let id = self.0;
        super::with(|runtime| runtime.world.note_exit(id, &mut runtime.host));
        if let Some(node) = alive::<Node>(id).filter(|node| !node.is_inside_tree()) {
            departures::follow(&node);
            fetch_stranded(&node);
        }
        Variant::nil()
    }
}

pub fn listen(node: &mut Gd<Node>) {
    let listener = Callable::from_custom(Listener(node_id(node)));
    if !node.is_connected(SIGNALS[0], &listener) {
        SIGNALS.into_iter().for_each(|signal| connect(node, signal, &listener, None));
    }
}

/// A node outside the tree keeps its listener, which does no harm. A worker may be freeing it, and one
/// with no children is [claimed](departures) only while the engine clears its connections.
pub fn stop_listening(node: &mut Gd<Node>) {
    if node.is_inside_tree() {
        let listener = Callable::from_custom(Listener(node_id(node)));
        SIGNALS.into_iter().for_each(|signal| node.disconnect(signal, &listener));
    }
}
