//! A station that a node fixes: an end, a guide or a grip.

use glam::{DVec3, Vec3};
use leash_core::body::Response;

use crate::host::Host;
use crate::ids::{BodyId, NodeId};
use crate::pose::Pose;

/// m. Less motion than this is not owed.
const PAID: f32 = 1e-6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tie {
    pub node: Option<NodeId>,
    /// Local to the node.
    pub offset: Vec3,
    pub response: Response,
    pub hand: Option<Hand>,
    /// It is a guide that holds the rope.
    pub is_grip: bool,
    /// It is the free end that a cut has left, and so has no fitting.
    pub is_cut: bool,
    /// Where the rope is drawn to, when that is not where it pulls.
    pub drawn_at: Option<NodeId>,
    /// Where last tick left it.
    pub last_position: Option<DVec3>,
    /// m that it moved in last tick, and that it has moved in frames and the rope has yet to feel.
    pub(crate) last_travel: Vec3,
    pub(crate) owed: Vec3,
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

    /// Whatever it does until the next tick is not motion.
    pub(crate) fn forget_motion(&mut self) {
        (self.last_position, self.last_travel, self.owed) = Default::default();
    }

    /// Takes it to `position`, short of `kept_share` of what it owes. Returns where that is, and its travel.
    pub(crate) fn advance(&mut self, position: DVec3, kept_share: f64) -> (DVec3, DVec3) {
        let owes = self.last_position.is_some() && self.owed.length_squared() > PAID * PAID;
        self.owed = if owes { self.owed * kept_share as f32 } else { Vec3::ZERO };
        let position = position - self.owed.as_dvec3();
        let travel = self.last_position.replace(position).map_or(DVec3::ZERO, |last| position - last);
        self.last_travel = travel.as_vec3();
        (position, travel)
    }

    /// Call at the end of a frame. Returns whether it owes any motion.
    pub(crate) fn note_frame(&mut self, host: &dyn Host) -> bool {
        self.owed =
            self.last_position.map_or(Vec3::ZERO, |last| (self.tied_position(host, None) - last).as_vec3());
        self.owed != Vec3::ZERO
    }

    /// m a tick.
    pub(crate) fn speed(&self) -> f32 {
        self.last_travel.length()
    }

    /// How far it is from where its speed would have taken it.
    pub(crate) fn jump(&self, host: &dyn Host) -> Option<DVec3> {
        Some(self.tied_position(host, None) - self.last_position? - self.last_travel.as_dvec3())
    }

    /// Everything has been moved by `shift`.
    pub(crate) fn translate(&mut self, shift: DVec3) {
        self.last_position.iter_mut().for_each(|position| *position += shift);
        self.owed = Vec3::ZERO;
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
    #[inline(always)]
    pub(crate) fn tied_position(&self, host: &dyn Host, known: Option<&Pose>) -> DVec3 {
        let read = || host.tied_place(self.node?, self.record, self.offset);
        let position = known.map(|pose| pose.place(self.offset)).or_else(read);
        position.filter(|position| position.is_finite()).or(self.last_position).unwrap_or_default()
    }
}
