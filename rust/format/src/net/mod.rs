//! What peers say to each other. `leash_world::peers` explains their roles.

mod progress;
mod twins;
mod wire;

pub use progress::{Goal, Length, Progress, Report, Urgency};
pub use wire::{Aim, Json, Message, News, PROTOCOL, Request, pack, tag_for, unpack};
