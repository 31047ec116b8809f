//! The leash tool in a multiplayer game: a follower asks, and the authority clicks for it.

use godot::prelude::*;
use leash_core::hand::ClickResult;
use leash_core::sync::{Aim, Json, Request};

use super::LeashArtifact;
use super::clicks::Hands;
use crate::hub::signals;
use crate::node_ref::NodeRef;
use crate::save::capture::vector;
use crate::sync;
use crate::tether::SharedTether;
use crate::tools::aim::Hit;

pub(super) fn ask_to_click(tool: &Gd<Node3D>, target: &Gd<Node3D>, offset: Vector3, another: bool) {
    sync::ask(tool, None, |directory| {
        let (tool, target) = (directory.key(tool, None), directory.key(target, None));
        Request::Click { aim: Json(Aim { tool, target, offset: vector(offset) }), another }
    });
}

/// Returns whether the authority knows the leash.
pub(super) fn ask_to_untie(tool: &Gd<Node3D>, id: Option<u64>, end_a: bool) -> bool {
    let Some(id) = id else { return false };
    sync::ask(tool, None, |directory| Request::Untie { tool: Json(directory.key(tool, None)), id, end_a });
    true
}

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

    pub fn untie_for_peer(this: &Gd<Self>, leash: &SharedTether, point: Vector3) -> bool {
        Hands::of(this).untie(leash, point)
    }
}
