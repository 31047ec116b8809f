//! A follower's copy of one of the authority's ropes.

use godot::prelude::*;
use leash_core::rope::Reason;
use leash_format::net::{Goal, Length, Progress, Report, Request};
use leash_format::save::{BendRecord, LeashRecord, NodeKey, SettingsRecord};
use leash_world::peers::NetId;
use leash_world::{Ending, RopeId, RopeMut};

use super::SyncRules;
use super::connection::Connection;
use super::grips::{Grips, PATIENCE};
use super::outline::{Outline, same_bends};
use super::reel::limit_reel;
use crate::draw::style::LeashStyle;
use crate::engine::directory::Directory;
use crate::engine::node_ref::alive;
use crate::nodes::leash::{Leash, cutting};
use crate::runtime::{self, ropes, signals};
use crate::save::bends;
use crate::save::rebuild::{self, Gap};
use crate::save::resources::Library;

/// Bends that differ from the authority's by more than this (m), for this long (s) and with no
/// newer word of them, are wrong and not just late.
const BEND_TOLERANCE: f32 = 0.3;
const BEND_PATIENCE: f64 = 0.6;

pub struct Workshop<'a> {
    pub connection: &'a Connection,
    pub directory: &'a Directory,
    pub library: Library,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum BuildStage {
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
    progress: Progress,
    in_own_hand: bool,
    pub grips: Grips,

    rope: Option<RopeId>,
    stage: BuildStage,
    /// The node as the last tick left it, so that a script's changes stand out.
    outline: Option<Outline>,
    length: Length,
    /// The motion that the node has taken. None when it must take the next in full.
    shown: Option<Progress>,
    /// A grapple made the rope here first, and its length is the true one.
    foreseen: bool,
    reported: Option<Report>,
    /// Seconds for which a winch command outranks the authority's word.
    commanding: f64,
    /// Seconds since the bends were last told or checked, and whether they differed then.
    bend_doubt: f64,
    bends_differed: bool,
}

impl Replica {
    pub fn new(foreseen: Option<RopeId>) -> Self {
        Self { foreseen: foreseen.is_some(), rope: foreseen, ..Self::default() }
    }

    /// For a piece that was cut off here as it was on the authority.
    pub fn of_piece(rope: RopeId) -> Self {
        Self { rope: Some(rope), ..Self::default() }
    }

    pub fn rope(&self) -> Option<RopeId> {
        self.rope
    }

    pub fn is_unbuilt(&self) -> bool {
        self.stage == BuildStage::Stale && self.rope.is_none() && self.shown.is_none()
    }

    pub fn is_waiting(&self) -> bool {
        self.stage == BuildStage::Waiting
    }

    pub fn needs_work(&self, nodes_may_have_come: bool) -> bool {
        self.stage == BuildStage::Stale || (self.is_waiting() && nodes_may_have_come)
    }

    pub fn take_record(
        &mut self,
        record: LeashRecord,
        since: u64,
        style: Option<Gd<LeashStyle>>,
        in_own_hand: bool,
    ) {
        self.grips.take_records(record.grips.clone());
        (self.record, self.since, self.style, self.in_own_hand) = (record, since, style, in_own_hand);
        if !(matches!(self.stage, BuildStage::Dropped(_)) && in_own_hand) {
            self.stage = BuildStage::Stale;
        }
    }

    pub fn take_bends(&mut self, bends: Vec<BendRecord>) {
        (self.record.bends, self.bend_doubt, self.bends_differed) = (bends, 0.0, false);
    }

    pub fn take_progress(&mut self, progress: Progress) {
        if progress.stamp >= self.progress.stamp {
            self.progress = progress;
            self.edit_built(Self::show_progress);
        }
    }

    /// Returns the piece beyond the cut. This runs scripts.
    pub fn take_cut(&mut self, distance: f64) -> Option<RopeId> {
        let rope = self.built_rope()?;
        let piece = cutting::cut_as_told(rope, distance);
        self.grips.follow_cut(rope, distance);
        // Its next progress is taken in full, and until then the cut is no script's doing.
        (self.outline, self.shown) = (Outline::of(rope), None);
        self.length = runtime::view(rope, |rope| Length::of(&rope.state))?;
        Some(alive::<Leash>(piece?)?.bind().rope())
    }

    pub fn built_rope(&self) -> Option<RopeId> {
        self.rope.filter(|&rope| self.stage == BuildStage::Built && !ropes::is_disposed(rope))
    }

    fn edit_built(&mut self, action: impl FnOnce(&mut Self, &mut RopeMut)) {
        if let Some(rope) = self.rope.filter(|_| self.stage == BuildStage::Built) {
            runtime::edit(rope, |rope| action(self, rope));
        }
    }

