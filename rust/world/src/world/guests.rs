//! Bodies that take part in the solve though no rope need hold them: neighbours, riders, and characters,
//! which are carried until they land.

use glam::DVec3;

use super::World;
use crate::host::Host;
use crate::ids::{BodyId, NodeId};

impl World {
    /// Whether the object is a character that ropes move in place of its script.
    pub fn is_carried(&self, object: NodeId) -> bool {
        self.body(object).is_some_and(|body| body.is_carried() && body.settings.carry_momentum)
    }

    /// Keeps the node's record for as long as it is solved in every tick.
    pub(crate) fn invite(&mut self, node: NodeId, host: &mut dyn Host) -> BodyId {
        let body = self.track(node, host);
        self.keep(body);
        body
    }

    pub(crate) fn keep(&mut self, body: BodyId) {
        if !std::mem::replace(&mut self.bodies[body].is_guest, true) {
            self.guests.push(body);
        }
    }

    /// Lets go of the guests that were not solved in the tick with this number, and are not asleep.
    pub(crate) fn dismiss_guests(&mut self, tick: u64, host: &mut dyn Host) {
        let mut guests = std::mem::take(&mut self.guests);
        guests.retain(|&id| {
            let body = &mut self.bodies[id];
            body.is_guest =
                body.last.number == tick || body.group.is_some_and(|group| self.groups.contains_key(group));
            let stays = body.is_guest;
            if !stays {
                body.conduct.iter_mut().for_each(|conduct| conduct.forget_motion());
                self.untrack_if_unused(id, host);
            }
            stays
        });
        self.guests = guests;
    }

    /// Call at the end of each frame, which took `time` seconds, and is `behind` seconds short of the next
    /// tick. Returns where to put the carried characters whose scripts have moved them in it.
    pub fn follow_frame(&mut self, time: f64, behind: f64, host: &dyn Host) -> Vec<(NodeId, DVec3)> {
        let follow = |&id: &BodyId| {
            let body = &mut self.bodies[id];
            let conduct = body.conduct.as_mut()?;
            let position = host.pose(body.node, id)?.origin.as_dvec3();
            Some((body.node, conduct.follow_frame(position, host.character_velocity(id), time, behind)?))
        };
        self.guests.iter().filter_map(follow).collect()
    }
}
