//! The corners of a path, and what is remembered of those that are stations.

use glam::DVec3;

use super::climb::{Climb, Loan};
use crate::rope::RopeState;

/// With the number of the guide's, the collider's or the grip's node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CornerKind {
    EndA,
    EndB,
    Guide(u64),
    Bend(u64),
    Grip(u64),
}

impl CornerKind {
    pub fn is_end(self) -> bool {
        matches!(self, Self::EndA | Self::EndB)
    }

    pub fn is_bend(self) -> bool {
        matches!(self, Self::Bend(_))
    }

    pub fn grip(self) -> Option<u64> {
        if let Self::Grip(id) = self { Some(id) } else { None }
    }

    /// Whether the mark of `wanted` cannot lie beyond one of this kind.
    pub(super) fn bars(self, wanted: Self) -> bool {
        self != wanted
            && match wanted {
                Self::Bend(_) => !self.is_bend() && self != Self::EndA,
                Self::Guide(_) => self.grip().is_some(),
                _ => false,
            }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub kind: CornerKind,
    pub position: DVec3,
    /// `μ`.
    pub friction: f64,
}

impl Corner {
    /// Whether both are bends on one collider.
    pub(super) fn runs_on_into(&self, next: Option<&Self>) -> bool {
        self.kind.is_bend() && next.is_some_and(|next| next.kind == self.kind)
    }
}

/// A station, with the span that starts at it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub kind: CornerKind,
    /// m from end A, and how fast (m/s) that grows.
    pub distance: f64,
    pub speed: f64,
    /// Where last tick left it.
    pub position: Option<DVec3>,
    /// The most (N) that its friction held.
    pub friction: f64,
    pub climb: Climb,
    /// N with which the rope before it and after it pull it.
    pub forces: [DVec3; 2],
    /// Its index in the solver's slips, in this tick.
    pub slip: Option<usize>,

    pub state: RopeState,
    pub loan: Loan,
    /// m that the span before a new grip is yet to be lent.
    pub loan_before: f64,
}

impl Mark {
    pub fn new(kind: CornerKind, distance: f64) -> Self {
        Self {
            kind,
            distance,
            speed: 0.0,
            position: None,
            friction: 0.0,
            climb: Climb::default(),
            forces: [DVec3::ZERO; 2],
            slip: None,
            state: RopeState::default(),
            loan: Loan::default(),
            loan_before: 0.0,
        }
    }

    pub fn forget_motion(&mut self) {
        self.state.stop_pulling();
        (self.speed, self.position, self.forces) = Default::default();
    }
}
