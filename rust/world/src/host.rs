//! What the world asks of the engine. No answer may run a script.

use glam::{DVec3, Vec3};
use leash_core::body::{Contact, Kind, SolverBody};
use leash_core::character::CharacterState;
use leash_core::joint::Joint;
use leash_core::solid::Surroundings;
use leash_core::solver::Blocked;

use crate::body::BodySettings;
use crate::ids::{BodyId, NodeId, SpaceId};
use crate::peers::Peer;
use crate::pose::Pose;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Freed,
    OutsideTree,
    InTree,
}

/// What a node is for as long as ropes involve it, and the attachable that it came with.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyClass {
    pub can_move: bool,
    pub is_character: bool,
    /// It has a setting under which the rope's move and the game's would erase each other.
    pub syncs_to_physics: bool,
    pub attachable: Option<(NodeId, BodySettings)>,
}

/// What a body in the tree is now.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodySnapshot {
    pub kind: Kind,
    pub pose: Pose,
    /// kg, for a dynamic body.
    pub mass: f64,
}

impl BodySnapshot {
    /// Of a body that is gone. What is tied to it stays where it last was.
    pub const LOST: Self = Self { kind: Kind::Static, pose: Pose::at(Vec3::NAN), mass: 0.0 };
}

/// The occasion on which a body is described.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    /// Its snapshot's.
    pub pose: &'a Pose,
    /// Nothing that was read on earlier ticks still holds.
    pub afresh: bool,
    /// The tick's length, in seconds.
    pub dt: f64,
}

/// How much of a body is going to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Pose,
    All,
}

/// A move that is tried and not made.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub from: Pose,
    /// m.
    pub motion: DVec3,
    /// What it passes through.
    pub ignored: Option<NodeId>,
    /// What it touches at the start stops it too.
    pub feels_touch: bool,
}

/// One of the engine's joints.
#[derive(Clone, Copy, Debug)]
pub struct FoundJoint {
    /// None for a side that forces do not move.
    pub nodes: [Option<NodeId>; 2],
    /// But for its bodies.
    pub joint: Joint,
}

pub trait Host {
    fn presence(&self, node: NodeId) -> Presence;

    /// In world space, if the node is in the tree. `record` may be the node's own, which spares a
    /// search; any other is ignored.
    fn pose(&self, node: NodeId, record: BodyId) -> Option<Pose>;

    /// Where a point that is local to a node is, in world space. The node is in the tree unless it has been freed.
    fn tied_place(&self, node: NodeId, record: BodyId, local: Vec3) -> Option<DVec3> {
        Some(self.pose(node, record)?.place(local))
    }

    /// The node if it is a physics body, or else its nearest ancestor that is.
    fn body_of(&self, node: NodeId) -> Option<NodeId>;

    /// What a rope on this node is on: its body, or the node itself when it has none.
    fn object_of(&self, node: NodeId) -> Option<NodeId> {
        self.body_of(node).or_else(|| (self.presence(node) != Presence::Freed).then_some(node))
    }

    /// Whether `node` is `root` or one of its descendants.
    fn is_under(&self, node: NodeId, root: NodeId) -> bool;

    /// The peer that has authority over the node.
    fn peer_of(&self, node: NodeId) -> Option<Peer>;

    /// Ropes now involve the node. Until [`Self::untrack`], the host reports its leaving the tree to
    /// [`World::note_exit`](crate::World::note_exit), and answers for it by `body`.
    fn track(&mut self, body: BodyId, node: NodeId) -> BodyClass;

    fn untrack(&mut self, body: BodyId);

    /// The first body will be read soon, and the second sooner. This is only a hint, and either may be gone.
    fn expect(&self, _soon: BodyId, _sooner: BodyId, _need: Need) {}

    fn snapshot(&self, body: BodyId) -> BodySnapshot;

    /// Completes a dynamic body, which comes with its snapshot, and otherwise as the last call left it.
    fn describe(&mut self, body: BodyId, reading: Reading, to: &mut SolverBody, contacts: &mut Vec<Contact>);

    /// Gives a character, which comes with its snapshot, its velocity and gravity, and returns the rest.
    fn describe_character(&self, body: BodyId, to: &mut SolverBody) -> CharacterState;

    /// m/s. This may be asked between ticks too.
    fn character_velocity(&self, body: BodyId) -> DVec3;

    /// Adds each character that stands on a rigid body, tracked or not, with that body. One that has
    /// stepped onto a body at rest may be missed for a few ticks.
    fn find_riders(&mut self, riders: &mut Vec<(NodeId, NodeId)>);

    /// Whether a body has a joint, or has contacts to report.
    fn has_company(&self, body: BodyId) -> bool;

    /// Adds the body's joints, but for those that were found from another body in this tick.
    fn find_joints(&mut self, body: BodyId, joints: &mut Vec<FoundJoint>);

    /// m/s² where no area changes it.
    fn gravity(&self) -> DVec3;

    /// m/s at a point of a dynamic body or a character.
    fn velocity_at(&self, body: BodyId, point: DVec3) -> Option<DVec3>;

    /// Whether the node is neither paused nor disabled.
    fn is_running(&self, node: NodeId) -> bool;

    /// Whether a dynamic body that slept has woken, or has changed in a way that should wake it.
    fn has_woken(&mut self, body: BodyId) -> bool;

    /// Whether it is a character that is off the floor.
    fn is_airborne(&self, body: BodyId) -> bool;

    /// kg, if forces move it, or would if it were not frozen.
    fn rigid_mass(&self, body: BodyId) -> Option<f64>;

    /// Where the body would stop, and what would stop it.
    fn sweep(&mut self, body: BodyId, sweep: Sweep) -> Option<(Blocked, NodeId)>;
}

/// The obstacles of each physics space.
pub trait Spaces {
    fn surroundings(&mut self, space: SpaceId) -> &mut dyn Surroundings;
}
