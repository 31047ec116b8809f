use glam::{DVec3, Vec3, Vec3A, dvec3};
use leash_core::drawn::tube::{
    ATTRIBUTE_BYTES, Detail, NORMAL_BYTES, POSITION_BYTES, write_attributes, write_normals, write_positions,
};
use leash_core::drawn::{Line, Ring, Shape, place_rings};
use proptest::prelude::*;

use crate::stage::{Stage, assert_near};
use crate::{point_within, seeded};

fn rings_of(line: &Line) -> Vec<Ring> {
    let mut rings = Vec::new();
    place_rings(line, &mut Vec3A::Y.clone(), &mut rings);
    rings
}

fn line_through(points: Vec<DVec3>, spare: usize) -> Line {
    Line { rings: points.len() + 2 + spare, points, radius: 0.02, ..Line::default() }
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|word| f32::from_ne_bytes(*word)).collect()
}

fn unfold(u: f32, v: f32) -> Vec3 {
    let (x, y) = (2.0 * u - 1.0, 2.0 * v - 1.0);
    let z = 1.0 - x.abs() - y.abs();
    let lower = Vec3::new((1.0 - y.abs()).copysign(x), (1.0 - x.abs()).copysign(y), z);
    if z < 0.0 { lower } else { Vec3::new(x, y, z) }.normalize()
}

/// Each vertex's position, normal and tangent.
fn vertices(line: &Line, detail: Detail) -> Vec<[Vec3; 3]> {
    let count = detail.vertex_count(line.rings);
    let mut bytes = vec![0; count * (POSITION_BYTES + NORMAL_BYTES)];
    let (positions, normals) = bytes.split_at_mut(count * POSITION_BYTES);
    write_positions(&rings_of(line), detail, positions);
    write_normals(&rings_of(line), detail, normals);
    let decode = |(position, packed): (&[u8], &[u8])| {
        let unit = |at: usize| f32::from(u16::from_ne_bytes([packed[at], packed[at + 1]])) / 65535.0;
        [Vec3::from_slice(&floats(position)), unfold(unit(0), unit(2)), unfold(unit(4), 2.0 * unit(6) - 1.0)]
    };
    positions.chunks(POSITION_BYTES).zip(normals.chunks(NORMAL_BYTES)).map(decode).collect()
}

#[test]
fn a_rope_in_a_plane_does_not_twist() {
    let line = Stage::new(Shape::Catenary, DVec3::ZERO, dvec3(0.5, 2.0, 0.0), 9.0).line();
    let mut rings = Vec::new();
    place_rings(&line, &mut Vec3A::new(0.6, 0.0, 0.8), &mut rings);
    for ring in &rings {
        assert_near(ring.normal.z.into(), rings[0].normal.z.into(), 1e-4);
    }
}

#[test]
fn a_corner_of_any_angle_does_not_pinch() {
    for degrees in (0..=180).step_by(10) {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let line = line_through(vec![DVec3::NEG_X, DVec3::ZERO, dvec3(cos, sin, 0.0)], 2);
        // The band that starts at A ends in the corner, and must be a whole cylinder about X.
        for [position, ..] in &vertices(&line, Detail::Near)[18..36] {
            assert_near(position.with_x(0.0).length().into(), 0.02, 1e-5);
        }
    }
}

#[test]
fn refining_rounds_a_supple_line_and_keeps_it_out_of_the_floor() {
    let circle = |step: i32| DVec3::X.rotate_y(f64::from(step) * 0.6);
    let mut line = Line { supple: true, ..line_through((0..8).map(circle).collect(), 0) };
    let mut finer = Line::default();
    line.refine(&mut finer);
    // The chords lie up to 1 - cos 0.3 = 4.5% inside the circle.
    finer.points[3..=18].iter().for_each(|point| assert_near(point.length(), 1.0, 0.005));
    line.points[0].y = 1.0;
    line.refine(&mut finer);
    assert!(finer.points.iter().all(|point| point.y >= 0.0));
    assert!(line.points.iter().all(|point| finer.points.contains(point)));
}

#[test]
fn uvs_are_metres_along_and_round() {
    let line = line_through(vec![DVec3::ZERO, DVec3::X, dvec3(1.0, 2.0, 0.0)], 0);
    let mut bytes = vec![0; Detail::Near.vertex_count(line.rings) * ATTRIBUTE_BYTES];
    write_attributes(&rings_of(&line), Detail::Near, 0.04, [1, 2, 3, 4], &mut bytes);
    let last = &bytes[bytes.len() - ATTRIBUTE_BYTES..];
    assert_eq!(last[..4], [1, 2, 3, 4]);
    let girth = std::f64::consts::PI * 0.04;
    for (actual, expected) in floats(&last[4..]).into_iter().zip([3.0, girth, 3.0 / girth, 1.0]) {
        assert_near(actual.into(), expected, 1e-4);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_straight_tube_is_closed_and_faces_outwards(end in point_within(3.0), far: bool) {
        let detail = if far { Detail::Far } else { Detail::Near };
        let vertices = vertices(&line_through(vec![DVec3::ZERO, end], 1), detail);
        let axis = end.normalize().as_vec3();
        let band = 2 * (detail.sides() + 1);
        for [position, normal, tangent] in &vertices[band..2 * band] {
            prop_assert!(normal.abs_diff_eq(position.reject_from(axis) / 0.02, 1e-3));
            prop_assert!(tangent.abs_diff_eq(axis, 1e-3));
        }
        // By the divergence theorem, closed and clockwise faces enclose the prism's volume.
        let volume: f32 = vertices.windows(3).enumerate().map(|(index, three)| {
            let sign = if index % 2 == 0 { -1.0 } else { 1.0 };
            sign * three[0][0].dot((three[1][0] - three[0][0]).cross(three[2][0] - three[0][0])) / 6.0
        }).sum();
        let sides = detail.sides() as f64;
        let section = sides / 2.0 * 0.02 * 0.02 * (std::f64::consts::TAU / sides).sin();
        assert_near(f64::from(volume) / (section * end.length()), 1.0, 0.01);
    }

    #[test]
    fn any_line_gives_a_finite_tube_inside_its_bounds(
        points in prop::collection::vec(prop_oneof![point_within(1.0), Just(DVec3::ZERO), Just(DVec3::Y)], 2..10),
        spare in 0_usize..6,
    ) {
        let line = line_through(points, spare);
        for [position, normal, _] in vertices(&line, Detail::Near) {
            prop_assert!(line.bounds().contains(&leash_core::solid::Bounds::at(position.as_dvec3())));
            prop_assert!(normal.is_normalized());
        }
    }
}
