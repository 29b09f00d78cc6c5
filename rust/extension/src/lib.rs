//! The Godot face of `hitcone-core`: it reads nodes, asks the core, and tells the game.
//!
//! Nothing here calls a script, a `Callable` or a signal while a Rust borrow is held.

mod cone;
mod editor;
mod grid;
mod hud;
mod lock;
mod reach;
mod scene;
mod timeline;
mod volumes;

use godot::init::InitStage;
use godot::prelude::*;

struct Hitcone;

// SAFETY: every class is used from the main thread alone, as the manual requires.
#[gdextension]
unsafe impl ExtensionLibrary for Hitcone {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            scene::settings::register();
            hud::watch_devices();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        // Engine values must be dropped while there is still an engine.
        if stage == InitStage::Scene {
            scene::shut_down();
            cone::library::shut_down();
        }
    }
}
