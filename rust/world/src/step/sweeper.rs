//! Sweeps a batch's bodies from where they were read.

use glam::DVec3;
use leash_core::solver::{Blocked, Sweeper};

use crate::host::{Host, Sweep};
use crate::ids::{BodyId, NodeId};
use crate::pose::Pose;
use crate::world::World;

/// The node's place among a batch's bodies.
pub(super) fn index_among(ids: &[BodyId], node: NodeId, world: &World) -> Option<usize> {
    let id = world.body_id(node)?;
    Some(world.bodies[id].last.index).filter(|&index| ids.get(index) == Some(&id))
}

pub(super) struct BodySweeper<'a> {
    pub ids: &'a [BodyId],
    pub world: &'a World,
    pub host: &'a mut dyn Host,
}

impl BodySweeper<'_> {
    fn first_hit(
        &mut self,
        body: usize,
        [offset, motion]: [DVec3; 2],
        ignored: Option<usize>,
        feels_touch: bool,
    ) -> Option<Blocked> {
        // Another peer's ghost has no record.
        let record = |index: usize| self.ids.get(index).map(|&id| &self.world.bodies[id]);
        let (pose, ignored) = (record(body)?.last.pose, ignored.and_then(record).map(|other| other.node));
        let from = Pose { origin: (pose.origin.as_dvec3() + offset).as_vec3(), ..pose };
        let (blocked, node) =
            self.host.sweep(self.ids[body], Sweep { from, motion, ignored, feels_touch })?;
        Some(Blocked { body: index_among(self.ids, node, self.world), ..blocked })
    }
}

impl Sweeper for BodySweeper<'_> {
    fn sweep(
        &mut self,
        body: usize,
        offset: DVec3,
        motion: DVec3,
        ignored: Option<usize>,
    ) -> Option<Blocked> {
        self.first_hit(body, [offset, motion], ignored, false)
    }

    fn probe(&mut self, body: usize, motion: DVec3, ignored: Option<usize>) -> Option<Blocked> {
        self.first_hit(body, [DVec3::ZERO, motion], ignored, true)
    }
}
