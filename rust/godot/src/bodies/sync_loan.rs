//! Switches an AnimatableBody3D's `sync_to_physics` off while a rope may move it. With it on, the
//! rope's move and the game's would erase each other.

use godot::classes::physics_server_3d::BodyState;
use godot::classes::{AnimatableBody3D, PhysicsServer3D};
use godot::prelude::*;

use crate::attachable::{self, LeashAttachable};
use crate::hub::{self, sites, sites::Site};

fn animatable(site: &Site) -> Option<Gd<AnimatableBody3D>> {
    site.node.cloned()?.try_cast().ok()
}

/// Call when the ropes on a site, or their responses, have changed.
pub fn update(site: &Site) {
    if animatable(site).is_none() {
        return;
    }
    if site.any_user(|tether| tether.may_move(site)) {
        borrow(site);
    } else {
        hub::aftercare(|aftercare| aftercare.review_loan(site.id));
    }
}

pub fn borrow(site: &Site) {
    let synced = |body: &Gd<AnimatableBody3D>| body.is_sync_to_physics_enabled() && body.is_inside_tree();
    let Some(mut body) = animatable(site).filter(synced) else { return };
    // The game may have switched it on again during a loan.
    LeashAttachable::end_loan(site.id);
    LeashAttachable::hold_loan(&attachable::get_or_make(&body.clone().upcast()), site.id);
    body.set_sync_to_physics(false);
}

/// Gives the setting back unless a rope still needs it. Call at the end of a physics tick: the body
/// then learns its present transform from the step, before the game can write another.
pub fn review(id: InstanceId) {
    let Ok(mut body) = Gd::<AnimatableBody3D>::try_from_instance_id(id) else { return };
    let is_needed = sites::find(id).is_some_and(|site| site.any_user(|tether| tether.may_move(&site)));
    if is_needed || !LeashAttachable::end_loan(id) {
        return;
    }
    body.set_sync_to_physics(true);
    if body.is_inside_tree() {
        PhysicsServer3D::singleton().body_set_state(
            body.get_rid(),
            BodyState::TRANSFORM,
            &body.get_global_transform().to_variant(),
        );
    }
}
