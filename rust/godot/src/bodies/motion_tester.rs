//! Sweeps bodies through the world for the solver.

use glam::DVec3;
use godot::classes::{PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D};
use godot::prelude::*;
use leash_core::scene::{Blocked, Sweeper};

use crate::convert::{to_core, to_godot};
use crate::hub::sites::SharedSite;
use crate::obstacles::collider_id;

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
    /// A sweeper for the scene whose bodies are these sites'.
    pub fn over<'a>(&'a mut self, sites: &'a [SharedSite]) -> impl Sweeper + 'a {
        SiteSweeper { tester: self, sites }
    }
}

struct SiteSweeper<'a> {
    tester: &'a mut MotionTester,
    sites: &'a [SharedSite],
}

impl Sweeper for SiteSweeper<'_> {
    fn sweep(&mut self, body: usize, offset: DVec3, motion: DVec3) -> Option<Blocked> {
        let carrier = self.sites[body].carrier.borrow();
        let rid = carrier.movable.as_ref()?.body().get_rid();
        let MotionTester { parameters, result } = self.tester;
        parameters.set_from(carrier.transform.translated(to_godot(offset)));
        parameters.set_motion(to_godot(motion));
        if !PhysicsServer3D::singleton().body_test_motion_ex(rid, &*parameters).result(&*result).done() {
            return None;
        }
        let normal = to_core(result.get_collision_normal()).try_normalize()?;
        Some(Blocked { travel: to_core(result.get_travel()), normal })
    }

    fn meets(&mut self, body: usize, motion: DVec3, other: usize) -> bool {
        self.sweep(body, DVec3::ZERO, motion).is_some()
            && self
                .sites
                .get(other)
                .is_some_and(|other| collider_id(other.id) == self.tester.result.get_collider_id())
    }
}
