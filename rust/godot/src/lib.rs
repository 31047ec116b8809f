//! The Godot classes of Leash: thin nodes over `leash-core`.

mod attachable;
mod bodies;
mod connect;
mod convert;
mod drawing;
mod editor;
mod hub;
mod leash;
mod node_ref;
pub mod obstacles;
mod parenting;
mod refuse;
mod save;
mod style;
mod sync;
mod tether;
mod tools;

// gdext asks for an `unsafe impl` as its promise that the engine is loaded first.
#[allow(unsafe_code)]
mod entry {
    use godot::init::InitStage;
    use godot::prelude::*;

    struct LeashExtension;

    #[gdextension(entry_symbol = leash_library_init)]
    unsafe impl ExtensionLibrary for LeashExtension {
        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::hub::shut_down();
            }
        }
    }
}
