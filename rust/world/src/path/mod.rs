//! The load's path: from end A through guides and bends to end B.

mod bends;
mod tie;

use glam::DVec3;
use leash_core::polyline::path_length;
use leash_core::wrap::{Bend, Obstruction};

pub(crate) use bends::Wrapping;
pub use bends::{Arrival, Collider, LocalBend};
pub use tie::{Hand, Tie};

use crate::host::{Host, Presence};
use crate::ids::{BodyId, NodeId};

pub const A: usize = 0;
pub const B: usize = 1;

#[derive(Debug, Default)]
pub struct Path {
    pub ends: [Tie; 2],
    /// The guides that are in the tree.
    guides: Vec<Tie>,
    /// Every guide, from A to B. One outside the tree is skipped until it enters.
    guide_nodes: Vec<NodeId>,
    awaits_guide: bool,
    pub(crate) obstruction: Obstruction,
    /// Most ropes never wrap, and do not pay for the room.
    pub(crate) wrapping: Option<Box<Wrapping>>,
}

/// A place where the path starts, turns or ends. `T` is a reference to a [`Tie`].
pub enum Station<'a, T> {
    End(T),
    Guide(T),
    Bend(&'a Bend, Option<&'a Collider>),
}

impl Path {
    pub fn obstruction(&self) -> Obstruction {
        self.obstruction
    }

    pub fn guides(&self) -> &[Tie] {
        &self.guides
    }

    /// As the last tick placed them, from A to B.
    pub fn bends(&self) -> &[Bend] {
        self.wrapping.as_ref().map_or(&[], |wrapping| &wrapping.bends)
    }

    /// End A, the guides, end B.
    pub fn ties(&self) -> impl Iterator<Item = &Tie> {
        [&self.ends[A]].into_iter().chain(&self.guides).chain([&self.ends[B]])
    }

    pub(crate) fn ties_mut(&mut self) -> impl Iterator<Item = &mut Tie> {
        let [a, b] = &mut self.ends;
        [a].into_iter().chain(&mut self.guides).chain([b])
    }

