//! The load's path: from end A through guides and bends to end B.

mod bends;
mod guides;
mod tie;

use glam::DVec3;
use leash_core::polyline::path_length;
use leash_core::spans::Spans;
use leash_core::wrap::{Bend, Obstruction};

pub(crate) use bends::Wrapping;
pub use bends::{Arrival, Collider, LocalBend};
pub use tie::{Hand, Tie};

use crate::host::Host;
use crate::ids::{BodyId, NodeId};

pub const A: usize = 0;
pub const B: usize = 1;

#[derive(Debug, Default)]
pub struct Path {
    pub ends: [Tie; 2],
    /// The guides that are in the tree, and the grips among them.
    guides: Vec<Tie>,
    /// Every guide, from A to B. One outside the tree is skipped until it enters.
    guide_nodes: Vec<NodeId>,
    pub(crate) awaits_guide: bool,
    pub(crate) obstruction: Obstruction,
    /// Most ropes never wrap, and do not pay for the room.
    pub(crate) wrapping: Option<Box<Wrapping>>,
    /// Likewise, most are never divided.
    pub(crate) spans: Option<Box<Spans>>,
    /// It has a free end, and is solved and drawn all the same.
    pub(crate) hangs: bool,
}

/// A place where the path starts, turns or ends. `T` is a reference to a [`Tie`].
pub enum Station<'a, T> {
    End(T),
    Guide(T),
    Bend(&'a Bend, Option<&'a Collider>),
}

impl Station<'_, &Tie> {
    /// m that it moved in last tick.
    pub(crate) fn last_travel(&self) -> DVec3 {
        match self {
            Self::End(tie) | Self::Guide(tie) => tie.last_travel.as_dvec3(),
            Self::Bend(bend, _) => bend.position - bend.previous,
        }
    }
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

    pub fn hangs(&self) -> bool {
        self.hangs
    }

    /// Whether it has both ends, and no station between them.
    pub(crate) fn is_straight(&self) -> bool {
        self.ends.iter().all(|end| end.node.is_some()) && self.guides.is_empty() && self.bends().is_empty()
    }

    /// End A, the guides and grips, end B. An unset end is left out.
    pub fn ties(&self) -> impl Iterator<Item = &Tie> {
        [&self.ends[A]]
            .into_iter()
            .chain(&self.guides)
            .chain([&self.ends[B]])
            .filter(|tie| tie.node.is_some())
    }

    pub(crate) fn ties_mut(&mut self) -> impl Iterator<Item = &mut Tie> {
        let [a, b] = &mut self.ends;
        [a].into_iter().chain(&mut self.guides).chain([b]).filter(|tie| tie.node.is_some())
    }

    /// Visits every station, from A to B.
    pub fn visit<'a>(&'a self, visit: impl FnMut(Station<'a, &'a Tie>)) {
        walk(
            self.ends.each_ref().map(|end| end.node.map(|_| end)),
            self.guides.iter(),
            self.wrapping.as_deref(),
            visit,
        );
    }

    pub(crate) fn visit_mut<'a>(&'a mut self, visit: impl FnMut(Station<'a, &'a mut Tie>)) {
        walk(
            self.ends.each_mut().map(|end| end.node.map(|_| end)),
            self.guides.iter_mut(),
            self.wrapping.as_deref(),
            visit,
        );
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

    /// As `any` over [`Self::bodies`], which the compiler makes slow.
    #[inline(always)]
    pub(crate) fn any_body(&self, mut test: impl FnMut(BodyId) -> bool) -> bool {
        let mut on_tie = |tie: &Tie| tie.node.is_some() && tie.body.is_some_and(&mut test);
        self.ends.iter().any(&mut on_tie) || self.guides.iter().any(on_tie) || self.wrapped_bodies().any(test)
    }

    /// Where each station is now, and the body that carries it. Empty unless both ends have a place, or
    /// it hangs.
    pub fn places(&self, host: &dyn Host) -> Vec<(DVec3, Option<BodyId>)> {
        let is_whole = self.hangs || self.ends.iter().all(|end| end.node.is_some());
        if is_whole { self.set_places(host) } else { Vec::new() }
    }

    /// Likewise, whether or not it has both ends.
    pub(crate) fn set_places(&self, host: &dyn Host) -> Vec<(DVec3, Option<BodyId>)> {
        let mut places = Vec::new();
        if self.ends.iter().all(|end| end.node.is_none() || end.position(host).is_some()) {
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

    /// Swaps the ends, and leaves the stations where they are.
    pub fn reverse(&mut self) {
        self.ends.reverse();
        self.guides.reverse();
        self.guide_nodes.reverse();
        self.spans.iter_mut().for_each(|spans| spans.reverse());
        let legs = self.ties().count().saturating_sub(1);
        if let Some(wrapping) = &mut self.wrapping {
            wrapping.laid.clear();
            wrapping.reverse(legs.saturating_sub(1));
        }
    }
}

/// The one place where ties and bends are put in order.
fn walk<'a, T>(
    [a, b]: [Option<T>; 2],
    guides: impl Iterator<Item = T>,
    wrapping: Option<&'a Wrapping>,
    mut visit: impl FnMut(Station<'a, T>),
) {
    let ties = a.map(Station::End).into_iter().chain(guides.map(Station::Guide));
    for (leg, tie) in ties.enumerate() {
        visit(tie);
        if let Some(wrapping) = wrapping {
            let bends = wrapping.bends.iter().filter(|bend| bend.leg == leg);
            bends.for_each(|bend| visit(Station::Bend(bend, wrapping.collider(bend))));
        }
    }
    b.map(Station::End).into_iter().for_each(visit);
}
