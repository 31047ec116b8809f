//! What the authority has told its followers of each rope and style, and so what is news.

use std::collections::{BTreeMap, HashSet};

use godot::prelude::*;
use leash_core::body::Response;
use leash_core::rope::Reason;
use leash_core::save::{BendRecord, SettingsRecord, StyleRecord};
use leash_core::sync::{Change, Custody, Json, Length, Motion, News, Peer, RopeId};

use crate::leash::Leash;
use crate::node_ref::NodeRef;
use crate::save::directory::Directory;
use crate::save::{capture, resources};
use crate::style::LeashStyle;
use crate::tether::{LocalBend, SharedTether, Tether};

/// m. A bend that has slid less is not news, since every peer slides its own.
const BEND_STEP: f32 = 0.05;

/// All that a record holds but motion, in a form that is quick to take and compare.
#[derive(PartialEq)]
pub struct Outline {
    nodes: Vec<Option<InstanceId>>,
    offsets: [Vector3; 2],
    responses: [Response; 2],
    counts: [usize; 3],
    since: Option<u64>,
    settings: SettingsRecord,
    transform: Transform3D,
    visible: bool,
}

impl Outline {
    pub fn of(leash: &Gd<Leash>, tether: &Tether) -> Self {
        let mut nodes: Vec<_> = tether.ends.iter().map(|end| end.node.id()).collect();
        nodes.push(tether.drawing.style().map(|style| style.instance_id()));
        nodes.extend(tether.ends.iter().filter_map(|end| end.hand.as_ref()).map(NodeRef::id));
        nodes.extend(tether.guides.fastenings.iter().map(|guide| guide.node.id()));
        nodes.extend(tether.also_listed.iter().map(NodeRef::id));
        nodes.extend(tether.unlisted.iter().copied().map(Some));
        // Its own transform matters only when it is an end, and may follow a parent otherwise.
        let is_end = nodes[..2].contains(&Some(tether.node));
        Self {
            nodes,
            offsets: tether.ends.each_ref().map(|end| end.offset),
            responses: tether.ends.each_ref().map(|end| end.response),
            counts: [tether.guides.fastenings.len(), tether.also_listed.len(), tether.unlisted.len()],
            since: tether.holder.as_ref().map(|holder| holder.since),
            settings: SettingsRecord { max_length: 0.0, ..capture::settings(tether) },
            transform: if is_end { leash.get_transform() } else { Transform3D::IDENTITY },
            visible: leash.is_visible(),
        }
    }
}

/// Whether two lists have the same bends, each within `tolerance` metres.
pub fn same_bends(these: &[LocalBend], those: &[LocalBend], tolerance: f32) -> bool {
    let id = |bend: &LocalBend| bend.collider.as_ref().map(Gd::instance_id_unchecked);
    let same = |(a, b): (&LocalBend, &LocalBend)| {
        // A bend whose collider has no name is in world space, and cannot be compared.
        a.leg == b.leg
            && (id(a).zip(id(b)).is_none() || id(a) == id(b) && a.local.distance_to(b.local) <= tolerance)
    };
    these.len() == those.len() && these.iter().zip(those).all(same)
}

/// The authority's account of one rope.
pub struct Entry {
    pub tether: SharedTether,
    /// The peer whose tool made it, and the ticket of a hook.
    pub maker: Option<(Peer, Option<u32>)>,
    pub epoch: u64,
    /// The length and custody that its keeper is known to have, or to be getting.
    pub agreed: (Length, Custody),
    outline: Option<Outline>,
    motion: Motion,
    /// The last motion went by a way that may lose it.
    unconfirmed: bool,
    bends: Vec<LocalBend>,
}

/// News for every follower.
#[derive(Default)]
pub struct Bulletin {
    pub sure: Vec<News>,
    pub passing: Vec<News>,
}

impl Entry {
    pub fn new(tether: SharedTether, maker: Option<(Peer, Option<u32>)>) -> Self {
        let (agreed, motion, bends) = Default::default();
        Self { tether, maker, epoch: 0, agreed, outline: None, motion, unconfirmed: false, bends }
    }

    pub fn is_new(&self) -> bool {
        self.outline.is_none()
    }

    /// Starts a new epoch if the game has changed the length behind a remote keeper's back.
    pub fn note_own_changes(&mut self) {
        let tether = self.tether.borrow();
        let now = (
            Length::of(&tether.rope),
            tether.seat.as_ref().map(|seat| seat.part.custody).unwrap_or_default(),
        );
        let before = std::mem::replace(&mut self.agreed, now);
        if now != before && (now.1.keeper.is_some() || before.1.keeper.is_some()) {
            self.epoch += 1;
        }
    }

