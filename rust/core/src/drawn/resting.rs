//! Lays a hanging curve on what is under it.
//!
//! The curve is lowered from its chord in *columns*: one at each of its points, and a pair wherever
//! an edge crosses its plane. Each column tells how much *lift* the curve needs there. A rope between
//! two supports curves as it did when free, so the lift between them is linear, and the whole lift
//! is the upper convex hull of the columns'.

use glam::DVec3;

use crate::solid::{Bounds, Obstacle};

/// m. A tie this deep in a surface is still on it: Jolt lets bodies sink by 0.02.
const SHALLOW: f64 = 0.03;
/// m. Where the chord runs into something, the rope goes over it in steps no higher than this.
const STEP: f64 = 0.35;
/// m from an edge to each of its two columns.
const BESIDE: f64 = 1e-3;
/// Further edges, on finely divided ground, are left to the columns at the points.
const MOST_EDGES: usize = 48;
/// These find how high the slack reaches to within a thousandth.
const BISECTIONS: usize = 10;

/// Places along a span are in segments from its higher end.
#[derive(Clone, Copy, Default)]
struct Column {
    /// Where it looks down.
    probe: f64,
    /// Where it holds the rope: past an edge by the rope's radius, so that the rope clears that.
    at: f64,
    /// In m.
    lift: f64,
    /// The hanging rope at `probe`, and how far the chord is over it there, in m.
    point: DVec3,
    droop: f64,
}

/// One free span of rope, as it hangs with nothing in its way.
pub(super) struct Span<'a> {
    pub points: &'a mut [DVec3],
    /// A unit vector.
    pub up: DVec3,
    /// Both in m.
    pub radius: f64,
    pub length: f64,
}

