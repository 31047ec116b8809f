//! What a click of the leash tool does.

use glam::DVec3;
use leash_core::polyline::path_length;

use crate::ids::NodeId;
use crate::path::{A, B};
use crate::world::RopeView;

leash_core::numbered! {
    ClickFlow {
        /// Bare objects get a new leash; leashed ones take the one in hand.
        Collect = "FLOW_COLLECT",
        /// Empty hands create; full hands tie.
        Tie = "FLOW_TIE",
    }
}

leash_core::numbered! {
    /// What happens when a click reaches farther than a leash is long.
    OutOfReach {
        TakeUp = "REACH_TAKE_UP",
        Refuse = "REACH_REFUSE",
    }
}

leash_core::numbered! {
    ClickResult {
        Missed = "RESULT_MISSED",
        Ignored = "RESULT_IGNORED",
        Created = "RESULT_CREATED",
        Tied = "RESULT_TIED",
        TooFar = "RESULT_TOO_FAR",
    }
}

/// A click that hit something.
#[derive(Clone, Copy, Debug)]
pub struct Click {
    /// The object is not the player, and allows leashes.
    pub leashable: bool,
    /// It has a leash already.
    pub leashed: bool,
    /// Nothing can move it.
    pub fixed: bool,
    /// Metres from the hand to the hit, and the length of a new leash.
    pub distance: f64,
    pub new_length: f64,
    /// The newest leash in hand.
    pub held: Option<Held>,
}

#[derive(Clone, Copy, Debug)]
pub struct Held {
    /// Its other end is on the object that was hit.
    pub on_target: bool,
    /// Metres of rope that tying it to the hit would take, and its own length.
    pub length_if_tied: f64,
    pub length: f64,
}

impl Held {
    /// For a click at `point` on `object`.
    pub fn of(rope: RopeView, object: NodeId, point: DVec3) -> Self {
        let on_target = rope.path.has_end_on(object, rope.host);
        Self { on_target, length_if_tied: length_ending_at(rope.points(), point), length: rope.own_length() }
    }
}

/// Taking an end of a tied rope back in hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Untying {
    pub takes_a: bool,
    /// The node of the other end.
    pub stays: Option<NodeId>,
}

impl Untying {
    /// Takes the end that is nearer to `point`, if the rope is free and may reach the hand.
    pub fn of(rope: RopeView, point: DVec3, hand: DVec3, out_of_reach: OutOfReach) -> Option<Self> {
        let mut points = rope.points();
        let is_free = rope.is_in_tree() && !rope.is_disposed() && !rope.is_in_hand();
        let (&[a, .., b], true) = (points.as_slice(), is_free) else { return None };
        let takes_a = a.distance(point) < b.distance(point);
        if takes_a {
            points.reverse();
        }
        let too_far =
            out_of_reach == OutOfReach::Refuse && length_ending_at(points, hand) > rope.own_length();
        (!too_far).then_some(Self { takes_a, stays: rope.path.ends[if takes_a { B } else { A }].node })
    }
}

/// The path's length with its last point moved.
fn length_ending_at(mut points: Vec<DVec3>, end: DVec3) -> f64 {
    points.pop();
    path_length(points.into_iter().chain([end]))
}

impl Click {
    pub fn result(&self, flow: ClickFlow, out_of_reach: OutOfReach) -> ClickResult {
        let tie = self.held.filter(|_| flow == ClickFlow::Tie || self.leashed);
        let (result, span, length) = match tie {
            _ if !self.leashable => return ClickResult::Ignored,
            // Between two points of one moving body a rope would pull nothing.
            Some(held) if held.on_target && (flow == ClickFlow::Collect || !self.fixed) => {
                return ClickResult::Ignored;
            }
            Some(held) => (ClickResult::Tied, held.length_if_tied, held.length),
            None => (ClickResult::Created, self.distance, self.new_length),
        };
        if span > length && out_of_reach == OutOfReach::Refuse { ClickResult::TooFar } else { result }
    }
}
