use glam::DVec3;
use leash_world::flight::{Flight, Landing};

fn fly(goal: DVec3, travel: f64, range: f64) -> (u32, Landing) {
    let mut flight = Flight::new(DVec3::ZERO, goal);
    let landing = |tick| {
        let landing = flight.advance(travel, DVec3::ZERO, range);
        let flown = (f64::from(tick) * travel).min(goal.length());
        assert!((flight.tip(1.0).length() - flown).abs() < 1e-9);
        Some((tick, landing?))
    };
    (1..1000).find_map(landing).expect("it lands")
}

#[test]
fn a_hook_takes_distance_over_speed_even_at_the_end_of_its_range() {
    assert_eq!(fly(DVec3::new(12.0, 16.0, 0.0), 40.0 / 240.0, 20.0), (120, Landing::AtGoal));
    assert_eq!(fly(DVec3::X, f64::INFINITY, 20.0), (1, Landing::AtGoal));
}

#[test]
fn a_hook_falls_short_of_a_goal_beyond_its_range() {
    assert_eq!(fly(DVec3::X * 50.0, 1.0, 29.5), (30, Landing::Short));
}
