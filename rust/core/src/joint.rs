//! One of the engine's joints, as the solver sees it for one tick.

use glam::{DMat3, DVec3};

/// Positions and speeds are those of the second body against the first, in world space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Joint {
    /// Indices into the solver's bodies; none for a side that forces do not move.
    pub bodies: [Option<usize>; 2],
    pub pivot: DVec3,
    pub axes: DMat3,
    /// Along each of the axes, and then about each.
    pub freedoms: [Freedom; 6],
    /// The velocity at the pivot (m/s) and the spin (rad/s) of the side that forces do not move.
    pub fixed_velocity: DVec3,
    pub fixed_spin: DVec3,
}

/// What a joint does on one axis. Distances are in m or radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Freedom {
    pub hold: Hold,
    pub drive: Option<Drive>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hold {
    #[default]
    Free,
    Locked,
    /// How far it may still go backward and forward.
    Room([f64; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    /// It keeps its speed with up to this impulse in a tick.
    Motor(f64),
    /// `offset` is how far it is from where the spring would have it.
    Spring { stiffness: f64, damping: f64, offset: f64 },
}

impl Freedom {
    pub const FREE: Self = Self { hold: Hold::Free, drive: None };
    pub const LOCKED: Self = Self { hold: Hold::Locked, drive: None };

    /// At `position` between two limits. As in the engines, limits that cross are none.
    pub fn between(lower: f64, upper: f64, position: f64) -> Self {
        match upper - lower {
            0.0 => Self::LOCKED,
            0.0.. => Self { hold: Hold::Room([position - lower, upper - position]), drive: None },
            _ => Self::FREE,
        }
    }
}
