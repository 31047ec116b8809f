//! The grips on a follower's copy of a rope. It tells of its own, and takes the authority's word on the rest.

use godot::prelude::*;
use leash_format::net::{Json, Request};
use leash_format::save::{GripRecord, NodeKey};
use leash_world::peers::{NetId, Peer};
use leash_world::{GripRelease, NodeId, RopeId};

use crate::engine::directory::Directory;
use crate::engine::node_ref::{alive, node_id};
use crate::nodes::grip::LeashGrip;
use crate::runtime::{self, ropes};

/// m. A grip that has moved less is not news.
pub const GRIP_STEP: f64 = 1e-3;
/// s. How long a follower's own doing stands while the authority has not agreed to it.
pub const PATIENCE: f64 = 2.0;

#[derive(Default)]
pub struct Grips {
    /// What the authority said, and whether the rope has yet to show its distances.
    records: Vec<GripRecord>,
    is_fresh: bool,
    /// This peer's own, as the authority is known to have them, or to be getting them.
    own: Vec<OwnGrip>,
    /// Seconds for which those outrank the records.
    insisting: f64,
}

struct OwnGrip {
    node: NodeId,
    key: NodeKey,
    distance: f64,
}

fn held(rope: RopeId) -> Vec<(NodeId, f64)> {
    runtime::view(rope, |rope| rope.grips().collect()).unwrap_or_default()
}

fn own_node(grip: NodeId, me: Peer) -> Option<Gd<Node>> {
    alive::<Node>(grip).filter(|grip| grip.get_multiplayer_authority() == me)
}

impl Grips {
    pub fn take_records(&mut self, records: Vec<GripRecord>) {
        (self.records, self.is_fresh) = (records, true);
    }

    pub fn take_distances(&mut self, distances: &[f64]) {
        self.records.iter_mut().zip(distances).for_each(|(record, &distance)| record.distance.0 = distance);
        self.is_fresh = true;
    }

    pub fn take_refusal(&mut self) {
        self.insisting = 0.0;
    }

    /// Call when the rope has been cut here as it was on the authority. Its new record is on its way.
    pub fn follow_cut(&mut self, rope: RopeId, distance: f64) {
        let held = held(rope);
        self.records.retain(|record| record.distance.0 < distance);
        self.own.retain(|own| held.iter().any(|(grip, _)| *grip == own.node));
    }

    /// Tells of this peer's grips that have come or gone and, when that is `due`, of those that have moved.
    pub fn report(
        &mut self,
        (id, rope): (NetId, RopeId),
        me: Peer,
        due: bool,
        directory: &Directory,
        outbox: &mut Vec<Request>,
    ) {
        let held = held(rope);
        for gone in self.own.extract_if(.., |own| !held.iter().any(|(grip, _)| *grip == own.node)) {
            outbox.push(Request::Grip { id, grip: Json(gone.key), distance: None });
            self.insisting = PATIENCE;
        }
        for (node, distance) in held {
            let known = self.own.iter().position(|own| own.node == node);
            let own = match (known, own_node(node, me)) {
                (Some(index), _) if due && (self.own[index].distance - distance).abs() > GRIP_STEP => {
                    &mut self.own[index]
                }
                (None, Some(grip)) => {
                    self.insisting = PATIENCE;
                    self.own.push(OwnGrip { node, key: directory.key(&grip, None), distance });
                    self.own.last_mut().expect("it was just pushed")
                }
                _ => continue,
            };
            own.distance = distance;
            outbox.push(Request::Grip { id, grip: Json(own.key.clone()), distance: Some(distance) });
        }
    }

    /// Makes the rope show the records. Call [`Self::report`] first. A grip that has not spawned is waited for.
    pub fn show(&mut self, rope: RopeId, me: Peer, dt: f64, directory: &Directory) {
        self.insisting = (self.insisting - dt).max(0.0);
        let (held, leash) = (held(rope), runtime::view(rope, |rope| rope.node));
        let find = |record: &GripRecord| {
            directory.find::<LeashGrip>(&record.node, leash).filter(|grip| grip.is_inside_tree())
        };
        let told: Vec<_> = self.records.iter().filter_map(|record| Some((find(record)?, record))).collect();
        let stands = |grip: NodeId| self.insisting > 0.0 && own_node(grip, me).is_some();
        for &(grip, _) in &held {
            if !stands(grip) && !told.iter().any(|(node, _)| node_id(node) == grip) {
                let reason =
                    if own_node(grip, me).is_some() { GripRelease::RopeLost } else { GripRelease::Input };
                ropes::rebind_quietly(rope, |rope| rope.release_grip(grip, reason));
                self.own.retain(|own| own.node != grip);
            }
        }
        for (node, GripRecord { node: key, distance, leg }) in told {
            let (grip, distance) = (node_id(&node), distance.0);
            let is_own = own_node(grip, me).is_some();
            if held.iter().any(|(held, _)| *held == grip) {
                if self.is_fresh && !is_own {
                    runtime::edit(rope, |rope| rope.move_grip(grip, distance));
                }
            } else if !stands(grip) {
                let settings = node.bind().settings();
                ropes::rebind_quietly(rope, |rope| {
                    rope.restore_grip(grip, distance, *leg as usize, settings)
                });
                self.own.extend(is_own.then(|| OwnGrip { node: grip, key: key.clone(), distance }));
            }
        }
        self.is_fresh = false;
    }

    /// Whether there is nothing to tell or to show.
    pub fn is_idle(&self, rope: RopeId) -> bool {
        let has_none = || runtime::view(rope, |rope| rope.path.grips().next().is_none()) != Some(false);
        self.records.is_empty() && self.own.is_empty() && self.insisting == 0.0 && has_none()
    }
}