    fn show_progress(&mut self, rope: &mut RopeMut) {
        let (false, Some(net)) = (rope.is_disposed(), &mut rope.net) else { return };
        let (progress, shown) = (self.progress, self.shown.replace(self.progress));
        net.solve.ownership = progress.ownership;
        let keeps = net.solve.is_keeper();
        let mut length = progress.length;
        if keeps && std::mem::take(&mut self.foreseen) {
            // A winch that was started since the hook is then noticed as a command.
            self.length = Length { winch: length.winch, ..Length::of(&rope.state) };
            return;
        } else if keeps && shown.is_some_and(|shown| shown.epoch == progress.epoch) {
            return;
        } else if self.commanding > 0.0 && !keeps && length.winch != self.length.winch {
            length.winch = self.length.winch;
        } else {
            self.commanding = 0.0;
        }
        (self.foreseen, self.length) = (false, length);
        if Length::of(&rope.state) != length
            || shown.is_none_or(|shown| shown.ownership != progress.ownership)
        {
            length.set(&mut rope.state);
            rope.wake();
        }
        if !keeps {
            rope.show_load(progress.tension.into(), progress.taut);
            if shown.is_some_and(|shown| shown.arrivals != progress.arrivals) {
                rope.show_arrival();
            }
        }
    }

    /// Makes the node show the record, if all that it is tied to has spawned. This runs scripts.
    pub fn build(&mut self, id: NetId, workshop: &mut Workshop) {
        let Workshop { connection, directory, .. } = *workshop;
        if self.rope.is_some_and(ropes::is_disposed) {
            // A hook that was let go before its answer came. The next review tells the authority.
            self.stage = BuildStage::Built;
            return;
        }
        // A leash that is part of a scene is there on every peer already.
        let namesake = || rebuild::namesake(&self.record, directory).map(|leash| leash.bind().rope());
        self.rope = self.rope.or_else(|| namesake().filter(|&rope| connection.id_of(rope).is_none()));
        self.rope.inspect(|&rope| name(rope, id, connection));
        let present = self.rope.and_then(ropes::node_of::<Leash>);

        let mut guides = Gap::of_guides(&self.record, directory);
        if Gap::of_ends(&self.record, directory).is_some()
            || guides.any(|gap| !matches!(gap.key, NodeKey::Outside(_)))
        {
            self.stage = BuildStage::Waiting;
            if let Some(mut leash) = present {
                let rope = leash.bind().rope();
                leash.hide();
                ropes::rebind(rope, |rope| rope.enabled = false);
            }
            return;
        }
        drop(guides);

        let leash = present.unwrap_or_else(|| workshop.library.leash(self.record.scene.as_ref()));
        let rope = leash.bind().rope();
        name(rope, id, connection);
        let is_first = self.outline.is_none();
        let holder = || runtime::view(rope, |rope| Some(rope.holder?.tool)).flatten();
        let old_holder = holder();
        let taker = rebuild::set_ties(&leash, &self.record, directory);
        self.configure(rope);
        (self.rope, self.stage) = (Some(rope), BuildStage::Built);
        rebuild::install(&leash, &self.record, directory, &taker);
        if ropes::is_disposed(rope) {
            return;
        }
        // Again, since a script's `_ready` sets up a new rope and this one is not.
        self.configure(rope);
        runtime::edit(rope, |rope| {
            let foreseen = self.foreseen;
            self.show_progress(rope);
            if !foreseen && (is_first || rope.path.bends().is_empty()) {
                rope.restore_bends(&bends::find(rope.node, &self.record.bends, false, directory).bends);
            }
        });
        self.outline = Outline::of(rope);
        let is_artifact = |tool: &_| alive::<Node>(*tool).is_some_and(|tool| tool.is_class("LeashArtifact"));
        if let Some(tool) = old_holder.filter(|_| holder().is_none()).filter(is_artifact) {
            signals::queue(tool, "leash_tied", &[leash.to_variant()]);
        }
        if is_first {
            connection.emit("leash_replicated", &[leash.to_variant()]);
        }
    }

    fn configure(&self, rope: RopeId) {
        runtime::edit(rope, |rope| {
            let own_length = self.foreseen || self.shown.is_some();
            let max_length =
                if own_length { rope.state.settings.max_length } else { self.progress.length.metres };
            rebuild::set_settings(rope, &SettingsRecord { max_length, ..self.record.settings });
            rope.holder.iter_mut().for_each(|holder| holder.since = self.since);
        });
        if ropes::style(rope) != self.style {
            ropes::set_style(rope, self.style.clone());
        }
    }

