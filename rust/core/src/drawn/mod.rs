//! The rope as it is drawn. It follows the load's path and never changes a force.
//!
//! ```text
//! Route + Look -> DrawnRope::trace -> Line -> place_rings -> tube
//!                                          -> Frames -> links and fittings
//! ```

mod chain;
mod coil;
mod contacts;
mod curve;
mod frames;
mod ground;
mod legs;
mod lens;
mod level;
mod line;
mod look;
mod nearby;
mod ray;
mod relax;
mod resting;
mod rings;
mod rope;
mod route;
mod ruler;
mod saved;
mod snap;
mod straight;
mod strand;
mod tail;
pub mod tube;
mod wind;

pub use coil::spread_turns;
pub use frames::{Bearing, Frames};
pub use ground::{Ground, Lookout, Reach};
pub use lens::Lens;
pub use level::Level;
pub use line::Line;
pub use look::{Look, Shape};
pub use nearby::Scenery;
pub use ray::{Ray, RayHit};
pub use relax::Scratch;
pub use rings::{Ring, place_rings};
pub use rope::DrawnRope;
pub use route::{Route, length_of};
pub use ruler::Ruler;
pub use saved::{SavedStrand, ShapeError};
pub use straight::Straight;
