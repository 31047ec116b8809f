//! What all drawn ropes share: the cameras, working memory, and the way to the renderer.

use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{DisplayServer, Engine, RenderingServer, SceneTree};
use godot::prelude::*;
use leash_core::drawn::tube::{self, ATTRIBUTE_BYTES, Detail, NORMAL_BYTES, POSITION_BYTES};
use leash_core::drawn::{Frames, Line, Ring};

use super::batch::Batches;
use super::counters::{LENT_MESHES, MESH_UPDATES};
use super::strip::{Region, layout_is_known};
use super::views::Views;

/// Sizes of upload that keep a buffer of their own. Resizing one makes the engine allocate.
const KEPT_BUFFERS: usize = 16;

static FORCED: AtomicBool = AtomicBool::new(false);

/// Has every visible rope drawn with its own segments and eight sides, wherever the cameras are.
pub fn force_drawing(forced: bool) {
    FORCED.store(forced, Ordering::Relaxed);
}

pub fn is_drawing_forced() -> bool {
    FORCED.load(Ordering::Relaxed)
}

pub struct DrawContext {
    pub server: Gd<RenderingServer>,
    pub(super) line: Line,
    pub(super) finer_line: Line,
    pub(super) frames: Frames,
    pub(super) rings: Vec<Ring>,
    pub(super) batches: Batches,
    /// Whether this engine's meshes can be written to.
    pub(super) usable: bool,
    pub(super) views: Views,
    buffers: Buffers,
    headless: bool,
    /// The editor has cameras that come and go outside the scene, and few ropes.
    editor: bool,
}

impl DrawContext {
    pub fn new() -> Self {
        let server = RenderingServer::singleton();
        let usable = layout_is_known(&server);
        if !usable {
            godot_error!("Leash cannot draw ropes: this version of Godot lays meshes out in a new way.");
        }
        Self {
            server,
            line: Line::default(),
            finer_line: Line::default(),
            frames: Frames::default(),
            rings: Vec::new(),
            batches: Batches::default(),
            usable,
            views: Views::default(),
            buffers: Buffers::default(),
            headless: DisplayServer::singleton().get_name() == "headless",
            editor: Engine::singleton().is_editor_hint(),
        }
    }

    /// Call before a frame's ropes are drawn.
    pub fn begin_frame(&mut self, tree: &Gd<SceneTree>) {
        if !self.headless && !self.editor {
            self.views.survey(tree);
        }
    }

    /// Call after they are drawn.
    pub fn end_frame(&mut self) {
        self.batches.tidy(&mut self.server);
    }

    pub fn is_headless(&self) -> bool {
        self.headless
    }

    /// Whether any rope's mesh may be of use.
    pub fn is_wanted(&self) -> bool {
        self.usable && (self.has_audience() || LENT_MESHES.load(Ordering::Relaxed) > 0)
    }

    /// Whether anybody can see a rope at all.
    pub(super) fn has_audience(&self) -> bool {
        !self.headless || is_drawing_forced()
    }

    /// Sends the positions and normals of `self.rings`.
    pub(super) fn send_vertices(&mut self, region: Region, detail: Detail) {
        let Self { server, rings, buffers, .. } = self;
        let (positions, normals) = (region.count * POSITION_BYTES, region.count * NORMAL_BYTES);
        let mut send = |offset: usize, size: usize, write: &dyn Fn(&mut [u8])| {
            let buffer = buffers.of_size(size);
            write(buffer.as_mut_slice());
            server.mesh_surface_update_vertex_region(region.mesh, 0, offset as i32, buffer);
        };
        // A mesh holds all its positions, then all its normals.
        if region.count == region.total {
            send(0, positions + normals, &|bytes| {
                tube::write_positions(rings, detail, &mut bytes[..positions]);
                tube::write_normals(rings, detail, &mut bytes[positions..]);
            });
        } else {
            send(region.first * POSITION_BYTES, positions, &|bytes| {
                tube::write_positions(rings, detail, bytes)
            });
            let offset = region.total * POSITION_BYTES + region.first * NORMAL_BYTES;
            send(offset, normals, &|bytes| tube::write_normals(rings, detail, bytes));
        }
        MESH_UPDATES.fetch_add(1, Ordering::Relaxed);
    }

    /// Sends the colours and UVs of `self.rings`.
    pub(super) fn send_attributes(&mut self, region: Region, detail: Detail, width: f64, color: Color) {
        let color = [color.r, color.g, color.b, color.a].map(|part| (part * 255.0).round() as u8);
        let buffer = self.buffers.of_size(region.count * ATTRIBUTE_BYTES);
        tube::write_attributes(&self.rings, detail, width as f32, color, buffer.as_mut_slice());
        let offset = region.first * ATTRIBUTE_BYTES;
        self.server.mesh_surface_update_attribute_region(region.mesh, 0, offset as i32, buffer);
    }
}

#[derive(Default)]
struct Buffers(Vec<(usize, PackedByteArray)>);

impl Buffers {
    fn of_size(&mut self, size: usize) -> &mut PackedByteArray {
        let index = self.0.iter().position(|(kept, _)| *kept == size).unwrap_or_else(|| {
            self.0.truncate(KEPT_BUFFERS - 1);
            self.0.insert(0, (size, PackedByteArray::from(vec![0; size])));
            0
        });
        &mut self.0[index].1
    }
}