    /// Visits every station, from A to B.
    pub fn visit<'a>(&'a self, visit: impl FnMut(Station<'a, &'a Tie>)) {
        walk(self.ends.each_ref(), self.guides.iter(), self.wrapping.as_deref(), visit);
    }

    pub(crate) fn visit_mut<'a>(&'a mut self, visit: impl FnMut(Station<'a, &'a mut Tie>)) {
        walk(self.ends.each_mut(), self.guides.iter_mut(), self.wrapping.as_deref(), visit);
    }

    /// The bodies under its bends.
    pub(crate) fn wrapped_bodies(&self) -> impl Iterator<Item = BodyId> {
        let colliders = self.wrapping.as_ref().map_or(&[][..], |wrapping| &wrapping.colliders);
        colliders.iter().filter_map(|collider| collider.body)
    }

    /// The bodies that carry its stations. One may come more than once.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.ties().filter_map(|tie| tie.body).chain(self.wrapped_bodies())
    }

    /// Where each station is now, and the body that carries it. Empty unless both ends have a place.
    pub fn places(&self, host: &dyn Host) -> Vec<(DVec3, Option<BodyId>)> {
        let mut places = Vec::new();
        if self.ends.iter().all(|end| end.position(host).is_some()) {
            self.visit(|station| {
                places.extend(match station {
                    Station::End(tie) | Station::Guide(tie) => tie.position(host).map(|at| (at, tie.body)),
                    Station::Bend(bend, None) => Some((bend.position, None)),
                    Station::Bend(bend, Some(collider)) => {
                        Some((collider.carry(bend, collider.present_pose(host)), collider.body))
                    }
                });
            });
        }
        places
    }

    pub fn points(&self, host: &dyn Host) -> Vec<DVec3> {
        self.places(host).into_iter().map(|(point, _)| point).collect()
    }

    /// m.
    pub fn length(&self, host: &dyn Host) -> f64 {
        path_length(self.points(host))
    }

    /// As [`Self::points`], but bent round what the ends have passed since the last tick: the engine
    /// moves rigid bodies after it.
    pub fn present_points(&self, host: &dyn Host) -> Vec<DVec3> {
        let preview = || {
            let wrapping = self.wrapping.as_ref().filter(|_| self.obstruction == Obstruction::Wrap)?;
            wrapping.preview(host, || self.ties().map(|tie| tie.position(host)).collect())
        };
        preview().unwrap_or_else(|| self.points(host))
    }

    pub fn local_bends(&self) -> impl Iterator<Item = LocalBend> {
        self.wrapping.iter().flat_map(|wrapping| wrapping.local_bends())
    }

    pub fn has_end_on(&self, object: NodeId, host: &dyn Host) -> bool {
        self.ends.iter().any(|end| end.object(host) == Some(object))
    }

    /// Takes effect when the rope is next [rebound](crate::RopeMut::rebind).
    pub fn set_guides(&mut self, nodes: Vec<NodeId>) {
        self.guide_nodes = nodes;
    }

    /// Makes ties of the guides that are in the tree.
    pub fn refresh_guides(&mut self, host: &dyn Host) {
        self.guide_nodes.retain(|&node| host.presence(node) != Presence::Freed);
        let present = self.guide_nodes.iter().filter(|&&node| host.presence(node) == Presence::InTree);
        let present: Vec<_> = present.copied().collect();
        if !self.guides.iter().map(|guide| guide.node).eq(present.iter().copied().map(Some)) {
            self.change_guides(&present, host);
        }
        self.awaits_guide = self.guides.len() < self.guide_nodes.len();
    }

    /// The guides that stay keep their motion, and the rope its bends.
    fn change_guides(&mut self, nodes: &[NodeId], host: &dyn Host) {
        let old = std::mem::take(&mut self.guides);
        let (mut fixed, mut next) = (vec![Ok(0)], 0);
        for &node in nodes {
            let kept = (next..old.len()).find(|&index| old[index].node == Some(node));
            let tie = kept.map_or(Tie { node: Some(node), ..Tie::default() }, |index| old[index]);
            fixed.push(kept.map(|index| index + 1).ok_or_else(|| tie.position(host).unwrap_or_default()));
            next = kept.map_or(next, |index| index + 1);
            self.guides.push(tie);
        }
        fixed.push(Ok(old.len() + 1));
        self.wrapping.iter_mut().for_each(|wrapping| wrapping.change_fixed(&fixed));
    }

    /// How far the collider of each bend has taken it since last tick.
    pub(crate) fn obstacle_moves(&self, host: &dyn Host) -> impl Iterator<Item = DVec3> {
        self.bends().iter().filter_map(|bend| {
            let collider = self.wrapping.as_ref()?.collider(bend)?;
            Some(collider.carry(bend, collider.present_pose(host)) - bend.position)
        })
    }

    /// Everything has been moved by `shift`.
    pub(crate) fn translate(&mut self, shift: DVec3, host: &dyn Host) {
        self.ties_mut().for_each(|tie| tie.translate(shift));
        self.wrapping.iter_mut().for_each(|wrapping| wrapping.follow_colliders(host));
    }

    pub fn has_guide_arrived(&self, host: &dyn Host) -> bool {
        let present = || self.guide_nodes.iter().filter(|&&node| host.presence(node) == Presence::InTree);
        self.awaits_guide && present().count() != self.guides.len()
    }

    /// Swaps the ends, and leaves the stations where they are.
    pub fn reverse(&mut self) {
        self.ends.reverse();
        self.guides.reverse();
        self.guide_nodes.reverse();
        if let Some(wrapping) = &mut self.wrapping {
            wrapping.reverse(self.guides.len());
        }
    }
}

/// The one place where ties and bends are put in order.
fn walk<'a, T>(
    [a, b]: [T; 2],
    guides: impl Iterator<Item = T>,
    wrapping: Option<&'a Wrapping>,
    mut visit: impl FnMut(Station<'a, T>),
) {
    let ties = [Station::End(a)].into_iter().chain(guides.map(Station::Guide));
    for (leg, tie) in ties.enumerate() {
        visit(tie);
        if let Some(wrapping) = wrapping {
            let bends = wrapping.bends.iter().filter(|bend| bend.leg == leg);
            bends.for_each(|bend| visit(Station::Bend(bend, wrapping.collider(bend))));
        }
    }
    visit(Station::End(b));
}
