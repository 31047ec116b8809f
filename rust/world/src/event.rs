//! What the world has to tell. Events wait in order until the host takes them.

use glam::DVec3;
use leash_core::rope::Reason;

use crate::advice::EarlySnap;
use crate::ids::{NodeId, RopeId};
use crate::release::{GripRelease, Release};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The event of the snap itself follows.
    SnappedEarly(RopeId, EarlySnap),
    Tightened(RopeId),
    Slackened(RopeId),
    ReelFinished(RopeId),
    /// `Disposed` follows. `tension` is in N.
    Broke {
        rope: RopeId,
        position: DVec3,
        tension: f64,
        was_taut: bool,
    },
    Wrapped {
        rope: RopeId,
        collider: NodeId,
        position: DVec3,
    },
    Unwrapped {
        rope: RopeId,
        collider: NodeId,
    },
    Disposed(RopeId, Reason),
    /// A rope has left a tool's hand.
    Released {
        tool: NodeId,
        reason: Release,
    },
    /// A rope that dangles has snapped, and is to be cut at this distance. `tension` is in N.
    Parted {
        rope: RopeId,
        distance: f64,
        tension: f64,
    },
    /// Nothing holds it any more. `Disposed` follows.
    Fell(RopeId),
    Grabbed {
        grip: NodeId,
        rope: RopeId,
    },
    Blocked(NodeId),
    GripReleased(NodeId, GripRelease),
    /// A free end has run through the rope's first or its last guide.
    LeftGuide {
        rope: RopeId,
        is_first: bool,
    },
    /// Both ends are now on one moving body.
    Looped(RopeId),
    Listed {
        rope: RopeId,
        object: NodeId,
    },
    Unlisted {
        rope: RopeId,
        attachable: NodeId,
    },
    /// A rope may now move a body that [syncs to physics](crate::BodyClass::syncs_to_physics).
    MayMove(NodeId),
    /// There is work for the next tick, where there may have been none.
    TickDue,
    /// [`World::take_exiting`](crate::World::take_exiting) has ropes to resolve when the frame ends.
    ResolveDue,
}
