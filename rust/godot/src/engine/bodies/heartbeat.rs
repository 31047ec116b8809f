//! Tells whether the engine steps its bodies, which no call says. When it does not, forces pile up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use godot::classes::physics_server_3d::{BodyParameter, BodyState};
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, World3D};
use godot::prelude::*;

use crate::engine::connect::listener_for_any_thread;
use crate::engine::{tree, version};

/// A body with no shape, which a constant force speeds up in every step.
pub struct Heartbeat {
    body: Rid,
    /// Its space must outlive it.
    _world: Gd<World3D>,
    is_new: bool,
    reports: Arc<Reports>,
}

/// The engine reports a step as the next tick starts, if it is switched on then.
#[derive(Default)]
struct Reports {
    empty_steps: AtomicU32,
    /// A pause switches it off, so the game has switched it on again.
    in_pause: AtomicBool,
}

impl Heartbeat {
    pub fn new(world: Gd<World3D>) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_param(body, BodyParameter::GRAVITY_SCALE, &0.0.to_variant());
        server.body_set_state(body, BodyState::CAN_SLEEP, &false.to_variant());
        server.body_set_space(body, world.get_space());
        server.body_set_constant_force(body, Vector3::RIGHT);
        let reports = Arc::<Reports>::default();
        let heard = reports.clone();
        let on_step = listener_for_any_thread("leash_heartbeat", move |arguments| {
            let state =
                arguments.first().and_then(|state| state.try_to::<Gd<PhysicsDirectBodyState3D>>().ok());
            let is_empty = version::piles_up_gravity() && state.is_some_and(|state| state.get_step() == 0.0);
            heard.empty_steps.fetch_add(is_empty.into(), Ordering::Relaxed);
            heard.in_pause.store(tree::scene_tree().is_some_and(|tree| tree.is_paused()), Ordering::Relaxed);
        });
        server.body_set_force_integration_callback(body, &on_step);
        Self { body, _world: world, is_new: true, reports }
    }

    /// Whether the bodies are ready for another tick's forces: they have used the last, and are not paused.
    pub fn take_beat(&mut self, is_paused: bool) -> bool {
        if !self.reports.in_pause.swap(false, Ordering::Relaxed) && is_paused {
            return false;
        }
        let mut server = PhysicsServer3D::singleton();
        let velocity = server.body_get_state(self.body, BodyState::LINEAR_VELOCITY);
        let still = Vector3::ZERO.to_variant();
        server.body_set_state(self.body, BodyState::LINEAR_VELOCITY, &still);
        std::mem::take(&mut self.is_new) || velocity != still
    }

    /// How many steps of no length have piled up the engine's own forces since this was last asked.
    pub fn take_empty_steps(&mut self) -> u32 {
        self.reports.empty_steps.swap(0, Ordering::Relaxed)
    }
}

impl Drop for Heartbeat {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.body);
    }
}
