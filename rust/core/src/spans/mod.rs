//! A rope with grips, friction, weight or a slipping winch is *divided*: *stations* with *spans* between them.
//!
//! Each station holds a distance, in metres of unstretched rope from end A. For a tick, [`Spans::divide`]
//! hands the solver each span as a rope of its own, and [`Spans::rejoin`] takes the result back.

mod climb;
mod divide;
mod mark;
mod rejoin;

use glam::DVec3;

pub use climb::GripSettings;
use mark::Mark;
pub use mark::{Corner, CornerKind};
pub use rejoin::SpanEvent;

use crate::solver::STOP;

/// What a rope is like as a whole.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// m.
    pub length: f64,
    /// Length is added and taken at end B, and not at A.
    pub feeds_at_b: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Spans {
    /// From A to B.
    marks: Vec<Mark>,
    /// The rope's length (m) when their distances were right.
    length: f64,
    /// Distances for the stations between the ends, from a save or a cut.
    restored: Vec<f64>,
    /// The solver's first rope for it, while it is divided.
    first_rope: usize,
    /// kg/m times gravity.
    weight: DVec3,
}

impl Spans {
    pub fn new(length: f64) -> Self {
        Self { length, ..Self::default() }
    }

    /// A mark's distance on the rope as it is now.
    fn distance_of(&self, mark: &Mark, layout: Layout) -> f64 {
        match mark.kind {
            CornerKind::EndA => 0.0,
            CornerKind::EndB => layout.length,
            _ => (mark.distance + if layout.feeds_at_b { 0.0 } else { layout.length - self.length })
                .clamp(0.0, layout.length),
        }
    }

    /// Gives the marks those distances. Returns by how much (m) the rope's length has changed.
    fn follow_length(&mut self, layout: Layout) -> f64 {
        for index in 0..self.marks.len() {
            self.marks[index].distance = self.distance_of(&self.marks[index], layout);
        }
        layout.length - std::mem::replace(&mut self.length, layout.length)
    }

    /// Call before [`Self::follow_length`]. Friction holds no slack rope, so a length that the game takes
    /// comes out of the slack of every span up to the first grip, the nearest first.
    fn draw_in_slack(&mut self, corners: &[Corner], layout: Layout) {
        let taken = self.length - layout.length;
        if taken <= 0.0 {
            return;
        }
        // Each mark, with its place on the path and on the rope, both counted away from the feeding end.
        let away = if layout.feeds_at_b { -1.0 } else { 1.0 };
        let place = |(mark, along): (Option<usize>, f64)| {
            mark.map(|mark| (mark, away * along, away * self.marks[mark].distance))
        };
        let mut places: Vec<_> =
            self.match_marks(corners).into_iter().zip(along_path(corners)).filter_map(place).collect();
        if layout.feeds_at_b {
            places.reverse();
        }
        let is_fast = |mark: usize| self.marks[mark].kind.is_end() || self.marks[mark].kind.grip().is_some();
        let Some(stop) = (1..places.len()).find(|&index| is_fast(places[index].0)) else { return };
        let slack = |from: usize, to: usize| places[to].2 - places[from].2 - (places[to].1 - places[from].1);
        for (index, &(mark, ..)) in places.iter().enumerate().take(stop).skip(1) {
            let drawn = (taken - slack(0, index)).min(slack(index, stop)).clamp(0.0, taken);
            self.marks[mark].distance += away * drawn;
        }
    }

    /// For each corner, the index of its mark. Of a run of bends on one collider, only the last can have one.
    fn match_marks(&self, corners: &[Corner]) -> Vec<Option<usize>> {
        let mut next = 0;
        let found = corners.iter().enumerate().map(|(index, corner)| {
            if corner.runs_on_into(corners.get(index + 1)) {
                return None;
            }
            let mut ahead =
                (next..self.marks.len()).take_while(|&mark| !self.marks[mark].kind.bars(corner.kind));
            ahead.find(|&mark| self.marks[mark].kind == corner.kind).inspect(|mark| next = mark + 1)
        });
        found.collect()
    }

