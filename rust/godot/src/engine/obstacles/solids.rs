//! One solid for each of the engine's shapes, rebuilt when the shape changes.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::Shape3D;
use godot::prelude::*;
use leash_core::solid::Solid;

use super::shape_data::ShapeData;
use crate::engine::connect::{callable_for_any_thread, connect};

/// CSG and GridMap do not say when a shape changes, so it is read again: this many of its points
/// a tick, on average.
const POINTS_A_TICK: u64 = 64;
/// A resource does say. It is read again this many times less often, for changes made on the server.
const WATCHED_PATIENCE: u64 = 60;
/// Ticks for which an unused solid is kept.
const KEPT_TICKS: u64 = super::KEPT_TICKS as u64;

#[derive(Default)]
pub(super) struct Solids {
    by_shape: HashMap<Rid, CachedSolid>,
    tick: u64,
    next_sweep: u64,
}

#[derive(Default)]
struct CachedSolid {
    solid: Option<Rc<Solid>>,
    fingerprint: Option<u32>,
    watch: Option<Watch>,
    read_again_at: u64,
    used_at: u64,
}

impl Solids {
    pub fn start_tick(&mut self, tick: u64) {
        self.tick = tick;
        if tick >= self.next_sweep {
            self.next_sweep = tick + KEPT_TICKS;
            self.by_shape.retain(|_, entry| entry.used_at + KEPT_TICKS > tick || entry.is_held());
        }
    }

    /// `resource` is asked for only when the shape is new.
    pub fn get(&mut self, shape: Rid, resource: impl FnOnce() -> Option<Gd<Shape3D>>) -> Option<Rc<Solid>> {
        let entry = self
            .by_shape
            .entry(shape)
            .or_insert_with(|| CachedSolid { watch: resource().map(Watch::new), ..CachedSolid::default() });
        entry.used_at = self.tick;
        if entry.watch.as_ref().is_some_and(Watch::take_change) || self.tick >= entry.read_again_at {
            entry.read(shape, self.tick);
        }
        entry.solid.clone()
    }
}

impl CachedSolid {
    fn is_held(&self) -> bool {
        self.solid.as_ref().is_some_and(|solid| Rc::strong_count(solid) > 1)
    }

    fn read(&mut self, shape: Rid, tick: u64) {
        let data = ShapeData::read(shape);
        let patience = if self.watch.is_some() { WATCHED_PATIENCE } else { 1 };
        self.read_again_at = tick + patience * (1 + data.size() as u64 / POINTS_A_TICK);
        let fingerprint = Some(data.fingerprint());
        if fingerprint != self.fingerprint {
            self.fingerprint = fingerprint;
            self.solid = data.to_solid().map(Rc::new);
        }
    }
}

/// Listens to a resource's `changed` signal without keeping the resource alive.
struct Watch {
    resource: InstanceId,
    listener: Callable,
    changed: Arc<AtomicBool>,
}

impl Watch {
    fn new(mut resource: Gd<Shape3D>) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&changed);
        let listener = callable_for_any_thread("leash_shape_changed", move || {
            flag.store(true, Ordering::Relaxed);
        });
        connect(&mut resource, "changed", &listener, None);
        Self { resource: resource.instance_id(), listener, changed }
    }

    fn take_change(&self) -> bool {
        self.changed.swap(false, Ordering::Relaxed)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Ok(mut resource) = Gd::<Shape3D>::try_from_instance_id(self.resource) {
            resource.disconnect("changed", &self.listener);
        }
    }
}
