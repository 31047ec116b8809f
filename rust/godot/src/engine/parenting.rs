//! When a node can be given a child.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::node::InternalMode;
use godot::prelude::*;
use leash_world::NodeId;
use parking_lot::Mutex;

use super::connect::{connect, listener_for_any_thread, once};
use super::node_ref::{alive, node_id};
use super::{claims, tree};

/// The nodes that were given a child in this frame.
static NEW_PARENTS: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());
static IS_LISTENING: AtomicBool = AtomicBool::new(false);

/// While a node is getting its children ready, the engine refuses to add or remove any.
pub fn is_getting_ready(node: &Gd<Node>) -> bool {
    node.is_inside_tree() && !node.is_node_ready()
}

/// A node that is leaving the tree, after its children, would strand a new one. Nothing tells that
/// of a node with no children: see [`add_child`].
pub fn takes_children(node: &Gd<Node>) -> bool {
    let is_leaving = || children_of(node).next().is_some_and(|first| !first.is_inside_tree());
    !(is_getting_ready(node) || node.is_inside_tree() && is_leaving())
}

/// Use this to add a Leash or an attachable. If the parent turns out to be leaving the tree, the child
/// is taken out before the engine goes on to the next node.
pub fn add_child(mut parent: Gd<Node>, child: &Gd<Node>, mode: InternalMode) {
    if let Some(mut tree) = tree::scene_tree().filter(|_| parent.is_inside_tree() && !tree::is_quitting()) {
        if !IS_LISTENING.swap(true, Ordering::Relaxed) {
            let on_removed = listener_for_any_thread("leash_node_removed", |arguments| {
                let id = arguments.first().and_then(|node| node.object_id_unchecked());
                let is_new_parent = |id: &InstanceId| NEW_PARENTS.lock().remove(id);
                id.filter(is_new_parent).map(Gd::from_instance_id).iter().for_each(hold_stranded);
            });
            connect(&mut tree, "node_removed", &on_removed, None);
        }
        if NEW_PARENTS.lock().is_empty() {
            tree::defer(|| NEW_PARENTS.lock().clear());
        }
        NEW_PARENTS.lock().insert(parent.instance_id());
    }
    parent.add_child_ex(child).internal(mode).done();
}

/// Gives the children back when the node's whole branch is out.
fn hold_stranded(node: &Gd<Node>) {
    let parent = node_id(node);
    for (child, mode) in take_stranded(node) {
        let give_back = move || put_back(parent, child, mode);
        alive(parent).into_iter().for_each(|node| once(node, "tree_exited", give_back));
        // A handler may free the parent before that.
        tree::defer(move || {
            if !claims::exists(parent) {
                give_back();
            }
        });
    }
}

/// Call when a node has left the tree. A child that it was given on the way out is still inside,
/// which crashes the engine when it next sorts that child's groups.
pub fn fetch_stranded(node: &Gd<Node>) {
    let parent = node_id(node);
    take_stranded(node).into_iter().for_each(|(child, mode)| put_back(parent, child, mode));
}

fn take_stranded(node: &Gd<Node>) -> Vec<(NodeId, InternalMode)> {
    let is_ours = |child: &Gd<Node>| child.is_class("Leash") || child.is_class("LeashAttachable");
    let stranded = children_of(node).filter(|child| child.is_inside_tree() && is_ours(child));
    let parent = node_id(node);
    let take = |id: NodeId| {
        let (mut parent, child) = alive::<Node>(parent).zip(alive::<Node>(id))?;
        let is_listed = parent.get_children().contains(&child);
        parent.remove_child(&child);
        Some((id, if is_listed { InternalMode::DISABLED } else { InternalMode::BACK }))
    };
    stranded.map(|child| node_id(&child)).collect::<Vec<_>>().into_iter().filter_map(take).collect()
}

fn put_back(parent: NodeId, child: NodeId, mode: InternalMode) {
    let Some(mut child) = alive::<Node>(child).filter(|child| child.get_parent().is_none()) else { return };
    match alive::<Node>(parent) {
        Some(mut parent) => parent.add_child_ex(&child).internal(mode).done(),
        None => child.queue_free(),
    }
}

/// Internal ones too.
fn children_of(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    let count = node.get_child_count_ex().include_internal(true).done();
    (0..count).filter_map(|index| node.get_child_ex(index).include_internal(true).done())
}
