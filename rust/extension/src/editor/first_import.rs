//! Keeps a project's first headless import from aborting.
//!
//! On first meeting an extension, Godot reloads its help on a thread. A headless editor quits before
//! that thread is done, and then runs the thread's last call on help that it has freed.

use godot::classes::{DisplayServer, EditorInterface};
use godot::prelude::*;

/// The inspector reads the help of what it shows, and so waits for the thread.
pub fn wait_for_help() {
    let is_headless = DisplayServer::singleton().get_name() == "headless";
    if let Some(mut inspector) = EditorInterface::singleton().get_inspector().filter(|_| is_headless) {
        let (before, anything) = (inspector.get_edited_object(), Resource::new_gd());
        inspector.edit(&anything);
        inspector.call("edit", vslice![before]);
    }
}
