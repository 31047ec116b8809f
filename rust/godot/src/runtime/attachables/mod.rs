//! Finds an object's attachable, or makes one and gets it into the tree.

pub mod sync_override;

use godot::classes::node::InternalMode;
use godot::init::is_main_thread;
use godot::prelude::*;
use leash_world::{BodySettings, NodeId};

use super::{hooks, read, with};
use crate::engine::node_ref::{alive, node_id, object_of};
use crate::engine::parenting::{add_child, takes_children};
use crate::engine::tree;

pub fn is_leashed(object: NodeId) -> bool {
    // A leash that a worker has freed stays listed until the frame ends.
    read(|runtime| runtime.world.ropes_listed_on(object).any(|(_, rope)| alive::<Node>(rope.node).is_some()))
}

/// The attachable of an object, which must be a body or a node that has none.
pub fn find(object: &Gd<Node>) -> Option<NodeId> {
    read(|runtime| {
        let known = runtime.world.body(node_id(object)).and_then(|body| body.attachable);
        known.or_else(|| runtime.host.attachable_under(object))
    })
}

/// Runs no script. A new one becomes the object's child on [`install`], or when the frame ends.
pub fn get_or_make(object: &Gd<Node>) -> NodeId {
    if let Some(found) = find(object) {
        return found;
    }
    let mut attachable = (hooks().new_attachable)();
    attachable.set_name("LeashAttachable");
    let (object, attachable) = (node_id(object), node_id(&attachable));
    start_waiting(object, attachable);
    with(|runtime| runtime.world.attach(object, attachable, BodySettings::default()));
    attachable
}

fn start_waiting(object: NodeId, attachable: NodeId) {
    with(|runtime| runtime.host.awaited_attachables.insert(object, attachable));
    // A worker's object stays its own until the worker says otherwise.
    if is_main_thread() {
        tree::defer(move || stop_waiting(object, attachable));
    }
}

/// Adds the attachable that the object is waiting for, if it can take one. This can run scripts.
pub fn install(object: &Gd<Node>) {
    let awaited = read(|runtime| runtime.host.awaited_attachables.get(&node_id(object)).copied());
    if let Some(attachable) = awaited.filter(|_| takes_children(object)) {
        stop_waiting(node_id(object), attachable);
    }
}

fn stop_waiting(object: NodeId, attachable: NodeId) {
    let waited = with(|runtime| {
        let awaited = &mut runtime.host.awaited_attachables;
        awaited.get(&object) == Some(&attachable) && awaited.remove(&object).is_some()
    });
    let child = waited.then(|| alive::<Node>(attachable)).flatten();
    let Some(mut child) = child.filter(|child| child.get_parent().is_none()) else { return };
    match alive::<Node>(object) {
        Some(parent) => {
            add_child(parent, &child, InternalMode::DISABLED);
            // Nothing tells that an object is busy with its last child, until it refuses another.
            if child.is_instance_valid() && child.get_parent().is_none() {
                start_waiting(object, attachable);
            }
            sync_override::save_with_body(attachable);
        }
        None => child.queue_free(),
    }
}

/// The object that an attachable speaks for, or will once it is that one's child.
pub fn object(attachable: NodeId) -> Option<Gd<Node>> {
    let parent = alive::<Node>(attachable)?.get_parent();
    parent.map(|parent| object_of(&parent)).or_else(|| {
        let is_own = |(object, own): (&NodeId, &NodeId)| (*own == attachable).then_some(*object);
        alive(read(|runtime| runtime.host.awaited_attachables.iter().find_map(is_own))?)
    })
}

pub fn settings(attachable: NodeId) -> BodySettings {
    read(|runtime| runtime.host.attachables.get(&attachable).copied().unwrap_or_default())
}

/// Changes an attachable's settings, and hands them to its object if ropes involve that.
pub fn change(attachable: NodeId, change: impl FnOnce(&mut BodySettings)) {
    let object = object(attachable);
    with(|runtime| {
        let settings = runtime.host.attachables.entry(attachable).or_default();
        change(settings);
        object.inspect(|object| runtime.world.attach(node_id(object), attachable, *settings));
    });
}

pub fn add(attachable: NodeId) -> NodeId {
    with(|runtime| runtime.host.attachables.insert(attachable, BodySettings::default()));
    attachable
}

/// Call when it has been given a parent.
pub fn arrive(attachable: NodeId) {
    sync_override::end_inherited(attachable);
    change(attachable, |_| ());
}

/// Leaves its object as that would be with no attachable.
pub fn withdraw(attachable: NodeId) {
    sync_override::end_held(attachable);
    if let Some(object) = object(attachable) {
        with(|runtime| runtime.world.detach(node_id(&object), attachable));
    }
}

pub fn remove(attachable: NodeId) {
    with(|runtime| {
        runtime.host.attachables.remove(&attachable);
        runtime.sync_overrides.forget(attachable);
    });
}
