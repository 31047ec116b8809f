//! A node that ropes involve: as an end, a guide, a pulled body, an obstacle or a tool.

use std::collections::BTreeMap;

use glam::DVec3;
use leash_core::body::{
    DEFAULT_CHARACTER_MASS, DEFAULT_CLIMB_HEIGHT, DEFAULT_PULL_STRENGTH, Kind, Memory, Response,
};

use crate::ids::{GroupId, NodeId, RopeId};
use crate::pose::Pose;

/// How an object answers ropes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodySettings {
    pub response: Response,
    /// kg and N, for a character.
    pub mass: f64,
    pub pull_strength: f64,
    /// For a character; the second is in m.
    pub carry_momentum: bool,
    pub climb_height: f64,
}

impl Default for BodySettings {
    fn default() -> Self {
        Self {
            response: Response::Auto,
            mass: DEFAULT_CHARACTER_MASS,
            pull_strength: DEFAULT_PULL_STRENGTH,
            carry_momentum: true,
            climb_height: DEFAULT_CLIMB_HEIGHT,
        }
    }
}

impl BodySettings {
    /// How the object answers at an end whose own response is `own`.
    pub fn response_to(&self, own: Response) -> Response {
        if own == Response::Auto { self.response } else { own }
    }
}

#[derive(Debug)]
pub struct Body {
    pub node: NodeId,
    pub settings: BodySettings,
    /// The node that gave `settings`.
    pub attachable: Option<NodeId>,
    pub(crate) can_move: bool,
    pub(crate) syncs_to_physics: bool,
    /// By their serial numbers, so oldest first.
    pub(crate) ropes: BTreeMap<u64, RopeId>,
    pub(crate) group: Option<GroupId>,
    pub(crate) last: LastTick,
}

/// What was last read from a body, and done to it.
#[derive(Debug, Default)]
pub(crate) struct LastTick {
    /// The tick's number, and the body's index in its batch.
    pub number: u64,
    pub index: usize,
    pub kind: Kind,
    pub pose: Pose,
    pub memory: Memory,
    /// How far (m) ropes moved it.
    pub shift: DVec3,
    /// A rope's force held it.
    pub was_pulled: bool,
    /// It has been disturbed since, so the host must read all of it again.
    pub is_stale: bool,
}

impl Body {
    /// The ropes that involve it in any way, oldest first.
    pub fn ropes(&self) -> impl Iterator<Item = RopeId> {
        self.ropes.values().copied()
    }

    /// Whether several ropes could move it.
    pub(crate) fn is_shared(&self) -> bool {
        self.can_move && self.ropes.len() > 1
    }
}
