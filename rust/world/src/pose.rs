//! Where a node is, in the engine's own 32-bit numbers.

use glam::{DVec3, Mat3, Vec3};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub basis: Mat3,
    pub origin: Vec3,
}

impl Pose {
    pub const fn at(origin: Vec3) -> Self {
        Self { basis: Mat3::IDENTITY, origin }
    }

    /// `local` in world space, without rounding the sum to 32 bits.
    #[inline(always)]
    pub fn place(&self, local: Vec3) -> DVec3 {
        let origin = self.origin.as_dvec3();
        if local == Vec3::ZERO { origin } else { origin + (self.basis * local).as_dvec3() }
    }

    /// None for a node that is scaled to nothing.
    pub fn to_local(&self, point: Vec3) -> Option<Vec3> {
        self.basis.determinant().is_normal().then(|| self.basis.inverse() * (point - self.origin))
    }
}
