//! How a route is divided into the strands of a simulated rope: one from each guide to the next.

use glam::DVec3;

use super::route::length_of;
use super::strand::Task;
use super::{Look, Route, Shape};

/// What holds for every strand of a rope in one tick.
#[derive(Clone, Copy)]
pub(super) struct Legs<'a> {
    pub route: &'a Route,
    pub look: &'a Look,
    /// Gravity and wind, in m/s².
    pub pull: DVec3,
    pub dt: f64,
    /// After a snap, the length in m and the segments of the half at A and the half at B.
    pub halves: Option<[(f64, usize); 2]>,
}

impl Look {
    /// A rope with a free end is simulated whatever its style, and a heavy one hangs truly.
    pub(super) fn on(&self, route: &Route) -> Self {
        let shape = match self.shape {
            _ if route.hangs => Shape::Simulated,
            Shape::Sag if route.is_heavy => Shape::Catenary,
            shape => shape,
        };
        Self { shape, ..*self }
    }
}

impl<'a> Legs<'a> {
    pub fn count(&self) -> usize {
        if self.halves.is_some() { 2 } else { self.route.guides.len() + 1 }
    }

    pub fn tasks(self) -> impl Iterator<Item = Task<'a>> + Clone {
        (0..self.count()).map(move |leg| self.task(leg))
    }

    fn task(&self, leg: usize) -> Task<'a> {
        let Route { corners, guides, loose, .. } = self.route;
        let last = corners.len() - 1;
        let whole = Task {
            path: corners,
            pinned: [true; 2],
            slack: self.route.slack(),
            pull: self.pull,
            radius: self.look.radius(),
            segments: self.look.segments,
            dt: self.dt,
        };
        if let Some(halves) = self.halves {
            let (end, (slack, segments)) = (leg * last, halves[leg]);
            return Task {
                path: &corners[end..=end],
                pinned: [leg == 0 && !loose[0], leg == 1 && !loose[1]],
                slack,
                segments,
                ..whole
            };
        }
        let from = leg.checked_sub(1).map_or(0, |guide| guides[guide]);
        let path = &corners[from..=guides.get(leg).copied().unwrap_or(last)];
        let pinned = [leg > 0 || !loose[0], leg < guides.len() || !loose[1]];
        let share = if guides.is_empty() || pinned != [true; 2] {
            1.0
        } else if self.route.dangles() {
            // The dangling end's weight draws all the slack through the guides.
            0.0
        } else {
            length_of(path) / self.route.span().max(f64::MIN_POSITIVE)
        };
        Task {
            path,
            pinned,
            slack: self.route.slacks.get(leg).map_or(whole.slack * share, |slack| *slack),
            ..whole
        }
    }
}
