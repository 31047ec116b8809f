//! A mesh shown in a world, with no node.

use glam::DAffine3;
use godot::classes::RenderingServer;
use godot::prelude::*;
use leash_world::NodeId;

use crate::engine::convert::transform_to_godot;

const INTERPOLATE: &str = "instance_set_interpolated";

pub(super) struct Instance {
    rid: Rid,
    shown: Option<(Rid, Rid)>,
    is_posed: bool,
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
        Self { rid, shown: None, is_posed: false }
    }

    /// With no pose, the mesh's vertices are in world space.
    pub fn place(&mut self, server: &mut Gd<RenderingServer>, pose: Option<DAffine3>) {
        if std::mem::replace(&mut self.is_posed, pose.is_some()) || self.is_posed {
            server.instance_set_transform(self.rid, transform_to_godot(pose.unwrap_or_default()));
        }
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
