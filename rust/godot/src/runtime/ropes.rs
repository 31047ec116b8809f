//! The changes to a rope that involve the engine as well as the world.

use godot::builtin::AnyArray;
use godot::init::is_main_thread;
use godot::prelude::*;
use leash_core::rope::Reason;
use leash_world::{NodeId, RopeId, RopeMut};

use super::{Runtime, attachables, read, view, with};
use crate::draw::RopeDrawing;
use crate::draw::style::LeashStyle;
use crate::engine::node_array::NodeArray;
use crate::engine::node_ref::{alive, is_under};
use crate::engine::{claims, departures};

pub fn add(leash: NodeId) -> RopeId {
    with(|runtime| {
        let rope = runtime.world.add_rope(leash);
        runtime.drawings.insert(rope, RopeDrawing::default());
        rope
    })
}

pub fn remove(rope: RopeId) {
    // Dropped outside, since a style's script may run as it goes.
    drop(with(|runtime| {
        runtime.world.remove_rope(rope, &mut runtime.host);
        (runtime.drawings.remove(rope), runtime.guides.remove(&rope))
    }));
}

/// The rope's node, unless that has been freed.
pub fn node_of<T: GodotClass>(rope: RopeId) -> Option<Gd<T>> {
    alive(view(rope, |rope| rope.node)?)
}

/// Also true once its node has been freed.
pub fn is_disposed(rope: RopeId) -> bool {
    view(rope, |rope| rope.is_disposed()).unwrap_or(true)
}

/// Whether another peer decides all about it.
pub fn is_only_watched(rope: RopeId) -> bool {
    view(rope, |rope| rope.is_only_watched(rope.host)).unwrap_or(false)
}

/// The signals wait in the queue.
pub fn dispose(rope: RopeId, reason: Reason) {
    super::edit(rope, |rope| rope.dispose(reason));
}

/// Makes a change to which nodes are involved, or how. It can run scripts, through new attachables.
pub fn rebind(rope: RopeId, change: impl FnOnce(&mut RopeMut)) {
    rebind_quietly(rope, change);
    install_attachables(rope, |_| true);
}

/// Runs no script. New attachables wait for the end of the frame.
pub fn rebind_quietly(rope: RopeId, change: impl FnOnce(&mut RopeMut)) {
    with_fresh_guides(rope, |rope| {
        change(rope);
        // A worker may not touch ends that are in the tree. Entering it rebinds the rope.
        if is_main_thread() || rope.is_in_tree() {
            rope.rebind();
        }
    });
}

pub fn enter_tree(rope: RopeId) {
    with_fresh_guides(rope, |rope| rope.enter_tree());
    // Its ancestors may be entering with it, and the engine then refuses them new children.
    let is_elsewhere =
        |object: &Gd<Node>| node_of::<Node>(rope).is_some_and(|leash| !is_under(&leash, object));
    install_attachables(rope, is_elsewhere);
}

pub fn exit_tree(rope: RopeId) {
    with_drawing(rope, RopeDrawing::hide);
    if view(rope, |rope| rope.announced) == Some(true) {
        // It was fading, and outside the tree it would never finish.
        node_of::<Node>(rope).into_iter().for_each(|mut leash| leash.queue_free());
    }
    match view(rope, |rope| (rope.node, rope.is_disposed())) {
        Some((leash, true)) => departures::leave_behind(leash),
        Some((leash, false)) => departures::follow_when_out(leash),
        None => {}
    }
    super::edit(rope, |rope| rope.exit_tree());
}

/// Decides the fate of the ropes whose nodes came or went. Call with no node half way out of the tree.
pub fn resolve_exits() {
    with(|runtime| runtime.world.take_exiting()).into_iter().for_each(resolve);
}

/// Follows the guide arrays that scripts have changed in place. One outside the tree may be a worker's.
pub fn follow_guides() {
    let changed: Vec<_> = with(|Runtime { world, guides, .. }| {
        let in_tree = |rope| world.rope(rope).is_some_and(|rope| rope.is_in_tree());
        guides
            .iter_mut()
            .filter_map(|(&rope, array)| (in_tree(rope) && array.take_change()).then_some(rope))
            .collect()
    });
    changed.into_iter().for_each(resolve);
}

