//! Linters on all code, and type checkers on source alone.

use anyhow::Result;
use duct::cmd;

use super::{Tally, succeed};
use crate::engine::Godot;
use crate::project::{self, Scratch};
use crate::{root, tools};

pub fn run(tally: &mut Tally) {
    let cargo = |arguments: &str| succeed(cmd(env!("CARGO"), arguments.split(' '))).map(drop);
    tally.check("lint/rustfmt", || cargo("fmt --all --check"));
    tally.check("lint/clippy", || cargo("clippy --quiet --workspace --all-targets -- --deny warnings"));
    tally.check("lint/gdformat", || python_tool("gdformat", &["--check"], "", ".gd"));
    tally.check("lint/gdlint", || python_tool("gdlint", &[], "", ".gd"));
    tally.check("lint/ruff", || python_tool("ruff", &["check"], "", ".py"));
    tally.check("lint/ruff_format", || python_tool("ruff", &["format", "--check"], "", ".py"));
    tally.check("types/gdscript", gdscript_types);
    tally.check("types/mypy", || python_tool("mypy", &[], "tools", ".py"));
}

fn python_tool(program: &str, flags: &[&str], folder: &str, ending: &str) -> Result<()> {
    let files = project::files(&root().join(folder), &[ending]).into_iter().map(Into::into);
    let arguments: Vec<std::ffi::OsString> = flags.iter().map(Into::into).chain(files).collect();
    succeed(cmd(tools::python_tool("requirements.txt", program)?, arguments)).map(drop)
}

/// Loads every script of the rooms and the addon with an untyped declaration made an error.
fn gdscript_types() -> Result<()> {
    let scratch = Scratch::new(&["godot_project"])?;
    scratch.add_settings(
        "[debug]\ngdscript/warnings/untyped_declaration=2\ngdscript/warnings/exclude_addons=false\ngdscript/warnings/directory_rules={}",
    )?;
    project::import(scratch.path())?;
    Godot::headless(scratch.path())
        .args(["--script", "res://tests/support/load_sources.gd"])
        .run()?
        .require(&["Loaded plugin.gd"])
}
