//! A peer that takes the authority's word on what exists.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use godot::classes::multiplayer_peer::TransferMode;
use godot::prelude::*;
use leash_core::grapple::Release;
use leash_core::rope::Reason;
use leash_core::sync::{News, PROTOCOL, Request, RopeId, unpack};

use super::line::{Ask, Line};
use super::replica::{Replica, Workshop, end};
use super::{Metronome, Rules};
use crate::hub;
use crate::save::resources::Library;
use crate::style::LeashStyle;
use crate::tether::SharedTether;

/// Hz. How often an unanswered hello is repeated, and absent nodes are looked for in a quiet tree.
const RETRY_RATE: f64 = 4.0;
/// s. A leash that the authority has not named by then is not one of its own.
const CLAIM_TIME: f64 = 3.0;

/// A leash under the root that the authority has not named.
struct Stranger {
    tether: SharedTether,
    age: f64,
    /// For a grapple's rope that was made ahead of the answer.
    ticket: Option<u32>,
}

pub struct Follower {
    line: Rc<Line>,
    welcomed: bool,
    replicas: BTreeMap<RopeId, Replica>,
    strangers: Vec<Stranger>,
    styles: HashMap<u32, Gd<LeashStyle>>,
    outbox: Vec<Request>,
    last_ticket: u32,
    /// The number of nodes in the tree when absent ones were last looked for.
    node_count: i32,
    beat: Metronome,
    retry: Metronome,
}

impl Follower {
    pub fn new(line: Rc<Line>) -> Self {
        let (replicas, strangers, styles, outbox, beat) = Default::default();
        let retry = Metronome { phase: 1.0 };
        Self {
            line,
            welcomed: false,
            replicas,
            strangers,
            styles,
            outbox,
            last_ticket: 0,
            node_count: 0,
            beat,
            retry,
        }
    }

    pub fn receive(&mut self, rules: Rules, dt: f64) {
        // What scripts did comes first, in order, while the ropes are as they saw them.
        for (&id, replica) in &mut self.replicas {
            replica.review(id, rules, dt, &mut self.outbox);
        }
        self.take_asks();
        let newcomers = self.line.seat_newcomers().into_iter();
        self.strangers.extend(newcomers.map(|tether| Stranger { tether, age: 0.0, ticket: None }));

        let was_synchronized = self.line.synchronized.get();
        for (_, packet) in self.line.collect(dt) {
            unpack::<News>(&packet).into_iter().flatten().for_each(|news| self.hear(news));
        }
        let retry = self.retry.beats(RETRY_RATE, dt);
        if self.welcomed && !self.line.connected().contains(&self.line.setup.authority) {
            self.start_over();
        } else if !self.welcomed && retry {
            self.outbox.push(Request::Hello(PROTOCOL));
        }
        self.build(retry);
        if self.line.synchronized.get() {
            self.turn_away_strangers(if was_synchronized { dt } else { CLAIM_TIME });
            if !was_synchronized {
                self.line.emit("synchronized", &[]);
            }
        }
    }

    fn take_asks(&mut self) {
        for Ask { mut request, foreseen } in self.line.asks.take() {
            if let (Request::Hook { ticket, .. }, Some(tether)) = (&mut request, foreseen) {
                self.last_ticket = self.last_ticket.wrapping_add(1);
                *ticket = self.last_ticket;
                self.strangers.push(Stranger { tether, age: 0.0, ticket: Some(*ticket) });
            }
            self.outbox.push(request);
        }
    }

