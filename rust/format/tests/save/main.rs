//! The save format: what is written reads back, and what is wrong is refused by name.

mod documents;

use leash_format::save::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const VERSION_1: &str = include_str!("../../../../godot_project/tests/save/version_1.json");

fn error_of(text: &str) -> String {
    from_json(text).expect_err("the document is bad").to_string()
}

fn with_leashes(leashes: &str) -> String {
    format!(r#"{{"format": "leash", "version": 1, "leashes": [{leashes}]}}"#)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_document_reads_back_exactly(document in documents::any_document()) {
        prop_assert_eq!(from_json(&to_json(&document)), Ok(document));
    }

    #[test]
    fn any_bytes_are_refused_without_a_panic(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        prop_assert!(decode(&bytes).and_then(|text| from_json(&text)).is_err());
    }

    /// Each case tries many damaged copies, since most fail early.
    #[test]
    fn a_damaged_file_is_refused_by_place_or_loads_as_something_sound(
        edits in prop::collection::vec((any::<Index>(), 0..6_usize, select(SPLINTERS)), 40)
    ) {
        for (place, cut, splinter) in edits {
            let mut bytes = VERSION_1.as_bytes().to_vec();
            let start = place.index(bytes.len() - cut);
            bytes.splice(start..start + cut, splinter.bytes());
            match decode(&bytes).and_then(|text| from_json(&text)) {
                Ok(document) => prop_assert_eq!(from_json(&to_json(&document)), Ok(document)),
                Err(error) => {
                    let message = error.to_string();
                    let places = ["line ", "leashes[", "styles[", "format:", "version:"];
                    prop_assert!(places.iter().any(|place| message.contains(place)), "{message}");
                }
            }
        }
    }
}

const SPLINTERS: &[&str] = &[
    "", "0", "-", "9e99", "e400", "\"", "\\", "\\u0000", "\\ud800", "../", "[", "]", "{", "}", ",", ":",
    "null", "é", "\0", "\"inf\"", " ",
];

#[test]
fn every_truncation_is_refused_as_one() {
    for (end, _) in VERSION_1.trim_end().char_indices() {
        let error = error_of(&VERSION_1[..end]);
        assert!(error.contains("cut short") && error.contains("line "), "{end}: {error}");
    }
}

#[test]
fn a_bad_value_is_named() {
    for (good, bad, place) in [
        ("7.5", "\"inf\"", "leashes[0].settings.max_length, line 41"),
        ("7.5", "\"7,5\"", "leashes[0].settings.max_length"),
        ("7.5", "null", "leashes[0].settings.max_length"),
        // This is not JSON at all, so the place is the line.
        ("7.5", "NaN", "leashes, line 41 column 48"),
        ("7.5", "1e400", "leashes[0].settings.max_length"),
        ("\"speed\": 1.5", "\"speed\": 0", "leashes[0].state.winch.speed"),
        ("\"collision_mask\": 6", "\"collision_mask\": 6.5", "leashes[0].settings.collision_mask"),
        ("[0.0, 0.25, 0.0]", "[0.0, 0.25]", "leashes[0].b.offset"),
        ("[0.0, 0.25, 0.0]", "[0.0, 1e30, 0.0]", "leashes[0].b.offset"),
        ("\"Hoist\"", "\"a/b\"", "leashes[0].name"),
        ("\"hand\": {\"body\": null},", "", "leashes[2].holder"),
        ("{\"node\": null}", "{\"nod\": \"Post\"}", "leashes[4].b"),
        ("{\"node\": null}", "[\"Post\"]", "leashes[4].b"),
        ("{\"own\": \".\"}", "{}", "leashes[0].a.node"),
        ("\"leg\": 0", "\"leg\": 1", "leashes[3].bends[0].leg"),
        ("[0.5, 0.0, 0.0], ", "", "leashes[1].shape[0]"),
        ("\"width\": 0.08", "\"width\": 0.08, \"width\": 1", "styles[0]"),
        ("[1.0, 0.0, -2.0]", "[1001, 0, 0]", "styles[0].wind"),
    ] {
        let error = error_of(&VERSION_1.replacen(good, bad, 1));
        assert!(error.starts_with(place), "{bad}: {error}");
    }
}

#[test]
fn a_newer_version_is_named_whatever_else_has_changed() {
    assert!(error_of(r#"{"leashes": {"new": 1}, "version": 3, "format": "leash"}"#).contains("newer"));
}

#[test]
fn the_limits_are_exact() {
    let nested = |depth: usize| {
        let junk = "[".repeat(depth - 1) + &"]".repeat(depth - 1);
        format!(r#"{{"note": "\"[[[[", "game": {junk}, "format": "leash", "version": 1, "leashes": []}}"#)
    };
    assert!(from_json(&nested(MAX_DEPTH)).is_ok());
    assert!(error_of(&nested(MAX_DEPTH + 1)).contains("nested deeper"));

    let guided = |count| {
        let guides = vec!["\"Ring\""; count].join(",");
        with_leashes(&format!(r#"{{"a": {{"node": null}}, "b": {{"node": null}}, "guides": [{guides}]}}"#))
    };
    assert!(from_json(&guided(MAX_ENTRIES)).is_ok());
    assert!(error_of(&guided(MAX_ENTRIES + 1)).contains("limit of 4096"));

    // The count is refused before any entry is looked at.
    let count = |count| error_of(&with_leashes(&vec!["0"; count].join(",")));
    assert!(count(MAX_LEASHES).contains("expected an object"));
    assert!(count(MAX_LEASHES + 1).contains("limit of 500000"));
    assert!(check_size(MAX_BYTES).is_ok() && check_size(MAX_BYTES + 1).is_err());
}

#[test]
fn a_hundred_thousand_leashes_load() {
    let leash = from_json(VERSION_1).unwrap().leashes.swap_remove(4);
    let document = Document { styles: Vec::new(), leashes: vec![leash; 100_000] };
    assert!(from_json(&to_json(&document)).unwrap() == document);
}

#[test]
fn text_in_another_encoding_is_refused_by_line() {
    let latin_1: Vec<u8> = VERSION_1.chars().map(|letter| letter as u8).collect();
    assert!(decode(&latin_1).unwrap_err().to_string().starts_with("line 37: the text is not UTF-8"));
}
