//! The static bodies that one rope has found. The engine makes a dictionary of each thing that a query finds,
//! which costs more than simulating the rope, so later queries leave these out.

use godot::prelude::*;
use leash_core::prefetch;
use leash_core::solid::Obstacle;

use crate::engine::node_ref::NodeRef;

/// They are all found again after this many ticks at most. A body that moves or goes is noticed at once,
/// but only that shows a change in its shape or its layers.
const KEPT_TICKS: u64 = 8;

/// A static body of one shape, and where its node was when that was placed.
pub(super) struct Fixture {
    pub body: Rid,
    pub node: NodeRef,
    pub place: Transform3D,
    pub obstacle: Obstacle,
}

#[derive(Default)]
pub struct Fixtures {
    known: Vec<Fixture>,
    /// The same, as a query takes them. None while there are none.
    bodies: Option<Array<Rid>>,
    /// The space and the layers that they were found on.
    found_on: Option<(Rid, u32)>,
    expires_at: u64,
}

impl Fixtures {
    /// Forgets them unless all still hold. Ropes with other `turn`s forget theirs in other ticks.
    pub(super) fn review(&mut self, space: Rid, mask: u32, tick: u64, turn: u64) {
        let stays = |fixture: &Fixture| fixture.node.transform() == Some(fixture.place);
        if tick >= self.expires_at || self.found_on != Some((space, mask)) || !self.known.iter().all(stays) {
            self.known.clear();
            (self.bodies, self.found_on) = (None, Some((space, mask)));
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
