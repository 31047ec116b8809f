//! Keeps the editor's warnings and inspector true. They depend on other nodes' places, masses and
//! groups, whose changes no signal tells, so the nodes are looked at in turn.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use godot::prelude::*;
use leash_world::NodeId;
use parking_lot::Mutex;

use super::Inspected;
use crate::engine::connect::connect;
use crate::engine::node_ref::{alive, node_id};
use crate::engine::tree;
use crate::runtime::ropes;

/// Seconds between rounds.
const INTERVAL: f64 = 0.1;
/// A round that takes longer is finished by the next, so that a huge scene stays smooth to edit.
const BUDGET: Duration = Duration::from_millis(3);

/// What the editor shows of a node.
#[derive(Default)]
struct Shown {
    problems: Vec<String>,
    idle: Vec<&'static str>,
}

struct Watched {
    node: NodeId,
    look: fn(NodeId) -> Option<Shown>,
    shown: Shown,
}

/// The next to be looked at is first. It holds no engine value, since it outlives the engine.
static WATCHED: Mutex<VecDeque<Watched>> = Mutex::new(VecDeque::new());

/// Call when a node enters the tree. In a game it does nothing.
pub fn watch<T: Inspected>(node: &Gd<T>) {
    if !tree::in_editor() {
        return;
    }
    let (node, mut watched) = (node_id(node), WATCHED.lock());
    if watched.is_empty() {
        schedule();
    }
    if !watched.iter().any(|other| other.node == node) {
        watched.push_front(Watched { node, look: look::<T>, shown: Shown::default() });
    }
}

fn schedule() {
    let timer =
        tree::scene_tree().filter(|_| !tree::is_quitting()).and_then(|mut tree| tree.create_timer(INTERVAL));
    if let Some(mut timer) = timer {
        connect(&mut timer, "timeout", &Callable::from_fn("leash_watch", |_| round()), None);
    }
}

fn round() {
    let started = Instant::now();
    ropes::follow_guides_in_editor();
    let count = WATCHED.lock().len();
    for _ in 0..count {
        let Some(mut entry) = WATCHED.lock().pop_front() else { break };
        if let Some(node) = alive::<Node>(entry.node).filter(|node| node.is_inside_tree()) {
            refresh(node, &mut entry);
            WATCHED.lock().push_back(entry);
        }
        if started.elapsed() > BUDGET {
            break;
        }
    }
    if !WATCHED.lock().is_empty() {
        schedule();
    }
}

fn refresh(mut node: Gd<Node>, entry: &mut Watched) {
    let before = std::mem::replace(&mut entry.shown, (entry.look)(entry.node).unwrap_or_default());
    if before.problems != entry.shown.problems {
        node.update_configuration_warnings();
    }
    if before.idle != entry.shown.idle {
        node.notify_property_list_changed();
    }
}

fn look<T: Inspected>(node: NodeId) -> Option<Shown> {
    let node = alive::<T>(node)?;
    let node = node.bind();
    Some(Shown { problems: node.problems(), idle: node.idle() })
}
