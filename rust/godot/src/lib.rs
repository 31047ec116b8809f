//! The Godot classes of Leash: thin nodes over `leash-core`.

use godot::prelude::*;

struct LeashExtension;

#[allow(unsafe_code)]
#[gdextension(entry_symbol = leash_library_init)]
unsafe impl ExtensionLibrary for LeashExtension {}
