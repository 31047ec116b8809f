//! A peer that takes the authority's word on what exists.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use godot::prelude::*;
use leash_core::rope::Reason;
use leash_format::net::{Incoming, News, PROTOCOL, Piece, Request, unpack};
use leash_world::grapple::Release;
use leash_world::peers::{Metronome, NetId};
use leash_world::{Ending, RopeId};

use super::SyncRules;
use super::connection::Connection;
use super::outbox::Outbox;
use super::replica::{Replica, Workshop};
use crate::draw::style::LeashStyle;
use crate::engine::tree;
use crate::runtime::sessions::{self, Ask};
use crate::runtime::{self, ropes};
use crate::save::resources::Library;

/// Hz. How often an unanswered hello is repeated, and absent nodes are looked for in a quiet tree.
const RETRY_RATE: f64 = 4.0;
/// s. A leash that the authority has not named by then is not one of its own.
const CLAIM_TIME: f64 = 3.0;

/// A leash under the root that the authority has not named.
struct Stranger {
    rope: RopeId,
    age: f64,
    /// For a grapple's rope that was made ahead of the answer.
    ticket: Option<u32>,
}

pub struct Follower {
    connection: Rc<Connection>,
    welcomed: bool,
    replicas: BTreeMap<NetId, Replica>,
    strangers: Vec<Stranger>,
    /// Those that were cut off here, until their records come.
    pieces: HashMap<NetId, RopeId>,
    styles: HashMap<u32, Gd<LeashStyle>>,
    incoming: Incoming,
    has_complained: bool,
    /// This tick's requests, and those that wait for the link.
    outbox: Vec<Request>,
    unsent: Outbox,
    last_ticket: u32,
    /// The number of nodes in the tree when absent ones were last looked for.
    node_count: i32,
    beat: Metronome,
    retry: Metronome,
}

impl Follower {
    pub fn new(connection: Rc<Connection>) -> Self {
        let (replicas, strangers, styles, outbox, beat) = Default::default();
        let retry = Metronome::DUE;
        Self {
            connection,
            welcomed: false,
            replicas,
            strangers,
            pieces: HashMap::new(),
            styles,
            incoming: Incoming::default(),
            has_complained: false,
            outbox,
            unsent: Outbox::default(),
            last_ticket: 0,
            node_count: 0,
            beat,
            retry,
        }
    }

    pub fn receive(&mut self, rules: SyncRules, dt: f64) {
        // What scripts did comes first, in order, while the ropes are as they saw them.
        for (&id, replica) in &mut self.replicas {
            replica.review(id, rules, dt, &mut self.outbox);
        }
        self.report_grips(false);
        self.take_asks();
        self.meet_strangers();

        let was_synchronized = sessions::is_synchronized(self.connection.session);
        for (_, packet) in self.connection.collect(dt) {
            unpack::<News>(&packet).into_iter().flatten().for_each(|news| self.hear(news));
        }
        let retry = self.retry.beats(RETRY_RATE, dt);
        if self.welcomed && !self.is_linked() {
            self.start_over();
        } else if !self.welcomed && retry && self.unsent.is_empty() && self.is_linked() {
            self.outbox.push(Request::Hello(PROTOCOL));
        }
        self.build(retry, dt);
        if sessions::is_synchronized(self.connection.session) {
            self.turn_away_strangers(if was_synchronized { dt } else { CLAIM_TIME });
            if !was_synchronized {
                self.connection.emit("synchronized", &[]);
            }
        }
    }

    fn is_linked(&self) -> bool {
        self.connection.connected().contains(&self.connection.setup.authority)
    }

    fn report_grips(&mut self, due: bool) {
        let Some(directory) = self.connection.directory() else { return };
        for (&id, replica) in &mut self.replicas {
            if let Some(rope) =
                replica.rope().filter(|&rope| !replica.grips.is_idle(rope) && !ropes::is_disposed(rope))
            {
                replica.grips.report((id, rope), self.connection.setup.me, due, &directory, &mut self.outbox);
            }
        }
    }

