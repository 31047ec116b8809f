//! Switches an AnimatableBody3D's `sync_to_physics` off while a rope may move it. With it on, the
//! rope's move and the game's would erase each other.
//!
//! The body's attachable carries a note of that, so that a copy of the body, or a scene saved
//! meanwhile, switches the setting on again.

use std::collections::{HashMap, HashSet};

use godot::classes::physics_server_3d::BodyState;
use godot::classes::{AnimatableBody3D, PhysicsServer3D};
use godot::prelude::*;
use leash_world::NodeId;

use crate::engine::node_ref::alive;
use crate::runtime::{read, with};

#[derive(Default)]
pub struct Overrides {
    /// The attachable that carries the note, by body.
    carriers: HashMap<NodeId, NodeId>,
    /// By attachable.
    notes: HashMap<NodeId, Note>,
    /// Attachables that came from a scene which was saved during an override.
    inherited: HashSet<NodeId>,
}

#[derive(Clone, Copy)]
struct Note {
    body: NodeId,
    /// False when the attachable was given an owner only so that it is saved with the body.
    had_owner: bool,
}

impl Overrides {
    pub(super) fn forget(&mut self, attachable: NodeId) -> Option<NodeId> {
        self.inherited.remove(&attachable);
        let note = self.notes.remove(&attachable)?;
        self.carriers.remove(&note.body);
        Some(note.body)
    }
}

pub fn is_noted(attachable: NodeId) -> bool {
    read(|runtime| {
        let overrides = &runtime.sync_overrides;
        overrides.notes.contains_key(&attachable) || overrides.inherited.contains(&attachable)
    })
}

pub fn begin(id: NodeId) {
    let synced = |body: &Gd<AnimatableBody3D>| body.is_sync_to_physics_enabled() && body.is_inside_tree();
    let Some(mut body) = alive(id).filter(synced) else { return };
    // The game may have switched it on again during an override.
    tear_up_note(id);
    let attachable = super::get_or_make(&body.clone().upcast());
    let earlier = read(|runtime| runtime.sync_overrides.notes.get(&attachable).copied());
    let has_owner = || alive::<Node>(attachable).is_some_and(|node| node.get_owner().is_some());
    let had_owner = earlier.map_or_else(has_owner, |note| note.had_owner);
    // It may have been carried here from another body.
    end_held(attachable);
    with(|runtime| {
        runtime.sync_overrides.notes.insert(attachable, Note { body: id, had_owner });
        runtime.sync_overrides.carriers.insert(id, attachable);
    });
    save_with_body(attachable);
    body.set_sync_to_physics(false);
}

/// Gives the setting back. Call at the end of a physics tick: the body then learns its present
/// transform from the step, before the game can write another.
pub fn end(id: NodeId) {
    let Some(mut body) = alive::<AnimatableBody3D>(id).filter(|_| tear_up_note(id)) else { return };
    switch_on(&mut body);
    if body.is_inside_tree() {
        let transform = body.get_global_transform().to_variant();
        PhysicsServer3D::singleton().body_set_state(body.get_rid(), BodyState::TRANSFORM, &transform);
    }
}

/// Returns whether there was one.
fn tear_up_note(body: NodeId) -> bool {
    let torn = with(|runtime| {
        let attachable = runtime.sync_overrides.carriers.remove(&body)?;
        Some((alive::<Node>(attachable)?, runtime.sync_overrides.notes.remove(&attachable)?))
    });
    let Some((mut attachable, note)) = torn else { return false };
    if !note.had_owner {
        attachable.set_owner(Gd::null_arg());
    }
    true
}

pub(super) fn save_with_body(attachable: NodeId) {
    let unowned = |node: &Gd<Node>| is_noted(attachable) && node.get_owner().is_none();
    let Some(mut node) = alive(attachable).filter(unowned) else { return };
    if let Some(body) = node.get_parent() {
        node.set_owner(&body.get_owner().unwrap_or(body));
    }
}

pub(super) fn end_held(attachable: NodeId) {
    let is_held = read(|runtime| runtime.sync_overrides.notes.contains_key(&attachable));
    let body = is_held.then(|| with(|runtime| runtime.sync_overrides.forget(attachable))).flatten();
    body.and_then(alive::<AnimatableBody3D>).iter_mut().for_each(switch_on);
}

/// For an attachable whose scene was saved during an override.
pub fn inherit(attachable: NodeId) {
    if !is_noted(attachable) {
        with(|runtime| runtime.sync_overrides.inherited.insert(attachable));
        end_inherited(attachable);
    }
}

pub(super) fn end_inherited(attachable: NodeId) {
    let body = super::object(attachable).and_then(|object| object.try_cast::<AnimatableBody3D>().ok());
    let is_inherited = |_: &_| with(|runtime| runtime.sync_overrides.inherited.remove(&attachable));
    body.filter(is_inherited).iter_mut().for_each(switch_on);
}

/// Outside the tree, the engine would then answer each new transform with an error. It starts to
/// listen for those by itself when the body enters.
fn switch_on(body: &mut Gd<AnimatableBody3D>) {
    let was_listening = body.is_local_transform_notification_enabled();
    body.set_sync_to_physics(true);
    if !body.is_inside_tree() {
        body.set_notify_local_transform(was_listening);
    }
}
