//! A sleeping rope's ends, copied into a small table, so that checking them reads nothing else of the rope's.

use glam::{DVec3, Vec3};
use leash_core::body::Kind;

use super::World;
use crate::host::Host;
use crate::ids::{BodyId, GroupId, NodeId, RopeId};
use crate::path::Tie;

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
    #[inline(always)]
    fn is_in_place(&self, place: impl Fn(NodeId, BodyId, Vec3) -> Option<DVec3>) -> bool {
        self.ends.iter().all(|end| place(end.node, end.record, end.offset) == Some(end.position))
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

    /// The rope's watch, if that shows it to sleep on through this tick.
    pub(crate) fn undisturbed(&mut self, id: RopeId, host: &mut dyn Host) -> Option<&Watch> {
        let watch = self.watches.get(id).filter(|watch| self.groups.contains_key(watch.group))?;
        if watch.ends.iter().any(|end| end.load.is_some_and(|load| host.has_woken(load))) {
            // The host tells of some changes only once.
            self.groups.remove(watch.group);
            return None;
        }
        watch.is_in_place(|node, record, offset| host.tied_place(node, record, offset)).then_some(watch)
    }

    /// A number that is the same at two times only if the rope's route is. None if that is not known.
    /// `place` answers as [`Host::tied_place`] does, or with where the point is drawn.
    #[inline(always)]
    pub fn stillness(
        &self,
        id: RopeId,
        place: impl Fn(NodeId, BodyId, Vec3) -> Option<DVec3>,
    ) -> Option<u64> {
        let watch = self.watches.get(id)?;
        (self.groups.contains_key(watch.group) && watch.is_in_place(place)).then_some(watch.number)
    }
}
