//! Which ropes are shared with other peers.

use std::collections::BTreeSet;

use leash_core::rope::Reason;

use super::{RopeMut, World};
use crate::event::Event;
use crate::host::Host;
use crate::ids::{RopeId, SessionId};
use crate::peers::{NetId, NetState, Peer, PeerSolve, Session};
use crate::rope::Ending;

impl World {
    pub fn open_session(&mut self, me: Peer, is_authority: bool) -> SessionId {
        self.sessions.insert(Session { me, is_authority, followers: BTreeSet::new() })
    }

    /// The ropes stay, as ordinary ones.
    pub fn close_session(&mut self, session: SessionId) {
        self.unshare_all(session);
        self.sessions.remove(session);
    }

    pub fn session(&self, session: SessionId) -> Option<&Session> {
        self.sessions.get(session)
    }

    /// On the authority: these followers now have the whole state, and move their own bodies.
    pub fn welcome(&mut self, session: SessionId, peers: Vec<Peer>) {
        if let Some(session) = self.sessions.get_mut(session) {
            session.followers.extend(peers);
        }
    }

    /// A follower that leaves loses the ropes in its hands, and those that it tied stay.
    pub fn dismiss(&mut self, session: SessionId, peer: Peer, host: &mut dyn Host) {
        if !self.sessions.get_mut(session).is_some_and(|session| session.followers.remove(&peer)) {
            return;
        }
        let mut shared: Vec<_> =
            self.ropes.keys().filter_map(|id| Some((self.net_id(id, session)?, id))).collect();
        shared.sort();
        for (_, id) in shared {
            let mut rope = RopeMut::new(self, host, id);
            if let Some(net) = rope.net.as_mut().filter(|net| net.solve.ownership.keeper == Some(peer)) {
                net.solve.ownership = Default::default();
            }
            rope.wake();
            if rope.holding_peer(rope.host) == Some(peer) {
                rope.dispose(Reason::Unequipped);
            }
        }
    }

    pub fn unshare_all(&mut self, session: SessionId) {
        self.endings.retain(|_, (own, _)| *own != session);
        let shared =
            self.ropes.iter().filter(|(_, rope)| rope.net.as_ref().is_some_and(|net| net.session == session));
        // A follower's stacks are ordered by the authority's serial numbers, which mean nothing now.
        let mut order: Vec<_> =
            shared.map(|(id, rope)| (rope.holder.map(|holder| holder.since), id)).collect();
        order.sort();
        for (_, id) in order {
            let since = self.next_serial();
            self.ropes[id].holder.iter_mut().for_each(|holder| holder.since = since);
            self.ropes[id].net = None;
            self.wake_rope(id);
        }
    }

    /// The rope's number in this session.
    pub fn net_id(&self, rope: RopeId, session: SessionId) -> Option<NetId> {
        self.rope(rope)?.net.as_ref().filter(|net| net.session == session)?.id
    }

    /// How the rope ended, if it has. A shared rope that has been removed can tell that once.
    pub fn take_ending(&mut self, rope: RopeId) -> Option<Ending> {
        match self.ropes.get(rope) {
            Some(rope) => rope.ending(),
            None => Some(self.endings.remove(&rope).map(|(_, ending)| ending).unwrap_or_default()),
        }
    }
}

impl RopeMut<'_> {
    /// Does nothing once the session has closed.
    pub fn share(&mut self, session: SessionId) {
        let Some(&Session { me, is_authority, .. }) = self.world.session(session) else { return };
        let solve = PeerSolve::new(me, is_authority);
        self.net = Some(Box::new(NetState {
            session,
            id: None,
            solve,
            last_tension: 0.0,
            release: None,
            ended: false,
            partings: Vec::new(),
        }));
        self.wake();
    }

    /// Takes a tension (N) that another peer measured, with the events that go with it.
    pub fn show_load(&mut self, tension: f64, taut: bool) {
        self.state.tension = tension;
        if std::mem::replace(&mut self.state.taut, taut) != taut {
            self.tell(if taut { Event::Tightened(self.id) } else { Event::Slackened(self.id) });
        }
    }

    /// Another peer ran the winch to its goal.
    pub fn show_arrival(&mut self) {
        self.tell(Event::ReelFinished(self.id));
    }

    /// A rope that dangles has snapped on the authority, which will tell of the cut.
    pub fn show_snap(&mut self, distance: f64, tension: f64) {
        let distance = distance.min(self.state.settings.max_length);
        self.tell(Event::Parted { rope: self.id, distance, tension });
    }

    /// Ends the rope on the authority's word.
    pub fn end(&mut self, Ending { reason, tension, release }: Ending) {
        self.net.iter_mut().for_each(|net| net.ended = true);
        self.holder.iter_mut().for_each(|holder| holder.release = release);
        // The authority's rope is gone, whatever this copy was set to do.
        self.state.settings.dangles &= reason != Reason::Snapped;
        if reason == Reason::Loose && !self.is_disposed() {
            self.tell(Event::Fell(self.id));
        }
        if reason == Reason::Snapped { self.snap(tension) } else { self.dispose(reason) }
    }
}