    /// Before the solve: asks for what scripts did that a holder may do, and undoes the rest.
    pub fn review(&mut self, id: NetId, rules: SyncRules, dt: f64, outbox: &mut Vec<Request>) {
        self.bend_doubt += dt;
        if let BuildStage::Dropped(left) = self.stage {
            self.stage = if left > dt { BuildStage::Dropped(left - dt) } else { BuildStage::Stale };
        }
        let Some(rope) = self.rope else { return };
        if let Some(Ending { reason, release, .. }) = runtime::with(|runtime| runtime.world.take_ending(rope))
        {
            runtime::edit(rope, |rope| rope.net = None);
            if self.in_own_hand && reason != Reason::EndLost {
                outbox.push(Request::LetGo { id, reason, release });
            }
            self.stage =
                if reason == Reason::EndLost { BuildStage::Waiting } else { BuildStage::Dropped(PATIENCE) };
            (self.rope, self.outline, self.shown, self.reported, self.foreseen) = Default::default();
            self.grips = Grips::default();
            self.grips.take_records(self.record.grips.clone());
            return;
        }
        self.edit_built(|replica, rope| replica.review_length(id, rope, rules, dt, outbox));
    }

    fn review_length(
        &mut self,
        id: NetId,
        rope: &mut RopeMut,
        rules: SyncRules,
        dt: f64,
        outbox: &mut Vec<Request>,
    ) {
        if self.commanding > 0.0 {
            self.commanding -= dt;
            if self.commanding <= 0.0 {
                self.show_progress(rope);
            }
        }
        let now = Length::of(&rope.state);
        if now == self.length {
            return;
        }
        // Kept, so that a command does not restart its ease-in.
        let running = rope.state.winch;
        self.length.set(&mut rope.state);
        let goal = limit_reel(rope, now.winch, rules);
        if self.in_own_hand
            && rules.reel_speed > 0.0
            && now.winch != self.length.winch
            && goal != self.length.winch
        {
            if self.reported.is_some() {
                self.report(id, rope, outbox);
            }
            outbox.push(Request::Reel(id, goal));
            rope.state.winch = running;
            Goal::set(goal, &mut rope.state);
            (self.length, self.commanding) = (Length::of(&rope.state), PATIENCE);
        }
    }

    fn report(&mut self, id: NetId, rope: &mut RopeMut, outbox: &mut Vec<Request>) {
        let Some(net) = rope.net.as_mut().filter(|net| net.solve.is_keeper()) else { return };
        let overload = net.solve.overload.take();
        let report = Report::of(&rope.state, self.progress.epoch, overload);
        if self.reported.is_none_or(|reported| report.differs_from(&reported)) {
            outbox.push(Request::Report(id, report));
            self.reported = Some(report);
        }
    }

    /// After the solve: notes what it did, and reports that if this peer keeps the rope.
    pub fn after_step(&mut self, id: NetId, due: bool, outbox: &mut Vec<Request>) {
        self.edit_built(|replica, rope| replica.note_length(id, rope, due, outbox));
        if due && self.built_rope().is_some_and(|rope| Outline::of(rope) != self.outline) {
            self.stage = BuildStage::Stale;
        }
    }

    fn note_length(&mut self, id: NetId, rope: &mut RopeMut, due: bool, outbox: &mut Vec<Request>) {
        let Some(net) = rope.net.as_ref().filter(|_| !rope.is_disposed()) else { return };
        let (keeps, overloaded) = (net.solve.is_keeper(), net.solve.overload.is_some());
        // Until the next review has seen it, a winch that only the node has is a command.
        let is_commanded = rope.state.winch.is_some() && Goal::of(&rope.state) != self.length.winch;
        if keeps && is_commanded {
            self.length.metres = rope.state.settings.max_length;
        } else if keeps {
            let arrived = self.length.winch.is_some() && rope.state.winch.is_none();
            self.length = Length::of(&rope.state);
            if due || overloaded || arrived {
                self.report(id, rope, outbox);
            }
        }
    }

    /// Each peer finds its own bends. Lag can take a rope round the other side of a post, though.
    pub fn check_bends(&mut self, directory: &Directory) {
        self.edit_built(|replica, rope| replica.compare_bends(rope, directory));
    }

    fn compare_bends(&mut self, rope: &mut RopeMut, directory: &Directory) {
        if self.record.bends.is_empty() && rope.path.bends().is_empty() {
            (self.bend_doubt, self.bends_differed) = (0.0, false);
        } else if self.bend_doubt >= BEND_PATIENCE {
            let told = bends::find(rope.node, &self.record.bends, false, directory).bends;
            let own: Vec<_> = rope.path.local_bends().collect();
            // A first difference may be a bend that the authority has yet to see.
            let agrees = same_bends(&own, &told, BEND_TOLERANCE);
            if !agrees && self.bends_differed {
                rope.restore_bends(&told);
            }
            (self.bends_differed, self.bend_doubt) = (!agrees && !self.bends_differed, 0.0);
        }
    }
}

fn name(rope: RopeId, id: NetId, connection: &Connection) {
    runtime::edit(rope, |rope| {
        if rope.net.is_none() {
            rope.share(connection.session);
        }
        rope.net.iter_mut().for_each(|net| net.id = Some(id));
    });
}
