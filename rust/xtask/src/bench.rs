//! `cargo xtask bench`.

use anyhow::Result;
use duct::cmd;

use crate::addon::{self, Profile};
use crate::engine::Godot;
use crate::project::{self, JOLT, Scratch};
use crate::{root, tools};

pub fn run(filter: &str) -> Result<()> {
    tools::godot()?;
    addon::build(Profile::Release)?;
    let scratch = Scratch::new(&["godot_project"])?;
    project::copy_folder(&root().join("tests/bench"), &scratch.path().join("tests/bench"))?;
    scratch.add_settings(JOLT)?;
    project::import(scratch.path())?;
    let arguments =
        ["--fixed-fps", "60", "res://tests/bench/bench.tscn", "--", &format!("--filter={filter}")];
    Godot::headless(scratch.path()).args(arguments).echoing().run()?.require(&["Benchmarks over"])?;
    if "growth".contains(filter) {
        cmd!(env!("CARGO"), "bench", "--quiet", "--package", "hitcone-core", "--bench", "growth")
            .dir(root())
            .run()?;
    }
    Ok(())
}
