//! Finds the rope that the leash tool points at.

use godot::prelude::*;
use leash_core::drawn::Ray;

use crate::engine::convert::{to_core, to_godot};
use crate::nodes::tools::Tool;
use crate::nodes::tools::aim::{Hit, SIGHT_MARGIN};
use crate::runtime::clock::is_physics_busy;
use crate::runtime::rays::{self, RopeHit};

/// How many ropes that are hidden or out of range the aim may pass.
const MOST_PASSED: usize = 8;

/// The first rope within `radius` metres of the aim that is in range and in sight, and not in hand.
/// `wall` is the collider that the aim ends on.
pub(super) fn aimed_rope(tool: &Tool, wall: Option<&Hit>, radius: f64) -> Option<RopeHit> {
    let world = tool.node.in_tree().filter(|_| tool.is_usable())?.get_world_3d()?;
    let (from, to) = tool.aim_segment()?;
    let ray = Ray::new(to_core(from), to_core(wall.map_or(to, |wall| wall.position)), radius);
    // A thick ray reaches a little way through a wall.
    let is_seen = |point: Vector3| {
        is_physics_busy() || tool.cast(from, point.move_toward(from, SIGHT_MARGIN), |_| false).is_none()
    };
    let mut skipped = tool.held();
    for _ in 0..=MOST_PASSED {
        let hit = rays::cast(&world, &ray, &skipped)?;
        if tool.is_in_range(to_godot(hit.position)) && is_seen(to_godot(hit.position)) {
            return Some(hit);
        }
        skipped.push(hit.rope);
    }
    None
}
