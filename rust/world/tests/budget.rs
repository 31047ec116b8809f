//! The limit on what a peer may send.

use leash_world::peers::Budget;

#[test]
fn a_budget_allows_its_rate_and_one_seconds_burst() {
    for (rate, expected) in [(10.0, 10 + 100), (0.5, 1 + 5), (0.0, 0)] {
        let (mut budget, mut granted) = (Budget::default(), 0);
        for _ in 0..=640 {
            granted += (0..20).filter(|_| budget.spend(1.0, rate)).count();
            budget.refill(rate, 1.0 / 64.0);
        }
        assert_eq!(granted, expected, "{rate} a second for ten seconds");
    }
}
