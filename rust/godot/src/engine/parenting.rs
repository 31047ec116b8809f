//! When a node can be given a child.

use godot::classes::node::InternalMode;
use godot::prelude::*;

use crate::engine::node_ref::NodeRef;

/// While a node is getting its children ready, the engine refuses to add or remove any.
pub fn is_getting_ready(node: &Gd<Node>) -> bool {
    node.is_inside_tree() && !node.is_node_ready()
}

/// A node that is leaving the tree, after its children, would strand a new one. Nothing tells that
/// of a node with no children: see [`fetch_stranded`].
pub fn takes_children(node: &Gd<Node>) -> bool {
    let is_leaving = || children_of(node).next().is_some_and(|first| !first.is_inside_tree());
    !(is_getting_ready(node) || node.is_inside_tree() && is_leaving())
}

/// Call when a node has left the tree. A child that it was given on the way out is still inside,
/// which crashes the engine when it next sorts that child's groups.
pub fn fetch_stranded(node: &Gd<Node>) {
    let is_ours = |child: &Gd<Node>| child.is_class("Leash") || child.is_class("LeashAttachable");
    let stranded = children_of(node).filter(|child| child.is_inside_tree() && is_ours(child));
    let parent = NodeRef::to(node);
    for child in stranded.map(|child| NodeRef::to(&child)).collect::<Vec<_>>() {
        if let (Some(mut parent), Some(child)) = (parent.cloned(), child.get()) {
            let is_listed = parent.get_children().contains(child);
            let mode = if is_listed { InternalMode::DISABLED } else { InternalMode::BACK };
            parent.remove_child(child);
            if child.is_instance_valid() && parent.is_instance_valid() && child.get_parent().is_none() {
                parent.add_child_ex(child).internal(mode).done();
            }
        }
    }
}

/// Internal ones too.
fn children_of(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    let count = node.get_child_count_ex().include_internal(true).done();
    (0..count).filter_map(|index| node.get_child_ex(index).include_internal(true).done())
}
