//! What the authority has told its followers of each rope and style, and so what is news.

use std::collections::{BTreeMap, HashSet};

use godot::prelude::*;
use leash_format::net::{Json, Length, News, Progress, Urgency};
use leash_format::save::{BendRecord, StyleRecord};
use leash_world::path::LocalBend;
use leash_world::peers::{NetId, Ownership, Peer};
use leash_world::{Rope, RopeId};

use crate::draw::style::LeashStyle;
use crate::engine::directory::Directory;
use crate::engine::node_ref::alive;
use crate::net::grips::GRIP_STEP;
use crate::net::outline::{Outline, same_bends};
use crate::nodes::leash::Leash;
use crate::runtime::ropes;
use crate::save::{bends, capture, resources};

/// m. A bend that has slid less is not news, since every peer slides its own.
const BEND_STEP: f32 = 0.05;

/// The authority's account of one rope.
pub struct LedgerEntry {
    pub rope: RopeId,
    /// The peer whose tool made it, and the ticket of a hook.
    pub maker: Option<(Peer, Option<u32>)>,
    pub epoch: u64,
    /// The length and ownership that its keeper is known to have, or to be getting.
    pub agreed: (Length, Ownership),
    outline: Option<Outline>,
    progress: Progress,
    /// The last motion went by a way that may lose it.
    unconfirmed: bool,
    bends: Vec<LocalBend>,
    grips: Vec<f64>,
}

/// News for every follower.
#[derive(Default)]
pub struct Updates {
    pub sure: Vec<News>,
    pub passing: Vec<News>,
}

impl LedgerEntry {
    pub fn new(rope: RopeId, maker: Option<(Peer, Option<u32>)>) -> Self {
        let (agreed, progress, bends, grips) = Default::default();
        Self { rope, maker, epoch: 0, agreed, outline: None, progress, unconfirmed: false, bends, grips }
    }

    pub fn is_new(&self) -> bool {
        self.outline.is_none()
    }

    /// Starts a new epoch if the game has changed the length behind a remote keeper's back.
    pub fn note_own_changes(&mut self, rope: &Rope) {
        let now =
            (Length::of(&rope.state), rope.net.as_ref().map(|net| net.solve.ownership).unwrap_or_default());
        let before = std::mem::replace(&mut self.agreed, now);
        if now != before && (now.1.keeper.is_some() || before.1.keeper.is_some()) {
            self.epoch += 1;
        }
    }

    fn present_progress(&mut self, rope: &Rope) -> Progress {
        self.note_own_changes(rope);
        Progress {
            stamp: self.progress.stamp + 1,
            epoch: self.epoch,
            ownership: self.agreed.1,
            length: self.agreed.0,
            tension: (rope.state.tension as f32).clamp(f32::MIN, f32::MAX),
            taut: rope.state.taut,
            arrivals: rope.net.as_ref().map_or(0, |net| net.solve.arrivals),
        }
    }

    /// The whole rope as it is now, after its style if that is new.
    pub fn describe(
        &self,
        id: NetId,
        rope: &Rope,
        directory: &Directory,
        styles: &mut Styles,
        news: &mut Vec<News>,
    ) {
        let Some(leash) = whole_leash(rope) else { return };
        let mut record = capture::record(&leash, rope, directory);
        record.state = Default::default();
        record.bends = bends::records(self.rope, rope, directory);
        record.style = ropes::style(self.rope).map(|style| styles.number(&style, news));
        let since = rope.holder.map_or(0, |holder| holder.since);
        let ticket = self.maker.and_then(|maker| maker.1);
        news.push(News::Rope { id, record: Box::new(Json(record)), since, ticket, progress: self.progress });
    }

    pub fn report(
        &mut self,
        id: NetId,
        rope: &Rope,
        directory: &Directory,
        styles: &mut Styles,
        updates: &mut Updates,
    ) {
        let progress = self.present_progress(rope);
        let Some(leash) = whole_leash(rope) else { return };
        let outline = Outline::of(self.rope);
        let grips: Vec<_> = rope.grips().map(|(_, distance)| distance).collect();
        if outline != self.outline {
            if self.outline.as_ref().map(|old| &old.nodes) != outline.as_ref().map(|new| &new.nodes) {
                capture::warn_of_stray_end(&leash, &capture::record(&leash, rope, directory));
            }
            (self.outline, self.progress, self.unconfirmed) = (outline, progress, false);
            (self.bends, self.grips) = (rope.path.local_bends().collect(), grips);
            return self.describe(id, rope, directory, styles, &mut updates.sure);
        }
        if grips.iter().zip(&self.grips).any(|(now, told)| (now - told).abs() > GRIP_STEP) {
            updates.sure.push(News::Grips(id, grips.clone()));
            self.grips = grips;
        }
        let change = progress.change_from(&self.progress);
        let list = match change {
            Urgency::None if !self.unconfirmed => return,
            Urgency::Drift => &mut updates.passing,
            Urgency::None | Urgency::Event => &mut updates.sure,
        };
        list.push(News::Progress(id, progress));
        (self.progress, self.unconfirmed) = (progress, change == Urgency::Drift);
    }

    pub fn new_bends(&mut self, rope: &Rope, directory: &Directory) -> Option<Vec<BendRecord>> {
        let bends: Vec<_> = rope.path.local_bends().collect();
        if same_bends(&bends, &self.bends, BEND_STEP) {
            return None;
        }
        self.bends = bends;
        Some(bends::records(self.rope, rope, directory))
    }
}

/// The rope's node, unless the rope is about to be disposed.
fn whole_leash(rope: &Rope) -> Option<Gd<Leash>> {
    alive(rope.node).filter(|_| !capture::has_lost_an_end(rope))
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
