//! A node that ropes involve: as an end, a guide, a pulled body, an obstacle or a tool.

use std::collections::BTreeMap;

use glam::DVec3;
use leash_core::body::{Kind, Response, SolverBody};
use leash_core::character::{CharacterSettings, Conduct};

use crate::ids::{GroupId, NodeId, RopeId};
use crate::pose::Pose;

/// How an object answers ropes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodySettings {
    pub response: Response,
    /// `μ` of ropes at its bends and guides, in place of their own.
    pub friction: Option<f64>,
    /// The rest are [`CharacterSettings`].
    pub mass: f64,
    pub pull_strength: f64,
    pub carry_momentum: bool,
    pub climb_height: f64,
}

impl Default for BodySettings {
    fn default() -> Self {
        let CharacterSettings { mass, pull_strength, carry_momentum, climb_height } =
            CharacterSettings::default();
        Self { response: Response::Auto, friction: None, mass, pull_strength, carry_momentum, climb_height }
    }
}

impl BodySettings {
    pub(crate) fn character(&self) -> CharacterSettings {
        let &Self { mass, pull_strength, carry_momentum, climb_height, .. } = self;
        CharacterSettings { mass, pull_strength, carry_momentum, climb_height }
    }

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
    pub(crate) is_character: bool,
    pub(crate) syncs_to_physics: bool,
    /// By their serial numbers, so oldest first.
    pub(crate) ropes: BTreeMap<u64, RopeId>,
    pub(crate) group: Option<GroupId>,
    pub(crate) last: LastTick,
    /// Only a character has one.
    pub(crate) conduct: Option<Box<Conduct>>,
    /// It stays while it takes part in the solve, with or without a rope.
    pub(crate) is_guest: bool,
    /// The last tick in which a character was known to stand on it.
    pub(crate) ridden: Option<u64>,
    /// When last seen, it was joined to another body of a solve, or touched one.
    pub(crate) is_coupled: bool,
}

/// What was last read from a body, and done to it.
#[derive(Debug, Default)]
pub(crate) struct LastTick {
    /// The tick's number, and the body's index in its batch.
    pub number: u64,
    pub index: usize,
    pub kind: Kind,
    pub pose: Pose,
    /// As the solver is to see it. The host renews only what has changed.
    pub read: SolverBody,
    /// How far (m) ropes moved it.
    pub shift: DVec3,
    /// A rope's force held it.
    pub was_pulled: bool,
    /// It has been disturbed since, so the host must read all of it again.
    pub is_stale: bool,
    /// A load has just told how it was moving.
    pub is_resumed: bool,
}

impl Body {
    /// The ropes that involve it in any way, oldest first.
    pub fn ropes(&self) -> impl Iterator<Item = RopeId> {
        self.ropes.values().copied()
    }

    pub fn is_carried(&self) -> bool {
        self.conduct.as_ref().is_some_and(|conduct| conduct.is_carried())
    }

    /// Whether anything but one rope could act on it in the tick with this number.
    pub(crate) fn is_shared(&self, tick: u64) -> bool {
        self.can_move
            && (self.ropes.len() > 1 || self.is_character || self.is_coupled || self.ridden == Some(tick))
    }
}
