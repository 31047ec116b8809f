//! How a rope comes, waits and goes.

use leash_core::polyline::point_along;
use leash_core::rope::Reason;

use super::{RopeMut, World};
use crate::advice::EarlySnap;
use crate::event::Event;
use crate::host::{Host, Presence};
use crate::ids::{NodeId, RopeId};
use crate::path::{A, B, Tie};
use crate::peers::Parting;
use crate::release::Release;
use crate::rope::Status;

impl World {
    /// A tracked node is leaving the tree, or has left it. Telling both does no harm.
    pub fn note_exit(&mut self, node: NodeId, host: &mut dyn Host) {
        for id in self.ropes_on(node).map(|(id, _)| id).collect::<Vec<_>>() {
            let mut rope = RopeMut::new(self, host, id);
            rope.departed.push(node);
            rope.hold_off();
        }
    }

    /// The ropes whose nodes came or went. Call [`RopeMut::resolve_exits`] on each when the frame ends.
    pub fn take_exiting(&mut self) -> Vec<RopeId> {
        let exiting = std::mem::take(&mut self.exiting);
        for &id in &exiting {
            self.ropes.get_mut(id).into_iter().for_each(|rope| rope.is_exiting = false);
        }
        exiting
    }

    /// For a rope whose node is no more.
    pub fn remove_rope(&mut self, id: RopeId, host: &mut dyn Host) {
        self.edit(id, host).into_iter().for_each(|mut rope| rope.dispose(Reason::Disposed));
        let Some(rope) = self.ropes.remove(id) else { return };
        self.has_leavers |= rope.is_active;
        if let Some((net, ending)) = rope.net.as_ref().filter(|net| !net.ended).zip(rope.ending()) {
            self.endings.insert(id, (net.session, ending));
        }
    }
}

impl RopeMut<'_> {
    pub fn enter_tree(&mut self) {
        self.in_tree = true;
        if !std::mem::replace(&mut self.is_active, true) {
            self.world.active.push(self.id);
        }
        self.tell(Event::TickDue);
        self.rebind();
        if self.status == Status::Waiting || self.holder.is_some() {
            self.resolve_later();
        }
    }

    pub fn exit_tree(&mut self) {
        self.in_tree = false;
        self.world.has_leavers = true;
        self.hold_off();
    }

    /// Freeing, reparenting and changing scene all look alike while a node leaves the tree, so the
    /// rope only stops pulling, and [`Self::resolve_exits`] decides when the frame ends.
    fn hold_off(&mut self) {
        if !self.world.is_editor && !self.is_disposed() {
            self.status = Status::Exiting;
            self.let_go();
            self.resolve_later();
        }
    }

    pub(super) fn resolve_later(&mut self) {
        if !std::mem::replace(&mut self.is_exiting, true) {
            self.world.exiting.push(self.id);
            self.tell(Event::ResolveDue);
        }
    }

    /// Disposes the rope if it has lost a node, and ties it to the nodes as they are otherwise.
    pub fn resolve_exits(&mut self) {
        if self.world.is_editor || self.is_disposed() {
            return;
        }
        for end in [A, B] {
            let is_lost = self.path.ends[end].nodes().any(|node| self.has_lost(node));
            if is_lost && self.state.settings.dangles && (end == A || self.holder.is_none()) {
                self.untie(end);
            }
        }
        self.drop_lost_grips();
        let loss = self.loss();
        self.departed.clear();
        match loss {
            Some(reason) => self.dispose(reason),
            None => self.rebind(),
        }
        self.fall_if_loose();
    }

    /// No signal tells of a node that enters the tree after its rope.
    pub(crate) fn look_for_arrivals(&mut self) {
        let (rope, host) = (&**self, &*self.host);
        let awaited = |node| host.presence(node) == Presence::OutsideTree;
        let waited =
            rope.status == Status::Waiting && !rope.path.ends.iter().flat_map(Tie::nodes).any(awaited);
        if waited || rope.path.has_guide_arrived(host) {
            self.resolve_exits();
        }
    }

    /// Only a node that was in the tree can have left it; one that never was may still come.
    pub(super) fn has_lost(&self, node: NodeId) -> bool {
        match self.host.presence(node) {
            Presence::Freed => true,
            Presence::OutsideTree => self.in_tree && self.departed.contains(&node),
            Presence::InTree => false,
        }
    }

    /// Why the rope cannot carry on, if it cannot.
    fn loss(&self) -> Option<Reason> {
        let lost = |end: usize| self.path.ends[end].nodes().any(|node| self.has_lost(node));
        if self.holder.is_some_and(|holder| self.has_lost(holder.tool) || lost(B)) {
            return Some(Reason::Unequipped);
        }
        let unlisted = self.also_listed.iter().any(|&object| self.has_lost(object));
        (lost(A) || lost(B) || unlisted).then_some(Reason::EndLost)
    }

    /// `tension` is in N.
    pub fn snap(&mut self, tension: f64) {
        self.snap_at(tension, 0.5 * self.state.settings.max_length);
    }

    /// As [`Self::snap_at`], for a snap that the game did not ask for.
    pub(crate) fn overload(&mut self, tension: f64, distance: f64) {
        let age =
            self.tied_at.map(|tied_at| self.world.time - tied_at).filter(|&age| EarlySnap::is_early(age));
        if let Some(age) = age.filter(|_| !self.is_disposed() && !self.is_replica()) {
            let snap =
                EarlySnap { age, tension, span: self.path.length(self.host), settings: self.state.settings };
            self.tell(Event::SnappedEarly(self.id, snap));
        }
        self.snap_at(tension, distance);
    }

    /// `distance` is where a rope that dangles parts.
    fn snap_at(&mut self, tension: f64, distance: f64) {
        if self.is_disposed() || self.is_replica() {
            return;
        } else if self.state.settings.dangles && self.in_tree {
            self.net.iter_mut().for_each(|net| net.note(Parting::Snap { distance, tension }));
            return self.tell(Event::Parted { rope: self.id, distance, tension });
        }
        self.net.iter_mut().for_each(|net| net.last_tension = tension);
        let position = point_along(&self.view().points(), 0.5);
        self.tell(Event::Broke { rope: self.id, position, tension, was_taut: self.state.taut });
        self.dispose(Reason::Snapped);
    }

    /// The one way out.
    pub fn dispose(&mut self, reason: Reason) {
        if self.is_disposed() || self.world.is_editor {
            return;
        }
        self.disposed = Some(reason);
        self.state.winch = None;
        self.leave_holder(match reason {
            Reason::EndLost => Release::TargetLost,
            Reason::Unequipped => Release::Unequipped,
            Reason::Obstructed => Release::LineOfSight,
            Reason::Disposed | Reason::Snapped | Reason::Dropped | Reason::Loose => Release::Input,
        });
        // A cut piece has its grips before it is first bound.
        self.drop_lost_grips();
        self.rebind();
        self.tell(Event::Disposed(self.id, reason));
    }

    /// Disposes a held rope, with the grapple's own reason for letting go if it has one.
    pub fn release(&mut self, reason: Reason, release: Option<Release>) {
        self.holder.iter_mut().for_each(|holder| holder.release = release);
        self.dispose(reason);
    }

    pub(super) fn leave_holder(&mut self, release: Release) {
        let Some(holder) = self.holder.take() else { return };
        self.net.iter_mut().for_each(|net| net.release = holder.release);
        self.tell(Event::Released { tool: holder.tool, reason: holder.release.unwrap_or(release) });
    }
}
