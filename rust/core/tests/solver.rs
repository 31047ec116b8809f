//! The solver against mechanics, on scenes too many or too large for the engine tests.

mod scenes;

use glam::{DMat3, DVec3};
use leash_core::body::{Kind, Response};
use leash_core::polyline::path_length;
use leash_core::rope::{Mode, Settings};
use leash_core::solver::{Solver, TickEvents, steady};
use leash_core::tick::Tick;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use scenes::{Bench, End, RADIUS, cable, centre, chain, net, orbiting_pairs};

const DT: f64 = 1.0 / 60.0;
/// A body that turns or moves more in a tick (rad or m) is being whipped.
const WHIP: f64 = 0.25;

/// Steps the world, and returns its largest total stretch (m) and gain of energy (J/kg).
fn worst_of(world: &mut Bench, seconds: f64) -> (f64, f64) {
    let start = world.energy(DT);
    let (mut stretch, mut gain) = (0.0_f64, 0.0_f64);
    for _ in 0..(seconds / DT) as usize {
        world.step(DT);
        assert!(world.energy(DT).is_finite());
        stretch = stretch.max(world.stretches().sum());
        gain = gain.max(world.energy(DT) - start);
    }
    (stretch, gain)
}

#[test]
fn a_chain_with_a_heavy_end_neither_stretches_nor_gains_energy() {
    for end_mass in [100.0, 1000.0, 10_000.0] {
        let (stretch, gain) = worst_of(&mut chain(10, 0.5, DVec3::X, end_mass), 20.0);
        assert!(stretch < 1e-3 && gain < 0.2, "{end_mass} kg: {stretch} m, {gain} J/kg");
    }
}

#[test]
fn each_link_of_a_long_chain_carries_what_hangs_below_it() {
    let mut world = chain(200, 0.25, DVec3::NEG_Y, 1.0);
    world.step(DT);
    world.step(DT);
    for (index, rope) in world.data.ropes.iter().enumerate() {
        let weight = 9.8 * (200 - index) as f64;
        assert!((rope.state.tension / weight - 1.0).abs() < 0.02, "link {index}: {}", rope.state.tension);
    }
}

#[test]
fn a_long_chain_dropped_from_level_is_stable() {
    // Its tip cracks like a whip, faster than a tick resolves, and stretches until that is over.
    let mut world = chain(200, 0.25, DVec3::X, 1.0);
    let (peak, gain) = worst_of(&mut world, 6.0);
    assert!(peak < 0.05 * 50.0, "{peak} m at the worst");
    let stretch: f64 = world.stretches().sum();
    assert!(stretch < 0.01 && gain < 0.2, "{stretch} m, {gain} J/kg");
}

#[test]
fn a_net_is_stable() {
    let mut world = net(20);
    let start = world.energy(DT);
    for tick in 0..240 {
        world.step(DT);
        let (stretch, gain) = (world.stretches().fold(0.0, f64::max), world.energy(DT) - start);
        assert!(stretch < 0.001 && gain < 0.2, "tick {tick}: {stretch} m, {gain} J/kg");
    }
}

#[test]
fn a_dropped_net_of_45_by_45_is_caught_without_stretching() {
    let mut world = net(45);
    for tick in 0..100 {
        world.step(DT);
        let stretch = world.stretches().fold(0.0, f64::max);
        assert!(stretch < 0.01, "tick {tick}: {stretch} m");
    }
}

