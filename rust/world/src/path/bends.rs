//! A path's bends, and the nodes that carry them.

use glam::{DVec3, Vec3};
use leash_core::wrap::{Bend, Wrap};

use crate::host::Host;
use crate::ids::{BodyId, NodeId};
use crate::pose::Pose;

/// A bend that moves less than this (m) in a tick lets its rope sleep on.
const AT_REST: f64 = 1e-5;

#[derive(Debug, Default)]
pub(crate) struct Wrapping {
    pub wrap: Wrap,
    pub bends: Vec<Bend>,
    pub colliders: Vec<Collider>,
    /// `bends` came from outside, and `wrap` has yet to take them.
    restored: bool,
}

/// A node that carries bends. A body that was made without a node has one that is never present.
#[derive(Debug)]
pub struct Collider {
    pub node: NodeId,
    /// Its pose when the bends were placed.
    pose: Pose,
    pub(crate) body: Option<BodyId>,
}

/// A bend in the form that a save file or a peer needs.
#[derive(Clone, Copy, Debug)]
pub struct LocalBend {
    /// The number of guides before it.
    pub leg: usize,
    /// With none, `local` is in world space.
    pub collider: Option<NodeId>,
    pub local: Vec3,
}

impl Collider {
    pub(crate) fn present_pose(&self, host: &dyn Host) -> Option<Pose> {
        host.pose(self.node, self.body.unwrap_or_default())
    }

    fn to_local(&self, bend: &Bend) -> Option<Vec3> {
        self.pose.to_local(bend.position.as_vec3())
    }

    /// Where the collider, now at `pose`, has taken the bend since the last tick.
    pub(crate) fn carry(&self, bend: &Bend, pose: Option<Pose>) -> DVec3 {
        let travel =
            pose.zip(self.to_local(bend)).map(|(pose, local)| pose.place(local) - self.pose.place(local));
        bend.position + travel.unwrap_or_default()
    }
}

impl Wrapping {
    pub fn collider(&self, bend: &Bend) -> Option<&Collider> {
        self.colliders.iter().find(|collider| collider.node.0 == bend.collider)
    }

    pub fn local_bends(&self) -> impl Iterator<Item = LocalBend> {
        self.bends.iter().filter_map(|bend| {
            let collider = self.collider(bend)?;
            let node = Some(collider.node).filter(|node| node.0 != 0);
            Some(LocalBend { leg: bend.leg, collider: node, local: collider.to_local(bend)? })
        })
    }

    /// The path for ties that have moved since the last tick, if the colliders have not.
    pub fn preview(&self, host: &dyn Host, ties: impl FnOnce() -> Option<Vec<DVec3>>) -> Option<Vec<DVec3>> {
        let unmoved = |collider: &Collider| collider.present_pose(host) == Some(collider.pose);
        (!self.restored && self.colliders.iter().all(unmoved)).then(|| self.wrap.preview(&ties()?))?
    }

    pub fn reverse(&mut self, guides: usize) {
        self.wrap.reverse();
        self.bends.reverse();
        self.bends.iter_mut().for_each(|bend| bend.leg = guides.saturating_sub(bend.leg));
    }

    /// Lists the colliders that carry bends now, each with its present pose.
    pub fn note_colliders(&mut self, host: &dyn Host) {
        for bend in &self.bends {
            if self.collider(bend).is_none() {
                self.colliders.push(Collider {
                    node: NodeId(bend.collider),
                    pose: Pose::default(),
                    body: None,
                });
            }
        }
        for collider in &mut self.colliders {
            collider.pose = collider.present_pose(host).unwrap_or(collider.pose);
        }
    }

    /// Forgets the colliders that carry no bend any more, and gives their bodies.
    pub fn drop_bare_colliders(&mut self) -> impl Iterator<Item = BodyId> {
        let bare = |collider: &mut Collider| self.bends.iter().all(|bend| bend.collider != collider.node.0);
        self.colliders.extract_if(.., bare).filter_map(|collider| collider.body)
    }

    /// Takes the bends from `wrap`. Returns whether they differ from the last tick's.
    pub fn read_bends(&mut self) -> bool {
        let same = |(new, old): (Bend, &Bend)| new.position.abs_diff_eq(old.position, AT_REST);
        let unchanged =
            self.wrap.bends().count() == self.bends.len() && self.wrap.bends().zip(&self.bends).all(same);
        self.bends.clear();
        self.bends.extend(self.wrap.bends());
        !unchanged
    }

    pub fn restore(&mut self, bends: &[LocalBend], host: &dyn Host) {
        let placed = bends.iter().map(|bend| {
            let pose = bend.collider.and_then(|node| host.pose(node, BodyId::default()));
            Bend::at(
                bend.leg,
                bend.collider.map_or(0, |node| node.0),
                pose.unwrap_or_default().place(bend.local),
            )
        });
        (self.bends, self.restored) = (placed.collect(), true);
        self.note_colliders(host);
    }

    /// Hands restored bends to `wrap`. Their colliders may have moved, or entered the tree, since.
    pub fn adopt_restored(&mut self, ties: &[DVec3], host: &dyn Host) {
        if !std::mem::take(&mut self.restored) {
            return;
        }
        for index in 0..self.bends.len() {
            let bend = self.bends[index];
            let moved =
                |collider: &Collider| Some(collider.present_pose(host)?.place(collider.to_local(&bend)?));
            self.bends[index].position = self.collider(&bend).and_then(moved).unwrap_or(bend.position);
        }
        self.wrap.restore(ties, &self.bends);
    }
}
