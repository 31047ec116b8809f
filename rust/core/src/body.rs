//! A body as the solver sees it for one tick, and what the solver wants done to it.

use std::ops::Range;

use glam::{DMat3, DVec3};

/// How a body can be moved, as it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Static,
    /// Moved by position. The game has already moved it this tick.
    Kinematic,
    /// Moved by its own script, which has already run this tick.
    Character,
    /// Moved by forces. The engine steps it after this tick.
    Dynamic,
}

crate::numbered! {
    /// How an end answers the rope.
    Response {
        Auto = "RESPONSE_AUTO",
        /// A character is moved as a plain kinematic body is.
        Share = "RESPONSE_SHARE",
        /// The rope never moves it.
        Anchor = "RESPONSE_ANCHOR",
        /// A character is a plain mass on the rope's spring.
        Weight = "RESPONSE_WEIGHT",
    }
}

/// m/s. A faster body is in no danger of being put to sleep.
pub const DROWSY_SPEED: f64 = 0.5;

/// m. A body that is farther than this from where its speed would put it has been teleported.
pub const TELEPORT: f64 = 0.25;

/// All vectors are in world space.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SolverBody {
    pub kind: Kind,
    /// The centre of mass of a dynamic body, the origin of any other.
    pub position: DVec3,
    /// m/s.
    pub velocity: DVec3,
    /// kg.
    pub mass: f64,
    /// m/s².
    pub gravity: DVec3,
    pub rigid: Rigid,
    /// Index into [`SolverData::characters`](crate::solver::SolverData::characters), if it is one.
    pub character: Option<usize>,
    /// This body's part of [`SolverData::contacts`](crate::solver::SolverData::contacts).
    pub contacts: Range<usize>,
    /// It is in the solve only because it touches another body.
    pub is_cargo: bool,
    /// Belongs to the solver; the caller keeps it from one tick to the next.
    pub memory: Memory,
    pub outcome: Outcome,
}

/// What only a dynamic body has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rigid {
    /// rad/s.
    pub spin: DVec3,
    /// 1/kg along each world axis; 0 on a locked one.
    pub inverse_mass: DVec3,
    /// 1/(kg·m²).
    pub inverse_inertia: DMat3,
    /// The constant force (N) and torque (N·m) that the game has set.
    pub force: DVec3,
    pub torque: DVec3,
    /// 1/s.
    pub linear_damp: f64,
    pub angular_damp: f64,
    pub asleep: bool,
    pub can_sleep: bool,
}

impl Default for Rigid {
    fn default() -> Self {
        Self {
            spin: DVec3::ZERO,
            inverse_mass: DVec3::ZERO,
            inverse_inertia: DMat3::ZERO,
            force: DVec3::ZERO,
            torque: DVec3::ZERO,
            linear_damp: 0.0,
            angular_damp: 0.0,
            asleep: false,
            can_sleep: true,
        }
    }
}

/// A place where a dynamic body touches something.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    /// From the centre of mass to the contact.
    pub lever: DVec3,
    /// Points into the body.
    pub normal: DVec3,
    /// Metres left before they touch.
    pub gap: f64,
    pub friction: f64,
    pub other_velocity: DVec3,
    /// The engine's number for the other, or 0.
    pub other_id: u64,
    /// The other, if it is a body of the solve.
    pub other: Option<usize>,
    /// 1/kg; 0 when forces do not move the other.
    pub other_inverse_mass: f64,
}

/// The last two estimates of the linear and the angular acceleration that the engine does not report,
/// newest first.
pub(crate) type Unseen = [[DVec3; 2]; 2];

/// What the solver remembers of a body. The default means "never seen".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Memory {
    /// Where last tick left it.
    pub(crate) position: Option<DVec3>,
    /// The velocity predicted for a pulled dynamic body.
    pub(crate) velocity: Option<DVec3>,
    /// The spin that goes with it.
    pub(crate) spin: DVec3,
    pub(crate) unseen: Unseen,
    /// Length of last tick, in seconds.
    pub(crate) dt: f64,
    /// The sum of the forces (N) that pressed on it.
    pub(crate) pressure: f64,
}

impl Memory {
    pub fn is_blank(&self) -> bool {
        self.position.is_none()
    }
}

/// What the caller does to the body after the tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// N, at a dynamic body's centre of mass.
    pub force: DVec3,
    /// N·m.
    pub torque: DVec3,
    /// Metres to move a kinematic body or a character; already swept.
    pub shift: DVec3,
    /// m/s to add to a character's velocity.
    pub velocity_change: DVec3,
    /// A character has come down on a floor, and should be told so.
    pub lands: bool,
    /// A carried character's script falls by a speed of its own.
    pub has_own_fall: bool,
    /// A stiff rope on it is loaded or about to be, so its contacts should be reported.
    pub wants_contacts: bool,
    /// That, or a rope can turn it. Otherwise only its mass, position and velocity need be fresh.
    pub wants_detail: bool,
    /// It is joined to another body of the solve, or touches one.
    pub is_coupled: bool,
    /// A rope's pull reaches it, if only through other bodies.
    pub is_held: bool,
    /// Its group may sleep; see [`TickEvents::rested`](crate::solver::TickEvents::rested).
    pub rested: Option<usize>,
}

impl Outcome {
    pub fn has_force(&self) -> bool {
        self.force != DVec3::ZERO || self.torque != DVec3::ZERO
    }
}

/// The engine's positions are 32-bit floats; this is their step (m) at `position`.
pub fn rounding_at(position: DVec3) -> f64 {
    position.abs().max_element() * f64::from(f32::EPSILON)
}
