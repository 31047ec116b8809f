//! Which properties the inspector leaves out, because the node's other settings make them idle.
//! They are still saved, and scripts still see them.

use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use leash_core::wrap::Obstruction;

use super::layout;
use crate::attachable::LeashAttachable;
use crate::leash::Leash;
use crate::node_ref::object_of;
use crate::style::LeashStyle;
use crate::tools::artifact::LeashArtifact;
use crate::tools::grapple::LeashGrapple;

/// A property, and the test for whether it is idle on a node.
type Rule<T> = (&'static str, fn(&T) -> bool);

pub trait Fields: Sized + 'static {
    const RULES: &'static [Rule<Self>];

    fn hide_if_idle(&self, property: &mut PropertyInfo) {
        if Self::RULES.iter().any(|(name, is_idle)| property.property_name == *name && is_idle(self)) {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn idle(&self) -> Vec<&'static str> {
        Self::RULES.iter().filter(|(_, is_idle)| is_idle(self)).map(|(name, _)| *name).collect()
    }
}

impl Fields for Leash {
    // `min_length` and `reel_max_force` always show: a script can winch in every mode.
    const RULES: &'static [Rule<Self>] = &[
        ("stiffness", ignores_stiffness),
        ("damping", ignores_stiffness),
        ("break_window", |leash| leash.tether().borrow().rope.settings.strength().is_infinite()),
        ("collision_mask", |leash| {
            let simulated = leash.get_style().is_some_and(|style| is_simulated(&style));
            !simulated && leash.tether().borrow().wrapping.obstruction() == Obstruction::Ignore
        }),
    ];
}

fn ignores_stiffness(leash: &Leash) -> bool {
    leash.get_inextensible() && !layout::read(&leash.tether().borrow()).uses_stiffness()
}

fn is_simulated(style: &Gd<LeashStyle>) -> bool {
    style.bind().settings().look.shape == leash_core::drawn::Shape::Simulated
}

impl Fields for LeashArtifact {
    const RULES: &'static [Rule<Self>] = &[
        ("max_leash_length", uses_scene),
        ("inextensible", uses_scene),
        ("break_force", uses_scene),
        ("style", uses_scene),
        ("stiffness", |artifact| uses_scene(artifact) || artifact.get_inextensible()),
        ("damping", |artifact| uses_scene(artifact) || artifact.get_inextensible()),
    ];
}

fn uses_scene(artifact: &LeashArtifact) -> bool {
    artifact.get_leash_scene().is_some()
}

impl Fields for LeashGrapple {
    const RULES: &'static [Rule<Self>] = &[
        ("aim_assist_angle", |grapple| grapple.get_target_group().is_empty()),
        ("wrap_around_corners", LeashGrapple::get_disconnect_on_los_break),
        ("hold_to_swing", |grapple| grapple.get_fire_action().is_empty()),
    ];
}

impl Fields for LeashAttachable {
    const RULES: &'static [Rule<Self>] = &[("mass", is_on_prop), ("pull_strength", is_on_prop)];
}

fn is_on_prop(attachable: &LeashAttachable) -> bool {
    let this = attachable.to_gd().upcast::<Node>();
    let object = this.get_parent().filter(|_| !layout::is_scene_root(&this)).map(|parent| object_of(&parent));
    object.is_some_and(|object| !object.is_class("CharacterBody3D"))
}
