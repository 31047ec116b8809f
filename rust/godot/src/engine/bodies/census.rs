//! Notes the nodes that matter to ropes though no rope is tied to them, as they enter the tree.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{CharacterBody3D, Joint3D};
use godot::prelude::*;
use leash_world::NodeId;
use parking_lot::Mutex;

use super::joints::Record;
use crate::engine::claims;
use crate::engine::connect::listener_for_any_thread;
use crate::engine::connect::{callable_for_any_thread, connect};
use crate::engine::node_ref::{alive, node_id};
use crate::engine::{departures, tree};

static IS_WATCHING: AtomicBool = AtomicBool::new(false);
/// Characters that have entered the tree since they were last taken.
static CHARACTERS: Mutex<BTreeSet<NodeId>> = Mutex::new(BTreeSet::new());
/// Likewise joints; and those that have entered in this frame, which their scripts may yet be setting up.
static JOINTS: Mutex<BTreeMap<NodeId, Record>> = Mutex::new(BTreeMap::new());
static NEWEST_JOINTS: Mutex<Vec<NodeId>> = Mutex::new(Vec::new());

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
    let on_added = listener_for_any_thread("leash_node_added", |arguments| {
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
            characters.retain(|&id| claims::exists(id));
        }
    } else if node.clone().try_cast::<Joint3D>().is_ok() {
        departures::follow_when_out(node_id(node));
        let mut newest = NEWEST_JOINTS.lock();
        newest.push(node_id(node));
        if newest.len() == 1 {
            tree::defer(record_joints);
        }
    }
}

/// A joint's node shows its place only until its bodies move.
fn record_joints() {
    let (newest, mut joints) = (std::mem::take(&mut *NEWEST_JOINTS.lock()), JOINTS.lock());
    for joint in newest.into_iter().filter_map(alive::<Joint3D>).filter(|joint| joint.is_inside_tree()) {
        joints.insert(node_id(&joint), Record::of_joint(&joint, true));
        if joints.len().is_multiple_of(SWEEP_EVERY) {
            joints.retain(|&id, _| claims::exists(id));
        }
    }
}

pub fn take_new_joints() -> BTreeMap<NodeId, Record> {
    start();
    record_joints();
    std::mem::take(&mut JOINTS.lock())
}

pub fn take_new_characters() -> BTreeSet<NodeId> {
    start();
    std::mem::take(&mut CHARACTERS.lock())
}
