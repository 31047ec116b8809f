//! One row of a group's system, in the legend of [`super::system`].

use std::ops::{Add, AddAssign, Mul, Range, Sub};

use glam::DVec3;

/// A linear and an angular part: a velocity, an impulse, or a row's direction on one body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Twist {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl Twist {
    /// `direction`, acting `lever` away from the centre of mass.
    pub fn at(lever: DVec3, direction: DVec3) -> Self {
        Self { linear: direction, angular: lever.cross(direction) }
    }

    pub fn linear(linear: DVec3) -> Self {
        Self { linear, angular: DVec3::ZERO }
    }

    pub fn angular(angular: DVec3) -> Self {
        Self { linear: DVec3::ZERO, angular }
    }

    /// The direction of a slip, whose speed is along X.
    pub fn along_x(size: f64) -> Self {
        Self::linear(DVec3::X * size)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }
}

impl Add for Twist {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl AddAssign for Twist {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Twist {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Twist {
    type Output = Self;
    fn mul(self, scale: f64) -> Self {
        Self { linear: self.linear * scale, angular: self.angular * scale }
    }
}

/// A row's part on one body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    /// The body's number within the group.
    pub slot: usize,
    /// `J`.
    pub direction: Twist,
    /// `M⁻¹ Jᵀ`.
    pub response: Twist,
}

/// Asks for `(H λ)ᵢ = excess`, with `λᵢ` within bounds.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub terms: Range<usize>,
    /// m/s by which the free velocities miss the row's target.
    pub excess: f64,
    /// `γ`, in 1/kg.
    pub compliance: f64,
    pub lower: f64,
    pub upper: f64,
    /// `λ`, in N·s: the warm start, then the result.
    pub impulse: f64,
    /// Solved for, as opposed to held at a bound. Starts as a guess.
    pub free: bool,
}
