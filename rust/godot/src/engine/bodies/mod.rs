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
use godot::classes::{PhysicsBody3D, PhysicsServer3D, Window};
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
use super::direct::{Live, live};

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
pub fn shift(body: Movable, outcome: &Outcome) {
    let shifted = |position| position + outcome.shift;
    match body {
        Movable::Rigid(body) => place(&body, shifted),
        Movable::Bone(body) => place(&body, shifted),
        Movable::Animatable(body) => place(&body, shifted),
        Movable::Character(body) => {
            place(&body, shifted);
            character::finish_move(body, outcome);
        }
    }
}

/// Puts a node that is in the tree where `to` says, given where it is. This can run the node's script.
pub fn place<T: Inherits<Node3D> + Inherits<Node>>(node: &Gd<T>, to: impl FnOnce(DVec3) -> DVec3) {
    let in_tree = || live(node).filter(|node| node.is_inside_tree());
    let Some(node) = in_tree() else { return };
    let from = to_core(node.get_global_transform().origin);
    node.set_global_position(to_godot(to(from)));
    // The engine has already sent this tick's transforms to the physics server.
    in_tree().into_iter().for_each(Live::force_update_transform);
}
