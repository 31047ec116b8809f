//! A linear system over a chain of points, in which each is coupled to its two neighbours only.
//! Its matrix is block tridiagonal, so one sweep down and one back solve it exactly.

use std::ops::{Add, Mul};

use glam::DVec3;

/// A symmetric 3×3 matrix: `diagonal` is xx, yy, zz and `mixed` is yz, zx, xy.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stiffness {
    diagonal: DVec3,
    mixed: DVec3,
}

impl Stiffness {
    pub fn uniform(stiffness: f64) -> Self {
        Self { diagonal: DVec3::splat(stiffness), mixed: DVec3::ZERO }
    }

    /// `along` in the direction of a unit `axis`, and `across` in the other two.
    pub fn about(axis: DVec3, along: f64, across: f64) -> Self {
        let scaled = axis * (along - across);
        Self {
            diagonal: scaled * axis + across,
            mixed: DVec3::new(scaled.y * axis.z, scaled.z * axis.x, scaled.x * axis.y),
        }
    }

    fn columns(self) -> [DVec3; 3] {
        let Self { diagonal: d, mixed: m } = self;
        [DVec3::new(d.x, m.z, m.y), DVec3::new(m.z, d.y, m.x), DVec3::new(m.y, m.x, d.z)]
    }

    /// The symmetric matrix whose entry (i, j) is `left[i] · right[j]`.
    fn of_products(left: [DVec3; 3], right: [DVec3; 3]) -> Self {
        let entry = |row: usize, column: usize| left[row].dot(right[column]);
        Self {
            diagonal: DVec3::new(entry(0, 0), entry(1, 1), entry(2, 2)),
            mixed: DVec3::new(entry(1, 2), entry(2, 0), entry(0, 1)),
        }
    }

    fn inverse(self) -> Self {
        let [x, y, z] = self.columns();
        let (first, second, third) = (y.cross(z), z.cross(x), x.cross(y));
        let cofactors = Self {
            diagonal: DVec3::new(first.x, second.y, third.z),
            mixed: DVec3::new(second.z, first.z, first.y),
        };
        cofactors * x.dot(first).recip()
    }

    pub fn apply(self, vector: DVec3) -> DVec3 {
        DVec3::from_array(self.columns().map(|column| column.dot(vector)))
    }
}

impl Add for Stiffness {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { diagonal: self.diagonal + other.diagonal, mixed: self.mixed + other.mixed }
    }
}

impl Mul<f64> for Stiffness {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { diagonal: self.diagonal * factor, mixed: self.mixed * factor }
    }
}

/// One point's equation: `own · move + onward · next move + (the same from behind) = force`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PointEquation {
    pub own: Stiffness,
    pub onward: Stiffness,
    pub force: DVec3,
}

/// Solves a positive definite chain, and leaves each point's move in its `force`.
pub(super) fn solve(rows: &mut [PointEquation]) {
    let mut behind = PointEquation::default();
    for row in rows.iter_mut() {
        let coupling = behind.onward.columns();
        let passed_on = Stiffness::of_products(coupling, coupling.map(|column| behind.own.apply(column)));
        row.own = (row.own + passed_on * -1.0).inverse();
        row.force = row.own.apply(row.force - behind.onward.apply(behind.force));
        behind = *row;
    }
    let mut ahead = DVec3::ZERO;
    for row in rows.iter_mut().rev() {
        row.force -= row.own.apply(row.onward.apply(ahead));
        ahead = row.force;
    }
}
