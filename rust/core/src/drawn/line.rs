//! The centre line of a drawn rope, and the questions a game asks of it.

use glam::{DMat3, DVec3};

use super::route::{length_of, locate};
use crate::solid::Bounds;

/// Into how many parts [`Line::refine`] divides each segment.
const REFINEMENT: usize = 3;

/// Points from A to B in world space. A snapped rope has two pieces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub points: Vec<DVec3>,
    /// Where in `points` the second piece starts.
    pub gap: Option<usize>,
    /// The rope's radius, in m. It shrinks as a snapped rope fades.
    pub radius: f64,
    /// The rope's own length, in m, when its texture should stay on its fibres. With none, the
    /// texture follows the length as drawn.
    pub fibre_length: Option<f64>,
    /// How many rings a tube needs for this line and, where possible, for the next ones too.
    pub rings: usize,
    /// Whether its corners come from having few points, and not from bends or guides under load.
    pub supple: bool,
}

impl Line {
    pub fn pieces(&self) -> impl Iterator<Item = &[DVec3]> {
        let (first, second) = self.points.split_at(self.gap.unwrap_or(0));
        [first, second].into_iter().filter(|piece| piece.len() > 1)
    }

    /// In m.
    pub fn length(&self) -> f64 {
        self.pieces().map(length_of).sum()
    }

    /// The point `ratio` of the way along, with a basis whose -Z runs towards B and whose Y is as
    /// near to up as it can be. None for an empty line.
    pub fn sample(&self, ratio: f64) -> Option<(DVec3, DMat3)> {
        let mut distance = ratio.clamp(0.0, 1.0) * self.length();
        let mut pieces = self.pieces();
        let mut piece = pieces.next()?;
        if let Some(second) = pieces.next()
            && distance > length_of(piece)
        {
            distance -= length_of(piece);
            piece = second;
        }
        let (index, fraction) = locate(piece, distance);
        let heading = |index: usize| match piece.get(index..index + 2) {
            Some(pair) => (pair[1] - pair[0]).normalize_or_zero(),
            None => DVec3::ZERO,
        };
        // Blending with the nearer neighbour turns a rider smoothly through each point.
        let neighbour = if fraction < 0.5 { index.saturating_sub(1) } else { index + 1 };
        let forward = heading(index).lerp(heading(neighbour), (fraction - 0.5).abs());
        let position = piece[index].lerp(piece[index + 1], fraction);
        Some((position, upright(forward.normalize_or(DVec3::NEG_Z))))
    }

    /// The ratio at which [`Line::sample`] comes nearest to `target`.
    pub fn closest_ratio(&self, target: DVec3) -> f64 {
        let (mut passed, mut nearest, mut nearest_at) = (0.0, f64::INFINITY, 0.0);
        for pair in self.pieces().flat_map(|piece| piece.windows(2)) {
            let (heading, length) = (pair[1] - pair[0]).normalize_and_length();
            let along = (target - pair[0]).dot(heading).clamp(0.0, length);
            let distance = target.distance_squared(pair[0] + heading * along);
            if distance < nearest {
                (nearest, nearest_at) = (distance, passed + along);
            }
            passed += length;
        }
        if passed > 0.0 { nearest_at / passed } else { 0.0 }
    }

    /// Writes a copy with three times the segments. A supple line becomes a spline through
    /// its points, which never dips between two of them and so stays out of the floor.
    pub fn refine(&self, finer: &mut Self) {
        let mut points = std::mem::take(&mut finer.points);
        points.clear();
        let mut gap = None;
        for piece in self.pieces() {
            gap = self.gap.map(|_| points.len());
            for (index, pair) in piece.windows(2).enumerate() {
                let chord = pair[1] - pair[0];
                let [leaving, arriving] = [index, index + 1]
                    .map(|point| if self.supple { slope(piece, point) - chord } else { DVec3::ZERO });
                points.extend((0..REFINEMENT).map(|step| {
                    // A cubic Hermite curve, written as its departure from the chord.
                    let t = step as f64 / REFINEMENT as f64;
                    pair[0] + chord * t + (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t))
                }));
            }
            points.extend(piece.last());
        }
        *finer = Self { points, gap, rings: self.rings * REFINEMENT, ..*self };
    }

    /// A box round the tube, mitred corners included.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.points.iter().copied()).grown(2.0 * self.radius)
    }
}

/// The basis whose -Z is the unit vector `forward`, and whose Y is as near to up as it can be.
pub(super) fn upright(forward: DVec3) -> DMat3 {
    let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
    DMat3::from_cols(right, right.cross(forward), -forward)
}

/// A spline's rate of change at a point, per segment. Its height is the harmonic mean of the rises
/// on either side, which cannot overshoot (Fritsch and Butland, 1984).
fn slope(points: &[DVec3], index: usize) -> DVec3 {
    let step = |to: usize| points[to] - points[to - 1];
    let (behind, ahead) = (step(index.max(1)), step((index + 1).min(points.len() - 1)));
    let rise = if behind.y * ahead.y > 0.0 { 2.0 * behind.y * ahead.y / (behind.y + ahead.y) } else { 0.0 };
    behind.midpoint(ahead).with_y(rise)
}
