//! The tube as one triangle strip, in the byte layout of Godot's vertex buffers.
//!
//! Each pair of neighbouring rings is a band, and the strip zigzags round one band after another.
//! A band ends on the point where the next begins, so the triangles between them have no area.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::{Vec3A, Vec4};

use super::Ring;

/// Three f32.
pub const POSITION_BYTES: usize = 12;
/// An octahedral normal and tangent, two u16 each.
pub const NORMAL_BYTES: usize = 8;
/// An RGBA8 colour, then UV and UV2 as two f32 each.
pub const ATTRIBUTE_BYTES: usize = 20;

const MOST_SIDES: usize = 8;
/// A cap's normals lean this far towards the axis for each unit outwards, which shades it as a dome.
const CAP_LEAN: f32 = 3.0;

/// How round the tube is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Near,
    Far,
}

impl Detail {
    pub fn sides(self) -> usize {
        4 * self.quarters().len()
    }

    pub fn vertex_count(self, rings: usize) -> usize {
        rings.saturating_sub(1) * self.band()
    }

    fn band(self) -> usize {
        2 * (self.sides() + 1)
    }

    /// Cosines and sines of the vertices round a ring, four at a time.
    fn quarters(self) -> &'static [(Vec4, Vec4)] {
        const D: f32 = FRAC_1_SQRT_2;
        const NEAR: [(Vec4, Vec4); 2] = [
            (Vec4::new(1.0, D, 0.0, -D), Vec4::new(0.0, D, 1.0, D)),
            (Vec4::new(-1.0, -D, 0.0, D), Vec4::new(0.0, -D, -1.0, -D)),
        ];
        const FAR: [(Vec4, Vec4); 1] = [(Vec4::new(1.0, 0.0, -1.0, 0.0), Vec4::new(0.0, 1.0, 0.0, -1.0))];
        match self {
            Self::Near => &NEAR,
            Self::Far => &FAR,
        }
    }
}

pub fn write_positions(rings: &[Ring], detail: Detail, bytes: &mut [u8]) {
    weave::<POSITION_BYTES>(rings, detail, bytes, |ring, vertices| {
        for (four, &(cos, sin)) in vertices.chunks_exact_mut(4).zip(detail.quarters()) {
            let [x, y, z] = spread(ring.centre, ring.axes, cos, sin).map(|lanes| lanes.to_array());
            for (lane, vertex) in four.iter_mut().enumerate() {
                put(vertex, [x[lane], y[lane], z[lane]].map(f32::to_bits));
            }
        }
        vertices[detail.sides()] = vertices[0];
    });
}

/// Writes the normals with their tangents.
pub fn write_normals(rings: &[Ring], detail: Detail, bytes: &mut [u8]) {
    weave::<NORMAL_BYTES>(rings, detail, bytes, |ring, vertices| {
        let tangent = encode_tangent(ring.tangent);
        let lean = ring.tangent * (ring.cap * CAP_LEAN);
        let axes = [ring.normal, ring.tangent.cross(ring.normal)];
        for (four, &(cos, sin)) in vertices.chunks_exact_mut(4).zip(detail.quarters()) {
            let (u, v) = octahedral(spread(lean, axes, cos, sin));
            for (vertex, normal) in four.iter_mut().zip(quantise(u, v)) {
                put(vertex, [normal, tangent]);
            }
        }
        vertices[detail.sides()] = vertices[0];
    });
}

/// Writes the colour and both UVs. UV is in metres, along the rope and round it. UV2 is the same
/// in circumferences, so a pattern on it closes round a rope of any width.
pub fn write_attributes(rings: &[Ring], detail: Detail, width: f32, color: [u8; 4], bytes: &mut [u8]) {
    let circumference = PI * width;
    let step = 1.0 / detail.sides() as f32;
    weave::<ATTRIBUTE_BYTES>(rings, detail, bytes, |ring, vertices| {
        let girths = ring.along / circumference;
        for (side, vertex) in vertices.iter_mut().enumerate() {
            let turn = side as f32 * step;
            let [u, v, u2, v2] = [ring.along, turn * circumference, girths, turn].map(f32::to_bits);
            put(vertex, [u32::from_ne_bytes(color), u, v, u2, v2]);
        }
    });
}

/// Has `fill` make each ring's vertices once, and copies them into the two bands that share them.
fn weave<const BYTES: usize>(
    rings: &[Ring],
    detail: Detail,
    bytes: &mut [u8],
    fill: impl Fn(&Ring, &mut [[u8; BYTES]; MOST_SIDES + 1]),
) {
    let Some((first, rest)) = rings.split_first() else {
        return;
    };
    let (mut behind, mut ahead) = (&mut [[0; BYTES]; MOST_SIDES + 1], &mut [[0; BYTES]; MOST_SIDES + 1]);
    fill(first, behind);
    let bands = bytes.as_chunks_mut::<BYTES>().0.chunks_exact_mut(detail.band());
    for (ring, band) in rest.iter().zip(bands) {
        fill(ring, ahead);
        for (pair, (behind, ahead)) in band.as_chunks_mut().0.iter_mut().zip(behind.iter().zip(&*ahead)) {
            *pair = [*behind, *ahead];
        }
        std::mem::swap(&mut behind, &mut ahead);
    }
}

#[inline(always)]
fn put<const WORDS: usize>(vertex: &mut [u8], words: [u32; WORDS]) {
    for (bytes, word) in vertex.as_chunks_mut().0.iter_mut().zip(words) {
        *bytes = word.to_ne_bytes();
    }
}

/// The x, y and z of four points on an ellipse.
#[inline(always)]
fn spread(centre: Vec3A, [first, second]: [Vec3A; 2], cos: Vec4, sin: Vec4) -> [Vec4; 3] {
    [
        cos * first.x + sin * second.x + centre.x,
        cos * first.y + sin * second.y + centre.y,
        cos * first.z + sin * second.z + centre.z,
    ]
}

/// Maps four directions of any length onto the unit square (Cigolle et al., 2014).
#[inline(always)]
fn octahedral([x, y, z]: [Vec4; 3]) -> (Vec4, Vec4) {
    let scale = (x.abs() + y.abs() + z.abs()).recip();
    let fold = (-z).max(Vec4::ZERO);
    let unfold = |side: Vec4| (side + fold.copysign(side)) * scale * 0.5 + 0.5;
    (unfold(x), unfold(y))
}

/// Packs four pairs from the unit square as two u16 each.
#[inline(always)]
fn quantise(u: Vec4, v: Vec4) -> [u32; 4] {
    // Adding 2²³ leaves the rounded integer in a float's low bits; `as u16` would not vectorise.
    let round = |unit: Vec4| (unit * 65535.0 + 8_388_608.0).to_array().map(f32::to_bits);
    let (u, v) = (round(u), round(v));
    std::array::from_fn(|lane| (u[lane] & 0xffff) | (v[lane] << 16))
}

/// Godot keeps the binormal's sign in the second number: the upper half of its range is positive.
#[inline(always)]
fn encode_tangent(tangent: Vec3A) -> u32 {
    let (u, v) = octahedral(tangent.to_array().map(Vec4::splat));
    let packed = quantise(u, v.max(Vec4::splat(1.0 / 32767.0)) * 0.5 + 0.5)[0];
    // This value marks a compressed mesh. The opposite corner is the same direction.
    if packed == 0xffff_0000 { u32::MAX } else { packed }
}
