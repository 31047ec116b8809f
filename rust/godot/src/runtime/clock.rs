//! Books the end of each physics tick and each frame.
//!
//! One Leash or tool is the *driver*. Its physics process books the step as a timer of no length,
//! connected as deferred, which fires after every script, skeleton and tween has moved things, whatever
//! their priorities. No node is on the call stack then, so a signal handler may free any of them.
//! While no node can drive, as in a pause, each step books the next.

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::classes::object::ConnectFlags;
use godot::init::is_main_thread;
use godot::prelude::*;
use leash_world::NodeId;

use super::{Runtime, hooks, read, with};
use crate::draw::{Moment, Outside};
use crate::engine::connect::connect;
use crate::engine::node_ref::{alive, node_id};
use crate::engine::obstacles::EngineSpaces;
use crate::engine::tree;
use crate::engine::version::{defers_to_before_the_step, has_physics_thread};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Beat {
    Tick,
    Frame,
}

#[derive(Default)]
pub(super) struct Clock {
    booked: [bool; 2],
    /// The one node whose internal physics process is on. A script cannot replace that.
    driver: Option<NodeId>,
    /// The engine's number for the last tick that has been finished.
    ended_tick: Option<u64>,
    /// The game's time at the last tick, and that tick's length, in s. It stands still in a pause.
    time: f64,
    dt: f64,
}

impl Clock {
    pub fn advance(&mut self, dt: f64) {
        (self.time, self.dt) = (self.time + dt, dt);
    }

    /// What drawn ropes know of the world at this moment.
    pub fn outside<'a>(&self, spaces: &'a mut EngineSpaces, moment: Moment) -> Outside<'a> {
        spaces.expire();
        let engine = Engine::singleton();
        Outside {
            spaces,
            moment,
            may_look: is_main_thread() && !self.is_physics_busy(),
            now: engine.get_physics_frames() as f64 / f64::from(engine.get_physics_ticks_per_second()),
            time: self.time - self.dt * (1.0 - moment.blend_if(true)),
            dt: self.dt,
        }
    }

    /// Whether scripts are having their physics tick. The engine's own flag stays up through the step.
    fn is_before_step(&self) -> bool {
        let engine = Engine::singleton();
        engine.is_in_physics_frame() && self.ended_tick != Some(engine.get_physics_frames())
    }

    fn is_physics_busy(&self) -> bool {
        has_physics_thread() && !self.is_before_step()
    }
}

/// Makes sure that the next tick and frame are worked, if there is anything to do.
pub fn keep_running() {
    let (is_idle, has_driver) =
        read(|runtime| (runtime.world.is_idle() && runtime.tools.is_empty(), runtime.clock.driver.is_some()));
    if is_idle {
        return;
    } else if !has_driver && !tree::in_editor() {
        book(Beat::Tick);
    }
    book(Beat::Frame);
}

/// Pass on every notification of a node that may drive.
pub fn notify(node: NodeId, what: impl Into<i32>) {
    match NodeNotification::from(what.into()) {
        NodeNotification::INTERNAL_PHYSICS_PROCESS if is_main_thread() => book(Beat::Tick),
        // The node is in a thread group. Deferred calls run before the tick's timers.
        NodeNotification::INTERNAL_PHYSICS_PROCESS => tree::defer(|| book(Beat::Tick)),
        NodeNotification::EXIT_TREE | NodeNotification::PAUSED | NodeNotification::DISABLED => resign(node),
        _ => {}
    }
}

fn resign(node: NodeId) {
    if let Some(driver) = with(|runtime| runtime.clock.driver.take_if(|driver| *driver == node)) {
        alive::<Node>(driver).into_iter().for_each(|mut driver| driver.set_physics_process_internal(false));
        keep_running();
    }
}

/// Call first in each tick.
pub fn begin_tick() {
    let may_elect = tree::scene_tree().is_some_and(|tree| !tree.is_paused());
    if let Some(mut driver) = read(|runtime| candidate(runtime).filter(|_| may_elect)) {
        driver.set_physics_process_internal(true);
        with(|runtime| runtime.clock.driver = Some(node_id(&driver)));
    }
    keep_running();
}

/// Call last in each tick.
pub fn end_tick() {
    with(|runtime| runtime.clock.ended_tick = Some(Engine::singleton().get_physics_frames()));
}

/// Whether physics is at work on its own thread, and so takes no queries.
pub fn is_physics_busy() -> bool {
    read(|runtime| runtime.clock.is_physics_busy())
}

/// A node that could drive, if none does.
fn candidate(runtime: &Runtime) -> Option<Gd<Node>> {
    if runtime.clock.driver.is_some() {
        return None;
    }
    let leashes =
        runtime.world.ropes_in_tree().filter(|(_, rope)| rope.processing).map(|(_, rope)| rope.node);
    let mut nodes = runtime.tools.iter().copied().chain(leashes).filter_map(alive::<Node>);
    nodes.find(|node| node.is_inside_tree() && node.can_process())
}

/// Has the beat's work done once, at the end of the present or the next one.
fn book(beat: Beat) {
    if read(|runtime| runtime.clock.booked[beat as usize]) || tree::is_quitting() {
        return;
    }
    let Some(mut tree) = tree::scene_tree() else { return };
    let timer = tree.create_timer_ex(0.0).process_always(true).process_in_physics(beat == Beat::Tick).done();
    let fire = Callable::from_fn("leash_clock", move |_| {
        with(|runtime| runtime.clock.booked[beat as usize] = false);
        if beat == Beat::Tick { (hooks().tick)() } else { (hooks().frame)() }
    });
    if let Some(mut timer) = timer {
        with(|runtime| runtime.clock.booked[beat as usize] = true);
        let can_wait = beat == Beat::Frame || defers_to_before_the_step();
        connect(&mut timer, "timeout", &fire, can_wait.then_some(ConnectFlags::DEFERRED));
    }
}

/// Call when an artifact, a grapple or a LeashSync enters the tree.
pub fn add_tool(tool: NodeId) {
    with(|runtime| runtime.tools.push(tool));
    keep_running();
}

pub fn remove_tool(tool: NodeId) {
    with(|runtime| runtime.tools.retain(|other| *other != tool));
}