    /// The distance of each corner. One with no mark takes it in proportion to the path.
    pub fn locate(&self, corners: &[Corner], layout: Layout) -> Vec<f64> {
        let known =
            self.match_marks(corners).into_iter().zip(corners).map(|(mark, corner)| match corner.kind {
                CornerKind::EndA => Some(0.0),
                CornerKind::EndB => Some(layout.length),
                _ => mark.map(|mark| self.distance_of(&self.marks[mark], layout)),
            });
        spread(corners, &known.collect::<Vec<_>>(), layout.length)
    }

    /// The grips with their distances, from A to B.
    pub fn grips(&self, layout: Layout) -> impl Iterator<Item = (u64, f64)> {
        self.marks.iter().filter_map(move |mark| Some((mark.kind.grip()?, self.distance_of(mark, layout))))
    }

    /// Adds a grip. Its spans are `lent` metres longer before and after it, until they have closed the gap.
    pub fn add_grip(
        &mut self,
        id: u64,
        distance: f64,
        settings: GripSettings,
        lent: [f64; 2],
        layout: Layout,
    ) {
        self.follow_length(layout);
        let index =
            self.marks.iter().position(|mark| mark.kind != CornerKind::EndA && mark.distance > distance);
        let index = index.unwrap_or(self.marks.len());
        let mut mark = Mark::new(CornerKind::Grip(id), distance);
        (mark.climb.settings, mark.loan.length, mark.loan_before) = (settings, lent[1], lent[0]);
        self.marks.insert(index, mark);
    }

    pub fn tune_grip(&mut self, id: u64, settings: GripSettings) {
        let marks = self.marks.iter_mut().filter(|mark| mark.kind == CornerKind::Grip(id));
        marks.for_each(|mark| mark.climb.settings = settings);
    }

    /// Call before each tick of a rope that peers share. Where this peer pulls nothing, the rope lies over its
    /// corners in proportion to the path.
    pub fn share(&mut self, is_remote: impl Fn(u64) -> bool, pulls_here: bool) {
        self.marks.retain(|mark| pulls_here || mark.kind.is_end() || mark.kind.grip().is_some());
        self.marks
            .iter_mut()
            .for_each(|mark| mark.climb.is_remote = mark.kind.grip().is_some_and(&is_remote));
    }

    /// Moves a grip along the rope, as far as its neighbours allow.
    pub fn move_grip(&mut self, id: u64, distance: f64, layout: Layout) {
        self.follow_length(layout);
        let Some(index) = self.marks.iter().position(|mark| mark.kind == CornerKind::Grip(id)) else {
            return;
        };
        let [back, ahead] = self.room(index);
        let mark = &mut self.marks[index];
        mark.distance += (distance - mark.distance).clamp(-back, ahead);
    }

    pub fn remove_grip(&mut self, id: u64) {
        self.marks.retain(|mark| mark.kind != CornerKind::Grip(id));
    }

    /// How far (m) a mark can go towards A and towards B, before it meets a tie or a free end.
    fn room(&self, index: usize) -> [f64; 2] {
        let is_tie = |mark: &&Mark| !matches!(mark.kind, CornerKind::Bend(_));
        let before = self.marks[..index].iter().rfind(is_tie).map_or(0.0, |mark| mark.distance);
        let after = self.marks[index + 1..].iter().find(is_tie).map_or(self.length, |mark| mark.distance);
        let here = self.marks[index].distance;
        [here - before, after - here].map(|room| (room - STOP).max(0.0))
    }

    /// The distances of the stations between the ends.
    pub fn stations(&self, layout: Layout) -> Vec<f64> {
        let inner = self.marks.iter().filter(|mark| !mark.kind.is_end());
        if self.restored.is_empty() {
            inner.map(|mark| self.distance_of(mark, layout)).collect()
        } else {
            self.restored.clone()
        }
    }

    /// The next tick takes these, if it finds as many stations.
    pub fn restore_stations(&mut self, distances: &[f64]) {
        self.restored = distances.to_vec();
    }

