//! Quick comparisons that tell whether a rope has changed enough to be described again.

use glam::Vec3;
use godot::prelude::*;
use leash_core::body::Response;
use leash_format::save::SettingsRecord;
use leash_world::path::LocalBend;
use leash_world::{NodeId, RopeId};

use crate::engine::node_ref::{alive, node_id};
use crate::runtime::{self, ropes};
use crate::save::capture;

/// All that a record holds but motion, in a form that is quick to take and compare.
#[derive(PartialEq)]
pub struct Outline {
    pub nodes: Vec<Option<NodeId>>,
    offsets: [Vec3; 2],
    responses: [Response; 2],
    counts: [usize; 3],
    since: Option<u64>,
    settings: SettingsRecord,
    transform: Transform3D,
    visible: bool,
}

impl Outline {
    /// None once the rope's node has been freed.
    pub fn of(id: RopeId) -> Option<Self> {
        runtime::view(id, |rope| {
            let (leash, ends) = (alive::<Node3D>(rope.node)?, &rope.path.ends);
            let mut nodes: Vec<_> = ends.iter().map(|end| end.node).collect();
            nodes.push(ropes::style(id).as_ref().map(node_id));
            nodes.extend(ends.iter().filter_map(|end| end.hand).map(|hand| hand.body));
            nodes.extend(rope.path.guides().iter().map(|guide| guide.node));
            nodes.extend(rope.also_listed.iter().chain(&rope.unlisted).copied().map(Some));
            // Its own transform matters only when it is an end, and may follow a parent otherwise.
            let is_end = nodes[..2].contains(&Some(rope.node));
            Some(Self {
                nodes,
                offsets: ends.map(|end| end.offset),
                responses: ends.map(|end| end.response),
                counts: [rope.path.guides().len(), rope.also_listed.len(), rope.unlisted.len()],
                since: rope.holder.map(|holder| holder.since),
                settings: SettingsRecord { max_length: 0.0, ..capture::settings(&rope) },
                transform: if is_end { leash.get_transform() } else { Transform3D::IDENTITY },
                visible: leash.is_visible(),
            })
        })?
    }
}

/// Whether two lists have the same bends, each within `tolerance` metres.
pub fn same_bends(these: &[LocalBend], those: &[LocalBend], tolerance: f32) -> bool {
    let same = |(a, b): (&LocalBend, &LocalBend)| {
        // A bend whose collider has no name is in world space, and cannot be compared.
        let is_unnamed = a.collider.zip(b.collider).is_none();
        a.leg == b.leg && (is_unnamed || a.collider == b.collider && a.local.distance(b.local) <= tolerance)
    };
    these.len() == those.len() && these.iter().zip(those).all(same)
}