#[test]
fn a_group_too_large_to_solve_directly_still_holds_its_load() {
    let mut world = Bench::default();
    let load = world.add_body(DVec3::ZERO, 500.0);
    for index in 0..500 {
        let (sin, cos) = (f64::from(index) * std::f64::consts::TAU / 500.0).sin_cos();
        world.tie(End::Anchor(DVec3::new(3.0 * cos, 4.0, 3.0 * sin)), centre(load), cable(5.0));
    }
    let (stretch, _) = worst_of(&mut world, 0.5);
    assert!(stretch / 500.0 < 1e-3);
    assert!(world.data.ropes.iter().all(|rope| (rope.state.tension * 0.8 / 9.8 - 1.0).abs() < 0.01));
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let swinging = chain(30, 0.5, DVec3::new(0.1, -1.0, 0.0).normalize(), 100.0);
    for mut world in [orbiting_pairs(20, Settings::default()), swinging] {
        (0..120).for_each(|_| world.step(DT));
        assert_eq!(allocation_counter::measure(|| (0..60).for_each(|_| world.step(DT))).count_total, 0);
    }
}

#[test]
fn a_circling_pair_needs_no_group() {
    let mut world = orbiting_pairs(1, Settings::default());
    world.step(DT);
    for tick in 0..120 {
        let mut data = world.reported();
        let [a, b] = &mut data.bodies[..] else { unreachable!() };
        let ends = [(&data.stations[0], Some(a)), (&data.stations[1], Some(b))];
        assert!(steady::step(&mut data.ropes[0].state, ends, Tick::usual(DT)), "tick {tick}");
        world.step(DT);
    }
}

#[derive(Clone, Debug)]
struct Tie {
    /// Picks among the anchor and the earlier bodies.
    other: usize,
    offsets: [DVec3; 2],
    slack: f64,
    stiffness: Option<f64>,
    /// From the middle of the rope.
    guide: Option<DVec3>,
}

#[derive(Clone, Debug)]
struct Part {
    from_parent: DVec3,
    mass: f64,
    locked_z: bool,
    locked_rotation: bool,
    tie: Tie,
    loop_tie: Option<Tie>,
    /// A body that is pinned to it: where the pin is from each centre, and its mass.
    joined: Option<(DVec3, DVec3, f64)>,
}

fn vector(size: f64) -> impl Strategy<Value = DVec3> {
    [-size..size, -size..size, -size..size].prop_map(DVec3::from)
}

fn tie() -> impl Strategy<Value = Tie> {
    let stiffness = proptest::option::of((0.0..4.4).prop_map(|power| 400.0 * 10f64.powf(power)));
    let offset = || prop_oneof![1 => Just(DVec3::ZERO), 3 => vector(0.3)];
    (0..100usize, [offset(), offset()], 1.0..1.3, stiffness, proptest::option::weighted(0.2, vector(1.0)))
        .prop_map(|(other, offsets, slack, stiffness, guide)| Tie { other, offsets, slack, stiffness, guide })
}

fn part() -> impl Strategy<Value = Part> {
    let mass = || (0.0..1.0).prop_map(|power| 0.05 * 4000f64.powf(power));
    let rare = || proptest::bool::weighted(0.15);
    let joined = proptest::option::weighted(0.2, (vector(0.3), vector(0.3), mass()));
    (vector(1.5), mass(), rare(), rare(), tie(), proptest::option::weighted(0.3, tie()), joined).prop_map(
        |(from_parent, mass, locked_z, locked_rotation, tie, loop_tie, joined)| Part {
            from_parent,
            mass,
            locked_z,
            locked_rotation,
            tie,
            loop_tie,
            joined,
        },
    )
}

