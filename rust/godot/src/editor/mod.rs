//! What the nodes do for a developer: warnings, hidden fields, and the debug view.
//! The gizmos and buttons are GDScript, in `addons/leash/editor`.

pub mod debug_view;
mod inspected;
pub mod layout;
pub mod warnings;
mod watch;

pub use inspected::{IdleRule, Inspected};
pub use watch::watch;
