//! Finds an object's attachable, or makes one and gets it into the tree.

use godot::prelude::*;

use super::LeashAttachable;
use crate::hub::sites::{self, Site};
use crate::hub::{self, signals};
use crate::node_ref::NodeRef;
use crate::parenting::takes_children;

pub fn is_leashed(object: InstanceId) -> bool {
    sites::find(object).is_some_and(|site| site.any_user(|tether| tether.is_listed_on(object)))
}

/// The attachable of an object, which must be a body or a node that has none.
pub fn find(object: &Gd<Node>) -> Option<Gd<LeashAttachable>> {
    let known = sites::find(object.instance_id()).and_then(|site| site.attachable.borrow().cloned());
    let awaited = || still_waiting(hub::awaited_attachable(object.instance_id())?);
    known
        .or_else(awaited)
        .or_else(|| object.get_children().iter_shared().find_map(|child| child.try_cast().ok()))
}

/// Gives a new site the settings of the attachable that its node has already.
pub fn adopt(site: &Site) {
    if site.is_new.replace(false) {
        site.node.get().and_then(find).inspect(|attachable| drop(attachable.bind().publish()));
    }
}

/// This can run scripts that listen for new children, and they may free it.
pub fn get_or_add(object: &Gd<Node>) -> Option<Gd<LeashAttachable>> {
    let attachable = NodeRef::to(&get_or_make(object));
    install(object);
    attachable.cloned()
}

/// Runs no script. A new one becomes the object's child on [`install`], or when the frame ends.
pub fn get_or_make(object: &Gd<Node>) -> Gd<LeashAttachable> {
    if let Some(found) = find(object) {
        return found;
    }
    let mut attachable = LeashAttachable::new_alloc();
    attachable.set_name("LeashAttachable");
    attachable.bind_mut().awaited_parent = NodeRef::to(object);
    attachable.bind().publish();
    let (object, child) = (object.instance_id(), attachable.instance_id());
    hub::await_attachable(object, Some(child));
    signals::defer(move || stop_waiting(object, child));
    attachable
}

/// Adds the attachable that the object is waiting for, if it can take one. This can run scripts.
pub fn install(object: &Gd<Node>) {
    let awaited = hub::awaited_attachable(object.instance_id());
    if let Some(attachable) = awaited.and_then(still_waiting).filter(|_| takes_children(object)) {
        add_to(object.clone(), &attachable);
    }
}

fn still_waiting(attachable: InstanceId) -> Option<Gd<LeashAttachable>> {
    let attachable = Gd::<LeashAttachable>::try_from_instance_id(attachable).ok()?;
    let waits = attachable.bind().awaited_parent.is_set();
    waits.then_some(attachable)
}

fn stop_waiting(object: InstanceId, attachable: InstanceId) {
    match (still_waiting(attachable), Gd::try_from_instance_id(object)) {
        (Some(attachable), Ok(object)) => add_to(object, &attachable),
        (Some(mut attachable), Err(_)) => attachable.queue_free(),
        (None, _) => {}
    }
    if hub::awaited_attachable(object) == Some(attachable) {
        hub::await_attachable(object, None);
    }
}

fn add_to(mut object: Gd<Node>, attachable: &Gd<LeashAttachable>) {
    object.add_child(attachable);
    if attachable.is_instance_valid() {
        LeashAttachable::be_saved_with_loan(attachable);
    }
}
