//! How a leash comes, waits and goes.

use std::rc::Rc;

use godot::prelude::*;
use leash_core::grapple::Release;
use leash_core::limits::Numbered;
use leash_core::rope::Reason;
use leash_core::scene::point_along;

use super::tie::retie_on_entry;
use super::{A, B, SharedTether, Status, Tether, retie};
use crate::convert::to_godot;
use crate::drawing::show_snap;
use crate::hub::{self, signals};
use crate::node_ref::NodeRef;

pub fn enter_tree(shared: &SharedTether) {
    shared.borrow_mut().in_tree = true;
    hub::add_tether(shared);
    retie_on_entry(shared);
    if shared.borrow().status == Status::Waiting || shared.borrow().holder.is_some() {
        hub::settle_later(shared);
    }
}

pub fn exit_tree(shared: &SharedTether) {
    shared.borrow_mut().in_tree = false;
    shared.borrow_mut().drawing.hide();
    if shared.borrow().announced {
        // It was fading, and outside the tree it would never finish.
        shared.borrow().leash().into_iter().for_each(|mut leash| leash.queue_free());
    }
    hub::note_leaver();
    hold_off(shared);
}

/// One of the leash's nodes has left the tree.
pub fn note_departure(shared: &SharedTether, node: InstanceId) {
    shared.borrow_mut().departed.push(node);
    hold_off(shared);
}

/// Freeing, reparenting and changing scene all look alike while a node leaves the tree, so the
/// leash only stops pulling, and [`settle`] decides when the frame ends.
fn hold_off(shared: &SharedTether) {
    if hub::in_editor() || shared.borrow().disposed.is_some() {
        return;
    }
    let mut tether = shared.borrow_mut();
    tether.status = Status::HeldOff;
    tether.let_go();
    drop(tether);
    hub::settle_later(shared);
}

pub fn settle(shared: &SharedTether) {
    if hub::in_editor() || shared.borrow().disposed.is_some() {
        return;
    }
    let loss = shared.borrow().loss();
    shared.borrow_mut().departed.clear();
    match loss {
        Some(reason) => dispose(shared, reason),
        None => retie(shared),
    }
}

/// The checks of each tick for what no signal tells: nodes that arrive, and sleepers disturbed.
pub fn watch(shared: &SharedTether) {
    let tether = shared.borrow();
    let bend_stirs = || tether.wrapping.sites().any(|site| site.carrier.borrow_mut().is_stirring());
    if tether.is_asleep() && (tether.fastenings().any(|fastening| fastening.is_disturbed()) || bend_stirs()) {
        tether.nap.iter().for_each(|nap| nap.set(false));
    }
    let awaited = |node: &NodeRef| node.get().is_some_and(|node| !node.is_inside_tree());
    let waited =
        tether.status == Status::Waiting && !tether.ends.iter().flat_map(|end| end.nodes()).any(awaited);
    if waited || tether.guides.have_changed() {
        drop(tether);
        settle(shared);
    }
}

impl Tether {
    /// Only a node that was in the tree can have left it; one that never was may still come.
    fn has_lost<T: Inherits<Node>>(&self, node: &NodeRef<T>) -> bool {
        let departed = node.id().is_some_and(|id| self.departed.contains(&id));
        node.get().is_none() || self.in_tree && departed && node.in_tree().is_none()
    }

    /// Why the leash cannot carry on, if it cannot.
    fn loss(&self) -> Option<Reason> {
        let lost = |end: usize| self.ends[end].nodes().any(|node| self.has_lost(node));
        if self.holder.as_ref().is_some_and(|holder| self.has_lost(&holder.tool) || lost(B)) {
            return Some(Reason::Unequipped);
        }
        let unlisted = self.also_listed.iter().any(|object| self.has_lost(object));
        (lost(A) || lost(B) || unlisted).then_some(Reason::EndLost)
    }
}

pub fn snap(shared: &SharedTether, tension: f64) {
    let mut tether = shared.borrow_mut();
    if tether.disposed.is_some() || tether.is_replica() {
        return;
    }
    tether.seat.iter_mut().for_each(|seat| seat.last_tension = tension);
    let position = point_along(&tether.path(), 0.5);
    show_snap(&mut tether, position);
    signals::queue(tether.node, "broke", &[to_godot(position).to_variant(), tension.to_variant()]);
    drop(tether);
    dispose(shared, Reason::Snapped);
}

/// The one way out. The signals wait in the queue.
pub fn dispose(shared: &SharedTether, reason: Reason) {
    let mut tether = shared.borrow_mut();
    if tether.disposed.is_some() || hub::in_editor() {
        return;
    }
    tether.disposed = Some(reason);
    tether.rope.winch = None;
    let release = match reason {
        Reason::EndLost => Release::TargetLost,
        Reason::Unequipped => Release::Unequipped,
        Reason::Obstructed => Release::LineOfSight,
        Reason::Disposed | Reason::Snapped | Reason::Dropped => Release::Input,
    };
    leave_holder(&mut tether, release);
    drop(tether);
    retie(shared);
    let shared = Rc::clone(shared);
    signals::queue_action(move || announce_disposal(&shared, reason));
}

fn announce_disposal(shared: &SharedTether, reason: Reason) {
    shared.borrow_mut().announced = true;
    let leash = || shared.borrow().leash();
    if let Some(mut leash) = leash() {
        leash.emit_signal("disposed", &[reason.number().to_variant()]);
    }
    let fading = shared.borrow().in_tree && shared.borrow().drawing.is_fading();
    if let Some(mut leash) = leash().filter(|_| !fading) {
        leash.queue_free();
    }
}

/// Takes the leash from its tool. A grapple announces that.
pub(super) fn leave_holder(tether: &mut Tether, release: Release) {
    let Some(holder) = tether.holder.take() else { return };
    tether.seat.iter_mut().for_each(|seat| seat.release = holder.release);
    if let Some(tool) = holder.tool.get().filter(|tool| tool.is_class("LeashGrapple")) {
        let reason = holder.release.unwrap_or(release).number();
        signals::queue(tool.instance_id(), "released", &[reason.to_variant()]);
    }
}