/// In a game, the tick finds guides that enter the tree after their leash.
pub fn follow_guides_in_editor() {
    follow_guides();
    let has_arrival = |runtime: &Runtime, rope| {
        runtime.view(rope).is_some_and(|rope| rope.path.has_guide_arrived(rope.host))
    };
    let ropes: Vec<_> =
        read(|runtime| runtime.guides.keys().copied().filter(|&rope| has_arrival(runtime, rope)).collect());
    ropes.into_iter().for_each(resolve);
}

fn resolve(rope: RopeId) {
    // One that a worker is freeing must not be disposed for the ends that go with it.
    let is_with_worker = |runtime: &Runtime| {
        let taken = |leash| {
            claims::is_off_limits(leash) || !claims::exists(leash) || runtime.survivors.contains(&leash)
        };
        runtime.world.rope(rope).is_some_and(|rope| taken(rope.node))
    };
    if read(is_with_worker) {
        return;
    }
    with_fresh_guides(rope, |rope| if rope.world.is_editor { rope.rebind() } else { rope.resolve_exits() });
    install_attachables(rope, |_| true);
}

/// As [`super::edit`], for a rope that has been told of its guide array as it is now.
pub fn with_fresh_guides(rope: RopeId, action: impl FnOnce(&mut RopeMut)) {
    with(|runtime| {
        let guides = runtime.guides.get_mut(&rope).map(|array| {
            array.take_change();
            array.ids()
        });
        if let Some(mut rope) = runtime.edit(rope) {
            guides.into_iter().for_each(|guides| rope.path.set_guides(guides));
            action(&mut rope);
        }
    });
}

/// Comes last, so that the scripts which it runs find the leash in order.
fn install_attachables(rope: RopeId, may: impl Fn(&Gd<Node>) -> bool) {
    let waits = |runtime: &Runtime, node: &NodeId| runtime.host.awaited_attachables.contains_key(node);
    let nodes: Vec<_> =
        read(|runtime| runtime.world.nodes_of(rope).filter(|node| waits(runtime, node)).collect());
    let nodes = nodes.into_iter().filter(|_| is_main_thread());
    nodes.filter_map(alive).filter(may).for_each(|object| attachables::install(&object));
}

/// The array that scripts see.
pub fn share_guides(rope: RopeId) -> AnyArray {
    with(|runtime| runtime.guides.entry(rope).or_insert_with(|| NodeArray::new([])).share())
}

/// Takes effect when the rope is next rebound.
pub fn set_guides(rope: RopeId, guides: impl IntoIterator<Item = Option<Gd<Node3D>>>) {
    with(|runtime| runtime.guides.insert(rope, NodeArray::new(guides)));
}

/// Those that are neither null nor freed.
pub fn guides(rope: RopeId) -> Vec<Gd<Node3D>> {
    let ids = read(|runtime| runtime.guides.get(&rope).map(NodeArray::ids).unwrap_or_default());
    ids.into_iter().filter_map(alive).collect()
}

/// Swaps the ends, and leaves the path as it is. [`rebind`] must follow.
pub fn reverse(rope: RopeId) {
    super::edit(rope, |rope| rope.path.reverse());
    set_guides(rope, guides(rope).into_iter().rev().map(Some));
}

pub fn with_drawing<R>(rope: RopeId, action: impl FnOnce(&mut RopeDrawing) -> R) -> Option<R> {
    with(|runtime| runtime.drawings.get_mut(rope).map(action))
}

pub fn style(rope: RopeId) -> Option<Gd<LeashStyle>> {
    read(|runtime| runtime.drawings.get(rope)?.style())
}

pub fn set_style(rope: RopeId, style: Option<Gd<LeashStyle>>) {
    drop(with_drawing(rope, |drawing| drawing.set_style(style)));
}
