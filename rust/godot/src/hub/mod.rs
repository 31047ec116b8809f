//! What all leashes share: the list of those in the tree, the clock that steps them, and the queue
//! of their signals. It needs no autoload, and lives on the main thread.
//!
//! Scripts can call anything from any callback, so no borrow of the hub, a tether or a site is held
//! across an engine call that can run a script.

mod batch;
mod clock;
pub mod prefetch;
pub mod signals;
pub mod sites;
pub mod statistics;
mod step;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::{Engine, SceneTree};
use godot::prelude::*;

use crate::bodies::{Aftercare, catch_up, sync_loan};
use crate::drawing::Painter;
use crate::tether::{self, SharedTether};
use crate::tools;
use clock::{Beat, Clock};
use sites::SharedSite;
use step::Stepper;

#[derive(Default)]
struct Hub {
    /// Leashes in the tree, oldest first. Those that left stay until the next tick or frame.
    /// A pass shares the list, so a script that adds to it meanwhile makes a copy.
    tethers: Rc<Vec<SharedTether>>,
    has_leavers: bool,
    /// Leashes whose nodes came or went, to be looked at when the frame ends.
    unsettled: Vec<SharedTether>,
    /// Artifacts, grapples and LeashSyncs: the nodes that have work on every tick.
    tools: Vec<InstanceId>,
    sites: HashMap<InstanceId, SharedSite>,
    /// Attachables that could not become their objects' children yet, by object.
    awaited_attachables: HashMap<InstanceId, InstanceId>,
    /// The attachable that notes each borrowed `sync_to_physics`, by body.
    loan_holders: HashMap<InstanceId, InstanceId>,
    aftercare: Aftercare,
    signals: signals::Queue,
    statistics: statistics::Statistics,
    clock: Clock,
    stepper: Option<Box<Stepper>>,
    painter: Option<Box<Painter>>,
    serial: u64,
    /// The engine's number for the last tick that the hub has finished.
    ended_tick: Option<u64>,
}

thread_local! {
    static HUB: RefCell<Hub> = RefCell::default();
}

fn with<R>(action: impl FnOnce(&mut Hub) -> R) -> R {
    HUB.with_borrow_mut(action)
}

/// Lets go of every engine object, before the library unloads.
pub fn shut_down() {
    statistics::remove_monitors();
    // One that was made while the game quit never got to its object.
    let awaited = with(|hub| std::mem::take(&mut hub.awaited_attachables));
    awaited.into_values().filter_map(|id| Gd::<Node>::try_from_instance_id(id).ok()).for_each(Gd::free);
    drop(with(std::mem::take));
}

pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// The game is over, and its nodes are being freed.
pub fn is_quitting() -> bool {
    scene_tree().and_then(|tree| tree.get_root()).is_none_or(|root| !root.is_inside_tree())
}

/// Whether scripts are having their physics tick. The engine's own flag stays up through the step.
pub fn is_before_step() -> bool {
    let engine = Engine::singleton();
    engine.is_in_physics_frame() && with(|hub| hub.ended_tick) != Some(engine.get_physics_frames())
}

/// A number larger than any before it.
pub fn next_serial() -> u64 {
    with(|hub| {
        hub.serial += 1;
        hub.serial
    })
}

/// Every leash in the tree, oldest first.
pub fn tethers() -> Vec<SharedTether> {
    with(|hub| hub.tethers.iter().filter(|tether| tether.borrow().in_tree).cloned().collect())
}

pub fn add_tether(tether: &SharedTether) {
    if !std::mem::replace(&mut tether.borrow_mut().in_hub, true) {
        with(|hub| Rc::make_mut(&mut hub.tethers).push(Rc::clone(tether)));
    }
    keep_running();
}

pub fn note_leaver() {
    with(|hub| hub.has_leavers = true);
}

/// Has [`tether::settle`] called when the frame ends.
pub fn settle_later(tether: &SharedTether) {
    if !std::mem::replace(&mut tether.borrow_mut().unsettled, true) {
        with(|hub| hub.unsettled.push(Rc::clone(tether)));
        signals::flush_later();
    }
}

pub fn add_tool(tool: InstanceId) {
    with(|hub| hub.tools.push(tool));
    keep_running();
}

pub fn remove_tool(tool: InstanceId) {
    with(|hub| hub.tools.retain(|other| *other != tool));
}

