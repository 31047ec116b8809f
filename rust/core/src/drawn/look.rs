//! The settings of a style that decide a rope's geometry.

use glam::DVec3;

/// How a slack rope is laid out between its ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// A parabola that droops by at most [`Look::sag`].
    #[default]
    Sag,
    /// The curve in which a rope of this length hangs.
    Catenary,
    /// Particles that swing, and lie on the world.
    Simulated,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub shape: Shape,
    /// Diameter, in m.
    pub width: f64,
    pub segments: usize,
    /// Droop of a fully slack [`Shape::Sag`], in m.
    pub sag: f64,
    /// In m/s.
    pub wind: DVec3,
    /// How long the halves of a snapped rope last, in s.
    pub fade_time: f64,
}

impl Look {
    /// The most segments a style may ask for.
    pub const MAX_SEGMENTS: usize = 256;

    pub fn radius(&self) -> f64 {
        self.width / 2.0
    }
}

impl Default for Look {
    fn default() -> Self {
        Self { shape: Shape::Sag, width: 0.04, segments: 18, sag: 0.6, wind: DVec3::ZERO, fade_time: 0.4 }
    }
}
