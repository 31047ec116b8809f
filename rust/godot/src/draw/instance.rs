//! A mesh shown in a world, with no node.

use glam::DAffine3;
use godot::classes::RenderingServer;
use godot::classes::geometry_instance_3d::GiMode;
use godot::classes::rendering_server::{InstanceFlags, ShadowCastingSetting, VisibilityRangeFadeMode};
use godot::prelude::*;
use leash_format::save::RenderingRecord;
use leash_world::NodeId;

use crate::engine::convert::transform_to_godot;
use crate::engine::direct::live;

const INTERPOLATE: &str = "instance_set_interpolated";

pub(super) struct Instance {
    rid: Rid,
    shown: Option<(Rid, Rid)>,
    pose: Transform3D,
    rendering: RenderingRecord,
}

impl Instance {
    pub fn new(server: &mut Gd<RenderingServer>, owner: Option<NodeId>) -> Self {
        let rid = server.instance_create();
        if let Some(owner) = owner {
            // This lets a click on the rope select its node in the editor.
            server.instance_attach_object_instance_id(rid, owner.0);
        }
        // Godot 4.4 interpolates transforms in the renderer, and a rope's comes interpolated already.
        if server.has_method(INTERPOLATE) {
            server.call(INTERPOLATE, &[rid.to_variant(), false.to_variant()]);
        }
        Self { rid, shown: None, pose: Transform3D::IDENTITY, rendering: RenderingRecord::default() }
    }

    /// Tells whether that moved it.
    pub fn place(&mut self, server: &mut Gd<RenderingServer>, pose: DAffine3) -> bool {
        let moves = std::mem::replace(&mut self.pose, transform_to_godot(pose)) != self.pose;
        if moves && let Some(server) = live(server) {
            server.instance_set_transform(self.rid, self.pose);
        }
        moves
    }

    /// Makes the calls that a GeometryInstance3D with these properties would. A new instance has their defaults.
    pub fn dress(&mut self, server: &mut Gd<RenderingServer>, rendering: &RenderingRecord) {
        if std::mem::replace(&mut self.rendering, *rendering) == *rendering {
            return;
        }
        server.instance_set_layer_mask(self.rid, rendering.layers);
        let shadow = ShadowCastingSetting::from_ord(rendering.cast_shadow as i32);
        server.instance_geometry_set_cast_shadows_setting(self.rid, shadow);
        let gi_mode = GiMode::from_ord(rendering.gi_mode as i32);
        server.instance_geometry_set_flag(
            self.rid,
            InstanceFlags::USE_BAKED_LIGHT,
            gi_mode == GiMode::STATIC,
        );
        server.instance_geometry_set_flag(
            self.rid,
            InstanceFlags::USE_DYNAMIC_GI,
            gi_mode == GiMode::DYNAMIC,
        );
        server.instance_geometry_set_transparency(self.rid, rendering.transparency as f32);
        server.instance_geometry_set_visibility_range(
            self.rid,
            rendering.visibility_range_begin as f32,
            rendering.visibility_range_end as f32,
            rendering.visibility_range_begin_margin as f32,
            rendering.visibility_range_end_margin as f32,
            VisibilityRangeFadeMode::from_ord(rendering.visibility_range_fade_mode as i32),
        );
    }

    pub fn show(&mut self, server: &mut Gd<RenderingServer>, mesh: Rid, scenario: Rid) {
        if self.shown != Some((mesh, scenario)) {
            self.shown = Some((mesh, scenario));
            server.instance_set_base(self.rid, mesh);
            server.instance_set_scenario(self.rid, scenario);
        }
    }

    pub fn hide(&mut self) {
        if self.shown.take().is_some() {
            RenderingServer::singleton().instance_set_scenario(self.rid, Rid::Invalid);
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
    }
}
