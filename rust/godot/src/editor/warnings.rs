//! The configuration warnings. Each says what will go wrong, then the fix.

use godot::classes::{Camera3D, CharacterBody3D, RigidBody3D};
use godot::prelude::*;

use super::layout::{self, Around, edited_scene, is_scene_root};
use crate::attachable::{self, LeashAttachable};
use crate::leash::Leash;
use crate::node_ref::{is_under, object_of};
use crate::tools::Tool;
use crate::tools::artifact::LeashArtifact;
use crate::tools::grapple::LeashGrapple;

const NO_CAMERA: &str = "The scene has no camera to aim with. Add a Camera3D, or set Aim to any Node3D.";
const NO_PLAYER: &str =
    "There is no player to swing. Put the grapple under a CharacterBody3D or a RigidBody3D, or set Player.";

fn list(warnings: impl IntoIterator<Item = Option<String>>) -> PackedStringArray {
    warnings.into_iter().flatten().map(|warning| GString::from(&warning)).collect()
}

pub fn of_leash(leash: &Leash) -> PackedStringArray {
    let shared = leash.tether();
    let tether = shared.borrow();
    let advice = layout::read(&tether).advice(&Around(tether.node));
    list(advice.iter().map(|advice| Some(advice.to_string())))
}

pub fn of_artifact(artifact: &LeashArtifact) -> PackedStringArray {
    list([no_camera(artifact.get_aim()), empty_mask(artifact.get_leashable_layers(), "Leashable Layers")])
}

pub fn of_grapple(grapple: &LeashGrapple) -> PackedStringArray {
    let tool = grapple.tool();
    let swings = tool.player().is_some_and(|player| {
        player.clone().try_cast::<CharacterBody3D>().is_ok() || player.try_cast::<RigidBody3D>().is_ok()
    });
    let awaits_player = is_scene_root(&grapple.to_gd().upcast());
    list([
        (!swings && !awaits_player).then(|| NO_PLAYER.into()),
        no_camera(grapple.get_aim()),
        empty_mask(grapple.get_collision_mask(), "Collision Mask"),
        empty_group(&tool, &grapple.get_target_group()).filter(|_| !awaits_player),
    ])
}

pub fn of_attachable(attachable: &LeashAttachable) -> PackedStringArray {
    let this = attachable.to_gd();
    let Some(parent) = this.get_parent().filter(|_| !is_scene_root(&this.clone().upcast())) else {
        return PackedStringArray::new();
    };
    let object = object_of(&parent);
    let name = object.get_name();
    list([if object != parent {
        Some(format!("Ropes pull '{name}', and will not find this node. Make it a direct child of '{name}'."))
    } else if !object.is_class("Node3D") {
        Some("A rope cannot be tied to its parent. Make it a child of a physics body or a Node3D.".into())
    } else {
        (attachable::find(&object) != Some(this))
            .then(|| format!("Only the first LeashAttachable of '{name}' is used. Delete this one."))
    }])
}

fn no_camera(aim: Option<Gd<Node3D>>) -> Option<String> {
    let scene = edited_scene()?;
    // A tool that is a scene of its own gets its camera from the scene that uses it.
    let is_alone = scene.is_class("LeashArtifact") || scene.is_class("LeashGrapple");
    (aim.is_none() && !is_alone && !holds_camera(&scene)).then(|| NO_CAMERA.into())
}

fn holds_camera(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<Camera3D>().is_ok()
        || node.get_children().iter_shared().any(|child| holds_camera(&child))
}

fn empty_mask(mask: i64, property: &str) -> Option<String> {
    (mask == 0).then(|| format!("{property} is empty, so the aim hits nothing. Tick the targets' layers."))
}

fn empty_group(tool: &Tool, group: &StringName) -> Option<String> {
    let scene = edited_scene()?;
    // A player's own scene has no level in it.
    if group.is_empty() || tool.player().is_some_and(|player| is_scene_root(&player.upcast())) {
        return None;
    }
    let members = crate::hub::scene_tree()?.get_nodes_in_group(group);
    (!members.iter_shared().any(|member| is_under(&member, &scene))).then(|| {
        format!(
            "No node is in the group '{group}', so there is nothing to hook. Add the hook points to that \
             group, or clear Target Group to hook any surface."
        )
    })
}
