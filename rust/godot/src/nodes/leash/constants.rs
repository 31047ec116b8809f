//! The constants of Leash.

use godot::prelude::*;
use leash_core::body::Response;
use leash_core::rope::{Mode, Reason};
use leash_core::wrap::Obstruction;

use super::Leash;

#[godot_api(secondary)]
impl Leash {
    /// The end answers as its kind of body does.
    #[constant]
    const RESPONSE_AUTO: i64 = Response::Auto as i64;
    /// A character is moved as a kinematic body is, by its share of the overshoot.
    #[constant]
    const RESPONSE_SHARE: i64 = Response::Share as i64;
    /// The rope never moves the end. Lifts, cranes and doors need this.
    #[constant]
    const RESPONSE_ANCHOR: i64 = Response::Anchor as i64;
    /// A character is a plain mass on the rope's spring, as on a bungee cord. Other bodies answer as
    /// they do to `RESPONSE_AUTO`.
    #[constant]
    const RESPONSE_WEIGHT: i64 = Response::Weight as i64;

    /// Pulls at full length, and never pushes.
    #[constant]
    const MODE_ROPE: i64 = Mode::Rope as i64;
    /// Takes up slack as the ends approach, down to `min_length`.
    #[constant]
    const MODE_RATCHET: i64 = Mode::Ratchet as i64;
    /// Pushes as well as pulls.
    #[constant]
    const MODE_ROD: i64 = Mode::Rod as i64;

    /// The rope passes through obstacles.
    #[constant]
    const OBSTRUCTION_IGNORE: i64 = Obstruction::Ignore as i64;
    /// The rope bends round obstacles, and carries its load round them.
    #[constant]
    const OBSTRUCTION_WRAP: i64 = Obstruction::Wrap as i64;
    /// The leash is disposed, with `REASON_OBSTRUCTED`, when an obstacle comes in its way.
    #[constant]
    const OBSTRUCTION_BREAK: i64 = Obstruction::Break as i64;
    /// The most bends on one rope. With none to spare, it passes through the next obstacle.
    #[constant]
    const MAX_BENDS: i64 = leash_core::wrap::MAX_BENDS as i64;

    /// `dispose()` was called, or the node was freed.
    #[constant]
    const REASON_DISPOSED: i64 = Reason::Disposed as i64;
    /// It was overloaded, or `snap()` was called.
    #[constant]
    const REASON_SNAPPED: i64 = Reason::Snapped as i64;
    /// An end's node was freed or left the tree.
    #[constant]
    const REASON_END_LOST: i64 = Reason::EndLost as i64;
    /// The tool that held it dropped it.
    #[constant]
    const REASON_DROPPED: i64 = Reason::Dropped as i64;
    /// The tool that held it was put away or lost.
    #[constant]
    const REASON_UNEQUIPPED: i64 = Reason::Unequipped as i64;
    /// Something came between its ends under `OBSTRUCTION_BREAK`.
    #[constant]
    const REASON_OBSTRUCTED: i64 = Reason::Obstructed as i64;
    /// It dangled, and no end or grip holds it any more.
    #[constant]
    const REASON_LOOSE: i64 = Reason::Loose as i64;
}
