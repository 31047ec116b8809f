//! One physics tick of every rope.
//!
//! ```text
//! stepper.start(world, host, pace);
//! while stepper.solve_next(world, host, spaces) {
//!     apply stepper.outputs()      this may run scripts, which may change the world
//!     stepper.announce(world, host);
//! }
//! ```

mod alone;
mod batch;
mod division;
mod neighbours;
mod reading;
mod sweeper;

use leash_core::body::{Kind, Outcome};
use leash_core::tick::Tick;

use crate::host::{Host, Need, Presence, Spaces};
use crate::ids::{BodyId, NodeId, RopeId};
use crate::world::{CourseScratch, World};
use batch::Batch;

/// Ropes that share no body are solved this many at a time, while their data is in the CPU's cache.
const LONE_BATCH: usize = 8;

/// How time passes in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    pub tick: Tick,
    /// Only some nodes run, if any.
    pub is_paused: bool,
    /// The engine does not move its dynamic bodies, so forces would pile up.
    pub is_frozen: bool,
}

impl Pace {
    pub fn usual(dt: f64) -> Self {
        Self { tick: Tick::usual(dt), ..Self::default() }
    }

    fn is_held_up(self) -> bool {
        self.is_paused || self.is_frozen
    }

    /// Whether time stands still for a body of this kind. A node that does not run counts as static.
    fn stops(self, kind: Kind) -> bool {
        self.is_held_up() && kind == Kind::Static || self.is_frozen && kind == Kind::Dynamic
    }
}

/// What the host is to do to one body.
#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub body: BodyId,
    pub node: NodeId,
    pub action: Action,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Apply the outcome's force and torque to a dynamic body.
    Pull,
    /// Put a dynamic body to sleep in place of that.
    Sleep,
    /// Leave a dynamic body alone.
    Coast,
    /// Apply the outcome's shift and change of velocity to any other.
    Move,
}

#[derive(Debug, Default)]
pub struct Stepper {
    /// How many ropes the tick has solved.
    pub awake: usize,
    /// The part of the world's active ropes that is yet to be looked at. Newcomers wait a tick.
    ahead: std::ops::Range<usize>,
    /// Ropes that may share a body with another.
    entangled: Vec<RopeId>,
    /// Characters that stand on a roped body, each with that body.
    riders: Vec<(NodeId, NodeId)>,
    /// The last batch of the tick is yet to come.
    has_more: bool,
    batch: Batch,
    course: CourseScratch,
}

impl Stepper {
    pub fn start(&mut self, world: &mut World, host: &mut dyn Host, pace: Pace) {
        world.prune();
        world.dt = pace.tick.dt;
        world.time += if pace.is_held_up() { 0.0 } else { world.dt };
        (self.awake, self.ahead, self.has_more) = (0, 0..world.active.len(), true);
        self.batch.start_tick(pace, world.take_frame_time(pace.tick.dt));
        world.wake_guests_if_disturbed(host);
        self.riders.clear();
        if !world.active.is_empty() {
            host.find_riders(&mut self.riders);
        }
        for &(rider, ground) in &self.riders {
            let Some(ground) = world.body_id(ground) else { continue };
            world.bodies[ground].ridden = Some(self.batch.tick);
            if world.ropes_on(rider).any(|(_, rope)| rope.state.taut) {
                world.wake_group_of(ground);
            }
        }
    }

    /// Solves some more ropes, and returns whether any were left. Lone ropes go first.
    pub fn solve_next(&mut self, world: &mut World, host: &mut dyn Host, spaces: &mut dyn Spaces) -> bool {
        self.batch.clear();
        while self.batch.len() < LONE_BATCH
            && let Some(index) = self.ahead.next()
        {
            let Some(&id) = world.active.get(index) else { continue };
            if !self.batch.pace.is_held_up()
                && let Some(watch) = world.undisturbed(id, host)
            {
                self.entangled.extend(watch.is_shared.then_some(id));
                continue;
            } else if !world.ropes.contains_key(id) || self.stands_still(id, world, host) {
                continue;
            }
            world.look_ahead(index, host, Need::All);
            self.prepare(id, world, host, spaces);
            let rope = &world.ropes[id];
            let is_awake = !world.sleeps(rope.group);
            let is_shared = |body: BodyId| {
                world.bodies[body].is_shared(self.batch.tick) || is_awake && host.has_company(body)
            };
            if !rope.pulls() {
                continue;
            }
            let is_shared = rope.path.any_body(is_shared);
            self.entangled.extend(is_shared.then_some(id));
            if !is_awake {
                world.watch(id, is_shared);
            } else if !is_shared {
                self.batch.add_lone(id, world, host);
            }
        }
        if self.batch.len() == 0 {
            if !std::mem::take(&mut self.has_more) {
                if self.batch.pace.is_held_up() {
                    world.skip_tick(self.batch.tick);
                }
                world.dismiss_guests(self.batch.tick, host);
                return false;
            }
            // All sleepers have been checked by now, and one that woke has taken its whole group along.
            for id in self.entangled.drain(..) {
                if world.rope(id).is_some_and(|rope| rope.pulls() && !world.sleeps(rope.group)) {
                    self.batch.add(id, world, host);
                }
            }
            self.batch.add_guests(&self.riders, world, host);
            self.batch.add_neighbours(world, host);
        }
        self.awake += self.batch.len();
        self.batch.solve(world, host);
        true
    }

    pub fn outputs(&self) -> &[Output] {
        &self.batch.outputs
    }

    /// Tells what befell the ropes that were just solved, once their bodies have been moved.
    pub fn announce(&mut self, world: &mut World, host: &mut dyn Host) {
        self.batch.announce_spans(world, host);
        self.batch.announce(world, host);
    }

    /// Whether time stands still for all that the rope holds.
    fn stands_still(&self, id: RopeId, world: &World, host: &dyn Host) -> bool {
        let pace = self.batch.pace;
        let is_away = |body: BodyId| host.presence(world.bodies[body].node) != Presence::InTree;
        let is_still = |body| is_away(body) || pace.stops(host.snapshot(body).kind);
        pace.is_held_up() && world.ropes[id].path.bodies().all(is_still)
    }

    /// Brings a rope's sleep, nodes and bends up to date.
    fn prepare(&mut self, id: RopeId, world: &mut World, host: &mut dyn Host, spaces: &mut dyn Spaces) {
        world.wake_if_disturbed(id, host);
        let Some(mut rope) = world.edit(id, host) else { return };
        rope.look_for_arrivals();
        rope.follow_kept_bodies();
        rope.follow_origin();
        if rope.meets_obstacles() {
            let obstacles = spaces.surroundings(rope.space);
            rope.meet_obstacles(&mut self.course, obstacles);
        }
    }
}
