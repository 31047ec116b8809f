//! A rope's links, as one MultiMesh in world space.

use godot::classes::RenderingServer;
use godot::classes::rendering_server::MultimeshTransformFormat;
use godot::prelude::*;
use leash_core::drawn::Bearing;
use leash_world::NodeId;

use super::context::DrawContext;
use super::counters::LINKS_PLACED;
use super::instance::Instance;
use super::style::{LinkMesh, LinkSettings, StyleSettings};

/// A rope shows no more links than this.
const MOST_LINKS: usize = 16_384;
/// Room comes in steps of this many links, since new room makes the renderer allocate.
const ROOM_STEP: usize = 16;
/// Three rows of a transform, and a colour.
const FLOATS: usize = 16;

pub(super) struct Links {
    // Each of the first three is declared before what it shows, so that it is freed first.
    instance: Instance,
    multimesh: MultiMesh,
    mesh: Option<LinkMesh>,
    room: usize,
    buffer: PackedFloat32Array,
}

struct MultiMesh(Rid);

impl Drop for MultiMesh {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}

impl Links {
    pub fn new(server: &mut Gd<RenderingServer>, owner: NodeId) -> Self {
        let (instance, multimesh) =
            (Instance::new(server, Some(owner)), MultiMesh(server.multimesh_create()));
        Self { instance, multimesh, mesh: None, room: 0, buffer: PackedFloat32Array::new() }
    }

    pub fn hide(&mut self) {
        self.instance.hide();
    }

    /// Draws them along `context.line`.
    pub fn paint(
        &mut self,
        context: &mut DrawContext,
        settings: &StyleSettings,
        links: &LinkSettings,
        bearing: &mut Bearing,
        scenario: Rid,
    ) {
        let DrawContext { server, frames, line, .. } = context;
        frames.lay(line, bearing);
        let count = frames.link_count(links.spacing).min(MOST_LINKS);
        if count == 0 {
            return self.hide();
        }
        let rid = self.multimesh.0;
        if count > self.room || 2 * count + ROOM_STEP < self.room {
            self.room = (count + count / 4).next_multiple_of(ROOM_STEP);
            self.buffer.resize(self.room * FLOATS);
            server
                .multimesh_allocate_data_ex(rid, self.room as i32, MultimeshTransformFormat::TRANSFORM_3D)
                .color_format(true)
                .done();
        }
        if self.mesh.as_ref().is_none_or(|mesh| mesh.rid != links.mesh.rid) {
            server.multimesh_set_mesh(rid, links.mesh.rid);
            self.mesh = Some(links.mesh.clone());
        }
        // The links of a snapped rope shrink as it thins.
        let scale = if line.gap.is_some() { line.radius / settings.look.radius() } else { 1.0 };
        let Color { r, g, b, a } = settings.color;
        // Spare room repeats the last link at no size, since the renderer takes bounds from all of it.
        let (used, spare) = self.buffer.as_mut_slice().as_chunks_mut::<FLOATS>().0.split_at_mut(count);
        for (floats, link) in used.iter_mut().zip(frames.links(links.spacing, links.twist)) {
            let ([x, y, z], at) = (
                [link.x_axis, link.y_axis, link.z_axis].map(|axis| (axis * scale).as_vec3()),
                link.translation.as_vec3(),
            );
            *floats = [x.x, y.x, z.x, at.x, x.y, y.y, z.y, at.y, x.z, y.z, z.z, at.z, r, g, b, a];
        }
        spare.fill(std::array::from_fn(|index| if index % 4 == 3 { used[count - 1][index] } else { 0.0 }));
        server.multimesh_set_buffer(rid, &self.buffer);
        self.instance.dress(server, &settings.rendering);
        self.instance.show(server, rid, scenario);
        LINKS_PLACED.fetch_add(count as u64, std::sync::atomic::Ordering::Relaxed);
    }
}
