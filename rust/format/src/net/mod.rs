//! What peers say to each other. `leash_world::peers` explains their roles.

mod backlog;
mod progress;
mod stream;
mod twins;
mod wire;

pub use backlog::Letter;
pub use progress::{Goal, Length, Progress, Report, Urgency};
pub use stream::{Incoming, Outgoing, WINDOW};
pub use wire::{Aim, Json, Message, News, PROTOCOL, Piece, Receipt, Request, pack, tag_for, unpack};
