//! Sweeps bodies through the world for the solver.

use godot::classes::{PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D};
use godot::prelude::*;
use leash_core::solver::Blocked;
use leash_world::{NodeId, Sweep};

use crate::engine::convert::{from_pose, to_core, to_godot};
use crate::engine::direct::live;

pub struct MotionTester {
    server: Gd<PhysicsServer3D>,
    parameters: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    ignored: Option<NodeId>,
}

impl Default for MotionTester {
    fn default() -> Self {
        Self {
            server: PhysicsServer3D::singleton(),
            parameters: PhysicsTestMotionParameters3D::new_gd(),
            result: PhysicsTestMotionResult3D::new_gd(),
            ignored: None,
        }
    }
}

impl MotionTester {
    /// Where the body would stop, and what would stop it.
    pub fn sweep(
        &mut self,
        body: Rid,
        Sweep { from, motion, ignored, feels_touch }: Sweep,
    ) -> Option<(Blocked, NodeId)> {
        let from = from_pose(from);
        let Self { server, parameters, result, .. } = self;
        if !to_godot(motion).is_finite() || !from.is_finite() {
            return None;
        } else if std::mem::replace(&mut self.ignored, ignored) != ignored {
            parameters.set_exclude_objects(&ignored.into_iter().map(|node| node.0 as i64).collect());
        }
        let sweep = live(parameters)?;
        sweep.set_recovery_as_collision_enabled(feels_touch);
        sweep.set_collide_separation_ray_enabled(feels_touch);
        sweep.set_from(from);
        sweep.set_motion(to_godot(motion));
        if !live(server)?.body_test_motion(body, sweep, live(result)?) {
            return None;
        }
        let normal = to_core(result.get_collision_normal()).try_normalize()?;
        Some((
            Blocked { travel: to_core(result.get_travel()), normal, body: None },
            NodeId(result.get_collider_id()),
        ))
    }
}
