//! What is still owed to bodies after a rope has let go of them.

use std::collections::HashMap;

use godot::classes::PhysicsDirectBodyState3D;
use godot::prelude::*;

/// m/s. A faster body is in no danger of being put to sleep.
pub const DROWSY_SPEED: f64 = 0.5;
/// Seconds. Godot Physics remembers how long a woken body had been still, and at high tick rates
/// would put it back to sleep in mid-air before gravity gets it going.
const WAKING_TIME: f64 = 0.1;

#[derive(Default)]
pub struct Aftercare {
    waking: HashMap<InstanceId, f64>,
    /// Animatable bodies whose `sync_to_physics` may be due back.
    loans: Vec<InstanceId>,
}

impl Aftercare {
    pub fn is_empty(&self) -> bool {
        self.waking.is_empty() && self.loans.is_empty()
    }

    pub fn keep_awake(&mut self, state: &Gd<PhysicsDirectBodyState3D>) {
        self.waking.insert(state.instance_id_unchecked(), WAKING_TIME);
    }

    pub fn review_loan(&mut self, body: InstanceId) {
        self.loans.push(body);
    }

    /// Call inside the physics tick. Returns the bodies whose loans are to be reviewed.
    pub fn tick(&mut self, dt: f64) -> Vec<InstanceId> {
        self.waking.retain(|&state, time_left| {
            let Ok(mut state) = Gd::<PhysicsDirectBodyState3D>::try_from_instance_id(state) else {
                return false;
            };
            state.set_sleep_state(false);
            *time_left -= dt;
            *time_left > 0.0
        });
        std::mem::take(&mut self.loans)
    }
}
