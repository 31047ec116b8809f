//! Signals wait here until no Rust borrow is held, since a handler may call or free anything.
//!
//! Methods flush before they return. Setters and notifications cannot, because gdext keeps their
//! object borrowed, so their signals go out at the end of the frame. All go out on the main thread.

use godot::classes::Object;
use godot::init::is_main_thread;
use godot::prelude::*;
use leash_world::NodeId;
use leash_world::signal_order::SignalOrder;

use crate::engine::claims;
use crate::engine::node_ref::{alive, is_freed};
use crate::engine::tree::{defer, is_quitting};

#[derive(Default)]
pub struct Queue {
    order: SignalOrder<Queued>,
    idle_actions: Vec<Box<dyn FnOnce()>>,
    flush_is_due: bool,
}

enum Queued {
    Signal { emitter: NodeId, name: &'static str, arguments: Vec<Variant> },
    Action(Box<dyn FnOnce()>),
}

pub fn queue(emitter: NodeId, name: &'static str, arguments: &[Variant]) {
    push(emitter, Queued::Signal { emitter, name, arguments: arguments.to_vec() });
}

/// Runs `action` in its turn among the node's signals.
pub fn queue_action(node: NodeId, action: impl FnOnce() + 'static) {
    push(node, Queued::Action(Box::new(action)));
}

/// Runs `action` with the engine's deferred calls, when it is not adding or removing any node.
pub fn when_idle(action: impl FnOnce() + 'static) {
    super::with(|runtime| runtime.signals.idle_actions.push(Box::new(action)));
    flush_later();
}

fn push(emitter: NodeId, entry: Queued) {
    super::with(|runtime| runtime.signals.order.push(emitter, entry));
    flush_later();
}

/// False so deep among handlers that a flush leaves its signals to an outer one.
pub fn can_flush() -> bool {
    super::read(|runtime| !runtime.signals.order.is_too_deep())
}

/// Call only with no bind and no borrow held.
pub fn flush() {
    if !is_main_thread() {
        return;
    }
    let _hold = claims::hold();
    while let Some(entry) = super::with(|runtime| runtime.signals.order.begin_next()) {
        let _turn = Turn;
        match entry {
            Queued::Action(action) => action(),
            Queued::Signal { emitter, name, mut arguments } => {
                let Some(mut emitter) = alive::<Object>(emitter) else { continue };
                // An earlier handler may have freed an argument, and typed handlers accept null.
                for argument in &mut arguments {
                    if is_freed(argument) {
                        *argument = Variant::nil();
                    }
                }
                emitter.emit_signal(name, &arguments);
            }
        }
    }
}

/// As [`flush`], for a node that is about to be freed: none of its signals is left waiting.
pub fn flush_all_of(node: NodeId) {
    queue_action(node, || ());
    flush();
}

/// The sending of one entry.
struct Turn;

impl Drop for Turn {
    fn drop(&mut self) {
        super::with(|runtime| runtime.signals.order.end());
    }
}

pub fn flush_later() {
    // Nothing can be deferred before the tree runs, and a later call must then try again.
    let is_due = |runtime: &mut super::Runtime| std::mem::replace(&mut runtime.signals.flush_is_due, true);
    if !super::read(|runtime| runtime.signals.flush_is_due) && !is_quitting() && !super::with_quietly(is_due)
    {
        defer(flush_when_idle);
    }
}

fn flush_when_idle() {
    super::with_quietly(|runtime| runtime.signals.flush_is_due = false);
    // A thread that loads resources runs its own deferred calls.
    if is_main_thread() {
        super::ropes::resolve_exits();
        super::with(|runtime| std::mem::take(&mut runtime.signals.idle_actions))
            .into_iter()
            .for_each(|action| action());
        flush();
    }
}
