//! News reaches a follower whole and in order, over a link that is slow, full or forgetful.

use std::collections::VecDeque;

use leash_format::net::*;
use leash_format::save::{LeashRecord, NodeKey, StyleRecord};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const DT: f64 = 1.0 / 60.0;
const DELAY_TICKS: usize = 6;

fn rope(id: u64, guides: usize) -> News {
    let guides = vec![NodeKey::Id("x".repeat(100), Default::default()); guides];
    let record = Box::new(Json(LeashRecord { guides, ..LeashRecord::default() }));
    News::Rope { id, record, since: 0, ticket: None, progress: Progress::default() }
}

fn feed(news: &[News]) -> Outgoing {
    let mut outgoing = Outgoing::new(7);
    news.iter().for_each(|news| outgoing.push(&news.into()));
    outgoing
}

/// Each packet takes the next fate: 0 is refused, 1 is lost, and any other arrives.
fn deliver(mut outgoing: Outgoing, mut fates: impl Iterator<Item = u8>) -> Vec<News> {
    let (mut incoming, mut heard) = (Incoming::default(), Vec::new());
    let mut link = VecDeque::from(vec![Vec::new(); DELAY_TICKS]);
    for _ in 0..20_000 {
        let mut pieces = Vec::new();
        outgoing.pump(DT, |piece| {
            assert!(pack(&tag_for("/Sync"), &[News::Piece(piece.clone())])[0].len() <= 1200);
            let fate = fates.next().unwrap_or(2);
            pieces.extend((fate > 1).then_some(piece));
            fate != 0
        });
        link.push_back(pieces);
        for piece in link.pop_front().unwrap() {
            heard.extend(incoming.take(piece).into_iter().map(Option::unwrap));
        }
        let receipt = incoming.take_receipt().filter(|_| fates.next().unwrap_or(2) > 1);
        receipt.into_iter().for_each(|receipt| outgoing.take_receipt(receipt));
    }
    heard
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_is_refused_or_lost_all_arrives_once(fates in prop::collection::vec(0..12_u8, 0..1000)) {
        // One record is larger than a WebSocket's whole queue.
        let news: Vec<_> = (0..200).map(|id| rope(id, if id == 50 { 1000 } else { 1 })).chain([News::Complete]).collect();
        prop_assert!(deliver(feed(&news), fates.into_iter()) == news);
    }
}

#[test]
fn a_follower_that_never_answers_is_sent_one_window() {
    let (mut outgoing, mut sent) = (feed(&(0..1000).map(|id| rope(id, 1)).collect::<Vec<_>>()), 0);
    for _ in 0..600 {
        outgoing.take_receipt(Receipt { stream: 7, offset: u64::MAX, has_gap: false });
        outgoing.take_receipt(Receipt { stream: 8, offset: 100, has_gap: true });
        outgoing.pump(DT, |piece| {
            sent += piece.bytes.len();
            true
        });
    }
    assert!((WINDOW * 9 / 10..=WINDOW).contains(&sent), "{sent}");
    assert!(!outgoing.admit([100].into_iter()));
}

#[test]
fn newer_news_replaces_older_in_its_place_and_after_the_styles() {
    let progress = |id, stamp| News::Progress(id, Progress { stamp, ..Progress::default() });
    let style = News::Style(1, Some(Box::new(Json(StyleRecord::default()))));
    let news = [
        rope(1, 1),
        News::Complete,
        progress(1, 1),
        progress(2, 1),
        progress(2, 2),
        style.clone(),
        rope(1, 2),
    ];
    assert_eq!(deliver(feed(&news), std::iter::empty()), [style, rope(1, 2), News::Complete, progress(2, 2)]);
}

#[test]
fn no_record_overtakes_a_cut() {
    let news = [rope(1, 1), News::Cut { id: 1, distance: 2.0, piece: Some(2) }, rope(1, 2), rope(2, 1)];
    assert_eq!(deliver(feed(&news), std::iter::empty()), news);
}
