//! A follower's copy of one of the authority's ropes.

use std::rc::Rc;

use godot::prelude::*;
use leash_core::grapple::Release;
use leash_core::rope::Reason;
use leash_core::save::{BendRecord, LeashRecord, NodeKey, SettingsRecord};
use leash_core::sync::{Goal, Length, Motion, Report, Request, RopeId};

use super::Rules;
use super::ledger::{Outline, same_bends};
use super::line::Line;
use super::pulling::show_load;
use super::requests::limit_reel;
use crate::hub::signals;
use crate::save::directory::Directory;
use crate::save::rebuild::{self, Gap};
use crate::save::resources::Library;
use crate::style::LeashStyle;
use crate::tether::{self, SharedTether, Tether};

/// s. How long a follower's own doing stands while the authority has not agreed to it.
const PATIENCE: f64 = 2.0;
/// Bends that differ from the authority's by more than this (m), for this long (s) and with no
/// newer word of them, are wrong and not just late.
const BEND_TOLERANCE: f32 = 0.3;
const BEND_PATIENCE: f64 = 0.6;

pub struct Workshop<'a> {
    pub line: &'a Rc<Line>,
    pub directory: &'a Directory,
    pub library: Library,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    /// The node does not show the record yet.
    #[default]
    Stale,
    /// A node that it needs has not spawned.
    Waiting,
    Built,
    /// It was disposed here. If the authority does not follow in this many seconds, it comes back.
    Dropped(f64),
}

#[derive(Default)]
pub struct Replica {
    // What the authority said.
    record: LeashRecord,
    since: u64,
    style: Option<Gd<LeashStyle>>,
    motion: Motion,
    in_own_hand: bool,

    tether: Option<SharedTether>,
    stage: Stage,
    /// The node as the last tick left it, so that a script's changes stand out.
    outline: Option<Outline>,
    length: Length,
    /// The motion that the node has taken. None when it must take the next in full.
    shown: Option<Motion>,
    /// A grapple made the rope here first, and its length is the true one.
    foreseen: bool,
    reported: Option<Report>,
    /// Seconds for which a winch command outranks the authority's word.
    commanding: f64,
    /// Seconds since the bends were last told or checked, and whether they differed then.
    bend_doubt: f64,
    bends_differed: bool,
}

/// Ends a leash on the authority's word.
pub fn end(shared: &SharedTether, reason: Reason, tension: f64, release: Option<Release>) {
    let mut tether = shared.borrow_mut();
    tether.seat.iter_mut().for_each(|seat| seat.ended = true);
    tether.holder.iter_mut().for_each(|holder| holder.release = release);
    drop(tether);
    if reason == Reason::Snapped { tether::snap(shared, tension) } else { tether::dispose(shared, reason) }
}

impl Replica {
    pub fn new(foreseen: Option<SharedTether>) -> Self {
        Self { foreseen: foreseen.is_some(), tether: foreseen, ..Self::default() }
    }

    pub fn tether(&self) -> Option<&SharedTether> {
        self.tether.as_ref()
    }

    pub fn is_unbuilt(&self) -> bool {
        self.stage == Stage::Stale && self.tether.is_none() && self.shown.is_none()
    }

    pub fn is_waiting(&self) -> bool {
        self.stage == Stage::Waiting
    }

    pub fn needs_work(&self, nodes_may_have_come: bool) -> bool {
        self.stage == Stage::Stale || (self.is_waiting() && nodes_may_have_come)
    }

    pub fn take_record(
        &mut self,
        record: LeashRecord,
        since: u64,
        style: Option<Gd<LeashStyle>>,
        in_own_hand: bool,
    ) {
        (self.record, self.since, self.style, self.in_own_hand) = (record, since, style, in_own_hand);
        if !(matches!(self.stage, Stage::Dropped(_)) && in_own_hand) {
            self.stage = Stage::Stale;
        }
    }

    pub fn take_bends(&mut self, bends: Vec<BendRecord>) {
        (self.record.bends, self.bend_doubt, self.bends_differed) = (bends, 0.0, false);
    }

    pub fn take_motion(&mut self, motion: Motion) {
        if motion.stamp >= self.motion.stamp {
            self.motion = motion;
            if let (Some(shared), Stage::Built) = (self.tether.clone(), self.stage) {
                self.show_motion(&mut shared.borrow_mut());
            }
        }
    }

