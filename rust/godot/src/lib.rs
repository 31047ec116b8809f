//! The Godot classes of Leash: thin nodes over `leash-world`.
//!
//! Each module imports only from those before it in this order: `engine`, `draw`, `runtime`, `editor`,
//! `nodes`, `save`, `net`, `schedule`.

mod draw;
mod editor;
mod engine;
mod net;
mod nodes;
mod runtime;
mod save;
mod schedule;

// gdext asks for an `unsafe impl` as its promise that the engine is loaded first.
#[allow(unsafe_code)]
mod entry {
    use godot::init::InitStage;
    use godot::prelude::*;

    use crate::engine::bodies::census;
    use crate::nodes::attachable::LeashAttachable;
    use crate::nodes::leash::cutting;
    use crate::runtime::{self, Hooks};
    use crate::schedule;

    struct LeashExtension;

    #[gdextension(entry_symbol = leash_library_init)]
    unsafe impl ExtensionLibrary for LeashExtension {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Scene {
                runtime::start(Hooks {
                    tick: schedule::tick,
                    frame: schedule::frame,
                    cut: |rope, distance| _ = cutting::cut(rope, distance),
                    new_attachable: || LeashAttachable::new_alloc().upcast(),
                });
                census::start_soon();
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                runtime::shut_down();
            }
        }
    }
}
