//! The scene tree as a whole.

use std::sync::OnceLock;

use glam::DVec3;
use godot::classes::{Engine, ProjectSettings, SceneTree, Viewport};
use godot::prelude::*;

use super::claims;
use super::connect::{callable_for_any_thread, connect};
use super::convert::to_core;

pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// The game is over and its nodes are being freed, or it has yet to start.
pub fn is_quitting() -> bool {
    scene_tree().and_then(|tree| tree.get_root()).is_none_or(|root| !root.is_inside_tree())
}

fn as_own_work(action: impl Fn() + Send + Sync + 'static) -> Callable {
    callable_for_any_thread("leash_deferred", move || {
        let _hold = claims::begin_work();
        action();
    })
}

/// Runs `action` when the engine next empties its queue of deferred calls, if the tree is running.
pub fn defer(action: impl Fn() + Send + Sync + 'static) {
    if !is_quitting() {
        as_own_work(action).call_deferred(&[]);
    }
}

/// Runs `action` in a later frame, whatever the pause and the time scale. For the main thread.
pub fn after(seconds: f64, action: impl Fn() + Send + Sync + 'static) {
    let Some(mut tree) = scene_tree().filter(|_| !is_quitting()) else { return };
    if let Some(mut timer) = tree.create_timer_ex(seconds).ignore_time_scale(true).done() {
        connect(&mut timer, "timeout", &as_own_work(action), None);
    }
}

/// Every viewport in the tree. Godot has no public list, but each joins this private group of the
/// engine's. The rendered tests fail if that changes.
pub fn viewports(tree: &Gd<SceneTree>) -> Vec<Gd<Viewport>> {
    tree.get_nodes_in_group("_viewports").iter_shared().filter_map(|node| node.try_cast().ok()).collect()
}

/// The project's gravity, which like the engine's worlds is read once.
pub fn gravity() -> DVec3 {
    static GRAVITY: OnceLock<DVec3> = OnceLock::new();
    *GRAVITY.get_or_init(|| {
        let setting = |name: &str| ProjectSettings::singleton().get_setting_with_override(name);
        let direction = setting("physics/3d/default_gravity_vector").try_to().unwrap_or(Vector3::DOWN);
        to_core(direction) * setting("physics/3d/default_gravity").try_to_relaxed::<f64>().unwrap_or_default()
    })
}
