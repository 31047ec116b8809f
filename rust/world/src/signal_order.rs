//! Which waiting signal goes out next, so that handlers which cause signals use a bounded stack.
//!
//! A method that a handler calls sends signals too, whose handlers run inside the first. Near the top
//! they go strictly in order. But in a burst, each handler would then run inside the one before. So
//! further down a method sends only its own signals, each after the earlier ones of the same node. At
//! the bottom it sends none, and they go out when its handler has returned.

use std::collections::{BTreeMap, BTreeSet};

use crate::ids::NodeId;

/// Counts of handlers inside one another.
const IN_ORDER_DEPTH: usize = 16;
const MOST_DEPTH: usize = 48;

pub struct SignalOrder<T> {
    /// By serial number, and the same numbers by emitter.
    waiting: BTreeMap<u64, (NodeId, T)>,
    by_emitter: BTreeSet<(NodeId, u64)>,
    next_serial: u64,
    /// For each signal that is being handled, the first serial number that its handlers caused.
    handling: Vec<u64>,
}

impl<T> Default for SignalOrder<T> {
    fn default() -> Self {
        Self { waiting: BTreeMap::new(), by_emitter: BTreeSet::new(), next_serial: 0, handling: Vec::new() }
    }
}

impl<T> SignalOrder<T> {
    pub fn push(&mut self, emitter: NodeId, signal: T) {
        self.waiting.insert(self.next_serial, (emitter, signal));
        self.by_emitter.insert((emitter, self.next_serial));
        self.next_serial += 1;
    }

    pub fn is_too_deep(&self) -> bool {
        self.handling.len() >= MOST_DEPTH
    }

    /// Call [`Self::end`] when its handlers have returned.
    pub fn begin_next(&mut self) -> Option<T> {
        let own = self.handling.last().filter(|_| self.handling.len() >= IN_ORDER_DEPTH);
        let (_, &(emitter, _)) =
            self.waiting.range(own.copied().unwrap_or(0)..).next().filter(|_| !self.is_too_deep())?;
        let earliest = *self.by_emitter.range((emitter, 0)..).next()?;
        self.by_emitter.remove(&earliest);
        let (_, signal) = self.waiting.remove(&earliest.1)?;
        self.handling.push(self.next_serial);
        Some(signal)
    }

    pub fn end(&mut self) {
        self.handling.pop();
    }
}
