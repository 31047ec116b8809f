//! Tells whether the engine steps its bodies, which no call says. When it does not, forces pile up.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::physics_server_3d::{BodyParameter, BodyState};
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, World3D};
use godot::prelude::*;

use crate::engine::version;

/// A body with no shape, which a constant force speeds up in every step.
pub struct Heartbeat {
    body: Rid,
    /// Its space must outlive it.
    _world: Gd<World3D>,
    is_new: bool,
    empty_steps: Arc<AtomicU32>,
}

impl Heartbeat {
    pub fn new(world: Gd<World3D>) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_param(body, BodyParameter::GRAVITY_SCALE, &0.0.to_variant());
        server.body_set_state(body, BodyState::CAN_SLEEP, &false.to_variant());
        server.body_set_space(body, world.get_space());
        server.body_set_constant_force(body, Vector3::RIGHT);
        let empty_steps = Arc::<AtomicU32>::default();
        if version::piles_up_gravity() {
            let counter = empty_steps.clone();
            let on_step = Callable::from_sync_fn("leash_heartbeat", move |arguments| {
                let state =
                    arguments.first().and_then(|state| state.try_to::<Gd<PhysicsDirectBodyState3D>>().ok());
                counter
                    .fetch_add(state.is_some_and(|state| state.get_step() == 0.0).into(), Ordering::Relaxed);
            });
            server.body_set_force_integration_callback(body, &on_step);
        }
        Self { body, _world: world, is_new: true, empty_steps }
    }

    /// Whether any time has passed for the bodies since this was last asked.
    pub fn take_beat(&mut self) -> bool {
        let mut server = PhysicsServer3D::singleton();
        let velocity = server.body_get_state(self.body, BodyState::LINEAR_VELOCITY);
        let still = Vector3::ZERO.to_variant();
        server.body_set_state(self.body, BodyState::LINEAR_VELOCITY, &still);
        std::mem::take(&mut self.is_new) || velocity != still
    }

    /// How many steps of no length have piled up the engine's own forces since this was last asked.
    pub fn take_empty_steps(&mut self) -> u32 {
        self.empty_steps.swap(0, Ordering::Relaxed)
    }
}

impl Drop for Heartbeat {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.body);
    }
}
