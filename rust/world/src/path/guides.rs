//! The guides and grips of a path, as they come and go.

use leash_core::spans::CornerKind;

use super::{A, B, Path, Tie};
use crate::host::{Host, Presence};
use crate::ids::NodeId;

impl Tie {
    /// For a guide or a grip.
    pub(crate) fn kind(&self) -> CornerKind {
        let id = self.node.map_or(0, |node| node.0);
        if self.is_grip { CornerKind::Grip(id) } else { CornerKind::Guide(id) }
    }
}

impl Path {
    /// Takes effect when the rope is next [rebound](crate::RopeMut::rebind).
    pub fn set_guides(&mut self, nodes: Vec<NodeId>) {
        self.guide_nodes = nodes;
    }

    /// From A to B.
    pub fn grips(&self) -> impl Iterator<Item = NodeId> {
        self.guides.iter().filter(|tie| tie.is_grip).filter_map(|tie| tie.node)
    }

    /// Makes ties of the guides that are in the tree. Those that stay keep their motion, and the rope its bends.
    pub fn refresh_guides(&mut self, host: &dyn Host) {
        self.guide_nodes.retain(|&node| host.presence(node) != Presence::Freed);
        let old = std::mem::take(&mut self.guides);
        let grips = |among: &[Tie]| among.iter().copied().filter(|tie| tie.is_grip).collect::<Vec<_>>();
        let mut next = 0;
        for &node in self.guide_nodes.iter().filter(|&&node| host.presence(node) == Presence::InTree) {
            if let Some(kept) =
                (next..old.len()).find(|&index| !old[index].is_grip && old[index].node == Some(node))
            {
                self.guides.extend(grips(&old[next..kept]).into_iter().chain([old[kept]]));
                next = kept + 1;
            } else {
                self.guides.push(Tie { node: Some(node), ..Tie::default() });
            }
        }
        self.awaits_guide = self.guides.iter().filter(|tie| !tie.is_grip).count() < self.guide_nodes.len();
        self.guides.extend(grips(&old[next..]));
        self.follow_ties(host);
    }

    pub fn has_guide_arrived(&self, host: &dyn Host) -> bool {
        let present = || self.guide_nodes.iter().filter(|&&node| host.presence(node) == Presence::InTree);
        self.awaits_guide && present().count() != self.guides.iter().filter(|tie| !tie.is_grip).count()
    }

    /// What each of [`Self::ties`] is.
    pub(crate) fn tie_kinds(&self) -> impl Iterator<Item = CornerKind> {
        let end = |end: usize, kind| self.ends[end].node.map(|_| kind);
        end(A, CornerKind::EndA)
            .into_iter()
            .chain(self.guides.iter().map(Tie::kind))
            .chain(end(B, CornerKind::EndB))
    }

    /// Tells the bends of the ties that have come and gone.
    pub(crate) fn follow_ties(&mut self, host: &dyn Host) {
        let is_stale = |wrapping: &&super::Wrapping| !wrapping.laid.iter().copied().eq(self.tie_kinds());
        let Some(laid) = self.wrapping.as_deref().filter(is_stale).map(|wrapping| &wrapping.laid) else {
            return;
        };
        let mut next = 0;
        let fixed = self.tie_kinds().zip(self.ties()).map(|(kind, tie)| {
            let kept =
                (next..laid.len()).find(|&index| laid[index] == kind).inspect(|index| next = index + 1);
            kept.ok_or_else(|| tie.position(host).unwrap_or_default())
        });
        let (fixed, kinds): (Vec<_>, Vec<_>) = (fixed.collect(), self.tie_kinds().collect());
        if let Some(wrapping) = &mut self.wrapping
            && !std::mem::replace(&mut wrapping.laid, kinds).is_empty()
        {
            wrapping.change_fixed(&fixed);
        }
    }

    /// Puts a grip after this many guides and grips.
    pub(crate) fn insert_grip(&mut self, index: usize, node: NodeId) {
        self.guides.insert(index, Tie { node: Some(node), is_grip: true, ..Tie::default() });
    }

    pub(crate) fn remove_grip(&mut self, node: NodeId) {
        self.guides.retain(|tie| !(tie.is_grip && tie.node == Some(node)));
        self.spans.iter_mut().for_each(|spans| spans.remove_grip(node.0));
    }

    /// Keeps this many guides and grips. Returns a path with the rest, and with end B.
    pub(crate) fn split_off(&mut self, count: usize) -> Self {
        let guides = self.guides.split_off(count);
        let nodes =
            |ties: &[Tie]| ties.iter().filter(|tie| !tie.is_grip).filter_map(|tie| tie.node).collect();
        self.guide_nodes = nodes(&self.guides);
        let ends = [Tie::default(), std::mem::take(&mut self.ends[B])];
        let mut rest = Self {
            ends,
            guide_nodes: nodes(&guides),
            guides,
            obstruction: self.obstruction,
            ..Self::default()
        };
        // They are this rope's bodies until the other joins them.
        rest.ties_mut().for_each(|tie| tie.body = None);
        rest
    }

    pub fn guide_nodes(&self) -> &[NodeId] {
        &self.guide_nodes
    }
}
