//! Between places on a drawn rope and distances along the rope itself.

use glam::DVec3;

use super::line::Line;
use super::route::length_of;

/// m. A tie is at the first point of the line that is within this of being the nearest.
const SAME_POINT: f64 = 1e-3;

/// Between two ties, the rope is spread evenly over its line.
#[derive(Clone, Debug, Default)]
pub struct Ruler {
    pub line: Line,
    /// Ratios along the line with their distances (m), both rising.
    marks: Vec<[f64; 2]>,
}

impl Ruler {
    /// For a rope of `length` metres, with these guides and grips and their distances.
    pub fn new(line: Line, length: f64, ties: impl Iterator<Item = (DVec3, f64)>) -> Self {
        let (mut marks, mut from, whole) = (vec![[0.0; 2]], 0, length_of(&line.points).max(1e-12));
        for (place, distance) in ties.filter(|_| !line.points.is_empty()) {
            let gaps = line.points[from..].iter().map(|point| point.distance(place));
            let least = gaps.clone().fold(f64::INFINITY, f64::min);
            from +=
                gaps.take_while(|gap| *gap > least + SAME_POINT).count().min(line.points.len() - 1 - from);
            marks.push([length_of(&line.points[..=from]) / whole, distance]);
        }
        marks.push([1.0, length]);
        Self { line, marks }
    }

    pub fn distance_at(&self, ratio: f64) -> f64 {
        self.convert(ratio, 0)
    }

    pub fn closest_distance(&self, point: DVec3) -> f64 {
        self.distance_at(self.line.closest_ratio(point))
    }

    /// None for a rope with no line.
    pub fn position_at(&self, distance: f64) -> Option<DVec3> {
        Some(self.line.sample(self.convert(distance, 1))?.0)
    }

    /// From one column of the marks to the other.
    fn convert(&self, value: f64, column: usize) -> f64 {
        let pair =
            self.marks.windows(2).find(|pair| value <= pair[1][column]).or(self.marks.windows(2).last());
        let Some(&[from, to]) = pair else { return 0.0 };
        let share = ((value - from[column]) / (to[column] - from[column]).max(1e-12)).clamp(0.0, 1.0);
        from[1 - column] + share * (to[1 - column] - from[1 - column])
    }
}
