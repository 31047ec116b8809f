//! Ropes with no width, no length, no span or no gravity.

use glam::{DVec3, Vec3A};
use leash_core::drawn::{Shape, Straight, place_rings};
use proptest::prelude::*;
use proptest::sample::select;

use crate::stage::Stage;
use crate::{point_within, seeded};

fn is_finite(stage: &Stage) -> bool {
    let (line, mut rings, mut seam) = (stage.line(), Vec::new(), Vec3A::X);
    place_rings(&line, &mut seam, &mut rings);
    let pose = Straight::of(&stage.route).map(|rope| rope.pose(rope.fibre_length, &mut seam));
    line.points.iter().all(|point| point.is_finite())
        && rings.iter().all(|ring| (ring.axes[0] + ring.axes[1] + ring.along).is_finite())
        && pose.is_none_or(|pose| pose.is_finite())
}

fn corner() -> impl Strategy<Value = DVec3> {
    prop_oneof![point_within(3.0), select(vec![DVec3::ZERO, DVec3::Y, DVec3::X * 1e-9])]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_rope_stays_finite_through_ticks_and_a_snap(
        corners in prop::collection::vec(corner(), 2..5),
        length in select(vec![0.0, 1e-9, 1e-5, 1.0, 20.0]),
        width in select(vec![0.0, 1e-9, 0.04, 1.0]),
        segments in select(vec![1, 2, 18]),
        shape in select(vec![Shape::Sag, Shape::Catenary, Shape::Simulated]),
        (gravity, has_floor, has_guide) in (select(vec![0.0, -9.8]), any::<bool>(), any::<bool>()),
        place in corner(),
    ) {
        let mut stage = Stage::new(shape, DVec3::ZERO, DVec3::ZERO, length);
        if has_floor {
            stage = stage.with_floor();
        }
        stage.route.guides.extend(Some(1).filter(|_| has_guide && corners.len() > 2));
        (stage.route.corners, stage.route.gravity.y) = (corners, gravity);
        (stage.look.width, stage.look.segments) = (width, segments);
        for tick in 0..8 {
            if tick == 4 {
                stage.rope.snap(&stage.route, &stage.look, place);
            }
            prop_assert!(is_finite(&stage), "at tick {tick}");
            stage.tick();
        }
    }
}
