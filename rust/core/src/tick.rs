//! How long a tick is.

/// Seconds of game time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tick {
    pub dt: f64,
    /// What `dt` is when time runs at its usual speed.
    pub usual_dt: f64,
}

impl Tick {
    pub fn usual(dt: f64) -> Self {
        Self { dt, usual_dt: dt }
    }

    /// The share of this tick's tension in the running mean that is reported and tested. A jerk may fall
    /// across two usual ticks, so at any other speed the mean is over two.
    pub(crate) fn weight(self) -> f64 {
        let scale = self.dt / self.usual_dt;
        if (scale - 1.0).abs() < 1e-6 { 1.0 } else { (0.5 * scale).min(1.0) }
    }
}
