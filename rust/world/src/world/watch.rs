//! A sleeping rope's ends, copied into a small table, so that checking them reads nothing else of the rope's.

use glam::{DVec3, Vec3};
use leash_core::body::Kind;

use super::World;
use crate::host::Host;
use crate::ids::{BodyId, GroupId, NodeId, RopeId};
use crate::path::Tie;
use crate::route::Locate;

/// It holds while its group sleeps, and goes with any edit of its rope.
#[derive(Debug)]
pub(crate) struct Watch {
    /// No other watch has had this one.
    number: u64,
    group: GroupId,
    /// Another rope could wake it.
    pub is_shared: bool,
    ends: [WatchedEnd; 2],
}

#[derive(Debug)]
struct WatchedEnd {
    node: NodeId,
    record: BodyId,
    /// The body that carries it, if forces move that.
    load: Option<BodyId>,
    offset: Vec3,
    position: DVec3,
}

impl Watch {
    fn is_in_place(&self, locate: &impl Locate) -> bool {
        let stays = |end: &WatchedEnd| {
            locate(end.node, end.record).is_some_and(|pose| pose.place(end.offset) == end.position)
        };
        self.ends.iter().all(stays)
    }
}

impl World {
    /// Call for a sleeper that has just been checked in full. One that has more to check gets no watch.
    pub(crate) fn watch(&mut self, id: RopeId, is_shared: bool) {
        let rope = &self.ropes[id];
        if !rope.path.is_straight() || rope.path.awaits_guide || rope.meets_obstacles() || !rope.processing {
            return;
        }
        let end = |tie: &Tie| {
            Some(WatchedEnd {
                node: tie.node.filter(|_| tie.drawn_at.is_none())?,
                record: tie.record,
                load: tie.body.filter(|&body| self.bodies[body].last.kind == Kind::Dynamic),
                offset: tie.offset,
                position: tie.last_position?,
            })
        };
        if let (Some(group), [Some(a), Some(b)]) = (rope.group, rope.path.ends.each_ref().map(end)) {
            self.watch_count += 1;
            self.watches.insert(id, Watch { number: self.watch_count, group, is_shared, ends: [a, b] });
        }
    }

    fn watch_of(&self, id: RopeId) -> Option<&Watch> {
        self.watches.get(id).filter(|watch| self.groups.contains_key(watch.group))
    }

    /// The rope's watch, if that shows it to sleep on through this tick.
    pub(crate) fn undisturbed(&mut self, id: RopeId, host: &mut dyn Host) -> Option<&Watch> {
        let watch = self.watch_of(id)?;
        let has_woken = watch.ends.iter().any(|end| end.load.is_some_and(|load| host.has_woken(load)));
        if has_woken {
            // The host tells of some changes only once.
            self.groups.remove(watch.group);
        }
        self.watch_of(id).filter(|watch| watch.is_in_place(&|node, record| host.tied_pose(node, record)))
    }

    /// A number that is the same at two times only if the rope's route is. None if that is not known.
    pub fn stillness(&self, id: RopeId, locate: &impl Locate) -> Option<u64> {
        self.watch_of(id).filter(|watch| watch.is_in_place(locate)).map(|watch| watch.number)
    }
}
