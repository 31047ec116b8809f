//! Shows the core the collision shapes of a physics space.

mod placement;
mod probe;
mod shape_data;
mod solids;

use std::collections::HashMap;

use godot::classes::{Engine, PhysicsDirectSpaceState3D, PhysicsServer3D};
use godot::prelude::*;
use leash_core::solid::{Bounds, Obstacle, Surroundings};

use probe::{Hit, Probe};
use solids::Solids;

/// The obstacles of one physics space. Keep it between ticks, for its caches, and query it only
/// inside the physics tick. It holds engine objects, so drop it before the library unloads.
pub struct SpaceObstacles {
    space: Rid,
    state: Option<Gd<PhysicsDirectSpaceState3D>>,
    tick: u64,
    probe: Probe,
    solids: Solids,
    /// The shapes read in this tick, by body and index.
    placed: HashMap<(Rid, i32), Option<Obstacle>>,
    hits: Vec<Hit>,
}

impl SpaceObstacles {
    pub fn new(space: Rid) -> Self {
        Self {
            space,
            state: None,
            tick: u64::MAX,
            probe: Probe::new(),
            solids: Solids::default(),
            placed: HashMap::new(),
            hits: Vec::new(),
        }
    }

    fn keep_up_with_engine(&mut self) {
        let tick = Engine::singleton().get_physics_frames();
        if tick != self.tick {
            self.tick = tick;
            self.state = PhysicsServer3D::singleton().space_get_direct_state(self.space);
            self.placed.clear();
            self.solids.start_tick(tick);
        }
    }
}

impl Surroundings for SpaceObstacles {
    fn obstacles_in(&mut self, region: &Bounds, mask: u32, excluded: &[u64], found: &mut Vec<Obstacle>) {
        found.clear();
        self.keep_up_with_engine();
        let Some(state) = &mut self.state else {
            return;
        };
        self.probe.overlap(state, region, mask, &mut self.hits);
        for hit in self.hits.iter().filter(|hit| !excluded.contains(&hit.collider)) {
            let obstacle = self
                .placed
                .entry((hit.body, hit.shape))
                .or_insert_with(|| placement::place(hit, &mut self.solids));
            found.extend(obstacle.iter().filter(|o| o.bounds().overlaps(region)).cloned());
        }
        found.sort_unstable_by_key(Obstacle::id);
        found.dedup_by_key(|obstacle| obstacle.id());
    }
}

fn to_core(vector: Vector3) -> glam::DVec3 {
    glam::Vec3::from_array(vector.to_array()).as_dvec3()
}

fn to_engine(vector: glam::DVec3) -> Vector3 {
    Vector3::from_array(vector.as_vec3().to_array())
}
