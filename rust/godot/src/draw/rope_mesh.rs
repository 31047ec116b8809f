//! One rope as the renderer holds it: its meshes, and what was last written to them.

use std::sync::atomic::Ordering;

use glam::{DAffine3, DVec3, Vec3A};
use godot::classes::{ImmediateMesh, Material};
use godot::prelude::*;
use leash_core::drawn::tube::Detail;
use leash_core::drawn::{DrawnRope, Lens, Level, Straight, place_rings};
use leash_core::prefetch;
use leash_core::solid::Bounds;
use leash_world::NodeId;

use super::batch::{BatchKind, BatchSlot};
use super::context::DrawContext;
use super::counters::MESH_MOVES;
use super::instance::Instance;
use super::material::default_material;
use super::strip::{Region, Strip};
use crate::draw::style::StyleSettings;

/// UVs are sent again once they are this far out, in m.
const UV_TOLERANCE: f32 = 1e-3;
/// A mesh that grew for bends is built smaller once it has this many times the rings it needs.
const MOST_WASTE: usize = 3;

/// Where and how finely a rope is to be shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Showing {
    /// None keeps the mesh up to date without showing it.
    pub scenario: Option<Rid>,
    pub level: Level,
    pub batched: bool,
    /// The camera for which it is widened, if it is too thin there.
    pub lens: Option<Lens>,
    /// Its vertices are to be in world space.
    pub is_lent: bool,
}

#[derive(Default)]
pub(super) struct RopeMesh {
    // Declared before the meshes, so that it is freed first.
    instance: Option<Instance>,
    /// A mesh for each level, so that moving between them builds nothing. Scripts get the near one.
    strips: [Option<Strip>; Level::COUNT],
    slot: Option<BatchSlot>,
    material: Option<Gd<Material>>,
    /// The rings that its meshes have room for.
    rings: usize,
    seam: Vec3A,
    /// Where UVs were last sent, and each ring's.
    textured: Option<Region>,
    alongs: Vec<f32>,
    /// How it is shown and its length in m, while the mesh holds a straight tube in its own space.
    straight: Option<(Showing, f64)>,
}

impl RopeMesh {
    /// With `shrink`, the mesh may get smaller.
    pub fn restyle(&mut self, settings: &StyleSettings, shrink: bool) {
        self.material.clone_from(&settings.material);
        (self.textured, self.straight) = (None, None);
        if shrink {
            self.rings = 0;
        }
    }

    pub fn mesh(&mut self) -> Gd<ImmediateMesh> {
        self.strips[Level::Near as usize].get_or_insert_with(Strip::new).mesh.clone()
    }

    pub fn prefetch(&self) {
        prefetch::value(&*self.alongs);
    }

    pub fn hide(&mut self) {
        self.instance.iter_mut().for_each(Instance::hide);
        self.straight = None;
        if self.slot.take().is_some() {
            self.textured = None;
        }
    }

    /// Hides the rope and empties the mesh that scripts can hold.
    pub fn erase(&mut self) {
        self.hide();
        if let Some(near) = &mut self.strips[Level::Near as usize] {
            near.fit(0);
        }
    }

    /// Moves the mesh onto the rope, and writes it only when the rope's own length has changed.
    pub fn paint_straight(
        &mut self,
        context: &mut DrawContext,
        settings: &StyleSettings,
        rope: &Straight,
        showing: Showing,
        owner: NodeId,
    ) {
        let fits = |&(shown, length): &(Showing, f64)| {
            shown == showing && (length - rope.fibre_length).abs() < UV_TOLERANCE.into()
        };
        let length = if let Some((_, length)) = self.straight.filter(fits) {
            MESH_MOVES.fetch_add(1, Ordering::Relaxed);
            length
        } else {
            DrawnRope::default().trace(&rope.local_route(), &settings.look, 1.0, &mut context.line);
            let seam = std::mem::replace(&mut self.seam, Vec3A::X);
            self.write(context, settings, DVec3::ZERO, showing, owner);
            self.seam = seam;
            rope.fibre_length
        };
        self.straight = Some((showing, length));
        let pose = rope.pose(length, &mut self.seam);
        self.instance.iter_mut().for_each(|instance| _ = instance.place(&mut context.server, pose));
    }

