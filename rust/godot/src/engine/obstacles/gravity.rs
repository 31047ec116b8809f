//! Asks the engine for the gravity at a point.

use glam::DVec3;
use godot::classes::physics_server_3d::{AreaParameter, AreaSpaceOverrideMode};
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsPointQueryParameters3D, PhysicsServer3D};
use godot::prelude::*;
use leash_core::gravity::{Zone, combine};

use crate::engine::convert::{to_core, to_godot};

pub(super) struct GravityProbe(Gd<PhysicsPointQueryParameters3D>);

impl GravityProbe {
    pub fn new() -> Self {
        let mut query = PhysicsPointQueryParameters3D::new_gd();
        query.set_collide_with_areas(true);
        query.set_collide_with_bodies(false);
        Self(query)
    }

    /// For a body on `layers`. Godot's queries cannot find an area that is on no layer itself.
    pub fn at(
        &mut self,
        space: Rid,
        state: &mut Gd<PhysicsDirectSpaceState3D>,
        point: DVec3,
        layers: u32,
    ) -> Option<DVec3> {
        let server = PhysicsServer3D::singleton();
        self.0.set_position(Some(to_godot(point)).filter(|point| point.is_finite())?);
        let hits = state.intersect_point(&self.0);
        let mut areas: Vec<Rid> =
            hits.iter_shared().filter_map(|hit| hit.get("rid")?.try_to().ok()).collect();
        areas.sort_unstable();
        areas.dedup();
        areas.retain(|&area| server.area_get_collision_mask(area) & layers != 0);
        let mut zones: Vec<_> = areas.into_iter().filter_map(|area| zone_of(&server, area, point)).collect();
        // A space stands for the area that holds its defaults.
        let world = |parameter| server.area_get_param(space, parameter);
        let direction = to_core(world(AreaParameter::GRAVITY_VECTOR).try_to().ok()?);
        let gravity =
            combine(&mut zones, direction * world(AreaParameter::GRAVITY).try_to_relaxed::<f64>().ok()?);
        gravity.is_finite().then_some(gravity)
    }
}

fn zone_of(server: &PhysicsServer3D, area: Rid, point: DVec3) -> Option<Zone> {
    use AreaSpaceOverrideMode as Mode;
    let read = |parameter| server.area_get_param(area, parameter);
    let number = |parameter| read(parameter).try_to_relaxed::<f64>().ok();
    let mode = Mode::try_from_ord(number(AreaParameter::GRAVITY_OVERRIDE_MODE)? as i32)
        .filter(|mode| *mode != Mode::DISABLED)?;
    let (vector, is_point) = (
        read(AreaParameter::GRAVITY_VECTOR).try_to().ok()?,
        read(AreaParameter::GRAVITY_IS_POINT).booleanize(),
    );
    Some(Zone {
        priority: number(AreaParameter::PRIORITY)? as i64,
        replaces: mode == Mode::REPLACE || mode == Mode::REPLACE_COMBINE,
        is_final: mode == Mode::REPLACE || mode == Mode::COMBINE_REPLACE,
        strength: number(AreaParameter::GRAVITY)?,
        towards: if is_point {
            to_core(server.area_get_transform(area) * vector) - point
        } else {
            to_core(vector)
        },
        is_point,
        unit_distance: number(AreaParameter::GRAVITY_POINT_UNIT_DISTANCE)?,
    })
}
