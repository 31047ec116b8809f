//! A steady tick must not touch the heap.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use glam::{DAffine3, DVec3, dvec3};
use leash_core::solid::Solid;

use crate::scene::{Scene, on_circle};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn winding_and_unwinding_a_second_time_allocates_nothing() {
    let mut scene = Scene::default();
    scene.add_at(Solid::cuboid(dvec3(9.0, 0.5, 9.0)), DVec3::Y * -0.5);
    let pillar = scene.add_at(Solid::cylinder(0.5, 9.0), DVec3::ZERO);
    let mut wind_and_unwind = || {
        let before = ALLOCATIONS.get();
        for step in (0..100).chain((0..100).rev()).map(f64::from) {
            scene.place(pillar, DAffine3::from_translation(DVec3::Z * step * 0.002));
            scene.tie(DVec3::X * 3.0, on_circle(2.0, step * 0.1, step * 0.02));
            scene.wrap.report_contacts(drop);
        }
        ALLOCATIONS.get() - before
    };
    assert!(wind_and_unwind() > 0);
    wind_and_unwind();
    assert_eq!(wind_and_unwind(), 0);
}
