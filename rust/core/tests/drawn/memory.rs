use glam::{Vec3A, dvec3};
use leash_core::drawn::{Line, place_rings};

use crate::stage::Stage;

#[test]
fn a_moving_rope_on_a_floor_allocates_nothing_and_stays_small() {
    let mut stage = Stage::simulated(dvec3(-3.0, 1.0, 0.0), dvec3(3.0, 1.0, 0.0), 9.0).with_floor();
    let (mut line, mut rings, mut seam) = (Line::default(), Vec::new(), Vec3A::Y);
    let mut circle = |stage: &mut Stage| {
        for step in 0..600 {
            let (sin, cos) = (f64::from(step) / 300.0 * std::f64::consts::TAU).sin_cos();
            stage.route.corners[1] = dvec3(2.0 + cos, 1.0, sin);
            stage.tick();
            stage.rope.trace(&stage.route, &stage.look, 0.5, &mut line);
            place_rings(&line, &mut seam, &mut rings);
        }
    };
    circle(&mut stage);
    assert_eq!(allocation_counter::measure(|| circle(&mut stage)).count_total, 0);

    // A second rope finds the shared memory grown already, so all it takes is its own.
    let _first = std::mem::take(&mut stage.rope);
    let own = allocation_counter::measure(|| circle(&mut stage)).bytes_current;
    assert!((1..8_000).contains(&own), "{own} bytes");
}
