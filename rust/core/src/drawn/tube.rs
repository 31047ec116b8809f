//! The tube as one triangle strip, in the byte layout of Godot's vertex buffers.
//!
//! Each pair of neighbouring rings is a band, and the strip zigzags round one band after another.
//! A band ends on the point where the next begins, so the triangles between them have no area.

use std::array::from_fn;
use std::f32::consts::{FRAC_1_SQRT_2, PI};

use bytemuck::{cast, cast_slice};
use glam::{Vec3A, Vec4};
use wide::u32x4;

use super::Ring;

/// Three f32.
pub const POSITION_BYTES: usize = 12;
/// An octahedral normal and tangent, two u16 each.
pub const NORMAL_BYTES: usize = 8;
/// An RGBA8 colour, then UV and UV2 as two f32 each.
pub const ATTRIBUTE_BYTES: usize = 20;

const MOST_SIDES: usize = 8;
/// Of a u16.
const HALF_RANGE: f32 = 65535.0 / 2.0;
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
        match self {
            Self::Near => 8,
            Self::Far => 4,
        }
    }

    pub fn vertex_count(self, rings: usize) -> usize {
        rings.saturating_sub(1) * 2 * (self.sides() + 1)
    }
}

pub fn write_positions(rings: &[Ring], detail: Detail, bytes: &mut [u8]) {
    weave::<_, POSITION_BYTES>(
        rings,
        detail,
        bytes,
        |&Ring { centre, axes: [first, second], .. }| {
            let [third, fourth] = [second + first, second - first].map(|sum| sum * FRAC_1_SQRT_2);
            [first, third, second, fourth, -first, -third, -second, -fourth].map(|spoke| centre + spoke)
        },
        |points, side, vertex| put(vertex, points[side % MOST_SIDES].to_array().map(f32::to_bits)),
    );
}

/// Writes the normals with their tangents.
pub fn write_normals(rings: &[Ring], detail: Detail, bytes: &mut [u8]) {
    // Cosines and sines of the first half of a ring. The second half is opposite.
    const D: f32 = FRAC_1_SQRT_2;
    let (cos, sin) = (Vec4::new(1.0, D, 0.0, -D), Vec4::new(0.0, D, 1.0, D));
    weave::<_, NORMAL_BYTES>(
        rings,
        detail,
        bytes,
        #[inline(always)]
        |ring| {
            let (first, second) = (ring.normal, ring.tangent.cross(ring.normal));
            let spokes = [
                cos * first.x + sin * second.x,
                cos * first.y + sin * second.y,
                cos * first.z + sin * second.z,
            ];
            let halves = if ring.cap == 0.0 {
                let [x, y, z] = spokes;
                [encode(spokes), encode([-x, -y, -z])]
            } else {
                let lean = ring.tangent * (ring.cap * CAP_LEAN);
                [1.0, -1.0].map(|sign| encode(from_fn(|axis| spokes[axis] * sign + lean[axis])))
            };
            (halves, encode_tangent(ring.tangent))
        },
        |(normals, tangent), side, vertex| put(vertex, [normals.as_flattened()[side % MOST_SIDES], *tangent]),
    );
}

/// Writes the colour and both UVs. UV is in metres, along the rope and round it. UV2 is the same
/// in circumferences, so a pattern on it closes round a rope of any width.
pub fn write_attributes(rings: &[Ring], detail: Detail, width: f32, color: [u8; 4], bytes: &mut [u8]) {
    let circumference = PI * width;
    let round: [Vec4; MOST_SIDES + 1] =
        from_fn(|side| Vec4::new(0.0, circumference, 0.0, 1.0) * (side as f32 / MOST_SIDES as f32));
    weave::<_, ATTRIBUTE_BYTES>(
        rings,
        detail,
        bytes,
        |ring| Vec4::new(ring.along, 0.0, ring.along / circumference, 0.0),
        |&along, side, vertex| {
            vertex[..4].copy_from_slice(&color);
            vertex[4..].copy_from_slice(cast_slice(&(along + round[side]).to_array()));
        },
    );
}

