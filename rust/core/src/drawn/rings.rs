//! The cross-sections of the tube: where each lies and how it is turned.
//!
//! Frames are carried along the line by the least rotation (parallel transport), and from one
//! frame of the game to the next likewise, so the tube neither twists nor spins.

use glam::{DVec3, Vec3A};

use super::Line;

/// Cosine of the sharpest turn that one mitred ring takes (60°). Sharper ones get a fan of three.
const MITRE_COSINE: f32 = 0.5;
/// The most that a mitre widens a ring: exact up to a right angle.
const MITRE_LIMIT: f32 = std::f32::consts::SQRT_2;
/// A segment shorter than this, in m, has no direction of its own.
const SHORTEST_SEGMENT: f32 = 1e-6;
/// Below this squared length, a sum or difference of unit vectors is mostly rounding.
const REVERSAL: f32 = 1e-4;
/// Segments whose headings are found at a time.
const CHUNK: usize = 18;
/// The rings that a fan adds.
pub(super) const FAN_RINGS: usize = 2;
/// The rings that close the ends of one piece.
pub(super) const CAP_RINGS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Ring {
    pub centre: Vec3A,
    /// Unit vector along the rope.
    pub tangent: Vec3A,
    /// Unit vector towards the first vertex.
    pub normal: Vec3A,
    /// From the centre to the first vertex, and to the vertex a quarter turn on.
    pub axes: [Vec3A; 2],
    /// The texture's position along the rope, in m.
    pub along: f32,
    /// -1 for the cap at A's side, 1 for the cap at B's side, otherwise 0.
    pub cap: f32,
}

impl Ring {
    fn as_cap(self, side: f32) -> Self {
        Self { axes: [Vec3A::ZERO; 2], cap: side, ..self }
    }
}

/// Fills `rings` with exactly `line.rings` cross-sections; spare ones collapse onto the last cap.
/// `seam` is the first ring's normal, kept by the caller from one frame to the next.
pub fn place_rings(line: &Line, seam: &mut Vec3A, rings: &mut Vec<Ring>) {
    rings.clear();
    let needed: usize = line.pieces().map(|piece| piece.len() + CAP_RINGS).sum();
    let mut walk = Walk {
        rings,
        radius: line.radius as f32,
        spare: line.rings.saturating_sub(needed),
        normal: *seam,
        tangent: Vec3A::ZERO,
        along: 0.0,
    };
    for piece in line.pieces() {
        walk.piece(piece);
    }
    let drawn_length = walk.along;
    let Some(&last) = rings.last() else { return };
    *seam = rings[0].normal;
    rings.resize(line.rings, last);
    if let Some(length) = line.fibre_length
        && drawn_length > SHORTEST_SEGMENT
    {
        let scale = length as f32 / drawn_length;
        rings.iter_mut().for_each(|ring| ring.along *= scale);
    }
}

struct Walk<'a> {
    rings: &'a mut Vec<Ring>,
    radius: f32,
    spare: usize,
    tangent: Vec3A,
    normal: Vec3A,
    along: f32,
}

impl Walk<'_> {
    fn piece(&mut self, points: &[DVec3]) {
        let step = |pair: &[DVec3]| (pair[1] - pair[0]).as_vec3a();
        let mut steps = points.windows(2).map(step);
        let first = steps.find(|step| step.length() > SHORTEST_SEGMENT);
        let mut heading = first.map_or(Vec3A::NEG_Y, Vec3A::normalize);
        (self.tangent, self.normal) = (heading, across(self.normal, heading));
        let start = self.ring(points[0].as_vec3a(), heading);
        self.rings.push(start.as_cap(-1.0));
        // A loop of its own for the headings, since each is a long wait that need not follow the last.
        for points in (0..points.len() - 1).step_by(CHUNK).map(|first| &points[first..]) {
            let mut segments = [(Vec3A::ZERO, 0.0); CHUNK];
            for (segment, pair) in segments.iter_mut().zip(points.windows(2)) {
                *segment = (step(pair) / step(pair).length(), step(pair).length());
            }
            for (&(onward, length), pair) in segments.iter().zip(points.windows(2)) {
                let onward = if length > SHORTEST_SEGMENT { onward } else { heading };
                self.turn(pair[0].as_vec3a(), heading, onward);
                heading = onward;
                self.along += length;
            }
        }
        let end = self.ring(points[points.len() - 1].as_vec3a(), heading);
        self.rings.extend([end, end.as_cap(1.0)]);
    }

    #[inline(always)]
    fn turn(&mut self, centre: Vec3A, from: Vec3A, to: Vec3A) {
        let sum = from + to;
        let size = sum.length_squared();
        let secant = 2.0 / size.sqrt();
        // In a full reversal any direction across the rope is halfway.
        let halfway =
            if size > REVERSAL { sum * (secant / 2.0) } else { self.normal.cross(from).normalize_or(to) };
        if size < 2.0 + 2.0 * MITRE_COSINE && self.spare >= FAN_RINGS {
            self.spare -= FAN_RINGS;
            for tangent in [from, halfway, to] {
                let ring = self.ring(centre, tangent);
                self.rings.push(ring);
            }
            return;
        }
        // A slanted cut through a cylinder is an ellipse, longer by 1 / cos(half the turn).
        let mut ring = self.ring(centre, halfway);
        let inward = to - from;
        let widening = (secant.min(MITRE_LIMIT) - 1.0) / (4.0 - size).max(REVERSAL);
        ring.axes = ring.axes.map(|axis| axis + inward * (axis.dot(inward) * widening));
        self.rings.push(ring);
    }

    #[inline(always)]
    fn ring(&mut self, centre: Vec3A, tangent: Vec3A) -> Ring {
        // The least rotation from one tangent to the next is a reflection along their sum.
        let sum = self.tangent + tangent;
        let size = sum.length_squared();
        if size > REVERSAL {
            self.normal -= sum * (2.0 / size) * self.normal.dot(sum);
        } else {
            self.normal = across(self.normal, tangent);
        }
        self.tangent = tangent;
        Ring {
            centre,
            tangent,
            normal: self.normal,
            axes: [self.normal * self.radius, tangent.cross(self.normal) * self.radius],
            along: self.along,
            cap: 0.0,
        }
    }
}

/// The unit vector at right angles to `tangent` that is nearest to `hint`.
pub(super) fn across(hint: Vec3A, tangent: Vec3A) -> Vec3A {
    let rest = hint.reject_from_normalized(tangent);
    if rest.length_squared() > REVERSAL { rest.normalize() } else { tangent.any_orthonormal_vector() }
}
