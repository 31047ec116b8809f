//! The configuration warnings. Each says what will go wrong, then the fix.

use godot::classes::{Camera3D, CharacterBody3D, RigidBody3D};
use godot::prelude::*;
use leash_world::RopeId;

use super::layout::{self, Around, edited_scene, is_scene_root};
use crate::engine::node_ref::{body_of, is_under, node_id, object_of};
use crate::engine::tree;
use crate::runtime::{self, attachables};

const NO_CAMERA: &str = "The scene has no camera to aim with. Add a Camera3D, or set Aim to any Node3D.";
const NO_PLAYER: &str =
    "There is no player to swing. Put the grapple under a CharacterBody3D or a RigidBody3D, or set Player.";

pub fn of_rope(rope: RopeId) -> Vec<String> {
    let advice = runtime::view(rope, layout::read).map(|layout| layout.advice(&Around(rope)));
    advice.iter().flatten().map(ToString::to_string).collect()
}

pub fn no_player(player: Option<Gd<Node3D>>) -> Option<String> {
    let swings = player.is_some_and(|player| {
        player.clone().try_cast::<CharacterBody3D>().is_ok() || player.try_cast::<RigidBody3D>().is_ok()
    });
    (!swings).then(|| NO_PLAYER.into())
}

pub fn of_attachable(attachable: &Gd<Node>) -> Option<String> {
    let parent = attachable.get_parent().filter(|_| !is_scene_root(attachable))?;
    let object = object_of(&parent);
    let name = object.get_name();
    if object != parent {
        Some(format!("Ropes pull '{name}', and will not find this node. Make it a direct child of '{name}'."))
    } else if !object.is_class("Node3D") {
        Some("A rope cannot be tied to its parent. Make it a child of a physics body or a Node3D.".into())
    } else {
        (attachables::find(&object) != Some(node_id(attachable)))
            .then(|| format!("Only the first LeashAttachable of '{name}' is used. Delete this one."))
    }
}

pub fn no_camera(aim: Option<Gd<Node3D>>) -> Option<String> {
    let scene = edited_scene()?;
    // A tool that is a scene of its own gets its camera from the scene that uses it.
    let is_alone = scene.is_class("LeashArtifact") || scene.is_class("LeashGrapple");
    (aim.is_none() && !is_alone && !holds_camera(&scene)).then(|| NO_CAMERA.into())
}

fn holds_camera(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<Camera3D>().is_ok()
        || node.get_children().iter_shared().any(|child| holds_camera(&child))
}

pub fn empty_mask(mask: i64, property: &str) -> Option<String> {
    (mask == 0).then(|| format!("{property} is empty, so the aim hits nothing. Tick the targets' layers."))
}

pub fn empty_group(player: Option<Gd<Node3D>>, group: &StringName) -> Option<String> {
    let scene = edited_scene()?;
    // A player's own scene has no level in it.
    if group.is_empty() || player.is_some_and(|player| is_scene_root(&player.upcast())) {
        return None;
    }
    let members = tree::scene_tree()?.get_nodes_in_group(group);
    (!members.iter_shared().any(|member| is_under(&member, &scene))).then(|| {
        format!(
            "No node is in the group '{group}', so there is nothing to hook. Add the hook points to that \
             group, or clear Target Group to hook any surface."
        )
    })
}

pub fn of_grip(grip: &Gd<Node>, holds_rod: bool) -> Vec<String> {
    let problems = [
        (
            body_of(grip).is_none() && !is_scene_root(grip),
            "It is under no body, so the rope pulls nothing. Put it under a CharacterBody3D or a RigidBody3D.",
        ),
        (holds_rod, "A rod cannot be gripped. Set the leash's Mode to Rope, or clear Leash."),
    ];
    problems.into_iter().filter(|(is_so, _)| *is_so).map(|(_, text)| text.into()).collect()
}
