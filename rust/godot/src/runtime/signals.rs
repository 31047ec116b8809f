//! Signals wait here until no Rust borrow is held, since a handler may call or free anything.
//!
//! Methods flush before they return. Setters and notifications cannot, because gdext keeps their
//! object borrowed, so their signals go out at the end of the frame.

use std::collections::VecDeque;

use godot::classes::Object;
use godot::prelude::*;
use leash_world::NodeId;

use crate::engine::node_ref::{alive, is_freed};
use crate::engine::tree::defer;

#[derive(Default)]
pub struct Queue {
    entries: VecDeque<Queued>,
    idle_actions: Vec<Box<dyn FnOnce()>>,
    flush_is_due: bool,
}

enum Queued {
    Signal { emitter: NodeId, name: &'static str, arguments: Vec<Variant> },
    Action(Box<dyn FnOnce()>),
}

pub fn queue(emitter: NodeId, name: &'static str, arguments: &[Variant]) {
    push(Queued::Signal { emitter, name, arguments: arguments.to_vec() });
}

/// Runs `action` in its turn among the signals.
pub fn queue_action(action: impl FnOnce() + 'static) {
    push(Queued::Action(Box::new(action)));
}

/// Runs `action` with the engine's deferred calls, when it is not adding or removing any node.
pub fn when_idle(action: impl FnOnce() + 'static) {
    super::with(|runtime| runtime.signals.idle_actions.push(Box::new(action)));
    flush_later();
}

fn push(entry: Queued) {
    super::with(|runtime| runtime.signals.entries.push_back(entry));
    flush_later();
}

/// Call only with no bind and no borrow held.
pub fn flush() {
    while let Some(entry) = super::with(|runtime| runtime.signals.entries.pop_front()) {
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

pub fn flush_later() {
    if !super::with(|runtime| std::mem::replace(&mut runtime.signals.flush_is_due, true)) {
        defer(|| {
            super::with(|runtime| runtime.signals.flush_is_due = false);
            super::ropes::resolve_exits();
            super::with(|runtime| std::mem::take(&mut runtime.signals.idle_actions))
                .into_iter()
                .for_each(|action| action());
            flush();
        });
    }
}