    fn show_motion(&mut self, tether: &mut Tether) {
        let Some(seat) = tether.seat.as_mut().filter(|_| tether.disposed.is_none()) else { return };
        let (motion, shown) = (self.motion, self.shown.replace(self.motion));
        seat.part.custody = motion.custody;
        let keeps = seat.part.is_keeper();
        let mut length = motion.length;
        if keeps && std::mem::take(&mut self.foreseen) {
            // A winch that was started since the hook is then noticed as a command.
            self.length = Length { winch: length.winch, ..Length::of(&tether.rope) };
            return;
        } else if keeps && shown.is_some_and(|shown| shown.epoch == motion.epoch) {
            return;
        } else if self.commanding > 0.0 && !keeps && length.winch != self.length.winch {
            length.winch = self.length.winch;
        } else {
            self.commanding = 0.0;
        }
        (self.foreseen, self.length) = (false, length);
        if Length::of(&tether.rope) != length || shown.is_none_or(|shown| shown.custody != motion.custody) {
            length.set(&mut tether.rope);
            tether.stir();
        }
        if !keeps {
            show_load(tether, motion.tension, motion.taut);
            if shown.is_some_and(|shown| shown.arrivals != motion.arrivals) {
                signals::queue(tether.node, "reel_finished", &[]);
            }
        }
    }

    /// Makes the node show the record, if all that it is tied to has spawned. This runs scripts.
    pub fn build(&mut self, id: RopeId, workshop: &mut Workshop) {
        let Workshop { line, directory, .. } = *workshop;
        if self.tether.as_ref().is_some_and(|shared| shared.borrow().disposed.is_some()) {
            // A hook that was let go before its answer came. The next review tells the authority.
            self.stage = Stage::Built;
            return;
        }
        // A leash that is part of a scene is there on every peer already.
        let namesake = || rebuild::namesake(&self.record, directory).map(|leash| leash.bind().tether());
        self.tether =
            self.tether.take().or_else(|| namesake().filter(|shared| line.id_of(&shared.borrow()).is_none()));
        self.tether.iter().for_each(|shared| name(shared, id, line));
        let present = self.tether.as_ref().and_then(|shared| shared.borrow().leash());

        let mut guides = Gap::of_guides(&self.record, directory);
        if Gap::of_ends(&self.record, directory).is_some()
            || guides.any(|gap| !matches!(gap.key, NodeKey::Outside(_)))
        {
            self.stage = Stage::Waiting;
            if let Some(mut leash) = present {
                let shared = leash.bind().tether();
                shared.borrow_mut().enabled = false;
                leash.hide();
                tether::retie(&shared);
            }
            return;
        }
        drop(guides);

        let leash = present.unwrap_or_else(|| workshop.library.leash(self.record.scene.as_ref()));
        let shared = leash.bind().tether();
        name(&shared, id, line);
        let is_first = self.outline.is_none();
        let old_holder = shared.borrow().holder.as_ref().and_then(|holder| holder.tool.cloned());
        let taker = rebuild::set_ties(&leash, &self.record, directory);
        self.configure(&mut shared.borrow_mut());
        (self.tether, self.stage) = (Some(Rc::clone(&shared)), Stage::Built);
        rebuild::install(&leash, &self.record, directory, &taker);
        if !leash.is_instance_valid() || shared.borrow().disposed.is_some() {
            return;
        }
        let mut tether = shared.borrow_mut();
        // Again, since a script's `_ready` sets up a new rope and this one is not.
        self.configure(&mut tether);
        let foreseen = self.foreseen;
        self.show_motion(&mut tether);
        if !foreseen && (is_first || tether.wrapping.bends().is_empty()) {
            tether.restore_bends(&rebuild::find_bends(&leash, &self.record.bends, directory));
        }
        self.outline = Some(Outline::of(&leash, &tether));
        if let Some(tool) = old_holder.filter(|tool| {
            tether.holder.is_none() && tool.is_instance_valid() && tool.is_class("LeashArtifact")
        }) {
            signals::queue(tool.instance_id(), "leash_tied", &[leash.to_variant()]);
        }
        if is_first {
            line.emit("leash_replicated", &[leash.to_variant()]);
        }
    }

    fn configure(&self, tether: &mut Tether) {
        let own_length = self.foreseen || self.shown.is_some();
        let max_length = if own_length { tether.rope.settings.max_length } else { self.motion.length.metres };
        rebuild::set_settings(tether, &SettingsRecord { max_length, ..self.record.settings });
        tether.holder.iter_mut().for_each(|holder| holder.since = self.since);
        if tether.drawing.style() != self.style {
            tether.drawing.set_style(self.style.clone());
        }
    }

