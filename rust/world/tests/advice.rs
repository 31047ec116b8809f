//! The rules behind the editor's warnings.

use glam::DVec3;
use leash_core::body::Kind;
use leash_core::rope::{Mode, Settings};
use leash_core::wrap::Obstruction;
use leash_world::advice::{Advice, Layout, LayoutStation, Supports};

/// Every object is `clearance` metres above the floor.
struct Room {
    clearance: f64,
    other_ropes: f64,
}

const OPEN_AIR: Room = Room { clearance: f64::INFINITY, other_ropes: 0.0 };

impl Supports for Room {
    fn lands(&self, _: u64, fall: DVec3) -> bool {
        -fall.y >= self.clearance
    }

    fn other_ropes(&self, _: u64) -> f64 {
        self.other_ropes
    }
}

fn fixed(x: f64, y: f64) -> LayoutStation {
    LayoutStation { position: DVec3::new(x, y, 0.0), name: "Beam".into(), ..LayoutStation::default() }
}

fn load(object: u64, x: f64, y: f64, weight: f64) -> LayoutStation {
    LayoutStation { object, name: "Crate".into(), kind: Kind::Dynamic, weight, ..fixed(x, y) }
}

fn leash(max_length: f64, stations: &[LayoutStation]) -> Layout {
    Layout {
        settings: Settings { max_length, ..Settings::default() },
        enabled: true,
        has_end: [true; 2],
        stations: stations.into(),
        gravity: DVec3::NEG_Y * 9.8,
        ..Layout::default()
    }
}

fn too_weak(tension: f64) -> Vec<Advice> {
    vec![Advice::TooWeak { name: "Crate".into(), tension, strength: 1500.0 }]
}

#[test]
fn a_missing_end_is_named_unless_the_leash_is_a_template() {
    let mut layout = Layout { has_end: [true, false], ..leash(8.0, &[]) };
    assert_eq!(layout.advice(&OPEN_AIR), [Advice::MissingEnd { property: "Node B" }]);
    layout.is_template = true;
    assert_eq!(layout.advice(&OPEN_AIR), []);
}

#[test]
fn two_ends_on_one_body_need_a_guide_or_a_static_body() {
    let (left, right) = (load(1, -1.0, 0.0, 10.0), load(1, 1.0, 0.0, 10.0));
    let looped = leash(8.0, &[left.clone(), right.clone()]);
    assert_eq!(looped.advice(&OPEN_AIR), [Advice::OneBody { name: "Crate".into() }]);
    assert_eq!(leash(8.0, &[left, fixed(0.0, 2.0), right]).advice(&OPEN_AIR), []);
    assert_eq!(leash(8.0, &[fixed(0.0, 0.0), fixed(1.0, 0.0)]).advice(&OPEN_AIR), []);
}

#[test]
fn the_gap_runs_through_the_guides() {
    let mut layout = leash(6.0, &[fixed(0.0, 0.0), fixed(0.0, 3.0), fixed(4.0, 3.0)]);
    assert_eq!(layout.advice(&OPEN_AIR), [Advice::TooShort { gap: 7.0, length: 6.0 }]);
    layout.settings.max_length = 9.0;
    assert_eq!(layout.advice(&OPEN_AIR), []);
    layout.settings.mode = Mode::Rod;
    assert_eq!(layout.advice(&OPEN_AIR), [Advice::RodTooLong { gap: 7.0, length: 9.0 }]);
    layout.enabled = false;
    assert_eq!(layout.advice(&OPEN_AIR), []);
}

#[test]
fn only_a_weight_that_hangs_can_be_too_heavy() {
    // From 3 m across and 4 m down, a rope of 6 m lets it sink 2 m.
    let mut layout = leash(6.0, &[fixed(0.0, 0.0), load(1, 3.0, -4.0, 2000.0)]);
    assert_eq!(layout.advice(&Room { clearance: 2.1, ..OPEN_AIR }), too_weak(2000.0));
    assert_eq!(layout.advice(&Room { clearance: 1.9, ..OPEN_AIR }), []);
    assert_eq!(layout.advice(&Room { other_ropes: 501.0, ..OPEN_AIR }), []);
    assert_eq!(layout.advice(&Room { other_ropes: 499.0, ..OPEN_AIR }), too_weak(2000.0));
    layout.settings.break_force = 0.0;
    assert_eq!(layout.advice(&OPEN_AIR), []);
    let side_by_side = leash(6.0, &[load(1, 0.0, 0.0, 2000.0), load(2, 3.0, 0.0, 2000.0)]);
    assert_eq!(side_by_side.advice(&OPEN_AIR), []);
}

#[test]
fn a_moving_pulley_halves_the_tension() {
    let tackle = |weight| leash(8.0, &[fixed(-0.1, 0.0), load(1, 0.0, -3.0, weight), fixed(0.1, 0.0)]);
    assert_eq!(tackle(2900.0).advice(&OPEN_AIR), []);
    assert_eq!(tackle(3200.0).advice(&OPEN_AIR), too_weak(1600.0));
}

#[test]
fn the_lighter_of_two_weights_over_a_pulley_sets_the_tension() {
    let pair = |light| leash(8.0, &[load(1, -1.0, -3.0, 9000.0), fixed(0.0, 0.0), load(2, 1.0, -3.0, light)]);
    assert_eq!(pair(100.0).advice(&OPEN_AIR), []);
    assert_eq!(pair(1800.0).advice(&OPEN_AIR), too_weak(1800.0));
}

#[test]
fn a_crane_must_be_an_anchor() {
    let mut layout =
        leash(4.0, &[LayoutStation { kind: Kind::Kinematic, ..fixed(0.0, 0.0) }, load(1, 0.0, -4.0, 10.0)]);
    assert_eq!(layout.advice(&OPEN_AIR), [Advice::DraggedAway { name: "Beam".into(), load: "Crate".into() }]);
    layout.stations[0].anchored = true;
    assert_eq!(layout.advice(&OPEN_AIR), []);
}

#[test]
fn obstruction_needs_a_mask() {
    let mut layout =
        Layout { obstruction: Obstruction::Wrap, ..leash(8.0, &[fixed(0.0, 0.0), fixed(1.0, 0.0)]) };
    assert_eq!(layout.advice(&OPEN_AIR), [Advice::EmptyMask]);
    layout.collision_mask = 2;
    assert_eq!(layout.advice(&OPEN_AIR), []);
}
