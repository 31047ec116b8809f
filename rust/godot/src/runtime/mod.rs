//! What all nodes share: the world, the engine objects that go with its ids, and the queue of
//! signals. It needs no autoload.
//!
//! **No script runs inside [`with`] or [`read`].** Moving, adding or freeing a node and emitting a
//! signal all can run one, which may call anything. Collect such work, return, and then do it.

pub mod attachables;
pub mod caches;
pub mod clock;
mod events;
mod exits;
mod fittings;
mod host;
pub mod lines;
pub mod rays;
pub mod renderer;
pub mod ropes;
pub mod rulers;
pub mod sessions;
pub mod shots;
pub mod signals;
pub mod statistics;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, OnceLock};

use godot::init::is_main_thread;
use godot::prelude::*;
use leash_world::{NodeId, RopeId, RopeMut, RopeView, SessionId, World};
use parking_lot::ReentrantMutex;
use slotmap::SecondaryMap;

use crate::draw::RopeDrawing;
use crate::engine::node_array::NodeArray;
use crate::engine::node_ref::alive;
use crate::engine::obstacles::EngineSpaces;
use crate::engine::{claims, tree};
pub use host::EngineHost;

/// What the runtime needs from the modules above it.
pub struct Hooks {
    pub tick: fn(),
    pub frame: fn(),
    /// Cuts a rope at a distance.
    pub cut: fn(RopeId, f64),
    pub new_attachable: fn() -> Gd<Node>,
}

#[derive(Default)]
pub struct Runtime {
    pub world: World,
    pub host: EngineHost,
    pub spaces: EngineSpaces,
    pub stepper: leash_world::Stepper,
    pub drawings: SecondaryMap<RopeId, RopeDrawing>,
    /// Artifacts, grapples and LeashSyncs: the nodes that have work on every tick.
    pub tools: Vec<NodeId>,
    /// Leashes that a load made while their parent was getting its children ready, each with that parent.
    pub arrivals: BTreeMap<NodeId, NodeId>,
    /// Leashes that a worker freed, and that wait for the main thread to send `disposed`.
    pub survivors: BTreeSet<NodeId>,
    pub statistics: statistics::Statistics,
    /// Only of those ropes whose guides have been set or asked for.
    guides: BTreeMap<RopeId, NodeArray>,
    sessions: SecondaryMap<SessionId, sessions::SessionNodes>,
    sync_overrides: attachables::sync_override::Overrides,
    signals: signals::Queue,
    clock: clock::Clock,
    is_sweep_due: bool,
    rays: rays::Rays,
    /// By grapple.
    shots: BTreeMap<NodeId, shots::Shot>,
    fittings: fittings::Fittings,
    renderer: Option<renderer::Renderer>,
}

/// Godot builds and frees scenes on other threads too, so the runtime is behind a lock. The lock is
/// re-entrant, which makes a nested borrow a panic that names its place, and not a silent hang.
#[derive(Default)]
struct Shared {
    runtime: RefCell<Runtime>,
    is_announcing: Cell<bool>,
}

// SAFETY: the lock lets one thread in at a time, and no `Rc` that the runtime holds is ever given out
// of it. With `experimental-threads`, engine objects may be held by any thread.
#[allow(unsafe_code)]
unsafe impl Send for Shared {}

static SHARED: LazyLock<ReentrantMutex<Shared>> = LazyLock::new(Default::default);
static HOOKS: OnceLock<Hooks> = OnceLock::new();

pub fn start(hooks: Hooks) {
    HOOKS.get_or_init(|| hooks);
    with(|runtime| runtime.world.is_editor = tree::in_editor());
}

/// Lets go of every engine object, before the library unloads.
pub fn shut_down() {
    statistics::remove_monitors();
    // One that was made while the game quit never got to its object.
    let awaited = with(|runtime| std::mem::take(&mut runtime.host.awaited_attachables));
    let survivors = with(|runtime| std::mem::take(&mut runtime.survivors));
    survivors.iter().copied().for_each(claims::release);
    awaited.into_values().chain(survivors).filter_map(alive::<Node>).for_each(Gd::free);
    drop(with(|runtime| {
        let world = std::mem::take(&mut runtime.world);
        std::mem::replace(runtime, Runtime { world, ..Runtime::default() })
    }));
}

fn hooks() -> &'static Hooks {
    HOOKS.get().expect("the library starts the runtime before it registers any class")
}

/// Changes the runtime, and then queues the signals of whatever the world has to tell.
pub fn with<R>(action: impl FnOnce(&mut Runtime) -> R) -> R {
    let _hold = is_main_thread().then(claims::hold);
    let shared = SHARED.lock();
    let result = action(&mut shared.runtime.borrow_mut());
    shared.runtime.borrow_mut().rays.is_current = false;
    let has_events = shared.runtime.borrow().world.has_events();
    if has_events && !is_main_thread() {
        // Events lead to nodes in the tree.
        signals::flush_later();
    } else if has_events && !shared.is_announcing.replace(true) {
        let next_event = || shared.runtime.borrow_mut().world.next_event();
        std::iter::from_fn(next_event).for_each(events::announce);
        shared.is_announcing.set(false);
    }
    result
}

/// As [`with`], for a change that leaves the world alone.
fn with_quietly<R>(action: impl FnOnce(&mut Runtime) -> R) -> R {
    action(&mut SHARED.lock().runtime.borrow_mut())
}

pub fn read<R>(action: impl FnOnce(&Runtime) -> R) -> R {
    let _hold = is_main_thread().then(claims::hold);
    action(&SHARED.lock().runtime.borrow())
}

/// None once the rope's node has been freed.
pub fn view<R>(rope: RopeId, action: impl FnOnce(RopeView) -> R) -> Option<R> {
    read(|runtime| runtime.view(rope).map(action))
}

/// None once the rope's node has been freed.
pub fn edit<R>(rope: RopeId, action: impl FnOnce(&mut RopeMut) -> R) -> Option<R> {
    with(|runtime| runtime.edit(rope).map(|mut rope| action(&mut rope)))
}

impl Runtime {
    pub fn view(&self, rope: RopeId) -> Option<RopeView<'_>> {
        self.world.view(rope, &self.host)
    }

    pub fn edit(&mut self, rope: RopeId) -> Option<RopeMut<'_>> {
        self.world.edit(rope, &mut self.host)
    }
}