fn build(parts: &[Part], floor: Option<f64>) -> Bench {
    let mut world = Bench::default();
    world.floor = floor;
    for (index, part) in parts.iter().enumerate() {
        let other = |tie: &Tie| match tie.other % (index + 1) {
            0 => End::Anchor(tie.offsets[0]),
            number => End::On(number - 1, tie.offsets[0]),
        };
        let mut position = world.position(other(&part.tie)) + part.from_parent;
        position.y = position.y.max(floor.map_or(f64::MIN, |floor| floor + RADIUS));
        let body = world.add_body(position, part.mass);
        let rigid = &mut world.data.bodies[body].rigid;
        rigid.inverse_mass.z *= f64::from(!part.locked_z);
        rigid.inverse_inertia = if part.locked_rotation { DMat3::ZERO } else { rigid.inverse_inertia };
        for tie in [&part.tie].into_iter().chain(&part.loop_tie) {
            let ends = [other(tie), End::On(body, tie.offsets[1])];
            let middle = 0.5 * (world.position(ends[0]) + world.position(ends[1]));
            let path: Vec<_> = [ends[0]]
                .into_iter()
                .chain(tie.guide.map(|guide| End::Anchor(middle + guide)))
                .chain([ends[1]])
                .collect();
            let inextensible = cable(path_length(path.iter().map(|&end| world.position(end))) * tie.slack);
            let elastic = |stiffness| Settings { stiffness, inextensible: false, ..inextensible };
            world.thread(&path, tie.stiffness.map_or(inextensible, elastic));
        }
    }
    for (body, (own, others, mass)) in
        parts.iter().enumerate().filter_map(|(body, part)| Some((body, part.joined?)))
    {
        let pivot = world.position(End::On(body, own));
        let mut position = pivot + others;
        position.y = position.y.max(floor.map_or(f64::MIN, |floor| floor + RADIUS));
        let joined = world.add_body(position, mass);
        world.pin(End::On(body, own), world.on(joined, pivot));
    }
    world
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(3), failure_persistence: None, max_shrink_iters: 200, ..Config::default() })]

    #[test]
    fn random_scenes_neither_explode_nor_gain_energy(
        parts in proptest::collection::vec(part(), 1..9),
        floor in proptest::option::of(-3.0..-1.0),
    ) {
        let mut world = build(&parts, floor);
        let (start, mut has_whipped) = (world.energy(DT), false);
        for _ in 0..300 {
            world.step(DT);
            has_whipped |= world.data.bodies.iter().any(|body| body.rigid.spin.length().max(body.velocity.length()) * DT > WHIP);
            let gain = world.energy(DT) - start;
            prop_assert!(gain < if has_whipped { 0.5 } else { 0.2 }, "gained {gain} J/kg");
        }
    }

    #[test]
    fn a_lone_ropes_closed_form_agrees_with_the_general_solve(
        part in part(), velocity in vector(3.0), is_rod: bool, reel in proptest::option::of(0.5..4.0),
    ) {
        let mut world = build(&[Part { loop_tie: None, joined: None, ..part }], None);
        world.data.bodies[0].velocity = velocity;
        let state = &mut world.data.ropes[0].state;
        state.settings.mode = if is_rod { Mode::Rod } else { Mode::Rope };
        reel.inspect(|&length| state.reel_to(length, 1.0));
        let mut general = Solver::without_closed_form();
        for _ in 0..90 {
            // Both start each tick from one state, so that chaos cannot part them.
            let expected = world.solved_by(&mut general, DT).bodies[0].outcome.force;
            world.step(DT);
            let body = &world.data.bodies[0];
            let miss = body.outcome.force.distance(expected);
            prop_assert!(miss <= 0.01 * expected.length() + 0.01 * body.mass, "{miss} N off {expected}");
        }
    }

    #[test]
    fn so_does_that_of_a_swinging_character(
        part in part(), velocity in vector(3.0), is_rod: bool, reel in proptest::option::of(0.5..4.0),
        partner in proptest::option::of(select(&[Kind::Dynamic, Kind::Character][..])),
        response in select(&[Response::Auto, Response::Weight, Response::Anchor][..]), is_flat: bool,
    ) {
        let mut world = Bench::default();
        // As in a side-scroller. Along a locked axis a pull would move nothing, and have no one size.
        let free_axes = DVec3::new(1.0, 1.0, f64::from(!is_flat));
        let start = part.from_parent * free_axes;
        let swinger = world.add_character(start, 80.0);
        world.data.bodies[swinger].velocity = velocity;
        world.data.characters[0].state.free_axes = free_axes;
        let other = match partner {
            Some(Kind::Character) => centre(world.add_character(DVec3::ZERO, part.mass)),
            Some(_) => End::On(world.add_body(DVec3::ZERO, part.mass), part.tie.offsets[0]),
            None => End::Anchor(DVec3::ZERO),
        };
        let settings = Settings {
            mode: if is_rod { Mode::Rod } else { Mode::Rope },
            inextensible: part.tie.stiffness.is_none(),
            ..cable(world.position(other).distance(start) * part.tie.slack)
        };
        world.tie(centre(swinger), other, settings);
        world.responses = vec![response];
        reel.inspect(|&length| world.data.ropes[0].state.reel_to(length, 1.0));
        let mut general = Solver::without_closed_form();
        for _ in 0..90 {
            world.run_scripts(DT);
            let expected = world.solved_by(&mut general, DT);
            world.step(DT);
            for (own, expected) in world.data.characters.iter().zip(&expected.characters) {
                prop_assert_eq!(own.conduct.is_carried(), expected.conduct.is_carried());
            }
            for (own, expected) in world.data.bodies.iter().zip(&expected.bodies) {
                let (mass, own, expected) = (own.mass, own.outcome, expected.outcome);
                let miss = own.force.distance(expected.force);
                prop_assert!(miss <= 0.01 * expected.force.length() + 0.01 * mass, "{own:?}, not {expected:?}");
                prop_assert!(own.shift.distance(expected.shift) < 1e-5, "{own:?}, not {expected:?}");
            }
        }
    }

    #[test]
    fn a_lone_rope_gets_the_same_tick_outside_a_group(
        part in part(), velocity in vector(3.0), push in vector(20.0), is_rod: bool,
        other in proptest::option::of(select(&[Kind::Static, Kind::Kinematic, Kind::Dynamic][..])),
        response in select(&[Response::Auto, Response::Anchor][..]),
        damp in 0.0..8.0, strength in 5.0..200.0, window in select(&[0.0, 0.1][..]),
    ) {
        let mut world = Bench::default();
        let start = other.map_or(End::Anchor(DVec3::ZERO), |kind| {
            let body = world.add_body(DVec3::ZERO, 10.0);
            world.data.bodies[body].kind = kind;
            End::On(body, part.tie.offsets[0])
        });
        let load = world.add_body(part.from_parent, part.mass);
        let ends = [start, End::On(load, part.tie.offsets[1])];
        let settings = Settings {
            max_length: path_length(ends.map(|end| world.position(end))) * part.tie.slack,
            mode: if is_rod { Mode::Rod } else { Mode::Rope },
            stiffness: part.tie.stiffness.unwrap_or(400.0),
            inextensible: part.tie.stiffness.is_none(),
            break_force: strength * part.mass,
            break_window: window,
            ..Settings::default()
        };
        world.tie(ends[0], ends[1], settings);
        world.responses = vec![response];
        (world.data.bodies[load].velocity, world.data.bodies[load].rigid.linear_damp) = (velocity, damp);
        for _ in 0..60 {
            let mut alone = world.reported();
            let before = alone.clone();
            let (state, mut bodies) = (&mut alone.ropes[0].state, alone.bodies.iter_mut());
            let ends = [0, 1].map(|end| (&alone.stations[end], alone.stations[end].body.and_then(|_| bodies.next())));
            let is_stepped = steady::step(state, ends, Tick::usual(DT));
            let expected = if is_stepped { world.solved_by(&mut Solver::default(), DT) } else { before };
            prop_assert_eq!(&alone.bodies, &expected.bodies);
            prop_assert_eq!(alone.ropes[0].state, expected.ropes[0].state);
            prop_assert!(!is_stepped || expected.ropes[0].events == TickEvents::default());
            world.step(DT);
            // As a script's `apply_force`, which the solver must infer.
            world.data.bodies[load].velocity += push * DT;
        }
    }
}
