//! A follower's requests, which leave no faster than the authority reads them and the link takes them.

use std::collections::VecDeque;

use godot::classes::multiplayer_peer::TransferMode;
use leash_format::net::{Receipt, Request, WINDOW};
use leash_world::peers::Budget;

use super::connection::{Connection, FOLLOWER_BYTE_RATE, cost_of};

/// Bytes a second. The other half is for receipts, and for packets that bunch on their way.
const BYTE_RATE: f64 = FOLLOWER_BYTE_RATE / 2.0;

#[derive(Default)]
pub struct Outbox {
    packets: VecDeque<Vec<u8>>,
    /// Only the newest counts, and it waits for no request.
    receipt: Option<Receipt>,
    burst: Budget,
}

impl Outbox {
    pub fn is_empty(&self) -> bool {
        self.packets.is_empty()
    }

    pub fn push(&mut self, requests: &[Request], connection: &Connection) {
        self.packets.extend(connection.pack(requests));
    }

    /// Call each tick. What the transport refuses is tried again on the next.
    pub fn pump(&mut self, receipt: Option<Receipt>, dt: f64, connection: &Connection) {
        let authority = connection.setup.authority;
        self.burst.refill(BYTE_RATE, dt);
        while let Some(packet) = self.packets.front()
            && self.burst.spend(cost_of(packet), WINDOW as f64)
            && connection.send(authority, packet, TransferMode::RELIABLE)
        {
            self.packets.pop_front();
        }
        let is_refused = |receipt: &Receipt| !connection.send_one(authority, Request::Receipt(*receipt));
        self.receipt = receipt.or(self.receipt).filter(is_refused);
    }
}