    /// Keeps the rope before `distance`, and returns that after it.
    pub fn split(&mut self, distance: f64, layout: Layout) -> Self {
        self.follow_length(layout);
        let mut marks = self.marks.split_off(self.marks.partition_point(|mark| mark.distance < distance));
        marks.iter_mut().for_each(|mark| mark.distance -= distance);
        self.length = distance;
        Self { marks, ..Self::new(layout.length - distance) }
    }

    /// For a rope whose ends have swapped.
    pub fn reverse(&mut self) {
        self.marks.retain(|mark| !mark.kind.is_end());
        self.marks.reverse();
        self.marks.iter_mut().for_each(|mark| mark.distance = self.length - mark.distance);
    }

    /// See [`RopeState::forget_motion`](crate::rope::RopeState::forget_motion).
    pub fn forget_motion(&mut self) {
        self.marks.iter_mut().for_each(Mark::forget_motion);
    }

    /// The mark at which the span with this distance starts, unless that is on the tail at A.
    fn span_at(&self, distance: f64, layout: Layout) -> Option<usize> {
        let starts =
            |mark: &Mark| mark.kind != CornerKind::EndB && self.distance_of(mark, layout) <= distance;
        self.marks.iter().rposition(starts)
    }

    /// N.
    pub fn tension_at(&self, distance: f64, layout: Layout) -> f64 {
        let Some(mark) = self.span_at(distance, layout).map(|index| &self.marks[index]) else {
            return self.weight.length() * distance;
        };
        (mark.forces[1] - self.weight * (distance - self.distance_of(mark, layout))).length()
    }

    /// m/s at which the rope there runs along its path towards end B.
    pub fn speed_at(&self, distance: f64, layout: Layout) -> f64 {
        let Some(last) = self.marks.len().checked_sub(1) else { return 0.0 };
        let index = self.span_at(distance, layout);
        let [from, to] = [index.unwrap_or(0), index.map_or(0, |index| last.min(index + 1))]
            .map(|index| &self.marks[index]);
        let [start, end] = [from, to].map(|mark| self.distance_of(mark, layout));
        let share = ((distance - start) / (end - start).max(1e-9)).clamp(0.0, 1.0);
        -(from.speed + share * (to.speed - from.speed))
    }

    /// The force (N) on each corner.
    pub fn forces(&self, corners: &[Corner]) -> Vec<DVec3> {
        let points: Vec<_> = corners.iter().map(|corner| corner.position).collect();
        let mut tension = 0.0;
        let forces = self.match_marks(corners).into_iter().enumerate().map(|(index, mark)| match mark {
            Some(mark) => {
                let [before, after] = self.marks[mark].forces;
                tension = after.length();
                before + after
            }
            None => crate::polyline::unit_pull(&points, index) * tension,
        });
        forces.collect()
    }
}

/// How far (m) along the path each corner is.
fn along_path(corners: &[Corner]) -> Vec<f64> {
    let mut along = vec![0.0; corners.len()];
    for index in 1..corners.len() {
        along[index] = along[index - 1] + corners[index].position.distance(corners[index - 1].position);
    }
    along
}

/// Fills in the distances that are not `known`. Between known ones they go in proportion to the path, and
/// beyond them the rope is straight.
fn spread(corners: &[Corner], known: &[Option<f64>], length: f64) -> Vec<f64> {
    let along = along_path(corners);
    let pin = |index: usize| Some((along[index], known[index]?));
    let distances = (0..corners.len()).map(|index| {
        match ((0..=index).rev().find_map(pin), (index..corners.len()).find_map(pin)) {
            (Some(from), Some(to)) => {
                from.1 + (to.1 - from.1) * (along[index] - from.0) / (to.0 - from.0).max(1e-12)
            }
            (Some(pin), None) | (None, Some(pin)) => pin.1 + along[index] - pin.0,
            (None, None) => along[index],
        }
    });
    distances.map(|distance| distance.clamp(0.0, length)).collect()
}
