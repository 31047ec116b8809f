//! Multiplayer: what peers say to each other, and how each solves its part of a rope.
//!
//! The *authority* decides which ropes exist, how they are set up and when they snap. The other peers
//! are *followers*. Every peer pulls only its own bodies. Each rope has a *keeper*, which runs its winch
//! and ratchet and measures its tension: the peer that owns all its bodies, or else the authority.

mod budget;
mod motion;
mod part;
mod wire;

pub use budget::Budget;
pub use motion::{Change, Goal, Length, Motion, Report};
pub use part::{Custody, Owner, Part};
pub use wire::{Aim, Json, Message, News, PROTOCOL, Request, pack, tag_for, unpack};

/// A peer's id in Godot's multiplayer.
pub type Peer = i32;
/// The authority's number for a rope. None is used twice.
pub type RopeId = u64;
