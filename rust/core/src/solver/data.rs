//! One physics world's ropes and bodies for one tick, as flat lists that are reused.

use std::ops::Range;

use glam::DVec3;

use crate::body::{Contact, Response, SolverBody};
use crate::character::Character;
use crate::joint::Joint;
use crate::rope::RopeState;

#[derive(Clone, Debug, Default)]
pub struct SolverData {
    pub bodies: Vec<SolverBody>,
    pub characters: Vec<Character>,
    pub contacts: Vec<Contact>,
    pub joints: Vec<Joint>,
    /// Pairs of bodies that act on each other without a rope. The solver fills it.
    pub(crate) couplings: Vec<[usize; 2]>,
    pub stations: Vec<SolverStation>,
    pub ropes: Vec<SolverRope>,
}

/// A corner of a rope's path: an end, a guide or a bend. The rope runs through it without friction.
#[derive(Clone, Copy, Debug, Default)]
pub struct SolverStation {
    /// Index into [`SolverData::bodies`]; none for an anchor.
    pub body: Option<usize>,
    pub position: DVec3,
    /// How far the game moved it since last tick. Dynamic bodies and characters do not need it.
    pub travel: DVec3,
    pub response: Response,
    /// The body takes the pull at its centre of mass, so that it is never turned.
    pub pulls_at_centre: bool,
    /// It is where the rope wraps an obstacle, and no ring that could stop a load.
    pub is_bend: bool,
}

/// A rope and its path.
#[derive(Clone, Debug)]
pub struct SolverRope {
    pub state: RopeState,
    /// Two or more of [`SolverData::stations`], from end A to end B.
    pub stations: Range<usize>,
    pub events: TickEvents,
}

/// What happened to a rope in a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TickEvents {
    /// The tension (N) that snapped it.
    pub broke: Option<f64>,
    pub tightened: bool,
    pub slackened: bool,
    pub reel_finished: bool,
    /// Its whole group is at rest and may sleep. Ropes of one group have the same number.
    pub rested: Option<usize>,
}

impl SolverData {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.characters.clear();
        self.contacts.clear();
        self.joints.clear();
        self.stations.clear();
        self.ropes.clear();
    }

    /// Adds a rope along the points from `first_station` to the last one pushed.
    pub fn add_rope(&mut self, state: RopeState, first_station: usize) {
        let stations = first_station..self.stations.len();
        self.ropes.push(SolverRope { state, stations, events: TickEvents::default() });
    }
}

/// Where a swept body stopped.
#[derive(Clone, Copy, Debug)]
pub struct Blocked {
    pub travel: DVec3,
    pub normal: DVec3,
    /// What stopped it, if that is a body of the solve.
    pub body: Option<usize>,
}

/// Answers whether a body can move.
pub trait Sweeper {
    /// Sweeps the body by `motion`, starting `offset` from where it is, and through `ignored`. Nothing
    /// is moved.
    fn sweep(&mut self, body: usize, offset: DVec3, motion: DVec3, ignored: Option<usize>)
    -> Option<Blocked>;

    /// As a sweep from where it is, but what it touches already counts as well.
    fn probe(&mut self, body: usize, motion: DVec3, ignored: Option<usize>) -> Option<Blocked> {
        self.sweep(body, DVec3::ZERO, motion, ignored)
    }
}
