//! Makes the node for the piece that is cut off a rope.

use godot::prelude::*;
use leash_world::{NodeId, RopeId};

use super::Leash;
use crate::engine::node_ref::{alive, node_id};
use crate::engine::parenting::takes_children;
use crate::engine::tree;
use crate::runtime::{self, ropes, rulers, signals};

/// Returns the piece beyond `distance`, unless an end was only untied. This runs scripts, and leaves its
/// signals in the queue.
pub fn cut(rope: RopeId, distance: f64) -> Option<NodeId> {
    if runtime::view(rope, |rope| rope.is_replica())? { None } else { cut_as_told(rope, distance) }
}

/// As [`cut`], on a follower too.
pub fn cut_as_told(rope: RopeId, distance: f64) -> Option<NodeId> {
    let may_cut = runtime::view(rope, |rope| rope.is_in_tree() && !rope.is_disposed())?;
    let leash = ropes::node_of::<Node3D>(rope).filter(|_| may_cut && !tree::in_editor())?;
    let (parent, shape) = (leash.get_parent()?, rulers::Shape::of(rope)?);
    let distance = runtime::view(rope, |rope| distance.clamp(0.0, rope.state.settings.max_length))?;
    if let Some(end) = runtime::edit(rope, |rope| rope.end_near(distance))? {
        ropes::rebind_quietly(rope, |rope| rope.untie(end));
        settle(rope, &shape, 0.0);
        return None;
    }

    let mut piece = Leash::new_alloc();
    let (other, id) = (piece.bind().rope(), node_id(&piece));
    piece.set_name(&leash.get_name().to_string());
    piece.set_transform(leash.get_transform());
    piece.set_visible(leash.is_visible());
    ropes::set_style(other, ropes::style(rope));
    let tool = runtime::view(rope, |rope| alive::<Node>(rope.holder?.tool)).flatten();
    let keeps_hand = tool.is_none_or(|tool| !tool.is_class("LeashGrapple"));
    let mut bends = Vec::new();
    ropes::with_fresh_guides(rope, |rope| bends = rope.cut(distance, other, keeps_hand));
    for rope in [rope, other] {
        let guides = runtime::view(rope, |rope| rope.path.guide_nodes().to_vec()).unwrap_or_default();
        ropes::set_guides(rope, guides.into_iter().map(alive));
    }
    ropes::rebind_quietly(rope, |_| ());
    signals::queue(node_id(&leash), "split", &[piece.to_variant()]);
    settle(rope, &shape, 0.0);

    let (parent, is_ready) = (node_id(&parent), takes_children(&parent));
    // Returns false if the parent refused. Nothing tells beforehand that it is busy with another child.
    let arrive = move || {
        let Some(piece) = alive::<Leash>(id).filter(|piece| piece.get_parent().is_none()) else {
            return true;
        };
        let Some(mut parent) = alive::<Node>(parent) else {
            piece.free();
            return true;
        };
        parent.add_child_ex(&piece).force_readable_name(true).done();
        if alive::<Leash>(id).is_some_and(|piece| piece.get_parent().is_none()) {
            return false;
        }
        runtime::edit(other, |piece| piece.restore_bends(&bends));
        settle(other, &shape, distance);
        true
    };
    if !(is_ready && arrive()) {
        signals::when_idle(move || _ = arrive());
    }
    Some(id)
}

fn settle(rope: RopeId, shape: &rulers::Shape, offset: f64) {
    shape.give_to(rope, offset);
    runtime::edit(rope, |rope| rope.fall_if_loose());
}