    /// Before the solve: asks for what scripts did that a holder may do, and undoes the rest.
    pub fn review(&mut self, id: RopeId, rules: Rules, dt: f64, outbox: &mut Vec<Request>) {
        self.bend_doubt += dt;
        if let Stage::Dropped(left) = self.stage {
            self.stage = if left > dt { Stage::Dropped(left - dt) } else { Stage::Stale };
        }
        let Some(shared) = self.tether.clone() else { return };
        let mut tether = shared.borrow_mut();
        if let Some(reason) = tether.disposed {
            let release = tether.seat.take().and_then(|seat| seat.release);
            if self.in_own_hand && reason != Reason::EndLost {
                outbox.push(Request::LetGo { id, reason, release });
            }
            self.stage = if reason == Reason::EndLost { Stage::Waiting } else { Stage::Dropped(PATIENCE) };
            (self.tether, self.outline, self.shown, self.reported, self.foreseen) = Default::default();
            return;
        }
        if self.stage != Stage::Built {
            return;
        }
        if self.commanding > 0.0 {
            self.commanding -= dt;
            if self.commanding <= 0.0 {
                self.show_motion(&mut tether);
            }
        }
        let now = Length::of(&tether.rope);
        if now == self.length {
            return;
        }
        // Kept, so that a command does not restart its ease-in.
        let running = tether.rope.winch;
        self.length.set(&mut tether.rope);
        let goal = limit_reel(&tether, now.winch, rules);
        if self.in_own_hand
            && rules.reel_speed > 0.0
            && now.winch != self.length.winch
            && goal != self.length.winch
        {
            if self.reported.is_some() {
                self.report(id, &mut tether, outbox);
            }
            outbox.push(Request::Reel(id, goal));
            tether.rope.winch = running;
            Goal::set(goal, &mut tether.rope);
            (self.length, self.commanding) = (Length::of(&tether.rope), PATIENCE);
        }
    }

    fn report(&mut self, id: RopeId, tether: &mut Tether, outbox: &mut Vec<Request>) {
        let Some(seat) = tether.seat.as_mut().filter(|seat| seat.part.is_keeper()) else { return };
        let report = Report::of(&tether.rope, self.motion.epoch, seat.part.overload.take());
        if self.reported.is_none_or(|reported| report.differs_from(&reported)) {
            outbox.push(Request::Report(id, report));
            self.reported = Some(report);
        }
    }

    /// After the solve: notes what it did, and reports that if this peer keeps the rope.
    pub fn after_step(&mut self, id: RopeId, due: bool, outbox: &mut Vec<Request>) {
        let Some(shared) = self.tether.clone().filter(|_| self.stage == Stage::Built) else { return };
        let mut tether = shared.borrow_mut();
        let Some(seat) = tether.seat.as_ref().filter(|_| tether.disposed.is_none()) else { return };
        let (keeps, overloaded) = (seat.part.is_keeper(), seat.part.overload.is_some());
        // Until the next review has seen it, a winch that only the node has is a command.
        let is_commanded = tether.rope.winch.is_some() && Goal::of(&tether.rope) != self.length.winch;
        if keeps && is_commanded {
            self.length.metres = tether.rope.settings.max_length;
        } else if keeps {
            let arrived = self.length.winch.is_some() && tether.rope.winch.is_none();
            self.length = Length::of(&tether.rope);
            if due || overloaded || arrived {
                self.report(id, &mut tether, outbox);
            }
        }
        if due && tether.leash().is_some_and(|leash| Some(Outline::of(&leash, &tether)) != self.outline) {
            self.stage = Stage::Stale;
        }
    }

    /// Each peer finds its own bends. Lag can take a rope round the other side of a post, though.
    pub fn check_bends(&mut self, directory: &Directory) {
        let Some(shared) = self.tether.as_ref().filter(|_| self.stage == Stage::Built) else { return };
        let mut tether = shared.borrow_mut();
        if self.record.bends.is_empty() && tether.wrapping.bends().is_empty() {
            (self.bend_doubt, self.bends_differed) = (0.0, false);
        } else if let Some(leash) = (self.bend_doubt >= BEND_PATIENCE).then(|| tether.leash()).flatten() {
            let told = rebuild::find_bends(&leash, &self.record.bends, directory);
            let own: Vec<_> = tether.wrapping.local_bends().collect();
            // A first difference may be a bend that the authority has yet to see.
            let agrees = same_bends(&own, &told, BEND_TOLERANCE);
            if !agrees && self.bends_differed {
                tether.restore_bends(&told);
            }
            (self.bends_differed, self.bend_doubt) = (!agrees && !self.bends_differed, 0.0);
        }
    }
}

fn name(shared: &SharedTether, id: RopeId, line: &Rc<Line>) {
    let mut tether = shared.borrow_mut();
    if tether.seat.is_none() {
        line.seat(&mut tether);
    }
    tether.seat.iter_mut().for_each(|seat| seat.id = Some(id));
}
