//! The authority's news for one follower, as a stream of bytes that the follower acknowledges.
//!
//! A transport's queue is finite, and a relaying server drops what does not fit without telling the
//! sender. So only a [`WINDOW`] of bytes is ever on its way, and a gap is sent again. Transports keep
//! reliable packets in order, so a piece that comes too early proves a gap.

use std::collections::VecDeque;

use super::backlog::{Backlog, Letter};
use super::wire::{Message, News, Piece, Receipt};

/// Bytes. Half of a WebSocketMultiplayerPeer's queue, which leaves the rest to the game.
pub const WINDOW: usize = 32 * 1024;
/// Bytes. With its headers, a piece fits one datagram.
const PIECE: usize = 1160;
/// The bytes of the window that a packet's headers count as.
const HEADERS: usize = 40;
/// Bytes that may go by a way that loses them, before some news has to be acknowledged.
const MOST_UNCONFIRMED: usize = WINDOW / 4;
/// s. After this long with no answer, an empty piece asks for one.
const SILENCE: f64 = 1.0;

#[derive(Debug, Default)]
pub struct Outgoing {
    stream: u32,
    backlog: Backlog,
    /// The bytes from `acknowledged` on, of which the first `sent` are on their way.
    bytes: VecDeque<u8>,
    acknowledged: u64,
    sent: usize,
    /// For each piece on its way: its end, and the bytes of the window that it takes.
    in_flight: VecDeque<(u64, usize)>,
    /// Bytes sent beside the stream since its last piece. The next piece's receipt covers them.
    unconfirmed: usize,
    silence: f64,
}

impl Outgoing {
    /// `stream` must differ from that of any earlier stream to the same peer.
    pub fn new(stream: u32) -> Self {
        Self { stream, ..Self::default() }
    }

    pub fn push(&mut self, letter: &Letter) {
        self.backlog.push(letter);
    }

    /// How many letters wait.
    pub fn backlog(&self) -> usize {
        self.backlog.len()
    }

    pub fn was_answered(&self) -> bool {
        self.acknowledged > 0
    }

    fn room(&self) -> usize {
        WINDOW.saturating_sub(self.unconfirmed + self.in_flight.iter().map(|(_, cost)| cost).sum::<usize>())
    }

    /// Books packets of these sizes that go beside the stream, if the link is quiet enough for that.
    pub fn admit(&mut self, sizes: impl Iterator<Item = usize>) -> bool {
        let cost: usize = sizes.map(|size| size + HEADERS).sum();
        let fits = self.backlog() == 0 && self.unconfirmed + cost <= MOST_UNCONFIRMED && cost <= self.room();
        self.unconfirmed += if fits { cost } else { 0 };
        fits
    }

    /// Call each tick. `send` returns whether the transport took the piece.
    pub fn pump(&mut self, dt: f64, mut send: impl FnMut(Piece) -> bool) {
        self.silence = if self.sent > 0 { self.silence + dt } else { 0.0 };
        if self.silence >= SILENCE && send(self.piece(0)) {
            self.silence = 0.0;
        }
        while self.room() >= PIECE + HEADERS {
            while self.bytes.len() < self.sent + PIECE
                && let Some(letter) = self.backlog.pop()
            {
                self.bytes.extend(letter.bytes.iter());
            }
            let size = PIECE.min(self.bytes.len() - self.sent);
            if size == 0 || !send(self.piece(size)) {
                return;
            }
            self.sent += size;
            let cost = size + HEADERS + std::mem::take(&mut self.unconfirmed);
            self.in_flight.push_back((self.acknowledged + self.sent as u64, cost));
        }
    }

    fn piece(&self, size: usize) -> Piece {
        let bytes = self.bytes.range(self.sent..self.sent + size).copied().collect();
        Piece { stream: self.stream, offset: self.acknowledged + self.sent as u64, bytes }
    }

    /// One for another stream, or for bytes that it never had, is ignored.
    pub fn take_receipt(&mut self, receipt: Receipt) {
        let is_possible = |count: &u64| receipt.stream == self.stream && *count <= self.bytes.len() as u64;
        let Some(count) = receipt.offset.checked_sub(self.acknowledged).filter(is_possible) else { return };
        self.bytes.drain(..count as usize);
        self.acknowledged = receipt.offset;
        self.sent = if receipt.has_gap { 0 } else { self.sent.saturating_sub(count as usize) };
        self.in_flight.retain(|&(end, _)| end > receipt.offset && !receipt.has_gap);
        self.silence = 0.0;
    }
}

#[derive(Debug, Default)]
pub struct Incoming {
    stream: Option<u32>,
    offset: u64,
    /// The start of a letter.
    partial: Vec<u8>,
    /// The gap at `offset` has been reported. Every piece that was on its way shows it again.
    knows_gap: bool,
    receipt: Option<Receipt>,
}

impl Incoming {
    /// Whether the piece is the start of a stream, which replaces all that earlier ones said.
    pub fn is_start(&self, piece: &Piece) -> bool {
        piece.offset == 0 && (self.stream != Some(piece.stream) || self.offset == 0)
    }

    /// The news that the piece completes, with None for any that cannot be read.
    pub fn take(&mut self, Piece { stream, offset, bytes }: Piece) -> Vec<Option<News>> {
        if self.stream != Some(stream) {
            *self = Self { stream: Some(stream), ..Self::default() };
        }
        let Some(known) = self.offset.checked_sub(offset) else {
            if !std::mem::replace(&mut self.knows_gap, true) || bytes.is_empty() {
                self.receipt = Some(Receipt { stream, offset: self.offset, has_gap: true });
            }
            return Vec::new();
        };
        let fresh = usize::try_from(known).ok().and_then(|known| bytes.get(known..)).unwrap_or_default();
        (self.offset, self.knows_gap) = (self.offset + fresh.len() as u64, false);
        self.receipt = Some(Receipt { stream, offset: self.offset, has_gap: false });
        let mut news = Vec::new();
        for part in fresh.split_inclusive(|&byte| byte == 0) {
            self.partial.extend(part);
            if part.ends_with(&[0]) {
                let mut letter = std::mem::take(&mut self.partial);
                news.push(postcard::from_bytes_cobs(&mut letter).ok().filter(News::is_sound));
            }
        }
        news
    }

    /// What to answer to the pieces since the last call.
    pub fn take_receipt(&mut self) -> Option<Receipt> {
        self.receipt.take()
    }
}
