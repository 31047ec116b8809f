//! Many ropes in one mesh, and so in one draw call.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::{Material, RenderingServer};
use godot::prelude::*;
use leash_core::drawn::tube::POSITION_BYTES;
use leash_core::solid::Bounds;
use leash_format::save::RenderingRecord;

use super::instance::Instance;
use super::strip::{Region, Strip};

/// More would save few calls, and make each batch slower to build and harder to cull.
const ROPES_PER_BATCH: usize = 64;

/// What ropes must have in common to share a mesh.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BatchKind {
    pub scenario: Rid,
    pub material: InstanceId,
    pub rendering: RenderingRecord,
    pub vertices: usize,
}

struct MeshBatch {
    kind: BatchKind,
    // Declared before its mesh, so that it is freed first.
    _instance: Instance,
    strip: Strip,
    /// The bounds of the rope in each slot.
    slots: [Option<Bounds>; ROPES_PER_BATCH],
    moved: bool,
}

/// A batch lasts as long as it has a rope.
#[derive(Default)]
pub(super) struct Batches(Vec<Weak<RefCell<MeshBatch>>>);

impl Batches {
    pub fn slot(
        &mut self,
        kind: BatchKind,
        material: &Gd<Material>,
        server: &mut Gd<RenderingServer>,
    ) -> BatchSlot {
        let vacancy = self.0.iter().filter_map(Weak::upgrade).find_map(|batch| {
            let slots = &batch.borrow().slots;
            let index = slots.iter().position(Option::is_none).filter(|_| batch.borrow().kind == kind)?;
            Some((batch.clone(), index))
        });
        let (batch, index) = vacancy.unwrap_or_else(|| (self.open(kind, material, server), 0));
        batch.borrow_mut().slots[index] = Some(Bounds::EMPTY);
        BatchSlot { batch, index }
    }

    fn open(
        &mut self,
        kind: BatchKind,
        material: &Gd<Material>,
        server: &mut Gd<RenderingServer>,
    ) -> Rc<RefCell<MeshBatch>> {
        let mut strip = Strip::new();
        strip.set_material(material);
        strip.fit(kind.vertices * ROPES_PER_BATCH);
        let mut instance = Instance::new(server, None);
        instance.dress(server, &kind.rendering);
        instance.show(server, strip.rid, kind.scenario);
        let slots = [None; ROPES_PER_BATCH];
        let batch =
            Rc::new(RefCell::new(MeshBatch { kind, _instance: instance, strip, slots, moved: false }));
        self.0.push(Rc::downgrade(&batch));
        batch
    }

    /// Fits each batch's culling bounds to its ropes.
    pub fn tidy(&mut self, server: &mut Gd<RenderingServer>) {
        self.0.retain(|batch| batch.strong_count() > 0);
        for batch in self.0.iter().filter_map(Weak::upgrade) {
            let batch = &mut *batch.borrow_mut();
            if std::mem::take(&mut batch.moved) {
                let corners = batch.slots.iter().flatten().flat_map(|rope| [rope.min, rope.max]);
                batch.strip.enclose(server, &Bounds::of(corners), false);
            }
        }
    }
}

/// One rope's share of a batch. Its strip must start and end with a band of no area, so that
/// nothing joins it to its neighbours.
pub(super) struct BatchSlot {
    batch: Rc<RefCell<MeshBatch>>,
    index: usize,
}

impl BatchSlot {
    pub fn kind(&self) -> BatchKind {
        self.batch.borrow().kind
    }

    pub fn enclose(&self, tube: &Bounds) {
        let mut batch = self.batch.borrow_mut();
        batch.slots[self.index] = Some(*tube);
        batch.moved = true;
    }

    pub fn region(&self) -> Region {
        let batch = self.batch.borrow();
        let count = batch.kind.vertices;
        Region { mesh: batch.strip.rid, first: self.index * count, count, total: ROPES_PER_BATCH * count }
    }
}

impl Drop for BatchSlot {
    fn drop(&mut self) {
        let region = self.region();
        let nothing = PackedByteArray::from(vec![0; region.count * POSITION_BYTES]);
        let offset = (region.first * POSITION_BYTES) as i32;
        RenderingServer::singleton().mesh_surface_update_vertex_region(region.mesh, 0, offset, &nothing);
        let mut batch = self.batch.borrow_mut();
        batch.slots[self.index] = None;
        batch.moved = true;
    }
}
