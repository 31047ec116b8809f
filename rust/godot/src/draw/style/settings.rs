//! A style's properties as plain data, which the drawing reads without locking the style.

use godot::classes::{AudioStream, Material, Mesh};
use godot::prelude::*;
use leash_core::drawn::Look;
use leash_format::save::RenderingRecord;

pub(super) const DEFAULT_COLOR: Color = Color::from_rgb(0.6, 0.5, 0.35);

#[derive(Clone)]
pub struct StyleSettings {
    /// Links with no tube give it their own width.
    pub look: Look,
    pub has_tube: bool,
    pub color: Color,
    pub batched: bool,
    pub min_pixel_width: f64,
    pub material: Option<Gd<Material>>,
    pub links: Option<LinkSettings>,
    pub end_scenes: [Option<Gd<PackedScene>>; 2],
    pub rendering: RenderingRecord,
    pub snap_effect: Option<Gd<PackedScene>>,
    pub snap_sound: Option<Gd<AudioStream>>,
}

#[derive(Clone)]
pub struct LinkSettings {
    pub mesh: LinkMesh,
    /// In m and radians.
    pub spacing: f64,
    pub twist: f64,
}

/// Asking a mesh anything can run its script, so the answers are kept.
#[derive(Clone)]
pub struct LinkMesh {
    /// Keeps `rid` alive.
    _mesh: Gd<Mesh>,
    pub rid: Rid,
    /// Its size across the rope, and the furthest that it reaches from its origin, in m.
    pub width: f64,
    pub reach: f64,
}

impl LinkMesh {
    pub(super) fn of(mesh: Gd<Mesh>) -> Self {
        let bounds = Some(mesh.get_aabb()).filter(|bounds| bounds.is_finite()).unwrap_or_default();
        let reach = bounds.position.abs().coord_max(bounds.end().abs()).length().into();
        Self { rid: mesh.get_rid(), _mesh: mesh, width: bounds.size.x.max(bounds.size.y).into(), reach }
    }
}

impl Default for StyleSettings {
    fn default() -> Self {
        Self {
            look: Look::default(),
            has_tube: true,
            color: DEFAULT_COLOR,
            batched: false,
            min_pixel_width: 0.0,
            material: None,
            links: None,
            end_scenes: [None, None],
            rendering: RenderingRecord::default(),
            snap_effect: None,
            snap_sound: None,
        }
    }
}
