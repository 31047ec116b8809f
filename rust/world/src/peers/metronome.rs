//! Says when something is due, at a rate that ticks need not divide.

#[derive(Debug, Default)]
pub struct Metronome {
    phase: f64,
}

impl Metronome {
    /// One whose first beat is on the first tick.
    pub const DUE: Self = Self { phase: 1.0 };

    /// `rate` is in Hz.
    pub fn beats(&mut self, rate: f64, dt: f64) -> bool {
        self.phase += rate * dt;
        let due = self.phase >= 1.0 - 1e-9;
        if due {
            self.phase = (self.phase - 1.0).min(1.0);
        }
        due
    }
}
