//! What the drawn rope is told about the leash it shows.

use glam::DVec3;

/// The load's path, and how much rope there is to lay along it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// Corners from A to B in world space. An unset end is left out.
    pub corners: Vec<DVec3>,
    /// Which of `corners` are guides, ascending. A simulated rope is threaded through these.
    pub guides: Vec<usize>,
    /// Whether end A and end B are unset.
    pub loose: [bool; 2],
    /// The rope's own length, in m.
    pub length: f64,
    /// A taut rope, or a rod, is drawn exactly on its path.
    pub taut: bool,
    /// The rope (m) to spare in each leg, from one end or guide to the next. With none, they share it.
    pub slacks: Vec<f64>,
    /// It has a free end that is to be drawn, and it has weight.
    pub hangs: bool,
    pub is_heavy: bool,
    /// In m/s².
    pub gravity: DVec3,
}

impl Route {
    /// A slack rope between two points, under Earth's gravity.
    pub fn between(a: DVec3, b: DVec3, length: f64) -> Self {
        Self { corners: vec![a, b], length, gravity: DVec3::new(0.0, -9.8, 0.0), ..Self::default() }
    }

    /// Length of the path, in m.
    pub fn span(&self) -> f64 {
        length_of(&self.corners)
    }

    /// Rope to spare, in m.
    pub fn slack(&self) -> f64 {
        if !self.slacks.is_empty() {
            self.slacks.iter().sum()
        } else if self.taut && !self.dangles() {
            0.0
        } else {
            (self.length - self.span()).max(0.0)
        }
    }

    pub fn dangles(&self) -> bool {
        self.loose[0] || self.loose[1]
    }

    /// Whether there is anything to draw: an end to hang from, and finite numbers.
    pub fn is_drawable(&self) -> bool {
        let ends = self.loose.iter().filter(|loose| !**loose).count();
        (ends > 0 || self.hangs)
            && self.corners.len() >= ends.max(1)
            && (self.slacks.is_empty() || self.slacks.len() == self.guides.len() + 1)
            && self.corners.iter().all(|corner| corner.is_finite())
            && self.guides.is_sorted()
            && self.guides.last() < Some(&self.corners.len())
            && self.length.is_finite()
            && self.gravity.is_finite()
    }

    /// Becomes a copy of `other` without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.corners.clone_from(&other.corners);
        self.guides.clone_from(&other.guides);
        self.slacks.clone_from(&other.slacks);
        (self.loose, self.hangs, self.is_heavy) = (other.loose, other.hangs, other.is_heavy);
        self.length = other.length;
        self.taut = other.taut;
        self.gravity = other.gravity;
    }
}

/// Length of a polyline, in m.
pub fn length_of(points: &[DVec3]) -> f64 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// The segment in which a polyline has run `distance` metres, and the fraction of that segment.
pub(super) fn locate(points: &[DVec3], mut distance: f64) -> (usize, f64) {
    for (index, pair) in points.windows(2).enumerate() {
        let length = pair[0].distance(pair[1]);
        if distance < length {
            return (index, distance.max(0.0) / length);
        }
        distance -= length;
    }
    (points.len().saturating_sub(2), 1.0)
}

/// `segments + 1` evenly spaced points along a polyline that is not empty.
pub(super) fn resample(points: &[DVec3], segments: usize) -> impl Iterator<Item = DVec3> {
    let spacing = length_of(points) / segments as f64;
    let last = points[points.len() - 1];
    let (mut index, mut passed) = (0, 0.0);
    (0..segments)
        .map(move |step| {
            let distance = spacing * step as f64;
            while let [from, to, ..] = points[index..] {
                let length = from.distance(to);
                if distance < passed + length {
                    return from.lerp(to, (distance - passed) / length);
                }
                passed += length;
                index += 1;
            }
            last
        })
        .chain([last])
}
