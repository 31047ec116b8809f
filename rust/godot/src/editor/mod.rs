//! What the nodes do for a developer: warnings, hidden fields, and the debug view.
//! The gizmos and buttons are GDScript, in `addons/leash/editor`.

pub mod debug_view;
pub mod fields;
mod layout;
pub mod warnings;
mod watch;

pub use watch::watch;
