//! `cargo xtask bench`.

use anyhow::Result;
use duct::cmd;

use crate::addon::{self, Profile};
use crate::engine::Godot;

use crate::{project, root, tools};

pub fn run(filter: &str) -> Result<()> {
    tools::godot()?;
    addon::build(Profile::Release)?;
    let scratch = project::rooms_on_jolt()?;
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
