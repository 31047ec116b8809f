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
    pub(crate) spans: Vec<Span>,
    pub(crate) slips: Vec<Slip>,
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
    /// Index into the data's spans, if it is one of [a divided rope](crate::spans).
    pub(crate) span: Option<usize>,
    /// Its spans are solved in its place.
    pub(crate) is_divided: bool,
}

/// What a part of a divided rope has besides its law. Pairs are for its first and its last corner.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    /// Indices into the data's slips.
    pub slips: [Option<usize>; 2],
    /// Both corners are things that cannot pass each other.
    pub has_stop: bool,
    /// kg of its own rope, and of free tails that hang beyond it.
    pub mass: f64,
    pub tails: [f64; 2],
    /// m/s².
    pub gravity: DVec3,
    /// N with which it pulls them. The solver fills this in.
    pub forces: [DVec3; 2],
}

/// Rope that may run through a station. Its speed is that of the station's distance from end A.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slip {
    /// A body of next to no mass, whose velocity along X is that speed.
    pub body: usize,
    /// The ropes before it and after it.
    pub ropes: [Option<usize>; 2],
    pub hold: SlipHold,
    /// N by which its friction's bound last changed while it slipped, in this tick.
    pub last_step: f64,
}

/// Forces are in N, and speeds in m/s.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SlipHold {
    /// It holds this share of the greater tension. `most` is what that came to; the solver updates it.
    Friction { share: f64, most: f64 },
    /// It goes at `speed` with a force of up to `drive`, and slips beyond `most`.
    Grip { speed: f64, drive: f64, most: f64 },
    /// It pays out, in the direction of `outward`, beyond `most`, and at up to `top_speed`.
    Drum { outward: f64, most: f64, top_speed: f64 },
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
        self.spans.clear();
        self.slips.clear();
    }

    /// Adds a rope along the points from `first_station` to the last one pushed.
    pub fn add_rope(&mut self, state: RopeState, first_station: usize) {
        let stations = first_station..self.stations.len();
        self.ropes.push(SolverRope {
            state,
            stations,
            events: TickEvents::default(),
            span: None,
            is_divided: false,
        });
    }

    pub(crate) fn span_of(&self, rope: usize) -> Option<&Span> {
        self.ropes[rope].span.map(|span| &self.spans[span])
    }

    /// The bodies of a rope's slips, each with the sign by which its speed takes rope from the span.
    pub(crate) fn slips_of(&self, rope: usize) -> impl Iterator<Item = (usize, f64)> + use<> {
        let slips = self.span_of(rope).map_or([None; 2], |span| span.slips);
        let [first, last] = slips.map(|slip| Some(self.slips[slip?].body));
        first.map(|body| (body, 1.0)).into_iter().chain(last.map(|body| (body, -1.0)))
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
