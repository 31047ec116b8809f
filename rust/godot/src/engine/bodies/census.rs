//! Notes the nodes that matter to ropes though no rope is tied to them, as they enter the tree.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::CharacterBody3D;
use godot::prelude::*;
use leash_world::NodeId;
use parking_lot::Mutex;

use crate::engine::connect::{callable_for_any_thread, connect};
use crate::engine::node_ref::node_id;
use crate::engine::{departures, tree};

static IS_WATCHING: AtomicBool = AtomicBool::new(false);
/// Characters that have entered the tree since they were last taken.
static CHARACTERS: Mutex<BTreeSet<NodeId>> = Mutex::new(BTreeSet::new());

/// A game with no rope never takes them, so the freed ones are dropped after this many.
const SWEEP_EVERY: usize = 1024;

/// Call when the library starts, which is before there is a tree.
pub fn start_soon() {
    callable_for_any_thread("leash_census", start).call_deferred(&[]);
}

/// Notes all that is in the tree, and listens for more.
pub fn start() {
    let Some(mut tree) = tree::scene_tree().filter(|_| !tree::in_editor() && !tree::is_quitting()) else {
        return;
    };
    if IS_WATCHING.swap(true, Ordering::Relaxed) {
        return;
    }
    let on_added = Callable::from_sync_fn("leash_node_added", |arguments| {
        arguments.iter().filter_map(|node| node.try_to().ok()).for_each(|node| note(&node));
    });
    connect(&mut tree, "node_added", &on_added, None);
    let mut ahead: Vec<Gd<Node>> = tree.get_root().into_iter().map(Gd::upcast).collect();
    while let Some(node) = ahead.pop() {
        note(&node);
        ahead.extend(node.get_children_ex().include_internal(true).done().iter_shared());
    }
}

fn note(node: &Gd<Node>) {
    if node.clone().try_cast::<CharacterBody3D>().is_ok() {
        departures::follow_when_out(node_id(node));
        let mut characters = CHARACTERS.lock();
        if characters.insert(node_id(node)) && characters.len().is_multiple_of(SWEEP_EVERY) {
            characters.retain(|id| InstanceId::from_i64(id.0 as i64).lookup_validity());
        }
    }
}

pub fn take_new_characters() -> BTreeSet<NodeId> {
    start();
    std::mem::take(&mut CHARACTERS.lock())
}
