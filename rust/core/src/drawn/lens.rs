//! How large a rope is on screen, and how one that is too thin there is widened.

use std::f64::consts::PI;

use glam::DVec3;

use super::Ring;
use super::tube::Detail;
use crate::solid::Bounds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub position: DVec3,
    /// Pixels that a metre covers: one metre away, or anywhere in an orthogonal view.
    pub pixels_per_metre: f64,
    pub is_orthogonal: bool,
}

impl Lens {
    /// The most pixels that a metre covers anywhere in the box.
    pub fn most_pixels(&self, bounds: &Bounds) -> f64 {
        self.pixels_at(((self.position - bounds.centre()).abs() - bounds.half_extents()).max(DVec3::ZERO))
    }

    /// The greatest diameter (m) that a tube in the box needs to cover so many pixels.
    pub fn widest(&self, bounds: &Bounds, pixels: f64, detail: Detail) -> f64 {
        self.diameter((self.position - bounds.centre()).abs() + bounds.half_extents(), pixels, detail)
    }

    /// Widens the rings of a rope of this diameter (m) wherever it would cover fewer pixels.
    pub fn widen(&self, rings: &mut [Ring], width: f64, pixels: f64, detail: Detail) {
        for ring in rings {
            let factor = self.diameter(ring.centre.as_dvec3() - self.position, pixels, detail) / width;
            ring.axes = ring.axes.map(|axis| axis * factor.max(1.0) as f32);
        }
    }

    /// A polygon is narrowest across its sides.
    fn diameter(&self, offset: DVec3, pixels: f64, detail: Detail) -> f64 {
        pixels / self.pixels_at(offset) / (PI / detail.sides() as f64).cos()
    }

    fn pixels_at(&self, offset: DVec3) -> f64 {
        self.pixels_per_metre / if self.is_orthogonal { 1.0 } else { offset.length() }
    }
}
