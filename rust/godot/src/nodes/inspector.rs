//! What the editor says of each class, and which of its properties it hides.

use godot::prelude::*;
use leash_core::rope::Mode;

use super::attachable::LeashAttachable;
use super::grip::LeashGrip;
use super::leash::Leash;
use super::tools::artifact::LeashArtifact;
use super::tools::grapple::LeashGrapple;
use crate::editor::warnings::{self, empty_group, empty_mask, no_camera, no_player};
use crate::editor::{IdleRule, Inspected, layout};
use crate::engine::node_ref::object_of;

impl Inspected for Leash {
    // `min_length` and `reel_max_force` always show: a script can winch in every mode.
    const IDLE_RULES: &'static [IdleRule<Self>] = &[
        ("stiffness", ignores_stiffness),
        ("damping", ignores_stiffness),
        ("break_window", |leash| leash.view(|rope| rope.state.settings.strength()).is_infinite()),
        ("reel_slip_length", |leash| leash.get_reel_slip_force().is_infinite()),
    ];

    fn problems(&self) -> Vec<String> {
        warnings::of_rope(self.rope())
    }
}

fn ignores_stiffness(leash: &Leash) -> bool {
    leash.get_inextensible() && !leash.view(layout::read).uses_stiffness()
}

impl Inspected for LeashArtifact {
    const IDLE_RULES: &'static [IdleRule<Self>] = &[
        ("max_leash_length", uses_scene),
        ("inextensible", uses_scene),
        ("break_force", uses_scene),
        ("obstruction", uses_scene),
        ("style", uses_scene),
        ("stiffness", |artifact| uses_scene(artifact) || artifact.get_inextensible()),
        ("damping", |artifact| uses_scene(artifact) || artifact.get_inextensible()),
    ];

    fn problems(&self) -> Vec<String> {
        let problems =
            [no_camera(self.get_aim()), empty_mask(self.get_leashable_layers(), "Leashable Layers")];
        problems.into_iter().flatten().collect()
    }
}

fn uses_scene(artifact: &LeashArtifact) -> bool {
    artifact.get_leash_scene().is_some()
}

const NO_ROOM_TO_REEL: &str = "Reel Speed will never winch in. Make Arrive Distance less than Max Range.";

// `arrive_distance` always shows: a script may set `reel_speed` only while a button is down.
impl Inspected for LeashGrapple {
    const IDLE_RULES: &'static [IdleRule<Self>] = &[
        ("aim_assist_angle", |grapple| grapple.get_target_group().is_empty()),
        ("wrap_around_corners", LeashGrapple::get_disconnect_on_los_break),
        ("hold_to_swing", |grapple| grapple.get_fire_action().is_empty()),
    ];

    fn problems(&self) -> Vec<String> {
        let (player, awaits_player) = (self.tool().player(), layout::is_scene_root(&self.to_gd().upcast()));
        let problems = [
            no_player(player.clone()).filter(|_| !awaits_player),
            no_camera(self.get_aim()),
            empty_mask(self.get_collision_mask(), "Collision Mask"),
            empty_group(player, &self.get_target_group()).filter(|_| !awaits_player),
            (self.get_reel_speed() > 0.0 && self.get_arrive_distance() >= self.get_max_range())
                .then(|| NO_ROOM_TO_REEL.into()),
        ];
        problems.into_iter().flatten().collect()
    }
}

impl Inspected for LeashAttachable {
    const IDLE_RULES: &'static [IdleRule<Self>] = &[
        ("mass", is_on_prop),
        ("pull_strength", is_on_prop),
        ("carry_momentum", is_on_prop),
        ("climb_height", is_on_prop),
    ];

    fn problems(&self) -> Vec<String> {
        warnings::of_attachable(&self.to_gd().upcast()).into_iter().collect()
    }
}

fn is_on_prop(attachable: &LeashAttachable) -> bool {
    let this = attachable.to_gd().upcast::<Node>();
    let object = this.get_parent().filter(|_| !layout::is_scene_root(&this)).map(|parent| object_of(&parent));
    object.is_some_and(|object| !object.is_class("CharacterBody3D"))
}

impl Inspected for LeashGrip {
    const IDLE_RULES: &'static [IdleRule<Self>] = &[("distance", |grip| grip.get_leash().is_none())];

    fn problems(&self) -> Vec<String> {
        let is_rod = self.get_leash().is_some_and(|leash| leash.bind().get_mode() == Mode::Rod as i64);
        warnings::of_grip(&self.to_gd().upcast(), is_rod)
    }
}
