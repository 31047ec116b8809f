//! The shapes that have a formula: the sagging parabola and the catenary.

use glam::DVec3;

use super::resting::Span;
use super::route::length_of;
use crate::solid::Obstacle;

/// Less slack than this, in m, is drawn straight. On an 8 m span it would sag by 2 mm.
pub(super) const STRAIGHT_SLACK: f64 = 1e-6;
/// A rope that doubles back opens into a loop of this many diameters, so it never overlaps itself.
pub(super) const LOOP_WIDTH: f64 = 5.0;
/// In m, for a rope of no width: a catenary needs some level distance.
const NARROWEST_LOOP: f64 = 1e-3;
/// From its starting guess, Newton's method reaches 1e-9 in this many steps for any slack.
const NEWTON_STEPS: usize = 4;

/// A rope to hang from each corner of a path to the next.
pub(super) struct Drape<'a> {
    pub path: &'a [DVec3],
    /// In m.
    pub slack: f64,
    /// The most droop of a parabola, in m. With none, the spans are catenaries.
    pub sag: Option<f64>,
    /// Gravity and wind.
    pub pull: DVec3,
    pub segments: usize,
    /// The rope's diameter, in m.
    pub width: f64,
    /// What it rests on.
    pub ground: &'a [Obstacle],
}

impl Drape<'_> {
    /// Slack and segments are shared by length. It appends `segments + 1` points, and at most one
    /// more for each corner between the ends.
    pub fn hang(&self, points: &mut Vec<DVec3>) {
        let span = length_of(self.path);
        let down = self.pull.normalize_or(DVec3::NEG_Y);
        let (mut covered, mut placed) = (0.0, 0);
        points.push(self.path[0]);
        for pair in self.path.windows(2) {
            let share = if span > 0.0 {
                pair[0].distance(pair[1]) / span
            } else {
                1.0 / (self.path.len() - 1) as f64
            };
            covered += share;
            let due = (covered * self.segments as f64).round() as usize;
            let segments = due.saturating_sub(placed).max(1);
            placed = due;
            let hang = Hang { from: pair[0], to: pair[1], down, segments, width: self.width };
            let first = points.len() - 1;
            match self.sag {
                Some(sag) => hang.parabola(droop(span, self.slack, sag) * share, points),
                None => hang.catenary(self.slack * share, points),
            }
            if self.slack >= STRAIGHT_SLACK {
                let length = (span + self.slack) * share;
                Span { points: &mut points[first..], up: -down, radius: self.width / 2.0, length }
                    .rest_on(self.ground);
            }
        }
    }
}

/// Eases from 0 when taut to `sag` when the ends meet, but never takes more rope than there is.
fn droop(span: f64, slack: f64, sag: f64) -> f64 {
    if slack < STRAIGHT_SLACK {
        return 0.0;
    }
    let tautness = span / (span + slack);
    // A shallow parabola uses 8 d² / (3 span) of slack, and a folded rope 2 d.
    let affordable = (3.0 * span * slack / 8.0 + slack * slack / 4.0).sqrt();
    (sag * (1.0 - tautness * tautness)).min(affordable)
}

/// One free span. Its methods append `segments` points: all but `from`.
struct Hang {
    from: DVec3,
    to: DVec3,
    /// A unit vector.
    down: DVec3,
    segments: usize,
    width: f64,
}

impl Hang {
    /// The level direction from `from` towards `to`, and the level distance between them.
    fn across(&self) -> (DVec3, f64) {
        let level = (self.to - self.from).reject_from_normalized(self.down);
        let distance = level.length();
        if distance > STRAIGHT_SLACK {
            (level / distance, distance)
        } else {
            (DVec3::X.reject_from_normalized(self.down).normalize_or(DVec3::Z), 0.0)
        }
    }

    fn parabola(&self, droop: f64, points: &mut Vec<DVec3>) {
        let (across, distance) = self.across();
        // Only a curve that dips below its lower end doubles back.
        let dip = droop - (self.to - self.from).dot(self.down).abs() / 4.0;
        let opening = ((LOOP_WIDTH * self.width).min(dip) - distance).max(0.0);
        let step = 1.0 / self.segments as f64;
        points.extend((1..self.segments).map(|index| {
            let t = index as f64 * step;
            let arch = 4.0 * t * (1.0 - t);
            let sideways = across * (opening * (2.0 * t - 1.0));
            self.from.lerp(self.to, t) + (self.down * droop + sideways) * arch
        }));
        points.push(self.to);
    }

    /// With h the level distance, r the rise and L the length, the curve is y = a cosh(x / a):
    ///
    /// ```text
    /// sinh(z) / z = sqrt(L² - r²) / h,   a = h / 2z,   x / a runs over atanh(r / L) ± z
    /// ```
    ///
    /// Even steps in x put the most points where the curve is tightest.
    fn catenary(&self, slack: f64, points: &mut Vec<DVec3>) {
        let chord = self.to - self.from;
        if slack < STRAIGHT_SLACK * chord.length().max(1.0) {
            return self.parabola(0.0, points);
        }

        let rise = -chord.dot(self.down);
        let (across, distance) = self.across();
        // Ends above one another are solved as if apart, then sheared back: a teardrop.
        let level = distance.max((LOOP_WIDTH * self.width).max(NARROWEST_LOOP).min(slack / 2.0));
        // The shear shortens the curve by about this much.
        let length = chord.length() + slack;
        let length = length + (level * level - distance * distance) / (2.0 * length);
        let z = solve_sinhc((length * length - rise * rise).sqrt() / level);
        let half_a = level / (4.0 * z);
        let first = ((length + rise) / (length - rise)).sqrt() * (-z).exp();
        let growth = (2.0 * z / self.segments as f64).exp();
        let mut exponential = first;
        points.extend((1..self.segments).map(|index| {
            exponential *= growth;
            let (rising, falling) = (exponential - first, exponential.recip() - first.recip());
            let (height, arc) = (half_a * (rising + falling), half_a * (rising - falling));
            let x = level * index as f64 / self.segments as f64;
            self.from + across * (x - (level - distance) * arc / length) - self.down * height
        }));
        points.push(self.to);
    }
}

/// The z > 0 with sinh(z) / z = ratio, for a ratio above 1.
fn solve_sinhc(ratio: f64) -> f64 {
    // The series 1 + z²/6 + z⁴/120, solved for z. Newton's slope vanishes where this is exact.
    let series = ((100.0 + 120.0 * (ratio - 1.0)).sqrt() - 10.0).sqrt();
    if ratio < 1.001 {
        return series;
    }
    let mut z = series.min(2.0 * (2.0 * ratio).ln() + 1.0);
    for _ in 0..NEWTON_STEPS {
        // On the logarithm of the equation, which is nearly straight for large z.
        let decay = (-2.0 * z).exp();
        let error = z + ((1.0 - decay) / (2.0 * z * ratio)).ln();
        z -= error / ((1.0 + decay) / (1.0 - decay) - z.recip());
    }
    z
}
