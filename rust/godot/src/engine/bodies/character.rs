//! Reads and writes a CharacterBody3D.

use glam::DVec3;
use godot::classes::CharacterBody3D;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::physics_server_3d::BodyAxis;
use godot::prelude::*;
use leash_core::body::{Outcome, SolverBody};
use leash_core::character::CharacterState;

use crate::engine::convert::{to_core, to_godot};
use crate::engine::direct::{Live, live};

/// Radians that the engine allows beyond `floor_max_angle`.
const FLOOR_ANGLE_MARGIN: f64 = 0.01;

pub fn read_character(character: &Live<CharacterBody3D>, body: &mut SolverBody) -> CharacterState {
    let up = to_core(character.get_up_direction()).normalize_or(DVec3::Y);
    let unit = |normal: Vector3| to_core(normal).normalize_or(up);
    let ceiling = || character.is_on_ceiling().then_some(-up);
    let finite = |vector: Vector3| if vector.is_finite() { to_core(vector) } else { DVec3::ZERO };
    body.velocity = to_core(character.get_velocity());
    body.gravity = finite(character.get_gravity());
    let axes = [BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z];
    CharacterState {
        up,
        floor: character.is_on_floor().then(|| unit(character.get_floor_normal())),
        wall: character.is_on_wall().then(|| unit(character.get_wall_normal())).or_else(ceiling),
        floor_cosine: (character.get_floor_max_angle() + FLOOR_ANGLE_MARGIN).cos(),
        floats: character.get_motion_mode() == i64::from(MotionMode::FLOATING.ord()),
        slid: finite(character.get_real_velocity()),
        platform: finite(character.get_platform_velocity()),
        free_axes: DVec3::from(axes.map(|axis| f64::from(!character.get_axis_lock(axis.ord().into())))),
    }
}

/// Call when it has been moved, which may have freed it.
pub(super) fn finish_move(mut character: Gd<CharacterBody3D>, outcome: &Outcome) {
    let Some(moved) = live(&character).filter(|node| node.is_inside_tree()) else { return };
    moved.set_velocity(to_godot(to_core(moved.get_velocity()) + outcome.velocity_change));
    if outcome.lands {
        character.apply_floor_snap();
    }
}
