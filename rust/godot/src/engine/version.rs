//! Where the engines and their versions differ.

use std::sync::LazyLock;

use godot::classes::{Engine, ProjectSettings};
use godot::init::GdextBuild;
use godot::prelude::*;

/// The engine reads these once too.
fn setting(name: &str) -> Variant {
    ProjectSettings::singleton().get_setting_with_override(name)
}

pub fn is_jolt() -> bool {
    static IS_JOLT: LazyLock<bool> =
        LazyLock::new(|| setting("physics/3d/physics_engine").to_string().contains("Jolt"));
    *IS_JOLT
}

pub fn has_physics_thread() -> bool {
    static HAS_THREAD: LazyLock<bool> =
        LazyLock::new(|| setting("physics/3d/run_on_separate_thread").booleanize());
    *HAS_THREAD
}

/// Jolt keeps its forces through a step of no length, and from Godot 4.6 on gravity is one of them.
pub fn piles_up_gravity() -> bool {
    is_jolt() && GdextBuild::since_api("4.6")
}

/// Whether the world is the first body of a joint that has only one.
pub fn world_comes_first() -> bool {
    static IS_FIRST: LazyLock<bool> =
        LazyLock::new(|| is_jolt() && setting("physics/jolt_physics_3d/joints/world_node") == 0.to_variant());
    *IS_FIRST
}

/// Godot makes deferred calls between a tick's timers and its step only for navigation's sake, and a
/// template may be built without that.
pub fn defers_to_before_the_step() -> bool {
    static HAS_NAVIGATION: LazyLock<bool> = LazyLock::new(|| {
        ["NavigationServer3D", "NavigationServer2D"]
            .iter()
            .any(|&name| Engine::singleton().has_singleton(name))
    });
    *HAS_NAVIGATION
}
