//! Lets the solver pull only this peer's bodies.

use std::rc::{Rc, Weak};

use godot::classes::{PhysicalBone3D, RigidBody3D};
use godot::prelude::*;
use leash_core::grapple::Release;
use leash_core::scene::Scene;
use leash_core::sync::{Owner, Part, Peer, RopeId};

use super::line::Line;
use crate::hub::sites::{SharedSite, Site};
use crate::tether::{SharedTether, Tether};

/// A leash's place under a LeashSync that is online.
pub struct Seat {
    pub(super) line: Weak<Line>,
    /// None on a follower until the authority has named it.
    pub id: Option<RopeId>,
    pub part: Part,
    /// How it ended, for the other peers: the tension (N) of a snap, and why a grapple let go.
    pub last_tension: f64,
    pub release: Option<Release>,
    /// The authority has ended it. It keeps its id for the handlers of its last signals.
    pub(super) ended: bool,
}

impl Seat {
    pub(super) fn new(line: &Rc<Line>, part: Part) -> Self {
        Self { line: Rc::downgrade(line), id: None, part, last_tension: 0.0, release: None, ended: false }
    }

    pub(super) fn line(&self) -> Option<Rc<Line>> {
        self.line.upgrade().filter(|line| line.is_open())
    }
}

impl Tether {
    /// Whether another peer decides when it snaps.
    pub fn is_replica(&self) -> bool {
        self.seat.as_ref().is_some_and(|seat| !seat.part.is_authority && !seat.ended && seat.line().is_some())
    }

    /// Whether it is the authority's rope, and not in a hand of this follower's either.
    pub fn is_only_watched(&self) -> bool {
        let foreign = |seat: &Seat| seat.id.is_some() && self.holding_peer() != Some(seat.part.me);
        self.is_replica() && self.seat.as_deref().is_some_and(foreign)
    }

    pub(super) fn holding_peer(&self) -> Option<Peer> {
        Some(self.holder.as_ref()?.tool.get()?.get_multiplayer_authority())
    }
}

fn owner_of(site: &Site, line: &Line) -> Owner {
    let node = site.node.cloned();
    let mass = node.clone().and_then(|node| {
        match_class! { node,
            body @ RigidBody3D => Some(body.get_mass()),
            bone @ PhysicalBone3D => Some(bone.get_mass()),
            _ => None,
        }
    });
    let is_playing = |peer: &Peer| {
        !line.is_authority() || *peer == line.setup.me || line.followers.borrow().contains(peer)
    };
    Owner {
        peer: node.map(|node| node.get_multiplayer_authority()).filter(is_playing),
        body: site.id.to_i64() as u64,
        mass: mass.map_or(site.traits.get().mass, f64::from),
        rigid: mass.is_some(),
    }
}

/// Call before the solve, with the tether of each of the scene's links and the site of each body.
pub fn split(tethers: &[SharedTether], sites: &[SharedSite], scene: &mut Scene, dt: f64) {
    for (link, shared) in tethers.iter().enumerate() {
        let seat = &mut shared.borrow_mut().seat;
        let Some(taken) = seat else { continue };
        match taken.line() {
            Some(line) => taken.part.split(scene, link, |body| owner_of(&sites[body], &line), dt),
            None => *seat = None,
        }
    }
}

/// Call after the solve, before anything is written.
pub fn rejoin(tethers: &[SharedTether], sites: &[SharedSite], scene: &mut Scene) {
    for (link, shared) in tethers.iter().enumerate() {
        shared.borrow_mut().seat.iter_mut().for_each(|seat| seat.part.rejoin(scene, link, sites.len()));
    }
    scene.bodies.truncate(sites.len());
}

/// Takes a tension that another peer measured, with the signals that go with it.
pub(super) fn show_load(tether: &mut Tether, tension: f32, taut: bool) {
    tether.rope.tension = tension.into();
    if std::mem::replace(&mut tether.rope.taut, taut) != taut {
        crate::hub::signals::queue(tether.node, if taut { "tightened" } else { "slackened" }, &[]);
    }
}
