//! What the world has to tell. Events wait in order until the host takes them.

use glam::DVec3;
use leash_core::rope::Reason;

use crate::ids::{NodeId, RopeId};
use crate::release::Release;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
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
