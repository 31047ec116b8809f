//! Limits a rate, and allows a burst of one second's worth.

#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    spent: f64,
}

impl Budget {
    /// `rate` is the cost that is allowed each second.
    pub fn refill(&mut self, rate: f64, dt: f64) {
        self.spent = (self.spent - rate * dt).max(0.0);
    }

    /// Returns whether the cost was within the budget. A refused one is not charged.
    pub fn spend(&mut self, cost: f64, rate: f64) -> bool {
        let affordable = rate > 0.0 && self.spent + cost <= rate.max(cost);
        if affordable {
            self.spent += cost;
        }
        affordable
    }

    pub fn is_full(&self) -> bool {
        self.spent == 0.0
    }
}