    fn meet_strangers(&mut self) {
        let newcomers = self.connection.share_newcomers().into_iter();
        self.strangers.extend(newcomers.map(|rope| Stranger { rope, age: 0.0, ticket: None }));
    }

    fn take_asks(&mut self) {
        for Ask { mut request, foreseen } in sessions::take_asks(self.connection.session) {
            if let (Request::Hook { ticket, .. }, Some(rope)) = (&mut request, foreseen) {
                self.last_ticket = self.last_ticket.wrapping_add(1);
                *ticket = self.last_ticket;
                self.strangers.push(Stranger { rope, age: 0.0, ticket: Some(*ticket) });
            }
            self.outbox.push(request);
        }
    }

    fn take_foreseen(&mut self, ticket: u32) -> Option<RopeId> {
        let index = self.strangers.iter().position(|stranger| stranger.ticket == Some(ticket))?;
        Some(self.strangers.remove(index).rope)
    }

    fn take_piece(&mut self, piece: Piece) {
        if self.incoming.is_start(&piece) {
            self.start_over();
            self.welcomed = true;
        }
        for news in self.incoming.take(piece) {
            match news {
                Some(News::Piece(_)) => {}
                Some(news) => self.hear(news),
                None if std::mem::replace(&mut self.has_complained, true) => {}
                None => godot_error!(
                    "LeashSync: a leash of the authority's is past the limits of a save, and is left out."
                ),
            }
        }
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Piece(piece) => self.take_piece(piece),
            _ if !self.welcomed => {}
            News::Complete => sessions::set_synchronized(self.connection.session, true),
            News::Farewell => self.start_over(),
            News::Style(number, None) => drop(self.styles.remove(&number)),
            News::Style(number, Some(record)) => {
                let mut library = Library::default();
                let style = self.styles.entry(number).or_insert_with(|| library.style(&record.0));
                library.restyle(style, &record.0);
            }
            News::Rope { id, record, since, ticket, progress } => {
                // Tickets are each follower's own, so the tool tells whose this is.
                let tool = record
                    .0
                    .holder
                    .as_ref()
                    .and_then(|holder| self.connection.directory()?.find::<Node>(&holder.tool, None));
                let is_ours =
                    tool.is_some_and(|tool| tool.get_multiplayer_authority() == self.connection.setup.me);
                let foreseen = ticket.filter(|_| is_ours).and_then(|ticket| self.take_foreseen(ticket));
                let style = record.0.style.and_then(|number| self.styles.get(&number).cloned());
                let made =
                    || self.pieces.remove(&id).map_or_else(|| Replica::new(foreseen), Replica::of_piece);
                let replica = self.replicas.entry(id).or_insert_with(made);
                replica.take_record(record.0, since, style, is_ours);
                replica.take_progress(progress);
            }
            News::Progress(id, progress) => {
                self.replicas.get_mut(&id).into_iter().for_each(|replica| replica.take_progress(progress))
            }
            News::Bends(id, bends) => {
                if let Some(replica) = self.replicas.get_mut(&id) {
                    replica.take_bends(bends.0);
                }
            }
            News::Gone { id, reason, tension, release } => {
                let Some(mut replica) = self.replicas.remove(&id) else { return };
                // A rope that came and went within a tick still gives its signals.
                if let Some(directory) = self.connection.directory().filter(|_| replica.is_unbuilt()) {
                    replica.build(
                        id,
                        &mut Workshop {
                            connection: &self.connection,
                            directory: &directory,
                            library: Library::default(),
                        },
                    );
                }
                replica.rope().inspect(|&rope| end(rope, Ending { reason, tension, release }));
            }
            News::Grips(id, distances) => self
                .replicas
                .get_mut(&id)
                .into_iter()
                .for_each(|replica| replica.grips.take_distances(&distances)),
            News::Ungrip(id) => {
                self.replicas.get_mut(&id).into_iter().for_each(|replica| replica.grips.take_refusal())
            }
            News::Snap { id, distance, tension } => {
                let rope = self.replicas.get(&id).and_then(Replica::built_rope);
                rope.and_then(|rope| runtime::edit(rope, |rope| rope.show_snap(distance, tension)));
            }
            News::Cut { id, distance, piece } => {
                let made = self.replicas.get_mut(&id).and_then(|replica| replica.take_cut(distance));
                self.pieces.extend(piece.zip(made.filter(|&rope| !ropes::is_disposed(rope))));
            }
            News::Unhook(ticket) => {
                self.take_foreseen(ticket).inspect(|&rope| turn_away(rope, Reason::Dropped));
            }
        }
    }

    /// Forgets the authority. Its ropes become strangers, which the next one may claim.
    fn start_over(&mut self) {
        if std::mem::take(&mut self.welcomed) {
            (self.replicas, self.strangers, self.pieces, self.styles) = Default::default();
            sessions::set_synchronized(self.connection.session, false);
            runtime::with(|runtime| runtime.world.unshare_all(self.connection.session));
            self.meet_strangers();
        }
    }

    fn build(&mut self, retry: bool, dt: f64) {
        let Some(directory) = self.connection.directory() else { return };
        let node_count = tree::scene_tree().map_or(0, |tree| tree.get_node_count());
        let tree_changed = std::mem::replace(&mut self.node_count, node_count) != node_count;
        let mut workshop =
            Workshop { connection: &self.connection, directory: &directory, library: Library::default() };
        let mut waiting = 0;
        for (&id, replica) in &mut self.replicas {
            if replica.needs_work(retry || tree_changed) {
                replica.build(id, &mut workshop);
            }
            replica.check_bends(&directory);
            if let Some(rope) = replica.built_rope().filter(|&rope| !replica.grips.is_idle(rope)) {
                replica.grips.show(rope, self.connection.setup.me, dt, &directory);
            }
            waiting += usize::from(replica.is_waiting());
        }
        self.connection.waiting.set(waiting);
    }

    fn turn_away_strangers(&mut self, dt: f64) {
        self.strangers.retain_mut(|stranger| {
            stranger.age += dt;
            let claimed = self.connection.id_of(stranger.rope).is_some();
            if !claimed && stranger.age < CLAIM_TIME {
                return true;
            } else if !claimed && self.connection.covers_rope(stranger.rope) {
                turn_away(stranger.rope, Reason::Disposed);
            } else if !claimed {
                runtime::edit(stranger.rope, |rope| rope.net = None);
                runtime::with(|runtime| runtime.world.take_ending(stranger.rope));
            }
            false
        });
    }

    pub fn send(&mut self, rules: SyncRules, dt: f64) {
        // A report that waits would be out of date, and the next one says it all.
        let due = self.beat.beats(rules.send_rate, dt) && self.unsent.is_empty();
        for (&id, replica) in &mut self.replicas {
            replica.after_step(id, due, &mut self.outbox);
        }
        self.report_grips(due);
        self.take_asks();
        let requests = std::mem::take(&mut self.outbox);
        if !self.is_linked() {
            self.unsent = Outbox::default();
            return;
        }
        self.unsent.push(&requests, &self.connection);
        self.unsent.pump(self.incoming.take_receipt(), dt, &self.connection);
    }
}

/// Ends a leash on the authority's word.
fn end(rope: RopeId, ending: Ending) {
    runtime::edit(rope, |rope| rope.end(ending));
    // It may have been freed here first.
    runtime::with(|runtime| runtime.world.take_ending(rope));
}

/// Ends a leash that the authority does not have.
fn turn_away(rope: RopeId, reason: Reason) {
    end(rope, Ending { reason, tension: 0.0, release: Some(Release::TargetLost) });
}
