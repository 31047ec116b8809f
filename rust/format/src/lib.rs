//! What Leash writes down: save files and network messages.
//!
//! These types stand apart from the live ones, so that no rename elsewhere can change a byte.
#![forbid(unsafe_code)]

pub mod net;
pub mod save;
