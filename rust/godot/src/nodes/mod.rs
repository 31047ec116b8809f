//! The classes that a game puts in its scenes. Each checks a value, calls the runtime, and returns.

pub mod attachable;
pub mod grip;
mod inspector;
pub mod leash;
pub mod tools;
