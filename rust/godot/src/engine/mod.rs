//! Calls to Godot that know nothing of ropes.

pub mod bodies;
pub mod claims;
pub mod connect;
pub mod convert;
pub mod departures;
pub mod direct;
pub mod directory;
mod naming;
pub mod node_array;
pub mod node_ref;
pub mod obstacles;
pub mod parenting;
pub mod scenes;
pub mod threads;
pub mod tree;
pub mod validate;
pub mod version;
