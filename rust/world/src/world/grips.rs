//! Taking hold of a rope anywhere along it, and letting go.

use leash_core::solver::STOP;
use leash_core::spans::{GripSettings, Spans};

use super::{RopeMut, World};
use crate::event::Event;
use crate::ids::{NodeId, RopeId};
use crate::release::GripRelease;

impl World {
    pub fn rope_held_by(&self, grip: NodeId) -> Option<RopeId> {
        self.grips.get(&grip).copied().filter(|&rope| self.ropes.contains_key(rope))
    }
}

/// Where a grip would go.
struct Hold {
    /// The number of guides and grips before it, and its distance.
    index: usize,
    distance: f64,
    /// m by which the rope before it and after it would be short.
    gaps: [f64; 2],
}

impl RopeMut<'_> {
    /// Puts the grip on the rope, unless it is out of reach. It lets go of what it held. [`Self::rebind`]
    /// must follow.
    pub fn grab(&mut self, grip: NodeId, distance: f64, settings: GripSettings) -> bool {
        let is_fit = !self.is_disposed() && self.in_tree && !self.state.settings.pushes();
        let Some(hold) = self
            .find_hold(grip, distance)
            .filter(|hold| is_fit && hold.gaps.iter().all(|gap| *gap <= settings.reach))
        else {
            return false;
        };
        self.free_grip(grip);
        self.put_grip(grip, hold, settings);
        true
    }

    /// As [`Self::grab`], for a hold that a save or a peer tells of, however far off it is. It comes after
    /// `leg` guides, and after the grips at a smaller distance.
    pub fn restore_grip(&mut self, grip: NodeId, distance: f64, leg: usize, settings: GripSettings) {
        if self.is_disposed() || self.state.settings.pushes() {
            return;
        }
        self.free_grip(grip);
        let distance = distance.clamp(0.0, self.state.settings.max_length);
        let guides = self.path.guides().iter().filter(|tie| !tie.is_grip).count();
        let index = leg.min(guides) + self.grips().filter(|(_, other)| *other <= distance).count();
        self.put_grip(grip, Hold { index, distance, gaps: [0.0; 2] }, settings);
    }

    fn free_grip(&mut self, grip: NodeId) {
        let Some(held) = self.world.rope_held_by(grip) else { return };
        let mut other = RopeMut::new(self.world, self.host, held);
        other.release_grip(grip, GripRelease::Input);
        if held != self.id {
            other.rebind();
        }
    }

    fn put_grip(&mut self, grip: NodeId, hold: Hold, settings: GripSettings) {
        let layout = self.layout();
        self.path.insert_grip(hold.index, grip);
        let spans = self.path.spans.get_or_insert_with(|| Box::new(Spans::new(layout.length)));
        spans.add_grip(grip.0, hold.distance, settings, hold.gaps, layout);
        self.world.grips.insert(grip, self.id);
        self.tell(Event::Grabbed { grip, rope: self.id });
    }

    fn find_hold(&self, grip: NodeId, distance: f64) -> Option<Hold> {
        let point = self.host.pose(grip, Default::default())?.origin.as_dvec3();
        let mut places = self.places(self.host);
        let is_held_here = places.iter().any(|place| place.corner.kind.grip() == Some(grip.0));
        places.retain(|place| place.corner.kind.grip() != Some(grip.0));
        let ties: Vec<_> = places.iter().filter(|place| !place.corner.kind.is_bend()).collect();
        if ties.is_empty() && !is_held_here {
            return None;
        }
        let length = self.state.settings.max_length;
        let next = ties.partition_point(|tie| tie.distance <= distance.min(length - 1e-9));
        let (least, most) = (
            next.checked_sub(1).map_or(0.0, |tie| ties[tie].distance) + STOP,
            ties.get(next).map_or(length, |tie| tie.distance) - STOP,
        );
        let distance = (least <= most).then(|| distance.clamp(least, most))?;
        let beyond = places.partition_point(|place| place.distance <= distance);
        let gap = |place: Option<&super::Place>| {
            place.map_or(0.0, |place| {
                (place.corner.position.distance(point) - (place.distance - distance).abs()).max(0.0)
            })
        };
        let gaps = [gap(places[..beyond].last()), gap(places.get(beyond))];
        let index = ties[..next].iter().filter(|tie| !tie.corner.kind.is_end()).count();
        gaps.iter().all(|gap| gap.is_finite()).then_some(Hold { index, distance, gaps })
    }

    /// [`Self::rebind`] must follow.
    pub fn release_grip(&mut self, grip: NodeId, reason: GripRelease) {
        if self.world.rope_held_by(grip) == Some(self.id) {
            self.world.grips.remove(&grip);
            self.path.remove_grip(grip);
            self.tell(Event::GripReleased(grip, reason));
            self.may_fall = true;
            self.resolve_later();
        }
    }

    pub fn tune_grip(&mut self, grip: NodeId, settings: GripSettings) {
        self.path.spans.iter_mut().for_each(|spans| spans.tune_grip(grip.0, settings));
        self.wake();
    }

    /// Slides a grip to where a peer says that it is. Returns by how much (m) it fell short of that.
    pub fn move_grip(&mut self, grip: NodeId, distance: f64) -> f64 {
        let layout = self.layout();
        self.path.spans.iter_mut().for_each(|spans| spans.move_grip(grip.0, distance, layout));
        self.wake();
        self.grips().find(|(own, _)| *own == grip).map_or(f64::INFINITY, |(_, now)| (now - distance).abs())
    }

    /// After a load: see [`Rope::stations`](crate::Rope::stations).
    pub fn restore_stations(&mut self, distances: &[f64]) {
        let length = self.state.settings.max_length;
        if !distances.is_empty() {
            self.path.spans.get_or_insert_with(|| Box::new(Spans::new(length))).restore_stations(distances);
        }
    }

    /// A rod and a disposed rope have no grips, and a grip that has left the tree holds nothing.
    pub(super) fn drop_lost_grips(&mut self) {
        let is_unfit = self.is_disposed() || self.state.settings.pushes();
        for grip in self.path.grips().collect::<Vec<_>>() {
            if is_unfit || self.has_lost(grip) {
                self.release_grip(grip, if is_unfit { GripRelease::RopeLost } else { GripRelease::Input });
            }
        }
    }
}
