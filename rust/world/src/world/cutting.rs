//! Cutting a rope in two, and what becomes of a piece that nothing holds.

use glam::Vec3;
use leash_core::rope::{Mode, Reason, RopeState};
use leash_core::spans::Spans;

use super::RopeMut;
use crate::event::Event;
use crate::ids::RopeId;
use crate::path::{A, B, LocalBend};
use crate::peers::Parting;
use crate::release::Release;

/// m. A cut nearer than this to an end only unties it.
const SHORTEST_PIECE: f64 = 0.05;

impl RopeMut<'_> {
    /// The end that a cut at this distance would only untie, if any.
    pub fn end_near(&self, distance: f64) -> Option<usize> {
        let length = self.state.settings.max_length;
        (distance.min(length - distance) < SHORTEST_PIECE).then_some(if distance < 0.5 * length {
            A
        } else {
            B
        })
    }

    /// Leaves the rope to dangle without that end. [`Self::rebind`] must follow.
    pub fn untie(&mut self, end: usize) {
        self.path.ends[end].move_to(None, Vec3::ZERO);
        if end == B {
            self.leave_holder(Release::Cut);
        }
        self.loosen(self.state.settings.max_length);
    }

    /// Makes it a piece of this length (m) of the rope that it was.
    fn loosen(&mut self, length: f64) {
        let settings = &mut self.state.settings;
        let scale = if length > 0.0 { settings.max_length / length } else { 1.0 };
        (settings.stiffness, settings.damping) = (settings.stiffness * scale, settings.damping * scale);
        (settings.max_length, settings.dangles) = (length, true);
        settings.mode = if settings.pushes() { Mode::Rope } else { settings.mode };
        (self.state.winch, self.state.take_up_to, self.may_fall) = (None, None, true);
        self.state.forget_length();
        self.resolve_later();
    }

    /// Gives `other`, a new rope, all beyond `distance`. With `keeps_hand` a tool that holds this rope holds
    /// that one; without, it lets go. Both must be rebound. Returns the bends that `other` is to be laid
    /// through once it is in the tree.
    pub fn cut(&mut self, distance: f64, other: RopeId, keeps_hand: bool) -> Vec<LocalBend> {
        let (places, layout) = (self.places(self.host), self.layout());
        let kept_ties =
            places.iter().filter(|place| !place.corner.kind.is_bend() && place.distance < distance);
        let (kept_ties, kept_guides) =
            (kept_ties.clone().count(), kept_ties.filter(|place| !place.corner.kind.is_end()).count());
        let beyond = self
            .path
            .local_bends()
            .filter_map(|bend| Some(LocalBend { leg: bend.leg.checked_sub(kept_ties)?, ..bend }));
        let bends = beyond.collect();
        if !keeps_hand && self.holder.is_some() {
            self.untie(B);
        }
        let mut path = self.path.split_off(kept_guides);
        (self.path.ends[B].is_cut, path.ends[A].is_cut) = (true, true);
        path.spans = self.path.spans.as_mut().map(|spans| Box::<Spans>::new(spans.split(distance, layout)));
        let (state, holder) = (RopeState::new(self.state.settings), self.holder.take());
        let (enabled, collision_mask, tied_at) = (self.enabled, self.collision_mask, self.tied_at);
        self.loosen(distance);
        self.net.iter_mut().for_each(|net| net.note(Parting::Cut { distance, piece: other }));

        self.world.grips.extend(path.grips().map(|grip| (grip, other)));
        let mut piece = RopeMut::new(self.world, self.host, other);
        (piece.path, piece.state, piece.holder) = (path, state, holder);
        (piece.enabled, piece.collision_mask) = (enabled, collision_mask);
        // It is as old as the rope that it was.
        piece.tied_at = tied_at;
        piece.loosen(layout.length - distance);
        bends
    }

    /// Call when nothing is half way through changing it.
    pub fn fall_if_loose(&mut self) {
        let is_held =
            self.path.ends.iter().any(|end| end.node.is_some()) || self.path.grips().next().is_some();
        let is_let_go = self.in_tree && std::mem::take(&mut self.may_fall) && !is_held;
        if is_let_go && !self.is_disposed() && !self.is_replica() {
            self.tell(Event::Fell(self.id));
            self.dispose(Reason::Loose);
        }
    }
}