    fn present_motion(&mut self) -> Motion {
        self.note_own_changes();
        let tether = self.tether.borrow();
        Motion {
            stamp: self.motion.stamp + 1,
            epoch: self.epoch,
            custody: self.agreed.1,
            length: self.agreed.0,
            tension: (tether.rope.tension as f32).clamp(f32::MIN, f32::MAX),
            taut: tether.rope.taut,
            arrivals: tether.seat.as_ref().map_or(0, |seat| seat.part.arrivals),
        }
    }

    /// The whole rope as it is now, after its style if that is new.
    pub fn describe(&self, id: RopeId, directory: &Directory, styles: &mut Styles, news: &mut Vec<News>) {
        let tether = self.tether.borrow();
        let Some(leash) = tether.leash().filter(|_| !capture::has_lost_an_end(&tether)) else { return };
        let mut record = capture::record(&leash, &tether, directory);
        record.state = Default::default();
        record.bends = capture::bends(&leash, &tether, directory);
        record.style = tether.drawing.style().map(|style| styles.number(&style, news));
        let since = tether.holder.as_ref().map_or(0, |holder| holder.since);
        let ticket = self.maker.and_then(|maker| maker.1);
        news.push(News::Rope { id, record: Box::new(Json(record)), since, ticket, motion: self.motion });
    }

    pub fn report(
        &mut self,
        id: RopeId,
        directory: &Directory,
        styles: &mut Styles,
        bulletin: &mut Bulletin,
    ) {
        let motion = self.present_motion();
        let tether = self.tether.borrow();
        let Some(leash) = tether.leash().filter(|_| !capture::has_lost_an_end(&tether)) else { return };
        let outline = Some(Outline::of(&leash, &tether));
        if outline != self.outline {
            if self.outline.as_ref().map(|old| &old.nodes) != outline.as_ref().map(|new| &new.nodes) {
                capture::warn_of_stray_end(&leash, &capture::record(&leash, &tether, directory));
            }
            (self.outline, self.motion, self.unconfirmed) = (outline, motion, false);
            self.bends = tether.wrapping.local_bends().collect();
            return self.describe(id, directory, styles, &mut bulletin.sure);
        }
        let change = motion.change_from(&self.motion);
        let list = match change {
            Change::None if !self.unconfirmed => return,
            Change::Drift => &mut bulletin.passing,
            Change::None | Change::Event => &mut bulletin.sure,
        };
        list.push(News::Motion(id, motion));
        (self.motion, self.unconfirmed) = (motion, change == Change::Drift);
    }

    pub fn new_bends(&mut self, directory: &Directory) -> Option<Vec<BendRecord>> {
        let tether = self.tether.borrow();
        let bends: Vec<_> = tether.wrapping.local_bends().collect();
        if same_bends(&bends, &self.bends, BEND_STEP) {
            return None;
        }
        self.bends = bends;
        Some(capture::bends(&tether.leash()?, &tether, directory))
    }

    pub fn obituary(&self, id: RopeId) -> News {
        let tether = self.tether.borrow();
        let (tension, release) =
            tether.seat.as_ref().map_or((0.0, None), |seat| (seat.last_tension, seat.release));
        News::Gone { id, reason: tether.disposed.unwrap_or(Reason::Disposed), tension, release }
    }
}

/// The styles that followers have, by their instance ids.
#[derive(Default)]
pub struct Styles {
    told: BTreeMap<InstanceId, (u32, StyleRecord)>,
    count: u32,
}

fn style_news(number: u32, record: &StyleRecord) -> News {
    News::Style(number, Some(Box::new(Json(record.clone()))))
}

impl Styles {
    fn number(&mut self, style: &Gd<LeashStyle>, news: &mut Vec<News>) -> u32 {
        let (number, _) = self.told.entry(style.instance_id()).or_insert_with(|| {
            self.count += 1;
            let record = resources::style_record(style);
            news.push(style_news(self.count, &record));
            (self.count, record)
        });
        *number
    }

    pub fn describe(&self) -> impl Iterator<Item = News> {
        self.told.values().map(|(number, record)| style_news(*number, record))
    }

    /// Tells of those that have changed, and forgets those that are not in use.
    pub fn report(&mut self, in_use: &HashSet<InstanceId>, news: &mut Vec<News>) {
        self.told.retain(|id, (number, told)| {
            let Some(style) = Gd::try_from_instance_id(*id).ok().filter(|_| in_use.contains(id)) else {
                news.push(News::Style(*number, None));
                return false;
            };
            let record = resources::style_record(&style);
            if record != *told {
                news.push(style_news(*number, &record));
                *told = record;
            }
            true
        });
    }
}
