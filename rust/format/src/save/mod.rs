//! The save format, which network messages share. `docs/saving.md` specifies it.
//!
//! Every file that a release wrote must load for ever. So these types are apart from the solver's,
//! no field changes its name, meaning or default, and a new field is optional. [`VERSION`] rises
//! only when an older reader would misread a file.

mod layout;
mod names;
mod read;
mod records;
mod rope;
mod style;
mod values;

pub use layout::to_json;
pub use names::{NodeKey, NodeName, RelativePath, ResourceKind, ResourcePath};
pub use read::{LoadError, check_size, decode, from_json};
pub use records::*;
pub use style::*;
pub use values::Vector;

/// What the `format` field holds.
pub const FORMAT: &str = "leash";
/// The newest version. A document is written in the oldest that holds it.
pub const VERSION: u32 = 2;

pub const MAX_BYTES: u64 = 512 << 20;
/// The most leashes in a document, and the most styles.
pub const MAX_LEASHES: usize = 500_000;
/// The most entries in any list of one leash.
pub const MAX_ENTRIES: usize = 4096;
/// The longest name, id or path, in bytes.
pub const MAX_TEXT: usize = 4096;
/// The format itself nests seven deep; the rest is for a game's own fields.
pub const MAX_DEPTH: usize = 64;