    fn take_foreseen(&mut self, ticket: u32) -> Option<SharedTether> {
        let index = self.strangers.iter().position(|stranger| stranger.ticket == Some(ticket))?;
        Some(self.strangers.remove(index).tether)
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Welcome => {
                self.start_over();
                self.welcomed = true;
            }
            _ if !self.welcomed => {}
            News::Complete => self.line.synchronized.set(true),
            News::Farewell => self.start_over(),
            News::Style(number, None) => drop(self.styles.remove(&number)),
            News::Style(number, Some(record)) => {
                let mut library = Library::default();
                let style = self.styles.entry(number).or_insert_with(|| library.style(&record.0));
                library.restyle(style, &record.0);
            }
            News::Rope { id, record, since, ticket, motion } => {
                // Tickets are each follower's own, so the tool tells whose this is.
                let tool = record
                    .0
                    .holder
                    .as_ref()
                    .and_then(|holder| self.line.directory()?.find::<Node>(&holder.tool, None));
                let is_ours = tool.is_some_and(|tool| tool.get_multiplayer_authority() == self.line.setup.me);
                let foreseen = ticket.filter(|_| is_ours).and_then(|ticket| self.take_foreseen(ticket));
                let style = record.0.style.and_then(|number| self.styles.get(&number).cloned());
                let replica = self.replicas.entry(id).or_insert_with(|| Replica::new(foreseen));
                replica.take_record(record.0, since, style, is_ours);
                replica.take_motion(motion);
            }
            News::Motion(id, motion) => {
                self.replicas.get_mut(&id).into_iter().for_each(|replica| replica.take_motion(motion))
            }
            News::Bends(id, bends) => {
                if let Some(replica) = self.replicas.get_mut(&id) {
                    replica.take_bends(bends.0);
                }
            }
            News::Gone { id, reason, tension, release } => {
                let Some(mut replica) = self.replicas.remove(&id) else { return };
                // A rope that came and went within a tick still gives its signals.
                if let Some(directory) = self.line.directory().filter(|_| replica.is_unbuilt()) {
                    replica.build(
                        id,
                        &mut Workshop {
                            line: &self.line,
                            directory: &directory,
                            library: Library::default(),
                        },
                    );
                }
                replica.tether().inspect(|tether| end(tether, reason, tension, release));
            }
            News::Unhook(ticket) => {
                self.take_foreseen(ticket)
                    .inspect(|tether| end(tether, Reason::Dropped, 0.0, Some(Release::TargetLost)));
            }
        }
    }

    /// Forgets the authority. Its ropes become strangers, which the next one may claim.
    fn start_over(&mut self) {
        if std::mem::take(&mut self.welcomed) {
            (self.replicas, self.strangers, self.styles) = Default::default();
            self.line.synchronized.set(false);
            self.line.unseat_all();
            let all = self.line.seat_newcomers().into_iter();
            self.strangers.extend(all.map(|tether| Stranger { tether, age: 0.0, ticket: None }));
        }
    }

    fn build(&mut self, retry: bool) {
        let Some(directory) = self.line.directory() else { return };
        let node_count = hub::scene_tree().map_or(0, |tree| tree.get_node_count());
        let tree_changed = std::mem::replace(&mut self.node_count, node_count) != node_count;
        let mut workshop = Workshop { line: &self.line, directory: &directory, library: Library::default() };
        let mut waiting = 0;
        for (&id, replica) in &mut self.replicas {
            if replica.needs_work(retry || tree_changed) {
                replica.build(id, &mut workshop);
            }
            replica.check_bends(&directory);
            waiting += usize::from(replica.is_waiting());
        }
        self.line.waiting.set(waiting);
    }

    fn turn_away_strangers(&mut self, dt: f64) {
        self.strangers.retain_mut(|stranger| {
            stranger.age += dt;
            let tether = stranger.tether.borrow();
            let claimed = self.line.id_of(&tether).is_some();
            let is_ours = tether.leash().is_some_and(|leash| self.line.covers(&leash));
            drop(tether);
            match (claimed, stranger.age >= CLAIM_TIME) {
                (false, true) if is_ours => {
                    end(&stranger.tether, Reason::Disposed, 0.0, Some(Release::TargetLost))
                }
                (false, true) => stranger.tether.borrow_mut().seat = None,
                (false, false) => return true,
                (true, _) => {}
            }
            false
        });
    }

    pub fn send(&mut self, rules: Rules, dt: f64) {
        let due = self.beat.beats(rules.send_rate, dt);
        for (&id, replica) in &mut self.replicas {
            replica.after_step(id, due, &mut self.outbox);
        }
        self.take_asks();
        self.line.send(
            &[self.line.setup.authority],
            &std::mem::take(&mut self.outbox),
            TransferMode::RELIABLE,
        );
    }
}
