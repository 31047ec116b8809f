//! The mean tension over a sliding window of time.
//!
//! A catch is an impulse, so its peak force depends on the tick rate and its mean does not. The
//! window is cut into slices of equal time, which keeps the size fixed at any window and tick rate.

const SLICES: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LoadWindow {
    /// Each slice's share of the mean (N). `newest` is being filled; the one after it is leaving.
    shares: [f32; SLICES + 1],
    newest: usize,
    /// How much of the newest slice's time has passed, from 0 to 1.
    filled: f64,
}

impl LoadWindow {
    /// Adds `tension` for `dt` seconds, which must be less than `window`.
    pub fn record(&mut self, tension: f64, dt: f64, window: f64) {
        let mut slices = dt / window * SLICES as f64;
        while slices > 0.0 {
            let part = slices.min(1.0 - self.filled);
            self.shares[self.newest] += (tension * part / SLICES as f64) as f32;
            self.filled += part;
            slices -= part;
            if self.filled >= 1.0 - 1e-12 {
                self.newest = (self.newest + 1) % self.shares.len();
                self.shares[self.newest] = 0.0;
                self.filled = 0.0;
            }
        }
    }

    pub fn mean(&self) -> f64 {
        let leaving = self.shares[(self.newest + 1) % self.shares.len()];
        f64::from(self.shares.iter().sum::<f32>()) - f64::from(leaving) * self.filled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_load_reads_as_itself_at_any_tick_rate() {
        for rate in [30.0, 47.0, 60.0, 240.0] {
            let mut window = LoadWindow::default();
            for _ in 0..100 {
                window.record(500.0, 1.0 / rate, 0.1);
            }
            assert!((window.mean() - 500.0).abs() < 0.01, "{rate} Hz: {}", window.mean());
        }
    }

    #[test]
    fn an_impulse_reads_as_itself_over_the_window_and_then_leaves() {
        let mut window = LoadWindow::default();
        window.record(150.0 * 60.0, 1.0 / 60.0, 0.1);
        assert!((window.mean() - 1500.0).abs() < 0.01);
        for _ in 0..7 {
            window.record(0.0, 1.0 / 60.0, 0.1);
        }
        assert_eq!(window.mean(), 0.0);
    }
}
