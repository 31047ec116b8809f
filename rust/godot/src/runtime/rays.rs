//! Casts rays at the drawn ropes.

use glam::DVec3;
use godot::classes::World3D;
use godot::prelude::*;
use leash_core::drawn::{Line, Ray, RayHit, Route};
use leash_world::sighting::Sighting;
use leash_world::{RopeId, SpaceId};

use super::{Runtime, lines, read, rulers, with_quietly};
use crate::draw::Moment;
use crate::engine::{claims, tree};

/// What rays share until the runtime next changes.
#[derive(Default)]
pub(super) struct Rays {
    pub is_current: bool,
    sighting: Sighting,
    candidates: Vec<(f64, RopeId)>,
    route: Route,
    line: Line,
}

pub struct RopeHit {
    pub rope: RopeId,
    /// Metres of rope from end A.
    pub distance: f64,
    pub position: DVec3,
}

fn space_of(world: &Gd<World3D>) -> SpaceId {
    SpaceId(world.get_space().to_u64())
}

/// Those that are not disposed, in their order of entry.
pub fn ropes_in(world: &Gd<World3D>) -> Vec<RopeId> {
    let space = space_of(world);
    read(|runtime| {
        let ropes = runtime.world.ropes_in_tree();
        ropes.filter(|(_, rope)| rope.space == space && !rope.is_disposed()).map(|(id, _)| id).collect()
    })
}

/// The first rope along the ray, but for those in `skipped`. For the main thread.
pub fn cast(world: &Gd<World3D>, ray: &Ray, skipped: &[RopeId]) -> Option<RopeHit> {
    let (space, _hold) = (space_of(world), claims::hold());
    with_quietly(|Runtime { world, host, drawings, rays, spaces, clock, .. }| {
        let Rays { is_current, sighting, candidates, route, line } = rays;
        if !std::mem::replace(is_current, true) {
            let is_paused = tree::scene_tree().is_some_and(|tree| tree.is_paused());
            sighting.clear();
            for (id, rope) in world.ropes_in_tree().filter(|(_, rope)| !rope.is_disposed()) {
                sighting.add(id, rope, drawings[id].look(), is_paused);
            }
        }
        sighting.along(ray, space, candidates);
        let moment = candidates.first().map(|_| Moment::now())?;
        let outside = &mut clock.outside(spaces, moment);
        let mut first: Option<(f64, RopeHit)> = None;
        for &(enters, id) in candidates.iter().filter(|(_, id)| !skipped.contains(id)) {
            let nearest = first.as_ref().map_or(f64::INFINITY, |first| first.0);
            if enters > nearest {
                break;
            }
            let (Some(rope), Some(drawing)) = (world.rope(id), drawings.get_mut(id)) else { continue };
            lines::prepare(rope, drawing, host, outside, route);
            drawing.write_line(route, moment.blend(rope), line);
            if let Some(RayHit { travel, position, ratio }) = ray.hit(line).filter(|hit| hit.travel < nearest)
            {
                let distance = rulers::along(line.clone(), rope, host).distance_at(ratio);
                first = Some((travel, RopeHit { rope: id, distance, position }));
            }
        }
        first.map(|first| first.1)
    })
}