pub fn awaited_attachable(object: InstanceId) -> Option<InstanceId> {
    with(|hub| hub.awaited_attachables.get(&object).copied())
}

pub fn await_attachable(object: InstanceId, attachable: Option<InstanceId>) {
    with(|hub| match attachable {
        Some(attachable) => hub.awaited_attachables.insert(object, attachable),
        None => hub.awaited_attachables.remove(&object),
    });
}

/// Returns the holder before.
pub fn set_loan_holder(body: InstanceId, attachable: Option<InstanceId>) -> Option<InstanceId> {
    with(|hub| match attachable {
        Some(attachable) => hub.loan_holders.insert(body, attachable),
        None => hub.loan_holders.remove(&body),
    })
}

/// Schedules work on bodies that ropes have left.
pub fn aftercare(action: impl FnOnce(&mut Aftercare)) {
    with(|hub| action(&mut hub.aftercare));
    keep_running();
}

fn keep_running() {
    if with(|hub| hub.tethers.is_empty() && hub.tools.is_empty() && hub.aftercare.is_empty()) {
        return;
    }
    if !in_editor() {
        clock::arm(Beat::Tick, tick);
    }
    clock::arm(Beat::Frame, frame);
}

fn settle() {
    for tether in with(|hub| std::mem::take(&mut hub.unsettled)) {
        tether.borrow_mut().unsettled = false;
        tether::settle(&tether);
    }
}

/// Runs `action` on the leashes in the tree, with the hub free.
fn pass<R>(action: impl FnOnce(&[SharedTether]) -> R) -> R {
    let tethers = with(|hub| {
        if std::mem::take(&mut hub.has_leavers) {
            Rc::make_mut(&mut hub.tethers).retain(|tether| {
                let mut tether = tether.borrow_mut();
                tether.in_hub = tether.in_tree;
                tether.in_hub
            });
        }
        Rc::clone(&hub.tethers)
    });
    action(&tethers)
}

fn each_tool(action: impl Fn(InstanceId)) {
    with(|hub| hub.tools.clone()).into_iter().for_each(action);
}

fn tick() {
    keep_running();
    statistics::add_monitors();
    settle();
    each_tool(crate::sync::receive);
    let running = scene_tree().filter(|tree| !tree.is_paused()).and_then(|tree| tree.get_root());
    let dt = running.as_ref().map_or(0.0, |root| root.get_physics_process_delta_time());
    if let Some(root) = running.filter(|_| dt > 0.0) {
        catch_up(&root);
        each_tool(tools::before_step);
        signals::flush();
        settle();
        catch_up(&root);
        let started = std::time::Instant::now();
        let mut stepper = with(|hub| hub.stepper.take()).unwrap_or_default();
        let awake = pass(|tethers| stepper.step(tethers, dt));
        let solver_time = started.elapsed();
        with_painter(|painter| pass(|tethers| painter.tick(tethers, dt, &mut stepper.spaces)));
        with(|hub| {
            hub.statistics.awake = awake;
            hub.statistics.solver_time = solver_time;
            hub.stepper = Some(stepper);
        });
        with(|hub| hub.aftercare.tick(dt)).into_iter().for_each(sync_loan::review);
        each_tool(|tool| tools::after_step(tool, dt));
    }
    // With no ropes this may be the last tick, even in a pause.
    with(|hub| {
        if let Some(stepper) = &mut hub.stepper
            && hub.tethers.is_empty()
        {
            stepper.spaces = Default::default();
        }
    });
    each_tool(crate::sync::send);
    signals::flush();
    with(|hub| hub.ended_tick = Some(Engine::singleton().get_physics_frames()));
}

fn frame() {
    keep_running();
    settle();
    each_tool(tools::draw);
    crate::editor::debug_view::draw();
    signals::flush();
    if !with_painter(Painter::wait_for_interpolation) {
        paint();
    }
}

/// Draws every rope from its ends as they are now.
pub fn paint() {
    with_painter(|painter| pass(|tethers| painter.paint(tethers)));
}

fn with_painter<R>(action: impl FnOnce(&mut Painter) -> R) -> R {
    let mut painter = with(|hub| hub.painter.take()).unwrap_or_default();
    let result = action(&mut painter);
    with(|hub| hub.painter = Some(painter));
    result
}
