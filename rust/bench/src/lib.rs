//! The benchmark's native half: the least that any rope could cost, and the meters.
// gdext's entry point and the allocator's statistics are both unsafe.
#![allow(unsafe_code)]

use std::hint::black_box;

use godot::classes::{
    PhysicsDirectBodyState3D, PhysicsRayQueryParameters3D, PhysicsServer3D, RenderingServer, RigidBody3D,
};
use godot::prelude::*;

struct BenchExtension;

#[gdextension(entry_symbol = leash_bench_init)]
unsafe impl ExtensionLibrary for BenchExtension {}

/// The floor: for each pair it reads two bodies and applies two forces, and nothing else.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
struct BenchFloor {
    pairs: Vec<[Gd<PhysicsDirectBodyState3D>; 2]>,
    #[var]
    length: f32,
    /// What it does in each tick: "pull", "ray", or "calls" for the engine calls of a default leash.
    #[var]
    job: GString,
    bodies: Vec<Gd<RigidBody3D>>,
    /// The renderer's instances that are moved in each frame, one for each pair.
    instances: Vec<Rid>,
    base: Base<Node3D>,
}

const STIFFNESS: f32 = 400.0;
const DAMPING: f32 = 30.0;

#[godot_api]
impl BenchFloor {
    #[func]
    fn add_pair(&mut self, a: Gd<RigidBody3D>, b: Gd<RigidBody3D>) {
        self.bodies.extend([a.clone(), b.clone()]);
        let state =
            |body: Gd<RigidBody3D>| PhysicsServer3D::singleton().body_get_direct_state(body.get_rid());
        self.pairs.extend(state(a).zip(state(b)).map(<[_; 2]>::from));
    }

    #[func]
    fn add_instance(&mut self, instance: Rid) {
        self.instances.push(instance);
    }

    /// CPU time of all the process's threads, in µs.
    #[func]
    fn cpu_usec() -> f64 {
        cpu_time::ProcessTime::now().as_duration().as_secs_f64() * 1e6
    }

    /// CPU time of the calling thread, in µs.
    #[func]
    fn thread_usec() -> f64 {
        cpu_time::ThreadTime::now().as_duration().as_secs_f64() * 1e6
    }

    /// Heap bytes in use by the engine and by Rust; 0 where the allocator does not tell.
    #[func]
    fn heap_bytes() -> i64 {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        {
            // SAFETY: it takes no arguments, and only reads the allocator's counters.
            let heap = unsafe { libc::mallinfo2() };
            (heap.uordblks + heap.hblkhd) as i64
        }
        #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
        0
    }
}

#[godot_api]
impl INode3D for BenchFloor {
    fn physics_process(&mut self, _delta: f64) {
        match self.job.to_string().as_str() {
            "ray" => self.cast_rays(),
            "calls" => self.call_as_a_leash_does(),
            _ => self.pull(),
        }
    }

    fn process(&mut self, _delta: f64) {
        let mut server = RenderingServer::singleton();
        for (instance, ends) in self.instances.iter().zip(self.bodies.chunks(2)) {
            let [place, _] = black_box([ends[0].get_global_transform(), ends[1].get_global_transform()]);
            server.instance_set_transform(*instance, place);
        }
    }
}

impl BenchFloor {
    fn pull(&mut self) {
        let read = |body: &Gd<PhysicsDirectBodyState3D>| {
            (body.get_transform().origin, body.get_linear_velocity(), body.get_angular_velocity())
        };
        for [a, b] in &mut self.pairs {
            let (at_a, at_b) = black_box((read(a), read(b)));
            let distance = at_a.0.distance_to(at_b.0);
            let along = (at_b.0 - at_a.0) / distance;
            let tension =
                STIFFNESS * (distance - self.length) + DAMPING * along.dot(at_b.1 - at_a.1).max(0.0);
            a.apply_force(along * tension);
            b.apply_force(along * -tension);
        }
    }

    /// A leash must also see bodies that are disabled, frozen, moved by a script or made heavier.
    fn call_as_a_leash_does(&mut self) {
        for (body, state) in self.bodies.iter().zip(self.pairs.as_flattened_mut()) {
            let body: &RigidBody3D = body;
            black_box((
                body.can_process(),
                body.is_freeze_enabled(),
                body.get_global_transform(),
                body.get_mass(),
            ));
            let velocity = state.get_linear_velocity();
            state.apply_central_force_ex().force(velocity.cross(Vector3::UP) * 10.0).done();
        }
    }

    fn cast_rays(&mut self) {
        let Some(mut space) = self.base().get_world_3d().and_then(|world| world.get_direct_space_state())
        else {
            return;
        };
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_collision_mask(1);
        for [a, b] in &self.pairs {
            query.set_from(a.get_transform().origin);
            query.set_to(b.get_transform().origin);
            black_box(space.intersect_ray(&query));
        }
    }
}
