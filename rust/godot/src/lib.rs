//! The Godot classes of Leash: thin nodes over `leash-core`.

#![allow(unsafe_code)]
pub mod obstacles;

use godot::prelude::*;

struct LeashExtension;

#[gdextension(entry_symbol = leash_library_init)]
unsafe impl ExtensionLibrary for LeashExtension {}
