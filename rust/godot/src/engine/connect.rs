//! Connects Rust callables to the engine's signals.

use godot::classes::object::ConnectFlags;
use godot::obj::EngineBitfield;
use godot::prelude::*;

/// Use this in place of `Object::connect`. In the editor, that one records each Rust callable for
/// hot reloading, which this library does not do, and then warns about them when the editor closes.
pub fn connect(emitter: &mut Object, signal: &str, callable: &Callable, flags: Option<ConnectFlags>) {
    let flags = flags.map_or(0, |flags| flags.ord() as i64);
    emitter.call("connect", &[signal.to_variant(), callable.to_variant(), flags.to_variant()]);
}

/// A callable that any thread may call or drop.
pub fn callable_for_any_thread(name: &'static str, action: impl Fn() + Send + Sync + 'static) -> Callable {
    listener_for_any_thread(name, move |_| action())
}

/// Likewise, with the call's arguments.
pub fn listener_for_any_thread(
    name: &'static str,
    action: impl Fn(&[&Variant]) + Send + Sync + 'static,
) -> Callable {
    #[cfg(target_family = "wasm")]
    return Callable::from_fn(name, action);
    #[cfg(not(target_family = "wasm"))]
    Callable::from_sync_fn(name, action)
}

/// Runs `action` the next time that the node emits the signal.
pub fn once(mut node: Gd<Node>, signal: &str, action: impl Fn() + Send + Sync + 'static) {
    connect(&mut node, signal, &callable_for_any_thread("leash_once", action), Some(ConnectFlags::ONE_SHOT));
}
