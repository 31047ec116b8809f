//! Turns the world's events into queued signals, and into upkeep that runs no script.

use glam::DVec3;
use godot::classes::Os;
use godot::prelude::*;
use leash_core::limits::Numbered;
use leash_core::rope::Reason;
use leash_world::advice::EarlySnap;
use leash_world::{Event, NodeId, RopeId};

use super::{attachables, clock, renderer, ropes, rulers, signals};
use crate::draw::RopeDrawing;
use crate::engine::convert::to_godot;
use crate::engine::node_ref::alive;
use crate::engine::tree;
use crate::engine::validate::describe;

pub(super) fn announce(event: Event) {
    let spatial = |node: NodeId| alive::<Node3D>(node).to_variant();
    let vector = |vector: DVec3| to_godot(vector).to_variant();
    match event {
        Event::Tightened(rope) => emit(rope, "tightened", &[]),
        Event::Slackened(rope) => emit(rope, "slackened", &[]),
        Event::ReelFinished(rope) => emit(rope, "reel_finished", &[]),
        Event::Broke { rope, position, tension, was_taut } => {
            renderer::show_snap(rope, position, was_taut);
            emit(rope, "broke", &[vector(position), tension.to_variant()]);
        }
        Event::SnappedEarly(rope, snap) => warn_if_unheard(rope, snap),
        Event::Parted { rope, distance, tension } => {
            let position = rulers::of(rope).position_at(distance).unwrap_or_default();
            renderer::show_snap(rope, position, true);
            emit(rope, "broke", &[vector(position), tension.to_variant()]);
            if let Some(leash) = super::view(rope, |rope| rope.node) {
                signals::queue_action(leash, move || (super::hooks().cut)(rope, distance));
            }
        }
        Event::Fell(rope) => _ = ropes::with_drawing(rope, RopeDrawing::let_fall),
        Event::Grabbed { grip, rope } => {
            signals::queue(grip, "grabbed", &[ropes::node_of::<Node>(rope).to_variant()])
        }
        Event::Blocked(grip) => signals::queue(grip, "blocked", &[]),
        Event::GripReleased(grip, reason) => {
            signals::queue(grip, "released", &[reason.number().to_variant()])
        }
        Event::LeftGuide { rope, is_first } => {
            let mut guides = ropes::guides(rope);
            let left =
                if is_first { 0..guides.len().min(1) } else { guides.len().saturating_sub(1)..guides.len() };
            guides.drain(left);
            ropes::set_guides(rope, guides.into_iter().map(Some));
            ropes::rebind_quietly(rope, |_| ());
        }
        Event::Wrapped { rope, collider, position } => {
            emit(rope, "wrapped", &[spatial(collider), vector(position)])
        }
        Event::Unwrapped { rope, collider } => emit(rope, "unwrapped", &[spatial(collider)]),
        Event::Disposed(rope, reason) => {
            if let Some(leash) = super::view(rope, |rope| rope.node) {
                signals::queue_action(leash, move || announce_disposal(rope, reason));
            }
        }
        Event::Released { tool, reason } => {
            if alive::<Node>(tool).is_some_and(|tool| tool.is_class("LeashGrapple")) {
                signals::queue(tool, "released", &[reason.number().to_variant()]);
            }
        }
        // Not yet: a script that swaps the ends passes through this state.
        Event::Looped(rope) => tree::defer(move || warn_if_looped(rope)),
        Event::Listed { rope, object } => {
            if let Some(object) = alive(object) {
                let leash = ropes::node_of::<Node>(rope).to_variant();
                signals::queue(attachables::get_or_make(&object), "leash_added", &[leash]);
            }
        }
        Event::Unlisted { rope, attachable } => {
            signals::queue(attachable, "leash_removed", &[ropes::node_of::<Node>(rope).to_variant()]);
        }
        Event::MayMove(body) => attachables::sync_override::begin(body),
        Event::TickDue => clock::keep_running(),
        Event::ResolveDue => signals::flush_later(),
    }
}

fn emit(rope: RopeId, signal: &'static str, arguments: &[Variant]) {
    if let Some(leash) = super::view(rope, |rope| rope.node) {
        signals::queue(leash, signal, arguments);
    }
}

fn announce_disposal(rope: RopeId, reason: Reason) {
    super::edit(rope, |rope| rope.announced = true);
    if let Some(mut leash) = ropes::node_of::<Node>(rope) {
        leash.emit_signal("disposed", &[reason.number().to_variant()]);
    }
    let is_fading = super::read(|runtime| {
        let in_tree = runtime.world.rope(rope).is_some_and(|rope| rope.is_in_tree());
        in_tree && runtime.drawings.get(rope).is_some_and(|drawing| drawing.is_fading())
    });
    if let Some(mut leash) = ropes::node_of::<Node>(rope).filter(|_| !is_fading) {
        leash.queue_free();
    }
}

fn warn_if_unheard(rope: RopeId, snap: EarlySnap) {
    let is_unheard = |leash: &Gd<Node>| Os::singleton().is_debug_build() && !leash.has_connections("broke");
    if let Some(leash) = ropes::node_of::<Node>(rope).filter(is_unheard) {
        godot_warn!("{}: {snap}", describe(&leash));
    }
}

fn warn_if_looped(rope: RopeId) {
    let is_looped = super::view(rope, |rope| rope.is_looped()) == Some(true);
    if let Some(leash) = ropes::node_of::<Node>(rope).filter(|_| is_looped) {
        let name = describe(&leash);
        godot_warn!(
            "{name}: both ends are on one moving body, so it pulls nothing. Move an end, or add a guide."
        );
    }
}
