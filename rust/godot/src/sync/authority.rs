//! The peer that decides: it keeps the list of ropes and followers, and tells them what changes.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use godot::classes::multiplayer_peer::TransferMode;
use godot::prelude::*;
use leash_core::rope::Reason;
use leash_core::sync::{Budget, Custody, Json, News, PROTOCOL, Peer, Request, RopeId, unpack};

use super::ledger::{Bulletin, Entry, Styles};
use super::line::Line;
use super::requests::Refusal;
use super::{Metronome, Rules};
use crate::save::directory::Directory;
use crate::tether;

/// Hz. Followers find their own bends, and need the authority's only to check them.
const BEND_RATE: f64 = 4.0;
/// How many times a second one peer may have the whole state sent to it.
const WELCOME_RATE: f64 = 1.0;

pub struct Authority {
    pub(super) line: Rc<Line>,
    pub(super) ropes: BTreeMap<RopeId, Entry>,
    /// For every connected peer that has spoken.
    pub(super) budgets: BTreeMap<Peer, Budgets>,
    last_id: RopeId,
    styles: Styles,
    /// Peers that are owed the whole state.
    arriving: BTreeSet<Peer>,
    /// A request has changed something, and its answer should not wait for the next beat.
    urgent: bool,
    beat: Metronome,
    bend_beat: Metronome,
}

#[derive(Default)]
pub(super) struct Budgets {
    pub tools: Budget,
    welcomes: Budget,
}

impl Authority {
    pub fn new(line: Rc<Line>) -> Self {
        let (ropes, budgets, styles, arriving, beat, bend_beat) = Default::default();
        Self { line, ropes, budgets, last_id: 0, styles, arriving, urgent: false, beat, bend_beat }
    }

    pub fn receive(&mut self, rules: Rules, dt: f64) {
        let Some(directory) = self.line.directory() else { return };
        self.enlist(None, rules);
        let connected = self.line.connected();
        self.budgets.retain(|peer, budgets| {
            budgets.tools.refill(rules.request_rate, dt);
            budgets.welcomes.refill(WELCOME_RATE, dt);
            connected.contains(peer)
        });
        let mut refusals: BTreeSet<_> =
            self.line.flooders.take().into_iter().map(|peer| (peer, Refusal::Rate)).collect();
        for (peer, packet) in self.line.collect(dt) {
            let Some(requests) = unpack::<Request>(&packet) else {
                refusals.insert((peer, Refusal::Malformed));
                continue;
            };
            for request in requests {
                refusals
                    .extend(self.hear(peer, request, &directory, rules).err().map(|refusal| (peer, refusal)));
            }
        }
        let followers = self.line.followers.borrow().clone();
        followers.into_iter().filter(|peer| !connected.contains(peer)).for_each(|peer| self.dismiss(peer));
        for (peer, refusal) in refusals {
            self.line.emit("request_refused", &[peer.to_variant(), refusal.name().to_variant()]);
        }
    }

    fn hear(
        &mut self,
        peer: Peer,
        request: Request,
        directory: &Directory,
        rules: Rules,
    ) -> Result<(), Refusal> {
        let follows = self.line.followers.borrow().contains(&peer);
        match request {
            Request::Hello(PROTOCOL) => {
                // A follower repeats this until it is answered.
                if !follows && self.budgets.entry(peer).or_default().welcomes.spend(1.0, WELCOME_RATE) {
                    self.arriving.insert(peer);
                }
            }
            Request::Hello(_) => return Err(Refusal::Version),
            Request::Goodbye if follows => self.dismiss(peer),
            Request::Goodbye => drop(self.arriving.remove(&peer)),
            // It was sent to the LeashSync of the last level.
            _ if !follows => {}
            request => {
                let is_report = matches!(request, Request::Report(..));
                self.grant(peer, request, directory, rules)?;
                self.urgent |= !is_report;
            }
        }
        Ok(())
    }

