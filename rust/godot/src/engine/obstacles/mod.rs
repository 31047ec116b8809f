//! Shows the core the collision shapes of a physics space.

mod fixtures;
mod gravity;
mod placement;
mod probe;
mod shape_data;
mod solids;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use foldhash::fast::RandomState;
use glam::DVec3;
use godot::classes::{Engine, PhysicsDirectSpaceState3D, PhysicsServer3D};
use godot::prelude::*;
use leash_core::solid::{Bounds, Obstacle, Surroundings};
use leash_world::{SpaceId, Spaces};

pub use fixtures::Fixtures;
use gravity::GravityProbe;
use placement::PlacedBody;
use probe::{Probe, ShapeHit};
use solids::Solids;

/// Ticks for which the caches of a space that no rope looks into are kept.
const KEPT_TICKS: u32 = 600;

#[derive(Default)]
pub struct EngineSpaces {
    /// Every physics space that has ropes in it, each with its idle ticks.
    spaces: Vec<(SpaceObstacles, u32)>,
    solids: Rc<RefCell<Solids>>,
}

impl Spaces for EngineSpaces {
    fn surroundings(&mut self, space: SpaceId) -> &mut dyn Surroundings {
        self.obstacles_of(space)
    }
}

impl EngineSpaces {
    fn obstacles_of(&mut self, space: SpaceId) -> &mut SpaceObstacles {
        let space = Rid::new(space.0);
        let index = self.spaces.iter().position(|(known, _)| known.space == space).unwrap_or_else(|| {
            self.spaces.push((SpaceObstacles::new(space, Rc::clone(&self.solids)), 0));
            self.spaces.len() - 1
        });
        self.spaces[index].1 = 0;
        &mut self.spaces[index].0
    }

    /// For a rope that looks in every tick. `turn` is any number of its own.
    pub fn vicinity<'a>(
        &'a mut self,
        space: SpaceId,
        fixtures: &'a mut Fixtures,
        turn: u64,
    ) -> impl Surroundings {
        Vicinity { space: self.obstacles_of(space), fixtures, turn }
    }

    /// m/s² for a body on `layers`.
    pub fn gravity_at(&mut self, space: SpaceId, point: DVec3, layers: u32) -> Option<DVec3> {
        let known = self.obstacles_of(space);
        known.keep_up_with_engine();
        known.gravity.at(known.space, known.state.as_mut()?, point, layers)
    }

    /// Call when scripts have run, and so may have moved any body.
    pub fn expire(&mut self) {
        self.spaces.iter_mut().for_each(|(space, _)| space.tick = u64::MAX);
    }

    pub fn end_tick(&mut self) {
        self.spaces.retain_mut(|(_, idle)| {
            *idle += 1;
            *idle < KEPT_TICKS
        });
    }

    /// For when there are no ropes.
    pub fn rest(&mut self) {
        if !std::mem::take(&mut self.spaces).is_empty() {
            self.sweep();
        }
    }

    /// Keeps only the solids that are in use, and big ones whose shapes are still there.
    pub fn sweep(&mut self) {
        self.solids.borrow_mut().sweep(self.spaces.is_empty());
    }

    pub fn has_big_solids(&self) -> bool {
        self.solids.borrow().has_big()
    }
}

/// The obstacles of one physics space. Keep it between ticks, for its caches, and query it only
/// while the physics is not at work on its own thread. It holds engine objects, so drop it before the library unloads.
struct SpaceObstacles {
    space: Rid,
    state: Option<Gd<PhysicsDirectSpaceState3D>>,
    tick: u64,
    probe: Probe,
    gravity: GravityProbe,
    solids: Rc<RefCell<Solids>>,
    /// The bodies read in this tick, and their shapes by index.
    bodies: HashMap<Rid, Option<PlacedBody>, RandomState>,
    placed: HashMap<(Rid, i32), Option<Obstacle>, RandomState>,
    hits: Vec<ShapeHit>,
}

impl SpaceObstacles {
    fn new(space: Rid, solids: Rc<RefCell<Solids>>) -> Self {
        Self {
            space,
            state: None,
            tick: u64::MAX,
            probe: Probe::new(),
            gravity: GravityProbe::new(),
            solids,
            bodies: HashMap::default(),
            placed: HashMap::default(),
            hits: Vec::new(),
        }
    }

    fn keep_up_with_engine(&mut self) {
        let tick = Engine::singleton().get_physics_frames();
        if tick != self.tick {
            self.tick = tick;
            let mut server = PhysicsServer3D::singleton();
            // With physics on its own thread, asking anything first carries out the commands that
            // wait in its queue. Otherwise a query could return a body that is about to be freed.
            server.space_is_active(self.space);
            self.state = server.space_get_direct_state(self.space);
            self.bodies.clear();
            self.placed.clear();
            self.solids.borrow_mut().start_tick(tick);
        }
    }

    /// As [`Surroundings::obstacles_in`]. The engine is not asked about `fixtures`, and new ones are added to them.
    fn find(
        &mut self,
        region: &Bounds,
        mask: u32,
        excluded: &[u64],
        mut fixtures: Option<&mut Fixtures>,
        found: &mut Vec<Obstacle>,
    ) {
        found.clear();
        let Some(state) = &mut self.state else { return };
        let is_wanted = |obstacle: &&Obstacle| {
            obstacle.bounds().overlaps(region) && !excluded.contains(&obstacle.id().collider)
        };
        found.extend(fixtures.iter().flat_map(|fixtures| fixtures.obstacles()).filter(is_wanted).cloned());
        self.probe.overlap(
            state,
            region,
            mask,
            fixtures.as_deref().and_then(Fixtures::bodies),
            &mut self.hits,
        );
        for hit in self.hits.iter().filter(|hit| !excluded.contains(&hit.collider)) {
            let Some(body) = self.bodies.entry(hit.body).or_insert_with(|| PlacedBody::read(hit)) else {
                continue;
            };
            let place = || body.place(hit, &mut self.solids.borrow_mut(), self.probe.is_jolt(state));
            let Some(obstacle) = &*self.placed.entry((hit.body, hit.shape)).or_insert_with(place) else {
                continue;
            };
            found.extend(Some(obstacle).filter(is_wanted).cloned());
            if let Some(fixtures) = &mut fixtures
                && let Some(fixture) = body.as_fixture(hit.body, obstacle)
            {
                fixtures.add(fixture);
            }
        }
        found.sort_unstable_by_key(Obstacle::id);
        found.dedup_by_key(|obstacle| obstacle.id());
    }
}

impl Surroundings for SpaceObstacles {
    fn obstacles_in(&mut self, region: &Bounds, mask: u32, excluded: &[u64], found: &mut Vec<Obstacle>) {
        self.keep_up_with_engine();
        self.find(region, mask, excluded, None, found);
    }
}

/// A space, as a rope meets it that remembers its fixtures.
struct Vicinity<'a> {
    space: &'a mut SpaceObstacles,
    fixtures: &'a mut Fixtures,
    turn: u64,
}

impl Surroundings for Vicinity<'_> {
    fn obstacles_in(&mut self, region: &Bounds, mask: u32, excluded: &[u64], found: &mut Vec<Obstacle>) {
        self.space.keep_up_with_engine();
        self.fixtures.review(self.space.space, mask, self.space.tick, self.turn);
        self.space.find(region, mask, excluded, Some(self.fixtures), found);
    }
}
