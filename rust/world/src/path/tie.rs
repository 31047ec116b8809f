//! A station that a node fixes: an end or a guide.

use glam::{DVec3, Vec3};
use leash_core::body::Response;

use crate::host::Host;
use crate::ids::{BodyId, NodeId};
use crate::pose::Pose;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tie {
    pub node: Option<NodeId>,
    /// Local to the node.
    pub offset: Vec3,
    pub response: Response,
    pub hand: Option<Hand>,
    /// Where the rope is drawn to, when that is not where it pulls.
    pub drawn_at: Option<NodeId>,
    /// Where last tick left it.
    pub last_position: Option<DVec3>,
    /// While it is tied: the object that carries it, and the record of the node itself.
    pub(crate) body: Option<BodyId>,
    pub(crate) record: BodyId,
}

/// What holds an end that is in a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hand {
    /// The body that takes the pull, at its centre of mass.
    pub body: Option<NodeId>,
}

impl Tie {
    pub(crate) fn move_to(&mut self, node: Option<NodeId>, offset: Vec3) {
        *self = Self { node, offset, response: self.response, body: self.body, ..Self::default() };
    }

    /// The body that is pulled, or the node itself when there is none.
    pub fn object(&self, host: &dyn Host) -> Option<NodeId> {
        match self.hand {
            Some(Hand { body: Some(body) }) => host.object_of(body),
            Some(Hand { body: None }) => self.node.filter(|&node| host.object_of(node).is_some()),
            None => host.object_of(self.node?),
        }
    }

    /// The nodes without which it is lost.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.node.into_iter().chain(self.hand.and_then(|hand| hand.body))
    }

    /// In world space, if its node is in the tree.
    pub fn position(&self, host: &dyn Host) -> Option<DVec3> {
        Some(host.pose(self.node?, self.record)?.place(self.offset))
    }

    /// The position of a tied station. `known` is its node's pose, if that has been read already.
    pub(crate) fn tied_position(&self, host: &dyn Host, known: Option<Pose>) -> DVec3 {
        let pose = known.or_else(|| host.tied_pose(self.node?, self.record));
        let position = pose.map(|pose| pose.place(self.offset));
        position.filter(|position| position.is_finite()).or(self.last_position).unwrap_or_default()
    }
}
