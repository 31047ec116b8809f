//! What happens in each physics tick and each frame, in order.
//!
//! `runtime::clock` calls both after every script, timer and tween has had its turn. After the tick,
//! the engine steps its bodies.

use std::time::Instant;

use godot::classes::{Engine, PhysicsBody3D, Window};
use godot::prelude::*;
use leash_core::tick::Tick;
use leash_world::{Action, NodeId, Output, Pace};

use crate::editor::debug_view;
use crate::engine::bodies::Movable;
use crate::engine::node_ref::alive;
use crate::engine::{bodies, claims, tree};
use crate::net;
use crate::nodes::tools;
use crate::runtime::attachables::sync_override;
use crate::runtime::{self, Runtime, caches, clock, renderer, ropes, signals, statistics};

pub fn tick() {
    let _hold = claims::begin_work();
    clock::begin_tick();
    statistics::add_monitors();
    ropes::resolve_exits();
    each_tool(net::receive);
    if let Some((root, pace)) = pace() {
        let dt = pace.tick.dt;
        each_tool(tools::before_step);
        signals::flush();
        ropes::resolve_exits();
        ropes::follow_guides();
        bodies::catch_up(&root);
        step(pace);
        renderer::simulate(dt, pace.is_paused);
        restore_bodies(if pace.is_frozen { 0.0 } else { dt });
    }
    caches::tidy();
    each_tool(net::send);
    signals::flush();
    clock::end_tick();
}

pub fn frame() {
    let _hold = claims::begin_work();
    clock::keep_running();
    ropes::resolve_exits();
    follow_frame();
    each_tool(tools::draw);
    debug_view::draw();
    signals::flush();
    renderer::draw();
}

/// The tree's root and how time passes in this tick, unless none does.
fn pace() -> Option<(Gd<Window>, Pace)> {
    let tree = tree::scene_tree()?;
    let root = tree.get_root()?;
    let dt = root.get_physics_process_delta_time();
    bodies::catch_up(&root);
    let is_ready =
        runtime::with(|runtime| runtime.host.start_tick(root.find_world_3d(), dt, tree.is_paused()));
    let tick = Tick { dt, usual_dt: f64::from(Engine::singleton().get_physics_ticks_per_second()).recip() };
    (dt > 0.0).then(|| (root, Pace { tick, is_paused: tree.is_paused(), is_frozen: !is_ready }))
}

fn each_tool(action: impl Fn(NodeId)) {
    runtime::read(|runtime| runtime.tools.clone()).into_iter().for_each(action);
}

/// Wakes, wraps, solves and pulls, a batch of ropes at a time, so that later sweeps see earlier moves.
fn step(pace: Pace) {
    let started = Instant::now();
    runtime::with(|runtime| {
        runtime.spaces.expire();
        runtime.stepper.start(&mut runtime.world, &mut runtime.host, pace);
    });
    while let Some(moves) = runtime::with(solve_until_a_move) {
        // Moving a node can run its script.
        moves.iter().for_each(make_move);
        runtime::with(|runtime| runtime.stepper.announce(&mut runtime.world, &mut runtime.host));
    }
    runtime::with(|runtime| {
        runtime.spaces.end_tick();
        runtime.statistics.solver_time = started.elapsed();
    });
}

fn make_move(Output { body, node, outcome, .. }: &Output) {
    let (tracked, known) = runtime::with(|runtime| runtime.host.take_for_move(*body)).unzip();
    // An earlier move's script may have disposed its rope.
    let Some(movable) = tracked.or_else(|| Movable::of(&alive(*node)?)) else { return };
    let fall_speed = known.flatten().or_else(|| outcome.has_own_fall.then(Box::default));
    if let (Movable::Character(character), Some(mut fall_speed)) = (&movable, fall_speed) {
        fall_speed.correct(character, outcome);
        runtime::with(|runtime| runtime.host.keep_fall_speed(*body, fall_speed));
    } else if let Movable::Animatable(_) = movable {
        sync_override::begin(*node);
    }
    bodies::shift(movable, outcome);
}

/// Notes how anchors have moved, and shows each carried character whose script moves it in frames where its momentum takes it.
fn follow_frame() {
    let Some(root) = tree::scene_tree().and_then(|tree| tree.get_root()) else { return };
    let (time, dt) = (root.get_process_delta_time(), root.get_physics_process_delta_time());
    runtime::with(|runtime| runtime.world.follow_anchors(time, dt, &runtime.host));
    let behind = dt * (1.0 - Engine::singleton().get_physics_interpolation_fraction());
    for (node, position) in runtime::with(|runtime| runtime.world.follow_frame(time, behind, &runtime.host)) {
        alive::<Node3D>(node).inspect(|node| bodies::place(node, |_| position));
    }
}

/// Applies the forces of batch after batch. Stops at one that moves nodes, and returns those moves.
fn solve_until_a_move(Runtime { world, host, spaces, stepper, .. }: &mut Runtime) -> Option<Vec<Output>> {
    while stepper.solve_next(world, host, spaces) {
        let mut moves = Vec::new();
        for output in stepper.outputs() {
            if output.action == Action::Move { moves.push(*output) } else { host.apply(output) }
        }
        if !moves.is_empty() {
            return Some(moves);
        }
        stepper.announce(world, host);
    }
    None
}

/// Gives bodies that ropes have left what they are owed.
fn restore_bodies(dt: f64) {
    let restores = runtime::with(|runtime| runtime.world.take_restores(dt));
    restores.keep_awake.into_iter().filter_map(alive::<PhysicsBody3D>).for_each(|body| bodies::wake(&body));
    restores.sync_again.into_iter().for_each(sync_override::end);
}
