//! A simulated rope's shape as plain data, for a save file.

use glam::DVec3;

use super::Look;
use super::strand::Strand;

/// Beyond this, in m or m/s, a saved number is damage and not a rope.
const LARGEST: f64 = 1e9;

/// The rope from one end or guide to the next, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedStrand {
    pub points: Vec<DVec3>,
    /// In m/s, one for each point.
    pub velocities: Vec<DVec3>,
    /// In m.
    pub length: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    #[error("a simulated strand needs 2 to {} points and a velocity for each", Look::MAX_SEGMENTS + 1)]
    Count,
    #[error("a simulated strand needs numbers below {LARGEST:e} and a length of 0 or more")]
    Range,
}

impl SavedStrand {
    pub fn check(&self) -> Result<(), ShapeError> {
        let count = self.points.len();
        if !(2..=Look::MAX_SEGMENTS + 1).contains(&count) || self.velocities.len() != count {
            return Err(ShapeError::Count);
        }
        let sane = self.points.iter().chain(&self.velocities).all(|vector| vector.length() < LARGEST);
        if sane && (0.0..LARGEST).contains(&self.length) { Ok(()) } else { Err(ShapeError::Range) }
    }

    pub(super) fn of(strand: &Strand) -> Self {
        Self { points: strand.points.clone(), velocities: strand.velocities.clone(), length: strand.length }
    }

    pub(super) fn to_strand(&self) -> Strand {
        Strand::new(self.points.clone(), self.velocities.clone(), self.length)
    }
}
