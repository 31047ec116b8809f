//! Follows the branches that have left the tree, since a worker may free them.
//!
//! Godot has no signal for a node that is about to be freed. But freeing a branch starts with taking
//! a child from its root, whose `child_order_changed` then fires on the thread that does it.

use std::collections::{BTreeMap, BTreeSet};

use godot::init::is_main_thread;
use godot::prelude::*;
use leash_world::NodeId;
use parking_lot::Mutex;

use super::claims;
use super::connect::{callable_for_any_thread, connect, once};
use super::node_ref::{alive, lineage, node_id};

/// For the root of each branch, the nodes to claim when another thread changes it.
static BRANCHES: Mutex<BTreeMap<NodeId, BTreeSet<NodeId>>> = Mutex::new(BTreeMap::new());
/// The nodes that will be followed when they leave the tree.
static AWAITED: Mutex<BTreeSet<NodeId>> = Mutex::new(BTreeSet::new());

/// Lives in a connection of the root's, and so as long as the root.
struct Branch(NodeId);

impl Branch {
    fn claim(&self) {
        let nodes = BRANCHES.lock().get_mut(&self.0).map(std::mem::take).unwrap_or_default();
        if !nodes.is_empty() {
            claims::claim(nodes);
        }
    }
}

impl Drop for Branch {
    fn drop(&mut self) {
        // A root with no children gives no earlier sign. The engine has yet to release its memory.
        self.claim();
        BRANCHES.lock().remove(&self.0);
    }
}

/// Call from the `tree_exited` of a node that Leash may yet look at.
pub fn follow(node: &Gd<Node>) {
    let Some(mut root) = lineage(node).last() else { return };
    let id = node_id(&root);
    if !BRANCHES.lock().contains_key(&id) {
        let branch = Branch(id);
        let on_change = move || {
            if !is_main_thread() {
                branch.claim();
            }
        };
        connect(&mut root, "child_order_changed", &callable_for_any_thread("leash_claim", on_change), None);
    }
    for member in [root, node.clone()] {
        let member_id = node_id(&member);
        if BRANCHES.lock().entry(id).or_default().insert(member_id) {
            once(member, "tree_entered", move || {
                BRANCHES.lock().get_mut(&id).map(|nodes| nodes.remove(&member_id));
                claims::release(member_id);
            });
        }
    }
}

/// As [`follow`], for a node that is still in the tree. Call it for each node whose id is kept for a
/// later tick, unless the host tracks that node. A second call costs a look-up.
pub fn follow_when_out(node: NodeId) {
    if AWAITED.lock().contains(&node) {
        return;
    }
    let Some(inside) = alive::<Node>(node).filter(|node| node.is_inside_tree()) else { return };
    AWAITED.lock().insert(node);
    once(inside, "tree_exited", move || {
        AWAITED.lock().remove(&node);
        match alive::<Node>(node) {
            // An earlier handler has put it back.
            Some(back) if back.is_inside_tree() => follow_when_out(node),
            out => out.iter().for_each(follow),
        }
    });
}

/// For a node that is leaving the tree, and will be freed on the main thread. Takes it out of its
/// branch as soon as the engine allows, which is before the game can give that to a worker.
pub fn leave_behind(node: NodeId) {
    let Some(leaving) = alive(node) else { return };
    once(leaving, "tree_exited", move || {
        let Some(root) = alive::<Node>(node).and_then(|node| lineage(&node).skip(1).last()) else { return };
        once(root, "tree_exited", move || {
            if let Some(child) = alive::<Node>(node).filter(|child| !child.is_inside_tree()) {
                child.get_parent().into_iter().for_each(|mut parent| parent.remove_child(&child));
            }
        });
    });
}
