//! One solid for each of the engine's shapes, whatever its space, rebuilt when the shape changes.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use foldhash::fast::RandomState;
use godot::classes::{CsgShape3D, Shape3D};
use godot::prelude::*;
use leash_core::solid::Solid;
use leash_world::NodeId;

use super::shape_data::ShapeData;
use crate::engine::claims::exists;
use crate::engine::node_ref::node_id;
use crate::engine::validate::describe;

/// The server does not say when a shape changes, so it is asked again: for this many points a tick,
/// on average.
const POINTS_A_TICK: u64 = 64;
/// A shape with a resource or a CSG node is seldom changed on the server, which is asked this many
/// times less often.
const OWNED_PATIENCE: u64 = 60;
/// Ticks for which an unused solid is kept.
const KEPT_TICKS: u64 = super::KEPT_TICKS as u64;
/// One of this many points or more is kept for as long as its resource or node lasts.
const BIG: usize = 3000;
/// Nothing tells when a shape that has neither is freed.
const UNOWNED_TIME: Duration = Duration::from_secs(600);

/// Where a shape came from.
pub(super) struct Source {
    pub resource: Option<Gd<Shape3D>>,
    pub collider: Option<Gd<Node3D>>,
    pub is_jolt: bool,
}

#[derive(Default)]
pub(super) struct Solids {
    by_shape: HashMap<Rid, CachedSolid, RandomState>,
    tick: u64,
    next_sweep: u64,
    has_big: bool,
    has_warned: bool,
}

struct CachedSolid {
    solid: Option<Rc<Solid>>,
    /// What the solid was made from. None for a shape that cannot be read.
    data: Option<ShapeData>,
    /// None before the first reading.
    version: Option<Version>,
    owner: Option<NodeId>,
    ask_again_at: u64,
    used_at: u64,
    last_wanted: Instant,
}

/// What can be seen cheaply of a shape, and differs once it has changed.
#[derive(PartialEq)]
enum Version {
    Resource(ShapeData),
    /// A CSG tree makes a new mesh with each new shape.
    Csg(InstanceId),
    Unknown,
}

impl Version {
    fn of(source: &Source) -> Self {
        let resource = source.resource.clone().and_then(ShapeData::of_resource).map(Self::Resource);
        let mesh =
            || source.collider.clone()?.try_cast::<CsgShape3D>().ok()?.get_meshes().get(1)?.object_id();
        resource.or_else(|| mesh().map(Self::Csg)).unwrap_or(Self::Unknown)
    }
}

impl Solids {
    pub fn start_tick(&mut self, tick: u64) {
        self.tick = tick;
        if tick >= self.next_sweep {
            self.next_sweep = tick + KEPT_TICKS;
            self.sweep(false);
        }
    }

    /// `is_idle` tells that no rope is looking at any.
    pub fn sweep(&mut self, is_idle: bool) {
        let in_use =
            |entry: &CachedSolid| !is_idle && (entry.used_at + KEPT_TICKS > self.tick || entry.is_held());
        self.by_shape.retain(|_, entry| in_use(entry) || entry.is_dear());
        self.has_big = self.by_shape.values().any(CachedSolid::is_big);
    }

    pub fn has_big(&self) -> bool {
        self.has_big
    }

    /// `source` is asked for once a tick at most, however many bodies share the shape.
    pub fn get(&mut self, shape: Rid, source: impl FnOnce() -> Source) -> Option<Rc<Solid>> {
        if let Some(entry) = self.by_shape.get(&shape).filter(|entry| entry.used_at == self.tick) {
            return entry.solid.clone();
        }
        let source = source();
        let entry = self.by_shape.entry(shape).or_insert_with(|| CachedSolid::new(&source));
        entry.refresh(shape, &source, self.tick);
        self.has_big |= entry.is_big();
        if entry.data.is_none() && !std::mem::replace(&mut self.has_warned, true) {
            let owner = source.collider.as_ref().map_or_else(|| "a body with no node".into(), describe);
            godot_warn!(
                "Leash cannot read a shape of {owner} from this physics engine. Ropes pass through such shapes."
            );
        }
        entry.solid.clone()
    }
}

impl CachedSolid {
    fn new(source: &Source) -> Self {
        let owner = source.resource.as_ref().map(node_id).or(source.collider.as_ref().map(node_id));
        Self {
            solid: None,
            data: None,
            version: None,
            owner,
            ask_again_at: 0,
            used_at: 0,
            last_wanted: Instant::now(),
        }
    }

    fn is_held(&self) -> bool {
        self.solid.as_ref().is_some_and(|solid| Rc::strong_count(solid) > 1)
    }

    fn is_big(&self) -> bool {
        self.data.as_ref().is_some_and(|data| data.size() >= BIG)
    }

    /// Whether it was costly to make, and may be wanted again.
    fn is_dear(&self) -> bool {
        // A node outlives the shapes that a script gives it on the server.
        let is_wanted =
            || self.version != Some(Version::Unknown) || self.last_wanted.elapsed() < UNOWNED_TIME;
        self.is_big() && self.owner.is_none_or(exists) && is_wanted()
    }

    fn refresh(&mut self, shape: Rid, source: &Source, tick: u64) {
        let version = Version::of(source);
        let has_changed = self.version.as_ref() != Some(&version);
        if has_changed || tick >= self.ask_again_at {
            let data = match &version {
                Version::Resource(data) if has_changed => Some(data.clone()),
                _ => ShapeData::of_server(shape).or_else(|| self.data.clone()),
            };
            let patience = if version == Version::Unknown { 1 } else { OWNED_PATIENCE };
            self.ask_again_at =
                tick + patience * (1 + data.as_ref().map_or(0, ShapeData::size) as u64 / POINTS_A_TICK);
            if data != self.data {
                self.solid = data.as_ref().and_then(|data| data.to_solid(source.is_jolt));
                self.data = data;
            }
        }
        if version == Version::Unknown {
            self.last_wanted = Instant::now();
        }
        (self.version, self.used_at) = (Some(version), tick);
    }
}