    /// Numbers the leashes that have appeared under the root.
    pub(super) fn enlist(&mut self, maker: Option<(Peer, Option<u32>)>, rules: Rules) {
        for shared in self.line.seat_newcomers() {
            self.last_id += 1;
            let mut tether = shared.borrow_mut();
            for seat in tether.seat.iter_mut() {
                (seat.id, seat.part.allowance) = (Some(self.last_id), rules.allowance);
            }
            // A handler of the tool's signals may have made leashes of its own.
            let maker = maker.filter(|(peer, _)| tether.holding_peer() == Some(*peer));
            self.line.emit("leash_replicated", &[tether.leash().to_variant()]);
            drop(tether);
            self.ropes.insert(self.last_id, Entry::new(shared, maker));
        }
    }

    /// A peer that leaves loses the leashes in its hands, and those that it tied stay.
    fn dismiss(&mut self, peer: Peer) {
        if !self.line.followers.borrow_mut().remove(&peer) {
            return;
        }
        for entry in self.ropes.values() {
            let mut tether = entry.tether.borrow_mut();
            if let Some(seat) = tether.seat.as_mut().filter(|seat| seat.part.custody.keeper == Some(peer)) {
                seat.part.custody = Custody::default();
            }
            tether.stir();
            if tether.holding_peer() == Some(peer) {
                drop(tether);
                tether::dispose(&entry.tether, Reason::Unequipped);
            }
        }
    }

    pub fn send(&mut self, rules: Rules, dt: f64) {
        let Some(directory) = self.line.directory() else { return };
        let due = self.beat.beats(rules.send_rate, dt)
            | std::mem::take(&mut self.urgent)
            | !self.arriving.is_empty();
        let bends_due = self.bend_beat.beats(BEND_RATE, dt);
        let (mut bulletin, mut styles_in_use) = (Bulletin::default(), HashSet::new());
        self.ropes.retain(|&id, entry| {
            let shared = Rc::clone(&entry.tether);
            let moved_out = || shared.borrow().leash().is_none_or(|leash| !self.line.covers(&leash));
            let ended = shared.borrow().disposed.is_some() || (due && moved_out());
            // A rope that snaps on its first tick is still seen to snap.
            if entry.is_new() || (due && !ended) {
                entry.report(id, &directory, &mut self.styles, &mut bulletin);
            }
            let mut tether = shared.borrow_mut();
            if ended {
                drop(tether);
                bulletin.sure.push(entry.obituary(id));
                let mut tether = shared.borrow_mut();
                if tether.disposed.is_none() && self.line.id_of(&tether) == Some(id) {
                    tether.seat = None;
                }
                return false;
            }
            tether.seat.iter_mut().for_each(|seat| seat.part.allowance = rules.allowance);
            styles_in_use
                .extend(due.then(|| tether.drawing.style()).flatten().map(|style| style.instance_id()));
            drop(tether);
            let bends = bends_due.then(|| entry.new_bends(&directory)).flatten();
            bulletin.sure.extend(bends.map(|bends| News::Bends(id, Json(bends))));
            true
        });
        if due {
            self.styles.report(&styles_in_use, &mut bulletin.sure);
        }
        self.line.broadcast(&bulletin.sure, TransferMode::RELIABLE);
        self.line.broadcast(&bulletin.passing, TransferMode::UNRELIABLE);
        self.welcome(&directory);
    }

    /// Call just after a bulletin, so that the whole state is what the next one builds on.
    fn welcome(&mut self, directory: &Directory) {
        if self.arriving.is_empty() {
            return;
        }
        let mut news: Vec<_> = [News::Welcome].into_iter().chain(self.styles.describe()).collect();
        for (&id, entry) in &self.ropes {
            entry.describe(id, directory, &mut self.styles, &mut news);
            // Its custody may change, now that another peer is playing.
            entry.tether.borrow_mut().stir();
        }
        news.push(News::Complete);
        let peers: Vec<_> = std::mem::take(&mut self.arriving).into_iter().collect();
        self.line.send(&peers, &news, TransferMode::RELIABLE);
        self.line.followers.borrow_mut().extend(peers);
    }
}