/// Has `prepare` work on each ring once, and `write` make its vertices in the two bands that share it.
/// Sides count in eighths of a turn, from 0 to 8.
#[inline(always)]
fn weave<Prepared, const BYTES: usize>(
    rings: &[Ring],
    detail: Detail,
    bytes: &mut [u8],
    prepare: impl Fn(&Ring) -> Prepared,
    write: impl Fn(&Prepared, usize, &mut [u8]),
) {
    let pairs = bytes.as_chunks_mut::<BYTES>().0.as_chunks_mut().0;
    // With a band's size known, its loop is unrolled and the vertices stay in registers.
    match detail {
        Detail::Near => weave_bands::<_, BYTES, 9>(rings, pairs.as_chunks_mut().0, prepare, write),
        Detail::Far => weave_bands::<_, BYTES, 5>(rings, pairs.as_chunks_mut().0, prepare, write),
    }
}

#[inline(always)]
fn weave_bands<Prepared, const BYTES: usize, const PAIRS: usize>(
    rings: &[Ring],
    bands: &mut [[[[u8; BYTES]; 2]; PAIRS]],
    prepare: impl Fn(&Ring) -> Prepared,
    write: impl Fn(&Prepared, usize, &mut [u8]),
) {
    let side = |pair: usize| pair * MOST_SIDES / (PAIRS - 1);
    for (index, ring) in rings.iter().enumerate() {
        let ring = prepare(ring);
        for (band, edge) in [(index.wrapping_sub(1), 1), (index, 0)] {
            if let Some(band) = bands.get_mut(band) {
                (0..PAIRS).for_each(|pair| write(&ring, side(pair), &mut band[pair][edge]));
            }
        }
    }
}

#[inline(always)]
fn put<const WORDS: usize>(vertex: &mut [u8], words: [u32; WORDS]) {
    for (bytes, word) in vertex.as_chunks_mut().0.iter_mut().zip(words) {
        *bytes = word.to_ne_bytes();
    }
}

/// Four directions of any length, each as two u16 on the unfolded octahedron (Cigolle et al., 2014).
#[inline(always)]
fn encode([x, y, z]: [Vec4; 3]) -> [u32; 4] {
    let (scale, fold) = (HALF_RANGE / (x.abs() + y.abs() + z.abs()), (-z).max(Vec4::ZERO));
    let (u, v) = (round(unfold(x, fold, scale)), round(unfold(y, fold, scale)));
    ((u & u32x4::splat(0xffff)) | (v << 16_u32)).to_array()
}

/// Godot keeps the binormal's sign in the second number: the upper half of its range is positive.
#[inline(always)]
fn encode_tangent(tangent: Vec3A) -> u32 {
    let (scale, fold) = (HALF_RANGE / tangent.abs().element_sum(), (-tangent.z).max(0.0));
    let place = unfold(tangent.extend(0.0), Vec4::splat(fold), Vec4::splat(scale));
    let upper =
        place.max(Vec4::new(0.0, 2.0, 0.0, 0.0)) * Vec4::new(1.0, 0.5, 0.0, 0.0) + Vec4::Y * HALF_RANGE;
    let [u, v, ..] = round(upper).to_array();
    let packed = (u & 0xffff) | (v << 16);
    // This value marks a compressed mesh. The opposite corner is the same direction.
    if packed == 0xffff_0000 { u32::MAX } else { packed }
}

#[inline(always)]
fn unfold(side: Vec4, fold: Vec4, scale: Vec4) -> Vec4 {
    (side + fold.copysign(side)) * scale + HALF_RANGE
}

/// Adding 2²³ leaves the rounded integer in a float's low bits; `as u16` would not vectorise.
#[inline(always)]
fn round(value: Vec4) -> u32x4 {
    cast((value + 8_388_608.0).to_array())
}