impl Span<'_> {
    pub fn rest_on(mut self, ground: &[Obstacle]) {
        if ground.is_empty() || self.points.len() < 3 {
            return;
        }
        let region = Bounds::of(self.points.iter().copied()).grown(self.radius + SHALLOW);
        let near = ground.iter().filter(|obstacle| obstacle.bounds().overlaps(&region));
        if near.clone().next().is_none() {
            return;
        }
        let rises = self.chord().dot(self.up) > 0.0;
        self.reverse_if(rises);
        let at_points = (1..self.points.len() - 1).map(|index| index as f64);
        let mut columns = Vec::with_capacity(2 * self.points.len());
        columns.extend(at_points.map(|at| self.column(at, at)));
        near.clone().for_each(|obstacle| self.add_edges(obstacle, &mut columns));
        columns.sort_by(|a, b| a.probe.total_cmp(&b.probe));
        for obstacle in near {
            columns.iter_mut().for_each(|column| self.lower(obstacle, column));
            self.climb(obstacle, &mut columns);
        }
        columns.retain(|column| column.lift > 0.0);
        if !columns.is_empty() {
            self.lift(&upper_hull(columns, self.end()));
        }
        self.reverse_if(rises);
    }

    fn reverse_if(&mut self, wanted: bool) {
        if wanted {
            self.points.reverse();
        }
    }

    fn end(&self) -> f64 {
        (self.points.len() - 1) as f64
    }

    fn chord(&self) -> DVec3 {
        self.points[self.points.len() - 1] - self.points[0]
    }

    fn hung(&self, at: f64) -> DVec3 {
        let index = (at as u32 as usize).min(self.points.len() - 2);
        self.points[index].lerp(self.points[index + 1], at - index as f64)
    }

    fn chord_height(&self, at: f64) -> f64 {
        (self.points[0] + self.chord() * (at / self.end())).dot(self.up)
    }

    /// The place in a column that has this height.
    fn place(&self, at: f64, height: f64) -> DVec3 {
        let hung = self.hung(at);
        hung + self.up * (height - hung.dot(self.up))
    }

    fn column(&self, probe: f64, at: f64) -> Column {
        let point = self.hung(probe);
        Column { probe, at, lift: 0.0, point, droop: self.chord_height(probe) - point.dot(self.up) }
    }

    fn add_edges(&self, obstacle: &Obstacle, columns: &mut Vec<Column>) {
        let (across, distance) = self.chord().reject_from_normalized(self.up).normalize_and_length();
        if distance < 4.0 * self.radius + BESIDE {
            return;
        }
        let (origin, side, per_metre) = (self.points[0], across.cross(self.up), self.end() / distance);
        let (last, top) = (self.points.len() - 1, origin.dot(self.up) + STEP);
        // A box round all of a slanting rope would hold far more of a mesh than lies under it.
        let stride = if obstacle.solid().is_convex() { last } else { 1 };
        for first in (0..last).step_by(stride) {
            let within = first as f64..(first + stride) as f64;
            let tops = [within.start, within.end].map(|at| self.place(at, top));
            let region = Bounds::of(self.points[first..=first + stride].iter().copied().chain(tops));
            let region = region.grown(self.radius).transformed(obstacle.inverse_transform());
            obstacle.local_edges_in(&region, |edge| {
                let [start, end] =
                    [edge.start, edge.end].map(|end| obstacle.transform().transform_point3(end) - origin);
                let share = start.dot(side) / (start - end).dot(side);
                let at = start.lerp(end, share).dot(across) * per_metre;
                if (0.0..=1.0).contains(&share)
                    && within.contains(&at)
                    && columns.len() < last + 2 * MOST_EDGES
                {
                    let pair = [per_metre, -per_metre]
                        .map(|way| self.column(at - way * BESIDE, at + way * self.radius));
                    let is_inside = |at: f64| at > 0.0 && at < self.end();
                    columns
                        .extend(pair.iter().filter(|column| is_inside(column.at) && is_inside(column.probe)));
                }
            });
        }
    }

    /// The height of the obstacle's first top between two heights in a column.
    fn top(&self, obstacle: &Obstacle, at: f64, high: f64, low: f64) -> Option<f64> {
        let share = obstacle.entry(self.place(at, high), self.place(at, low)).filter(|_| high > low)?;
        Some(high + (low - high) * share)
    }

    fn lower(&self, obstacle: &Obstacle, column: &mut Column) {
        let over = |height: f64| column.point + self.up * height;
        let (high, low) = (over(column.droop + SHALLOW), over(-self.radius));
        // A sheet holds the rope with either side, but one that it is tied under must not.
        let on_sheet = || {
            let is_sheet = obstacle.solid().is_two_sided() && column.droop > SHALLOW;
            let high = is_sheet.then(|| over(column.droop - SHALLOW))?;
            Some(high.lerp(low, obstacle.cast(high, low)?))
        };
        if let Some(top) = obstacle.entry(high, low).map(|share| high.lerp(low, share)).or_else(on_sheet) {
            self.hold(column, top.dot(self.up));
        }
    }

    /// Takes the rope over the places where its chord runs through the obstacle: a table's edge, a hump.
    fn climb(&self, obstacle: &Obstacle, columns: &mut [Column]) {
        let over_chord = |at: f64| self.chord_height(at) + SHALLOW;
        let on_chord = |at: f64| self.points[0] + self.chord() * (at / self.end()) + self.up * SHALLOW;
        let mut from = 0.0;
        while let Some(share) = obstacle.entry(on_chord(from), on_chord(self.end())) {
            let entry = from + (self.end() - from) * share;
            let first = columns.partition_point(|column| column.probe <= entry);
            let places = columns[first..].iter().map(|column| column.probe).chain([self.end()]);
            let step_up = |height: &mut f64, at: f64| {
                *height = self.top(obstacle, at, *height + STEP, over_chord(at))?;
                Some(*height)
            };
            let tops: Vec<_> = places.scan(over_chord(entry), step_up).collect();
            // A rope that ends in or under the obstacle has to go in somewhere.
            let beyond = first + tops.len();
            if beyond > columns.len() {
                return;
            }
            columns[first..].iter_mut().zip(tops).for_each(|(column, top)| self.hold(column, top));
            let Some(next) = columns.get(beyond) else { return };
            from = next.probe;
        }
    }

    /// Lifts the rope onto a top at this height, or as near to that as its slack reaches.
    fn hold(&self, column: &mut Column, top: f64) {
        let reaches = |height: f64| {
            let offset = self.place(column.at, height) - self.points[0];
            offset.length() + offset.distance(self.chord()) <= self.length
        };
        let (mut low, mut height) = (self.chord_height(column.at), top + self.radius);
        if height > low && !reaches(height) {
            for _ in 0..BISECTIONS {
                let middle = low.midpoint(height);
                *(if reaches(middle) { &mut low } else { &mut height }) = middle;
            }
        }
        column.lift = column.lift.max(height - self.hung(column.at).dot(self.up));
    }

    fn lift(&mut self, hull: &[Column]) {
        let last = self.points.len() - 1;
        let mut places: Vec<_> = (0..=last).map(|index| index as f64).collect();
        // The nearest point moves onto each edge that the rope lies on, so that no segment cuts it.
        let mut moved = 0;
        for edge in hull.iter().filter(|column| column.at != column.probe) {
            let index = (edge.at.round() as usize).min(last - 1).max(moved + 1);
            if index < last && index as f64 - edge.at < 1.5 {
                (places[index], moved) = (edge.at, index);
            }
        }
        let lifted = |&at: &f64| {
            let next = hull.partition_point(|column| column.at < at).clamp(1, hull.len() - 1);
            let (from, to) = (hull[next - 1], hull[next]);
            let share = (at - from.at) / (to.at - from.at).max(f64::MIN_POSITIVE);
            self.hung(at) + self.up * (from.lift + (to.lift - from.lift) * share)
        };
        let points: Vec<_> = places[1..last].iter().map(lifted).collect();
        self.points[1..last].copy_from_slice(&points);
    }
}

/// With the span's two ends, which have no lift (Andrew's monotone chain).
fn upper_hull(mut columns: Vec<Column>, end: f64) -> Vec<Column> {
    let tie = |at| Column { probe: at, at, ..Column::default() };
    columns.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut hull = vec![tie(0.0)];
    for next in columns.into_iter().chain([tie(end)]) {
        while let [.., a, b] = hull[..]
            && (b.lift - a.lift) * (next.at - a.at) <= (next.lift - a.lift) * (b.at - a.at)
        {
            hull.pop();
        }
        hull.push(next);
    }
    hull
}
