//! Reads and writes the engine's bodies.

mod dynamic;
mod inertia;
mod motion_tester;
mod movable;

use godot::classes::{CharacterBody3D, PhysicsBody3D, PhysicsServer3D, Window};
use godot::prelude::*;
use leash_core::body::{Outcome, SolverBody};

pub use dynamic::Dynamic;
pub use motion_tester::MotionTester;
pub use movable::Movable;

use super::convert::{to_core, to_godot};

pub fn read_character(character: &CharacterBody3D, body: &mut SolverBody) {
    let up = to_core(character.get_up_direction());
    let unit = |normal: Vector3| to_core(normal).normalize_or(up);
    let ceiling = || character.is_on_ceiling().then_some(-up);
    body.velocity = to_core(character.get_velocity());
    body.gravity = to_core(character.get_gravity());
    body.character.up = up;
    body.character.floor = character.is_on_floor().then(|| unit(character.get_floor_normal()));
    body.character.wall = character.is_on_wall().then(|| unit(character.get_wall_normal())).or_else(ceiling);
}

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
pub fn shift(mut node: Gd<Node3D>, outcome: &Outcome) {
    if let Ok(mut character) = node.clone().try_cast::<CharacterBody3D>() {
        let velocity = to_core(character.get_velocity()) + outcome.velocity_change;
        character.set_velocity(to_godot(velocity));
    }
    let position = to_core(node.get_global_position()) + outcome.shift;
    node.set_global_position(to_godot(position));
    // The engine has already sent this tick's transforms to the physics server.
    if node.is_instance_valid() && node.is_inside_tree() {
        node.force_update_transform();
    }
}
