//! Calls to Godot that know nothing of ropes.

pub mod bodies;
pub mod connect;
pub mod convert;
pub mod directory;
pub mod node_array;
pub mod node_ref;
pub mod obstacles;
pub mod parenting;
pub mod tree;
pub mod validate;
