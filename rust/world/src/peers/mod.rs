//! Multiplayer: how each peer solves its part of a rope.
//!
//! The *authority* decides which ropes exist, how they are set up and when they snap. The other peers
//! are *followers*. Every peer pulls only its own bodies. Each rope has a *keeper*, which runs its winch
//! and ratchet and measures its tension: the peer that owns all its bodies, or else the authority.

mod budget;
mod metronome;
mod solve;

use std::collections::BTreeSet;

pub use budget::Budget;
pub use metronome::Metronome;
pub use solve::{Owner, Ownership, PeerSolve};

use crate::ids::{RopeId, SessionId};
use crate::release::Release;

/// A peer's id in the game's multiplayer.
pub type Peer = i32;
/// The authority's number for a rope. None is used twice.
pub type NetId = u64;

/// This peer's place in one connection.
#[derive(Debug)]
pub struct Session {
    pub me: Peer,
    pub is_authority: bool,
    /// On the authority, the followers that have been welcomed.
    pub followers: BTreeSet<Peer>,
}

impl Session {
    /// Whether the peer moves its bodies. A follower cannot tell, and takes it that all do.
    pub(crate) fn is_playing(&self, peer: Peer) -> bool {
        !self.is_authority || peer == self.me || self.followers.contains(&peer)
    }
}

/// A rope's place in a session.
#[derive(Debug)]
pub struct NetState {
    pub session: SessionId,
    /// None on a follower until the authority has named it.
    pub id: Option<NetId>,
    pub solve: PeerSolve,
    /// How it ended, for the other peers: the tension (N) of a snap, and why a grapple let go.
    pub(crate) last_tension: f64,
    pub(crate) release: Option<Release>,
    /// The authority has ended it. It keeps its id for the handlers of its last signals.
    pub(crate) ended: bool,
    /// What the authority has yet to tell of.
    pub partings: Vec<Parting>,
}

/// A step in a rope's coming apart, at a distance (m).
#[derive(Clone, Copy, Debug)]
pub enum Parting {
    /// With the tension (N). Its cut follows.
    Snap {
        distance: f64,
        tension: f64,
    },
    Cut {
        distance: f64,
        piece: RopeId,
    },
}

impl NetState {
    pub(crate) fn note(&mut self, parting: Parting) {
        self.partings.extend(self.solve.is_authority.then_some(parting));
    }
}
