//! Finds what a tool points at.

use godot::classes::{Camera3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;

use super::Tool;
use crate::engine::node_ref::{NodeRef, is_under};
use crate::runtime::clock;

leash_core::numbered! {
    AimMode {
        Forward = "AIM_FORWARD",
        Cursor = "AIM_CURSOR",
    }
}

/// How many colliders a ray may skip before it gives up.
const MOST_SKIPS: usize = 64;

/// m. A line of sight stops this short of its ends, which may lie on surfaces.
pub(super) const SIGHT_MARGIN: f32 = 0.05;

#[derive(Clone)]
pub struct Hit {
    pub target: NodeRef,
    pub position: Vector3,
}

impl Tool {
    /// The aim's origin and direction. There is none without a camera or an `aim` node.
    pub(super) fn aim_ray(&self) -> Option<(Vector3, Vector3)> {
        let viewport = self.node.in_tree()?.get_viewport()?;
        let aim = self.aim.in_tree().cloned().or_else(|| viewport.get_camera_3d().map(Gd::upcast))?;
        if self.aim_mode == AimMode::Cursor
            && let Some(camera) = aim.clone().try_cast::<Camera3D>().ok().or_else(|| viewport.get_camera_3d())
        {
            let cursor = self.buttons.cursor().unwrap_or_else(|| viewport.get_mouse_position());
            return Some((camera.project_ray_origin(cursor), camera.project_ray_normal(cursor)));
        }
        let transform = aim.get_global_transform();
        Some((transform.origin, (-transform.basis.col_c()).try_normalized()?))
    }

    pub(super) fn is_in_range(&self, position: Vector3) -> bool {
        self.muzzle().is_some_and(|muzzle| {
            f64::from(muzzle.get_global_position().distance_to(position)) <= self.max_range
        })
    }

    /// The aim, from its origin to past all that is within range of the muzzle.
    pub(super) fn aim_segment(&self) -> Option<(Vector3, Vector3)> {
        let (origin, direction) = self.aim_ray()?;
        let reach = self.max_range as f32 + origin.distance_to(self.muzzle()?.get_global_position());
        Some((origin, origin + direction * reach))
    }

    /// The first thing along the aim, if it is within range of the muzzle.
    pub(super) fn aimed_hit(&self) -> Option<Hit> {
        let (from, to) = self.aim_segment()?;
        self.cast(from, to, |_| false).filter(|hit| self.is_in_range(hit.position))
    }

    /// Looks now, or answers with the last tick's hit when physics is busy on its own thread.
    pub(super) fn look(&self, now: impl FnOnce() -> Option<Hit>) -> Option<Hit> {
        let hit = if clock::is_physics_busy() { self.last_hit.clone() } else { now() };
        hit.filter(|hit| hit.target.in_tree().is_some())
    }

    pub(super) fn is_players(&self, node: &Gd<Node3D>) -> bool {
        self.player().is_some_and(|player| is_under(node, &player))
    }

    /// Casts a ray that passes through the player's colliders and those that `skip` names.
    pub(super) fn cast(&self, from: Vector3, to: Vector3, skip: impl Fn(&Gd<Node3D>) -> bool) -> Option<Hit> {
        if from == to || !(to - from).is_finite() {
            return None;
        }
        let mut space = self.node.in_tree()?.get_world_3d()?.get_direct_space_state()?;
        let mut query =
            PhysicsRayQueryParameters3D::create_ex(from, to).collision_mask(self.layers).done()?;
        let mut skipped = Array::<Rid>::new();
        for _ in 0..MOST_SKIPS {
            let hit = space.intersect_ray(&query);
            let position = hit.get("position")?.try_to().ok()?;
            // A body that was made on the server has no node, and is in the way all the same.
            let collider = hit.get_or_nil("collider").try_to::<Gd<Node3D>>().ok();
            if !collider.as_ref().is_some_and(|collider| self.is_players(collider) || skip(collider)) {
                return Some(Hit { target: collider.into(), position });
            }
            skipped.push(hit.get("rid")?.try_to::<Rid>().ok()?);
            query.set_exclude(&skipped);
        }
        None
    }
}
