//! What a script may do off the main thread, and the one error that it gets otherwise.

use godot::classes::node::ProcessThreadGroup;
use godot::init::is_main_thread;
use godot::obj::Inherits;
use godot::prelude::*;

use super::naming::describe;
use super::node_ref::lineage;

pub fn complaint(method: &str) -> String {
    format!("{method} must be called on the main thread. Use call_deferred()")
}

fn allow(allowed: bool, node: &Gd<impl Inherits<Node>>, method: &str) -> bool {
    if !allowed {
        godot_error!("{}: {}.", describe(&node.clone().upcast::<Node>()), complaint(method));
    }
    allowed
}

/// For a method that emits signals, changes the tree or asks the physics.
pub fn may_act(node: &Gd<impl Inherits<Node>>, method: &str) -> bool {
    allow(is_main_thread(), node, method)
}

/// For a method that reads other nodes, which may be in the tree even when this one is not.
pub fn may_look(node: &Gd<impl Inherits<Node>>, method: &str) -> bool {
    allow(is_main_thread() || is_in_thread_group(node), node, method)
}

/// For a method that changes only the node. As in Godot, any thread may change one outside the tree.
pub fn may_change(node: &Gd<impl Inherits<Node>>, method: &str) -> bool {
    let is_free = || !node.upcast_ref::<Node>().is_inside_tree();
    allow(is_main_thread() || is_free() || is_in_thread_group(node), node, method)
}

/// The main thread waits while such a node's scripts run.
fn is_in_thread_group(node: &Gd<impl Inherits<Node>>) -> bool {
    let mut groups = lineage(node).map(|node| node.get_process_thread_group());
    node.upcast_ref::<Node>().is_inside_tree()
        && groups.find(|group| *group != ProcessThreadGroup::INHERIT) == Some(ProcessThreadGroup::SUB_THREAD)
}
