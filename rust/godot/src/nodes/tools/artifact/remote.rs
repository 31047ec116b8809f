//! The leash tool in a multiplayer game: the authority clicks for a follower that has asked.

use godot::prelude::*;
use leash_world::RopeId;
use leash_world::hand::ClickResult;

use super::LeashArtifact;
use super::clicks::Hands;
use crate::engine::node_ref::NodeRef;
use crate::nodes::tools::aim::Hit;
use crate::runtime::signals;

impl LeashArtifact {
    /// Returns false, and does nothing, if the click would make a leash and may not.
    pub fn click_for_peer(
        this: &Gd<Self>,
        target: &Gd<Node3D>,
        position: Vector3,
        another: bool,
        may_create: bool,
    ) -> bool {
        let (hands, hit) = (Hands::of(this), Some(Hit { target: NodeRef::to(target), position }));
        let allowed = may_create || hands.result(hit.as_ref(), another) != ClickResult::Created;
        if allowed {
            hands.click(hit, another);
            signals::flush();
        }
        allowed
    }

    pub fn untie_for_peer(this: &Gd<Self>, rope: RopeId, point: Vector3) -> bool {
        Hands::of(this).untie(rope, point)
    }
}
