//! Level of detail: how finely a rope is drawn for the size it has on screen.

use super::look::Look;
use super::tube::Detail;

/// A rope thinner than this, in pixels, is [`Level::Far`].
const THIN: f64 = 2.0;
/// A simulated rope whose segments are longer than this, in pixels, is [`Level::Close`].
const ANGULAR: f64 = 24.0;
/// A rope takes the finer level only once it is this much past the limit, so that it never flickers.
const HYSTERESIS: f64 = 1.25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Four sides.
    Far,
    /// Eight sides.
    #[default]
    Near,
    /// Eight sides, along a spline through the points.
    Close,
}

impl Level {
    pub const COUNT: usize = 3;

    /// The level to follow this one. `simulated_length` is the rope's length in m, if it is simulated.
    pub fn next(self, pixels_per_metre: f64, look: &Look, simulated_length: Option<f64>) -> Self {
        let reaches = |level: Self, metres: f64, limit: f64| {
            metres * pixels_per_metre > if self >= level { limit } else { limit * HYSTERESIS }
        };
        if !reaches(Self::Near, look.width, THIN) {
            Self::Far
        } else if simulated_length
            .is_some_and(|length| reaches(Self::Close, length / look.segments as f64, ANGULAR))
        {
            Self::Close
        } else {
            Self::Near
        }
    }

    pub fn detail(self) -> Detail {
        if self == Self::Far { Detail::Far } else { Detail::Near }
    }
}
