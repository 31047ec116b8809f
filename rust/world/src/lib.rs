//! Every rope and body of a game, and the rules by which they come, pull, sleep and go.
//!
//! No engine is involved. Questions about nodes go through [`Host`]; forces and moves come out of
//! [`Stepper`], and all else as [`Event`]s.
#![forbid(unsafe_code)]

pub mod advice;
mod body;
mod event;
pub mod flight;
pub mod grapple;
pub mod hand;
mod host;
mod ids;
pub mod path;
pub mod peers;
mod pose;
mod release;
mod rope;
mod route;
pub mod sighting;
pub mod signal_order;
mod step;
mod world;
pub mod zip;

pub use body::{Body, BodySettings};
pub use event::Event;
pub use host::{BodyClass, BodySnapshot, FoundJoint, Host, Need, Presence, Reading, Spaces, Sweep};
pub use ids::{BodyId, NodeId, RopeId, SessionId, SpaceId};
pub use pose::Pose;
pub use release::GripRelease;
pub use rope::{Ending, Holder, Rope};
pub use route::Locate;
pub use step::{Action, Output, Pace, Stepper};
pub use world::{Place, Push, Restores, RopeMut, RopeView, World};
