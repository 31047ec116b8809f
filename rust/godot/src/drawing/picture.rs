//! One rope as the renderer holds it: its meshes, and what was last written to them.

use std::sync::atomic::Ordering;

use glam::Vec3A;
use godot::classes::{ImmediateMesh, Material};
use godot::prelude::*;
use leash_core::drawn::tube::Detail;
use leash_core::drawn::{DrawnRope, Straight, place_rings};
use leash_core::solid::Bounds;

use super::batch::{Kind, Seat};
use super::canvas::{Canvas, MESH_MOVES, Region};
use super::instance::Instance;
use super::level::Level;
use super::material::default_material;
use super::strip::Strip;
use crate::style::Settings;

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
}

#[derive(Default)]
pub(super) struct Picture {
    // Declared before the meshes, so that it is freed first.
    instance: Option<Instance>,
    /// A mesh for each level, so that moving between them builds nothing. Scripts get the near one.
    strips: [Option<Strip>; Level::COUNT],
    seat: Option<Seat>,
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

impl Picture {
    /// With `shrink`, the mesh may get smaller.
    pub fn restyle(&mut self, settings: &Settings, shrink: bool) {
        self.material.clone_from(&settings.material);
        (self.textured, self.straight) = (None, None);
        if shrink {
            self.rings = 0;
        }
    }

    pub fn mesh(&mut self) -> Gd<ImmediateMesh> {
        self.strips[Level::Near as usize].get_or_insert_with(Strip::new).mesh.clone()
    }

    pub fn hide(&mut self) {
        self.instance.iter_mut().for_each(Instance::hide);
        self.straight = None;
        if self.seat.take().is_some() {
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
        canvas: &mut Canvas,
        settings: &Settings,
        rope: &Straight,
        showing: Showing,
        owner: InstanceId,
    ) {
        let fits = |&(shown, length): &(Showing, f64)| {
            shown == showing && (length - rope.fibre_length).abs() < UV_TOLERANCE.into()
        };
        let length = if let Some((_, length)) = self.straight.filter(fits) {
            MESH_MOVES.fetch_add(1, Ordering::Relaxed);
            length
        } else {
            DrawnRope::default().trace(&rope.local_route(), &settings.look, 1.0, &mut canvas.line);
            let (seam, bounds) = (std::mem::replace(&mut self.seam, Vec3A::X), canvas.line.bounds());
            self.paint(canvas, settings, &bounds, showing, owner);
            self.seam = seam;
            rope.fibre_length
        };
        self.straight = Some((showing, length));
        let pose = rope.pose(length, &mut self.seam);
        self.instance.iter_mut().for_each(|instance| instance.place(&mut canvas.server, Some(pose)));
    }

    /// Draws `canvas.line`, which must not be empty.
    pub fn paint(
        &mut self,
        canvas: &mut Canvas,
        settings: &Settings,
        bounds: &Bounds,
        showing: Showing,
        owner: InstanceId,
    ) {
        self.straight = None;
        self.instance.iter_mut().for_each(|instance| instance.place(&mut canvas.server, None));
        if !(canvas.line.rings..MOST_WASTE * canvas.line.rings).contains(&self.rings) {
            self.rings = canvas.line.rings;
        }
        canvas.line.rings = self.rings;
        let mut line = &canvas.line;
        let mut bounds = *bounds;
        if showing.level == Level::Close {
            line.refine(&mut canvas.finer_line);
            line = &canvas.finer_line;
            bounds = line.bounds();
        }
        place_rings(line, &mut self.seam, &mut canvas.rings);
        let region = match showing.scenario.filter(|_| showing.batched) {
            Some(scenario) => self.take_seat(canvas, &bounds, scenario, showing.level.detail()),
            None => self.take_strip(canvas, &bounds, showing, owner),
        };
        canvas.send_vertices(region, showing.level.detail());
        let alongs = canvas.rings.iter().map(|ring| ring.along);
        let holds = |(now, sent): (f32, &f32)| (now - sent).abs() < UV_TOLERANCE;
        if self.textured != Some(region) || !alongs.clone().zip(&self.alongs).all(holds) {
            self.textured = Some(region);
            self.alongs.clear();
            self.alongs.extend(alongs);
            canvas.send_attributes(region, showing.level.detail(), settings.look.width, settings.color);
        }
    }

    fn take_strip(
        &mut self,
        canvas: &mut Canvas,
        bounds: &Bounds,
        showing: Showing,
        owner: InstanceId,
    ) -> Region {
        self.seat = None;
        let strip = self.strips[showing.level as usize].get_or_insert_with(Strip::new);
        let count = showing.level.detail().vertex_count(canvas.rings.len());
        strip.set_material(self.material.get_or_insert_with(default_material));
        if strip.fit(count) {
            self.textured = None;
        }
        strip.enclose(&mut canvas.server, bounds);
        let instance = self.instance.get_or_insert_with(|| Instance::new(&mut canvas.server, Some(owner)));
        match showing.scenario {
            Some(scenario) => instance.show(&mut canvas.server, strip.rid, scenario),
            None => instance.hide(),
        }
        Region { mesh: strip.rid, first: 0, count, total: count }
    }

    fn take_seat(&mut self, canvas: &mut Canvas, bounds: &Bounds, scenario: Rid, detail: Detail) -> Region {
        // A repeated cap at each end makes the bands of no area that a seat needs.
        canvas.rings.insert(0, canvas.rings[0]);
        canvas.rings.push(canvas.rings[canvas.rings.len() - 1]);
        let material = self.material.get_or_insert_with(default_material);
        let kind = Kind {
            scenario,
            material: material.instance_id_unchecked(),
            vertices: detail.vertex_count(canvas.rings.len()),
        };
        let seat = self.seat.take().filter(|seat| seat.kind() == kind).unwrap_or_else(|| {
            self.instance = None;
            self.textured = None;
            canvas.batches.seat(kind, material, &mut canvas.server)
        });
        seat.enclose(bounds);
        self.seat.insert(seat).region()
    }

    /// For a mesh that scripts hold, and so may have cleared.
    pub fn check_mesh(&mut self) {
        self.strips[Level::Near as usize].iter_mut().for_each(Strip::distrust);
    }
}
