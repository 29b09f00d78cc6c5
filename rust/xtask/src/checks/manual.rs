//! The pages that teach: the first page, walked in the real editor, and the recipes, played on fighters.

use std::fs;

use anyhow::{Result, ensure};

use super::authoring::{EDITOR_SUPPORT, check_in_editor};
use super::{docs, suites};
use crate::engine::Godot;
use crate::project::{self, Scratch};
use crate::tally::{Plan, Tally};
use crate::{package, root};

const FIRST_HIT: &str = "tests/projects/first_hit";
const RECIPES: &str = "tests/projects/recipes";

pub fn add(plan: &mut Plan) {
    plan.group("first_hit", first_hit);
    plan.group("recipes", recipes);
}

fn first_hit(tally: &Tally) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let scratch = Scratch::from_zip(&package::write_zips(folder.path())?[0], &[EDITOR_SUPPORT, FIRST_HIT])?;
    scratch.add_test_scripts()?;
    for (name, script) in docs::named_scripts()?.into_iter().filter(|(name, _)| name == "fighter.gd") {
        scratch.write(&name, &script)?;
    }
    project::import(scratch.path())?;
    check_in_editor(tally, "first_hit", &scratch)?;

    // A colleague's checkout has no imported files, so there the model is imported again.
    fs::remove_dir_all(scratch.path().join(".godot"))?;
    project::import(scratch.path())?;
    let arguments = ["--debug-collisions", "--fixed-fps", "60", "--script", "res://tests/play.gd"];
    let log = Godot::drawing(scratch.path()).args(arguments).run()?;
    tally.record(
        "first_hit/each_swing_lands_once",
        log.require(&["Goblin has 20 HP", "After two swings: 10 HP"]),
    );
    Ok(())
}

fn recipes(tally: &Tally) -> Result<()> {
    let scratch = Scratch::new(&[RECIPES])?;
    let tests = fs::read_to_string(root().join(RECIPES).join("recipes_check.gd"))?;
    for (name, script) in docs::named_scripts()? {
        ensure!(tests.contains(&format!("\"{name}\"")), "no test uses the manual's {name}");
        scratch.write(&name, &script)?;
    }
    project::import(scratch.path())?;
    let godot = Godot::headless(scratch.path()).args(["--fixed-fps", "60", "res://recipes_check.tscn"]);
    suites::count(tally, "recipes", &godot.run()?);
    Ok(())
}
