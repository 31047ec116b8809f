//! The drawn rope, against geometry and mechanics.

mod curves;
mod degenerate;
mod looks;
mod memory;
mod rays;
mod simulated;
mod stage;
mod tube;

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..Default::default()
    }
}

fn point_within(reach: f64) -> impl proptest::strategy::Strategy<Value = glam::DVec3> {
    use proptest::strategy::Strategy;
    proptest::array::uniform3(-reach..reach).prop_map(glam::DVec3::from_array)
}
