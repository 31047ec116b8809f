//! The peer that decides: it keeps the list of ropes and followers, and tells them what changes.

mod feeds;
mod handling;
mod ledger;
mod requests;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use godot::prelude::*;
use leash_format::net::{Json, News, PROTOCOL, Request, unpack};
use leash_world::Ending;
use leash_world::peers::{Budget, Metronome, NetId, Peer};

use super::SyncRules;
use super::connection::Connection;
use crate::engine::directory::Directory;
use crate::runtime::{self, ropes};
use feeds::Feeds;
use ledger::{LedgerEntry, Styles, Updates};
use requests::Refusal;

/// Hz. Followers find their own bends, and need the authority's only to check them.
const BEND_RATE: f64 = 4.0;
/// How many times a second one peer may have the whole state sent to it.
const WELCOME_RATE: f64 = 1.0;

pub struct Authority {
    connection: Rc<Connection>,
    ropes: BTreeMap<NetId, LedgerEntry>,
    /// For every connected peer that has spoken.
    budgets: BTreeMap<Peer, Budgets>,
    last_id: NetId,
    styles: Styles,
    feeds: Feeds,
    /// Peers that are owed the whole state.
    arriving: BTreeSet<Peer>,
    /// A request has changed something, and its answer should not wait for the next beat.
    urgent: bool,
    beat: Metronome,
    bend_beat: Metronome,
}

#[derive(Default)]
struct Budgets {
    pub tools: Budget,
    welcomes: Budget,
}

impl Authority {
    pub fn new(connection: Rc<Connection>) -> Self {
        let (ropes, budgets, styles, feeds, arriving, beat, bend_beat) = Default::default();
        Self {
            connection,
            ropes,
            budgets,
            last_id: 0,
            styles,
            feeds,
            arriving,
            urgent: false,
            beat,
            bend_beat,
        }
    }

    pub fn receive(&mut self, rules: SyncRules, dt: f64) {
        let Some(directory) = self.connection.directory() else { return };
        self.enlist(None, rules);
        let connected = self.connection.connected();
        self.budgets.retain(|peer, budgets| {
            budgets.tools.refill(rules.request_rate, dt);
            budgets.welcomes.refill(WELCOME_RATE, dt);
            connected.contains(peer)
        });
        let mut refusals: BTreeSet<_> =
            self.connection.flooders.take().into_iter().map(|peer| (peer, Refusal::Rate)).collect();
        for (peer, packet) in self.connection.collect(dt) {
            let Some(requests) = unpack::<Request>(&packet) else {
                refusals.insert((peer, Refusal::Malformed));
                continue;
            };
            for request in requests {
                refusals
                    .extend(self.hear(peer, request, &directory, rules).err().map(|refusal| (peer, refusal)));
            }
        }
        self.arriving.retain(|peer| connected.contains(peer));
        let followers = self.connection.followers();
        followers.into_iter().filter(|peer| !connected.contains(peer)).for_each(|peer| self.dismiss(peer));
        for (peer, refusal) in refusals {
            self.connection.emit("request_refused", &[peer.to_variant(), refusal.name().to_variant()]);
        }
    }

    fn hear(
        &mut self,
        peer: Peer,
        request: Request,
        directory: &Directory,
        rules: SyncRules,
    ) -> Result<(), Refusal> {
        let follows = self.connection.followers().contains(&peer);
        match request {
            Request::Hello(PROTOCOL) => {
                // A follower repeats this until it is answered. After that, it has started afresh.
                if !self.feeds.awaits_answer(peer) {
                    self.arriving.insert(peer);
                }
            }
            Request::Hello(_) => return Err(Refusal::Version),
            Request::Goodbye => self.dismiss(peer),
            // It took the start of a stream that was meant for its last level.
            Request::Receipt(_) if !follows => _ = self.arriving.insert(peer),
            // It was sent to the LeashSync of the last level.
            _ if !follows => {}
            Request::Receipt(receipt) => self.feeds.take_receipt(peer, receipt),
            request => {
                let is_report = matches!(request, Request::Report(..) | Request::Grip { .. });
                self.grant(peer, request, directory, rules)?;
                self.urgent |= !is_report;
            }
        }
        Ok(())
    }

