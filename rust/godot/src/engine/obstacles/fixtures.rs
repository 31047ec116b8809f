//! The static bodies that one rope has found. The engine makes a dictionary of each thing that a query finds,
//! which costs nearly as much as simulating the rope, so later queries leave these out.

use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use leash_core::prefetch;
use leash_core::solid::Obstacle;

use crate::engine::direct::{Live, live};
use crate::engine::node_ref::NodeRef;

/// They are all found again after this many ticks at most, which shows a shape that is disabled or changed.
const KEPT_TICKS: u64 = 8;

/// A static body of one shape, with where its node was, and the shape in that, when `obstacle` was placed.
pub(super) struct Fixture {
    pub body: Rid,
    pub node: NodeRef,
    pub place: Transform3D,
    pub in_body: Transform3D,
    pub obstacle: Obstacle,
}

impl Fixture {
    /// The node is asked first, since the server has the body only while that lasts.
    fn stays(&self, server: &Live<PhysicsServer3D>, space: Rid, mask: u32) -> bool {
        self.node.transform() == Some(self.place)
            && server.body_get_space(self.body) == space.to_u64()
            && server.body_get_collision_layer(self.body) & i64::from(mask) != 0
            && server.body_get_shape_count(self.body) == 1
            && server.body_get_shape_transform(self.body, 0) == self.in_body
    }
}

#[derive(Default)]
pub struct Fixtures {
    known: Vec<Fixture>,
    /// The same, as a query takes them. None while there are none.
    bodies: Option<Array<Rid>>,
    expires_at: u64,
}

impl Fixtures {
    /// Forgets them unless all still hold. Ropes with other `turn`s forget theirs in other ticks.
    pub(super) fn review(&mut self, space: Rid, mask: u32, tick: u64, turn: u64) {
        let server = PhysicsServer3D::singleton();
        let all_stay = |server| self.known.iter().all(|fixture| fixture.stays(&server, space, mask));
        if tick >= self.expires_at || !live(&server).is_some_and(all_stay) {
            self.known.clear();
            self.bodies = None;
            self.expires_at = tick + KEPT_TICKS - tick.wrapping_add(turn) % KEPT_TICKS;
        }
    }

    pub(super) fn add(&mut self, fixture: Fixture) {
        // Jolt finds a mesh once for each triangle.
        if self.known.iter().all(|known| known.body != fixture.body) {
            self.bodies.get_or_insert_default().push(fixture.body);
            self.known.reserve_exact(1);
            self.known.push(fixture);
        }
    }

    pub(super) fn bodies(&self) -> Option<&Array<Rid>> {
        self.bodies.as_ref()
    }

    pub(super) fn obstacles(&self) -> impl Iterator<Item = &Obstacle> {
        self.known.iter().map(|fixture| &fixture.obstacle)
    }

    pub fn prefetch(&self) {
        prefetch::value(&*self.known);
    }
}