    /// Draws `context.line`, which must not be empty, and leaves that in the mesh's own space.
    pub fn paint(
        &mut self,
        context: &mut DrawContext,
        settings: &StyleSettings,
        showing: Showing,
        owner: NodeId,
    ) {
        // The renderer knows of motion only from an instance's transform, so that follows the rope's middle.
        let points = &mut context.line.points;
        let origin = if showing.is_lent || showing.batched { DVec3::ZERO } else { points[points.len() / 2] };
        points.iter_mut().for_each(|point| *point -= origin);
        self.write(context, settings, origin, showing, owner);
    }

    /// `origin` is where the space of `context.line` lies in the world.
    fn write(
        &mut self,
        context: &mut DrawContext,
        settings: &StyleSettings,
        origin: DVec3,
        showing: Showing,
        owner: NodeId,
    ) {
        self.straight = None;
        if !(context.line.rings..MOST_WASTE * context.line.rings).contains(&self.rings) {
            self.rings = context.line.rings;
        }
        context.line.rings = self.rings;
        let mut line = &context.line;
        if showing.level == Level::Close {
            line.refine(&mut context.finer_line);
            line = &context.finer_line;
        }
        let (mut bounds, detail) = (line.bounds(), showing.level.detail());
        place_rings(line, &mut self.seam, &mut context.rings);
        if let Some(lens) = showing.lens.map(|lens| Lens { position: lens.position - origin, ..lens }) {
            lens.widen(&mut context.rings, settings.look.width, settings.min_pixel_width, detail);
            bounds = bounds.grown(lens.widest(&bounds, settings.min_pixel_width, detail));
        }
        let region = match showing.scenario.filter(|_| showing.batched) {
            Some(scenario) => self.take_slot(context, settings, &bounds, scenario, detail),
            None => {
                let instance =
                    self.instance.get_or_insert_with(|| Instance::new(&mut context.server, Some(owner)));
                instance.dress(&mut context.server, &settings.rendering);
                let has_moved = instance.place(&mut context.server, DAffine3::from_translation(origin));
                self.take_strip(context, &bounds, showing, has_moved)
            }
        };
        context.send_vertices(region, showing.level.detail());
        let alongs = context.rings.iter().map(|ring| ring.along);
        let holds = |(now, sent): (f32, &f32)| (now - sent).abs() < UV_TOLERANCE;
        if self.textured != Some(region) || !alongs.clone().zip(&self.alongs).all(holds) {
            self.textured = Some(region);
            self.alongs.clear();
            self.alongs.extend(alongs);
            context.send_attributes(region, showing.level.detail(), settings.look.width, settings.color);
        }
    }

    fn take_strip(
        &mut self,
        context: &mut DrawContext,
        bounds: &Bounds,
        showing: Showing,
        has_moved: bool,
    ) -> Region {
        self.slot = None;
        let strip = self.strips[showing.level as usize].get_or_insert_with(Strip::new);
        let count = showing.level.detail().vertex_count(context.rings.len());
        strip.set_material(self.material.get_or_insert_with(default_material));
        if strip.fit(count) {
            self.textured = None;
        }
        strip.enclose(&mut context.server, bounds, has_moved);
        if let Some(instance) = &mut self.instance {
            match showing.scenario {
                Some(scenario) => instance.show(&mut context.server, strip.rid, scenario),
                None => instance.hide(),
            }
        }
        Region { mesh: strip.rid, first: 0, count, total: count }
    }

    fn take_slot(
        &mut self,
        context: &mut DrawContext,
        settings: &StyleSettings,
        bounds: &Bounds,
        scenario: Rid,
        detail: Detail,
    ) -> Region {
        // A repeated cap at each end makes the bands of no area that a slot needs.
        context.rings.insert(0, context.rings[0]);
        context.rings.push(context.rings[context.rings.len() - 1]);
        let material = self.material.get_or_insert_with(default_material);
        let kind = BatchKind {
            scenario,
            material: material.instance_id_unchecked(),
            rendering: settings.rendering,
            vertices: detail.vertex_count(context.rings.len()),
        };
        let slot = self.slot.take().filter(|slot| slot.kind() == kind).unwrap_or_else(|| {
            self.instance = None;
            self.textured = None;
            context.batches.slot(kind, material, &mut context.server)
        });
        slot.enclose(bounds);
        self.slot.insert(slot).region()
    }

    /// For a mesh that scripts hold, and so may have cleared.
    pub fn check_mesh(&mut self) {
        self.strips[Level::Near as usize].iter_mut().for_each(Strip::distrust);
    }
}