    /// Numbers the leashes that have appeared under the root.
    fn enlist(&mut self, maker: Option<(Peer, Option<u32>)>, rules: SyncRules) {
        for rope in self.connection.share_newcomers() {
            self.last_id += 1;
            let holder = runtime::edit(rope, |rope| {
                rope.net
                    .iter_mut()
                    .for_each(|net| (net.id, net.solve.allowance) = (Some(self.last_id), rules.allowance));
                rope.holding_peer(rope.view().host)
            });
            // A handler of the tool's signals may have made leashes of its own.
            let maker = maker.filter(|(peer, _)| holder.flatten() == Some(*peer));
            self.connection.emit("leash_replicated", &[ropes::node_of::<Node>(rope).to_variant()]);
            self.ropes.insert(self.last_id, LedgerEntry::new(rope, maker));
        }
    }

    fn dismiss(&mut self, peer: Peer) {
        self.feeds.close(peer);
        self.arriving.remove(&peer);
        runtime::with(|runtime| runtime.world.dismiss(self.connection.session, peer, &mut runtime.host));
    }

    pub fn send(&mut self, rules: SyncRules, dt: f64) {
        let Some(directory) = self.connection.directory() else { return };
        self.tell_of_partings(rules);
        self.arriving.extend(self.feeds.stragglers(self.ropes.len()));
        let may_come = |peer: &Peer| self.budgets.entry(*peer).or_default().welcomes.spend(1.0, WELCOME_RATE);
        let newcomers: Vec<_> = self.arriving.extract_if(.., may_come).collect();
        let due =
            self.beat.beats(rules.send_rate, dt) | std::mem::take(&mut self.urgent) | !newcomers.is_empty();
        let bends_due = self.bend_beat.beats(BEND_RATE, dt);
        let (mut updates, mut styles_in_use) = (Updates::default(), HashSet::new());
        self.ropes.retain(|&id, entry| {
            let ending = runtime::with(|runtime| runtime.world.take_ending(entry.rope));
            let ended = ending.is_some() || (due && !self.connection.covers_rope(entry.rope));
            // A rope that snaps on its first tick is still seen to snap.
            if entry.is_new() || (due && !ended) {
                runtime::view(entry.rope, |rope| {
                    entry.report(id, &rope, &directory, &mut self.styles, &mut updates)
                });
            }
            if ended {
                let Ending { reason, tension, release } = ending.unwrap_or_default();
                updates.sure.push(News::Gone { id, reason, tension, release });
                if ending.is_none() && self.connection.id_of(entry.rope) == Some(id) {
                    runtime::edit(entry.rope, |rope| rope.net = None);
                }
                return false;
            }
            runtime::edit(entry.rope, |rope| {
                rope.net.iter_mut().for_each(|net| net.solve.allowance = rules.allowance)
            });
            styles_in_use
                .extend(due.then(|| ropes::style(entry.rope)).flatten().map(|style| style.instance_id()));
            let bends = bends_due
                .then(|| runtime::view(entry.rope, |rope| entry.new_bends(&rope, &directory))?)
                .flatten();
            updates.sure.extend(bends.map(|bends| News::Bends(id, Json(bends))));
            true
        });
        if due {
            self.styles.report(&styles_in_use, &mut updates.sure);
        }
        self.feeds.tell_all(&updates.sure);
        self.welcome(newcomers, &directory);
        self.feeds.pump(dt, &self.connection);
        self.feeds.mention(&updates.passing, &self.connection);
    }

    /// Call just after an update, so that the whole state is what the next one builds on.
    fn welcome(&mut self, peers: Vec<Peer>, directory: &Directory) {
        if peers.is_empty() {
            return;
        }
        let mut news: Vec<_> = self.styles.describe().collect();
        for (&id, entry) in &self.ropes {
            runtime::view(entry.rope, |rope| {
                entry.describe(id, &rope, directory, &mut self.styles, &mut news)
            });
            // Its ownership may change, now that another peer is playing.
            runtime::edit(entry.rope, |rope| rope.wake());
        }
        news.push(News::Complete);
        self.feeds.open(&peers, &news);
        runtime::with(|runtime| runtime.world.welcome(self.connection.session, peers));
    }
}
