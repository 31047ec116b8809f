//! Signals wait here until no Rust borrow is held, since a handler may call or free anything.
//!
//! Methods flush before they return. Setters and notifications cannot, because gdext keeps their
//! object borrowed, so their signals go out at the end of the frame.

use std::collections::VecDeque;

use godot::classes::Object;
use godot::prelude::*;

use crate::node_ref::is_freed;

#[derive(Default)]
pub struct Queue {
    entries: VecDeque<Entry>,
    idle_actions: Vec<Box<dyn FnOnce()>>,
    flush_is_due: bool,
}

enum Entry {
    Signal { emitter: InstanceId, name: &'static str, arguments: Vec<Variant> },
    Action(Box<dyn FnOnce()>),
}

pub fn queue(emitter: InstanceId, name: &'static str, arguments: &[Variant]) {
    push(Entry::Signal { emitter, name, arguments: arguments.to_vec() });
}

/// Runs `action` in its turn among the signals.
pub fn queue_action(action: impl FnOnce() + 'static) {
    push(Entry::Action(Box::new(action)));
}

/// Runs `action` with the engine's deferred calls, when it is not adding or removing any node.
pub fn when_idle(action: impl FnOnce() + 'static) {
    super::with(|hub| hub.signals.idle_actions.push(Box::new(action)));
    flush_later();
}

fn push(entry: Entry) {
    super::with(|hub| hub.signals.entries.push_back(entry));
    flush_later();
}

/// Call only with no bind and no borrow held.
pub fn flush() {
    while let Some(entry) = super::with(|hub| hub.signals.entries.pop_front()) {
        match entry {
            Entry::Action(action) => action(),
            Entry::Signal { emitter, name, mut arguments } => {
                let Ok(mut emitter) = Gd::<Object>::try_from_instance_id(emitter) else { continue };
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
    if !super::with(|hub| std::mem::replace(&mut hub.signals.flush_is_due, true)) {
        defer(|| {
            super::with(|hub| hub.signals.flush_is_due = false);
            super::settle();
            super::with(|hub| std::mem::take(&mut hub.signals.idle_actions))
                .into_iter()
                .for_each(|action| action());
            flush();
        });
    }
}

/// Runs `action` when the engine next empties its queue of deferred calls.
pub fn defer(action: impl Fn() + Send + Sync + 'static) {
    if !super::is_quitting() {
        Callable::from_sync_fn("leash_deferred", move |_| action()).call_deferred(&[]);
    }
}
