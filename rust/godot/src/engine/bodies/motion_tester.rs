//! Sweeps bodies through the world for the solver.

use glam::DVec3;
use godot::classes::{PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D};
use godot::prelude::*;
use leash_core::solver::Blocked;
use leash_world::NodeId;

use crate::engine::convert::{to_core, to_godot};

pub struct MotionTester {
    parameters: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
}

impl Default for MotionTester {
    fn default() -> Self {
        Self {
            parameters: PhysicsTestMotionParameters3D::new_gd(),
            result: PhysicsTestMotionResult3D::new_gd(),
        }
    }
}

impl MotionTester {
    /// Where the body would stop, and what would stop it.
    pub fn sweep(&mut self, body: Rid, from: Transform3D, motion: DVec3) -> Option<(Blocked, NodeId)> {
        let Self { parameters, result } = self;
        parameters.set_from(from);
        parameters.set_motion(to_godot(motion));
        if !PhysicsServer3D::singleton().body_test_motion_ex(body, &*parameters).result(&*result).done() {
            return None;
        }
        let normal = to_core(result.get_collision_normal()).try_normalize()?;
        Some((Blocked { travel: to_core(result.get_travel()), normal }, NodeId(result.get_collider_id())))
    }
}
