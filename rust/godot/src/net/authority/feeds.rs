//! The stream of news to each follower.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::multiplayer_peer::TransferMode;
use leash_format::net::{Letter, News, Outgoing, Receipt};
use leash_world::peers::Peer;

use crate::net::connection::Connection;

/// A follower may be behind by a record, a progress, bends, grips and a style for each rope, and by this
/// many letters about ropes that have gone.
const LETTERS_A_ROPE: usize = 5;
const SPARE_LETTERS: usize = 50_000;

/// Counts across levels, whose LeashSyncs may have one path.
static STREAMS: AtomicU32 = AtomicU32::new(0);

#[derive(Default)]
pub struct Feeds(BTreeMap<Peer, Outgoing>);

impl Feeds {
    /// Starts each peer's stream afresh.
    pub fn open(&mut self, peers: &[Peer], state: &[News]) {
        let letters: Vec<_> = state.iter().map(Letter::from).collect();
        for &peer in peers {
            let mut feed = Outgoing::new(STREAMS.fetch_add(1, Ordering::Relaxed));
            letters.iter().for_each(|letter| feed.push(letter));
            self.0.insert(peer, feed);
        }
    }

    pub fn close(&mut self, peer: Peer) {
        self.0.remove(&peer);
    }

    /// Whether the peer has yet to show that its welcome has come.
    pub fn awaits_answer(&self, peer: Peer) -> bool {
        self.0.get(&peer).is_some_and(|feed| !feed.was_answered())
    }

    /// Those for whom the whole state is less than what they have missed.
    pub fn stragglers(&self, ropes: usize) -> impl Iterator<Item = Peer> {
        let most = LETTERS_A_ROPE * ropes + SPARE_LETTERS;
        self.0.iter().filter(move |(_, feed)| feed.backlog() > most).map(|(&peer, _)| peer)
    }

    pub fn take_receipt(&mut self, peer: Peer, receipt: Receipt) {
        self.0.get_mut(&peer).into_iter().for_each(|feed| feed.take_receipt(receipt));
    }

    pub fn tell(&mut self, peer: Peer, news: &News) {
        self.0.get_mut(&peer).into_iter().for_each(|feed| feed.push(&news.into()));
    }

    pub fn tell_all(&mut self, news: &[News]) {
        if !self.0.is_empty() {
            let letters = news.iter().map(Letter::from);
            letters.for_each(|letter| self.0.values_mut().for_each(|feed| feed.push(&letter)));
        }
    }

    /// For news that the next beat replaces. On a busy link it joins the stream, and is replaced there.
    pub fn mention(&mut self, news: &[News], connection: &Connection) {
        if news.is_empty() || self.0.is_empty() {
            return;
        }
        let (packets, mut letters) = (connection.pack(news), None);
        for (&peer, feed) in &mut self.0 {
            let sent = feed.admit(packets.iter().map(Vec::len))
                && packets.iter().all(|packet| connection.send(peer, packet, TransferMode::UNRELIABLE));
            if !sent {
                let letters =
                    letters.get_or_insert_with(|| news.iter().map(Letter::from).collect::<Vec<_>>());
                letters.iter().for_each(|letter| feed.push(letter));
            }
        }
    }

    pub fn pump(&mut self, dt: f64, connection: &Connection) {
        for (&peer, feed) in &mut self.0 {
            feed.pump(dt, |piece| connection.send_one(peer, News::Piece(piece)));
        }
    }
}
