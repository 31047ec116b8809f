use glam::{DAffine3, DVec3};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    /// Holds nothing, and so is the start of a union.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// Larger than any world, yet finite so that it can be transformed.
    pub const EVERYWHERE: Self = Self { min: DVec3::splat(-1e18), max: DVec3::splat(1e18) };

    pub fn at(point: DVec3) -> Self {
        Self::centred(point, DVec3::ZERO)
    }

    pub fn centred(centre: DVec3, half_extents: DVec3) -> Self {
        Self { min: centre - half_extents, max: centre + half_extents }
    }

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    pub fn including(self, point: DVec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The smallest box with this centre that holds `self`.
    pub fn centred_on(self, centre: DVec3) -> Self {
        Self::centred(centre, (self.max - centre).max(centre - self.min))
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn half_extents(&self) -> DVec3 {
        (self.max - self.min) / 2.0
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    /// The share of the way from `from` to `to` at which it comes in from outside.
    pub fn entry(&self, from: DVec3, to: DVec3) -> Option<f64> {
        // Finite, so that a way in the plane of a face gives no NaN.
        let inverse = (to - from).recip().clamp(Self::EVERYWHERE.min, Self::EVERYWHERE.max);
        let (one, other) = ((self.min - from) * inverse, (self.max - from) * inverse);
        let enters = one.min(other).max_element();
        (enters > 0.0 && enters < one.max(other).min_element().min(1.0)).then_some(enters)
    }

    pub fn transformed(&self, transform: &DAffine3) -> Self {
        Self::centred(
            transform.transform_point3(self.centre()),
            transform.matrix3.abs() * self.half_extents(),
        )
    }
}
