//! Asks the engine which shapes overlap a box.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use godot::classes::{
    BoxShape3D, PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, Shape3D,
    SoftBody3D, SphereShape3D,
};
use godot::prelude::*;
use leash_core::solid::Bounds;
use leash_world::NodeId;

use crate::engine::convert::to_godot;
use crate::engine::direct::live;
use crate::engine::node_ref::alive;

/// Results asked for at once.
const PAGE: usize = 64;
/// As many are asked of Jolt at first, since each triangle of a mesh is a result.
const SHORT_PAGE: usize = 8;
/// Query shapes come in sizes this factor apart: resizing one makes the engine rebuild it.
const SIZE_STEP: f64 = 1.15;
const MOST_SHAPES: usize = 1024;
/// Half extents (m) that both engines handle well.
const HALF_EXTENTS: (f64, f64) = (0.1, 1e4);

/// One shape of one body.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ShapeHit {
    pub body: Rid,
    pub shape: i32,
    pub collider: u64,
}

/// Half extents or a radius, as powers of [`SIZE_STEP`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Size {
    Box([i8; 3]),
    Sphere(i8),
}

impl Size {
    fn to_shape(self) -> Gd<Shape3D> {
        let metres = |step: i8| SIZE_STEP.powi(step.into());
        match self {
            Self::Box(steps) => {
                let mut shape = BoxShape3D::new_gd();
                shape.set_size(to_godot(steps.map(metres).into()) * 2.0);
                shape.upcast()
            }
            Self::Sphere(step) => {
                let mut shape = SphereShape3D::new_gd();
                shape.set_radius(metres(step) as f32);
                shape.upcast()
            }
        }
    }
}

pub(super) struct Probe {
    query: Gd<PhysicsShapeQueryParameters3D>,
    shapes: HashMap<Size, (Rid, Gd<Shape3D>), RandomState>,
    is_jolt: Option<bool>,
    leaves_out: bool,
    /// The result's keys, made once: `rid`, `shape` and `collider_id`.
    keys: [Variant; 3],
}

impl Probe {
    pub fn new() -> Self {
        Self {
            query: PhysicsShapeQueryParameters3D::new_gd(),
            shapes: HashMap::default(),
            is_jolt: None,
            leaves_out: false,
            keys: ["rid", "shape", "collider_id"].map(|key| key.to_variant()),
        }
    }

    pub fn is_jolt(&mut self, space: &Gd<PhysicsDirectSpaceState3D>) -> bool {
        *self.is_jolt.get_or_insert_with(|| space.get_class().begins_with("Jolt"))
    }

    /// Lists every shape that overlaps the region, and perhaps others of the same bodies, but none of `left_out`.
    pub fn overlap(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        region: &Bounds,
        mask: u32,
        left_out: Option<&Array<Rid>>,
        hits: &mut Vec<ShapeHit>,
    ) {
        hits.clear();
        if mask == 0 || !to_godot(region.centre()).is_finite() {
            return;
        }
        // Godot Physics ignores a one-sided triangle that would push the query out backwards, so a box
        // can miss a whole mesh in the middle of it. A sphere sees all that face its centre.
        let round = !self.is_jolt(space);
        self.aim(region, mask, round);
        self.leave_out(left_out);
        // Jolt answers with every triangle of a mesh, so a longer page may never be enough.
        // The bodies on a full page are taken whole, and left out of the next.
        let mut taken_whole: Option<Array<Rid>> = None;
        let mut size = if round { PAGE } else { SHORT_PAGE };
        loop {
            let page = space.intersect_shape_ex(&self.query).max_results(size as i32).done();
            let first = hits.len();
            hits.extend(page.iter_shared().filter_map(|result| self.read(&result)));
            if hits.len() - first < size {
                break;
            }
            let mut full = hits.split_off(first);
            if size == SHORT_PAGE {
                // A body of many shapes is costly to take whole, so it gets a long page first.
                full.retain(|hit| shape_count(hit) == 1);
                size = if full.is_empty() { PAGE } else { size };
            }
            let taken =
                taken_whole.get_or_insert_with(|| left_out.map(Array::duplicate_shallow).unwrap_or_default());
            for hit in full {
                if !taken.contains(hit.body) {
                    taken.push(hit.body);
                    hits.extend((0..shape_count(&hit)).map(|shape| ShapeHit { shape, ..hit }));
                }
            }
            self.leave_out(Some(taken));
        }
    }

    fn leave_out(&mut self, bodies: Option<&Array<Rid>>) {
        match (std::mem::replace(&mut self.leaves_out, bodies.is_some()), bodies) {
            (_, Some(bodies)) => self.query.set_exclude(bodies),
            (true, None) => self.query.set_exclude(&Array::new()),
            (false, None) => {}
        }
    }

    fn aim(&mut self, region: &Bounds, mask: u32, round: bool) {
        let step = |half: f64| half.clamp(HALF_EXTENTS.0, HALF_EXTENTS.1).log(SIZE_STEP).ceil() as i8;
        let half_extents = region.half_extents();
        let size = if round {
            Size::Sphere(step(half_extents.length()))
        } else {
            Size::Box(half_extents.to_array().map(step))
        };
        if self.shapes.len() >= MOST_SHAPES {
            self.shapes.clear();
        }
        let (shape, _) = self.shapes.entry(size).or_insert_with(|| {
            let shape = size.to_shape();
            // With physics on its own thread, reading the shape back waits until it has its size.
            PhysicsServer3D::singleton().shape_get_data(shape.get_rid());
            (shape.get_rid(), shape)
        });
        if let Some(query) = live(&self.query) {
            query.set_shape_rid(*shape);
            query.set_transform(Transform3D::new(Basis::IDENTITY, to_godot(region.centre())));
            query.set_collision_mask(mask.into());
        }
    }

    fn read(&self, result: &VarDictionary) -> Option<ShapeHit> {
        let [body, shape, collider] = self.keys.each_ref().map(|key| result.get_or_nil(key));
        Some(ShapeHit {
            body: body.try_to().ok()?,
            shape: shape.try_to().ok()?,
            collider: collider.try_to::<i64>().ok()? as u64,
        })
    }
}

impl ShapeHit {
    pub fn node(&self) -> Option<Gd<Node3D>> {
        alive(NodeId(self.collider))
    }

    /// A soft body has no shapes, and asking for them is an error.
    pub fn is_soft(&self) -> bool {
        self.node().is_some_and(|node| node.try_cast::<SoftBody3D>().is_ok())
    }
}

fn shape_count(hit: &ShapeHit) -> i32 {
    if hit.is_soft() { 0 } else { PhysicsServer3D::singleton().body_get_shape_count(hit.body) }
}
