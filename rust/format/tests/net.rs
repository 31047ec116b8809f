//! The network's messages and limits.

use leash_core::rope::{Mode, Reason, RopeState, Settings};
use leash_format::net::*;
use leash_format::save::{self, NodeKey, Vector};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const VERSION_1: &str = include_str!("../../../godot_project/tests/save/version_1.json");

fn news() -> Vec<News> {
    let document = save::from_json(VERSION_1).unwrap();
    let winch = Some(Goal { target: 2.0, speed: f64::INFINITY });
    let progress =
        Progress { length: Length { metres: 0.1, take_up_to: None, winch }, ..Progress::default() };
    let styles = document.styles.into_iter().map(|style| News::Style(1, Some(Box::new(Json(style)))));
    let ropes = document.leashes.into_iter().flat_map(|record| {
        let bends = News::Bends(7, Json(record.bends.clone()));
        [News::Rope { id: 7, record: Box::new(Json(record)), since: 3, ticket: Some(1), progress }, bends]
    });
    let gone = News::Gone { id: 7, reason: Reason::Snapped, tension: 1e3, release: None };
    styles.chain(ropes).chain(vec![News::Progress(7, progress); 100]).chain([gone]).collect()
}

fn hook(length: f64) -> Request {
    let aim = Aim { tool: NodeKey::default(), target: NodeKey::default(), offset: Vector([1.0, 2.0, 3.0]) };
    Request::Hook { aim: Json(aim), length, ticket: 1 }
}

fn resent<M: Message>(messages: &[M]) -> Option<Vec<M>> {
    let packets = pack(&[], messages).into_iter().map(|packet| unpack::<M>(&packet));
    Some(packets.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}

#[test]
fn messages_arrive_as_sent_in_packets_that_fit_a_datagram() {
    assert_eq!(resent(&news()), Some(news()));
    assert!(pack(&tag_for("/Level/Sync"), &news()).iter().all(|packet| packet.len() <= 1200));
}

#[test]
fn one_bad_value_spoils_its_whole_packet() {
    let report = Report::of(&RopeState::default(), 0, None);
    assert!(resent(&[hook(1.0), Request::Report(1, report)]).is_some());
    for bad in [
        hook(f64::NAN),
        hook(-1.0),
        Request::Grip { id: 1, grip: Json(NodeKey::default()), distance: Some(f64::NAN) },
        Request::Reel(1, Some(Goal { target: f64::INFINITY, speed: 1.0 })),
        Request::Reel(1, Some(Goal { target: 1.0, speed: 0.0 })),
        Request::Report(1, Report { length: f64::NAN, ..report }),
        Request::Report(1, Report { tension: f32::INFINITY, ..report }),
        Request::Report(1, Report { overload: Some(f64::NAN), ..report }),
    ] {
        assert_eq!(resent(&[hook(1.0), bad]), None);
    }
    assert_eq!(unpack::<News>(&pack(&[], &[Request::Goodbye])[0]), None, "a request is not news");
}

#[test]
fn a_keeper_can_claim_only_what_the_winch_or_ratchet_could_do() {
    let admitted = |rope: &RopeState, length| {
        let mut rope = *rope;
        let whole = Report { length, ..Report::of(&rope, 0, None) }.admit_length(&mut rope);
        assert_eq!(whole, rope.settings.max_length == length);
        rope.settings.max_length
    };
    let claims = |rope: &RopeState| [0.0, 6.0, 9.0, 50.0].map(|length| admitted(rope, length));
    let mut rope = RopeState::new(Settings { min_length: 2.0, ..Settings::default() });
    assert_eq!(claims(&rope), [8.0; 4]);
    rope.reel_to(0.0, 1.0);
    assert_eq!(claims(&rope), [2.0, 6.0, 8.0, 8.0]);
    rope.reel_to(12.0, 1.0);
    assert_eq!(claims(&rope), [8.0, 8.0, 9.0, 12.0]);
    (rope.winch, rope.settings.mode) = (None, Mode::Ratchet);
    assert_eq!(claims(&rope), [2.0, 6.0, 8.0, 8.0]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_packet_is_dropped_or_is_one_that_could_have_been_sent(
        which in any::<Index>(), damage in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4)
    ) {
        let mut packets = [pack(&[], &news()), pack(&[], &[hook(1.0)])].concat();
        let packet = which.get_mut(&mut packets);
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(packet) = byte);
        if let Some(messages) = unpack::<News>(packet) {
            prop_assert_eq!(resent(&messages), Some(messages));
        }
        if let Some(messages) = unpack::<Request>(packet) {
            prop_assert_eq!(resent(&messages), Some(messages));
        }
    }
}
