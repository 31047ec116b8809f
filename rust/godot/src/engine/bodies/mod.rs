//! Reads and writes the engine's bodies.

pub mod census;
mod character;
mod contacts;
mod dynamic;
mod fall_speed;
mod heartbeat;
mod inertia;
mod joints;
mod motion_tester;
mod movable;
mod riders;

use glam::DVec3;
use godot::classes::{CharacterBody3D, PhysicsBody3D, PhysicsServer3D, Window};
use godot::prelude::*;
use leash_core::body::Outcome;

pub use character::read_character;
pub use dynamic::Dynamic;
pub use fall_speed::FallSpeed;
pub use heartbeat::Heartbeat;
pub use joints::Joints;
pub use motion_tester::MotionTester;
pub use movable::Movable;
pub use riders::Riders;

use super::convert::{to_core, to_godot};

/// With physics on its own thread, what scripts did to bodies waits in a queue that direct states,
/// rays and sweeps pass by. Asking the server a question empties it.
pub fn catch_up(root: &Gd<Window>) {
    if let Some(world) = root.find_world_3d() {
        PhysicsServer3D::singleton().space_is_active(world.get_space());
    }
}

pub fn wake(body: &PhysicsBody3D) {
    let state =
        body.is_inside_tree().then(|| PhysicsServer3D::singleton().body_get_direct_state(body.get_rid()));
    state.flatten().into_iter().for_each(|mut state| state.set_sleep_state(false));
}

/// Moves a kinematic body or a character. This can run the node's script.
pub fn shift(node: Gd<Node3D>, outcome: &Outcome) {
    let position = to_core(node.get_global_position()) + outcome.shift;
    if let Some(mut character) =
        place(node, position).and_then(|node| node.try_cast::<CharacterBody3D>().ok())
    {
        character::finish_move(&mut character, outcome);
    }
}

/// This can run the node's script. Returns the node if it is still in the tree after that.
pub fn place(mut node: Gd<Node3D>, position: DVec3) -> Option<Gd<Node3D>> {
    let is_there = |node: &Gd<Node3D>| node.is_instance_valid() && node.is_inside_tree();
    node.set_global_position(to_godot(position));
    // The engine has already sent this tick's transforms to the physics server.
    if is_there(&node) {
        node.force_update_transform();
    }
    Some(node).filter(is_there)
}
