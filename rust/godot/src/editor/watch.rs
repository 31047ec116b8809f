//! Keeps the editor's warnings and inspector true. They depend on other nodes' places, masses and
//! groups, whose changes no signal tells, so the nodes are looked at in turn.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

use godot::prelude::*;

use super::fields::Fields;
use super::warnings;
use crate::attachable::LeashAttachable;
use crate::hub;
use crate::leash::Leash;
use crate::tools::artifact::LeashArtifact;
use crate::tools::grapple::LeashGrapple;

/// Seconds between rounds.
const INTERVAL: f64 = 0.1;
/// A round that takes longer is finished by the next, so that a huge scene stays smooth to edit.
const BUDGET: Duration = Duration::from_millis(3);

/// What the editor shows of a node.
#[derive(Default)]
struct Shown {
    warnings: PackedStringArray,
    idle: Vec<&'static str>,
}

struct Watched {
    node: InstanceId,
    warnings: u32,
    idle: Vec<&'static str>,
}

thread_local! {
    /// The next to be looked at is first. It holds no engine value, since it outlives the engine.
    static WATCHED: RefCell<VecDeque<Watched>> = RefCell::default();
}

/// Call when a node enters the tree. In a game it does nothing.
pub fn watch(node: InstanceId) {
    if !hub::in_editor() {
        return;
    }
    let is_first = WATCHED.with_borrow_mut(|watched| {
        let is_first = watched.is_empty();
        if !watched.iter().any(|other| other.node == node) {
            watched.push_front(Watched { node, warnings: 0, idle: Vec::new() });
        }
        is_first
    });
    if is_first {
        schedule();
    }
}

fn schedule() {
    let timer =
        hub::scene_tree().filter(|_| !hub::is_quitting()).and_then(|mut tree| tree.create_timer(INTERVAL));
    if let Some(mut timer) = timer {
        crate::connect::connect(&mut timer, "timeout", &Callable::from_fn("leash_watch", |_| round()), None);
    }
}

fn round() {
    let started = Instant::now();
    for _ in 0..WATCHED.with_borrow(VecDeque::len) {
        let Some(mut entry) = WATCHED.with_borrow_mut(VecDeque::pop_front) else { break };
        let node = Gd::<Node>::try_from_instance_id(entry.node).ok().filter(|node| node.is_inside_tree());
        if let Some(node) = node {
            refresh(node, &mut entry);
            WATCHED.with_borrow_mut(|watched| watched.push_back(entry));
        }
        if started.elapsed() > BUDGET {
            break;
        }
    }
    if !WATCHED.with_borrow(VecDeque::is_empty) {
        schedule();
    }
}

fn refresh(mut node: Gd<Node>, entry: &mut Watched) {
    if let Ok(leash) = node.clone().try_cast::<Leash>() {
        // In a game, the tick finds guides that enter the tree after their leash.
        let shared = leash.bind().tether();
        let guides = &mut shared.borrow_mut().guides;
        if guides.have_changed() {
            guides.refresh();
        }
    }
    let shown = look::<Leash>(&node, warnings::of_leash)
        .or_else(|| look::<LeashArtifact>(&node, warnings::of_artifact))
        .or_else(|| look::<LeashGrapple>(&node, warnings::of_grapple))
        .or_else(|| look::<LeashAttachable>(&node, warnings::of_attachable))
        .unwrap_or_default();
    let warnings = shown.warnings.to_variant().hash_u32();
    if std::mem::replace(&mut entry.warnings, warnings) != warnings {
        node.update_configuration_warnings();
    }
    if entry.idle != shown.idle {
        entry.idle = shown.idle;
        node.notify_property_list_changed();
    }
}

fn look<T>(node: &Gd<Node>, warnings: fn(&T) -> PackedStringArray) -> Option<Shown>
where
    T: Fields + Inherits<Node> + godot::obj::WithBaseField,
{
    let node = node.clone().try_cast::<T>().ok()?;
    let node = node.bind();
    Some(Shown { warnings: warnings(&node), idle: node.idle() })
}
